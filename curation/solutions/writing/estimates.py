"""Moves that replace a sum of like terms by a simpler bound."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce

from curation.solutions.writing.claims import Claim, Move, signed_total, spelled
from curation.solutions.writing.display import (
    GEQ,
    LEQ,
    chain,
    cleaned,
    inline,
    listed,
    unsigned,
    width,
)
from curation.solutions.writing.families import (
    Family,
    are_equal,
    concluded,
    families,
    summands,
    turns_of,
)
from curation.solutions.writing.forms import factored, polynomial, primitive, simplest
from curation.solutions.writing.signs import Sight
from curation.statement.codec import to_json
from curation.statement.expr import (
    ONE,
    Expr,
    call,
    compare,
    number,
    product,
    rational_value,
    substitute,
    total,
    var,
    walk,
)
from curation.verification.checker import facts
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.facts import Poly
from curation.verification.checker.proofs import apply_rule
from curation.verification.provers.inspection import moving_atoms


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
            next(k for k, u in enumerate(turns) if are_equal(family.claim, t, u))
            for t in family.terms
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
    # A factor that all weights share would only be cancelled again.
    common = reduce(Poly.gcd, (algebra.ratio(w).top for w in weights))
    shared = algebra.expr(common) if algebra.poly_sign(common) == facts.POSITIVE else ONE
    weights = [factored(algebra, algebra.ratio(w * whole / shared)) for w in weights]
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
    return concluded(f"get rid of the roots by {name}", f"By {name},{shown}", after, power=k)


def _by_engel(family: Family, weights: list[Expr], partners: list[Expr]) -> Move:
    algebra = family.claim.algebra
    # A number that multiplies every term stays in front.
    shares = {primitive(algebra.ratio(spelled(u)).top)[0] for u in partners}
    scale = number(1 / shares.pop()) if len(shares) == 1 else ONE
    partners = [cleaned(scale * u) for u in partners]
    squared = [scale * w**2 / u for w, u in zip(weights, partners, strict=True)]
    own, engel = family.total(family.terms), family.total(squared)
    # Nor may the factors that make the squares swamp the terms.
    require(width(squared[0]) <= width(family.terms[0]) + 7, "its weights come from nowhere")
    raw = scale * family.total(weights) ** 2 / family.total(partners)
    bound = cleaned(scale * family.summed(weights) ** 2 / family.summed(partners))
    require(not are_equal(family.claim, spelled(bound), total(family.terms)), "it is no estimate")
    start: list[Expr | str] = [own] if width(engel) == width(own) else [own, "=", engel]
    end: list[Expr | str] = [raw, "=", bound] if width(raw) < 45 else [bound]
    text = f"By the Cauchy-Schwarz inequality in Engel form,{chain(*start, GEQ, *end)}"
    return concluded(
        "combine the fractions into one by the Cauchy-Schwarz inequality",
        text,
        family.bounded_by(bound),
    )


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
            yield concluded("apply the AM-GM inequality", text, family.bounded_by(bound))


def drop_bars(claim: Claim) -> Iterator[Move]:
    """An absolute value is at least what is in it, its negative, and 0."""
    terms = summands(claim.larger)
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
            yield concluded("drop the absolute values", text, claim.showing(bound, claim.smaller))
            return
