"""The uvw reduction."""

from __future__ import annotations

from itertools import combinations

from curation.verification.checker.errors import Rejected
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.proofs import apply_rule
from curation.verification.provers.attempt import Attempt
from curation.verification.provers.inspection import core, equations, side_conditions


def uvw(goal: Goal, attempt: Attempt) -> Step | None:
    if not 3 <= len(goal.variables) <= 5 or attempt.within("uvw"):
        return None
    degrees, algebra = core(goal).degrees(), goal.algebra
    constrained = equations(goal) or side_conditions(goal)
    for names in combinations(sorted(goal.variables), 3):
        if len({degrees[algebra.index(name)] for name in names}) > 1:
            continue
        for free in ([3], [2], [1], [2, 3]):
            data: Step = {"variables": list(names), "free": free}
            try:
                goals = apply_rule(goal, {"rule": "uvw", **data})
            except Rejected:
                continue
            # The rule forgets conditions that move, and the goal may need them.
            lost = constrained and len(equations(goals[-1])) < len(equations(goal))
            if not lost and (proof := attempt.step(goal, "uvw", **data)):
                return proof
    return None
