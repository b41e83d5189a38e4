"""A domain in the form that search wants: a box, and equations.

Each inequality that is not a plain bound gets a slack coordinate and an equation. Then a
curved boundary is a face of the box like any other. Search moves in logarithms of the distance
to the box's ends, so that 0 and infinity are a short walk away.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from curation.statement.expr import (
    MIRRORED,
    TRIGONOMETRIC,
    ZERO,
    Expr,
    call,
    free_variables,
    operands,
    total,
    var,
    walk,
)
from curation.statement.ground import Plain
from curation.verification.checker.algebra import existence_conditions
from curation.verification.checker.shape import degree
from curation.verification.search.program import Floats, Program, to_float

REACH = 28.0  # how far a logarithm may go; at a closed end, that far is the end itself
_TOLERANCE = 2e-14
Mask = NDArray[np.bool_]


@dataclass
class Axis:
    name: str
    integer: bool = False
    low: Expr | None = None
    high: Expr | None = None
    low_closed: bool = False
    high_closed: bool = False

    @cached_property
    def ends(self) -> tuple[float, float]:
        low = -np.inf if self.low is None else to_float(self.low)
        return low, np.inf if self.high is None else to_float(self.high)

    def position(self, u: Floats) -> Floats:
        low, high = self.ends
        x: Floats
        if self.low is None:
            x = np.sinh(u) if self.high is None else high - np.exp(-u)
        else:
            x = low + (np.exp(u) if self.high is None else (high - low) / (1 + np.exp(-u)))
        if self.low_closed:
            x = np.where(u <= -REACH, low, x)
        if self.high_closed:
            x = np.where(u >= REACH, high, x)
        return np.round(x) if self.integer else x

    def logarithm(self, x: Floats) -> Floats:
        low, high = self.ends
        if self.low is None and self.high is None:
            return np.arcsinh(x)
        above = 0.0 if self.low is None else np.log(np.maximum(x - low, 0))
        below = 0.0 if self.high is None else np.log(np.maximum(high - x, 0))
        return np.asarray(np.clip(above - below, -REACH, REACH))

    def contains(self, x: Floats, slip: Floats | float = 0.0) -> Mask:
        low, high = self.ends
        slip = np.minimum(slip, 1e100)
        inside = x >= low - slip if self.low_closed else x > low + slip
        inside &= x <= high + slip if self.high_closed else x < high - slip
        return inside & (x == np.round(x)) if self.integer else inside


def terms_of(expr: Expr) -> list[Expr]:
    """The summands, with their signs."""
    if expr.op == "add":
        return [term for arg in expr.args for term in terms_of(arg)]
    if expr.op == "neg":
        return [t.args[0] if t.op == "neg" else -t for t in terms_of(expr.args[0])]
    return [] if expr == ZERO else [expr]


class Domain:
    def __init__(self, plain: Plain) -> None:
        self.plain = plain
        self.axes = [Axis(name, name in plain.integers) for name in plain.variables]
        self.equations: list[Expr] = []  # each is 0 on the domain
        self.slacks: dict[str, Expr] = {}
        self._filters: list[Expr] = []
        for condition in dict.fromkeys(plain.hypotheses):
            if not self._take_as_bound(condition):
                self._filters.append(condition)
        edges = [c for c in existence_conditions(plain.left - plain.right) if c.op == ">="]
        for condition in self._filters[:] + [c for c in dict.fromkeys(edges) if self._bites(c)]:
            # Newton's method cannot follow the many kinks of a long minimum or maximum.
            kinked = any(n.op in ("min", "max") and len(n.args) > 3 for n in walk(condition))
            smooth = condition.op == "=" or (condition.op not in ("or", "and", "!=") and not kinked)
            if smooth and free_variables(condition):
                self._filters = [other for other in self._filters if other != condition]
                self._take_as_equation(condition)
        self.names = [axis.name for axis in self.axes]
        turning = (node for node in walk(plain.left - plain.right) if node.op in TRIGONOMETRIC)
        self.angles = frozenset().union(*map(free_variables, turning))
        self.scale_free = not plain.integers and all(
            degree(h) is not None for h in plain.hypotheses
        )
        sizes = [total(call("abs", t) for t in terms_of(e)) for e in self.equations]
        self._balance = Program([*self.equations, *sizes], self.names)
        self._lone = np.array([len(terms_of(e)) == 1 for e in self.equations])[:, None]
        self._gaps = list(dict.fromkeys(g for c in self._filters for g in operands(c, "and", "or")))
        self._gap_values = Program([g.args[0] - g.args[1] for g in self._gaps], self.names)

    def _take_as_bound(self, condition: Expr) -> bool:
        if condition.op not in ("<", "<=", ">", ">="):
            return False
        for (side, end), relation in (
            (condition.args, condition.op),
            (condition.args[::-1], MIRRORED[condition.op]),
        ):
            if side.op == "var" and not free_variables(end):
                axis = next(axis for axis in self.axes if axis.name == side.name)
                which, direction = ("low", 1) if ">" in relation else ("high", -1)
                old = getattr(axis, which)
                gain = 1.0 if old is None else direction * (to_float(end) - to_float(old))
                if gain > 0 or (gain == 0 and "=" not in relation):
                    setattr(axis, which, end)
                    setattr(axis, f"{which}_closed", "=" in relation)
                return True
        return False

    def _bites(self, condition: Expr) -> bool:
        """Whether a radicand is negative somewhere in the box."""
        axes = [axis for axis in self.axes if axis.name not in self.slacks]
        u = np.random.default_rng(0).normal(0, 2, (len(axes), 200))
        points = np.array([axis.position(row) for axis, row in zip(axes, u, strict=True)])
        if not free_variables(condition) or not free_variables(condition) <= {a.name for a in axes}:
            return False
        return bool((Program(condition.args[:1], [a.name for a in axes]).values(points) < 0).any())

    def _take_as_equation(self, condition: Expr) -> None:
        left, right = condition.args[::-1] if "<" in condition.op else condition.args
        if condition.op == "=":
            self.equations.append(left - right)
            return
        slack = Axis(f"slack {len(self.slacks)}", low=ZERO, low_closed="=" in condition.op)
        self.axes.append(slack)
        self.slacks[slack.name] = left - right
        self.equations.append(left - right - var(slack.name))

    def blur(self, points: Floats) -> Floats:
        """How far the coordinates may be from those of a point that solves the equations."""
        sizes = np.abs(points)
        if not self.equations:
            return np.zeros_like(sizes)
        # Around 0, a coordinate with no ends is only as exact as the largest one.
        endless = np.array([axis.low is None and axis.high is None for axis in self.axes])
        return np.asarray(4 * _TOLERANCE * np.where(endless[:, None], sizes.max(axis=0), sizes))

    def points(self, u: Floats) -> Floats:
        with np.errstate(all="ignore"):
            rows = [axis.position(row) for axis, row in zip(self.axes, u, strict=True)]
        return np.array(rows).reshape(u.shape)

    def logarithms(self, points: Floats) -> Floats:
        with np.errstate(all="ignore"):
            rows = [axis.logarithm(row) for axis, row in zip(self.axes, points, strict=True)]
        return np.array(rows).reshape(points.shape)

    def admits(self, points: Floats, slips: Floats | None = None) -> Mask:
        """Whether points that satisfy the equations satisfy all else."""
        inside = np.ones(points.shape[1], dtype=bool)
        for k, axis in enumerate(self.axes):
            inside &= axis.contains(points[k], 0.0 if slips is None else slips[k])
        if self._filters:
            gaps = dict(zip(self._gaps, self._gap_values.values(points), strict=True))
            for condition in self._filters:
                inside &= _holds(condition, gaps)
        return inside

    def residuals(self, points: Floats) -> Floats:
        """Half the logarithm of (positive terms / negative terms), for each equation."""
        value, size = np.split(self._balance.values(points), 2)
        with np.errstate(all="ignore"):
            balance = np.where(value == 0, 0, value / (size + self._lone))
            return np.asarray(np.arctanh(np.clip(balance, -1 + 1e-16, 1 - 1e-16)))

    def project(self, u: Floats, steps: int) -> tuple[Floats, Mask]:
        """Newton's method towards the equations. Coordinates on a face stay there."""
        u = np.clip(u, -REACH, REACH)
        n, count = u.shape
        done = np.full(count, not self.equations)
        active = np.flatnonzero(~done)
        nudges = np.concatenate([np.zeros((n, 1)), 1e-7 * np.eye(n)], axis=1)[:, :, None]
        for _ in range(steps):
            if not len(active):
                break
            here = u[:, active]
            around = (here[:, None, :] + nudges).reshape(n, -1)
            found: Floats = self.residuals(self.points(around)).reshape(-1, n + 1, len(active))
            miss = np.abs(found[:, 0]).max(axis=0)
            # Where an equation is flat, a tiny miss does not mean that a solution is near.
            steep = np.abs(found[:, 1:] - found[:, :1]).max(axis=1).min(axis=0) > 1e-13
            done[active] = (miss < _TOLERANCE) & steep
            going = (miss >= _TOLERANCE) & np.isfinite(found).all(axis=(0, 1))
            active, here, found = active[going], here[:, going], found[:, :, going]
            slopes = (found[:, 1:] - found[:, :1]) * 1e7 * (np.abs(here) < REACH)
            move = _shortest_move(slopes, found[:, 0])
            move /= np.maximum(1, np.abs(move).max(axis=0, initial=0) / 5)
            u[:, active] = np.clip(here - move, -REACH, REACH)
        return u, done & self.admits(self.points(u))

    def sample(self, rng: np.random.Generator, count: int) -> Floats:
        """Logarithms of points of the domain: at all scales, on faces, and with ties."""
        n = len(self.axes)
        spread = rng.choice([0.4, 1.0, 1.0, 2.5, 7.0], count)
        u = rng.normal(0, 1, (n, count)) * spread + rng.normal(0, 1, count) * rng.integers(
            0, 2, count
        )
        for k, axis in enumerate(self.axes):
            tied = rng.random(count) < 0.15
            u[k, tied] = u[rng.integers(0, n, count), np.arange(count)][tied]
            for closed, end in ((axis.low_closed, -REACH), (axis.high_closed, REACH)):
                u[k, rng.random(count) < (0.12 if closed else 0)] = end
        u, fine = self.project(u, 24)
        return u[:, fine]


def moderate_first(u: Floats) -> Floats:
    """Logarithms of points, by size. Only a stable sort orders ties alike on every processor."""
    return u[:, np.argsort(np.abs(u).max(axis=0, initial=0), kind="stable")]


def _shortest_move(slopes: Floats, misses: Floats) -> Floats:
    """The least x with slopes x = misses. Slopes go by equation, coordinate and point.

    Not through BLAS: its last bits vary with the processor, and a walk magnifies them until
    another of several equally low points is found.
    """
    size = len(misses)
    # The order of this sum shows in released rows, by which of several symmetric points is named.
    gram = sum(slopes[:, None, k] * slopes[:, k] for k in reversed(range(slopes.shape[1])))
    gram += np.eye(size)[:, :, None] * (1e-20 + 1e-13 * np.trace(gram))
    rows = np.concatenate([gram, misses[:, None]], axis=1)
    with np.errstate(all="ignore"):
        for k in range(size):  # Gauss-Jordan. A positive definite matrix needs no pivoting.
            pivot = rows[k] / rows[k, k]
            rows -= rows[:, k, None] * pivot
            rows[k] = pivot
        return np.asarray((slopes * rows[:, -1, None]).sum(axis=0))


def _holds(condition: Expr, gaps: dict[Expr, Floats]) -> Mask:
    if condition.op in ("and", "or"):
        parts = np.array([_holds(arg, gaps) for arg in condition.args])
        return np.asarray(parts.all(axis=0) if condition.op == "and" else parts.any(axis=0))
    gap = gaps[condition]
    sides = {"<": gap < 0, "=": gap == 0, ">": gap > 0}
    wanted = "<>" if condition.op == "!=" else condition.op
    return np.asarray(np.any([sides[symbol] for symbol in wanted], axis=0))
