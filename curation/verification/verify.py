"""The verifier's one entry point."""

from __future__ import annotations

from curation.statement.expr import Expr
from curation.statement.ground import GroundingError
from curation.statement.model import Answer, Question
from curation.verification.checker.errors import Rejected
from curation.verification.judging.bound import judge_bound
from curation.verification.judging.common import Judge
from curation.verification.judging.relation import judge_proof, judge_relation
from curation.verification.verdict import Budget, Verdict

_DEFAULT_BUDGET = Budget()


def verify(
    question: Question, answer: Answer | None = None, budget: Budget = _DEFAULT_BUDGET
) -> Verdict:
    """Find the question's answer, and compare the given one with it.

    It forks short-lived children, and has no limit on time of its own: see `workers`.
    """
    judge = Judge(question, budget)
    try:
        if question.kind == "proof":
            return judge_proof(judge)
        if answer is not None and isinstance(answer, Expr) == (question.kind == "relation"):
            raise TypeError(f"{answer!r} is no answer to a {question.kind} question")
        if isinstance(answer, Expr) or question.kind != "relation":
            return judge_bound(judge, answer if isinstance(answer, Expr) else None)
        return judge_relation(judge, answer)
    except (Rejected, GroundingError) as error:
        return judge.undecided("beyond_reach", f"It could not be checked: {error}.")
