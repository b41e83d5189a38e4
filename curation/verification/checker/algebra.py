"""Formulas as quotients of polynomials, valid on one domain.

Each radical becomes an extra generator (an atom) that is reduced by its own equation.
Any other function becomes an atom of which at most the sign is known.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import ctx, fmpq, fmpq_mpoly_ctx, fmpz

from curation.statement.expr import (
    ONE,
    RELATIONS,
    ZERO,
    Expr,
    call,
    compare,
    free_variables,
    number,
    operator,
    product,
    rational_value,
    total,
    var,
    walk,
)
from curation.verification.checker import facts as signs
from curation.verification.checker.balls import as_fmpq, as_fraction, ball
from curation.verification.checker.errors import Undefined, require
from curation.verification.checker.exact import ALLOWED_SIGNS, Signs, constant_sign
from curation.verification.checker.facts import Facts, Poly

_MOST_VARIABLES = 16
_MOST_PRODUCTS = 20_000_000
_MOST_DEGREE = 400
_ALWAYS_DEFINED = frozenset(
    {"num", "var", "pi", "e", "add", "neg", "mul", "abs", "min", "max", "exp", "sin", "cos"}
)


@dataclass(frozen=True)
class Ratio:
    """The bottom is never 0 where the formula that it came from is defined."""

    top: Poly
    bottom: Poly


@dataclass(frozen=True)
class Atom:
    expr: Expr
    radicand: Poly | None = None
    index: int = 0


def exponent_of(node: Expr) -> Fraction | None:
    """The rational exponent of a power or root, if it has one."""
    value = rational_value(node.args[1])
    return value if node.op == "pow" else 1 / value if value else None


def is_number(expr: Expr) -> bool:
    return not any(node.op in ("var", "entry") for node in walk(expr))


def needs_of(node: Expr) -> list[Expr]:
    """What this one node needs of its arguments to have a value."""
    if node.op == "div":
        return [compare(node.args[1], "!=", 0)]
    if node.op in ("ln", "log"):
        return [compare(arg, ">", 0) for arg in node.args]
    if node.op in ("pow", "root") and (exponent := exponent_of(node)) is not None:
        if exponent.denominator % 2 == 0:
            return [compare(node.args[0], ">=" if exponent > 0 else ">", 0)]
        if exponent < 0:
            return [compare(node.args[0], "!=", 0)]
    return []


def existence_conditions(expr: Expr) -> list[Expr]:
    """Conditions that hold wherever the formula is defined, innermost first."""
    return [need for node in reversed(list(walk(expr))) for need in needs_of(node)]


class Algebra:
    """The domain: where the hypotheses hold and every one of `formulas` is defined."""

    most_atoms = 20

    def __init__(self, hypotheses: Sequence[Expr], formulas: Sequence[Expr]) -> None:
        names = sorted(frozenset().union(*map(free_variables, (*hypotheses, *formulas))))
        require(len(names) <= _MOST_VARIABLES, "too many variables")
        # Later atoms come first in the order of terms, so that division reduces them.
        self.names = [""] * self.most_atoms + names
        self.ring = fmpq_mpoly_ctx.get(("g", len(self.names)), "lex")
        self.one = self.ring.constant(1)
        self.facts = Facts(self.ring)
        self.atoms: dict[int, Atom] = {}
        self._atom_keys: dict[str, int] = {}
        self._ratios: dict[int, tuple[Expr, Ratio]] = {}
        self._learn_domain(hypotheses, formulas)

    def _learn_domain(self, hypotheses: Sequence[Expr], formulas: Sequence[Expr]) -> None:
        comparisons = [h for h in hypotheses if h.op in RELATIONS]
        self._given = [*comparisons, *formulas]
        # Simple facts go first, since they let radicals be simplified as they are met.
        conditions = [c for formula in self._given for c in existence_conditions(formula)]
        pending = sorted(dict.fromkeys(comparisons), key=complexity)
        pending += dict.fromkeys(conditions)
        for condition in pending + pending[: len(comparisons)]:
            try:
                difference = self.ratio(condition.args[0] - condition.args[1])
                self.facts.learn(difference.top, difference.bottom, ALLOWED_SIGNS[condition.op])
            except Undefined:
                self.facts.contradictory = True
            if self.facts.contradictory:
                break

    def index(self, name: str) -> int:
        require(name and name in self.names, f"{name} is not a variable of the goal")
        return self.names.index(name)

    def sign(self, expr: Expr) -> Signs:
        """The signs that the formula may take where it is defined."""
        if len(outer := self._sign_by_shape(expr)) == 1:
            return outer
        ratio = self.ratio(expr)
        below = self.poly_sign(ratio.bottom) - signs.NULL
        return outer & signs.times(self.poly_sign(ratio.top), below)

    def poly_sign(self, poly: Poly) -> Signs:
        found = self.facts.sign(poly)
        if len(found) > 1 and is_number(closed := self.expr(poly, quick=True)):
            return frozenset({constant_sign(closed)})
        return found

    def _sign_by_shape(self, expr: Expr) -> Signs:
        if expr.op in ("mul", "div", "neg"):
            parts = [self.sign(arg) for arg in expr.args]
            if expr.op == "div":
                parts[1] -= signs.NULL
            return signs.times(*parts, signs.NEGATIVE if expr.op == "neg" else signs.POSITIVE)
        if expr.op == "add" and len(expr.args) < 400:
            return signs.plus(*map(self.sign, expr.args))
        if expr.op in ("pow", "root") and (exponent := exponent_of(expr)):
            base = self.sign(expr.args[0])
            base &= signs.ANY if exponent.denominator % 2 else signs.NONNEGATIVE
            return signs.raised(base, exponent.numerator)
        return signs.ANY

    def shows(self, condition: Expr) -> bool:
        return self.sign(condition.args[0] - condition.args[1]) <= ALLOWED_SIGNS[condition.op]

    def require_defined(self, expr: Expr) -> None:
        """The formula has a value on the whole domain. Call this before using a proposed one."""
        for node in reversed(list(walk(expr))):
            if node.op == "var":
                self.index(node.name)
            elif node.op not in _ALWAYS_DEFINED:
                plain = node.op in ("div", "ln") or (
                    node.op in ("pow", "root") and exponent_of(node)
                )
                fine = plain and all(map(self.shows, needs_of(node)))
                require(fine or self._occurs(node), "a proposed formula may be undefined")

    def _occurs(self, node: Expr) -> bool:
        return any(node == other for formula in self._given for other in walk(formula))

    def ratio(self, expr: Expr) -> Ratio:
        if id(expr) not in self._ratios:
            self._ratios[id(expr)] = (expr, self._convert(expr))
        return self._ratios[id(expr)][1]

    def _convert(self, expr: Expr) -> Ratio:
        op = expr.op
        if op == "var":
            return Ratio(self.ring.gen(self.index(expr.name)), self.one)
        if op == "num":
            return Ratio(self.ring.constant(as_fmpq(Fraction(expr.name))), self.one)
        if op in ("min", "max"):
            require(len(expr.args) <= 5, "a minimum or maximum has too many terms")
            a, b = expr.args[0], expr.with_args(expr.args[1:]) if expr.args[2:] else expr.args[1]
            distance = call("abs", a - b)
            return self.ratio((a + b + (distance if op == "max" else -distance)) / 2)
        parts = [self.ratio(arg) for arg in expr.args]
        if op == "neg":
            return Ratio(-parts[0].top, parts[0].bottom)
        if op in ("add", "mul"):
            result = parts[0]
            for part in parts[1:]:
                result = self._add(result, part) if op == "add" else self._multiply(result, part)
            return result
        if op == "div":
            return self._multiply(parts[0], self._power(parts[1], -1))
        if op == "abs":
            return self._root(self._power(parts[0], 2), 2)
        if op in ("pow", "root") and (exponent := exponent_of(expr)) is not None:
            return self._power(self._root(parts[0], exponent.denominator), exponent.numerator)
        return Ratio(self._opaque(expr, parts), self.one)

    def reduce(self, poly: Poly) -> Poly:
        for k in sorted(self.atoms):
            atom = self.atoms[k]
            if atom.radicand is not None and poly.degrees()[k] >= atom.index:
                poly %= self.ring.gen(k) ** atom.index - atom.radicand
        return poly

    def _times(self, a: Poly, b: Poly) -> Poly:
        small = len(a) * len(b) < _MOST_PRODUCTS and a.total_degree() < _MOST_DEGREE
        require(small, "a polynomial is too large")
        return self.reduce(a * b)

    def quotient(self, top: Poly, bottom: Poly) -> Ratio:
        if bottom.is_zero():
            raise Undefined("a denominator is 0 everywhere")
        common = top.gcd(bottom) * bottom.leading_coefficient()
        return Ratio(top / common, bottom / common)

    def _add(self, a: Ratio, b: Ratio) -> Ratio:
        if a.bottom.is_one() and b.bottom.is_one():
            return Ratio(a.top + b.top, self.one)
        common = a.bottom.gcd(b.bottom)
        for_a, for_b = b.bottom / common, a.bottom / common
        top = self._times(a.top, for_a) + self._times(b.top, for_b)
        return self.quotient(top, self._times(a.bottom, for_a))

    def _multiply(self, a: Ratio, b: Ratio) -> Ratio:
        return self.quotient(self._times(a.top, b.top), self._times(a.bottom, b.bottom))

    def _power(self, base: Ratio, exponent: int) -> Ratio:
        require(abs(exponent) <= _MOST_DEGREE, "an exponent is too large")
        if exponent < 0:
            return self._power(self.quotient(base.bottom, base.top), -exponent)
        if exponent <= 1:
            return base if exponent else Ratio(self.one, self.one)
        half = self._power(base, exponent // 2)
        square = self._multiply(half, half)
        return self._multiply(square, base) if exponent % 2 else square

    def _root(self, radicand: Ratio, index: int) -> Ratio:
        """Take the root of each factor apart, as far as the known signs allow."""
        if index == 1 or radicand.top.is_zero():
            return radicand
        lead, factors = self.facts.factor(radicand.top)
        below, lower = self.facts.factor(radicand.bottom)
        lead /= below
        pieces = []  # (base, exponent, signs): all but the unsettled bases are >= 0
        for factor, exponent in factors + [(f, -e) for f, e in lower]:
            side = self.poly_sign(factor) - (signs.NULL if exponent < 0 else frozenset())
            if side <= signs.NONPOSITIVE:
                factor, side = -factor, signs.times(side, signs.NEGATIVE)
                lead = -lead if exponent % 2 else lead
            elif -1 in side and exponent % 2 == 0:
                factor, exponent, side = (
                    self.reduce(factor**2),
                    exponent // 2,
                    signs.raised(side, 2),
                )
            pieces.append((factor, exponent, side))

        result, rest = Ratio(self.one, self.one), self.one if lead > 0 else -self.one
        separable = index % 2 or (lead > 0 and all(-1 not in side for *_, side in pieces))
        for prime, exponent in abs(lead.p).factor_smooth() + [
            (p, -e) for p, e in fmpz(lead.q).factor_smooth()
        ]:
            pieces.append((self.ring.constant(prime), int(exponent), signs.POSITIVE))
        for base, exponent, side in pieces:
            if separable or side == signs.POSITIVE:
                whole, left = divmod(exponent, index)
                result = self._multiply(result, self._power(Ratio(base, self.one), whole))
                if left:
                    shared = math.gcd(left, index) if -1 not in side or index % 2 else 1
                    atom = Ratio(self._radical(base, index // shared), self.one)
                    result = self._multiply(result, self._power(atom, left // shared))
            elif exponent > 0:
                rest = self._times(rest, base**exponent)
            else:  # 1 / f = f^(2 index - 1) / f^(2 index)
                rest = self._times(rest, base ** (-exponent * (2 * index - 1)))
                result = self._multiply(result, self._power(Ratio(base, self.one), 2 * exponent))
        if not separable:
            rest = self._radical(rest, index)
        return self._multiply(result, Ratio(rest, self.one))

    def _radical(self, radicand: Poly, index: int) -> Poly:
        side = self.poly_sign(radicand) & (signs.ANY if index % 2 else signs.NONNEGATIVE)
        if not side:
            raise Undefined("an even root of a negative number")
        atom = Atom(call("root", self.expr(radicand), index), radicand, index)
        return self._atom(f"root {index} {radicand}", atom, side)

    def _opaque(self, expr: Expr, parts: list[Ratio]) -> Poly:
        positive = expr.op == "exp" or (
            expr.op in ("pow", "root") and self.sign(expr.args[0]) == signs.POSITIVE
        )
        key = f"{expr.op} {expr.name} {[(str(p.top), str(p.bottom)) for p in parts]}"
        return self._atom(key, Atom(expr), signs.POSITIVE if positive else signs.ANY)

    def _atom(self, key: str, atom: Atom, side: Signs) -> Poly:
        if key not in self._atom_keys:
            require(len(self.atoms) < self.most_atoms, "too many radicals")
            k = self._atom_keys[key] = self.most_atoms - 1 - len(self.atoms)
            self.atoms[k] = atom
            if is_number(atom.expr):
                with ctx.workprec(128):
                    scaled = ball(atom.expr) * 2**40
                    if scaled.is_finite():
                        for end, direction in (
                            (scaled.lower().floor().unique_fmpz() - 1, signs.POSITIVE),
                            (scaled.upper().ceil().unique_fmpz() + 1, signs.NEGATIVE),
                        ):
                            self.facts.learn(
                                self.ring.gen(k) - fmpq(end, 2**40), self.one, direction
                            )
        generator = self.ring.gen(self._atom_keys[key])
        if side != signs.ANY:
            self.facts.learn(generator, self.one, side)
        return generator

    def generator(self, k: int) -> Expr:
        return self.atoms[k].expr if k in self.atoms else var(self.names[k])

    def expr(self, poly: Poly, quick: bool = False) -> Expr:
        """The polynomial as a formula. With `quick`, any variable stands for a non-constant one."""
        generators = {k: self.generator(k) for k in signs.used(poly)}
        if quick and (moving := [g for g in generators.values() if not is_number(g)]):
            return moving[0]
        terms = []
        for monomial, coefficient in poly.terms():
            powers = [
                g ** int(e) if e > 1 else g for k, g in generators.items() if (e := monomial[k])
            ]
            size = number(abs(as_fraction(coefficient)))
            term = product(powers if size == ONE else [size, *powers])
            terms.append(term if coefficient > 0 else -term)
        return total(terms)

    def simplified(self, expr: Expr) -> Expr:
        """The same value on the domain, as one fraction in factors."""
        ratio = self.ratio(expr)
        sides = []
        for poly in (ratio.top, ratio.bottom):
            lead, factors = self.facts.factor(poly)
            powers = [self.expr(f) ** e if e > 1 else self.expr(f) for f, e in factors]
            sides.append(product([number(as_fraction(lead)), *powers]))
        return sides[0] / sides[1]

    def condition(self, poly: Poly, side: Signs) -> Expr:
        relation = next(name for name, allowed in ALLOWED_SIGNS.items() if side == allowed)
        return compare(self.expr(poly), operator(relation), ZERO)

    def core(self, expr: Expr, strict: bool) -> Poly:
        """A polynomial that, where it is >= 0 (> 0 if strict), makes the formula so too."""
        ratio = self.ratio(expr)
        (above, upper), (below, lower) = map(self.facts.factor, (ratio.top, ratio.bottom))
        core = self.one * above / below
        for factor, exponent in upper + [(f, -e) for f, e in lower]:
            side = signs.raised(self.poly_sign(factor), exponent)
            if (strict and 0 in side) or side >= signs.NONZERO:
                core *= factor if exponent % 2 else factor**2
            elif -1 in side:
                core = -core
        return self.reduce(core)


def complexity(condition: Expr) -> tuple[bool, int]:
    nodes = list(walk(condition))
    return any(node.op in ("root", "abs", "min", "max") for node in nodes), len(nodes)
