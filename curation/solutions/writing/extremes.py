"""Moves that hold all but one quantity fixed, and look where that one does the most harm."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from curation.solutions.writing.claims import Claim, Move, spelled
from curation.solutions.writing.display import (
    GEQ,
    chain,
    cleaned,
    equations,
    inline,
    listed,
    names,
    stated,
    width,
)
from curation.solutions.writing.forms import factored, factors_of, polynomial, primitive, simplest
from curation.solutions.writing.reductions import expanded
from curation.solutions.writing.signs import because, seen_form, visible
from curation.solutions.writing.symmetry import elementary, in_elementary, plain_polynomial
from curation.statement.expr import (
    ZERO,
    Expr,
    compare,
    free_variables,
    number,
    rational_value,
    substitute,
    total,
    var,
)
from curation.verification.checker import facts
from curation.verification.checker.algebra import Algebra, Ratio
from curation.verification.checker.balls import as_fraction
from curation.verification.checker.errors import require
from curation.verification.checker.facts import Poly
from curation.verification.checker.goal import Goal
from curation.verification.checker.theorems.formulas import derivative
from curation.verification.provers.inspection import moving_atoms


def _in_powers(algebra: Algebra, layers: list[Poly], letter: Expr) -> Expr:
    weights = (factored(algebra, Ratio(layer, algebra.one)) for layer in layers)
    return cleaned(total([weight * letter**k for k, weight in enumerate(weights)][::-1]))


def _layers(claim: Claim) -> Iterator[tuple[Expr, list[Poly]]]:
    """Each letter, and the target's coefficients as a polynomial in it."""
    ratio = claim.algebra.ratio(claim.goal.target)
    if ratio.bottom.is_one() and not moving_atoms(claim.goal, ratio.top) and len(ratio.top) <= 30:
        for name in claim.letters:
            yield var(name), facts.coefficients(ratio.top, claim.algebra.index(name))


def _shape(algebra: Algebra, layers: list[Poly]) -> str | None:
    """Why it is least at an end of any interval."""
    if len(layers) <= 2:
        return "linear"
    concave = len(layers) == 3 and all(c < 0 for c in layers[2].coeffs())
    return "concave" if concave and algebra.poly_sign(layers[2]) <= facts.NONPOSITIVE else None


def discriminant(claim: Claim) -> Iterator[Move]:
    algebra = claim.algebra
    for x, layers in _layers(claim) if claim.letters[1:] else ():
        if len(layers) != 3 or layers[1].is_zero():
            continue
        c, b, a = layers
        lead, gap = visible(claim, a), algebra.reduce(4 * a * c - b * b)
        if lead is None or not claim.shows(lead, ">") or len(gap) > 16:
            continue
        if gap.is_zero() or not claim.seems(algebra.expr(gap)):
            continue
        after = expanded(claim, primitive(gap)[1])
        shown = chain(claim.larger - claim.smaller, "=", _in_powers(algebra, layers, x))
        own = polynomial(algebra, b) ** 2 - number(4) * lead * polynomial(algebra, c)
        text = (
            f"We have{shown}This is a quadratic in {inline(x)} whose leading coefficient "
            f"{inline(lead)} is positive. Its discriminant is"
            f"{chain(own, '=', polynomial(algebra, -gap))}So it suffices to show that"
        )
        yield Move(f"treat it as a quadratic in {inline(x)}", (text + stated(after), after))


def multiplier(claim: Claim) -> Iterator[Move]:
    """Take away the multiple of a condition that has the target's slope where the sides meet."""
    algebra, point, target = claim.algebra, dict(claim.tight), claim.goal.target
    if not any(_layers(claim)) or not point.keys() >= claim.goal.variables:
        return
    for h in claim.goal.hypotheses:
        if h.op not in ("=", "<=", ">=") or len(free_variables(h)) < 2:
            continue
        slack = h.args[1] - h.args[0] if h.op == "<=" else h.args[0] - h.args[1]
        for name in claim.letters:
            above, below = (substitute(derivative(f, name), point) for f in (target, slack))
            if claim.shows(below, "!="):
                share = simplest(algebra, above / below)
                rest = algebra.ratio(target - share * slack)
                require(rest.bottom.is_one() and width(share) < 12, "it is not simple")
                require(h.op == "=" or claim.shows(share, ">="), "it has the wrong sign")
                free = claim.given(g for g in claim.goal.hypotheses if g != h)
                form = seen_form(free, algebra.expr(rest.top))
                if form is not None and not claim.goal.strict:
                    why, whole = because(free, form, False), total([form, share * slack])
                    require(algebra.ratio(spelled(whole) - target).top.is_zero(), "it is another")
                    shown = chain(claim.larger - claim.smaller, "=", whole, GEQ, ZERO, end=",")
                    text = f"We have{shown}because {inline(h)}{f', and {why}' if why else ''}."
                    yield Move(
                        "take away a multiple of the condition, so that squares are left", (text,)
                    )
                break


def endpoints(claim: Claim) -> Iterator[Move]:
    """For a letter that ranges over an interval, whatever the others are."""
    algebra = claim.algebra
    for x, layers in _layers(claim) if claim.letters[1:] else ():
        ends, shape = algebra.facts.ranges[algebra.index(x.name)], _shape(algebra, layers)
        if not shape or len(layers) < 2 or ends.low is None or ends.high is None:
            continue
        others = [h for h in claim.goal.hypotheses if x.name not in free_variables(h)]
        parts: list[str | Claim] = [
            f"The difference of the sides is {shape} in {inline(x)}, so it is least at an end "
            f"of the range of {inline(x)}."
        ]
        for end in (number(as_fraction(ends.low)), number(as_fraction(ends.high))):
            case = _at(claim, {x.name: end}, others)
            require(case.seems(case.goal.target), "it needs the other conditions")
            parts += [f"If {equations({x.name: end})}, we need{stated(case)}", case]
        yield Move("check the ends of the ranges", tuple(parts))
        return


def _at(claim: Claim, values: dict[str, Expr], hypotheses: list[Expr]) -> Claim:
    case = claim.changed(values, {}, hypotheses)
    top = case.algebra.ratio(case.goal.target).top
    return expanded(case, top if top.is_zero() else primitive(top)[1])


def uvw(claim: Claim) -> Iterator[Move]:
    """Three distinct roots of t^3 - pt^2 + qt - r stay so when q and r move a little.

    So on a line of such cubics, at the ends of the compact part whose roots are admissible, two
    roots are equal or one is 0. Of the hypotheses, only the signs and one equation are kept.
    """
    old = [var(name) for name in claim.letters]
    conditions = [h for h in claim.goal.hypotheses if h.op == "="]
    if plain_polynomial(claim) is None or len(old) != 3 or len(conditions) > 1:
        return
    if claim.taken & set("pqr") or len(claim.goal.variables) != 3:
        return
    new, (p, q, r) = elementary(old), map(var, "pqr")
    is_signed = not all(claim.shows(x, ">=") for x in old)
    signs = [] if is_signed else [compare(x, ">=", 0) for x in (p, q, r)]
    blank = claim.changed({}, new, signs).showing(p + q + r, ZERO)
    algebra, target = blank.algebra, in_elementary(claim, blank, claim.goal.target, new)
    fixed, moving, given = "$p$ and $q$", r, ""
    for h in conditions:
        zero = algebra.ratio(in_elementary(claim, blank, h.args[0] - h.args[1], new)).top
        solved = _solved(algebra, zero)
        if "r" in solved:
            line = facts.coefficients(algebra.ratio(solved["r"]).top, algebra.index("q"))
            require(len(line) <= 2 and not is_signed, "the cubics lie on no segment")
            fixed, moving = "$p$", q
        else:
            require(zero.degrees()[algebra.index("r")] == 0, "it ties r to the others")
        given = f" The condition says that {equations(solved)}." if solved else ""
        given = given or f" The condition involves only {fixed}."
        target = substitute(target, solved)
    layers = facts.coefficients(algebra.ratio(target).top, algebra.index(moving.name))
    shape = _shape(algebra, layers)
    if not shape and moving == r and not is_signed:
        whole = algebra.ratio(in_elementary(claim, blank, claim.goal.target, new)).top
        slope = substitute(algebra.expr(whole.derivative(algebra.index("r"))), new)
        rising = {c > 0 for c in claim.algebra.ratio(slope).top.coeffs()}
        shape = None if len(rising) != 1 else "increasing" if True in rising else "decreasing"
    if not shape:
        return
    require(len(layers) > 1 or conditions, "r does not matter")
    form = _in_powers(algebra, layers, moving)
    require(width(form) <= 80, "it is too long")
    wider = "" if is_signed or not claim.shows(new["r"], ">") else " We allow zeros as well."
    least = f"is {shape} in {inline(moving)}, so it is least"
    if shape.endswith("creasing"):
        least = f"is {shape} in $r$ (write its derivative out in ${names(old)}$), so it is least"
    elif len(layers) == 1:
        least = f"does not depend on {inline(moving)}, so we may look"
    start = (
        f"Let {equations(new)}.{given} We must show that{chain(form, claim.sign, ZERO)}"
        f"With {fixed} fixed, the left side {least} where "
        f"{inline(moving)} is least or greatest.{wider} There two of "
        f"${names(old)}$ are equal{'' if is_signed else ' or one is zero'}, since a cubic with "
        f"three distinct {'real' if is_signed else 'positive'} roots still has them after a small "
        "change of its coefficients. By symmetry, this leaves "
        f"{'one case' if is_signed else 'two cases'}."
    )
    parts: list[str | Claim] = [start]
    for k, value in enumerate([old[1]] if is_signed else [old[1], ZERO]):
        parts += _case(claim, f"**Case {k + 1}:**", {old[2].name: value}, conditions, is_signed)
    yield Move("reduce to two equal variables by the $uvw$ method", tuple(parts))


def _solved(algebra: Algebra, zero: Poly) -> dict[str, Expr]:
    for name in "rqp":
        layers = facts.coefficients(zero, algebra.index(name))
        if len(layers) == 2 and layers[1].is_constant():
            return {name: polynomial(algebra, -layers[0] / layers[1])}
    return {}


def _case(
    claim: Claim, title: str, value: dict[str, Expr], conditions: list[Expr], is_signed: bool
) -> list[str | Claim]:
    left = [var(name) for name in claim.letters if name not in value]
    known = [] if is_signed else [compare(x, ">=", 0) for x in left]
    text, algebra = f"{title} {equations(value)}.", Algebra(known, left)
    for h in conditions:
        zero = algebra.ratio(substitute(h.args[0] - h.args[1], value)).top
        if 0 not in algebra.poly_sign(zero):
            return [f"{text} The condition rules this out."]
        require(not zero.is_zero(), "the condition is lost")
        _, factors = factors_of(algebra, zero)
        kept = [f for f, _ in factors if 0 in algebra.poly_sign(f)]
        core = kept[0] if len(kept) == 1 else zero
        own = expanded(Claim(Goal(tuple(known), total(left)), ZERO, ZERO), core)
        found = [compare(own.larger, "=", own.smaller)]
        if not own.larger.args and not free_variables(own.larger):
            found = [compare(own.smaller, "=", own.larger)]
        for x in () if is_signed else left:
            at_zero = algebra.ratio(substitute(polynomial(algebra, core), {x.name: ZERO})).top
            found += [compare(x, ">", 0)] * (0 not in algebra.poly_sign(at_zero))
        reads = ""
        if len(kept) == 1 < len(factors):
            reads = f"reads {inline(compare(factored(algebra, Ratio(zero, algebra.one)), '=', 0))}"
        text += (
            f" The condition {f'{reads}, so' if reads else 'gives'} {listed(map(inline, found))}."
        )
        known += found
    irrational = tuple((n, v) for n, v in claim.tight if rational_value(v) is None)
    # The case is a problem of its own, to which every move is open again.
    case = replace(_at(claim, value, known), path=(), tight=irrational)
    if case.algebra.ratio(case.goal.target).top.is_zero() and not case.goal.strict:
        return [f"{text} Here the sides are equal."]
    require(case.seems(case.goal.target), "it needs the other conditions")
    return [f"{text} We need{stated(case)}", case]


def pair(claim: Claim) -> Iterator[Move]:
    """Two symmetric letters give way to their sum and their product."""
    old = [var(name) for name in claim.letters]
    if plain_polynomial(claim) is None or len(old) != 2 or len(claim.goal.variables) != 2:
        return
    ties = [h for h in claim.goal.hypotheses if len(free_variables(h)) == 2 and h.op != "!="]
    if claim.taken & set("sp") or not ties or any(h.op == "or" for h in ties):
        return
    new, (s, p) = {"s": old[0] + old[1], "p": old[0] * old[1]}, map(var, "sp")
    signs = [
        compare(var(name), sign, 0)
        for name, value in new.items()
        for sign in [sign for sign in (">", ">=") if claim.shows(value, sign)][:1]
    ]
    blank = claim.changed({}, new, signs).showing(s + p, ZERO)
    ties = [h.with_args(in_elementary(claim, blank, side, new) for side in h.args) for h in ties]
    square = compare(s**2, ">=", number(4) * p)
    target = blank.algebra.ratio(in_elementary(claim, blank, claim.goal.target, new)).top
    after = replace(expanded(blank, target).given([*signs, square, *ties]), path=())
    text = (
        f"Let {equations(new)}. Then {listed(map(inline, ties))}. Also "
        f"${names([(old[0] - old[1]) ** 2])} {GEQ} 0$, so {inline(square)}. "
        "It suffices to show that"
    )
    yield Move("pass to the sum and the product", (text + stated(after), after))
