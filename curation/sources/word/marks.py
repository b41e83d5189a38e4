"""What cannot be read leaves a mark in the text, and so ends up in the problem that holds it."""

from __future__ import annotations

import re
from dataclasses import dataclass

# A refusal looks like a formula that compares: what it stands for may be the claim, or a
# hypothesis in a list's lead-in. XML cannot hold the control character, so no author can type it.
_MARK = re.compile(r" ?\$<\x05(\d+)\$|\x05(\d+)\x06")


@dataclass(frozen=True, slots=True)
class Mark:
    paragraph: int
    what: str
    # How to mend it. Without advice, the mark is only a note.
    advice: str = ""


class Marks:
    def __init__(self) -> None:
        self.paragraph = 0
        self._marks: list[Mark] = []
        self._taken: set[int] = set()

    def add(self, what: str, advice: str = "") -> str:
        self._marks.append(Mark(self.paragraph, what, advice))
        number = len(self._marks) - 1
        return f" $<\x05{number}$" if advice else f"\x05{number}\x06"

    def take(self, text: str) -> tuple[str, list[Mark]]:
        """The text without its marks, and those."""
        numbers = [int(found[1] or found[2]) for found in _MARK.finditer(text)]
        self._taken.update(numbers)
        return unmarked(text), [self._marks[number] for number in numbers]

    def left_over(self) -> list[Mark]:
        return [m for k, m in enumerate(self._marks) if m.advice and k not in self._taken]


def unmarked(text: str) -> str:
    return _MARK.sub("", text)
