"""Bounding each term of a cyclic sum by what touches it at the point of equality."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from curation.solutions.writing.claims import Claim, Move, signed_terms, signed_total, spelled
from curation.solutions.writing.display import (
    GEQ,
    LEQ,
    chain,
    cleaned,
    inline,
)
from curation.solutions.writing.families import (
    Family,
    are_equal,
    concluded,
    families,
    summands,
    turns_of,
)
from curation.solutions.writing.forms import factored, factors_of, polynomial, simplest
from curation.statement.expr import (
    ONE,
    ZERO,
    Expr,
    call,
    compare,
    free_variables,
    number,
    rational_value,
    rewrite,
    substitute,
    total,
    var,
    walk,
)
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.shape import degree
from curation.verification.checker.theorems.formulas import derivative, raised


def tangent_line(claim: Claim) -> Iterator[Move]:
    """Bound each term of a cyclic sum by what touches it where all letters are equal."""
    letters, point = claim.letters, dict(claim.tight)
    values = {point.get(name) for name in letters}
    homogeneous = degree(claim.goal.target) is not None and all(
        h.op != "=" for h in claim.goal.hypotheses
    )
    at = ONE if homogeneous else values.pop() if len(values) == 1 else None
    if len(letters) < 2 or at is None or any(node.op == "algebraic" for node in walk(at)):
        return
    for family in (*_separated(claim), *families(claim)):
        is_plain = rational_value(at) is not None or len(free_variables(family.terms[0])) == 1
        if is_plain and family.is_cyclic(family.terms):
            for bound in _tangents(family, at):
                with suppress(Rejected):
                    yield _by_tangent(family, bound)


def root_bounds(claim: Claim) -> Iterator[Move]:
    """Bound each term of a cyclic sum by replacing the square root of a product in it."""
    algebra = claim.algebra
    for family in families(claim):
        term = family.terms[0]
        roots = [n for n in walk(term) if n.op == "root" and n.args[1] == number(2)]
        if len(roots) != 1 or not family.is_cyclic(family.terms):
            continue
        for value in _root_free(claim, roots[0].args[0]):
            with suppress(Rejected):
                bound = rewrite(term, partial(_replaced, roots[0], value))
                algebra.require_defined(bound)
                yield _by_tangent(family, simplest(algebra, bound))


def _replaced(old: Expr, new: Expr, node: Expr) -> Expr:
    return new if node == old else node


def _root_free(claim: Claim, radicand: Expr) -> Iterator[Expr]:
    """For a product of two sums: their mean, and what Cauchy-Schwarz gives from below."""
    algebra, ratio = claim.algebra, claim.algebra.ratio(radicand)
    lead, factors = factors_of(algebra, ratio.top)
    if ratio.bottom.is_one() and lead == 1 and [e for _, e in factors] == [1, 1]:
        first, second = (polynomial(algebra, factor) for factor, _ in factors)
        yield simplest(algebra, (first + second) / 2)
        if len(first.args) == len(second.args) == 2 and first.op == second.op == "add":
            for row in (second.args, second.args[::-1]):
                yield total(call("root", x * y, 2) for x, y in zip(first.args, row, strict=True))


def _separated(claim: Claim) -> Iterator[Family]:
    """All the terms in one letter together, whichever side they are on."""
    terms = summands(claim.larger) + [(-s, t) for s, t in summands(claim.smaller)]
    own = [[(s, t) for s, t in terms if free_variables(t) == {name}] for name in claim.letters]
    if len(own[0]) > 1:
        rest = signed_total((-s, t) for s, t in terms if len(free_variables(t)) != 1)
        yield Family(claim, 1, [cleaned(signed_total(group)) for group in own], rest)


def _tangents(family: Family, at: Expr) -> Iterator[Expr]:
    """Linear in a power of the letters: that of the term's degree, or one that a condition has."""
    claim, term = family.claim, family.terms[0]
    algebra, point = claim.algebra, dict.fromkeys(claim.letters, at)
    own, letters = degree(term), sorted(free_variables(term))
    slopes = [substitute(derivative(term, name), point) for name in letters]
    value, x = substitute(term, point), var(letters[0])
    conditions = [h for h in claim.goal.hypotheses if len(free_variables(h)) > 1]
    shapes = [
        total(t for _, t in signed_terms(h.args[0]) if free_variables(t) == {x.name})
        for h in conditions
        if h.op != "!=" and h.op != "or"
    ]
    shapes = [s for s in shapes if s != ZERO] or [x, x**2, ONE / x]
    top = algebra.ratio(term).top
    if len(letters) == 2 and not own and len(top) == 1:  # x g(y): only g is bounded.
        for still, moving in (letters, letters[::-1]):
            if free_variables(inner := factored(algebra, algebra.ratio(term / var(still)))) == {
                moving
            }:
                slope = substitute(derivative(inner, moving), point)
                line = substitute(inner, point) + slope * (var(moving) - at)
                yield simplest(algebra, factored(algebra, algebra.ratio(var(still) * line)))
    if own and len(letters) > 1:
        shapes = [raised(x, number(own))]
    if own == 0:
        whole = total(map(var, claim.letters))
        rise = total(s * at * var(n) for s, n in zip(slopes, letters, strict=True)) * len(
            claim.letters
        )
        yield factored(algebra, algebra.ratio(value + rise / whole))
        return
    for shape in shapes:
        with suppress(Rejected):
            step = substitute(derivative(shape, x.name), point)
            rises = (
                s / step * (substitute(shape, {x.name: var(n)}) - substitute(shape, point))
                for s, n in zip(slopes, letters, strict=True)
            )
            bound = factored(algebra, algebra.ratio(value + total(rises)))
            if not are_equal(claim, bound, term):
                yield simplest(algebra, bound)


def _by_tangent(family: Family, bound: Expr) -> Move:
    claim, term = family.claim, family.terms[0]
    algebra, hypotheses = claim.algebra, claim.goal.hypotheses
    algebra.require_defined(spelled(bound))
    lemma = claim.showing(*(term, bound)[:: family.sign], strict=False)
    summed = family.summed(turns_of(bound, claim.letters))
    if are_equal(claim, spelled(summed), spelled(family.other)):
        summed = family.other
    after = family.bounded_by(summed)
    require(claim.seems(lemma.goal.target) and claim.seems(after.goal.target), "it does not hold")
    turn = dict(zip(claim.letters, map(var, claim.letters[1:] + claim.letters[:1]), strict=True))
    own = free_variables(term) | free_variables(bound)
    known = [h for h in lemma.goal.hypotheses if free_variables(h) <= own and h.op != "="]
    note = ""
    if len(own) == 1 and (x := var(min(own))):
        ends = (h.args[1] for h in hypotheses if h.op in ("=", "<=") and len(free_variables(h)) > 1)
        for end in (e for e in ends if not free_variables(e)):
            limits = [compare(x, "<=", end), compare(x**2, "<=", end)]
            if limit := next(filter(algebra.shows, limits), None):
                root = (
                    math.isqrt(math.ceil(rational_value(end) or 0) - 1) + 1
                    if (rational_value(end) or 0) > 0
                    else None
                )
                if limit == limits[1] and root:
                    limit = compare(x, "<=", root)
                known.append(limit)
                note = f"The condition gives {inline(limit)}. "
    for h in known if note == "" else known[:-1]:
        require(
            h.op != "or" and all(algebra.shows(t) for t in turns_of(h, claim.letters)),
            "the domain is not cyclic",
        )
    require(
        all(algebra.shows(substitute(h, turn)) for h in hypotheses if h.op != "or"),
        "the domain is not cyclic",
    )
    sign = GEQ if family.sign > 0 else LEQ
    first = f"{note}We first show that{chain(term, sign, bound)}"
    text = (
        "The same holds for the other terms. Adding them up, we "
        f"get{chain(family.total(family.terms), sign, summed)}"
    )
    idea = (
        "bound each term by its tangent line" if len(own) == 1 else "estimate each term on its own"
    )
    return concluded(idea, text, after, first, lemma.given(known))
