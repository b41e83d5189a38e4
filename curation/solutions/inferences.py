"""How a step follows at once: as an identity, by its shape, or from the steps before it.

Floats only propose the multiples of a combination. Each inference is then checked exactly.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from curation.solutions.points import Cloud
from curation.statement.expr import (
    ONE,
    RELATIONS,
    ZERO,
    Expr,
    compare,
    number,
    operands,
    product,
    total,
)
from curation.verification.checker.algebra import exponent_of
from curation.verification.checker.errors import Rejected
from curation.verification.checker.goal import Goal
from curation.verification.checker.proofs import apply_rule, malformed_is_rejected
from curation.verification.search.program import Floats

_POINTS, _HIGHEST_POWER, _MOST_MEANS = 60, 12, 24


class Sides(NamedTuple):
    larger: Expr
    smaller: Expr
    strict: bool

    @property
    def condition(self) -> Expr:
        return compare(self.larger - self.smaller, ">" if self.strict else ">=", 0)


def sides_of(inequality: Expr) -> Sides:
    left, right = inequality.args[::-1] if "<" in inequality.op else inequality.args
    return Sides(left, right, "=" not in inequality.op)


def quietly(attempt: Callable[[], object]) -> bool:
    with suppress(Rejected), malformed_is_rejected():
        return bool(attempt())
    return False


def is_evident(goal: Goal) -> bool:
    return quietly(lambda: apply_rule(goal, {"rule": "evident"}) == [])


def vanishes(goal: Goal, formula: Expr) -> bool:
    """It is 0 as it stands, or a multiple of an equation."""
    algebra = goal.algebra
    top = algebra.ratio(formula).top
    for equation in (h for h in goal.hypotheses if h.op == "="):
        if not (zero := algebra.ratio(equation.args[0] - equation.args[1]).top).is_zero():
            top %= zero
    return bool(top.is_zero())


def is_implied(goal: Goal, condition: Expr) -> bool:
    """By the goal's hypotheses, at a glance."""

    def follows() -> bool:
        goal.algebra.require_defined(gap := condition.args[0] - condition.args[1])
        return vanishes(goal, gap) if condition.op == "=" else goal.algebra.shows(condition)

    return condition in goal.hypotheses or (condition.op in RELATIONS and quietly(follows))


def by_adding(goal: Goal, lemmas: Sequence[Sides], cloud: Cloud) -> bool:
    gaps = [lemma.larger - lemma.smaller for lemma in lemmas]
    weights = _weights(_values(cloud, [goal.target, *gaps, ONE]), 5000)
    if weights is None:
        return False
    used = [(w, gap, lemma) for w, gap, lemma in zip(weights, gaps, lemmas, strict=False) if w]
    rest = goal.target - total([number(weight) * gap for weight, gap, _ in used] or [ZERO])
    strict = goal.strict and not any(lemma.strict for *_, lemma in used)
    return (not strict and vanishes(goal, rest)) or is_evident(
        replace(goal, target=rest, strict=strict)
    )


def by_multiplying(goal: Goal, claim: Sides, lemmas: Sequence[Sides], cloud: Cloud) -> bool:
    """A power of larger / smaller is a product of the lemmas' own, whose sides are positive.

    So also to divide by a factor, or to take a root.
    """
    algebra = goal.algebra
    usable = [one for one in lemmas if algebra.shows(compare(one.smaller, ">", 0))]
    if not usable or not algebra.shows(compare(claim.larger, ">", 0)):
        return False
    ratios = [one.larger / one.smaller for one in (claim, *usable)]
    with np.errstate(all="ignore"):
        weights = _weights(np.log(np.abs(_values(cloud, ratios))), _HIGHEST_POWER)
    if weights is None or (power := math.lcm(*(w.denominator for w in weights))) > _HIGHEST_POWER:
        return False
    used = [(one, int(w * power)) for one, w in zip(usable, weights, strict=True) if w]
    above = product([claim.larger**power, *(one.smaller**k for one, k in used)])
    below = product([claim.smaller**power, *(one.larger**k for one, k in used)])
    strict_enough = not claim.strict or any(one.strict for one, _ in used)
    return strict_enough and vanishes(goal, above - below)


def by_am_gm(goal: Goal, claim: Sides) -> bool:
    """Σ c t >= (Σ c) Π t^(c / Σ c), with the coefficients c as weights and each t >= 0."""
    algebra = goal.algebra
    whole, mean = algebra.ratio(claim.larger), algebra.ratio(claim.smaller)
    if (
        claim.strict
        or len(whole.top) < 2
        or {*map(len, (whole.bottom, mean.top, mean.bottom))} != {1}
    ):
        return False
    unit = min(whole.top.coeffs())
    weights = [c / unit for c in whole.top.coeffs()] if unit > 0 else []
    if not weights or any(w.q != 1 for w in weights) or sum(weights) > _MOST_MEANS:
        return False
    below, count = algebra.expr(whole.bottom), int(sum(weights))
    terms = [algebra.expr(algebra.ring.from_dict({m: unit})) / below for m in whole.top.monoms()]
    power = product(term ** int(weight) for term, weight in zip(terms, weights, strict=True))
    return vanishes(goal, power - (claim.smaller / count) ** count) and all(
        algebra.shows(compare(term, ">=", 0)) for term in terms
    )


def by_holder(goal: Goal, claim: Sides) -> bool:
    """Π (Σ s)^p >= (Σ t)^P, where each t^P is Π s^p and each s >= 0, however it is arranged.

    Cauchy-Schwarz, Engel's form and the power means are cases of it. A factor that is no sum
    stands for one of equal terms.
    """
    if claim.strict or not goal.algebra.shows(compare(claim.larger, ">=", 0)):
        return False
    smaller = list(_factors(claim.smaller, Fraction(-1)))
    factors = [*_factors(claim.larger, Fraction(1)), *smaller]
    scale = math.lcm(*(exponent.denominator for _, exponent in factors))
    for target in (f for f in smaller if f[1] < 0 and f[0].op == "add"):
        terms, whole = _terms(target[0]), int(-target[1] * scale)
        others = [(base, int(e * scale)) for base, e in factors if (base, e) != target]
        if whole > _HIGHEST_POWER or len(others) != len(factors) - 1:
            continue
        flat = [k for k, (base, p) in enumerate(others) if p == 1 and base.op != "num"]
        if any(quietly(partial(_is_holder, goal, terms, whole, others, k)) for k in (None, *flat)):
            return True
    return False


def _is_holder(
    goal: Goal, terms: list[Expr], whole: int, factors: list[tuple[Expr, int]], flat: int | None
) -> bool:
    """The factor at `flat` is a sum whose terms were collected. The others tell what they were."""
    algebra, others = goal.algebra, [factor for k, factor in enumerate(factors) if k != flat]
    columns = [(_terms(b), p) for b, p in others if p > 0 and len(_terms(b)) == len(terms)]
    rest = [(b, p) for b, p in others if p < 0 or len(_terms(b)) != len(terms)]
    if (spare := whole - sum(p for _, p in columns) - (flat is not None)) < 0:
        return False
    share = product([*(b**p for b, p in rest), ONE]) / number(len(terms) ** spare)
    rows = [product([share, *(c[k] ** p for c, p in columns)]) for k in range(len(terms))]
    signed = [*(b for b, _ in rest), *(term for column, _ in columns for term in column)]
    if flat is not None:
        parts = [algebra.simplified(t**whole / row) for t, row in zip(terms, rows, strict=True)]
        if not vanishes(goal, total(parts) - factors[flat][0]):
            return False
        algebra.require_defined(total(parts))
        rows, signed = [r * part for r, part in zip(rows, parts, strict=True)], signed + parts
    return all(algebra.shows(compare(term, ">=", 0)) for term in signed) and all(
        vanishes(goal, term**whole - row) for term, row in zip(terms, rows, strict=True)
    )


def _terms(formula: Expr) -> list[Expr]:
    """As written: (a + b) + (b + c) has two."""
    return list(formula.args) if formula.op == "add" else [formula]


def _factors(formula: Expr, exponent: Fraction) -> Iterator[tuple[Expr, Fraction]]:
    if formula.op == "mul":
        for factor in operands(formula, "mul"):
            yield from _factors(factor, exponent)
    elif formula.op == "div":
        yield from _factors(formula.args[0], exponent)
        yield from _factors(formula.args[1], -exponent)
    elif formula.op in ("pow", "root") and (power := exponent_of(formula)):
        yield from _factors(formula.args[0], exponent * power)
    else:
        yield formula, exponent


def _values(cloud: Cloud, formulas: Sequence[Expr]) -> Floats:
    points = cloud.columns
    return cloud.values(formulas, points[:, :: max(1, points.shape[1] // _POINTS)])[0]


def _weights(values: Floats, denominator: int) -> list[Fraction] | None:
    """The non-negative multiples of the other rows that add up to the first."""
    from scipy.optimize import nnls  # slow to import

    values = values[:, np.isfinite(values).all(axis=0)]
    if not values.size:
        return None
    scaled = values / (np.abs(values).max(axis=0) + 1)
    try:
        weights, miss = nnls(scaled[1:].T, scaled[0])
    except RuntimeError:
        return None
    return [Fraction(w).limit_denominator(denominator) for w in weights] if miss < 1e-7 else None
