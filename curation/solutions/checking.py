"""Authors' solutions through the step checker: in workers, under hard limits, and once each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, TypeVar

from curation.records.solutions import Authored
from curation.runtime.incremental import Computed, Step, results
from curation.runtime.workers import Limits, Stopped
from curation.statement.codec import from_json, to_json
from curation.statement.model import Question
from curation.support.errors import our_fault
from curation.support.jsonl import Row, dumps, loads

T = TypeVar("T")
_UNCHECKED = "Its steps were not checked."


def checked(solution: str, questions: Sequence[Question]) -> Authored:
    """In this process. An error of the checker's is raised."""
    # A run that finds everything in the cache needs no mathematics.
    from curation.solutions.authored import proofread
    from curation.solutions.steps import TooLong, check_steps

    authored = proofread(solution)
    try:
        return replace(authored, steps=check_steps(authored.text, questions))
    except TooLong as error:
        return unchecked(solution, str(error))


def unchecked(solution: str, why: str) -> Authored:
    from curation.solutions.authored import proofread

    return replace(proofread(solution), unchecked=f"{_UNCHECKED} {why}")


def check_each(
    problems: Iterable[tuple[T, Sequence[str], list[Any]]], limits: Limits, jobs: int
) -> Iterator[tuple[T, list[Row]]]:
    """For a label, solutions and their problem's questions: the label, and each `Authored`.

    Questions and results are JSON. A problem without solutions is left out.
    """
    inputs = (
        ((position, label), dumps([solution, questions]))
        for position, (label, solutions, questions) in enumerate(problems)
        for solution in solutions
    )
    step = Step("steps", _check, __name__, "item", limits=limits, if_stopped=_stopped)
    for _, group in groupby(results(step, inputs, jobs), lambda result: result[0][0]):
        found = list(group)
        yield found[0][0][1], [loads(value) for _, value in found]


def _check(given: bytes) -> Computed:
    solution, questions = loads(given)
    try:
        authored = checked(solution, [from_json(Question, question) for question in questions])
    except Exception as error:  # One solution must never stop a build.
        return Computed(dumps(to_json(unchecked(solution, our_fault(error)))), lasting=False)
    return Computed(dumps(to_json(authored)))


def _stopped(given: bytes, stopped: Stopped[None]) -> bytes:
    return dumps(to_json(unchecked(loads(given)[0], stopped.message)))
