"""Moves for a polynomial that symmetry makes shorter: ordering its letters, and p, q, r."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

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
)
from curation.solutions.writing.forms import polynomial, primitive
from curation.solutions.writing.reductions import expanded
from curation.solutions.writing.signs import because, visible
from curation.solutions.writing.sums import chosen
from curation.statement.expr import (
    ZERO,
    Expr,
    compare,
    free_variables,
    number,
    product,
    rational_value,
    substitute,
    total,
    var,
)
from curation.verification.checker import facts
from curation.verification.checker.errors import require
from curation.verification.checker.facts import Poly
from curation.verification.checker.goal import Goal
from curation.verification.checker.shape import degree


def plain_polynomial(claim: Claim) -> Poly | None:
    ratio = claim.algebra.ratio(claim.goal.target)
    plain = ratio.bottom.is_one() and not set(facts.used(ratio.top)) & claim.algebra.atoms.keys()
    return ratio.top if plain and len(ratio.top) <= 160 else None


def _keeps(claim: Claim, order: Sequence[Expr]) -> bool:
    values, target = dict(zip(claim.letters, order, strict=True)), claim.goal.target
    return bool(claim.algebra.ratio(substitute(target, values) - target).top.is_zero())


def order(claim: Claim) -> Iterator[Move]:
    """Write the letters as the least one and what they have beyond it. No condition is used."""
    old = [var(name) for name in claim.letters]
    if (
        plain_polynomial(claim) is None
        or not 2 <= len(old) <= 4
        or not _keeps(claim, old[1:] + old[:1])
    ):
        return
    least, steps = old[0], claim.fresh(len(old) - 1)
    if _keeps(claim, [old[1], old[0], *old[2:]]):
        values = {a.name: total([least, *steps[: k + 1]]) for k, a in enumerate(old[1:])}
        start = (
            "symmetric. Without loss of generality, $"
            + r" \leq ".join(names([a]) for a in old)
            + "$"
        )
    else:
        values = {a.name: least + x for a, x in zip(old[1:], steps, strict=True)}
        start = (
            "cyclic. Without loss of generality, "
            f"{listed(inline(compare(least, '<=', a)) for a in old[1:])}"
        )
    own = [compare(least, r, 0) for r in (">", ">=") if all(claim.shows(a, r) for a in old)][:1]
    after = claim.changed(values, {}, [*own, *(compare(x, ">=", 0) for x in steps)])
    algebra = after.algebra
    layers = facts.coefficients(algebra.ratio(after.goal.target).top, algebra.index(least.name))
    forms = [visible(after, layer, 1) for layer in layers if len(layer) <= 9]
    shown = [cleaned(form * least**k) for k, form in enumerate(forms) if form is not None][::-1]
    if len(shown) == len(layers):
        why = because(after, total(shown), claim.goal.strict)
        require(
            algebra.ratio(spelled(total(shown)) - after.goal.target).top.is_zero(), "it is another"
        )
        text = (
            f"The last inequality is {start}. Put {equations(values)} with ${names(steps)} "
            f"{GEQ} 0$."
        )
        display = chain(claim.larger - claim.smaller, "=", total(shown), claim.sign, ZERO, end=",")
        yield Move("order the variables", (f"{text} Then{display}because {why}.",))


def elementary(letters: Sequence[Expr]) -> dict[str, Expr]:
    a, b, c = letters
    return {"p": total(letters), "q": total([a * b, b * c, c * a]), "r": product(letters)}


def pqr(claim: Claim) -> Iterator[Move]:
    """In the sum, the sum of products by twos, and the product, with their well-known bounds."""
    old, poly = [var(name) for name in claim.letters], plain_polynomial(claim)
    if poly is None or len(claim.goal.variables) != 3 or len(old) != 3:
        return
    if not all(claim.shows(x, ">=") for x in old) or claim.taken & set("pqr"):
        return
    p, q, r = letters = [var(name) for name in "pqr"]
    new = elementary(old)
    signs = [compare(x, ">" if claim.shows(new[x.name], ">") else ">=", 0) for x in letters]
    blank = claim.changed({}, new, signs).showing(p, ZERO)
    conditions = [
        compare(
            in_elementary(claim, blank, h.args[0], new),
            h.op,
            in_elementary(claim, blank, h.args[1], new),
        )
        for h in claim.goal.hypotheses
        if h.op == "="
    ]
    fixed = {
        h.args[0].name: h.args[1]
        for h in conditions
        if h.args[0].op == "var" and not free_variables(h.args[1])
    }
    three, four, nine = map(number, (3, 4, 9))
    known = [
        compare(p**2, ">=", three * q),
        compare(q**2, ">=", three * p * r),
        compare(p * q, ">=", nine * r),
        compare(p**3, ">=", number(27) * r),
        compare(p**3 + nine * r, ">=", four * p * q),
        compare(p**4 + four * q**2 + number(6) * p * r, ">=", number(5) * p**2 * q),
    ]
    target = substitute(in_elementary(claim, blank, claim.goal.target, new), fixed)
    kept = [substitute(h, fixed) for h in (*signs, *known, *conditions)]
    goal = Goal(tuple(h for h in kept if free_variables(h)), target, claim.goal.strict)
    after = Claim(goal, target, ZERO, blank.taken, claim.path, blank.tight)
    after = expanded(after, after.algebra.ratio(target).top)
    given = f" By the condition, {listed(map(inline, conditions))}." if conditions else ""
    start = (
        f"Let {equations(new)}.{given} In these letters, it suffices to show that{stated(after)}"
    )
    found = chosen(after)
    if found is None:
        return
    move, needed = found
    lines = []
    for k, bound in enumerate(known):
        slack = substitute(bound.args[0] - bound.args[1], fixed)
        if primitive(after.algebra.ratio(slack).top)[1] in needed:
            theorem = "Schur's inequality" if k >= 4 else "the AM-GM inequality"
            own = substitute(bound, fixed)
            lines.append(f"By {theorem}, {inline(bound)}{f', so {inline(own)}' * (own != bound)}.")
    rest = move.parts
    if lines and needed == [primitive(after.algebra.ratio(target).top)[1]]:
        rest = ("The required inequality is this one, rearranged.",)
    yield Move("pass to the elementary symmetric polynomials", (start, " ".join(lines), *rest))


def in_elementary(claim: Claim, blank: Claim, expr: Expr, new: dict[str, Expr]) -> Expr:
    """Take away the leading term again and again, as in the theorem on symmetric polynomials."""
    algebra, ratio = claim.algebra, claim.algebra.ratio(expr)
    places = [algebra.index(name) for name in claim.letters]
    require(
        ratio.bottom.is_one() and set(facts.used(ratio.top)) <= set(places), "it is no polynomial"
    )
    left, found = ratio.top, blank.algebra.one * 0
    values = [algebra.ratio(value).top for value in new.values()]
    letters = [blank.algebra.ratio(var(name)).top for name in new]
    while not left.is_zero():
        exponents = [int(left.monomial(0)[place]) for place in places]
        steps = [high - low for high, low in pairwise([*exponents, 0])]
        require(min(steps) >= 0, "it is not symmetric")
        lead = left.leading_coefficient()
        left -= lead * math.prod(map(pow, values, steps))
        found += lead * math.prod(map(pow, letters, steps))
    return polynomial(blank.algebra, found)


def same_side(claim: Claim) -> Iterator[Move]:
    """Of three numbers, two lie on the same side of the value at which the sides meet."""
    old, values = [var(name) for name in claim.letters], {v for _, v in claim.tight}
    if plain_polynomial(claim) is None or len(old) != 3 or degree(claim.goal.target) is not None:
        return
    a, b, c = old
    turn = dict(zip(claim.letters, (b, c, a), strict=True))
    turned = [substitute(h, turn) for h in claim.goal.hypotheses]
    if not _keeps(claim, [b, c, a]) or not all(
        h.op != "or" and claim.algebra.shows(h) for h in turned
    ):
        return
    if len(values) == 1 and rational_value(at := values.pop()):
        known = compare((a - at) * (b - at), ">=", 0)
        flat = compare(polynomial(claim.algebra, claim.algebra.ratio(known.args[0]).top), ">=", 0)
        if found := chosen(claim.given((*claim.goal.hypotheses, known))):
            text = (
                f"Two of the numbers ${names(old)}$ lie on the same side of {inline(at)}, and a "
                "cyclic shift changes nothing. Without loss of generality, "
                f"{inline(known)}, that is, {inline(flat)}."
            )
            yield Move("use the pigeonhole principle", (text, *found[0].parts))
