"""Find the best constant of a bound."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from curation.records.verdicts import Budget, Point
from curation.statement.expr import (
    ONE,
    WEAK,
    ZERO,
    Expr,
    free_variables,
    number,
    substitute,
    walk,
)
from curation.statement.ground import size_parameters
from curation.statement.model import Question, Statement
from curation.verification.checker import claims, obligations
from curation.verification.checker.errors import Rejected
from curation.verification.checker.exact import constant_sign
from curation.verification.judging import parameters
from curation.verification.judging.validity import Holding, a_point, counterexamples, decide
from curation.verification.search.constants import tidy
from curation.verification.search.instances import Instance, allows, instances, other_values
from curation.verification.search.program import to_float
from curation.verification.search.thresholds import Threshold, find_threshold


@dataclass
class Best:
    cases: tuple[Instance, ...]
    # For each tried value of the given variables: those values, and the threshold there.
    samples: list[tuple[Point, Threshold]] = field(default_factory=list)
    # Tight at every sample, and not seen to fail. `holds` is about the weak inequality.
    constant: Expr | None = None
    holds: Holding = field(default_factory=Holding)
    sharp: dict[str, Any] | None = None
    # A value past the threshold at which the inequality seems to hold again.
    beyond: Expr | None = None
    # A size for whose large values search says nothing of the constant.
    unsure_in: str | None = None

    @property
    def last(self) -> Threshold:
        return self.samples[-1][1]


def with_constant(question: Question, constant: Expr) -> Statement:
    return obligations.with_values(question.statement, {str(question.constant): constant})


def compare_constants(a: Expr, b: Expr, values: Point) -> int | None:
    try:
        return constant_sign(substitute(a - b, values))
    except Rejected:
        return None


def find_best(question: Question, proposed: Expr | None, budget: Budget) -> Best:
    """`proposed` only ever helps to put a formula to the constants that the search found."""
    obligations.require_fixed_domain(question)
    for thorough in (False, True):
        best = _search(question, proposed, thorough)
        if best.constant is None:
            if best.samples and any(threshold.unbounded for _, threshold in best.samples):
                return best
            continue
        statement, weak = with_constant(question, best.constant), WEAK[str(question.relation)]
        tight = [
            p
            for _, t in best.samples
            if t.point and not t.moving
            for p in (t.point, *t.other_points)
        ]
        # The search saw only the points where a better constant does harm.
        if not _fails_elsewhere(question, statement, weak):
            best.holds = decide(statement, weak, tight, budget)
            if best.holds.counterexample is None:
                best.sharp = _sharp_everywhere(question, best, budget)
                if not best.sharp and (beyond := _holding_beyond(question, best)):
                    best.constant, best.beyond = None, beyond
                elif not best.sharp:
                    _try_other_values(question, best)
                return best
        best.constant = None
    return best


def _try_other_values(question: Question, best: Best) -> None:
    """A formula that fits a few values of the given variables may not be sharp at others."""
    constant, statement = best.constant, best.cases[0].statement
    assert constant
    sign = 1 if question.sense == "largest" else -1

    def falls_short(values: Point, threshold: Threshold | None) -> bool:
        if threshold is None:
            return False
        expected = sign * to_float(substitute(constant, values))
        if threshold.constant is not None:
            # At extreme values, the exact point may not be the lowest, by little or by much.
            exact = sign * to_float(threshold.constant)
            if abs(exact - threshold.height) <= abs(expected - threshold.height):
                return exact - expected > 1e-9 * abs(expected)
        return threshold.height - expected > 1e-2 * (1 + abs(expected))

    for values in _other_values(statement, best.samples[0][0], constant):
        if falls_short(values, _threshold_at(question, best, values, thorough=False)):
            threshold = _threshold_at(question, best, values, thorough=True)
            if threshold and falls_short(values, threshold):
                best.samples.insert(0, (values, threshold))
                best.constant = None
                return
    # Such a formula may change its course at a size that is too large to search.
    kinks = (node for node in walk(constant) if node.op in ("min", "max", "abs"))
    for name in {name for kink in kinks for name in free_variables(kink)}:
        if name in size_parameters(statement) and allows(statement, {name: number(10**6)}):
            best.unsure_in = name


def _threshold_at(
    question: Question, best: Best, values: Point, thorough: bool
) -> Threshold | None:
    """The best constant must suit all values of the counted variables that are not given."""
    fixed = dict.fromkeys(tuple((case.fixed | values).items()) for case in best.cases)
    cases = (Instance(best.cases[0].statement, dict(each)) for each in fixed)
    found = (find_threshold(question, case, thorough) for case in cases if case.is_searchable)
    return min(filter(None, found), key=lambda threshold: threshold.height, default=None)


def _other_values(statement: Statement, base: Point, constant: Expr) -> Iterator[Point]:
    """Each given variable through its range, and then some of them together."""
    ranges = {name: other_values(statement, name, constant) for name in base}
    draw = random.Random(0)
    alone = [base | {name: value} for name, values in ranges.items() for value in values]
    together = [
        {name: draw.choice(values[:8] or [base[name]]) for name, values in ranges.items()}
        for _ in range(12 * (len(base) > 1))
    ]
    return (values for values in (*alone, *together) if allows(statement, values))


def _fails_elsewhere(question: Question, statement: Statement, relation: str) -> bool:
    sides = (question.statement.left, question.statement.right)
    alone = any(side.op == "var" and side.name == question.constant for side in sides)
    return not alone and next(counterexamples(statement, relation), None) is not None


def _search(question: Question, proposed: Expr | None, thorough: bool) -> Best:
    given = obligations.given_names(question.statement)
    best = Best(
        instances(claims.without_conditions_on(question.statement, str(question.constant)), given)
    )
    groups: dict[tuple[tuple[str, Expr], ...], list[Threshold]] = {}
    for case in best.cases:
        if threshold := find_threshold(question, case, thorough):
            key = tuple((name, value) for name, value in case.fixed.items() if name in given)
            groups.setdefault(key, []).append(threshold)
    counted = bool(best.cases) and bool(best.cases[0].fixed.keys() - given)
    for key, thresholds in groups.items():
        heights = np.array([threshold.height for threshold in thresholds])
        lowest = int(np.argmax(heights <= heights.min() + 1e-9 * (1 + abs(heights.min()))))
        # If it still falls at the largest size tried, the best over all sizes lies further on.
        falling = counted and 0 < lowest >= len(heights) - 1 - len(heights) // 2
        keep = not falling or thresholds[lowest].unbounded
        best.samples.append((dict(key), thresholds[lowest] if keep else Threshold(heights.min())))
    rough = [(values, t) for values, t in best.samples if t.constant is None]
    exact = replace(best, samples=[(v, t) for v, t in best.samples if t.constant is not None])
    # Among many samples, one with no exact point may pass if its size fits the others' formula.
    if len(exact.samples) >= (3 if rough else 1) and not any(t.unbounded for _, t in rough):
        formula, sign = (
            _formula(question, exact, proposed),
            1 if question.sense == "largest" else -1,
        )
        if formula and all(
            -1e-9 < t.height - sign * to_float(substitute(formula, values)) < 1e-2
            for values, t in rough
        ):
            return replace(exact, constant=formula)
    return best


def _formula(question: Question, best: Best, proposed: Expr | None) -> Expr | None:
    given = obligations.given_names(question.statement)
    if not given:
        return best.last.constant
    constants = [threshold.constant or ZERO for _, threshold in best.samples]

    def fits(formula: Expr | None) -> bool:
        pairs = zip(constants, best.samples, strict=True)
        return (
            formula is not None
            and free_variables(formula) <= given
            and all(
                compare_constants(formula, constant, values) == 0 for constant, (values, _) in pairs
            )
        )

    # Samples cannot show that two formulas agree, so it is the proposed one that gets checked.
    if fits(proposed):
        return proposed
    if len(constants) > 1 and fits(constants[-1]):
        return constants[-1]
    point = _general_point(question, best)
    formula = None if point is None else parameters.constant_at(question, point)
    if not fits(formula):
        formula = parameters.fit(constants, [values for values, _ in best.samples], given)
    return formula if len(constants) > 2 and fits(formula) else None


def _general_point(question: Question, best: Best) -> Point | None:
    points = [t.point for _, t in best.samples if t.point is not None and not t.moving]
    return (
        parameters.general_point(
            question.statement, points, obligations.given_names(question.statement)
        )
        if len(points) == len(best.samples)
        else None
    )


def is_linear(question: Question, best: Best) -> bool:
    margin = obligations.gap(best.cases[0].plain, question.relation)
    return obligations.is_linear_in(margin, str(question.constant))


def _holding_beyond(question: Question, best: Best) -> Expr | None:
    """In x² + C² >= C, values just under 1 fail, and yet -5 holds."""
    if best.constant is None or is_linear(question, best):
        return None
    largest, constant = question.sense == "largest", best.constant
    for step in (ONE / 10, ONE, ONE * 5, ONE * 100, ONE * 10**5):
        value = constant + step if largest else constant - step
        if obligations.assumed_positive(question) and not largest:
            value = constant / (step + 1)
        statement = with_constant(question, value)
        fails = next(counterexamples(statement, WEAK[str(question.relation)]), None) is not None
        if not fails and a_point(statement) is not None:
            return value if free_variables(value) else tidy(value)
    return None


def _sharp_everywhere(question: Question, best: Best, budget: Budget) -> dict[str, Any] | None:
    """A proof of sharpness, where one tight point does not show it."""
    if is_linear(question, best) and not obligations.given_names(question.statement):
        return None
    point = _general_point(question, best)
    if point is None or best.constant is None:
        return None
    return parameters.prove_sharp(question, best.constant, point, budget)


def value_of(constant: Expr | None) -> float | None:
    return None if constant is None or free_variables(constant) else to_float(constant)
