"""Interval subdivision, for goals with room to spare."""

from __future__ import annotations

import math

from curation.verification.checker.balls import as_fraction
from curation.verification.checker.errors import require
from curation.verification.checker.exact import ALLOWED_SIGNS
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.intervals import Box, compile_intervals, enclosing

SETTLED = "."


class Subdivision:
    def __init__(self, goal: Goal) -> None:
        self.names = sorted(goal.variables)
        self.strict = goal.strict
        self.target = compile_intervals(goal.target, self.names)
        self.conditions = [
            (compile_intervals(h.args[0] - h.args[1], self.names), ALLOWED_SIGNS[h.op])
            for h in goal.hypotheses
            if h.op in ALLOWED_SIGNS
        ]
        ranges = [goal.algebra.facts.ranges[goal.algebra.index(name)] for name in self.names]
        self.whole: Box = [
            (
                -math.inf if r.low is None else enclosing(as_fraction(r.low))[0],
                math.inf if r.high is None else enclosing(as_fraction(r.high))[1],
            )
            for r in ranges
        ]

    def is_proved(self, box: Box) -> bool:
        least = self.target(box)[0]
        if least > 0 or (least == 0 and not self.strict):
            return True
        for gap, allowed in self.conditions:
            low, high = gap(box)
            if (low > 0 and 1 not in allowed) or (high < 0 and -1 not in allowed):
                return True
        return False

    @staticmethod
    def halves(box: Box, axis: int) -> list[Box]:
        low, high = box[axis]
        if math.isinf(low) and math.isinf(high):
            middle = 0.0
        elif math.isinf(low) or math.isinf(high):
            middle = high - max(1.0, abs(high)) if math.isinf(low) else low + max(1.0, abs(low))
        else:
            middle = low / 2 + high / 2
        require(low < middle < high, "the box cannot be cut")
        return [[*box[:axis], part, *box[axis + 1 :]] for part in ((middle, high), (low, middle))]


def boxes(goal: Goal, step: Step) -> list[Goal]:
    """`cuts` has a character for each box, depth first: the axis to halve, or "." if settled."""
    division = Subdivision(goal)
    pending = [division.whole]
    for cut in step["cuts"]:
        require(pending, "there are more cuts than boxes")
        box = pending.pop()
        if cut == SETTLED:
            require(division.is_proved(box), "the target may be negative in a box")
        else:
            pending += division.halves(box, int(cut))
    require(not pending, "a box is left over")
    return []
