"""A best constant that no one size reaches: it is the limit of the best ones as n grows."""

from __future__ import annotations

import math
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from curation.records.verdicts import Budget, Point
from curation.statement.codec import to_json
from curation.statement.expr import ZERO, Expr, number
from curation.statement.model import Question
from curation.verification.checker.errors import Rejected
from curation.verification.checker.sharpness import growth_goals
from curation.verification.judging import parameters
from curation.verification.judging.best_constant import Best
from curation.verification.provers import strategy
from curation.verification.search.program import Floats, to_float
from curation.verification.search.samples import Samples
from curation.verification.search.thresholds import find_threshold

_SIZES = np.array([14.0, 28.0, 56.0, 112.0])


def find_growth(
    question: Question, best: Best, proposed: Expr | None, budget: Budget
) -> tuple[Expr, dict[str, Any]] | None:
    """The limit, with a certificate's `growth`. Whether that constant works is not looked into."""
    if len(best.cases) < 3 or len(sizes := best.cases[0].fixed) != 1 or question.kind != "bound":
        return None
    (size,) = sizes
    with suppress(Rejected, LookupError):
        if (point := _general_point(question, best, size)) is None:
            return None
        start = max(1, round(to_float(best.cases[0].fixed[size])))
        growth = {"size": size, "start": start, "point": to_json(point), "scale": "0", "power": "1"}
        heights = _heights(question, growth)
        for constant in (*filter(None, [proposed]), *_limits(heights)):
            distances = np.abs(heights - to_float(constant))
            ratio = (distances[0] + 1e-15) / (distances[1] + 1e-18)
            power = min(round(2 * math.log2(ratio)) / 2, 2)
            if power <= 0:
                continue
            scale = math.ceil(1.5 * (distances * _SIZES**power).max())
            growth |= {"scale": str(scale), "power": str(Fraction(power))}
            goals = growth_goals(question, constant, growth)
            if proofs := parameters.all_proved(strategy.prove_general(g, budget) for g in goals):
                return constant, growth | {"proofs": proofs}
    return None


def _general_point(question: Question, best: Best, size: str) -> Point | None:
    if not best.cases[0].plain.variables:
        return {}
    thresholds = [find_threshold(question, case, False) for case in best.cases[:5]]
    points = [t.point for t in thresholds if t and t.point and not t.moving]
    if len(points) < 3:
        return None
    return parameters.general_point(question.statement, points, frozenset({size}))


def _heights(question: Question, growth: dict[str, Any]) -> Floats:
    """The constant with which the sides meet at the point, for some large sizes."""
    gap = growth_goals(question, ZERO, growth)[0].target
    at = [{growth["size"]: _SIZES, str(question.constant): _SIZES * 0 + c} for c in (1, 2)]
    one, two = (Samples(values, {}, len(_SIZES)).values(gap) for values in at)
    with np.errstate(all="ignore"):
        heights: Floats = 1 + one / (one - two)
    if not np.isfinite(heights).all() or heights[-2] == heights[0]:
        raise Rejected("the best constant does not move with the size")
    return heights


def _limits(heights: Floats) -> list[Expr]:
    """A simple fraction, if Aitken's extrapolation comes near one."""
    a, b, c = heights[-3:]
    limit = c if abs(c - b) < 1e-9 or a - b == b - c else c - (c - b) ** 2 / (c - 2 * b + a)
    simple = Fraction(limit).limit_denominator(12)
    return [number(simple)] if abs(limit - simple) < 0.2 * abs(c - b) + 1e-9 else []
