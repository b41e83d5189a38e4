"""Moves that replace a sum of like terms by a simpler bound."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from curation.solutions.writing.claims import Claim, Move, signed_terms, signed_total, spelled
from curation.solutions.writing.display import (
    GEQ,
    LEQ,
    chain,
    cleaned,
    inline,
    listed,
    stated,
    tex,
    unsigned,
    width,
)
from curation.solutions.writing.forms import factored, polynomial, primitive, simplest
from curation.solutions.writing.signs import Sight
from curation.statement.codec import to_json
from curation.statement.expr import (
    ONE,
    ZERO,
    Expr,
    call,
    compare,
    free_variables,
    number,
    product,
    rational_value,
    substitute,
    total,
    var,
    walk,
)
from curation.statement.triangle import rotations
from curation.verification.checker import facts
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.proofs import apply_rule
from curation.verification.checker.shape import degree
from curation.verification.checker.theorems.formulas import derivative, raised
from curation.verification.provers.inspection import moving_atoms


@dataclass(frozen=True)
class Family:
    """The target is `sign` × (the sum of the `terms` - `other`)."""

    claim: Claim
    sign: int
    terms: list[Expr]
    other: Expr

    def is_cyclic(self, terms: list[Expr]) -> bool:
        algebra, turns = self.claim.algebra, turns_of(terms[0], self.claim.letters)
        own, turned = (sorted(str(algebra.ratio(t)) for t in row) for row in (terms, turns))
        return own == turned

    def total(self, terms: list[Expr]) -> Expr:
        letters = [var(name) for name in self.claim.letters]
        if len(letters) > 2 and width(total(terms)) > 34 and self.is_cyclic(terms):
            return Expr("cyc_sum", (terms[0], *letters))
        return cleaned(total(terms))

    def summed(self, terms: list[Expr]) -> Expr:
        algebra = self.claim.algebra
        if not algebra.ratio(spelled(total(terms))).bottom.is_one():
            return min(
                self.total(terms), simplest(algebra, total(terms)), key=lambda form: len(tex(form))
            )
        return min(simplest(algebra, total(terms)), self.total(terms), key=width)

    def bounded_by(self, bound: Expr) -> Claim:
        return self.claim.showing(*(bound, self.other)[:: self.sign])


def _same(claim: Claim, one: Expr, other: Expr) -> bool:
    return claim.algebra.ratio(one) == claim.algebra.ratio(other)


def turns_of(term: Expr, letters: list[str]) -> list[Expr]:
    return [
        substitute(term, dict(zip(letters, map(var, t), strict=True))) for t in rotations(letters)
    ]


def _summands(expr: Expr) -> list[tuple[int, Expr]]:
    """A number in front of a bracket is multiplied in."""
    found = []
    for sign, term in signed_terms(cleaned(spelled(expr))):
        if (
            term.op == "mul"
            and len(term.args) == 2
            and term.args[1].op == "add"
            and not free_variables(term.args[0])
        ):
            found += [(sign * s, cleaned(term.args[0] * t)) for s, t in _summands(term.args[1])]
        else:
            found.append((sign, term))
    return found


def families(claim: Claim) -> Iterator[Family]:
    """The fractions and roots of one side, or else all of its terms."""
    terms = _summands(claim.larger) + [(-s, t) for s, t in _summands(claim.smaller)]

    def is_hard(term: Expr) -> bool:
        ratio = claim.algebra.ratio(term)
        return not ratio.bottom.is_constant() or bool(moving_atoms(claim.goal, ratio.top))

    for sign in (1, -1):
        own = [t for s, t in terms if s == sign and free_variables(t)]
        own = [t for t in own if is_hard(t)] or own
        if 2 <= len(own) <= 6:
            rest = signed_total((-s * sign, t) for s, t in terms if s != sign or t not in own)
            side = claim.smaller if sign > 0 else claim.larger
            yield Family(claim, sign, own, side if _same(claim, rest, spelled(side)) else rest)


def _concluded(idea: str, text: str, after: Claim, *before: str | Claim) -> Move:
    if after.algebra.ratio(after.goal.target).top.is_zero() and not after.goal.strict:
        return Move(idea, (*before, f"{text}This is the required inequality."))
    equations = [h for h in after.goal.hypotheses if h.op == "="]
    if len(equations) == 1 and not after.goal.strict and after.shows(after.goal.target, "="):
        return Move(
            idea, (*before, f"{text}Since {inline(equations[0])}, this is the required inequality.")
        )
    return Move(idea, (*before, f"{text}So it suffices to show that{stated(after)}", after))


def cauchy_schwarz(claim: Claim) -> Iterator[Move]:
    """And Hölder, for terms that are roots. The checker's rule vouches for each use."""
    algebra = claim.algebra
    for family in families(claim):
        ratios = [algebra.ratio(term) for term in family.terms]
        atoms = [k for r in ratios for k in moving_atoms(claim.goal, r.top * r.bottom)]
        exponent = math.lcm(*(algebra.atoms[k].index for k in atoms))
        if exponent not in (1, 2, 3) or (
            exponent == 1 and (family.sign < 0 or ratios[0].bottom.is_one())
        ):
            continue
        for weights in _weights(family, exponent):
            with suppress(Rejected):
                yield by_holder(family, weights, exponent)


def _weights(family: Family, exponent: int) -> Iterator[list[Expr]]:
    """From below, the least that leave no fraction, and those times a letter of the term."""
    algebra, least, tops = family.claim.algebra, [], []
    for term in family.terms:
        ratio = algebra.ratio(term**exponent)
        _, factors = ratio.top.factor()
        top = product(polynomial(algebra, f) ** -(-int(e) // (exponent + 1)) for f, e in factors)
        least.append(cleaned(top) if family.sign > 0 else ONE)
        tops.append(cleaned(product(polynomial(algebra, f) for f, _ in factors)))
    found = [least]
    if family.sign > 0 and (point := dict(family.claim.tight)):
        # Equality needs weights in proportion to the terms.
        scales = (
            [
                simplest(algebra, substitute(t / w, point))
                for t, w in zip(family.terms, least, strict=True)
            ]
            if all(rational_value(v) for v in point.values())
            and point.keys() >= set(family.claim.letters)
            else []
        )
        if len(set(scales)) > 1 and all(map(rational_value, scales)):
            found = [[cleaned(w * s / scales[0]) for w, s in zip(least, scales, strict=True)]]
    letters = family.claim.letters
    if family.is_cyclic(family.terms):
        turns = turns_of(family.terms[0], letters)
        places = [
            next(k for k, u in enumerate(turns) if _same(family.claim, t, u)) for t in family.terms
        ]
        firsts = (
            [least[0] * var(name) for name in letters]
            if family.sign > 0
            else [
                tops[0],
                factored(
                    algebra,
                    algebra.quotient(
                        algebra.one, algebra.ratio(family.terms[0] ** exponent).bottom
                    ),
                ),
            ]
        )
        found += [[cleaned(turns_of(first, letters)[k]) for k in places] for first in firsts]
    yield from found


def by_holder(family: Family, weights: list[Expr], k: int) -> Move:
    claim, terms, below = family.claim, family.terms, family.sign > 0
    algebra, rest = claim.algebra, spelled(-family.other if below else family.other)
    whole = math.lcm(*(primitive(algebra.ratio(w).top)[0].denominator for w in weights))
    weights = [factored(algebra, algebra.ratio(w * whole)) for w in weights]
    fields = to_json({"terms": terms, "weights": [spelled(w) for w in weights], "rest": rest})
    step = {"rule": "holder", "exponent": k, "from_below": below, **fields}
    require(claim.seems(apply_rule(claim.goal, step)[-1].target), "the bound is too weak")
    partners = [
        factored(
            algebra, algebra.ratio(spelled(w ** (k + 1) / t**k if below else t**k / w ** (k - 1)))
        )
        for t, w in zip(terms, weights, strict=True)
    ]
    require(not below or claim.shows(spelled(total(partners)), ">"), "the denominator may be 0")
    if below and k == 1:
        return _by_engel(family, weights, partners)
    own, top, bottom = family.total(terms), family.summed(weights), family.summed(partners)
    power = min(cleaned(family.other**k), simplest(algebra, family.other**k), key=width)
    if below:
        shown = chain(own**k * family.total(partners), GEQ, top ** (k + 1))
        after = claim.showing(cleaned(top ** (k + 1)), cleaned(power * bottom))
    else:
        require(Sight(claim).sign(family.other) <= facts.NONNEGATIVE, "its sign is not seen")
        bound = cleaned(top ** (k - 1) * bottom)
        shown = chain(own**k, LEQ, top ** (k - 1) * family.total(partners), "=", bound)
        after = claim.showing(power, bound)
    name = "the Cauchy-Schwarz inequality" if k == 2 - below else "Hölder's inequality"
    return _concluded(f"apply {name}", f"By {name},{shown}", after)


def _by_engel(family: Family, weights: list[Expr], partners: list[Expr]) -> Move:
    algebra = family.claim.algebra
    # A number that multiplies every term stays in front.
    shares = {primitive(algebra.ratio(spelled(u)).top)[0] for u in partners}
    scale = number(1 / shares.pop()) if len(shares) == 1 else ONE
    partners = [cleaned(scale * u) for u in partners]
    squared = [scale * w**2 / u for w, u in zip(weights, partners, strict=True)]
    own, engel = family.total(family.terms), family.total(squared)
    raw = scale * family.total(weights) ** 2 / family.total(partners)
    bound = cleaned(scale * family.summed(weights) ** 2 / family.summed(partners))
    start: list[Expr | str] = [own] if width(engel) == width(own) else [own, "=", engel]
    end: list[Expr | str] = [raw, "=", bound] if width(raw) < 45 else [bound]
    text = f"By the Cauchy-Schwarz inequality in Engel form,{chain(*start, GEQ, *end)}"
    return _concluded("apply the Cauchy-Schwarz inequality", text, family.bounded_by(bound))


def am_gm(claim: Claim) -> Iterator[Move]:
    """For terms whose product is simple."""
    algebra = claim.algebra
    for family in families(claim):
        count = len(family.terms)
        if family.sign < 0 or not all(
            Sight(claim).sign(t) <= facts.NONNEGATIVE for t in family.terms
        ):
            continue
        inside = factored(algebra, algebra.ratio(product(family.terms)))
        if width(inside) > 24 or (
            algebra.ratio(total(family.terms)).bottom.is_one() and not algebra.atoms
        ):
            continue
        mean = number(count) * call("root", inside, count)
        if claim.seems(mean - spelled(family.other)):
            bound = simplest(algebra, mean)
            if sum(node.op == "root" for node in walk(bound)) > 2:
                bound = mean
            links: list[Expr | str] = [GEQ, mean, "=", bound] if inside != ONE else [GEQ, bound]
            text = (
                f"By the AM-GM inequality, as the product of the terms is {inline(inside)}"
                f",{chain(family.total(family.terms), *links)}"
            )
            yield _concluded("apply the AM-GM inequality", text, family.bounded_by(bound))


def tangent_line(claim: Claim) -> Iterator[Move]:
    """Bound each term of a cyclic sum by what touches it where all letters are equal."""
    letters, point = claim.letters, dict(claim.tight)
    values = {point.get(name) for name in letters}
    homogeneous = degree(claim.goal.target) is not None and all(
        h.op != "=" for h in claim.goal.hypotheses
    )
    at = ONE if homogeneous else values.pop() if len(values) == 1 else None
    if len(letters) < 2 or at is None or rational_value(at) is None:
        return
    for family in (*_separated(claim), *families(claim)):
        if family.is_cyclic(family.terms):
            for bound in _tangents(family, at):
                with suppress(Rejected):
                    yield _by_tangent(family, bound)


def _separated(claim: Claim) -> Iterator[Family]:
    """All the terms in one letter together, whichever side they are on."""
    terms = _summands(claim.larger) + [(-s, t) for s, t in _summands(claim.smaller)]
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
            if not _same(claim, bound, term):
                yield simplest(algebra, bound)


def _by_tangent(family: Family, bound: Expr) -> Move:
    claim, term = family.claim, family.terms[0]
    algebra, hypotheses = claim.algebra, claim.goal.hypotheses
    algebra.require_defined(spelled(bound))
    lemma = claim.showing(*(term, bound)[:: family.sign], strict=False)
    summed = family.summed(turns_of(bound, claim.letters))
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
    return _concluded(idea, text, after, first, lemma.given(known))


def drop_bars(claim: Claim) -> Iterator[Move]:
    """An absolute value is at least what is in it, its negative, and 0."""
    terms = _summands(claim.larger)
    bars = [t for s, t in terms if s > 0 and t.op == "abs"]
    rest = signed_total((s, t) for s, t in terms if s < 0 or t.op != "abs")
    for signs in itertools.product((1, -1, 0), repeat=len(bars)) if 2 <= len(bars) <= 5 else ():
        lower = [
            unsigned(cleaned(number(s) * bar.args[0])) for s, bar in zip(signs, bars, strict=True)
        ]
        if claim.seems(total([*lower, rest]) - spelled(claim.smaller)):
            each = listed(inline(compare(bar, ">=", x)) for bar, x in zip(bars, lower, strict=True))
            bound = simplest(claim.algebra, total([*lower, rest]))
            text = f"We have {each}. Adding these, we get{chain(claim.larger, GEQ, bound)}"
            yield _concluded("drop the absolute values", text, claim.showing(bound, claim.smaller))
            return
