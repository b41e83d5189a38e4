"""How the reader refuses a text."""

from __future__ import annotations

from typing import Literal

Span = tuple[int, int]
Reason = Literal[
    "unknown_words",  # prose that no phrase rule accounts for
    "bad_formula",  # maths that is not well formed
    "ambiguous",  # two ordinary readings
    "garbled",  # parts that contradict each other
    "unsupported",  # understood, but not something that a statement can express
    "no_claim",  # nothing to prove or to find
    "too_large",  # past a limit
]


class Unreadable(Exception):
    """The text was not understood in full. `span` is the part at fault, as offsets into it."""

    def __init__(self, reason: Reason, message: str, span: Span, suggestion: str) -> None:
        super().__init__(reason, message, span, suggestion)
        self.reason = reason
        self.message = message
        self.span = span
        self.suggestion = suggestion

    def __str__(self) -> str:
        return self.message


RESTATE = "Restate the problem in plain notation, as a `formal` statement in its front matter."
