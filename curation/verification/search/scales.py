"""Points at scales that floats cannot see: very far, or very near a place where something happens.

They are evaluated in ball arithmetic, so a failure by 10^-100 shows as plainly as one by 1.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product

import numpy as np
from flint import arb, ctx

from curation.records.verdicts import Point
from curation.statement.expr import PI, Expr, free_variables, is_met, number, substitute, walk
from curation.verification.checker.balls import ball, ball_sign
from curation.verification.checker.exact import ALLOWED_SIGNS
from curation.verification.search.charts import Chart, solutions
from curation.verification.search.domain import Axis, moderate_first
from curation.verification.search.points import ExactPoints
from curation.verification.search.program import Program, to_float
from curation.verification.search.survey import relative

_DIGITS = (2, 4, 7, 10, 13, 20, 40, 100, 400, 1000)
_DRIFT = (200, 450, 700)
_BITS = 4096
# The points that are tried, times the size of the formulas.
_WORK = 40_000
Free = dict[str, Expr]


def _ten(power: int) -> Expr:
    return number(10) ** power if power > 0 else number(1) / number(10) ** -power


class Scales:
    def __init__(self, points: ExactPoints, gap: Expr, tight: Sequence[Point] = ()) -> None:
        """`tight` are points where the gap is 0, or lowest."""
        self.points, self.domain, self.gap = points, points.domain, gap
        plain = self.domain.plain
        self.tight = [point for point in tight if point.keys() >= set(plain.variables)][:2]
        nodes = (node for h in plain.hypotheses for node in walk(h))
        self._comparisons = list(dict.fromkeys(n for n in nodes if n.op in ALLOWED_SIGNS))
        sides = [h.args[0] - h.args[1] for h in self._comparisons]
        self._program = Program([gap, relative(gap), *sides], self.domain.names)
        self._count = min(700, _WORK // sum(1 for f in (gap, *sides) for _ in walk(f)) + 20)

    def negative_points(self) -> Iterator[Point]:
        """Exact points that seem to be in the domain, where the gap is certainly below 0."""
        for chart in self.points.charts[:2]:
            for free in islice(self._trials(chart), self._count):
                if (values := self._at(chart, free)) and values[0] < 0:
                    own = self.domain.plain.variables
                    yield {name: substitute(chart.formulas[name], free) for name in own}

    def ordinary_points(self) -> int:
        """How many points with nothing special about them were evaluated, up to a few."""
        trials = ((c, free) for c in self.points.charts[:2] if c.free for free in self._ordinary(c))
        return sum(self._at(*trial) is not None for trial in trials)

    def drifting(self) -> str | None:
        """A variable at whose far end the gap still shrinks, as it may with a logarithm."""
        for chart in self.points.charts[:2]:
            for base in islice((f for f in self._ordinary(chart) if self._at(chart, f)), 1):
                for names, side in product([*zip(chart.free), chart.free], (-1, 1)):
                    far = ({n: self._far(n, base[n], side, k) for n in names} for k in _DRIFT)
                    shares = [found[1] for moved in far if (found := self._at(chart, base | moved))]
                    if len(shares) == len(_DRIFT) and (_shrinks_slowly(shares) or _fades(shares)):
                        return ", ".join(names)
        return None

    def _at(self, chart: Chart, free: Free) -> list[arb] | None:
        """The gap and its share of the terms' size, unless the point is seen to be outside."""
        with ctx.workprec(_BITS):
            point = chart.program.balls([ball(free[name]) for name in chart.free])
            if any(
                a.integer and not x.is_integer()
                for a, x in zip(self.domain.axes, point, strict=True)
            ):
                return None
            gap, share, *sides = self._program.balls(point)
        values = dict(zip(self._comparisons, sides, strict=True))
        inside = all(
            is_met(h, lambda c: _may_hold(c, values)) for h in self.domain.plain.hypotheses
        )
        return [gap, share] if inside and gap.is_finite() else None

    def _end(self, name: str, side: int, digits: int) -> Expr:
        axis = self.points.axes[name]
        end = axis.high if side > 0 else axis.low
        if end is None:
            return _ten(digits) if side > 0 else -_ten(digits)
        return end if axis.integer else end - _ten(-digits) if side > 0 else end + _ten(-digits)

    def _far(self, name: str, start: Expr, side: int, digits: int) -> Expr:
        """An angle goes out by whole turns, so that its swings do not look like a trend."""
        end, axis = self._end(name, side, digits), self.points.axes[name]
        turns = name in self.domain.angles and (axis.high if side > 0 else axis.low) is None
        return start + end * PI * 5040 if turns else end

    def _ordinary(self, chart: Chart) -> Iterator[Free]:
        """Random points, those of moderate size first."""
        u = self.domain.sample(np.random.default_rng(0), 60)
        for column in self.domain.points(moderate_first(u)).T[:24]:
            at = dict(zip(self.domain.names, column, strict=True))
            yield {name: number(Fraction(f"{at[name]:.5g}")) for name in chart.free}

    def _trials(self, chart: Chart) -> Iterator[Free]:
        """The plainest first, since the first to fail becomes the witness."""
        if not chart.free:
            return
        draw, axes = random.Random(0), [self.points.axes[name] for name in chart.free]
        tight = [{n: self._coordinate(n, point) for n in chart.free} for point in self.tight]
        ordinary = list(islice((f for f in self._ordinary(chart) if self._at(chart, f)), 8))
        marks = {axis.name: self._marks(axis) for axis in axes}
        plain = {axis.name: self.points.simple_values(axis)[0] for axis in axes}
        bases = [*tight, plain if self._at(chart, plain) or not ordinary else ordinary[0]]
        yield from (*bases, *ordinary)
        corners = product(*(marks[name] or [plain[name]] for name in chart.free))
        yield from (dict(zip(chart.free, c, strict=True)) for c in islice(corners, 30))

        def moves(name: str, base: Free, digits: int) -> list[Expr]:
            step = _ten(-digits)
            near = [x for at in (base[name], *marks[name]) for x in (at + step, at - step)]
            return [self._end(name, 1, digits), self._end(name, -1, digits), *near]

        # One coordinate at a time, for most of the work.
        single = [
            base | {name: value}
            for digits in _DIGITS
            for base in bases
            for name in chart.free[:6]
            for value in moves(name, base, digits)
        ]
        kept = draw.sample(range(len(single)), min(len(single), self._count * 2 // 3))
        yield from (single[k] for k in sorted(kept))
        while len(chart.free) > 1:
            base, digits, way = draw.choice(bases), draw.choice(_DIGITS), draw.randrange(4)
            trial = {}
            for name in chart.free:
                together = base[name] + _ten(-digits) * draw.randint(-3, 3)
                outwards = [draw.choice((base[name], self._end(name, s, digits))) for s in (-1, 1)]
                anyhow = draw.choice(moves(name, base, draw.choice((digits, *_DIGITS[:2]))))
                trial[name] = (together, *outwards, anyhow)[way]
            yield trial

    def _coordinate(self, name: str, point: Point) -> Expr:
        return point[name] if name in point else substitute(self.domain.slacks[name], point)

    def _marks(self, axis: Axis) -> list[Expr]:
        """Where a sum in this variable alone is 0: a kink, a pole, or a narrow bump."""
        sums = dict.fromkeys(
            node
            for node in walk(self.gap)
            if node.op in ("add", "var") and free_variables(node) == {axis.name}
        )
        roots = (root for node in islice(sums, 12) for root in solutions(node, axis.name))
        by_size = {to_float(root): root for root in roots}
        low, high = axis.ends
        return [root for size, root in by_size.items() if low < size < high][:5]


def _may_hold(condition: Expr, differences: dict[Expr, arb]) -> bool:
    """A ball around 0 counts as 0, as it must for an equation."""
    value = differences[condition]
    return value.is_finite() and (ball_sign(value) or 0) in ALLOWED_SIGNS[condition.op]


def _shrinks_slowly(shares: list[arb]) -> bool:
    """The steps of a power die away at once. Shares run up to 1, so they are compared as odds."""
    with ctx.workprec(_BITS):
        first, second, third = (share / (1 - share) for share in shares)
        step = first - second
        return bool(step > (1 + first) * 1e-12 and second - third > step * 1e-6)


def _fades(shares: list[arb]) -> bool:
    """Where terms cancel, the share falls like a power. Is there a slowly falling factor besides?

    A power of the logarithm never reaches 0, but 10 - ln ln x does, and falls more slowly.
    """
    if not all(share > 0 for share in shares):
        return False
    logs = [float(share.log()) for share in shares]
    span = (_DRIFT[1] - _DRIFT[0]) * math.log(10)
    power = Fraction((logs[2] - logs[1]) / span).limit_denominator(12)
    first, second = (
        (logs[k + 1] - logs[k] - power * span) / math.log(_DRIFT[k + 1] / _DRIFT[k]) for k in (0, 1)
    )
    # A power that was not recognised would make the second 1.84 times the first.
    return power < 0 and -0.9 < second < -1e-9 and second > 1.6 * first
