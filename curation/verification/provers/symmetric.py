"""The uvw reduction."""

from __future__ import annotations

from itertools import combinations, pairwise

from curation.verification.checker.errors import Rejected
from curation.verification.checker.facts import Poly
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.proofs import apply_rule
from curation.verification.provers.attempt import Attempt
from curation.verification.provers.inspection import core, equations, side_conditions

_MOST_TERMS = 700


def uvw(goal: Goal, attempt: Attempt) -> Step | None:
    if not 3 <= len(goal.variables) <= 5 or attempt.within("uvw"):
        return None
    target, algebra = core(goal), goal.algebra
    constrained = equations(goal) or side_conditions(goal)
    for names in combinations(sorted(goal.variables), 3) if len(target) <= _MOST_TERMS else ():
        if not _is_symmetric(target, [algebra.index(name) for name in names]):
            continue
        for free in ([3], [2], [1], [2, 3]):
            data: Step = {"variables": list(names), "free": free}
            attempt.spend(len(target) / 10)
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


def _is_symmetric(poly: Poly, positions: list[int]) -> bool:
    """A quick test, to spare the rule's own costly one."""
    x = poly.context().gens()
    swaps = ({j: k, k: j} for j, k in pairwise(positions))
    return all(poly.compose(*(x[s.get(i, i)] for i in range(len(x)))) == poly for s in swaps)
