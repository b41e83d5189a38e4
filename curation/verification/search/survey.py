"""All that search can say about how low a formula goes on a domain."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from flint import ctx

from curation.records.verdicts import Point
from curation.statement.expr import ONE, Expr, call, product, rational_value, substitute, total
from curation.verification.checker.algebra import exponent_of
from curation.verification.checker.balls import ball
from curation.verification.checker.shape import degree
from curation.verification.search.constants import recognise, tidy
from curation.verification.search.descent import Landscape, Lows
from curation.verification.search.domain import Mask, moderate_first
from curation.verification.search.limits import Limit, LimitFinder
from curation.verification.search.points import ExactPoints
from curation.verification.search.polish import GOOD_BITS, PRECISION, Polisher
from curation.verification.search.program import Floats, Program, to_float


@dataclass(frozen=True)
class Attained:
    point: Point
    value: Expr


def relative(gap: Expr) -> Expr:
    """The gap as a share of the size of its terms, so that small and large points compare."""
    return gap / _size(gap)


def _size(expr: Expr) -> Expr:
    if expr.op in ("add", "mul"):
        return (total if expr.op == "add" else product)(map(_size, expr.args))
    if expr.op in ("neg", "abs"):
        return _size(expr.args[0])
    if expr.op == "div":
        return _size(expr.args[0]) / call("abs", expr.args[1])
    if expr.op in ("pow", "root") and (exponent_of(expr) or 0) > 0:
        return expr.with_args((_size(expr.args[0]), expr.args[1]))
    if expr.op in ("sin", "cos", "ln", "log"):  # each has zeros that are not small points
        return call("abs", expr) + ONE
    return expr if rational_value(expr) is not None else call("abs", expr)


class Survey:
    def __init__(
        self,
        points: ExactPoints,
        objective: Expr,
        where: Expr | None = None,
        smooth: Expr | None = None,
        thorough: bool = False,
        tolerance: float = 1e-11,
    ) -> None:
        """`smooth` has the same lowest points as `objective`, and suits Newton's method better."""
        self.points, self.domain, self.thorough = points, points.domain, thorough
        self.objective, self.smooth, self.tolerance = objective, smooth or objective, tolerance
        self.landscape = Landscape(self.domain, objective, where)
        self.scale_free = self.domain.scale_free and degree(objective) == 0

    @cached_property
    def lows(self) -> Lows:
        # Where a gap is positive at each simple point, only a full search can find a zero of it.
        known = self._on_grid.min(initial=np.inf)
        hasty = self.smooth is self.objective or known < 1e-12
        lows = self.landscape.descend(self.thorough, known if hasty else np.inf)
        own = self.domain.plain.variables
        if not self.scale_free or not own:
            return lows
        scaled = lows.points[: len(own)] / np.abs(lows.points[: len(own)]).max(
            axis=0, initial=1e-300
        )
        slacks = Program(list(self.domain.slacks.values()), own).values(scaled)
        return Lows(np.concatenate([scaled, np.maximum(slacks, 0)]), lows.values)

    @cached_property
    def _on_grid(self) -> Floats:
        values, errors = self.landscape.program.values_and_errors(self.points.grid)
        with np.errstate(all="ignore"):
            sure = errors[0] < 1e-4 * (1 + np.abs(values[0]))
            return np.where(sure & (values[1:] > 4 * errors[1:]).all(axis=0), values[0], np.inf)

    @property
    def least(self) -> float:
        return float(min(self.lows.values.min(initial=np.inf), self._on_grid.min(initial=np.inf)))

    def simple_points_at(self, level: float, tolerance: float = 0.0) -> Iterator[Point]:
        tolerance = max(tolerance, self.tolerance)
        return self.points.from_grid(
            np.abs(self._on_grid - level) <= tolerance * (abs(level) + 1e-2)
        )

    def points_below(self, level: float) -> Iterator[Point]:
        """Exact points where the objective seems to be under `level`. Simple ones come first."""

        def wanted(points: Floats) -> Mask:
            return self.landscape.heights(points) < level

        if not self.domain.axes:  # one point, at which floats may overflow
            yield {}
            return
        yield from self.points.from_grid(wanted(self.points.grid))
        under = self.lows.points[:, self.lows.values < level]
        # A point of moderate size makes a better witness than the lowest one.
        sample = self.domain.sample(np.random.default_rng(0), 600) if under.size else under
        moderate = self.domain.points(moderate_first(sample))
        for point in (*moderate[:, wanted(moderate)].T[:2], *under.T[:4]):
            yield from self.points.near(point, wanted)

    @cached_property
    def _polished(self) -> list[tuple[list[Expr], float]]:
        """Exact stationary points of the closure, near the lowest walkers, lowest first."""
        polisher, found = Polisher(self.domain, self.smooth, self.scale_free), []
        tried: list[Floats] = []
        ceiling = self.least + 2e-3 * abs(self.least) + 1e-4
        for start in self.lows.points.T[self.lows.values <= ceiling] if self.domain.axes else ():
            shape = np.sort(start)
            if len(tried) < 4 and not any(np.allclose(shape, old, 1e-2, 1e-3) for old in tried):
                tried.append(shape)
                for point, _ in polisher.exact_points(start):
                    with ctx.workprec(256):
                        value = self.landscape.program.balls([ball(x) for x in point])[0]
                    if value.is_finite() and value <= self.least + self.tolerance * (
                        abs(self.least) + 1e-2
                    ):
                        found.append((point, float(value)))
        return sorted(found, key=lambda pair: (round(pair[1], 13), [-to_float(x) for x in pair[0]]))

    def attained(self) -> Iterator[Attained]:
        """Exact points as low as any that the search saw."""
        if not np.isfinite(self.least):
            return
        for point in self.simple_points_at(self.least):
            yield self._with_value(point)
        for coordinates, value in self._polished:
            inside = self.domain.admits(np.array([[to_float(x)] for x in coordinates]))[0]
            if inside and value <= self._polished[0][1] + 1e-13:
                yield self._with_value(
                    dict(zip(self.domain.plain.variables, coordinates, strict=False))
                )

    def nearly_attained(self) -> Iterator[Attained]:
        """Simple points that only rounding error may have kept from being the lowest."""
        return map(self._with_value, self.simple_points_at(self.least, 1e-7))

    def _with_value(self, point: Point) -> Attained:
        exact = substitute(self.objective, point)
        with ctx.workprec(PRECISION):
            return Attained(point, recognise(ball(exact), GOOD_BITS) or tidy(exact))

    def some_points(self) -> Iterator[Point]:
        """Exact points near the lowest walker, for a formula that is the same everywhere."""
        for start in self.lows.points.T[:1]:
            yield from self.points.near(start, lambda at: np.isfinite(self.landscape.heights(at)))

    def limits(self) -> Iterator[Limit]:
        edges = [point for point, _ in self._polished]
        return LimitFinder(self.landscape, self.points).find(self.lows, edges)

    def touches_zero_inside(self) -> bool:
        """Whether a walker came to rest near 0 without being on its way out of the domain."""
        u = self.domain.logarithms(self.lows.points[:, self.lows.values < 1e-7])
        leaving = np.zeros(u.shape[1], dtype=bool)
        for axis, row in zip(self.domain.axes, u, strict=True):
            leaving |= ((row < -4) & (not axis.low_closed)) | ((row > 4) & (not axis.high_closed))
        return bool(self.domain.axes) and not leaving.all()  # a lone point is judged exactly
