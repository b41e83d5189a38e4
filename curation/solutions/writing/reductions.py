"""Moves that restate a claim: clearing denominators, homogenising, squaring, and cases."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from curation.solutions.writing.claims import Claim, Move, spelled
from curation.solutions.writing.display import chain, cleaned, inline, listed, stated, width
from curation.solutions.writing.forms import (
    collected,
    factored,
    factors_of,
    parted,
    polynomial,
    primitive,
    simplest,
)
from curation.solutions.writing.signs import Sight, seen_form
from curation.solutions.writing.sums import is_expanded
from curation.statement.expr import (
    ONE,
    PERMUTED,
    ZERO,
    Expr,
    call,
    compare,
    free_variables,
    number,
    rewrite,
    substitute,
    total,
    var,
    walk,
)
from curation.verification.checker import facts
from curation.verification.checker.algebra import Algebra, Ratio, exponent_of
from curation.verification.checker.errors import require
from curation.verification.checker.facts import Poly
from curation.verification.checker.shape import degree
from curation.verification.checker.theorems.formulas import raised, times


def expanded(claim: Claim, poly: Poly) -> Claim:
    """That the polynomial is >= 0, with its negative terms on the other side."""
    algebra = claim.algebra
    require(len(poly) <= 24 or len(set(poly.coeffs())) <= 14, "it is too long")
    brief = width(polynomial(algebra, poly, False)) > 56
    return claim.showing(*(polynomial(algebra, side, brief) for side in parted(poly)))


def clear(claim: Claim) -> Iterator[Move]:
    algebra = claim.algebra
    ratio = algebra.ratio(claim.goal.target)
    if ratio.top.is_zero() or len(ratio.top) > 160:
        return
    lead, factors = factors_of(algebra, ratio.bottom)
    below = times(*(raised(polynomial(algebra, f), number(e)) for f, e in factors))
    if not Sight(claim).sign(below) <= facts.NONNEGATIVE and not _is_shown(claim, factors):
        return
    common = ratio.top.term_content()
    if algebra.poly_sign(common) != facts.POSITIVE or len(ratio.top) == 1:
        common = algebra.one
    size, poly = primitive(ratio.top / common * (1 if lead > 0 else -1))
    if not factors and common.is_one() and is_expanded(claim):
        return
    scale = abs(lead) / size
    by = cleaned(number(scale.numerator) * below)
    divisor = cleaned(number(scale.denominator) * polynomial(algebra, common))
    actions = ["expanding"] if by != ONE or divisor != ONE else ["expanding", "collecting terms"]
    if factors:
        actions.insert(0, f"multiplying by the positive number {inline(by)}")
        if width(by) > 40:
            actions, divisor = (
                ["clearing the positive denominators", *actions[1:]],
                polynomial(algebra, common),
            )
    elif by != ONE:
        actions.insert(0, f"multiplying by {inline(by)}")
    if divisor != ONE:
        actions.append(f"dividing by {inline(divisor)}")
    start = "After " + listed(actions)
    after = expanded(claim, poly)
    text = f"{start}, it suffices to show that{stated(after)}"
    yield Move("clear the denominators" if factors else "expand", (text, after), 12 * len(poly))


def _is_shown(claim: Claim, factors: list[tuple[Poly, int]]) -> bool:
    """A short denominator's sign is left to the reader, once the checker has seen it."""
    return all(
        e % 2 == 0 or (len(f) <= 4 and claim.algebra.poly_sign(f) <= facts.NONNEGATIVE)
        for f, e in factors
    )


def cancel(claim: Claim) -> Iterator[Move]:
    """Set aside the factors whose sign is plain."""
    algebra = claim.algebra
    ratio = algebra.ratio(claim.goal.target)
    if ratio.top.is_zero() or len(ratio.top) > 160 or len(ratio.top.factor()[1]) < 2:
        return
    _, factors = factors_of(algebra, ratio.top)
    hard = [
        f
        for f, e in factors
        if e % 2 and not Sight(claim).sign(polynomial(algebra, f)) <= facts.NONNEGATIVE
    ]
    if len(hard) != 1 or all(len(f) == 1 or f == hard[0] for f, _ in factors):
        return
    for core in (hard[0], -hard[0]):
        rest = factored(algebra, Ratio(ratio.top / core, ratio.bottom))
        sight = Sight(claim)
        if sight.sign(rest) <= (facts.POSITIVE if claim.goal.strict else facts.NONNEGATIVE):
            after = expanded(claim, core)
            shown = chain(claim.larger - claim.smaller, "=", rest * polynomial(algebra, core))
            text = f"We have{shown}Since {sight.reasons()}, it suffices to show that{stated(after)}"
            yield Move("factorise the difference of the sides", (text, after))


def homogenise(claim: Claim) -> Iterator[Move]:
    """Multiply terms of low degree by powers of a formula that the condition makes 1."""
    algebra = claim.algebra
    for h in claim.goal.hypotheses:
        tie = h.op == "=" or (h.op in ("<=", ">=") and len(free_variables(h)) > 1)
        if not tie or len(claim.letters) < 2 or not (found := _unit(claim, h)):
            continue
        unit, power = found
        if h.op != "=" and not _only_sharpens(claim, unit):
            continue
        whole = _level(claim.larger - claim.smaller, unit, power)
        larger, smaller = (
            cleaned(whole.args[0]),
            cleaned(whole.args[1].args[0] if whole.args[1].op == "neg" else -whole.args[1]),
        )
        if degree(claim.goal.target) is not None:
            return
        kept = [
            other
            for other in claim.goal.hypotheses
            if other.op != "=" and degree(other) is not None
        ]
        larger, smaller = collected(algebra, larger), collected(algebra, smaller)
        fractions = [
            n for n in walk(larger - smaller) if n.op == "div" and free_variables(n.args[1])
        ]
        double = sum(inner in fractions for n in fractions for a in n.args for inner in walk(a))
        require(double <= 3 or "cauchy_schwarz" not in claim.path, "its fractions are too deep")
        after = claim.showing(larger, smaller).given(kept)
        require(h.op != "=" or algebra.sign(unit - ONE) == facts.NULL, "it is not 1")
        if not after.shows(unit, ">="):
            return
        text = f"Since {inline(h)}, it suffices to show the homogeneous inequality{stated(after)}"
        yield Move("make the inequality homogeneous", (text, after))


def _only_sharpens(claim: Claim, unit: Expr) -> bool:
    """Whether a power of the unit makes the smaller side no smaller, or the larger no larger."""
    high, low = (degree(spelled(side)) for side in (claim.larger, claim.smaller))
    if high is None or low is None or high == low:
        return False
    lifted = spelled(claim.smaller if high > low else claim.larger)
    if not claim.algebra.poly_sign(claim.algebra.ratio(unit).bottom) <= facts.NONZERO:
        return False
    return claim.shows(lifted, ">=") and claim.shows(unit, ">=" if high > low else "<=", ONE)


def _unit(claim: Claim, equation: Expr) -> tuple[Expr, Fraction] | None:
    algebra, layers = claim.algebra, dict[Fraction | None, list[Expr]]()
    poly = algebra.ratio(equation.args[0] - equation.args[1]).top
    for monomial, coefficient in poly.terms():
        term = algebra.expr(algebra.ring.from_dict({monomial: coefficient}))
        layers.setdefault(degree(term), []).append(term)
    if len(layers) != 2 or None in layers:
        return None
    low, high = sorted(d for d in layers if d is not None)
    return factored(algebra, algebra.ratio(total(layers[high]) / -total(layers[low]))), high - low


def _level(expr: Expr, unit: Expr, power: Fraction) -> Expr:
    def lifted(term: Expr, by: Fraction) -> Expr:
        if term.op == "neg":
            return -lifted(term.args[0], by)
        whole, part = divmod(by.numerator, by.denominator)
        root = call("root", raised(unit, number(part)), by.denominator) if part else ONE
        return times(term, raised(unit, number(whole)) if whole else ONE, root)

    def level(node: Expr) -> Expr:
        if node.op != "add":
            return node
        degrees = [None if arg in (ZERO, -ZERO) else degree(spelled(arg)) for arg in node.args]
        known = [d for d in degrees if d is not None]
        require(len(known) == sum(a not in (ZERO, -ZERO) for a in node.args), "it has no degree")
        pairs = zip(node.args, degrees, strict=True)
        return node.with_args(
            a if d is None else lifted(a, (max(known) - d) / power) for a, d in pairs
        )

    moving = {x.name for n in walk(expr) if n.op in PERMUTED for x in n.args[1:]}
    return rewrite(spelled(expr) if moving and not _is_cyclic(unit, moving) else expr, level)


def _is_cyclic(unit: Expr, letters: set[str]) -> bool:
    order = sorted(letters)
    turned = substitute(unit, dict(zip(order, map(var, order[1:] + order[:1]), strict=True)))
    return (
        Algebra([], [spelled(unit)]).ratio(spelled(turned - unit)).top.is_zero()
        if letters <= free_variables(unit)
        else False
    )


def raise_sides(claim: Claim) -> Iterator[Move]:
    """If a >= 0 and a^k >= b^k, then a >= b."""
    algebra = claim.algebra
    ratio = algebra.ratio(claim.goal.target)
    roots = [k for k in facts.used(ratio.top * ratio.bottom) if k in algebra.atoms]
    if (
        not roots
        or len(roots) > 5
        or len(ratio.top) > 60
        or not all(algebra.atoms[k].index for k in roots)
    ):
        return
    exponent = math.lcm(*(algebra.atoms[k].index for k in roots))
    ways = [(claim.larger, claim.smaller)]
    if ratio.bottom.is_one():
        ways.append(_by_roots(claim, ratio.top, roots))
    for larger, smaller in ways if exponent <= 4 else ():
        if not Sight(claim).sign(larger) <= facts.NONNEGATIVE and exponent % 2 == 0:
            form = seen_form(claim, spelled(larger))
            if form is None:
                continue
            larger = form
        require(all(n.op != "algebraic" for n in walk(larger - smaller)), "it has no short form")
        powers = [_power(claim, side, exponent) for side in (larger, smaller)]
        if max(map(width, powers)) > 110:
            continue
        after = claim.showing(*powers)
        left = after.algebra.ratio(after.goal.target)
        if _root_terms(after, left.top) >= _root_terms(claim, ratio.top):
            continue
        verb = {2: "square", 3: "cube"}.get(exponent, "take fourth powers of")
        same = (larger, smaller) == ways[0]
        start = "" if same else f"We write this as{chain(larger, claim.sign, smaller)}"
        if exponent % 2:
            start += "We cube both sides"
        elif Sight(claim).sign(smaller) <= facts.NONNEGATIVE:
            start += f"Both sides are non-negative, so we may {verb} them"
        else:
            side = inline(larger) if width(larger) < 25 else "the greater side"
            start += f"As {side} is non-negative, we may {verb} both sides"
        if left.top.is_zero() and exponent == 2 and not claim.goal.strict:
            rewritten = "" if same else f"We write this as{chain(larger, claim.sign, smaller)}"
            text = (
                f"Both sides have the same square, and {inline(larger)} is non-negative, so "
                "this holds."
            )
            yield Move("compare the squares of the sides", (rewritten + text,))
        text = f"{start}. It suffices to show that{stated(after)}"
        yield Move(f"{verb} both sides", (text, after))


def _power(claim: Claim, side: Expr, exponent: int) -> Expr:
    def lifted(node: Expr) -> Expr:
        if node.op in ("mul", "div"):
            return node.with_args(map(lifted, node.args))
        if node.op == "abs" and exponent % 2 == 0:
            return node.args[0] ** exponent
        own = exponent_of(node) if node.op in ("root", "pow") else None
        return node.args[0] ** number(own * exponent) if own else node**exponent

    power = cleaned(lifted(cleaned(side)))
    ratio = claim.algebra.ratio(spelled(power))
    if any(n.op in ("root", "abs") for n in walk(power)):
        require(len(ratio.top) <= 30, "it is too long")
        return (
            polynomial(claim.algebra, ratio.top)
            if ratio.bottom.is_one()
            else factored(claim.algebra, ratio)
        )
    return power


def _root_terms(claim: Claim, poly: Poly) -> int:
    roots = [k for k in facts.used(poly) if k in claim.algebra.atoms]
    return len({tuple(m[k] for k in roots) for m in poly.monoms()} - {(0,) * len(roots)})


def _by_roots(claim: Claim, poly: Poly, roots: list[int]) -> tuple[Expr, Expr]:
    """Terms with the same roots go together, on the side where they are not negative."""
    algebra, groups = claim.algebra, dict[tuple[int, ...], Poly]()
    for monomial, coefficient in poly.terms():
        key = tuple(monomial[k] for k in roots)
        groups[key] = groups.get(key, 0) + algebra.ring.from_dict({monomial: coefficient})
    above = [g for g in groups.values() if algebra.poly_sign(g) <= facts.NONNEGATIVE]
    below = [-g for g in groups.values() if g not in above]
    larger, smaller = (
        total(simplest(algebra, algebra.expr(g)) for g in side) for side in (above, below)
    )
    return larger, smaller


def absolute_values(claim: Claim) -> Iterator[Move]:
    """Two cases, by the sign of what stands in an innermost absolute value."""
    bars = [n for n in walk(claim.goal.target) if n.op == "abs"]
    if not bars or len(set(bars)) > 2 or any(p == "absolute_values" for p in claim.path[:-1]):
        return
    bar = bars[-1]

    def without(value: Expr) -> list[Expr]:
        return [
            rewrite(spelled(s), lambda n: value if n == bar else n)
            for s in (claim.larger, claim.smaller)
        ]

    inner, parts = bar.args[0], list[str | Claim]()
    cases = ((compare(inner, ">=", 0), inner), (compare(inner, "<", 0), -inner))
    for _, value in cases:
        if claim.shows(value, ">=") and Sight(claim).sign(value) <= facts.NONNEGATIVE:
            after = claim.showing(*without(value))
            text = (
                f"Since {inline(compare(value, '>=', 0))}, it suffices to show that{stated(after)}"
            )
            yield Move("", (text, after))
            return
    if "absolute_values" in claim.path and len(set(bars)) == 1:
        return
    for k, (condition, value) in enumerate(cases):
        after = claim.showing(*without(value))
        after = after.given((*after.goal.hypotheses, condition))
        parts += [
            f"**Case {k + 1}:** {inline(condition)}. It suffices to show that{stated(after)}",
            after,
        ]
    yield Move("remove the absolute value by cases", tuple(parts))
