"""Find the low points of a formula on a domain."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, ctx

from curation.statement.expr import Expr
from curation.verification.search.domain import REACH, Domain
from curation.verification.search.program import Floats, Program

_SAMPLES, _WALKERS, _TRIALS, _GLANCE, _ROUNDS = 1500, 16, 14, 7, 32


@dataclass(frozen=True)
class Lows:
    """Where the walkers ended, lowest first. Points are columns."""

    points: Floats
    values: Floats


class Landscape:
    def __init__(self, domain: Domain, objective: Expr, where: Expr | None = None) -> None:
        """`objective` counts only at points where `where` is positive."""
        self.domain, self.objective = domain, objective
        self.program = Program([objective] if where is None else [objective, where], domain.names)

    def heights(self, points: Floats) -> Floats:
        """The value plus its rounding error, so that noise never looks like a low point."""
        values, errors = self.program.values_and_errors(points, self.domain.blur(points))
        with np.errstate(all="ignore"):
            height = values[0] + 4 * errors[0]
            fine = np.isfinite(height) & (values[1:] > 4 * errors[1:]).all(axis=0)
        return np.where(fine, height, np.inf)

    def in_balls(self, point: Floats) -> float:
        """A second opinion on one height. Floats can underflow, and then a term is lost."""
        with ctx.workprec(128):
            return float(self.program.balls([arb(float(x)) for x in point])[0].upper())

    def descend(self, thorough: bool = False, known: float = np.inf) -> Lows:
        """Seeded, so the same landscape always gives the same lows.

        `known` is the height of a simple point. That is usually the lowest, and a proof then
        makes more search needless, so a quick search that does not get under it stops early.
        """
        domain, more = self.domain, 3 if thorough else 1
        rng = np.random.default_rng(more)
        u = domain.sample(rng, _SAMPLES * more)
        heights = self.heights(domain.points(u))
        starts = _spread_out(u, heights, _WALKERS * more)
        u, heights = u[:, starts], heights[starts]
        if len(starts) and len(domain.axes):
            u, heights = self._walk(rng, u, heights, _GLANCE)
            if thorough or len(domain.axes) > 6 or heights.min() < known:
                u, heights = self._walk(rng, u, heights, _ROUNDS * (2 if thorough else 1))
            if thorough:
                for k in np.argsort(heights, kind="stable")[:4]:
                    u[:, k], heights[k] = self._slide(u[:, k], heights[k])
        order = np.argsort(heights, kind="stable")
        return Lows(domain.points(u[:, order]), heights[order])

    def _walk(
        self, rng: np.random.Generator, u: Floats, heights: Floats, rounds: int
    ) -> tuple[Floats, Floats]:
        """All walkers at once try random steps of many sizes, and keep the best."""
        n, walkers = u.shape
        shape, everyone = (n, walkers, _TRIALS), np.arange(walkers)
        reach: Floats = np.full(walkers, 0.7)
        trend = np.zeros_like(u)
        for _ in range(rounds):
            sizes = reach[:, None] * np.exp(rng.normal(0, 1.0, shape[1:]))
            steps = rng.normal(0, 1, shape) * sizes * (rng.random(shape) < 0.7)
            steps[:, :, 0], steps[:, :, 1] = trend, 3 * trend
            steps[:, :, 2] = u * rng.uniform(0, 0.7, walkers) * (np.abs(u) > 2.5)  # outwards
            trials = np.where(np.abs(u[:, :, None]) < REACH, u[:, :, None] + steps, u[:, :, None])
            one, other = rng.integers(0, n, (2, walkers))
            trials[:, :, 3:6] = u[:, :, None]
            trials[one, everyone, 3] = np.copysign(REACH, u[one, everyone])  # onto a face
            trials[one, everyone, 4] = rng.normal(0, 3, walkers)  # and off it
            trials[one, everyone, 5] = u[other, everyone]
            moved, fine = self.domain.project(trials.reshape(n, -1), 7)
            found = np.where(fine, self.heights(self.domain.points(moved)), np.inf).reshape(
                shape[1:]
            )
            best = found.argmin(axis=1)
            better = found[everyone, best] < heights
            step = np.where(better, moved.reshape(shape)[:, everyone, best] - u, 0)
            length = np.abs(step).max(axis=0)
            reach = np.where(better, np.sqrt(reach * np.clip(length, reach / 4, 3)), reach * 0.45)
            trend = np.clip(0.6 * trend + step, -4, 4)
            u, heights = u + step, np.where(better, found[everyone, best], heights)
        return u, heights

    def _slide(self, u: Floats, height: float) -> tuple[Floats, float]:
        """Gradient descent, for the long narrow valleys that random steps crawl along."""
        from scipy.optimize import minimize

        domain, scale = self.domain, abs(height) + 1e-6

        def value(v: Floats) -> float:
            found = self.program.values(domain.points(v[:, None]))[0, 0] / scale
            return float(found) if np.isfinite(found) else 1e9

        def residuals(v: Floats) -> Any:
            return np.nan_to_num(domain.residuals(domain.points(v[:, None]))[:, 0])

        result = minimize(
            value,
            u,
            method="SLSQP",
            bounds=[(-REACH, REACH)] * len(u),
            constraints=[{"type": "eq", "fun": residuals}] if domain.equations else [],
            options={"maxiter": 60, "ftol": 1e-15},
        )
        moved, fine = domain.project(np.nan_to_num(result.x)[:, None], 8)
        lower = float(self.heights(domain.points(moved))[0])
        return (moved[:, 0], lower) if fine[0] and lower < height else (u, height)


def _spread_out(u: Floats, heights: Floats, count: int) -> list[int]:
    """The lowest points, half of them of moderate size, and none close to another."""
    chosen: list[int] = []
    moderate = ((np.abs(u) < 3.5) | (np.abs(u) == REACH)).all(axis=0)
    for allowed, most in ((moderate, count // 2), (True, count)):
        left = np.where(allowed, heights, np.inf)
        left[chosen] = np.inf
        while len(chosen) < most and len(left) and np.isfinite(left[best := int(left.argmin())]):
            chosen.append(best)
            left[np.abs(u - u[:, best : best + 1]).max(axis=0, initial=0) < 0.6] = np.inf
    return chosen
