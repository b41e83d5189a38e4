"""The points of a domain that a lazy solver tries. Points are columns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import product
from math import prod

import numpy as np
from numpy.typing import NDArray

from curation.statement.expr import RELATIONS, ZERO, Expr, free_variables, walk
from curation.statement.ground import Plain
from curation.verification.search.domain import Axis, Domain, Mask
from curation.verification.search.program import Floats, Program

# The simplest first. With more unknowns, fewer of them are tried.
_WHOLE = (1, 0, 2, -1, 3, -2, -3, 4, -4, 5, -5)
_MOST_WHOLE_TRIES, _MOST_TRIES = 128, 700
# How near an open end is approached. Rounding spoils some limits, and others come slowly.
_NEAR = (1e-8, 1e-13, 1e-40)
# In a pattern, the unknowns that share the value for which a condition is solved.
_SOLVED = np.nan
_SIZES = np.array([1e-130, 1e-20, 1e-6, *np.geomspace(1.01e-2, 1.01e2, 25), 1e6, 1e20, 1e130])
_GRID = np.concatenate([-_SIZES[::-1], _SIZES])
_SLACK = 1e-11


class Tries:
    def __init__(
        self, names: tuple[str, ...], integers: frozenset[str], conditions: tuple[Expr, ...]
    ) -> None:
        self._names, self._conditions = names, conditions
        self._axes = Domain(Plain(names, integers, conditions, ZERO, ZERO)).axes[: len(names)]
        nodes = (node for condition in conditions for node in walk(condition))
        self._sides = {n: Program(n.args, names) for n in nodes if n.op in RELATIONS}
        self._equations = [c for c in self._sides if c.op == "=" and free_variables(c)]
        # Conditions that tie unknowns together, or bound one in a roundabout way.
        self._walls = [c for c in self._sides if c.op not in ("=", "!=") and not _is_range(c)]

    def equal(self, more: Sequence[float]) -> Floats:
        """All unknowns at 1, at one of `more`, or where a condition is tight."""
        return np.hstack([self._equal, self._inside(np.tile(more, (len(self._names), 1)))])

    @cached_property
    def _equal(self) -> Floats:
        ones = np.ones((len(self._names), 1))
        tight = [c for c in self._sides if c.op in ("=", "<=", ">=")]
        return self._inside(np.hstack([ones, self._solved(ones * _SOLVED, tight)]))

    @cached_property
    def at_ends(self) -> Floats:
        """Some unknowns at 0 or at an end. Each other one is 1, or solves a condition."""
        usual = [1.0, _SOLVED] if self._equations or self._walls else [1.0]
        patterns, some_end = [], []
        for near in _NEAR:
            ends = [_ends(axis, near) for axis in self._axes]
            patterns.append(_patterns([[*own, *usual] for own in ends]))
            at_end = [np.isin(row, own) for row, own in zip(patterns[-1], ends, strict=True)]
            some_end.append(patterns[-1][:, np.any(at_end, axis=0) if ends else []])
        plain = np.hstack(some_end)
        found = [plain[:, ~np.isnan(plain).any(axis=0)], self._solved(plain, self._equations)]
        # A wall, such as that of the flat triangles, is an end too.
        walled = np.hstack(patterns if len(self._walls) < 7 else patterns[:1])
        found.append(self._solved(walled, self._walls, (1, 1 - 1e-8, 1 + 1e-8)))
        return self._inside(np.hstack(found), closure=True)

    @cached_property
    def small(self) -> Floats:
        return self._whole(_WHOLE)

    @cached_property
    def first(self) -> Floats:
        """What anybody tries at once: equal unknowns, and 0, 1 and 2."""
        return np.hstack([self._equal, self._whole(_WHOLE[:3])])

    def _whole(self, values: Sequence[int]) -> Floats:
        """One unknown may be solved from an equation instead."""
        free = len(self._names) - bool(self._equations)
        most = max(2, int(_MOST_WHOLE_TRIES ** (1 / max(free, 1))))
        allowed = [[float(x) for x in values if a.contains(np.array(x))][:most] for a in self._axes]
        if not self._equations:
            return self._inside(_patterns(allowed))
        patterns = [
            _patterns([*allowed[:k], [_SOLVED], *allowed[k + 1 :]]) for k in range(len(allowed))
        ]
        solved = self._solved(np.hstack(patterns), self._equations)
        return self._inside(np.hstack([_patterns(allowed), solved]))

    def _solved(
        self, patterns: Floats, comparisons: Iterable[Expr], nudges: Sequence[float] = (1,)
    ) -> Floats:
        """The patterns, filled in with each value that makes one of the comparisons tight."""
        patterns = patterns[:, np.isnan(patterns).any(axis=0)]
        found = [patterns[:, :0]]
        for comparison in comparisons:
            which, roots = _roots(self._sides[comparison], patterns)
            found += [_filled(patterns[:, which], roots * nudge) for nudge in nudges]
        return np.hstack(found)

    def _inside(self, points: Floats, closure: bool = False) -> Floats:
        keep = np.ones(points.shape[1], dtype=bool)
        for axis, row in zip(self._axes, points, strict=True):
            keep &= np.abs(row - np.round(row)) < 1e-9 if axis.integer else True
        for condition in self._conditions:
            keep &= self._holds(condition, points, closure)
        return points[:, keep]

    def _holds(self, condition: Expr, points: Floats, closure: bool) -> Mask:
        if condition.op not in RELATIONS:
            parts = [self._holds(part, points, closure) for part in condition.args]
            met = np.array(parts, dtype=bool).reshape(len(parts), points.shape[1])
            return np.asarray(met.all(axis=0) if condition.op == "and" else met.any(axis=0))
        left, right = self._sides[condition].values(points)
        op = condition.op.replace("!=", "<>") + "=" * closure
        with np.errstate(all="ignore"):
            gap, slack = left - right, _SLACK * (np.abs(left) + np.abs(right))
            slack += _SLACK * (condition.op == "=" and ZERO in condition.args)
            holds = (">" in op) & (gap > slack) | ("<" in op) & (gap < -slack)
            return np.asarray(holds | ("=" in op) & (np.abs(gap) <= slack) & np.isfinite(gap))


# Most problems have one of a few domains.
tries_of = lru_cache(maxsize=256)(Tries)


def _is_range(comparison: Expr) -> bool:
    varying = [side for side in comparison.args if free_variables(side)]
    return len(varying) < 2 and all(side.op == "var" for side in varying)


def _ends(axis: Axis, near: float) -> list[float]:
    """Its two ends, or values near them, and 0 if that lies between."""
    low, high = axis.ends
    inward = 1.0 if axis.integer else near
    ends = [
        -1 / near if axis.low is None else low + inward * (not axis.low_closed),
        1 / near if axis.high is None else high - inward * (not axis.high_closed),
    ]
    return ends + [0.0] * bool(low < 0 < high)


def _patterns(choices: Sequence[Sequence[float]]) -> Floats:
    """Each choice for each unknown. If those are too many, the unknowns form two blocks."""
    rows: list[Sequence[float]]
    if prod(map(len, choices)) <= _MOST_TRIES:
        rows = list(product(*choices))
    else:
        ranks = range(max(map(len, choices)))
        rows = [
            [own[(first if k < cut else second) % len(own)] for k, own in enumerate(choices)]
            for first, second, cut in product(ranks, ranks, range(1, len(choices)))
        ]
    return np.array(rows, dtype=float).reshape(len(rows), len(choices)).T


def _filled(patterns: Floats, values: Floats) -> Floats:
    return np.where(np.isnan(patterns), values, patterns)


def _roots(sides: Program, patterns: Floats) -> tuple[NDArray[np.intp], Floats]:
    """Where the sides cross as a pattern's open value moves: which pattern, and the value."""

    def signs(points: Floats) -> Floats:
        left, right = sides.values(points)
        return np.where(
            np.isnan(left) | np.isnan(right), np.nan, 1.0 * (left > right) - (left < right)
        )

    count = patterns.shape[1]
    on_grid = signs(_filled(np.repeat(patterns, _GRID.size, axis=1), np.tile(_GRID, count)))
    on_grid = on_grid.reshape(count, _GRID.size)
    which, cell = np.nonzero((on_grid[:, :-1] != 0) & (on_grid[:, :-1] * on_grid[:, 1:] <= 0))
    low, high, start, chosen = (
        _GRID[cell],
        _GRID[cell + 1],
        on_grid[which, cell],
        patterns[:, which],
    )
    across = low * high < 0
    for _ in range(62 if which.size else 0):
        middle = np.sign(low) * np.sqrt(np.abs(low * high))
        onward = signs(_filled(chosen, middle)) == start
        low, high = np.where(onward, middle, low), np.where(onward, high, middle)
    return which, np.where(across, 0.0, high)
