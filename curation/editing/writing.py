"""One entry written into the text of raw/edits.yaml. All other lines stay, comments included."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import yaml

from curation.editing.file import entry_nodes, pairs_of, parse
from curation.records.edits import EDITS, Edit
from curation.support.errors import CannotRun

_PLAIN = re.compile(r"\w[\w./@+-]*")


def with_entry(text: str, position: int | None, fields: Mapping[str, Any], comment: str) -> str:
    """`fields` replace those of the entry at `position`, or make a new one. None removes a key."""
    text += "\n" * (text[-1:] not in ("", "\n"))
    before = [replace(edit, lines={}) for edit in parse(text)]
    if position is None:
        written = _appended(text, fields, comment)
        position, before = len(before), [*before, Edit("", {})]
    else:
        written = text
        for name, value in fields.items():
            written = _with_key(written, position, name, value)
    blank = Edit("", {})
    values = {k: getattr(blank, k) if v is None else v for k, v in fields.items()}
    before[position] = replace(before[position], **values)
    # YAML has many layouts, so the result is read back.
    if [replace(edit, lines={}) for edit in parse(written)] != before:
        raise _by_hand()
    return written


def opened(text: str) -> str:
    """Entries can follow `edits:`, but not `edits: []`."""
    return re.sub(r"(?m)^edits: *\[ *\]", "edits:", text)


def _appended(text: str, fields: Mapping[str, Any], comment: str) -> str:
    text = opened(text)
    entries = entry_nodes(text)
    lines = text.splitlines(keepends=True)
    opening = next((k for k, line in enumerate(lines) if line.startswith("edits:")), None)
    if opening is None and entries:
        raise _by_hand()
    if opening is None:
        opening, lines = len(lines), [*lines, "edits:\n"]
    dash = re.match(r" *(?=-)", lines[entries[-1].start_mark.line]) if entries else None
    if entries and not dash:
        raise _by_hand()
    margin = dash[0] if dash else "  "
    pairs = "".join(_pair(k, v, f"{margin}  ") for k, v in fields.items() if v is not None)
    later = (k for k in range(opening + 1, len(lines)) if re.match(r"\w|\.\.\.", lines[k]))
    lines.insert(next(later, len(lines)), f"{margin}# {comment}\n{margin}- {pairs.lstrip()}")
    return "".join(lines)


def _with_key(text: str, position: int, name: str, value: Any) -> str:
    entry = entry_nodes(text)[position]
    if entry.flow_style:
        raise _by_hand()
    pairs, margin = pairs_of(entry), " " * entry.start_mark.column
    new = "" if value is None else _pair(name, value, margin)
    if name not in pairs:
        end = text.index("\n", end_of(text, entry.value[-1][1])) + 1
        return text[:end] + new + text[end:]
    key, old = pairs[name]
    start, end = key.start_mark.index, end_of(text, old)
    rest = text.index("\n", end)
    # A comment on the old value's line stays, on the key's line.
    head, _, body = new.lstrip().partition("\n")
    kept = text[: start - len(margin)], text[start - len(margin) : start] + head + text[end:rest]
    return kept[0] + (kept[1] + "\n") * bool(kept[1].strip()) + body + text[rest + 1 :]


def end_of(text: str, node: yaml.Node) -> int:
    """Just past its last character. The mark of a block reaches to the next key."""
    if isinstance(node, yaml.SequenceNode) and not node.flow_style:
        node = node.value[-1]
    return len(text[: node.end_mark.index].rstrip())


def _pair(name: str, value: Any, margin: str) -> str:
    if isinstance(value, bool):
        return f"{margin}{name}: {str(value).lower()}\n"
    if isinstance(value, tuple):
        return f"{margin}{name}: [{', '.join(map(_quoted, value))}]\n"
    if "\n" in value or name == "restate":
        lines = "".join(f"{margin}  {line}".rstrip() + "\n" for line in value.split("\n"))
        return f"{margin}{name}: |\n{lines}"
    return f"{margin}{name}: {_quoted(value)}\n"


def _quoted(text: str) -> str:
    return text if _PLAIN.fullmatch(text) else "'" + text.replace("'", "''") + "'"


def _by_hand() -> CannotRun:
    return CannotRun(
        f"That cannot be written into {EDITS} as it is laid out. Give each key a line of its own, "
        "or make the edit by hand."
    )
