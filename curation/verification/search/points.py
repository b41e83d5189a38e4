"""Exact points of a domain, the simplest first, so that a person can check them by hand."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations, islice

import numpy as np
from flint import arb, ctx
from numpy.typing import NDArray

from curation.records.verdicts import Point
from curation.statement.expr import (
    PI,
    ZERO,
    Expr,
    number,
    substitute,
    var,
)
from curation.verification.search.charts import Chart, charts_of
from curation.verification.search.constants import recognise, tidy
from curation.verification.search.domain import Axis, Domain, Mask
from curation.verification.search.polish import GOOD_BITS, PRECISION, Polisher, simple_near
from curation.verification.search.program import Floats, to_float
from curation.verification.search.solving import root_index, solved_for

_NUMBERS = "1 0 2 1/2 -1 3 1/3 4 1/4 -2 -1/2 3/2 2/3 5 6 3/4 -3 1/5 1/6 8 9 10 1/10 100 1/100"
_ANGLES = "1/3 1/2 1/4 1/6 0 2/3 1 -1/2 -1/4 3/4 -1/3 -1/6 5/6"
_GRID_SIZE = 4000
# Marks, among points as columns, the ones that are wanted.
Wanted = Callable[[Floats], Mask]


@lru_cache(maxsize=64)
def _ranks(sizes: tuple[int, ...]) -> NDArray[np.intp]:
    """Choices of a value for each coordinate, as columns, with the simplest values first."""
    most = max(2, int(_GRID_SIZE ** (1 / max(len(sizes), 1))))
    if most ** len(sizes) > 2 * _GRID_SIZE:
        grid = np.random.default_rng(0).geometric(0.6, (len(sizes), _GRID_SIZE)) - 1
    else:
        grid = np.indices([min(size, most) for size in sizes]).reshape(
            len(sizes), -1 if sizes else 1
        )
    ties = np.tile(np.arange(max(sizes, default=1)), (len(sizes), 1))
    grid = np.concatenate([ties, grid], axis=1) % np.array(sizes, dtype=int)[:, None]
    cost = grid.max(axis=0, initial=0) * 2 + grid.sum(axis=0)
    cost[: ties.shape[1]] = ties[0] if sizes else 0  # all equal is simple at any size
    return np.asarray(grid[:, np.argsort(cost, kind="stable")])


class ExactPoints:
    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.axes = {axis.name: axis for axis in domain.axes}
        self.angles = domain.angles

    @cached_property
    def charts(self) -> list[Chart]:
        return charts_of(self.domain)

    def simple_values(self, axis: Axis) -> list[Expr]:
        values = [number(Fraction(text)) for text in _NUMBERS.split()]
        if axis.name in self.angles and not axis.integer:
            values = [number(Fraction(text)) * PI for text in _ANGLES.split()] + values[:1]
        ends = [end for end in (axis.low, axis.high) if end is not None]
        values[2:2] = ends
        if len(ends) == 2:
            values += [ends[0] + (ends[1] - ends[0]) * k / 6 for k in (3, 2, 4, 1, 5)]
        elif ends:
            values += [ends[0] + (k if axis.high is None else -k) for k in (1, 2, 3)]
        by_size = {to_float(value): value for value in reversed(values)}
        sizes = np.array(list(dict.fromkeys(map(to_float, values))))
        return [by_size[size] for size in sizes[axis.contains(sizes)]] or [ZERO]

    @cached_property
    def _grid(self) -> tuple[Floats, Callable[[int], Point]]:
        """Points in floats, and how to write the one in a given column exactly."""
        values = {name: self.simple_values(axis) for name, axis in self.axes.items()}
        floats = {name: np.array([to_float(v) for v in values[name]]) for name in values}
        blocks: list[Floats] = [np.empty((len(self.axes), 0))]
        origins = []
        # With no chart, simple values may still happen to solve the equations.
        own = self.domain.plain.variables
        blind = Chart(own, {name: var(name) for name in own} | self.domain.slacks)
        for chart in self.charts[:4] or [blind]:
            ranks = _ranks(tuple(len(values[name]) for name in chart.free))
            rows = [floats[name][row] for name, row in zip(chart.free, ranks, strict=True)]
            points, slips = chart.program.values_and_errors(np.array(rows).reshape(ranks.shape))
            inside = self.domain.admits(points, np.nan_to_num(4 * slips, posinf=0))
            if self.domain.equations:
                # Undoing a root may have brought in points that solve another equation.
                miss = 1e-6 if self.charts else 1e-14
                inside &= (np.abs(self.domain.residuals(points)) < miss).all(axis=0)
            blocks.append(points[:, inside])
            origins += [(chart, ranks[:, k]) for k in np.flatnonzero(inside)]

        def exact(column: int) -> Point:
            chart, ranks = origins[column]
            pairs = zip(chart.free, ranks, strict=True)
            return self.on_chart(chart, {name: values[name][k] for name, k in pairs})

        return np.concatenate(blocks, axis=1), exact

    def on_chart(self, chart: Chart, free: Point) -> Point:
        own = self.domain.plain.variables
        return {name: tidy(substitute(chart.formulas[name], free)) for name in own}

    @property
    def grid(self) -> Floats:
        return self._grid[0]

    def from_grid(self, wanted: Mask, most: int = 6) -> Iterator[Point]:
        """Rational points come before irrational ones."""
        columns = np.flatnonzero(wanted)
        scaled = self.grid[:, columns] * 3600 * 49
        irrational = (np.abs(scaled - np.round(scaled)) > 1e-6).any(axis=0)
        return (
            self._grid[1](int(k)) for k in columns[np.argsort(irrational, kind="stable")][:most]
        )

    def near(self, point: Floats, wanted: Wanted) -> Iterator[Point]:
        """Ever finer roundings of a point in floats."""
        at = dict(zip(self.domain.names, point, strict=True))
        for most in (1, 3, 10, 100, 10**4, 10**6, 10**9, 10**13):
            for chart in self.charts[:6]:
                free = {name: self._round(name, at[name], most) for name in chart.free}
                column = np.array([to_float(v) for v in free.values()]).reshape(-1, 1)
                moved = chart.program.values(column)
                if self.domain.admits(moved, 1e-15 * np.abs(moved))[0] and wanted(moved)[0]:
                    yield self.on_chart(chart, free)
            if not self.charts and most <= 100:
                yield from self._by_newton(point, most, wanted)
                yield from self._by_one_root(at, most, wanted)

    def _by_one_root(self, at: dict[str, float], most: int, wanted: Wanted) -> Iterator[Point]:
        """With one equation: round all but one coordinate so that their roots are rational."""
        if len(self.domain.equations) != 1 or self.domain.slacks:
            return
        (equation,) = self.domain.equations
        for last in list(at)[::-1][:2]:
            pins = {}
            for name in (name for name in at if name != last):
                k = root_index(equation, name)
                root = self._round(name, float(np.sign(at[name]) * abs(at[name]) ** (1 / k)), most)
                pins[name] = tidy(root**k)
            if value := solved_for(equation, last, pins, at[last]):
                point = {name: pins.get(name, value) for name in at}
                column = np.array([[to_float(x)] for x in point.values()])
                if self.domain.admits(column)[0] and wanted(column)[0]:
                    yield point

    def _round(self, name: str, x: float, most: int) -> Expr:
        if name in self.angles and most <= 10:
            return simple_near(x, 12, of_pi=True)
        axis = self.axes[name]
        for end, value in zip((axis.low, axis.high), axis.ends, strict=True):
            if end is not None and x == value:
                return end
        if 0 < abs(x) < 0.1 / most:  # keep its size, which may be what matters
            return number(1 / Fraction(float(f"{1 / x:.{len(str(most)) - 1}e}")))
        return simple_near(x, most)

    def _by_newton(self, point: Floats, most: int, wanted: Wanted) -> Iterator[Point]:
        """With no chart: round some coordinates, and find the rest as algebraic numbers."""
        domain = self.domain
        polisher = Polisher(domain, ZERO, scale_free=False)
        own, spare = len(domain.plain.variables), len(point) - len(domain.equations)
        for rounded in islice(combinations(range(own), max(spare, 0)), 3):
            pins = {k: self._round(domain.names[k], point[k], most) for k in rounded}
            with ctx.workprec(PRECISION):
                found = polisher.newton([arb(float(x)) for x in point], pins, feasible=True)
                if found is None or not wanted(np.array([[float(x)] for x in found]))[0]:
                    continue
                exact = [pins.get(k) or recognise(x, GOOD_BITS) for k, x in enumerate(found[:own])]
            if None not in exact:
                yield {name: v for name, v in zip(domain.names, exact, strict=False) if v}
