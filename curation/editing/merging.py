"""Two branches' raw/edits.yaml -> one, entry by entry. Run as a module, it is git's merge driver.

A merge by line will not do: two new entries stand at the same place and often share lines, so
keeping both sides' lines can give one problem the other's `exclude`.
"""

from __future__ import annotations

import re
import sys
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import indent
from typing import TypeVar

from curation.editing.file import entry_nodes, parse, read_text
from curation.editing.writing import end_of, opened
from curation.records.edits import EDITS, Edit
from curation.support.errors import CannotRun
from curation.support.terminal import plain_errors

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class _Entry:
    edit: Edit
    # With the comments above it.
    text: str


@dataclass(frozen=True, slots=True)
class _File:
    head: str
    # By problem, and by how many entries for it came before.
    entries: dict[tuple[str, int], _Entry]
    tail: str


def merged(base: str, ours: str, theirs: str) -> str:
    """Refuses where the two sides decided differently about one problem."""
    texts = [opened(text) + "\n" * (text[-1:] not in ("", "\n")) for text in (base, ours, theirs)]
    margin = max(map(_margin, texts))
    files = [_file(text, margin) for text in texts]
    entries = []
    for key in dict.fromkeys([*files[1].entries, *files[2].entries]):
        old, one, other = (file.entries.get(key) for file in files)
        if one and other and one.edit == other.edit and old not in (one, other):
            other = one  # The same decision, in other words or under another comment.
        if entry := _changed(f"the entry for `{key[0]}`", old, one, other):
            entries.append(entry)
    head = _changed("the lines above the entries", *(file.head for file in files))
    tail = _changed("the lines below the entries", *(file.tail for file in files))
    text = head + "".join(entry.text for entry in entries) + tail
    # YAML has many layouts, so the result is read back.
    if _edits(text) != [entry.edit for entry in entries]:
        raise _by_hand("its layout does not let the entries be moved")
    return text


def _changed(what: str, base: _T, ours: _T, theirs: _T) -> _T:
    if base not in (ours, theirs) and ours != theirs:
        raise _by_hand(f"both sides changed {what}")
    return theirs if ours == base else ours


def _edits(text: str) -> list[Edit]:
    return [replace(edit, lines={}) for edit in parse(text)]


def _margin(text: str) -> int:
    nodes = entry_nodes(text)
    line = text.split("\n")[nodes[0].start_mark.line] if nodes else ""
    return len(line) - len(line.lstrip())


def _file(text: str, margin: int) -> _File:
    """Its entries are moved right to `margin`, since those of one list must line up."""
    nodes, opening = entry_nodes(text), re.search(r"(?m)^edits: *(#.*)?\n", text)
    if opening is None:
        if nodes:
            raise _by_hand("its entries do not stand under a line `edits:`")
        return _File(f"{text}edits:\n", {}, "")
    start, shift = opening.end(), " " * (margin - _margin(text))
    entries, seen = {}, Counter[str]()
    for node, edit in zip(nodes, _edits(text), strict=True):
        end = text.index("\n", end_of(text, node if node.flow_style else node.value[-1][1])) + 1
        entries[edit.problem, seen[edit.problem]] = _Entry(edit, indent(text[start:end], shift))
        seen[edit.problem] += 1
        start = end
    return _File(text[: opening.end()], entries, text[start:])


def _by_hand(cause: str) -> CannotRun:
    return CannotRun(f"{EDITS}: {cause}. Settle that by hand, and keep each entry whole.")


if __name__ == "__main__":
    with plain_errors():
        paths = [Path(name) for name in sys.argv[1:]]
        paths[1].write_text(merged(*map(read_text, paths)), "utf-8", newline="\n")
