"""Ask z3. Its "no counterexample" is `solver` evidence; its counterexample is only a lead."""

from __future__ import annotations

from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.proofs import SOLVER_RULE
from curation.verification.provers.attempt import Attempt
from curation.verification.provers.solver import solve


def z3_solver(goal: Goal, attempt: Attempt) -> Step | None:
    answer = solve(goal, attempt.reach)
    if isinstance(answer, dict):
        attempt.leads.append(answer)
    return {"rule": SOLVER_RULE} if answer is True else None
