"""Forms whose sign can be read off, and the reasons for it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import combinations, islice

from curation.solutions.writing.claims import Claim, Move, spelled
from curation.solutions.writing.display import GEQ, chain, cleaned, inline, listed, tex, width
from curation.solutions.writing.forms import (
    factored,
    factors_of,
    generator,
    over_one_denominator,
    polynomial,
    primitive,
)
from curation.statement.expr import (
    PERMUTED,
    ZERO,
    Expr,
    free_variables,
    number,
    rational_value,
    rewrite,
    total,
    walk,
    written_out,
)
from curation.statement.latex import RELATION_SIGNS
from curation.verification.checker import facts
from curation.verification.checker.algebra import Ratio, exponent_of
from curation.verification.checker.balls import as_fmpq, as_fraction
from curation.verification.checker.errors import require
from curation.verification.checker.exact import ALLOWED_SIGNS, Signs
from curation.verification.checker.facts import Poly
from curation.verification.checker.theorems.formulas import over, raised, times

_MOST_TERMS, _MODEST = 16, 120
_SIMPLE_RATIOS = (
    (1, 1),
    (2, 1),
    (1, 2),
    (3, 1),
    (1, 3),
    (3, 2),
    (2, 3),
    (4, 1),
    (1, 4),
    (3, 4),
    (4, 3),
)


@dataclass
class Sight:
    """Reads signs off the shape of formulas, and keeps what it had to know for that."""

    claim: Claim
    squares: bool = False
    letters: dict[Expr, Signs] = field(default_factory=dict)
    brackets: dict[Expr, Signs] = field(default_factory=dict)

    def sign(self, expr: Expr) -> Signs:
        algebra, op = self.claim.algebra, expr.op
        if op in PERMUTED:
            return self.sign(written_out(expr))
        if op == "abs":
            return facts.NONNEGATIVE & algebra.sign(spelled(expr))
        if not free_variables(expr):
            return algebra.sign(spelled(expr))
        if op == "mul" and all(
            x.op == "var" and algebra.sign(x) >= facts.NONZERO for x in expr.args
        ):
            if not (own := algebra.sign(expr)) >= facts.NONZERO:
                self.brackets[expr] = own
            return own
        if op in ("mul", "neg", "div"):
            parts = [self.sign(arg) for arg in expr.args]
            parts[-1] -= facts.NULL if op == "div" else frozenset()
            return facts.times(*parts, facts.NEGATIVE if op == "neg" else facts.POSITIVE)
        if op in ("pow", "root") and (exponent := exponent_of(expr)):
            if exponent.numerator % 2 and exponent.denominator % 2:
                return facts.raised(self.sign(expr.args[0]), exponent.numerator)
            inner = Sight(self.claim)
            if (base := inner.sign(expr.args[0])) <= facts.NONNEGATIVE:
                self._learn(inner)
                return base
            self.squares |= exponent.denominator == 1
            return facts.NONNEGATIVE
        if op == "add":
            inner = Sight(self.claim)
            found = facts.plus(*map(inner.sign, expr.args))
            if (
                len(found) > 1
                and self._is_given(expr)
                and (own := algebra.sign(spelled(expr))) < found
            ):
                self.brackets[expr] = own
                return own
            self._learn(inner)
            return found
        self.letters[expr] = algebra.sign(spelled(expr))
        return self.letters[expr]

    def _learn(self, other: Sight) -> None:
        self.squares |= other.squares
        self.letters |= other.letters
        self.brackets |= other.brackets

    def _is_given(self, expr: Expr) -> bool:
        """Whether a hypothesis gives its sign, or it is linear and short."""
        if len(expr.args) > 6:
            return False
        ratio = self.claim.algebra.ratio(spelled(expr))
        if ratio.top.is_zero() or not ratio.bottom.is_one():
            return False
        direct = len(facts.used(ratio.top)) == 1 or all(
            s.total_degree() == 1 for s in self.claim.slacks
        )
        if ratio.top.total_degree() == 1 and len(ratio.top) <= 2 and direct:
            return True
        monic = ratio.top / ratio.top.leading_coefficient()
        return any(monic == slack / slack.leading_coefficient() for slack in self.claim.slacks)

    def reasons(self) -> str:
        found = ["squares are non-negative"] * self.squares
        for relation in (">", ">=", "<", "<="):
            signs, zero = ALLOWED_SIGNS[relation], f"{RELATION_SIGNS[relation]} 0"
            if letters := sorted(tex(x) for x, s in self.letters.items() if s == signs):
                found.append(f"${', '.join(letters)} {zero}$")
            # One fact may have been met with its terms in several orders.
            ratio = self.claim.algebra.ratio
            distinct = {str(ratio(spelled(x))): x for x, s in self.brackets.items() if s == signs}
            found += [f"${tex(x)} {zero}$" for x in distinct.values()]
        return listed(found) if found else ""


def visible(claim: Claim, poly: Poly, depth: int = 0) -> Expr | None:
    """The polynomial in a form that is >= 0 on sight."""
    algebra = claim.algebra
    if poly.is_zero():
        return ZERO
    if (depth or len(poly) == 1) and (plain := _as_it_is(claim, poly)):
        return plain
    if not depth and (form := _at_the_point(claim, poly)):
        return form
    lead, factors = factors_of(algebra, poly)
    if any(len(factor) > 2 * _MOST_TERMS for factor, _ in factors):
        return None
    shown = []
    for factor, exponent in factors:
        form = _seen(claim, factor, depth) if exponent % 2 else polynomial(algebra, factor)
        if form is None and (form := _seen(claim, -factor, depth)) is not None:
            lead = -lead
        if form is None:
            return _seen(claim, poly, depth) if len(factors) > 1 else None
        shown.append(raised(form, number(exponent)))
    return times(number(lead), *shown) if lead > 0 else None


def _at_the_point(claim: Claim, poly: Poly) -> Expr | None:
    """An irrational point of equality gives a square factor that factorising does not find."""
    algebra = claim.algebra
    moving = [k for k in facts.used(poly) if free_variables(algebra.generator(k))]
    if len(moving) != 1 or moving[0] in algebra.atoms or moving == facts.used(poly):
        return None
    for value in dict.fromkeys(v for _, v in claim.tight if rational_value(v) is None):
        if any(node.op == "algebraic" for node in walk(value)):
            continue
        root, x, left = algebra.ratio(value), algebra.ring.gen(moving[0]), poly
        if not root.bottom.is_one():
            continue
        for _ in range(2):  # Horner's scheme, whose last value is the remainder.
            carried, quotient = 0 * x, 0 * x
            for layer in facts.coefficients(left, moving[0])[::-1]:
                quotient, carried = (
                    quotient * x + carried,
                    algebra.reduce(carried * root.top + layer),
                )
            left = quotient
        size, base = primitive(x - root.top)
        if algebra.reduce(left * (x - root.top) ** 2 - poly).is_zero() and (
            rest := visible(claim, left * as_fmpq(size) ** 2, 1)
        ):
            return times(over_one_denominator(rest), polynomial(algebra, base) ** 2)
    return None


def _is_seen(claim: Claim, expr: Expr) -> bool:
    return Sight(claim).sign(expr) <= facts.NONNEGATIVE


def _as_it_is(claim: Claim, poly: Poly) -> Expr | None:
    if not claim.algebra.poly_sign(poly) <= facts.NONNEGATIVE:
        return None
    return plain if _is_seen(claim, plain := polynomial(claim.algebra, poly)) else None


def _seen(claim: Claim, poly: Poly, depth: int) -> Expr | None:
    if plain := _as_it_is(claim, poly):
        return plain
    small = poly.total_degree() <= (8 if _is_univariate(poly) else 2)
    if len(poly) > _MOST_TERMS or depth > 3:
        return None
    if not small and not claim.algebra.poly_sign(poly) <= facts.NONNEGATIVE:
        return None
    found = (
        *_from_the_ends(claim, poly),
        *_squares(claim, poly, depth),
        *_by_a_hypothesis(claim, poly),
    )
    forms = [form for form in map(over_one_denominator, found) if _is_seen(claim, form)]
    largest = max(abs(c) for c in primitive(poly)[1].coeffs())
    modest = partial(_is_modest, most=max(_MODEST, 4 * int(largest)) * _height(primitive(poly)[0]))
    forms = [*filter(modest, forms)] or [
        *islice(filter(modest, _past_a_square(claim, poly, depth)), 1)
    ]
    return min(forms, key=width, default=None)


def _height(value: Fraction) -> int:
    return max(value.as_integer_ratio())


def _is_modest(form: Expr, most: int) -> bool:
    """Squares within squares soon have numbers that come from nowhere."""
    return all(
        _height(rational_value(node) or Fraction(1)) <= most
        for node in walk(form)
        if node.op == "num"
    )


def _is_univariate(poly: Poly) -> bool:
    """A form in two letters is a polynomial in their ratio."""
    count = len(facts.used(poly))
    return count == 1 or (count == 2 and len({sum(m) for m in poly.monoms()}) == 1)


def _past_a_square(claim: Claim, poly: Poly, depth: int) -> Iterator[Expr]:
    """Divide by a square that is 0 near the least value, so that the remainder is positive."""
    algebra, used = claim.algebra, facts.used(poly)
    if not _is_univariate(poly) or set(used) & algebra.atoms.keys() or poly.total_degree() < 3:
        return
    x, y, *_ = (*map(algebra.ring.gen, used), algebra.one)
    for above, below in _SIMPLE_RATIOS:
        base = below * x - above * y
        quotient, rest = divmod(poly, base**2)
        scale = math.lcm(*(int(c.q) for part in (quotient, rest) for c in part.coeffs()))
        end = _as_it_is(claim, scale * rest)
        if end and (factor := visible(claim, scale * quotient, depth + 2)):
            form = cleaned(
                number(Fraction(1, scale)) * (polynomial(algebra, base) ** 2 * factor + end)
            )
            if _is_seen(claim, form):
                yield form


def _squares(claim: Claim, poly: Poly, depth: int) -> Iterator[Expr]:
    """Complete the square of the two highest terms in one letter."""
    algebra, used = claim.algebra, facts.used(poly)
    if len(used) > 1 and poly.total_degree() == 2:
        squares, left = [], poly
        for x, y in combinations(map(algebra.ring.gen, used), 2):
            if half := poly[(x * y).monomial(0)] / 2:
                base = x + y if half > 0 else x - y
                squares.append(number(as_fraction(abs(half))) * polynomial(algebra, base) ** 2)
                left -= abs(half) * base**2
        if left.is_zero() or _as_it_is(claim, left):
            yield total([*squares, polynomial(algebra, left)])
            if len(used) > 2:
                return
    for k in used:
        layers, x = facts.coefficients(poly, k), algebra.ring.gen(k)
        half, odd = divmod(len(layers) - 1, 2)
        if (
            odd
            or (k in algebra.atoms and not free_variables(algebra.generator(k)))
            or algebra.poly_sign(lead := layers[-1]) != facts.POSITIVE
        ):
            continue
        if lead.is_constant():
            base = x**half
            for power in reversed(range(half)):
                left = facts.coefficients(poly - lead * base**2, k)[half + power :]
                base += left[0] * x**power / (2 * lead) if left else 0
                size, whole = primitive(base)
                rest = visible(claim, algebra.reduce(poly - lead * base**2), depth + 1)
                if rest is not None:
                    weight = number(as_fraction(lead.leading_coefficient()) * size**2)
                    yield weight * polynomial(algebra, whole) ** 2 + rest
                    return
            if poly.total_degree() == 2:  # No other letter would do better.
                return
        elif half == 1 and not depth and _is_seen(claim, below := polynomial(algebra, 4 * lead)):
            c, b, a = layers
            if (rest := visible(claim, algebra.reduce(4 * a * c - b * b), depth + 2)) is not None:
                yield (polynomial(algebra, algebra.reduce(2 * a * x + b)) ** 2 + rest) / below
                return


def _from_the_ends(claim: Claim, poly: Poly) -> Iterator[Expr]:
    """In powers of the letters' distances from the ends of their ranges."""
    algebra = claim.algebra
    used = [k for k in facts.used(poly) if free_variables(algebra.generator(k))]
    ranges = [algebra.facts.ranges[k] for k in used]
    for from_above in (False, True):
        moved, letters = (
            list(algebra.ring.gens()),
            {k: generator(algebra, k) for k in facts.used(poly)},
        )
        for k, ends in zip(used, ranges, strict=True):
            if ends.high is not None and (from_above or ends.low is None):
                moved[k], letters[k] = (
                    ends.high - moved[k],
                    number(as_fraction(ends.high)) - letters[k],
                )
            elif ends.low is not None:
                moved[k], letters[k] = (
                    ends.low + moved[k],
                    letters[k] - number(as_fraction(ends.low)),
                )
        terms = list(poly.compose(*moved).terms())
        if len(terms) <= 8 and all(c > 0 for _, c in terms):
            yield total(
                times(
                    number(as_fraction(c)),
                    *(raised(x, number(int(m[k]))) for k, x in letters.items() if m[k]),
                )
                for m, c in terms
            )
    if (
        len(facts.used(poly)) == len(used) == 1
        and ranges[0].low is not None
        and ranges[0].high is not None
    ):
        (k,), low, high, n = used, ranges[0].low, ranges[0].high, int(poly.total_degree())
        moved = list(algebra.ring.gens())
        moved[k] = low + (high - low) * moved[k]
        own = [
            as_fraction(c.leading_coefficient())
            for c in facts.coefficients(poly.compose(*moved), k)
        ]
        x, start, stop = generator(algebra, k), as_fraction(low), as_fraction(high)
        weights = [
            sum(c * math.comb(n - i, j - i) for i, c in enumerate(own[: j + 1]))
            for j in range(len(own))
        ]
        if start < stop and 1 < n <= 4:
            yield total(
                times(
                    number(w / (stop - start) ** n),
                    (x - number(start)) ** j,
                    (number(stop) - x) ** (n - j),
                )
                for j, w in enumerate(weights)
            )


def _by_a_hypothesis(claim: Claim, poly: Poly) -> Iterator[Expr]:
    algebra = claim.algebra
    for slack in claim.slacks:
        multiples = [divmod(poly, slack)[0]]
        own = dict(poly.terms())
        multiples += [algebra.one * own[m] / c for m, c in slack.terms() if m in own]
        for multiple in multiples:
            rest = poly - multiple * slack
            if not multiple.is_zero():
                taken = polynomial(algebra, multiple) * polynomial(algebra, slack)
                yield taken + polynomial(algebra, rest)
                yield taken + factored(algebra, Ratio(rest, algebra.one))


def seen_form(claim: Claim, expr: Expr) -> Expr | None:
    """The formula as one fraction that is >= 0 on sight."""
    ratio = claim.algebra.ratio(expr)
    for turn in (1, -1):
        if (bottom := visible(claim, turn * ratio.bottom)) is not None:
            top = visible(claim, turn * ratio.top)
            return None if top is None else cleaned(over(top, bottom))
    return None


def because(claim: Claim, form: Expr, strict: bool) -> str:
    """Why the form is >= 0, or > 0."""
    sight = Sight(claim)
    require(sight.sign(form) <= (facts.POSITIVE if strict else facts.NONNEGATIVE), "it is not seen")
    require(facts.NULL not in sight.brackets.values(), "a condition is used, not a sign")
    return sight.reasons()


def on_sight(claim: Claim) -> Iterator[Move]:
    """Write the difference of the sides in a form that shows its sign."""
    algebra, target = claim.algebra, claim.goal.target
    if algebra.ratio(target).top.is_zero():
        require(not claim.goal.strict, "the sides are equal")
        known = any(h.op == "=" for h in claim.goal.hypotheses) and claim.goal.scope
        how = "By the conditions" if known else "After simplifying"
        yield Move("", (f"{how}, the two sides are equal.",))
        return
    if not free_variables(target) and claim.is_plain:
        require(claim.shows(target, ">" if claim.goal.strict else ">="), "it is false")
        if rational_value(target) is not None:
            yield Move("", ("This is true.",))
            return
        if all(atom.index for atom in algebra.atoms.values()):  # Squaring settles it.
            return
    wanted = facts.POSITIVE if claim.goal.strict else facts.NONNEGATIVE
    if claim.smaller == ZERO and Sight(claim).sign(own := cleaned(claim.larger)) <= wanted:
        yield Move("", (f"This holds because {because(claim, own, claim.goal.strict)}.",))
        return
    if len(algebra.ratio(target).top) > 200 or (form := seen_form(claim, target)) is None:
        return
    require(algebra.ratio(spelled(form) - target).top.is_zero(), "the form is another")
    if not free_variables(form) and rational_value(form) is None and claim.shows(form, ">"):
        require(claim.path, "that would only repeat the problem")
        yield Move("", (f"This is true, as {inline(form)} is positive.",))
        return
    made_up = {n.op for n in walk(form)} - {n.op for n in walk(target)}
    require("exp" not in made_up, "its powers have become exponentials")
    why = because(claim, form, claim.goal.strict)
    if why.startswith(f"${tex(form)} ") and tex(form) == tex(claim.larger - claim.smaller):
        yield Move("", ("This follows at once from the hypotheses.",))
        return
    shown = chain(
        claim.larger - claim.smaller, "=", form, claim.sign, ZERO, end="," if why else "."
    )
    squares = "squares" in why
    idea = "write the difference of the sides " + (
        "with squares" if squares else "in a form that shows its sign"
    )
    yield Move(idea, (f"We have{shown}" + (f"because {why}." if why else ""),))


def by_the_condition(claim: Claim) -> Iterator[Move]:
    """Putting a condition's value for its left side settles it, or it is that condition."""
    algebra = claim.algebra
    ratio = algebra.ratio(claim.goal.target)
    for h in claim.goal.hypotheses if not ratio.top.is_zero() else ():
        if h.op not in ("=", "<", "<=", ">", ">=") or len(free_variables(h)) < 2:
            continue
        if h.op == "=" and not claim.goal.strict and _has_value(claim, h):
            yield Move("", (f"Since {inline(h)}, the two sides are equal.",))
        gap = algebra.ratio(h.args[0] - h.args[1]).top
        if (
            h.op != "="
            and ratio.bottom.is_one()
            and (slack := gap if ">" in h.op else -gap) in claim.slacks
        ):
            rest = _as_it_is(claim, ratio.top - slack)
            if (
                rest
                and rest != ZERO
                and (not claim.goal.strict or Sight(claim).sign(rest) == facts.POSITIVE)
            ):
                shown = chain(claim.larger - claim.smaller, GEQ, rest, claim.sign, ZERO)
                yield Move("rearrange the condition", (f"Since {inline(h)}, we have{shown}",))
        if gap.is_zero() or not (ratio.top % gap).is_zero() or not (ratio.top / gap).is_constant():
            continue
        if claim.shows(claim.goal.target, ">" if claim.goal.strict else ">="):
            yield Move("", (f"This holds because {inline(h)}.",))


def _has_value(claim: Claim, equation: Expr) -> bool:
    """Whether the sides become equal when each copy of its left side is replaced by its right."""
    left, right = map(cleaned, equation.args)
    sides = cleaned(spelled(claim.larger - claim.smaller))
    replaced = rewrite(sides, lambda node: right if node == left else node)
    return replaced != sides and bool(claim.algebra.ratio(spelled(replaced)).top.is_zero())
