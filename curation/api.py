"""What `import curation` offers. docs/reference/api.md has examples.

May import `workspace` and the layers below it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, fields
from typing import Any, Literal, TypeVar, get_args

from curation.items.checking import Result, check
from curation.items.prompts import standard_prompt
from curation.reading import Unreadable
from curation.reading import read as read_questions
from curation.records.problems import Domain, Place, Problem
from curation.records.repairs import Repair
from curation.records.verdicts import Budget
from curation.runtime.workers import Limits
from curation.scoring.answers import Scored, score_answer
from curation.statement.model import Question
from curation.statement.prose import question_text

__all__ = [
    "Checked",
    "CheckedSolution",
    "CheckedStep",
    "MadeItem",
    "NotConfirmed",
    "Repair",
    "Scored",
    "Unreadable",
    "make_items",
    "question_text",
    "read",
    "score",
    "standard_prompt",
    "verify",
    "verify_many",
]
_Record = TypeVar("_Record", "Checked", "CheckedSolution", "CheckedStep", "MadeItem", "Repair")


@dataclass(frozen=True, slots=True)
class MadeItem:
    type: Literal["bound", "relation"]
    problem: str
    answer: str
    value: float | None
    evidence: Literal["certificate", "solver", "numeric"]
    variant: str
    derived_solution: str | None = None


@dataclass(frozen=True, slots=True)
class CheckedStep:
    text: str
    status: Literal["proved", "refuted", "unchecked"]
    witness: dict[str, str] | None
    reason: str
    # Which solution, from 1, and where in its `text`.
    solution: int
    start: int


@dataclass(frozen=True, slots=True)
class CheckedSolution:
    status: Literal["complete", "partial", "flawed"]
    note: str | None
    language: str
    text: str


@dataclass(frozen=True, slots=True)
class Checked:
    """The fields are those of `curate check --json`."""

    kind: Literal["proof", "bound", "relation"]
    verdict: Literal["confirmed", "wrong", "ill_posed", "undecided", "unreadable"]
    evidence: Literal["certificate", "solver", "numeric"] | None
    answer: str | None
    value: float | None
    reason: str
    message: str
    witness: dict[str, str] | None
    assumptions: tuple[str, ...]
    items: tuple[MadeItem, ...]
    # These are filled in only where solutions were asked for.
    steps: tuple[CheckedStep, ...] = ()
    solutions: tuple[CheckedSolution, ...] = ()
    derived_solution: str | None = None
    # For a problem that is `wrong` or `ill_posed`, the best first.
    repairs: tuple[Repair, ...] = ()


class NotConfirmed(Exception):
    def __init__(self, checked: Checked) -> None:
        super().__init__(checked)
        self.checked = checked

    def __str__(self) -> str:
        return f"{self.checked.verdict}: {self.checked.message}"


def read(text: str, *, default_domain: Domain | None = None) -> tuple[Question, ...]:
    """The questions that a text asks. Raises `Unreadable` unless every word is understood."""
    problem = _problem(text, None, default_domain)
    return read_questions(problem.text, default_domain=default_domain)


def verify(
    text: str, answer: str | None = None, *, solutions: Sequence[str] | None = None, **settings: Any
) -> Checked:
    """Judge a problem, and its answer and solutions if given. The settings are `verify_many`'s."""
    entry = (text, answer) if solutions is None else (text, answer, solutions)
    return verify_many([entry], **settings)[0]


def verify_many(
    problems: Iterable[str | tuple[str, str | None] | tuple[str, str | None, Sequence[str]]],
    *,
    default_domain: Domain | None = None,
    effort: float = 1.0,
    seconds: float = 60.0,
    memory_mb: int = 2048,
    jobs: int = 0,
) -> list[Checked]:
    """Judge texts, or pairs of a text and its answer, in worker processes under hard limits.

    If any entry has a list of solutions as a third member, this is `curate check --solutions`.
    """
    if isinstance(problems, str):
        raise TypeError("`verify_many` takes a list of problems. Use `verify` for one.")
    if not (effort > 0 and seconds > 0 and memory_mb > 0 and jobs >= 0):
        raise ValueError("effort, seconds and memory_mb must be above 0, and jobs not below it.")
    entries: list[Any] = [e if isinstance(e, tuple | list) else (e, None) for e in problems]
    given = (_problem(text, answer, default_domain, *more) for text, answer, *more in entries)
    limits, with_solutions = Limits(seconds, memory_mb), any(entry[2:] for entry in entries)
    with closing(check(given, Budget(effort), limits, jobs, with_solutions)) as results:
        return [_checked(result) for result in results]


def make_items(text: str, **settings: Any) -> tuple[MadeItem, ...]:
    """A problem's items, the faithful ones first. Raises `NotConfirmed` for any other verdict."""
    checked = verify(text, **settings)
    if checked.verdict != "confirmed":
        raise NotConfirmed(checked)
    return checked.items


def score(
    response: str, answer: str, *, type: Literal["bound", "relation"], problem: str = ""
) -> Scored:
    """Compare a response's last stated answer with the gold `answer`, exactly."""
    return score_answer(problem, type, answer, response)


def _problem(
    text: str, answer: str | None, domain: Domain | None, solutions: Sequence[str] = ()
) -> Problem:
    if not isinstance(text, str) or not isinstance(answer, str | None):
        raise TypeError("A problem and its answer must be strings.")
    if not isinstance(solutions, list | tuple) or not all(isinstance(s, str) for s in solutions):
        raise TypeError("`solutions` must be a list of strings.")
    if domain not in (None, *get_args(Domain)):
        raise ValueError(f"default_domain must be one of: {', '.join(get_args(Domain))}.")
    return Problem("1", Place("argument", 1), text, tuple(solutions), answer, default_domain=domain)


def _checked(result: Result) -> Checked:
    nested = {
        "repairs": tuple(_record(Repair, repair) for repair in result["repairs"]),
        "items": tuple(_record(MadeItem, item) for item in result["items"]),
        "steps": tuple(_record(CheckedStep, step) for step in result.get("steps", ())),
        "solutions": tuple(_record(CheckedSolution, s) for s in result.get("solutions", ())),
    }
    return _record(Checked, result | nested | {"assumptions": tuple(result["assumptions"])})


def _record(kind: type[_Record], values: Result) -> _Record:
    return kind(
        **{field.name: values[field.name] for field in fields(kind) if field.name in values}
    )
