"""A small edit that makes a false or ill-posed problem true. It is offered, and never applied."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Repair:
    # The whole problem after the edit, as prose with LaTeX. It reads back as what was proved.
    statement: str
    # The edit, in a sentence with LaTeX.
    change: str
    evidence: Literal["certificate", "solver"]
    # What in the author's solution speaks for it, in a sentence with LaTeX.
    support: str | None = None
    # The answer that goes with `statement`, in place of the source's. Where only the answer was
    # wrong, this is the whole repair.
    answer: str | None = None
    # The id of the problem, in a case that may hold several.
    problem: str | None = None
