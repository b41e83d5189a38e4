"""Verdicts on variants that follow from the source's verdict. The checker replays each.

The source's proof is reused, so no search is repeated, and a hard claim is not proved twice.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from curation.deriving.constants import signed_terms, signed_total
from curation.records.items import Finding, asked
from curation.records.verdicts import Budget, Point
from curation.statement.codec import to_json
from curation.statement.expr import ZERO, Expr, free_variables, walk
from curation.statement.ground import size_parameters
from curation.statement.model import OPTION_RELATIONS, Option, Question
from curation.verification.checker.errors import require
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.obligations import gap, plain_at
from curation.verification.checker.openings import general_goal
from curation.verification.judging.common import Judge
from curation.verification.judging.validity import Holding
from curation.verification.provers import strategy

MIRRORED_OPTIONS: dict[Option, Option] = {
    "A": "B",
    "B": "A",
    "C": "C",
    "D": "E",
    "E": "D",
    "F": "F",
}


def swapped_question(source: Question) -> Question:
    statement = source.statement
    return replace(
        asked(source), statement=replace(statement, left=statement.right, right=statement.left)
    )


def swapped(source: Finding, budget: Budget) -> Finding:
    """Raises `Rejected` if the proofs do not carry over."""
    verdict = source.verdict
    assert verdict.relation and verdict.certificate
    points = {"above": verdict.below, "equality": verdict.equality, "below": verdict.above}
    question, proofs = swapped_question(source.question), verdict.certificate["holds"][::-1]
    classical = verdict.certificate.get("classical", [])[::-1]
    return _certified(
        question, MIRRORED_OPTIONS[verdict.relation], points, proofs, budget, classical
    )


def loosened(source: Finding, question: Question, step: Expr, budget: Budget) -> Finding:
    """`question` has the source's weak inequality with a gap that the strict `step` widens.

    Raises `Rejected` if that step is not proved.
    """
    verdict, relation = source.verdict, step.op
    assert verdict.relation and verdict.certificate
    statement = question.statement
    room = _difference(*(step.args if relation == ">" else step.args[::-1]))
    proof: Step | None = None
    (own,) = verdict.certificate["holds"]
    if own and own["rule"] == "general":
        # The source's gap is >= 0, and leaves the room.
        known = general_goal(source.question.statement, OPTION_RELATIONS[verdict.relation]).target
        goal = general_goal(statement, relation)
        rest = goal.target - known
        wider = strategy.prove_general(goal.showing(rest, True), budget)
        require(wider, "the new constant is not seen to widen the gap")
        fields = to_json({"larger": known, "smaller": ZERO, "rest": rest})
        comparison = {
            "rule": "theorem",
            "name": "comparison",
            **fields,
            "then": [*own["then"], wider],
        }
        proof = {"rule": "general", "then": [comparison]}
    elif sizes := size_parameters(statement):
        # The source has no proof to add to, so this variant too has only numeric evidence.
        require(_is_about(room, sizes), "the step depends on the unknowns")
        hypotheses = tuple(h for h in statement.hypotheses if _is_about(h, sizes))
        _proved(Goal(hypotheses, room, strict=True), budget)
    else:
        # The new gap is the room, which is > 0, plus the source's gap, plus nothing.
        known = gap(plain_at(source.question.statement, {}), OPTION_RELATIONS[verdict.relation])
        plain = plain_at(replace(statement, left=room), {})
        then = [own, {"rule": "evident"}]
        proof = {"rule": "margin", "margin": to_json(plain.left)}
        proof["then"] = [
            _proved(Goal(plain.hypotheses, plain.left, strict=True), budget),
            {"rule": "parts", "parts": [to_json(known)], "then": then},
        ]
    points = {"above" if relation == ">" else "below": verdict.equality}
    return _certified(question, "E" if relation == ">" else "D", points, [proof], budget)


def _difference(larger: Expr, smaller: Expr) -> Expr:
    """Without the terms that the two share."""
    added, taken = signed_terms(larger), []
    for sign, term in signed_terms(smaller):
        if (sign, term) in added:
            added.remove((sign, term))
        else:
            taken.append((-sign, term))
    return signed_total(added + taken)


def _is_about(expr: Expr, names: tuple[str, ...]) -> bool:
    plain = all(node.op not in ("entry", "all", "sum", "prod") for node in walk(expr))
    return plain and free_variables(expr) <= set(names)


def _proved(goal: Goal, budget: Budget) -> Step:
    proof = strategy.prove(goal, [], budget, quick=True).proof
    require(proof is not None, "the new constant is not seen to widen the gap")
    assert proof
    return proof


def _certified(
    question: Question,
    option: Option,
    points: dict[str, Point | None],
    proofs: list[Step | None],
    budget: Budget,
    classical: Sequence[Step | None] = (),
) -> Finding:
    found: dict[str, Any] = {name: point for name, point in points.items() if point is not None}
    inside = next(iter(found.values()))
    found["relation"] = option
    verdict = Judge(question, budget).certified(
        question.statement,
        inside,
        f"({option}) follows from the verdict on its source.",
        found | ({"classical": classical} if classical else {}),
        [Holding(proof) for proof in proofs],
        (),
        **found,
    )
    return Finding(question, verdict)
