"""Text -> questions. Every word is accounted for, or the text is refused.

lexing       characters -> tokens
formulas     tokens -> terms
prose        tokens -> facts, cues and requests, with the account of each clause
roles        which facts are given, and which are claimed
resolution   what each letter is -> questions, in canonical form

Each imports only those before it. The package may import `sources` and the layers below it.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

from curation.reading import answers, limits
from curation.reading.canonical import canonical
from curation.reading.errors import Unreadable
from curation.reading.lexing import slips
from curation.reading.lexing.lexer import tokenize
from curation.reading.lexing.segments import with_segments_as_sides
from curation.reading.lexing.tokens import Cursor
from curation.reading.prose.account import Use, account
from curation.reading.prose.audit import audit
from curation.reading.prose.clauses import parse
from curation.reading.prose.facts import Cue
from curation.reading.resolution.assembly import assemble
from curation.reading.roles.tasks import tasks
from curation.records.problems import Domain
from curation.statement.account import Entry
from curation.statement.model import Answer, Question
from curation.statement.prose import RELATION_CLOSING, question_text

__all__ = [
    "FullReading",
    "Unreadable",
    "canonical",
    "meaning",
    "read",
    "read_answer",
    "read_in_full",
    "reads_back",
]


@dataclass(frozen=True, slots=True)
class FullReading:
    questions: tuple[Question, ...]
    account: tuple[Entry, ...]
    # The values that a multiple choice offers, as typed, by capital letter.
    options: dict[str, str]
    # The answer that the text itself gives, as typed.
    answer: str | None


def _cursor(text: str) -> Cursor:
    if len(text) > limits.MOST_CHARACTERS:
        span = (limits.MOST_CHARACTERS, len(text))
        raise limits.too_large("number of characters", limits.MOST_CHARACTERS, span)
    return Cursor(text, tokenize(text))


def read(text: str, *, default_domain: Domain | None = None) -> tuple[Question, ...]:
    """The questions that a problem asks: several for a chain, or for a problem in parts."""
    return read_in_full(text, default_domain=default_domain).questions


def read_in_full(text: str, *, default_domain: Domain | None = None) -> FullReading:
    """The questions, with the account of what each clause of the text became."""
    # The grammar skips these words too, but that is half of the time that an item takes to read.
    body = text.removesuffix(RELATION_CLOSING)
    try:
        reading = _read(_cursor(body), default_domain)
    except Unreadable:
        if (mended := slips.respelled(_cursor(body))) is None:
            raise
        reading = _read(mended, default_domain)
    if body == text:
        return reading
    closing = Entry("aside", (len(body) + 2, len(text)), "instruction")
    return replace(reading, account=(*reading.account, closing))


def _read(cursor: Cursor, default_domain: Domain | None) -> FullReading:
    cursor = with_segments_as_sides(slips.with_subscripts(cursor))
    items, remarks, clauses = parse(cursor)
    questions: list[Question] = []
    uses: list[Use] = []
    for task in tasks(cursor, items, remarks):
        asked, used = assemble(cursor, task, remarks, default_domain)
        questions += asked
        uses += used
    audit(cursor, clauses, [*(i for i in items if not isinstance(i, Cue)), *remarks.constants])
    options = {letter: cursor.text[slice(*span)] for letter, span in remarks.options.items()}
    answer = remarks.answer and cursor.text[slice(*remarks.answer)]
    return FullReading(tuple(questions), account(cursor, clauses, uses), options, answer or None)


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
