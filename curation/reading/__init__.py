"""Text to questions. Every word is accounted for, or the text is refused.

cleaning, lexer      characters -> tokens
clauses              tokens -> facts, cues and requests (formulas: conditions, terms)
placing, roles       which facts are given, and which are claimed
assembly             what each letter is -> questions, in canonical form
"""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from curation.reading import answers, limits
from curation.reading.assembly import assemble
from curation.reading.canonical import canonical
from curation.reading.clauses import clauses
from curation.reading.errors import Unreadable
from curation.reading.lexer import tokenize
from curation.reading.roles import tasks
from curation.reading.tokens import Cursor
from curation.records import Domain
from curation.statement.model import Answer, Question
from curation.statement.prose import RELATION_CLOSING, question_text

__all__ = ["Unreadable", "canonical", "meaning", "read", "read_answer", "reads_back"]


def _cursor(text: str) -> Cursor:
    if len(text) > limits.MOST_CHARACTERS:
        span = (limits.MOST_CHARACTERS, len(text))
        raise limits.too_large("number of characters", limits.MOST_CHARACTERS, span)
    return Cursor(text, tokenize(text))


def read(text: str, *, default_domain: Domain | None = None) -> tuple[Question, ...]:
    """The questions that a problem asks: several for a chain, or for a problem in parts."""
    # The grammar skips these words too, but that is half of the time that an item takes to read.
    cursor = _cursor(text.removesuffix(RELATION_CLOSING))
    items, remarks = clauses(cursor)
    found = tasks(cursor, items, remarks)
    return tuple(q for task in found for q in assemble(cursor, task, remarks, default_domain))


def read_answer(text: str, question: Question) -> Answer:
    """A source's answer: an option for a relation or a proof, otherwise the constant."""
    if question.kind in ("relation", "proof"):
        return _option(text)
    return answers.constant(_cursor(text), question)


@lru_cache(maxsize=64)
def _option(text: str) -> Answer:
    return answers.option(_cursor(text))


def reads_back(question: Question) -> bool:
    """Whether the question's published text says exactly that question."""
    try:
        readings = read(question_text(question))
    except Unreadable:
        return False
    return list(map(meaning, readings)) == [meaning(question)]


def meaning(question: Question) -> Question:
    """Equal for questions that ask the same, however they came to be read so."""
    statement = question.statement
    if question.constant is None:  # Only a constant can depend on a given variable.
        variables = tuple(replace(v, given=False) for v in statement.variables)
        statement = replace(statement, variables=variables)
    return canonical(replace(question, statement=statement, assumptions=(), assumed_real=()))
