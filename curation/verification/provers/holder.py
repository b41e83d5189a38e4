"""Choose weights for Hölder's inequality, to make one radical of a sum of them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import islice, permutations, product

import numpy as np
from numpy.typing import NDArray

from curation.statement.codec import to_json
from curation.statement.expr import ONE, Expr, number, total, var
from curation.statement.expr import product as multiplied
from curation.verification.checker.errors import Rejected
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.proofs import apply_rule
from curation.verification.provers.attempt import Attempt, domain_of
from curation.verification.provers.inspection import (
    core,
    is_homogeneous,
    moving_atoms,
    radical_groups,
    summands,
)
from curation.verification.search.descent import Landscape
from curation.verification.search.polish import simple_near
from curation.verification.search.program import Floats, Program
from curation.verification.search.survey import relative

# A weight is a product of the factors of term^k, times a linear form. Each recipe gives the
# power of a factor from its exponent in term^k.
_RECIPES: tuple[Callable[[int, int], int], ...] = (
    lambda e, k: -(-e // (k + 1)) if e > 0 else 0,
    lambda e, k: e // k if e > 0 else 0,
    lambda e, k: 0,
    lambda e, k: e // k,
    lambda e, k: e // k if e > 0 else int(e < 0),
    lambda e, k: 1 if e > 0 else -1,
    lambda e, k: int(e < 0),
)
_COEFFICIENTS = (0, 1, 2, 3, 4, 5, 9)
# These steps spoil the symmetry that weights are chosen by.
_TOO_LATE = ("solve", "power", "unroot", "homogenise")


def holder(goal: Goal, attempt: Attempt) -> Step | None:
    """For a sum of radicals."""
    if (
        attempt.within("holder") > 1
        or any(map(attempt.within, _TOO_LATE))
        or len(goal.variables) < 2
    ):
        return None
    groups = radical_groups(goal, summands(goal.target))
    for below in (True, False):
        unwanted = -1 if below else 1
        chosen = [(t, k) for t, k in groups if k > 1 and unwanted not in goal.algebra.sign(t)]
        rest = total(term for term, k in groups if (term, k) not in chosen)
        terms = [term if below else -term for term, _ in chosen]
        if proof := _bound(goal, attempt, terms, rest, math.lcm(*(k for _, k in chosen)), below):
            return proof
    return None


def cauchy(goal: Goal, attempt: Attempt) -> Step | None:
    """For a sum of fractions, whose common denominator would be large."""
    if attempt.within("holder") or any(map(attempt.within, _TOO_LATE)) or len(core(goal)) < 40:
        return None
    algebra, terms = goal.algebra, summands(goal.target)
    chosen = [t for t in terms if len(algebra.ratio(t).bottom) > 1 and -1 not in algebra.sign(t)]
    return _bound(goal, attempt, chosen, total(t for t in terms if t not in chosen), 1, True)


def _bound(
    goal: Goal, attempt: Attempt, terms: list[Expr], rest: Expr, k: int, below: bool
) -> Step | None:
    if len(terms) < 2:
        return None
    for weights in islice(_promising(goal, attempt, terms, rest, k, below), attempt.reach + 1):
        data: Step = {
            "terms": terms,
            "weights": weights,
            "rest": rest,
            "exponent": k,
            "from_below": below,
        }
        try:
            reduced = apply_rule(goal, {"rule": "holder", **to_json(data)})[-1]
        except Rejected:
            continue
        if attempt.is_plausible(reduced):
            return attempt.step(goal, "holder", **data)
    return None


def _promising(
    goal: Goal, attempt: Attempt, terms: list[Expr], rest: Expr, k: int, below: bool
) -> Iterator[list[Expr]]:
    """Weights whose bound is still good enough at many sample points, simplest first."""
    attempt.spend(120)
    names, points = tuple(sorted(goal.variables)), _test_points(goal)
    *values, others = Program([*terms, rest], names).values(points)
    powers = np.array(values)[:, None, :] ** k

    orders = _symmetries(terms, names, points)
    forms = _linear_forms(len(names), not is_homogeneous(goal)) if orders else np.ones((1, 1), int)
    ones = np.ones((1, points.shape[1]))
    linear = (
        np.array([forms @ np.concatenate([points[o], ones]) for o in orders]) if orders else 1.0
    )
    ranked: list[tuple[int, int, list[Expr], NDArray[np.int_]]] = []
    seen = []
    for position, recipe in enumerate(_RECIPES):
        bases = [_base(goal, term, k, recipe) for term in terms]
        if bases in seen:
            continue
        seen.append(bases)
        # From above, a weight's factors end up in a denominator unless the term has them to spare.
        handicap = 2 * position if below or position else 9
        with np.errstate(all="ignore"):
            sizes = Program(bases, names).values(points)
            if not orders:  # make the bound tight at the lowest point
                scales = np.nan_to_num(np.array(values)[:, 0] / sizes[:, 0], nan=1, posinf=1)
                shares = np.nan_to_num(scales / scales.max(), nan=1, posinf=1, neginf=1)
                rounded = [simple_near(max(share, 0.02), 50) for share in shares]
                bases = [scale * base for scale, base in zip(rounded, bases, strict=True)]
                sizes = Program(bases, names).values(points)
            w = sizes[:, None, :] * linear
            if below:
                bound = (w.sum(0) ** (k + 1) / (w ** (k + 1) / powers).sum(0)) ** (1 / k)
            else:
                bound = -((w.sum(0) ** (k - 1) * (powers / w ** (k - 1)).sum(0)) ** (1 / k))
            failing = (bound + others < -1e-9 * np.abs(bound)).any(axis=1)
        for row in np.flatnonzero(~failing):
            cost = 12 * np.count_nonzero(forms[row, :-1]) + forms[row].sum() + handicap
            ranked.append((int(cost), len(ranked), bases, forms[row]))
    for _, _, bases, form in sorted(ranked):
        if not form[:-1].any():
            yield bases
            continue
        symbols = [[*(var(names[j]) for j in order), ONE] for order in orders]
        yield [
            base * total(number(int(c)) * x for c, x in zip(form, row, strict=True) if c)
            for base, row in zip(bases, symbols, strict=True)
        ]


def _test_points(goal: Goal) -> Floats:
    """The lowest point, then points around the low ones, then points all over the domain."""
    domain, rng = domain_of(goal), np.random.default_rng(0)
    lows = Landscape(domain, relative(goal.target)).descend().points
    centres = np.tile(np.clip(domain.logarithms(lows), -9, 9), 12)
    steps = rng.normal(0, 1, centres.shape) * np.exp(rng.uniform(-4, 0, centres.shape[1]))
    nearby, fine = domain.project(centres + steps, 8)
    others = domain.points(np.concatenate([nearby[:, fine], domain.sample(rng, 250)], axis=1))
    points = np.concatenate([lows[:, :1], others], axis=1)[: len(goal.variables)]
    if not points.size:
        raise Rejected("no point of the domain was found")
    return points


def _base(goal: Goal, term: Expr, k: int, recipe: Callable[[int, int], int]) -> Expr:
    algebra = goal.algebra
    ratio = algebra.ratio(term**k)
    factors = algebra.facts.factor(ratio.top)[1]
    factors = factors + [(f, -e) for f, e in algebra.facts.factor(ratio.bottom)[1]]
    return multiplied(
        algebra.expr(f if 1 in algebra.poly_sign(f) else -f) ** recipe(e, k)
        for f, e in factors
        if recipe(e, k) and not (len(f) == 1 and moving_atoms(goal, f))
    )


def _symmetries(terms: list[Expr], names: tuple[str, ...], points: Floats) -> list[list[int]]:
    """For each term, an order of the variables that turns the first term into it; or nothing."""
    if len(names) > 4:
        return []
    n = len(names)
    rotations = [[(j + shift) % n for j in range(n)] for shift in range(n)]
    orders = rotations + [list(order) for order in permutations(range(n))]
    point = np.median(points) * (1 + np.linspace(0.03, 0.12, n) ** 1.3)
    values = Program(terms, names).values(np.array([point[order] for order in orders]).T)
    matches = [np.flatnonzero(np.isclose(values[0], row[0], 1e-11, 0)) for row in values]
    return [orders[match[0]] for match in matches] if all(map(len, matches)) else []


def _linear_forms(n: int, with_constant: bool) -> NDArray[np.int_]:
    """Rows of coefficients: one for each variable, then a constant term."""
    choices = _COEFFICIENTS[: 7 if n < 4 else 4]
    rows = [
        row
        for row in product(*[choices] * n, (0, 1, 2, 3) if with_constant else (0,))
        if math.gcd(*row) == 1
    ]
    return np.array([(*[0] * n, 1), *rows])
