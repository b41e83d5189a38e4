"""The verifier's one entry point."""

from __future__ import annotations

from dataclasses import replace

from curation.records.verdicts import Budget, Verdict
from curation.statement.expr import WEAK, Expr, compare, number, var
from curation.statement.ground import GroundingError
from curation.statement.model import Answer, Question
from curation.verification.checker.errors import Rejected
from curation.verification.checker.replay import recheck
from curation.verification.judging.bound import judge_bound
from curation.verification.judging.common import Judge
from curation.verification.judging.relation import judge_proof, judge_relation
from curation.verification.search.instances import instances

_DEFAULT_BUDGET = Budget()


def verify(
    question: Question, answer: Answer | None = None, budget: Budget = _DEFAULT_BUDGET
) -> Verdict:
    """Find the question's answer, and compare the given one with it.

    It forks short-lived children, and has no limit on time of its own: see `workers`.
    """
    verdict = _judged(Judge(question, budget), answer)
    if not question.assumed_real or verdict.verdict not in ("wrong", "ill_posed"):
        return verdict
    positive = _over_positives(question)
    meant = _judged(Judge(positive, budget), answer)
    if meant.verdict != "confirmed":
        return verdict
    is_claim = answer is not None or question.kind == "proof"
    if is_claim:
        certificate = {**(verdict.certificate or {}), "verdict": "wrong"}
        outcome = recheck(question, certificate).verdict
        verdict = replace(verdict, verdict=outcome, certificate=certificate)
    if _says_nothing(positive, meant):
        return verdict
    sure, unsure = ("holds", "hold") if is_claim else ("has an answer", "have an answer")
    does = f"seems to {unsure}" if meant.evidence == "numeric" else sure
    hint = (
        f"No domain is given, so reals were assumed. It {does} for positive numbers: "
        "say so, or set `default_domain: positive` for its source."
    )
    return replace(verdict, message=f"{verdict.message} {hint}")


def _says_nothing(question: Question, verdict: Verdict) -> bool:
    """An inequality that is an identity, or true by the signs of its terms, was not meant."""
    if question.kind != "proof" or question.relation not in WEAK:
        return False
    # A shortfall is a share of the size of the terms, and so is 1 where none opposes the others.
    shares = (case.shortfall(question.relation).least for case in instances(question.statement))
    return verdict.relation == "C" or min(shares, default=0) > 1 - 1e-9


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
