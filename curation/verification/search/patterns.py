"""Long sequences, which descent cannot handle: spikes, steps, ramps and waves, tried at once."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice

import numpy as np

from curation.statement.expr import Expr, free_variables
from curation.verification.search.descent import Landscape, Lows
from curation.verification.search.domain import Domain
from curation.verification.search.program import Floats, Program

_COLUMNS, _HALVINGS = 600, 56
# Each shift undoes those before it, unless they are about other letters.
_MOST_EQUATIONS = 4
# Of a logarithm. It leaves room for a long geometric progression.
_REACH = 150.0


def low_patterns(domain: Domain, objective: Expr, sequences: list[list[str]]) -> Lows:
    """The lowest pattern in the domain, if any is. `sequences` names each one's entries."""
    rng, own = np.random.default_rng(0), list(domain.plain.variables)
    u = rng.normal(0, 1.5, (len(own), _COLUMNS))
    for entries in sequences:
        u[[own.index(name) for name in entries]] = _patterns(rng, len(entries))
    box = _Box(domain, own)
    equations = (e for e in domain.equations if not free_variables(e) & domain.slacks.keys())
    for equation in islice(equations, _MOST_EQUATIONS):
        u = box.shifted_onto(equation, u)
    points = box.points(u)
    points = np.concatenate([points, Program(list(domain.slacks.values()), own).values(points)])
    inside = domain.admits(points) & (np.abs(domain.residuals(points)) < 1e-13).all(axis=0)
    landscape = Landscape(domain, objective)
    heights = np.where(inside, landscape.heights(points), np.inf)
    lowest = (k for k in np.argsort(heights, kind="stable")[:8] if np.isfinite(heights[k]))
    kept = list(
        islice((k for k in lowest if landscape.in_balls(points[:, k]) < heights[k] + 1e-9), 1)
    )
    return Lows(points[:, kept], heights[kept])


def _patterns(rng: np.random.Generator, length: int) -> Floats:
    """Logarithms, one pattern a column. In half of them, odd and even places go their own ways."""
    place = np.arange(length)[:, None]
    kind = rng.integers(0, 7, _COLUMNS)
    cut = rng.choice([1, 1, 2, length // 10, length // 2, length - 1], _COLUMNS)
    turns = rng.choice([1, 1, 2, max(1, length // 20)], _COLUMNS)

    def strand() -> Floats:
        wave = np.cos(2 * np.pi * (turns * place / length + rng.random(_COLUMNS)))
        step, ramp, power = place < cut, place / length, np.log(place + 1) / 2
        steep = (ramp - 0.5) * 24
        shape = np.choose(kind, np.broadcast_arrays(step, step, ramp, steep, power, wave, wave))
        size = rng.choice([-1, 1], _COLUMNS) * np.exp(rng.uniform(-3.5, 2.5, _COLUMNS))
        return np.asarray(rng.normal(0, 1.5, _COLUMNS) + size * shape)

    return np.where((place % 2 == 1) & (rng.random(_COLUMNS) < 0.5), strand(), strand())


@dataclass(frozen=True)
class _Box:
    domain: Domain
    names: list[str]

    def points(self, u: Floats) -> Floats:
        pairs = zip(self.domain.axes, np.clip(u, -_REACH, _REACH), strict=False)
        return np.array([axis.position(row) for axis, row in pairs])

    def shifted_onto(self, equation: Expr, u: Floats) -> Floats:
        """Bisection on one shift of all the logarithms that the equation is about."""
        program, moving = Program([equation], self.names), free_variables(equation)
        rows = np.array([name in moving for name in self.names])[:, None]

        def side(shift: Floats) -> Floats:
            return np.asarray(np.sign(program.values(self.points(u + rows * shift))[0]))

        high: Floats = np.full(_COLUMNS, 20.0)
        low = -high
        start = side(low)
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            same = side(middle) == start
            low, high = np.where(same, middle, low), np.where(same, high, middle)
        return np.asarray(u + rows * low)
