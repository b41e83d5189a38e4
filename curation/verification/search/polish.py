"""Turn a low point in floats into an exact one, through Newton's method at many digits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np
from flint import arb, arb_mat, ctx

from curation.statement.expr import PI, Expr, number
from curation.verification.checker.balls import ball
from curation.verification.search.constants import recognise, recognise_angle
from curation.verification.search.domain import Axis, Domain
from curation.verification.search.program import Floats, Program, to_float

PRECISION, GOOD_BITS = 1400, 330
Pins = dict[int, Expr]  # exact values, by coordinate


def simple_near(x: float, most: int, of_pi: bool = False) -> Expr:
    if of_pi:
        return number(Fraction(x / np.pi).limit_denominator(most)) * PI
    return number(Fraction(x).limit_denominator(most))


def nearest_end(axis: Axis, x: float, within: float) -> Expr | None:
    for end, value in zip((axis.low, axis.high), axis.ends, strict=True):
        if end is not None and abs(x - value) < within:
            return end
    return None


class Polisher:
    """Works on the closure of the domain. Its caller sees to whether a point is inside."""

    def __init__(self, domain: Domain, objective: Expr, scale_free: bool) -> None:
        self.domain, self.scale_free = domain, scale_free
        self.program = Program([objective, *domain.equations], domain.names)

    def exact_points(self, start: Floats) -> Iterator[tuple[list[Expr], arb]]:
        """Exact points near `start` where the objective is stationary on a face, with its value."""
        seen: list[Pins] = []
        for within in (1e-7, 1e-3):
            pins = self._pins(start, within)
            if pins not in seen and np.abs(start).max() < 1e5:
                seen.append(pins)
                with ctx.workprec(PRECISION):
                    found = self._rounded(start, pins) or self._recognised(start, pins)
                if found:
                    yield found

    def _pins(self, start: Floats, within: float) -> Pins:
        pins = {}
        for k, axis in enumerate(self.domain.axes):
            if axis.integer:
                pins[k] = number(round(start[k]))
            elif (end := nearest_end(axis, start[k], within)) is not None:
                pins[k] = end
        largest = int(np.abs(start[: len(self.domain.plain.variables)]).argmax())
        if self.scale_free and largest not in pins:
            pins[largest] = simple_near(start[largest], 1)
        return pins

    def _rounded(self, start: Floats, pins: Pins) -> tuple[list[Expr], arb] | None:
        """Most low points are rational, and rounding also finds those too flat for Newton."""
        tried = []
        for most in (1, 2, 3, 4, 6, 12, 40):
            point = [pins.get(k) or simple_near(x, most) for k, x in enumerate(start)]
            near = np.abs([to_float(v) for v in point] - start) <= 0.05 * np.abs(start) + 0.01
            if point not in tried and near.all():
                tried.append(point)
                values = [ball(value) for value in point]
                value, *misses = self.program.balls(values)
                if (
                    value.is_finite()
                    and all(map(_is_tiny, misses))
                    and self._is_still(values, pins)
                ):
                    return point, value
        return None

    def _is_still(self, point: list[arb], pins: Pins) -> bool:
        """No step along a coordinate, put back on the equations, lowers the objective."""
        moving = [k for k in range(len(point)) if k not in pins]
        here = self.program.balls(point)
        step = arb(2) ** -100
        sides = [[self.program.balls(_shifted(point, k, s)) for k in moving] for s in (step, -step)]
        if not all(value.is_finite() for side in sides for row in side for value in row):
            return True  # at the edge of a radical
        ahead, behind = (
            np.array([[float((v - h) / step) for v, h in zip(r, here, strict=True)] for r in side])
            for side in sides
        )
        if not moving or np.abs(ahead + behind).max() > 1e-6:
            return True  # at a corner, or on a kink
        slope, normals = ahead[:, 0], ahead[:, 1:]
        left = slope - normals @ np.linalg.lstsq(normals, slope)[0]
        return bool(np.abs(left).max() <= 1e-13 * np.abs(slope).max() + 1e-25)

    def _recognise(self, k: int, x: arb) -> Expr | None:
        angle = self.domain.names[k] in self.domain.angles
        return recognise(x, GOOD_BITS) or (recognise_angle(x, GOOD_BITS) if angle else None)

    def _recognised(self, start: Floats, pins: Pins) -> tuple[list[Expr], arb] | None:
        point = self.newton([arb(float(x)) for x in start], pins)
        for _ in range(len(start)):
            if point is None:
                return None
            value = self.program.balls(point)[0]
            exact = [pins.get(k) or self._recognise(k, x) for k, x in enumerate(point)]
            if None not in exact:
                return [v for v in exact if v], value
            # The low points may form a curve. Then any simple value of a coordinate will do.
            k = exact.index(None)
            for most in (1, 4, 30):
                pinned = {**pins, k: simple_near(float(point[k]), most)}
                moved = self.newton(point, pinned)
                if moved and _is_tiny(self.program.balls(moved)[0] - value):
                    point, pins = moved, pinned
                    break
            else:
                return None
        return None

    def newton(self, start: Sequence[arb], pins: Pins, feasible: bool = False) -> list[arb] | None:
        """Solve Lagrange's equations or, if only a `feasible` point is wanted, the domain's."""
        point = [ball(pins[k]).mid() if k in pins else x for k, x in enumerate(start)]
        moving = [k for k in range(len(point)) if k not in pins]
        count, h = len(self.domain.equations), arb(2) ** -400
        weights = [arb(not feasible)] + [arb(0)] * count
        last = arb(1e9)
        for turn in range(16):
            here = self.program.balls(point)
            ahead = [self.program.balls(_shifted(point, k, h)) for k in moving]
            if not all(v.is_finite() for row in (here, *ahead) for v in row):
                return None
            slopes = [
                [((a - b) / h).mid() for a, b in zip(row, here, strict=True)] for row in ahead
            ]
            if turn == 0 and count and moving and not feasible:
                table = np.array([[float(v) for v in row] for row in slopes])
                weights[1:] = [
                    arb(float(w)) for w in np.linalg.lstsq(table[:, 1:], -table[:, 0])[0]
                ]
            pulls = [_dot(weights, row) for row in slopes]
            miss = max((abs(v).mid() for v in (*pulls, *here[1:])), default=arb(0))
            if miss < arb(2) ** -(GOOD_BITS + 30):
                return point
            if not moving or (turn > 4 and miss > last / 8):
                return None
            last = miss

            size = len(moving)
            matrix = arb_mat(size + count, size + count)
            for i, k in enumerate(moving):
                for j in range(i + 1 if not feasible else 0):
                    both = self.program.balls(_shifted(_shifted(point, k, h), moving[j], h))
                    bend = sum(
                        sign * _dot(weights, row)
                        for sign, row in ((1, both), (-1, ahead[i]), (-1, ahead[j]), (1, here))
                    )
                    matrix[i, j] = matrix[j, i] = (bend / h / h).mid()
                # Damping that fades with the miss lets it settle on a curve of low points.
                matrix[i, i] += 1 if feasible else min(miss, arb(1e-3))
                for e in range(count):
                    matrix[i, size + e] = matrix[size + e, i] = slopes[i][1 + e]
                    matrix[size + e, size + e] = -miss * miss * 1e-9
            try:
                move = matrix.mid().solve(
                    arb_mat([[v.mid()] for v in (*pulls, *here[1:])]), algorithm="approx"
                )
            except ZeroDivisionError:
                return None
            for i, k in enumerate(moving):
                point[k] = (point[k] - move[i, 0]).mid()
            if not feasible:
                weights[1:] = [(w - move[size + e, 0]).mid() for e, w in enumerate(weights[1:])]
        return None


def _shifted(point: Sequence[arb], k: int, step: arb) -> list[arb]:
    return [x + step if j == k else x for j, x in enumerate(point)]


def _dot(weights: Sequence[arb], values: Sequence[arb]) -> arb:
    return sum((w * v for w, v in zip(weights, values, strict=True)), arb(0))


def _is_tiny(value: arb) -> bool:
    return bool(abs(value) < arb(2) ** -GOOD_BITS)
