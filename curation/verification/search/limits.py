"""Guess a path along which a formula tends to a value that it never takes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, product

import numpy as np
from flint import arb, ctx

from curation.records.verdicts import PATH_PARAMETER, Point
from curation.statement.expr import ONE, Expr, number, substitute, var
from curation.verification.checker.balls import ball
from curation.verification.search.charts import Chart
from curation.verification.search.constants import recognise
from curation.verification.search.descent import Landscape, Lows
from curation.verification.search.domain import Axis
from curation.verification.search.points import ExactPoints
from curation.verification.search.polish import nearest_end, simple_near
from curation.verification.search.program import Floats, to_float

_T = var(PATH_PARAMETER)
_MOST_BLIND = 500
Plan = tuple[Chart, tuple[Expr, ...]]  # a formula in the parameter for each free coordinate


@dataclass(frozen=True)
class Limit:
    path: Point
    value: Expr | None  # None if the formula falls without bound


class LimitFinder:
    def __init__(self, landscape: Landscape, points: ExactPoints) -> None:
        self.landscape, self.points = landscape, points
        self.domain = landscape.domain

    def find(self, lows: Lows, edges: list[list[Expr]]) -> Iterator[Limit]:
        """Paths that get as low as the search did. `edges` are exact low points of the closure."""
        if not len(lows.values):
            return
        ceiling = max(lows.values[0] + 1e-9 * abs(lows.values[0]) + 1e-12, -1e6)
        plans = [plan for point in edges for plan in self._into(point)]
        plans += (plan for low in lows.points.T[:5] for plan in self._following(low))
        for batch in (plans, islice(self._blind(), _MOST_BLIND)):
            distinct = {(id(chart), formulas): (chart, formulas) for chart, formulas in batch}
            rough = [(self._height(plan, 60), plan) for plan in distinct.values()]
            good = [(float(h), plan) for h, plan in rough if h is not None and h < ceiling]
            least = min((height for height, _ in good), default=0)
            for height, plan in good:
                close = height < -1e6 or height <= least + 1e-4 * abs(least) + 1e-6
                if close and (limit := self._limit(plan)):
                    yield limit

    def _height(self, plan: Plan, bits: int) -> arb | None:
        """The objective at 2^-bits, if the path is then inside the domain."""
        chart, formulas = plan
        with ctx.workprec(24 * bits):
            tiny = {PATH_PARAMETER: arb(2) ** -bits}
            point = chart.program.balls([ball(formula, tiny) for formula in formulas])
            if not all(map(_is_inside, self.domain.axes, point)):
                return None
            value, *positive = self.landscape.program.balls(point)
            fine = value.is_finite() and value.rad() < (abs(value) + 1) * tiny[PATH_PARAMETER]
            return value if fine and all(x > 0 for x in positive) else None

    def _limit(self, plan: Plan) -> Limit | None:
        chart, formulas = plan
        free = dict(zip(chart.free, formulas, strict=True))
        path = {
            name: substitute(chart.formulas[name], free) for name in self.domain.plain.variables
        }
        if (height := self._height(plan, 1200)) is None:
            return None
        if height < -(arb(2) ** 100):
            return Limit(path, None)
        with ctx.workprec(1200):
            value = recognise(height, 190)
        return None if value is None else Limit(path, value)

    def _into(self, point: list[Expr]) -> Iterator[Plan]:
        """From inside, towards an exact point on the boundary."""
        at = dict(zip(self.domain.names, point, strict=True))
        inward = {}
        for name, axis in self.points.axes.items():
            low, high = axis.ends
            x = to_float(at[name])
            if (x == low and not axis.low_closed) or (x == high and not axis.high_closed):
                inward[name] = at[name] + _T if x == low else at[name] - _T
        for chart in self.points.charts:
            yield chart, tuple(inward.get(name, at[name]) for name in chart.free)

    def _following(self, low: Floats) -> Iterator[Plan]:
        """The way that a walker went: out to ends of the box, or into a point inside."""
        at = dict(zip(self.domain.names, map(float, low), strict=True))
        for chart in self.points.charts:
            axes = [self.points.axes[name] for name in chart.free]
            anchors = [self._anchor(axis, at[axis.name]) for axis in axes]
            offsets = [
                at[axis.name] - (0 if anchor is None else to_float(anchor))
                for axis, anchor in zip(axes, anchors, strict=True)
            ]
            depths = [abs(float(np.log(abs(offset) + 1e-300))) for offset in offsets]
            far = [
                offset != 0 and (anchor is None or anchor in (axis.low, axis.high))
                for axis, anchor, offset in zip(axes, anchors, offsets, strict=True)
            ]
            least = min((depth for depth, out in zip(depths, far, strict=True) if out), default=1)
            rows = list(zip(anchors, offsets, depths, far, strict=True))
            for fineness in (0, 1, 2) if any(far) else ():
                yield (
                    chart,
                    tuple(
                        _approach(
                            anchor, np.sign(offset), min(6, round(fineness * depth / least) or 1)
                        )
                        if out
                        else anchor or ONE
                        for anchor, offset, depth, out in rows
                    ),
                )
            if any(far) and not all(far):  # the others may have to make way, and sooner
                for sign in (1, -1):
                    yield (
                        chart,
                        tuple(
                            _approach(anchor, np.sign(offset) if out else sign, 2 if out else 1)
                            for anchor, offset, _, out in rows
                        ),
                    )
            if None not in anchors and (largest := max(map(abs, offsets), default=0)):
                slopes = [[round(k * offset / largest) for offset in offsets] for k in (1, 2)]
                for slope in chain(slopes, np.eye(len(axes)), -np.eye(len(axes))):
                    pairs = zip(anchors, slope, strict=True)
                    yield chart, tuple(_approach(a, s, 1) if s else a or ONE for a, s in pairs)

    def _anchor(self, axis: Axis, x: float) -> Expr | None:
        """The simple value that a coordinate seems to head for; None for infinity."""
        if abs(x) > 300 and np.isinf(axis.ends[x > 0]):
            return None
        if (end := nearest_end(axis, x, 4e-3)) is not None:
            return end
        guesses = (simple_near(x, most, axis.name in self.points.angles) for most in (1, 2, 4, 12))
        near = (guess for guess in guesses if abs(to_float(guess) - x) < 0.02 * abs(x) + 0.004)
        return next(near, simple_near(x, 100))

    def _blind(self) -> Iterator[Plan]:
        for depth in (1, 2):
            for chart in self.points.charts[:6]:
                choices = []
                for axis in (self.points.axes[name] for name in chart.free):
                    ends = [(axis.low, 1 if axis.low else -1), (axis.high, -1 if axis.high else 1)]
                    ways = [_approach(end, s, k) for k in range(1, depth + 1) for end, s in ends]
                    choices.append(
                        self.points.simple_values(axis)[:depth] + ways * (not axis.integer)
                    )
                yield from ((chart, formulas) for formulas in islice(product(*choices), 220))


def _approach(anchor: Expr | None, slope: float, order: int) -> Expr:
    power = _T**order if order > 1 else _T
    if anchor is None:
        return number(int(slope)) / power
    step = power if abs(slope) == 1 else number(abs(int(slope))) * power
    return anchor + step if slope > 0 else anchor - step


def _is_inside(axis: Axis, x: arb) -> bool:
    for end, closed, direction in (
        (axis.low, axis.low_closed, 1),
        (axis.high, axis.high_closed, -1),
    ):
        room = arb(1) if end is None else (x - ball(end)) * direction
        if not (room > 0 or (closed and not room < 0)):
            return False
    return bool(x.is_finite())
