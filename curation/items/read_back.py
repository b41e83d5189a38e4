"""Whether an item's words, read afresh, say what was verified."""

from __future__ import annotations

from curation.reading import Unreadable, meaning, read, read_answer
from curation.statement.expr import Expr
from curation.statement.fingerprint import same_formula
from curation.statement.model import Answer, Question


def misreading(problem: str, answer: str, question: Question, expected: Answer) -> str | None:
    """How an item's texts fail to read back to `question` and `expected`, if they do."""
    try:
        readings = read(problem)
        if readings != (question,) and list(map(meaning, readings)) != [meaning(question)]:
            return "The text reads as another question than the one that was verified."
        found = read_answer(answer, readings[0])
    except Unreadable as error:
        return f"The text cannot be read back: {error.message}"
    if isinstance(found, Expr) and isinstance(expected, Expr) and same_formula(found, expected):
        return None
    return None if found == expected else "The answer is not the one that was verified."
