"""Paths that stay in a domain, and the gap along them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice

import numpy as np

from curation.html.region import GapFunction, Samples
from curation.records.verdicts import PATH_PARAMETER, Point
from curation.verification.search.charts import Chart
from curation.verification.search.program import Floats, Program

_HALF = 24  # samples on each side of a point
_STEPS = np.linspace(-1, 1, 2 * _HALF + 1)
_FEWEST, _MOST_CHARTS, _MOST_DIRECTIONS = 12, 4, 12


@dataclass(frozen=True, slots=True)
class Path:
    # What the horizontal axis shows: a coordinate's name, or None for a parameter.
    axis: str | None
    x: Floats
    gap: Floats
    # A column for each x, and the columns of the exact points that it was drawn through.
    points: Floats
    marks: tuple[int, ...]


def through(gaps: GapFunction, centre: Floats, equal: bool) -> Path | None:
    """Through a point of equality; or, if not `equal`, the way on which the gap gets smallest."""
    for reach in (0.75, 0.15, 0.02):
        for axes, points in _fans(gaps, centre, reach):
            points[:, :, _HALF] = centre[:, None]
            samples = gaps.sample(points.reshape(len(centre), -1))
            paths = [
                path
                for k, axis in enumerate(axes)
                if (path := _stretch(gaps, axis, points[:, k], _part(samples, k), equal))
            ]
            if paths and equal:
                return max(paths, key=lambda path: min(len(path.x), 3 * _HALF // 2))
            if paths:
                return min(paths, key=_closeness)
    return None


def between(gaps: GapFunction, start: Floats, end: Floats) -> Path | None:
    """Straight in the coordinates that the equations leave free."""
    share = (_STEPS + 1) / 2
    line = start[:, None] + (end - start)[:, None] * share
    for chart, free in _charts_at(gaps, start):
        points = chart.program.values(line[free])
        if not np.allclose(points[:, -1], end, 1e-6, 1e-7):
            continue
        points[:, 0], points[:, -1] = start, end
        samples = gaps.sample(points)
        if samples.admitted.all() and (samples.signs == samples.signs[:, :1]).all():
            moving = [k for k in free if start[k] != end[k]]
            axis = gaps.region.names[moving[0]] if len(moving) == 1 else None
            x = points[moving[0]] if axis else share
            return Path(axis, x, samples.gap, points, (0, len(share) - 1))
    return None


def along(gaps: GapFunction, limit: Point) -> Path | None:
    """A limit path is admissible only for small values of its parameter, so those are found."""
    program = Program([limit[name] for name in gaps.region.names], [PATH_PARAMETER])
    for largest in (0.4, 0.1, 0.02, 1e-3, 1e-5):
        x = largest * np.linspace(0, 1, 2 * _HALF + 1)[1:]
        points = program.values(x[None])
        samples = gaps.sample(points)
        connected = samples.admitted.all() and (samples.signs == samples.signs[:, :1]).all()
        if connected and _is_visible(samples.gap, samples.rounding):
            return Path(None, x, samples.gap, points, ())
    return None


def _closeness(path: Path) -> tuple[float, float]:
    """Rounded, so that of paths that are alike by symmetry the first wins. Flat ones come last."""
    gap = np.sign(path.gap[path.marks[0]]) * path.gap
    return float(f"{gap.min():.6g}"), -float(f"{gap.max():.6g}")


def _charts_at(gaps: GapFunction, point: Floats) -> Iterator[tuple[Chart, list[int]]]:
    """The charts that contain the point, each with the rows of its free coordinates."""
    for chart in gaps.region.charts:
        free = [gaps.region.names.index(name) for name in chart.free]
        if free and np.allclose(chart.program.values(point[free, None])[:, 0], point, 1e-6, 1e-7):
            yield chart, free


def _fans(gaps: GapFunction, centre: Floats, reach: float) -> Iterator[tuple[list[int], Floats]]:
    """Sets of candidate paths, simplest first: each one's axis, and [coordinate, path, step]."""
    size = np.abs(centre)
    lengths = reach * np.where(size > 1e-9, size, size.max() or 1.0)

    def lines(moves: list[dict[int, int]]) -> tuple[list[int], Floats]:
        axes = [next(iter(move)) for move in moves]
        ways = np.array([[move.get(k, 0) for move in moves] for k in range(len(centre))])
        return axes, centre[:, None, None] + (ways * lengths[axes])[:, :, None] * _STEPS

    for chart, free in islice(_charts_at(gaps, centre), _MOST_CHARTS):
        # A corner, or a tie that the hypotheses need, is left only by moving several at once.
        pairs = [{i: 1, j: sign} for i, j in combinations(free, 2) for sign in (1, -1)]
        for moves in ([{k: 1} for k in free], [dict.fromkeys(free, 1), *pairs]):
            axes, points = lines(moves[:_MOST_DIRECTIONS])
            solved = chart.program.values(points[free].reshape(len(free), -1))
            yield axes, solved.reshape(points.shape)
    surface = gaps.region.surface
    if surface.equations:
        axes, points = lines([{k: 1} for k in range(min(len(centre), 3))])
        moved, _ = surface.project(surface.logarithms(points.reshape(len(centre), -1)), 12)
        yield axes, surface.points(moved).reshape(points.shape)


def _part(samples: Samples, path: int) -> Samples:
    own = slice(path * len(_STEPS), (path + 1) * len(_STEPS))
    return Samples(
        samples.gap[own], samples.rounding[own], samples.admitted[own], samples.signs[:, own]
    )


def _stretch(
    gaps: GapFunction, axis: int, points: Floats, samples: Samples, equal: bool
) -> Path | None:
    """The unbroken admissible part around the middle, if it shows anything."""
    fine = samples.admitted & (samples.signs == samples.signs[:, _HALF, None]).all(axis=0)
    onward = np.diff(points[axis]) > 0
    fine[:_HALF] &= onward[:_HALF]
    fine[_HALF + 1 :] &= onward[_HALF:]
    before, after = (int(np.cumprod(run).sum()) for run in (fine[:_HALF][::-1], fine[_HALF + 1 :]))
    # Next to an edge the gap may be so large that the rest would look flat.
    before, after = (count if count == _HALF else count - count // 6 for count in (before, after))
    kept = slice(_HALF - before, _HALF + after + 1)
    gap = samples.gap[kept].copy()
    if equal:
        gap[before] = 0.0  # known exactly, and rounding may have put the point outside
    if len(gap) < _FEWEST or not _is_visible(gap, samples.rounding[kept]):
        return None
    return Path(gaps.region.names[axis], points[axis, kept], gap, points[:, kept], (before,))


def _is_visible(gap: Floats, rounding: Floats) -> bool:
    """Whether it is more than rounding, which is all there is on a ray of equality cases."""
    return bool(np.isfinite(gap).all() and np.abs(gap).max() > 1e3 * np.sort(rounding)[-2])
