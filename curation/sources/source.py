"""What a format is given, and what it gives back."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from curation.records.problems import Place
from curation.sources.limits import MB, ROW_CHARACTERS
from curation.sources.settings import SourceSettings

# Around data that was pasted from a chat or a web page.
CODE_FENCE = re.compile(r"^```[a-z]*$", re.MULTILINE)

Reason = Literal[
    "ambiguous_columns",
    "bad_encoding",
    "bad_field",
    "broken_file",
    "broken_row",
    "empty_file",
    "filtered",
    "hidden",
    "hub_unavailable",
    "newer_format",
    "no_problem",
    "not_loaded",
    "pandoc_unavailable",
    "too_large",
    "unescaped_backslash",
    "unpaired_solution",
    "unsupported_file",
]


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    settings: SourceSettings
    # The sources' folder, resolved. A file may load macros from inside it only.
    root: Path

    def require_size(self, limit: int) -> None:
        size = self.path.stat().st_size
        if size > limit:
            raise Fault(
                "too_large",
                f"The file has {size / MB:,.1f} MB, and the limit for its format is "
                f"{limit // MB:,} MB. Split it into smaller files.",
            )


@dataclass(frozen=True, slots=True)
class Row:
    """One candidate problem, under the column names that its file uses."""

    line: int
    cells: Mapping[str, object]
    # The file is this one problem, so the file's name alone identifies it.
    alone: bool = False
    # In a workbook of several sheets, a line means nothing without its sheet. In Word, the
    # problem's label.
    sheet: str | None = None
    # What its author should know of how it was read.
    notes: tuple[str, ...] = ()
    # Why nobody who opens the file sees it, if so.
    hidden: str | None = None
    # The lines of a handout's solutions, and the places of those that stand in other files.
    solved_at: tuple[int, ...] = ()
    elsewhere: tuple[Place, ...] = ()


class Fault(Exception):
    """Why something is set aside. A format yields it to go on, and raises it to give up."""

    def __init__(self, reason: Reason, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.reason = reason
        self.message = message
        self.line = line
        self.sheet: str | None = None


class LineCounter:
    """Line numbers of offsets in a text, in linear time when the offsets mostly ascend."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._offset = 0
        self._line = 1

    def at(self, offset: int) -> int:
        if offset >= self._offset:
            self._line += self._text.count("\n", self._offset, offset)
        else:
            self._line -= self._text.count("\n", offset, self._offset)
        self._offset = offset
        return self._line


def row_too_large(line: int) -> Fault:
    return Fault("too_large", f"The row has more than {ROW_CHARACTERS:,} characters.", line)


def brief(value: object, length: int = 60) -> str:
    """A user's value, short and printable, for a message."""
    text = " ".join(str(value)[: 4 * length].split())
    text = "".join(c if c.isprintable() else "?" for c in text)
    return text if len(text) <= length else text[: length - 3] + "..."
