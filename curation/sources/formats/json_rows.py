"""JSON and JSON Lines: an array of rows, one row, rows under a key or by id, or pandas' columns.

The `json` module decodes one row at a time. So each row has its line, and a broken one costs only
itself.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Any

from curation.sources.columns import columns_of
from curation.sources.decoding import lines, whole_text
from curation.sources.limits import JSON_DEPTH, JSON_FILE_BYTES, ROW_CHARACTERS
from curation.sources.source import (
    CODE_FENCE,
    Fault,
    LineCounter,
    Row,
    Source,
    brief,
    row_too_large,
)
from curation.sources.versions import format_column, newer_format

# An array or an indented object, saved under the name of JSON Lines.
_DOCUMENT_START = re.compile(r"\s*(\[\s*(\{|$)|\{\s*$)")
_OPENS_ROWS = re.compile(r"\[\s*\{")
_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_BEFORE_VALUE = re.compile(r'(?:[\s,\ufeff]++|//.*)*+(?:"((?:[^"\\]++|\\.)*+)"\s*:\s*(?=\S))?')
_SCALAR = re.compile(rf"{_STRING}|.[^,\n\]}}]*")
_SHARED_FIELDS = ("author", "source", "license", "default_domain", "split")
# For getting past what the decoder refuses.
_TRAILING_COMMA = re.compile(rf"({_STRING}?)|,(?=\s*[\]}}])")
_BRACKET = re.compile(_STRING + r"?|([\[{])|([\]}])")
_ROW_SEAM = re.compile(r'(?:\}\s*+,?|,(?=[ \t]*+\n))\s*+(?=\{\s*")')
# The decoder counts lines on every error, so it is shown no more than this at a time.
_WINDOW = 50_000

# A member of an array or object: its key, its line and its text.
_Member = tuple[str, int, str]


def document(source: Source) -> Iterator[Row | Fault]:
    text = whole_text(source, JSON_FILE_BYTES)
    for _, line, value in _members(CODE_FENCE.sub("", text) if "```" in text else text, 1):
        if value[0] == "[":
            yield from _array(value, line, {})
        elif value[0] == "{":
            yield from _object(value, line, source.settings.columns)
        else:
            yield from _rows(value, line, {})


def by_line(source: Source) -> Iterator[Row | Fault]:
    first = True
    for number, line in enumerate(lines(source), 1):
        if isinstance(line, Fault):
            yield line
        elif not line.strip() or line.startswith("//") or CODE_FENCE.match(line):
            continue
        elif first and _DOCUMENT_START.match(line):
            yield from document(source)
            return
        else:
            yield from _rows(line.strip().removesuffix(","), number, {})
        first = False


def _array(text: str, line: int, shared: dict[str, object]) -> Iterator[Row | Fault]:
    value = ""
    for _, at, value in _members(text, line, inside=True):
        yield from _rows(value, at, shared)
    if value.endswith("}") and text.rstrip(" \t\n,").endswith(value):
        last = line + text.rstrip().count("\n")
        yield Fault("broken_file", "The file stops before its closing `]`.", last)


def _object(text: str, line: int, mapping: Mapping[str, str]) -> Iterator[Row | Fault]:
    members = list(_members(text, line, inside=True))
    values = {key: value for key, _, value in members}
    if version := format_column((key for key in values if values[key][0] not in "[{"), mapping):
        if fault := newer_format(values.pop(version).strip('" '), line):
            yield fault
            return
        members = [member for member in members if member[0] != version]
    openers = {value[0] for value in values.values()}
    problem = columns_of("problem", values, mapping)
    lists = [(value, at) for _, at, value in members if _OPENS_ROWS.match(value)]
    if problem and openers <= {"[", "{"} and not lists:
        by_row: dict[object, dict[str, object]] = {}
        for name, column in _parse(text, line).items():
            for index, cell in column.items() if isinstance(column, dict) else enumerate(column):
                by_row.setdefault(index, {})[name] = cell
        yield from (Row(line, cells) for cells in by_row.values())
    elif lists and not (problem and values[problem[0]][0] == '"'):
        line_of = {key: at for key, at, _ in members}
        named = ((field, key) for field in _SHARED_FIELDS for key in columns_of(field, values, {}))
        shared = {field: _parse(values[key], line_of[key]) for field, key in named}
        for value, at in lists:
            yield from _array(value, at, shared)
    elif openers == {"{"}:
        for key, at, value in members:
            yield from _rows(value, at, {"id": key})
    else:
        yield from _rows(text, line, {})


def _members(text: str, line: int, inside: bool = False) -> Iterator[_Member]:
    """The values that follow each other in `text`, or `inside` its brackets."""
    counter, end = LineCounter(text), int(inside)
    while before := _BEFORE_VALUE.match(text, end):
        start = before.end()
        if start == len(text) or (inside and text[start : start + 2] in ("]", "}")):
            return
        at = line - 1 + counter.at(start)
        end = _end(text, start, at)
        yield before[1] or "", at, text[start:end]


def _end(text: str, start: int, line: int) -> int:
    # A string stops at its line's end here, or one stray mark would take in the next row.
    if text[start] not in "[{" and (scalar := _SCALAR.match(text, start)):
        return scalar.end()
    with suppress(json.JSONDecodeError, RecursionError):
        return start + _DECODER.raw_decode(text[start : start + _WINDOW])[1]
    depth = 0
    for found in _BRACKET.finditer(text, start):
        depth += (found.lastindex == 1) - (found.lastindex == 2)
        if not depth:
            return found.end()
        if depth > JSON_DEPTH:
            raise Fault(
                "too_large", f"The JSON is nested more than {JSON_DEPTH} levels deep.", line
            )
    return len(text)


def _rows(text: str, line: int, shared: dict[str, object]) -> Iterator[Row | Fault]:
    """One row, unless a stray mark made it swallow its neighbours, or files were joined."""
    row = _row(text, line, shared)
    # No seam lies far past the last opening brace.
    seams = _ROW_SEAM.finditer(text, 0, text.rfind("{") + 1000) if isinstance(row, Fault) else ()
    if not (cuts := [seam.end() for seam in seams]):
        yield row
        return
    for start, end in pairwise([0, *cuts, len(text)]):
        yield _row(text[start:end].rstrip(" \t\n,]"), line, shared)
        line += text.count("\n", start, end)


def _row(text: str, line: int, shared: dict[str, object]) -> Row | Fault:
    if len(text) > ROW_CHARACTERS:
        return row_too_large(line)
    try:
        value = _parse(text, line)
    except Fault as fault:
        return fault
    cells = {"problem": value} if isinstance(value, str) else value
    if not isinstance(cells, dict):
        message = f'A row must be an object such as {{"problem": "..."}}, not `{brief(text)}`.'
        return Fault("broken_row", message, line)
    return Row(line, cells | {f: v for f, v in shared.items() if not columns_of(f, cells, {})})


def _cells(pairs: list[tuple[str, object]]) -> dict[str, object]:
    cells: dict[str, object] = {}
    for key, value in pairs:
        twice = key in cells and cells[key] != value
        cells[key] = Fault("broken_row", f"The key `{brief(key)}` comes twice.") if twice else value
    return cells


def _typed(number: str) -> object:
    # Bytes tell a bare number from a string, and `as_text` turns them back into text.
    return number.removesuffix(".0").encode()


_DECODER = json.JSONDecoder(
    object_pairs_hook=_cells, parse_int=_typed, parse_float=_typed, strict=False
)


def _parse(text: str, line: int) -> Any:
    try:
        try:
            return _DECODER.decode(text)
        except json.JSONDecodeError:
            return _DECODER.decode(_TRAILING_COMMA.sub(lambda m: m[1] or " ", text))
    except RecursionError:
        raise Fault("too_large", "The JSON is nested too deeply.", line) from None
    except json.JSONDecodeError as error:
        line += error.lineno - 1
        if error.msg.startswith("Invalid \\"):
            at = text.rfind("\\", 0, error.pos + 1)
            command = brief(re.split(r"(?<=..)\b", text[at : at + 20])[0])
            raise Fault(
                "unescaped_backslash",
                f"`{command}` is not valid in JSON. Write every backslash twice: `\\{command}`.",
                line,
            ) from None
        near = brief(text[max(error.pos - 20, 0) : error.pos + 20])
        message = f"This is not valid JSON: {error.msg.removesuffix(' at')}, near `{near}`."
        raise Fault("broken_row", message, line) from None
