"""Find the constant at which one instance of a bound begins to fail."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice

import numpy as np

from curation.records.verdicts import Point
from curation.statement.expr import (
    ONE,
    ZERO,
    Expr,
    call,
    compare,
    free_variables,
    number,
    product,
    substitute,
    total,
    var,
)
from curation.statement.model import Question
from curation.verification.checker import obligations
from curation.verification.checker.errors import Rejected
from curation.verification.search.constants import tidy
from curation.verification.search.domain import Domain
from curation.verification.search.instances import Instance
from curation.verification.search.points import ExactPoints
from curation.verification.search.survey import Survey


@dataclass(frozen=True)
class Threshold:
    """The checker has seen that `constant` is tight at `point`, or that none holds along it."""

    # The search's own figure, times -1 where the smallest constant is wanted.
    height: float
    constant: Expr | None = None
    point: Point | None = None
    moving: bool = False
    other_points: tuple[Point, ...] = ()

    @property
    def unbounded(self) -> bool:
        return self.constant is None and self.point is not None


def split_linear(expr: Expr, name: str) -> tuple[Expr, Expr]:
    """p and q with expr = p + name q. Floats would lose too much by subtracting to find q."""
    if name not in free_variables(expr):
        return expr, ZERO
    if expr.op == "var":
        return ZERO, ONE
    if expr.op == "add":
        halves = zip(*(split_linear(arg, name) for arg in expr.args), strict=True)
        p, q = (total(term for term in terms if term != ZERO) for terms in halves)
        return p, q
    k = next(k for k, arg in enumerate(expr.args) if name in free_variables(arg))

    def around(part: Expr) -> Expr:
        args = (*expr.args[:k], part, *expr.args[k + 1 :])
        if expr.op == "mul" and part != ZERO:
            return product(arg for arg in args if arg != ONE)
        return ZERO if part == ZERO else expr.with_args(args)

    p, q = split_linear(expr.args[k], name)
    return around(p), around(q)


def find_threshold(question: Question, case: Instance, thorough: bool) -> Threshold | None:
    """None if a better constant seems to do no harm anywhere."""
    name, largest = str(question.constant), question.sense == "largest"
    margin = obligations.gap(case.plain, question.relation)
    linear = obligations.is_linear_in(margin, name)
    if linear:
        p, q = split_linear(margin, name)
        harm = -q if largest else q
        points = ExactPoints(Domain(replace(case.plain, left=p, right=q)))
        survey = Survey(points, p / harm, harm, thorough=thorough)
    else:
        survey = _crossings(question, case, margin, thorough)
    if not np.isfinite(survey.least):
        return None

    for value, point, moving in _candidates(survey):
        point = {**case.fixed, **{k: v for k, v in point.items() if k != name}}
        constant = value if largest or value is None else tidy(-value)
        try:
            if constant is None:
                obligations.require_unbounded(question, point)
            elif linear:
                obligations.require_sharp(question, constant, point, moving)
            else:
                obligations.require_tight(question, constant, point, moving)
        except Rejected:
            continue
        others = () if moving else tuple(islice(survey.simple_points_at(survey.least), 1, 5))
        return Threshold(survey.least, constant, point, moving, others)
    return Threshold(survey.least)


def _candidates(survey: Survey) -> Iterator[tuple[Expr | None, Point, bool]]:
    if survey.least > -1e7:
        yield from ((low.value, low.point, False) for low in islice(survey.attained(), 5))
    yield from ((limit.value, limit.path, True) for limit in islice(survey.limits(), 8))
    yield from ((low.value, low.point, False) for low in islice(survey.nearly_attained(), 2))


def _crossings(question: Question, case: Instance, margin: Expr, thorough: bool) -> Survey:
    """The constant joins the variables, on the surface where the inequality is just tight."""
    letter, direction = var(str(question.constant)), 1 if question.sense == "largest" else -1
    conditions = [compare(case.plain.left, "=", case.plain.right)]
    conditions += [h for h in question.statement.hypotheses if free_variables(h) == {letter.name}]
    conditions += [compare(letter, ">", 0)] * obligations.assumed_positive(question)
    plain = replace(
        case.plain,
        variables=(*case.plain.variables, letter.name),
        hypotheses=(*case.plain.hypotheses, *conditions),
    )
    nudge = (call("abs", letter) + number(Fraction(1, 100))) * number(Fraction(direction, 10**9))
    harm = -substitute(margin, {letter.name: letter + nudge})
    return Survey(
        ExactPoints(Domain(plain)), letter * direction, harm, thorough=thorough, tolerance=1e-8
    )
