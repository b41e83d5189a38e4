"""What the checker takes for granted, made part of the question that an item asks."""

from __future__ import annotations

from dataclasses import replace

from curation.records.items import asked
from curation.statement.expr import ZERO, compare, var
from curation.statement.model import Question
from curation.verification.checker.obligations import assumed_positive


def spelled_out(verified: Question) -> Question:
    """What an item asks. The checker takes a constant in a denominator to be positive: say so."""
    question, statement = asked(verified), verified.statement
    positive = compare(var(question.constant or ""), ">", ZERO)
    if not question.constant or positive in statement.hypotheses or not assumed_positive(question):
        return question
    return replace(
        question, statement=replace(statement, hypotheses=(*statement.hypotheses, positive))
    )
