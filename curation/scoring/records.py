"""A model's response, and what the step judges say of it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from curation.records.steps import Lapse, Step

JudgeName = Literal["computation", "toy_case", "logical_gap", "approximation"]
JUDGES: tuple[JudgeName, ...] = get_args(JudgeName)


@dataclass(frozen=True, slots=True)
class Response:
    """One row of a file in IneqMath's leaderboard format."""

    data_id: str
    problem: str
    type: Literal["bound", "relation"]
    prompt: str
    response: str
    # The row's own gold answer, if it has one.
    answer: str | None = None
    # All its columns, as they were read.
    row: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Judgement:
    judge: JudgeName
    # A judge that was not run, or failed, gives `not_judged`, and that is never a pass.
    outcome: Literal["pass", "fail", "not_judged"]
    # For `fail`: the faulty step, in the response's own words.
    quote: str | None = None
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Checked:
    """What the step checker found in a response."""

    steps: tuple[Step, ...] = ()
    lapses: tuple[Lapse, ...] = ()
    # Why it could not be checked.
    failure: str | None = None

    @property
    def refuted(self) -> list[Step]:
        return [step for step in self.steps if step.status == "refuted"]
