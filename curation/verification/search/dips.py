"""Shallow dips below 0, which a descent misses because they are no lower than its other zeros."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

import numpy as np
from flint import arb, ctx

from curation.records.verdicts import Point
from curation.statement.expr import Expr, number, total, var
from curation.verification.search.points import ExactPoints
from curation.verification.search.polish import PRECISION, Polisher
from curation.verification.search.program import Floats
from curation.verification.search.survey import Survey, relative

_MOST_UNKNOWNS = 6


def beside_equality(points: ExactPoints, gap: Expr, tight: Point) -> Iterator[Point]:
    """Divide the gap by the squared distance from equality, so that walkers are not drawn there."""
    names = points.domain.plain.variables
    if not 0 < len(names) <= _MOST_UNKNOWNS or not tight.keys() >= set(names):
        return
    if len(names) > 1 and len({tight[name] for name in names}) == 1:
        distance = total((var(a) - var(b)) ** 2 for a, b in pairwise(names))
    else:
        distance = total((var(name) - tight[name]) ** 2 for name in names)
    away = distance / (distance + total(var(name) ** 2 for name in names))
    yield from Survey(points, relative(gap) / away, thorough=True).points_below(0)


def at_stationary_points(survey: Survey, gap: Expr) -> Iterator[Point]:
    """Where walkers came to rest near 0, refined to many digits, if the gap is negative there."""
    domain, tried = survey.domain, list[Floats]()
    if not 0 < len(domain.plain.variables) <= _MOST_UNKNOWNS:
        return
    polisher = Polisher(domain, gap, survey.scale_free)
    for start in survey.lows.points.T[survey.lows.values < 1e-7]:
        if len(tried) < 5 and not any(np.allclose(start, old, 1e-2, 1e-3) for old in tried):
            tried.append(start)
            with ctx.workprec(PRECISION):
                found = polisher.newton([arb(float(x)) for x in start], {})
                if found is None or not survey.landscape.program.balls(found)[0] < -1e-60:
                    continue
                digits = (Fraction(x.mid().str(40, radius=False)) for x in found)
                at = dict(zip(domain.names, map(number, digits), strict=True))
            for chart in survey.points.charts[:2]:
                yield survey.points.on_chart(chart, {name: at[name] for name in chart.free})
