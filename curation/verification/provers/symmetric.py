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
            attempt.spend(len(core(goal)) / 30)
            try:
                goals = apply_rule(goal, {"rule": "uvw", **data})
            except Rejected:
                continue
            # The rule forgets conditions that move, and the goal may need them.
            concave = [g for g in goals[:-1][:1] if g.hypotheses is goal.hypotheses]
            if len(equations(goals[len(concave)])) < len(equations(goal)):
                continue
            if all(
                map(attempt.is_plausible, goals if constrained and not equations(goal) else concave)
            ):
                return attempt.step(goal, "uvw", **data)
    return None
