"""Which readings to study together. A miss only costs time: duplicates are merged later."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from curation.deriving.placement import with_constant
from curation.records.items import Reading
from curation.statement.fingerprint import statement_key

R = TypeVar("R")
# A worker that is stopped takes its unfinished problems with it, so it gets only a few.
_MOST_TOGETHER = 4


def likely_statement_key(reading: Reading) -> str:
    """The statement key that the statement has if the source's answer is right."""
    question = reading.questions[0]
    try:
        if question.constant and reading.constant:
            return statement_key(with_constant(question, reading.constant))
        return statement_key(question.statement)
    except Exception:  # Its worker will meet the same fault, and report it for this problem alone.
        return reading.problem.id


def affects_duplicates(reading: Reading) -> bool:
    """A marked constant moves a duplicate's, and a given answer may settle its question."""
    return reading.answer is not None or any(question.constant for question in reading.questions)


def together(readings: Iterable[R], keys: Sequence[str]) -> Iterator[tuple[R, ...]]:
    """Readings with one key, as soon as the last of them has come."""
    to_come = Counter(keys)
    waiting: dict[str, list[R]] = {}
    for reading, key in zip(readings, keys, strict=True):
        waiting.setdefault(key, []).append(reading)
        to_come[key] -= 1
        if not to_come[key] or len(waiting[key]) == _MOST_TOGETHER:
            yield tuple(waiting.pop(key))
