"""Bound each term of a sum by its tangent at the point where the goal is tightest."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from flint import arb, ctx

from curation.records.verdicts import Point
from curation.statement.expr import (
    ONE,
    Expr,
    free_variables,
    number,
    rational_value,
    substitute,
    total,
    var,
)
from curation.verification.checker.balls import ball
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.shape import degree
from curation.verification.provers.attempt import Attempt, any_prover, domain_of
from curation.verification.provers.inspection import (
    equations,
    has_radical,
    side_conditions,
    summands,
)
from curation.verification.search.constants import recognise
from curation.verification.search.domain import terms_of
from curation.verification.search.points import ExactPoints
from curation.verification.search.survey import Survey, relative


def for_many_variables(goal: Goal, attempt: Attempt) -> Step | None:
    return _tangents(goal, attempt) if attempt.at_start and len(goal.variables) > 3 else None


def for_radicals(goal: Goal, attempt: Attempt) -> Step | None:
    few = len(goal.variables) <= 3 and has_radical(goal.target)
    return _tangents(goal, attempt) if attempt.at_start and few else None


def _tangents(goal: Goal, attempt: Attempt) -> Step | None:
    if len(curved := _curved_terms(goal)) < 2:
        return None
    for point in _touching_points(goal, attempt):
        for bounds in _bounds(goal, curved, point):
            parts = [term - bound for term, bound in zip(curved, bounds, strict=True)]
            wanted = [goal.showing(part, False) for part in parts]
            wanted.insert(1, goal.showing(goal.target - total(parts), False))
            if all(map(attempt.is_plausible, wanted[:3])):
                order = [_alone] * len(parts) + [any_prover]
                if proof := attempt.step(goal, "parts", order, parts=parts):
                    return proof
    return None


def _curved_terms(goal: Goal) -> list[Expr]:
    """The terms that are not polynomials. Those in the same single variable count as one."""
    groups: dict[object, list[Expr]] = {}
    for position, term in enumerate(summands(goal.target)):
        names = free_variables(term)
        if (
            len(names) == 1
            or has_radical(term)
            or not goal.algebra.ratio(term).bottom.is_constant()
        ):
            groups.setdefault(names if len(names) == 1 else position, []).append(term)
    return [total(group) for group in groups.values()]


def _touching_points(goal: Goal, attempt: Attempt) -> Iterator[Point]:
    if attempt.hints:
        yield from (hint for hint in attempt.hints[:1] if hint.keys() >= goal.variables)
        return
    attempt.spend(200)
    survey = Survey(ExactPoints(domain_of(goal)), goal.target, smooth=goal.target)
    if degree(goal.target) and survey.domain.scale_free:
        survey = Survey(survey.points, relative(goal.target))
    for low in survey.attained():
        yield low.point
        return


def _slope(expr: Expr, point: Point, name: str) -> Expr | None:
    with ctx.workprec(1200):
        at, step = {n: ball(value) for n, value in point.items()}, arb(2) ** -400
        return recognise((ball(expr, {**at, name: at[name] + step}) - ball(expr, at)) / step, 300)


def _bounds(goal: Goal, terms: list[Expr], point: Point) -> Iterator[list[Expr]]:
    """Tangents that are linear in the variables, or in the parts of a condition like Σ x² = 1."""
    names = sorted(goal.variables)
    gauges = [{name: var(name) for name in names}]
    for poly in equations(goal) + [poly for poly, _ in side_conditions(goal)]:
        pieces = terms_of(goal.algebra.expr(poly))
        own = {n: total(p for p in pieces if free_variables(p) == {n}) for n in names}
        if all(len(free_variables(p)) <= 1 for p in pieces) and poly.total_degree() > 1:
            gauges.insert(0, own)
    for gauge in gauges:
        planes = [_plane(term, point, gauge) for term in terms]
        if None not in planes:
            yield [plane for plane in planes if plane]
    # A homogeneous term keeps its degree if the plane is scaled by a power of the variables' sum.
    degrees = {degree(term) for term in terms}
    if len(degrees) == 1 and (power := degrees.pop()) is not None and power != 1:
        whole = total(map(var, names))
        scale = (
            (whole / substitute(whole, point)) ** number(power - 1)
            if power
            else substitute(whole, point) / whole
        )
        planes = [_plane(term / scale, point, gauges[-1]) for term in terms]
        if None not in planes:
            yield [plane * scale for plane in planes if plane]


def _plane(term: Expr, point: Point, gauge: dict[str, Expr]) -> Expr | None:
    with ctx.workprec(1200):
        height = recognise(ball(substitute(term, point)), 300)
    parts = [height]
    for name in sorted(free_variables(term)):
        rise, run = _slope(term, point, name), _slope(gauge[name], point, name)
        if rise is None or run is None or rational_value(run) == 0:
            return None
        parts.append(rise / run * (gauge[name] - substitute(gauge[name], point)))
    return None if height is None else total(part or ONE for part in parts)


def _alone(goal: Goal, attempt: Attempt) -> Step | None:
    """A bound on one term seldom needs more of the domain than its own variables' ranges."""
    names = free_variables(goal.target)
    if len(names) > 1 or names == goal.variables:
        positions = [k for k, h in enumerate(goal.hypotheses) if free_variables(h) <= names]
        smaller = Goal(tuple(goal.hypotheses[k] for k in positions), goal.target)
        if attempt.is_plausible(smaller):
            return attempt.step(goal, "keep", positions=positions)
        return attempt.prove(goal)
    return _with_range(goal, attempt, var(min(names)), (1, -1))


def _with_range(goal: Goal, attempt: Attempt, x: Expr, directions: tuple[int, ...]) -> Step | None:
    positions = [k for k, h in enumerate(goal.hypotheses) if free_variables(h) <= {x.name}]
    if proof := attempt.step(goal, "keep", positions=positions):
        return proof
    if not directions:
        return attempt.prove(goal)
    attempt.spend(100)
    survey = Survey(ExactPoints(domain_of(goal)), -x if directions[0] > 0 else x)
    if not abs(survey.least) < 1e4:
        return _with_range(goal, attempt, x, directions[1:])
    room = survey.objective - number(Fraction(math.floor(survey.least * 60 + 1e-6), 60))

    def rest(goal: Goal, attempt: Attempt) -> Step | None:
        return _with_range(goal, attempt, x, directions[1:])

    return attempt.step(goal, "lemma", [any_prover, rest], formula=room, strict=False)
