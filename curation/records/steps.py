"""What the step checker says of each relation in a written solution."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from curation.statement.expr import Expr

StepStatus = Literal["proved", "refuted", "unchecked"]


@dataclass(frozen=True, slots=True)
class Step:
    # Exactly as the solution has it, from `start` on.
    text: str
    start: int
    status: StepStatus
    # Why it fails, or why it is unchecked.
    reason: str = ""
    # For a refuted step: the exact point, as plain text for each letter.
    witness: dict[str, str] | None = None
    # The comparison as it was read, in the solution's own letters.
    claim: Expr | None = None


@dataclass(frozen=True, slots=True)
class Lapse:
    """An argument that is no proof, though none of its steps need be false."""

    kind: Literal["toy_case", "rounding"]
    quote: str
    reason: str
