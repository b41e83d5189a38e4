"""Find the strongest relation between a statement's sides."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from curation.records.verdicts import Budget, Point
from curation.statement.model import Option, Statement
from curation.verification.checker import claims
from curation.verification.checker.answers import relations_to_prove
from curation.verification.judging.validity import Holding, decide
from curation.verification.search.instances import Instance, instances
from curation.verification.search.program import Program
from curation.verification.search.survey import Survey

_OPTIONS: dict[frozenset[int], Option] = {
    frozenset({-1, 0}): "A",
    frozenset({0, 1}): "B",
    frozenset({0}): "C",
    frozenset({-1}): "D",
    frozenset({1}): "E",
}


@dataclass
class Relation:
    # An exact point for each sign of left - right that was found.
    points: dict[int, Point] = field(default_factory=dict)
    # None if there is no point, or if the sides may meet where no exact point was found.
    option: Option | None = None
    holds: list[Holding] = field(default_factory=list)

    @property
    def proved(self) -> bool:
        return all(holding.proved for holding in self.holds)

    def take(self, found: Iterable[tuple[Point, int]], wanted: int) -> None:
        for point, sign in found:
            self.points.setdefault(sign, point)
            if sign == wanted:
                return


def find_relation(statement: Statement, budget: Budget) -> Relation:
    found, cases = Relation(), instances(statement)
    surveys: dict[int, list[tuple[Instance, Survey]]] = {
        sign: [(case, case.shortfall("<=" if sign > 0 else ">=")) for case in cases]
        for sign in (1, -1)
    }
    for sign, pairs in surveys.items():
        found.take(chain.from_iterable(c.checked(s.points_below(0)) for c, s in pairs), sign)

    tight: list[Point] = []
    near_miss = False
    if not found.points.keys() >= {1, -1}:
        for case, survey in surveys[1 if -1 in found.points else -1]:
            zeros = [point for point, sign in case.checked(_zeros(case, survey), 4) if sign == 0]
            tight += zeros
            near_miss |= not zeros and survey.touches_zero_inside()
        found.take(((point, 0) for point in tight), 0)
    if (
        cases
        and not found.points
        and (lead := decide(*claims.empty(statement), [], budget).counterexample) is not None
    ):
        found.take(Instance(statement, {}).checked([lead]), 0)

    while found.points:
        option = _OPTIONS.get(frozenset(found.points), "F")
        found.holds = [decide(statement, r, tight, budget) for r in relations_to_prove(option)]
        refuting = [h.counterexample for h in found.holds if h.counterexample is not None]
        if not refuting:
            unsure = option in "DE" and near_miss and not found.proved
            found.option = None if unsure else option
            break
        found.take(Instance(statement, {}).checked(refuting), 2)
    return found


def _zeros(case: Instance, survey: Survey) -> Iterable[Point]:
    plain, points = case.plain, case.points
    gaps, errors = Program([plain.left - plain.right], points.domain.names).values_and_errors(
        points.grid
    )
    simple = (np.abs(gaps[0]) <= 8 * errors[0]) & (errors[0] < 1e-5)
    trivial = (points.grid[: len(plain.variables)] == 0).all(axis=0)
    yield from points.from_grid(simple & ~trivial, 4)
    if not (simple & ~trivial).any() and survey.least < 1e-5:
        yield from (low.point for low in survey.attained())
        yield from survey.some_points()
    yield from points.from_grid(simple & trivial, 1)
