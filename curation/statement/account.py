"""One line of a reading's account: what some words of a problem became."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Role = Literal["claim", "hypothesis", "definition", "aside"]


@dataclass(frozen=True, slots=True)
class Entry:
    role: Role
    # Offsets into the text that was read.
    span: tuple[int, int]
    # What kind of aside it is.
    aside: str | None = None
