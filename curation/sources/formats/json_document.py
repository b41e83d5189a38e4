"""JSON: an array of rows, one row, rows under a key or by id, or pandas' columns.

The document is cut into rows before any is parsed. So each row has its line, and a broken one
costs only itself.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from curation.sources.columns import columns_of
from curation.sources.decoding import CODE_FENCE, LineCounter, whole_text
from curation.sources.limits import ROW_CHARACTERS
from curation.sources.source import Fault, Row, Source, brief, row_too_large
from curation.sources.versions import format_column, newer_format

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_NESTED = re.compile(_STRING + r"?|[\[\]{}]")
_VALUE = re.compile(
    rf"(?://[^\n]*\n\s*)*+(?:({_STRING})\s*:\s*)?([\[{{]|{_STRING}|[^\s,][^,\n\]}}]*)"
)
_BETWEEN = re.compile(r"[\s,\ufeff]*")
_ROW_SEAM = re.compile(r'(?:\}\s*+,?|,(?=[ \t]*+\n))\s*+(?=\{\s*")')
# No seam lies past the last opening brace and the white space after it.
_SEAM_REACH = 1000
_TRAILING_COMMA = re.compile(rf"({_STRING}?)|,(?=\s*[\]}}])")
_OPENS_ROWS = re.compile(r"\[\s*\{")
# Far deeper than any row, and reached at once by a file that is nothing but brackets.
_DEPTH = 200
_SHARED_FIELDS = ("author", "source", "license", "default_domain", "split")

# A member of an array or object: its key, if any, and where its value starts and ends.
_Member = tuple[str | None, int, int]


def rows(source: Source) -> Iterator[Row | Fault]:
    text = whole_text(source)
    text = CODE_FENCE.sub("", text) if "```" in text else text
    document = _Document(text, source.settings.columns)
    for _, start, end in document.members(0, len(document.text), closed=False):
        yield from document.rows(start, end)


def rows_of_line(text: str, line: int) -> Iterator[Row | Fault]:
    """A line's row. Files joined without a final newline leave two on one line."""
    text = text.strip().removesuffix(",")
    row = _row(text, line)
    if isinstance(row, Fault) and len(pieces := _pieces(text)) > 1:
        yield from (_row(piece, line) for _, piece in pieces)
    else:
        yield row


class _Document:
    def __init__(self, text: str, mapping: Mapping[str, str]) -> None:
        self.text = text
        self._mapping = mapping
        self._lines = LineCounter(text)
        # Where each oversize bracket closes, so that it is scanned only once.
        self._long: dict[int, int] = {}

    def members(self, start: int, end: int, closed: bool = True) -> Iterator[_Member]:
        """What stands between two offsets, or with `closed`, inside the bracket at `start`."""
        position = start + closed
        while True:
            gap = _BETWEEN.match(self.text, position, end)
            position = gap.end() if gap else position
            found = _VALUE.match(self.text, position, end)
            if not found or (closed and position == end - 1 and found[2] in "]}"):
                return
            position = self._close(found.start(2), end) if found[2] in "[{" else found.end()
            yield found[1] and found[1][1:-1], found.start(2), position

    def _close(self, start: int, end: int) -> int:
        if self._long.get(start, end + 1) <= end:
            return self._long[start]
        opened: list[int] = []
        for token in _NESTED.finditer(self.text, start, end):
            first = self.text[token.start()]
            if first in "[{":
                opened.append(token.start())
            elif first in "]}":
                opening = opened.pop()
                if token.end() - opening > ROW_CHARACTERS:
                    self._long[opening] = token.end()
            if not opened:
                return token.end()
            if len(opened) > _DEPTH:
                message = f"The JSON is nested more than {_DEPTH} levels deep."
                raise Fault("too_large", message, self._lines.at(token.start()))
        return end

    def rows(self, start: int, end: int) -> Iterator[Row | Fault]:
        if self.text[start] == "[":
            yield from self._array(start, end, {})
            return
        members = list(self.members(start, end)) if self.text[start] == "{" else []
        plain = {key: (at, stop) for key, at, stop in members if key and self.text[at] not in "[{"}
        if version := format_column(plain, self._mapping):
            stated = self.text[slice(*plain[version])].strip('" ')
            if fault := newer_format(stated, self._lines.at(start)):
                yield fault
                return
            members = [member for member in members if member[0] != version]
        openers = {key or "": self.text[at] for key, at, _ in members}
        problem = columns_of("problem", openers, self._mapping)
        lists = [m for m in members if _OPENS_ROWS.match(self.text, m[1])]
        if problem and all(opener in "[{" for opener in openers.values()) and not lists:
            yield from self._columns(start, end)
        elif lists and not (problem and openers[problem[0]] == '"'):
            shared = self._shared(members)
            for _, at, stop in lists:
                yield from self._array(at, stop, shared)
        elif set(openers.values()) == {"{"}:
            for key, at, stop in members:
                yield from self._element(at, stop, {"id": key})
        else:
            yield from self._element(start, end, {})

    def _shared(self, members: list[_Member]) -> dict[str, object]:
        """The author, licence and so on that a wrapper gives for all its rows."""
        spans = {key or "": (at, stop) for key, at, stop in members}
        shared: dict[str, object] = {}
        for field in _SHARED_FIELDS:
            for key in columns_of(field, spans, {}):
                at, stop = spans[key]
                shared[field] = _parse(self.text[at:stop], self._lines.at(at))
        return shared

    def _array(self, start: int, end: int, shared: dict[str, object]) -> Iterator[Row | Fault]:
        stop = start
        for _, at, stop in self.members(start, end):
            yield from self._element(at, stop, shared)
        if end == len(self.text) and self.text[stop:].strip(" \t\n,") in ("", "["):
            last = self._lines.at(len(self.text.rstrip()))
            if not self.text.rstrip().endswith("]") and self.text[stop - 1] == "}":
                yield Fault("broken_file", "The file stops before its closing `]`.", last)

    def _element(self, start: int, end: int, shared: dict[str, object]) -> Iterator[Row | Fault]:
        text = self.text[start:end]
        found = [_row(text, self._lines.at(start))]
        if isinstance(found[0], Fault) and len(pieces := _pieces(text)) > 1:
            # A stray quote or brace made this row swallow its neighbours.
            found = [_row(piece, self._lines.at(start + at)) for at, piece in pieces]
        for row in found:
            if isinstance(row, Row) and shared:
                lacking = {f: v for f, v in shared.items() if not columns_of(f, row.cells, {})}
                row = Row(row.line, {**row.cells, **lacking})
            yield row

    def _columns(self, start: int, end: int) -> Iterator[Row | Fault]:
        line = self._lines.at(start)
        table = _parse(self.text[start:end], line)
        by_row: dict[object, dict[str, object]] = {}
        for name, column in table.items() if isinstance(table, dict) else ():
            for index, cell in column.items() if isinstance(column, dict) else enumerate(column):
                by_row.setdefault(index, {})[name] = cell
        yield from (Row(line, cells) for cells in by_row.values())


def _pieces(text: str) -> list[tuple[int, str]]:
    """The text cut wherever one object seems to end and the next to start."""
    seams = _ROW_SEAM.finditer(text, 0, text.rfind("{") + _SEAM_REACH)
    cuts = [0, *(seam.end() for seam in seams), len(text)]
    return [(at, text[at:stop].rstrip(" \t\n,]")) for at, stop in pairwise(cuts)]


def _row(text: str, line: int) -> Row | Fault:
    if len(text) > ROW_CHARACTERS:
        return row_too_large(line)
    try:
        value = _parse(text, line)
    except Fault as fault:
        return fault
    if isinstance(value, dict):
        return Row(line, value)
    if isinstance(value, str):
        return Row(line, {"problem": value})
    message = f'A row must be an object such as {{"problem": "..."}}, not `{brief(text)}`.'
    return Fault("broken_row", message, line)


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    cells: dict[str, object] = {}
    for key, value in pairs:
        twice = key in cells and cells[key] != value
        cells[key] = Fault("broken_row", f"The key `{brief(key)}` comes twice.") if twice else value
    return cells


def _typed(number: str) -> object:
    # Bytes tell a bare number from a string, and `as_text` turns them back into text.
    return number.removesuffix(".0").encode()


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_typed, parse_float=_typed, strict=False
)


def _parse(text: str, line: int) -> object:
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
