"""An author's solution as it was checked, before any item takes it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from curation.records.steps import Step

# In the folder of the stage `items`: each problem's id, and its `solutions` as `Authored`.
CHECKED = "solutions.jsonl"
OUTDATED = "It was written for the former statement, and its steps do not lead to the new one."


@dataclass(frozen=True, slots=True)
class Authored:
    # Cleaned, as it is published. The steps' offsets are in this text.
    text: str
    language: str
    # Why it does not stand alone, a sentence each.
    faults: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    # Why the step checker gave nothing.
    unchecked: str | None = None
    # It was written for a statement that has changed, and is not shown to prove the new one.
    outdated: bool = False

    @property
    def refuted(self) -> tuple[Step, ...]:
        return tuple(step for step in self.steps if step.status == "refuted")

    @property
    def status(self) -> Literal["complete", "partial", "flawed"]:
        if self.refuted or self.outdated:
            return "flawed"
        return "partial" if self.faults else "complete"

    @property
    def note(self) -> str | None:
        if self.outdated and not self.refuted:
            return OUTDATED
        sentences = map(refutation, self.refuted[:1]) if self.refuted else self.faults
        return " ".join(filter(None, (*sentences, self.unchecked))) or None


def refutation(step: Step) -> str:
    quote = " ".join(step.text.replace("&", " ").replace("\\\\", " ").split())
    return f'The step "{quote}" is false. {step.reason}'.strip()
