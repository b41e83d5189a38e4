"""The verifier's one entry point."""

from __future__ import annotations

from dataclasses import replace

from curation.records.verdicts import Budget, Verdict
from curation.statement.expr import Expr, compare, number, var
from curation.statement.ground import GroundingError
from curation.statement.model import Answer, Question
from curation.verification.checker.errors import Rejected
from curation.verification.checker.replay import recheck
from curation.verification.judging.bound import judge_bound
from curation.verification.judging.common import Judge
from curation.verification.judging.relation import judge_proof, judge_relation

_DEFAULT_BUDGET = Budget()


def verify(
    question: Question, answer: Answer | None = None, budget: Budget = _DEFAULT_BUDGET
) -> Verdict:
    """Find the question's answer, and compare the given one with it.

    It forks short-lived children, and has no limit on time of its own: see `workers`.
    """
    verdict = _judged(Judge(question, budget), answer)
    if question.assumed_real and verdict.verdict in ("wrong", "ill_posed"):
        meant = _judged(Judge(_over_positives(question), budget), answer)
        if meant.verdict == "confirmed" and (answer is not None or question.kind == "proof"):
            holds = "seems to hold" if meant.evidence == "numeric" else "holds"
            hint = f"No domain is given, so reals were assumed. It {holds} for positive numbers."
            certificate = {**(verdict.certificate or {}), "verdict": "wrong"}
            outcome, message = recheck(question, certificate).verdict, f"{verdict.message} {hint}"
            return replace(verdict, verdict=outcome, message=message, certificate=certificate)
    return verdict


def _judged(judge: Judge, answer: Answer | None) -> Verdict:
    kind = judge.question.kind
    try:
        if collapsed := judge.with_one_point():
            return collapsed
        if kind == "proof":
            return judge_proof(judge)
        if kind == "relation" and not isinstance(answer, Expr):
            return judge_relation(judge, answer)
        if kind != "relation" and not isinstance(answer, str):
            return judge_bound(judge, answer)
    except (Rejected, GroundingError) as error:
        return judge.undecided("beyond_reach", f"It could not be checked: {error}.")
    raise TypeError(f"{answer!r} is no answer to a {kind} question")


def _over_positives(question: Question) -> Question:
    """What an author who left out the domain most likely meant."""
    statement, conditions = question.statement, []
    sequences = {sequence.name: sequence for sequence in statement.sequences}
    for name in question.assumed_real:
        if sequence := sequences.get(name):
            each = compare(Expr("entry", (var("index"),), name), ">", 0)
            conditions.append(Expr("all", (number(sequence.first), sequence.last, each), "index"))
        else:
            conditions.append(compare(var(name), ">", 0))
    positive = replace(statement, hypotheses=(*statement.hypotheses, *conditions))
    return replace(question, statement=positive)
