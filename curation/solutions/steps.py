"""The step checker: each relation of a solution is proved, refuted or left unchecked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from curation.reading import Unreadable, read
from curation.records.steps import Lapse, Step
from curation.solutions.lapses import lapses
from curation.solutions.proving import proved
from curation.solutions.walk import TooLong, Visit, Walk
from curation.statement.model import Question

__all__ = ["FalseStep", "TooLong", "check_response", "check_steps", "false_steps", "questions_of"]


@dataclass(frozen=True, slots=True)
class FalseStep:
    kind: Literal["arithmetic", "general"]
    # Exactly as the text has it, from `start` on.
    quote: str
    start: int
    reason: str


def check_steps(text: str, questions: Sequence[Question]) -> tuple[Step, ...]:
    """Each relation that a solution claims or seeks, in order. May raise `TooLong`.

    `questions` are those of its problem. Without them, nothing in letters is refuted.
    """
    return _with_proofs(list(Walk(text, questions)))


def check_response(text: str, problem: str) -> tuple[tuple[Step, ...], tuple[Lapse, ...]]:
    """Its steps, and where it argues from a toy case or a rounded value. May raise `TooLong`."""
    questions = questions_of(problem)
    visits = list(walk := Walk(text, questions))
    return _with_proofs(visits), lapses(walk, visits, questions)


def false_steps(text: str, problem: str = "") -> Iterator[FalseStep]:
    """The refuted steps alone, which is quicker. May raise `TooLong`."""
    for step in (visit.step for visit in Walk(text, questions_of(problem))):
        if step.status == "refuted":
            kind: Literal["arithmetic", "general"] = "general" if step.witness else "arithmetic"
            yield FalseStep(kind, step.text, step.start, step.reason)


def questions_of(problem: str) -> tuple[Question, ...]:
    try:
        return read(problem)
    except Unreadable:
        return ()


def _with_proofs(visits: list[Visit]) -> tuple[Step, ...]:
    shown = proved([visit.obligation for visit in visits if visit.obligation])
    return tuple(
        replace(visit.step, status="proved", reason="") if visit.obligation in shown else visit.step
        for visit in visits
    )
