"""Decide goals in few dimensions: Sturm's theorem, the real line, and cells."""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from curation.records.verdicts import Point
from curation.statement.expr import ZERO, compare, number, var, walk
from curation.verification.checker import facts
from curation.verification.checker.balls import as_fraction
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.rules.continuity import is_linear
from curation.verification.checker.shape import is_algebraic
from curation.verification.provers.attempt import Attempt, Prover, any_prover, domain_of
from curation.verification.provers.inspection import (
    core,
    dimension,
    equations,
    is_homogeneous,
    moving_atoms,
    side_conditions,
)

_DEGREE = 110


def one_variable(goal: Goal, attempt: Attempt) -> Step | None:
    if len(facts.used(core(goal))) == 1 and (proof := attempt.step(goal, "sturm")):
        return proof
    if len(goal.variables) == 1:
        # `line` must test the roots themselves, which is slow for a high degree or a long formula.
        short = sum(1 for f in (goal.target, *goal.hypotheses) for _ in walk(f)) < 1200
        proof = attempt.step(goal, "line", degree=10 + 6 * attempt.reach) if short else None
        return proof or cells(goal, attempt)
    if len(goal.variables) == 2 and is_homogeneous(goal):
        return normalise(goal, attempt, any_prover)
    return None


def normalise(goal: Goal, attempt: Attempt, then: Prover) -> Step | None:
    positive = [n for n in sorted(goal.variables) if goal.algebra.shows(compare(var(n), ">", 0))]
    return attempt.step(goal, "normalise", then, variable=positive[0]) if positive else None


def cells(goal: Goal, attempt: Attempt) -> Step | None:
    if goal.strict or equations(goal) or dimension(goal) > 3 or not is_algebraic(goal.target):
        return None
    algebra = goal.algebra
    for poly, signs in side_conditions(goal):
        if 0 in signs and not is_linear(algebra, poly):
            inside = ">" if 1 in signs else "<"
            order = [cells, any_prover]
            return attempt.step(
                goal, "cases", order, on=algebra.expr(poly), relations=[inside, "="]
            )
    return in_interior(goal, attempt, _open_cells)


def strict_cells(goal: Goal, attempt: Attempt) -> Step | None:
    """In two dimensions. Each closed edge of the domain is a case of its own."""
    if not goal.strict or equations(goal) or dimension(goal) != 2 or attempt.reach == 1:
        return None
    algebra = goal.algebra
    for poly, signs in algebra.facts.known.values():
        if 0 in signs and not moving_atoms(goal, poly):
            inside, order = ">" if 1 in signs else "<", [strict_cells, any_prover]
            return attempt.step(
                goal, "cases", order, on=algebra.expr(poly), relations=[inside, "="]
            )
    return in_interior(goal, attempt, _open_cells)


def in_interior(goal: Goal, attempt: Attempt, then: Prover) -> Step | None:
    point = _interior_point(goal)
    return None if point is None else attempt.step(goal, "interior", then, point=point)


def _open_cells(goal: Goal, attempt: Attempt) -> Step | None:
    signed = any(goal.algebra.shows(compare(var(name), ">", 0)) for name in goal.variables)
    if signed and len(goal.variables) > 1 and is_homogeneous(goal):
        return normalise(goal, attempt, _open_cells)
    if not goal.variables:
        return attempt.step(goal, "evident")
    degrees = core(goal).degrees()
    order = sorted(goal.variables, key=lambda name: (-degrees[goal.algebra.index(name)], name))
    attempt.spend(20 * attempt.reach)
    most = _DEGREE * attempt.reach**2 if len(order) <= 2 else _DEGREE * 3 * attempt.reach
    if goal.strict:
        return attempt.step(goal, "zeros", _open_cells, order=order, degree=most)
    return attempt.step(goal, "cells", order=order, degree=most)


def _interior_point(goal: Goal) -> Point | None:
    algebra = goal.algebra
    if not any(is_linear(algebra, poly) for poly, _ in side_conditions(goal)):
        point = {}
        for name in sorted(goal.variables):
            bounds = algebra.facts.ranges[algebra.index(name)]
            ends = [as_fraction(end) for end in (bounds.low, bounds.high) if end is not None]
            step = 0 if len(ends) != 1 else 1 if bounds.high is None else -1
            point[name] = number(sum(ends, Fraction(0)) / max(len(ends), 1) + step)
        return point
    linear = [
        algebra.condition(poly, signs - facts.NULL)
        for poly, signs in algebra.facts.known.values()
        if is_linear(algebra, poly) and signs != facts.NULL
    ]
    domain = domain_of(Goal(tuple(linear), ZERO))
    sample = domain.sample(np.random.default_rng(0), 50)
    if not sample.size:
        return None
    values = domain.points(sample)[:, np.abs(sample).max(axis=0).argmin()]
    pairs = zip(domain.plain.variables, values, strict=False)
    return {name: number(Fraction(x).limit_denominator(1000)) for name, x in pairs}
