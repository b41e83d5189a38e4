"""The normal form of an inequality: one polynomial against 0, over a domain of polynomials.

Every step is exact. Terms are moved to one side, denominators are cleared, evidently positive
factors are dropped, and an equation that only fixes the scale (a + b + c = 3, abc = 1) is used
to make the claim homogeneous, and then dropped.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from curation.statement.expr import RELATIONS, WEAK, Expr, free_variables
from curation.statement.ground import Plain
from curation.statement.ring import (
    OutOfAtoms,
    Poly,
    Ratio,
    Ring,
    TooLarge,
    common_index,
    factored,
    used,
)

# Few generators are quicker, so the ring grows only when it must.
_ROOMS = (6, 24, 96)
_MOST_UNKNOWNS = 32


@dataclass(frozen=True, slots=True)
class Condition:
    """`poly relation 0`. An `and` or an `or` is an atom."""

    relation: str
    poly: Poly


@dataclass(frozen=True, slots=True)
class Form:
    ring: Ring
    # By generator. The open constant, if there is one, is the last.
    names: tuple[str, ...]
    integers: frozenset[int]
    constant: int | None
    conditions: tuple[Condition, ...]
    # Each unknown of the statement is its generator divided by this.
    scale: Ratio
    # Left side minus right side, and what is left of it after the positive factors.
    gap: Ratio
    # The factor that the two sides have in common.
    shared: Poly
    core: Poly
    # False where the core says nothing (an identity, or 1 > 0), so that the sides stand for it.
    telling: bool
    # The unknowns that cannot be 0, and the conditions that only exclude some of the boundary.
    positive: frozenset[int]
    edges: tuple[Poly, ...]


def normal_form(plain: Plain, constant: str | None = None) -> Form:
    """Raises ArithmeticError for a formula that is too large or divides by 0."""
    if len(plain.variables) > _MOST_UNKNOWNS:
        raise TooLarge
    # A claim grows when it is made homogeneous. If it grows too much, its equation stays.
    for homogenise in (True, False)[: 1 + any(h.op == "=" for h in plain.hypotheses)]:
        for room in _ROOMS:
            try:
                return _Normaliser(plain, constant, room).form(homogenise)
            except OutOfAtoms:
                continue
            except TooLarge:
                break
    raise TooLarge


class _Normaliser:
    def __init__(self, plain: Plain, constant: str | None, room: int) -> None:
        self.plain, self.constant = plain, constant
        self.names = (*plain.variables, *([constant] if constant else []))
        # A condition on the constant alone (C > 0) says nothing about the inequality.
        self.hypotheses = [h for h in plain.hypotheses if free_variables(h) != {constant}]
        index = common_index([plain.left, plain.right, *self.hypotheses])
        self.ring = Ring(len(self.names), room, index)
        self.letters = {
            name: self.ring.whole(self.ring.generators[k]) for k, name in enumerate(self.names)
        }
        self.positive: set[int] = set()
        self.edges: list[Poly] = []

    def form(self, homogenise: bool) -> Form:
        ring, plain = self.ring, self.plain
        self._find_signs()
        scale, cone = self._homogenise() if homogenise else (ring.whole(ring.one), None)
        conditions = [c for h in self.hypotheses if (c := self._condition(h))]
        ring.assumed = [c.poly for c in conditions if c.relation in WEAK]
        left, right = (ring.value(side, self.letters) for side in (plain.left, plain.right))
        gap = left + -right
        core = self._core(gap.top)
        if core.is_constant():  # The claim is loose, so that its own factors are positive.
            core = self._without_monomial(ring.reduced(gap.top))
        constant = len(self.names) - 1 if self.constant else None
        telling = any(k != constant for k in used(core))
        if not telling:
            core = ring.atom("sides", [left, right])
        # An even form has the same sign on both halves of space.
        even = not (conditions or ring.atoms or ring.signed or self._degrees(core).pop() % 2)
        if cone is not None and not even:
            conditions.append(Condition(">", cone))
        return Form(
            ring,
            self.names,
            frozenset(k for k, name in enumerate(self.names) if name in plain.integers),
            constant,
            tuple(conditions),
            scale,
            gap,
            left.top.gcd(right.top),
            core,
            telling,
            frozenset(self.positive),
            () if len(self.positive) == len(plain.variables) else tuple(self.edges),
        )

    def _gap(self, condition: Expr) -> Ratio:
        left, right = (self.ring.value(side, self.letters) for side in condition.args)
        return right + -left if condition.op in ("<", "<=") else left + -right

    def _find_signs(self) -> None:
        """x is not negative if it is at least something that is not, as in a >= b >= 1."""
        ring, floors = self.ring, []
        for hypothesis in self.hypotheses:
            if hypothesis.op in WEAK and not any(
                common_index([side]) > 1 for side in hypothesis.args
            ):
                gap = self._gap(hypothesis)
                above = [(m, c) for m, c in gap.top.terms() if c > 0]
                if gap.bottom.is_constant() and len(above) == 1 and sum(above[0][0]) == 1:
                    place = above[0][0].index(1)
                    floor = ring.generators[place] * above[0][1] - gap.top
                    if place < ring.unknowns:
                        floors.append((place, floor, hypothesis.op in ("<", ">")))
        known = None
        while known != (known := (len(ring.signed), len(self.positive))):
            for place, floor, strict in floors:
                if floor.is_zero() or ring.sign(floor) > 0:
                    ring.signed.add(place)
                    if strict or (not floor.is_zero() and self.positive.issuperset(used(floor))):
                        self.positive.add(place)

    def _homogenise(self) -> tuple[Ratio, Poly | None]:
        """Use up an equation high = low between forms of two degrees: each ray meets it once.

        Returns the scale, and what must be positive for a ray to meet it, unless that is evident.
        """
        ring, found = self.ring, []
        for hypothesis in self.hypotheses:
            if hypothesis.op != "=" or self.plain.integers or common_index([hypothesis]) > 1:
                continue
            poly = self._core(self._gap(hypothesis).top)
            degrees = sorted(self._degrees(poly))
            if len(degrees) != 2 or max(used(poly)) >= len(self.plain.variables):
                continue
            terms = {m: c for m, c in poly.terms() if sum(m) == degrees[1]}
            high = ring.context.from_dict(terms)
            low, step = high - poly, degrees[1] - degrees[0]
            high, low = high * ring.sign(low), low * ring.sign(low)
            if ring.sign(high) > 0 or (step == 1 and ring.sign(low) and not ring.sign(high)):
                # Among several, the choice must not depend on their order or on the letters.
                rank = (step, degrees, -len(high), sorted(high.coeffs()), sorted(low.coeffs()))
                found.append((rank, hypothesis, Ratio.of(high, low)))
        if not found:
            return ring.whole(ring.one), None
        (step, *_), equation, ratio = min(found, key=lambda option: option[0])
        self.hypotheses = [h for h in self.hypotheses if h is not equation]
        ring.index *= step
        scale = ring.raised(ratio, Fraction(1, step))
        for name in self.plain.variables:
            self.letters[name] *= scale**-1
        if ring.sign(ratio.top) * ring.sign(ratio.bottom) > 0:
            return scale, None
        cone = ring.split(ratio.top * ratio.bottom)[1]
        ring.assumed = [cone]
        return scale, cone

    def _degrees(self, poly: Poly) -> set[int]:
        return {int(sum(m[: len(self.plain.variables)])) for m in poly.monoms()}

    def _condition(self, hypothesis: Expr) -> Condition | None:
        """None if it evidently holds, or holds except on the boundary."""
        ring = self.ring
        if hypothesis.op not in RELATIONS:
            return Condition(hypothesis.op, self._as_atom(hypothesis))
        gap = self._gap(hypothesis)
        if hypothesis.op in ("=", "!="):
            poly = self._core(gap.top)
            if hypothesis.op == "!=" and poly.is_constant() and not poly.is_zero():
                self.edges.append(gap.top)
                return None
            if poly.is_constant():  # Such as abc = 0, where the factors are all that is said.
                poly = gap.top.primitive()[1]
            return None if hypothesis.op == "=" and not poly else Condition(hypothesis.op, poly)
        strict = hypothesis.op in ("<", ">")
        poly = self._core(gap.top) * ring.split(gap.bottom)[1]
        if not (poly.is_one() or poly.is_zero()):
            return Condition(">" if strict else ">=", poly)
        if strict and not self.positive.issuperset(used(gap.top)):
            self.edges.append(gap.top)
        return None

    def _as_atom(self, condition: Expr) -> Poly:
        ring = self.ring
        if condition.op not in RELATIONS:
            return ring.atom(condition.op, [ring.whole(self._as_atom(c)) for c in condition.args])
        gap = self._gap(condition)
        if condition.op in WEAK:
            return ring.atom(">" if condition.op in ("<", ">") else ">=", [gap])
        return ring.atom(condition.op, [gap**2])

    def _core(self, poly: Poly) -> Poly:
        """Factors are sought before and after radicals' powers are replaced: each hides some."""
        ring = self.ring
        poly = self._stripped(poly)
        simpler = ring.without_radical_factors(ring.reduced(poly))
        return poly if simpler == poly else self._stripped(simpler)

    def _stripped(self, poly: Poly) -> Poly:
        if poly.is_zero():
            return poly
        place = len(self.names) - 1
        if not self.constant or poly.degrees()[place] != 1:
            return self.ring.split(poly)[1]
        # Whatever the constant does not touch is a common factor of both sides.
        common = poly.gcd(poly.derivative(place))
        return poly / common * (self.ring.sign(common) or 1)

    def _without_monomial(self, poly: Poly) -> Poly:
        if poly.is_zero():
            return poly
        content, factors = factored(self.ring.without_radical_factors(poly))
        rest = self.ring.one * (1 if content > 0 else -1)
        for factor, count in factors:
            if len(factor) > 1:
                rest *= factor**count
        return rest
