"""AM-GM with the weights that the point of equality asks for, and weighted Cauchy-Schwarz."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from curation.solutions.writing.claims import Claim, Move, spelled
from curation.solutions.writing.display import GEQ, LEQ, chain, cleaned, inline, listed, tex, width
from curation.solutions.writing.families import concluded, summands
from curation.solutions.writing.forms import factored, factors_of, polynomial, simplest
from curation.solutions.writing.signs import Sight
from curation.statement.expr import Expr, call, compare, free_variables, number, product, total, var
from curation.verification.checker import facts
from curation.verification.checker.algebra import Ratio
from curation.verification.checker.balls import as_fraction
from curation.verification.checker.errors import require
from curation.verification.checker.exact import Valuation

_MOST_TERMS, _HEAVIEST = 9, 24


class _Mean(NamedTuple):
    """A sum is at least `size` times the `size`-th root of what is `inside`."""

    size: int
    inside: Expr
    # It ends in the display, to which more links may be added.
    start: str
    links: tuple[Expr | str, ...]

    @property
    def bound(self) -> Expr:
        return number(self.size) * call("root", self.inside, self.size)


def _mean(claim: Claim, terms: list[Expr]) -> _Mean:
    """Each term is cut into parts that are all equal at the point. Any weights would be sound."""
    require(2 <= len(terms) <= _MOST_TERMS, "it is no short sum")
    require(all(Sight(claim).sign(t) <= facts.NONNEGATIVE for t in terms), "a term may be negative")
    values = [float(Valuation(dict(claim.tight)).value(term)) for term in terms]
    require(min(values) > 0, "a term vanishes")
    shares = [Fraction(value / min(values)).limit_denominator(12) for value in values]
    weights = [int(share * math.lcm(*(s.denominator for s in shares))) for share in shares]
    require((count := sum(weights)) <= _HEAVIEST, "its weights are too many")
    algebra = claim.algebra
    parts = [factored(algebra, algebra.ratio(t / w)) for t, w in zip(terms, weights, strict=True)]
    whole = product(part**weight for part, weight in zip(parts, weights, strict=True))
    inside, start = factored(algebra, algebra.ratio(whole)), "By the AM-GM inequality"
    require(width(inside) <= 30, "their product is not simple")
    if count > len(terms):
        start += f" for {listed(map(inline, parts))} with weights {listed(map(str, weights))}"
    mean = _Mean(count, inside, f"{start},", ())
    return mean._replace(links=(total(terms), GEQ, mean.bound))


def _monomials(claim: Claim, expr: Expr) -> list[Expr]:
    algebra, ratio = claim.algebra, claim.algebra.ratio(spelled(expr))
    require(len(ratio.bottom) == 1, "it has a sum in a denominator")
    tops = (algebra.ring.from_dict({m: c}) for m, c in ratio.top.terms())
    return [factored(algebra, algebra.quotient(top, ratio.bottom)) for top in tops]


def of_the_terms(claim: Claim) -> Iterator[Move]:
    """For a side that is a sum, as it stands or multiplied out."""
    written = summands(claim.larger)
    for is_written in (True, False) if claim.tight else ():
        if is_written and (len(written) < 2 or min(sign for sign, _ in written) < 0):
            continue
        terms = [t for _, t in written] if is_written else _monomials(claim, claim.larger)
        fixed = [term for term in terms if not free_variables(term)]
        mean = _mean(claim, [term for term in terms if free_variables(term)])
        bound = simplest(claim.algebra, mean.bound)
        after = claim.showing(cleaned(total([bound, *fixed])), claim.smaller)
        if claim.seems(after.goal.target):
            text = "" if is_written else f"We have{chain(claim.larger, '=', total(terms))}"
            text += mean.start + chain(*mean.links, "=", bound)
            yield concluded("apply the AM-GM inequality", text, after)


def of_the_condition(claim: Claim) -> Iterator[Move]:
    """A product is greatest for a given sum where the parts of that sum are equal."""
    if free_variables(claim.larger) or not claim.tight or claim.goal.strict:
        return
    algebra = claim.algebra
    for h in claim.goal.hypotheses:
        terms, given = summands(h.args[0]), h.args[-1]
        if h.op not in ("=", "<=") or free_variables(given) or not terms[1:]:
            continue
        mean = _mean(claim, [cleaned(number(sign) * term) for sign, term in terms])
        most = (given / mean.size) ** mean.size
        for k in (1, 2, 3, 4) if claim.shows(claim.larger, ">") else ():
            gap = mean.inside * claim.larger**k - most * spelled(claim.smaller) ** k
            if algebra.ratio(gap).top.is_zero() and claim.shows(given, ">"):
                result = compare(mean.inside, "<=", simplest(algebra, most))
                text = (
                    f"{mean.start}{chain(*mean.links)}Since {inline(h)}, this gives "
                    f"{inline(result)}, so{chain(claim.larger, GEQ, claim.smaller)}"
                )
                yield Move("use the AM-GM inequality on the sum in the condition", (text,))


def of_the_factors(claim: Claim) -> Iterator[Move]:
    """For a side that is a product of sums, or has one for its denominator."""
    algebra = claim.algebra
    for is_larger in (True, False) if claim.tight else ():
        ratio = algebra.ratio(spelled(claim.larger if is_larger else claim.smaller))
        moving, still = (ratio.top, ratio.bottom)[:: 1 if is_larger else -1]
        lead, factors = factors_of(algebra, moving) if len(moving) > 3 else (Fraction(0), [])
        sums = [(polynomial(algebra, f), e) for f, e in factors if len(f) > 1]
        if not 2 <= len(sums) <= 4 or lead <= 0 or not all(claim.shows(s, ">") for s, _ in sums):
            continue
        lone = product([number(lead), *(algebra.expr(f) ** e for f, e in factors if len(f) == 1)])
        other = factored(algebra, Ratio(still, algebra.one))
        means = [_mean(claim, [number(s) * t for s, t in summands(whole)]) for whole, _ in sums]
        least = product(mean.bound**e for mean, (_, e) in zip(means, sums, strict=True))
        require(claim.shows(lone, ">") and claim.shows(other, ">"), "a factor may be negative")
        require(claim.shows(least, ">"), "the bound may be 0")
        least = factored(algebra, algebra.ratio(least))
        bound = lone * least / other if is_larger else other / (lone * least)
        bound = factored(algebra, algebra.ratio(bound))
        after = claim.showing(*((bound, claim.smaller) if is_larger else (claim.larger, bound)))
        if claim.seems(after.goal.target):
            each = [m.start + chain(*m.links, "=", simplest(algebra, m.bound)) for m in means]
            whole = chain(product(s**e for s, e in sums), GEQ, least, end=",")
            side = (claim.larger, GEQ, bound) if is_larger else (claim.smaller, LEQ, bound)
            text = f"Multiplying these, we get{whole}"
            text = f"{text}so{chain(*side)}"
            yield concluded("bound each factor by the AM-GM inequality", text, after, *each)


def dot_product(claim: Claim) -> Iterator[Move]:
    """A linear form against a sum of squares, where the condition gives one of the two."""
    algebra, letters = claim.algebra, [var(name) for name in claim.letters]
    is_maximum = not free_variables(claim.larger)
    own, bound = (claim.smaller, claim.larger) if is_maximum else (claim.larger, claim.smaller)
    if claim.goal.strict or free_variables(bound) or not letters[1:]:
        return
    for h in claim.goal.hypotheses:
        if h.op not in ("=", "<=" if is_maximum else ">=") or free_variables(given := h.args[1]):
            continue
        line, squares = (own, h.args[0]) if is_maximum else (h.args[0], own)
        slopes, weights = (_weights(claim, *side) for side in ((line, 1), (squares, 2)))
        if not slopes or not weights or min(weights) < 0:
            continue
        shares = [number(slope**2 / weight) for slope, weight in zip(slopes, weights, strict=True)]
        root, size = (bound, given) if is_maximum else (given, bound)
        if claim.shows(root, ">") and algebra.ratio(root**2 - total(shares) * size).top.is_zero():
            written = " + ".join(map(tex, shares))
            scale = cleaned(total(shares))
            text = (
                f"By the Cauchy-Schwarz inequality, as ${written} = {tex(scale)}$,"
                f"{chain(line**2, LEQ, scale * squares)}Since {inline(h)}, it follows that"
                f"{chain(own, LEQ if is_maximum else GEQ, bound)}"
            )
            idea = "compare the linear sum with the sum of squares by the Cauchy-Schwarz inequality"
            yield Move(idea, (text,))


def _weights(claim: Claim, expr: Expr, power: int) -> list[Fraction]:
    """Its coefficients, if it is a combination of just this power of each letter."""
    algebra, ratio = claim.algebra, claim.algebra.ratio(spelled(expr))
    found = [ratio.top[(algebra.ratio(var(x)).top ** power).monomial(0)] for x in claim.letters]
    is_plain = ratio.bottom.is_one() and len(ratio.top) == len(found) and all(found)
    return [*map(as_fraction, found)] if is_plain else []
