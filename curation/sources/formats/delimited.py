"""CSV and TSV, streamed. The header decides the separator, whatever the file's name."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, takewhile

from curation.sources.columns import columns_of
from curation.sources.decoding import lines
from curation.sources.formats.table import HEADER_ROWS, Cells, is_header, named_rows
from curation.sources.handout.labels import asks, compares
from curation.sources.limits import ROW_CHARACTERS
from curation.sources.source import CODE_FENCE, Fault, Row, Source
from curation.support.delimiters import DOLLARS, replace_formulas

_SEPARATORS = ",;\t|"
_ADVICE = 'Put a cell between two marks, and inside it write " as "".'


@dataclass(frozen=True, slots=True)
class _Record:
    line: int
    # The lines that it was read from.
    texts: list[str]
    # None if its quotation marks do not pair up.
    cells: list[str] | None


def rows(source: Source) -> Iterator[Row | Fault]:
    csv.field_size_limit(max(csv.field_size_limit(), ROW_CHARACTERS))
    mapping = source.settings.columns
    head = [line for line in islice(lines(source), HEADER_ROWS) if isinstance(line, str)]
    separator = _separator(head, mapping) or ("\t" if source.path.suffix.lower() == ".tsv" else ",")
    # A pass of its own, since a stray mark may show only some lines after the rows that it spoils.
    stray = _stray_mark(_records(source, separator), separator, mapping)
    table = _table(_records(source, separator))
    if stray is None:
        yield from named_rows(table, mapping)
        return
    fault, first_unread = stray
    yield from named_rows(takewhile(lambda row: _line(row) < first_unread, table), mapping)
    raise fault


def _separator(head: list[str], mapping: Mapping[str, str]) -> str | None:
    for line in head:
        # Excel's own hint.
        if hint := re.fullmatch(r'"?sep=([,;\t|])"?\s*', line):
            return hint[1]
        for separator in _SEPARATORS:
            cells = [cell.strip().strip("\"'") for cell in line.split(separator)]
            if len(cells) > 1 and is_header(cells, mapping):
                return separator
    return None


def _records(source: Source, separator: str) -> Iterator[_Record | Fault]:
    """Up to the first broken one. A line that is too long is a fault, between two records."""
    stream = lines(source)
    taken: list[str] = []
    line = 1

    def feed() -> Iterator[str]:
        for text in stream:
            if isinstance(text, Fault):
                raise csv.Error if taken else text
            taken.append(text)
            yield text

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, strict=True, skipinitialspace=True
            ):
                yield _Record(line, taken, cells)
                line, taken = line + len(taken), []
            return
        except csv.Error:
            yield _Record(line, taken, None)
            return
        except Fault as fault:
            yield fault
            line += 1


def _table(records: Iterator[_Record | Fault]) -> Iterator[Cells | Fault]:
    for record in records:
        if isinstance(record, Fault):
            yield record
        elif (cells := record.cells) and (len(cells) > 1 or not CODE_FENCE.fullmatch(cells[0])):
            yield record.line, cells


def _line(row: Cells | Fault) -> int:
    return row.line if isinstance(row, Fault) else row[0]


def _stray_mark(
    records: Iterator[_Record | Fault], separator: str, mapping: Mapping[str, str]
) -> tuple[Fault, int] | None:
    """The first quotation mark that moves the ends of rows, and the first line that is in doubt."""
    header: list[str] = []
    # Rows of the wrong width may be the pieces of one cell.
    ragged = False
    for record in records:
        if isinstance(record, Fault):
            continue
        line, last, cells = record.line, record.line + len(record.texts) - 1, record.cells
        doubtful = 1 if ragged else line
        if cells is None:
            cause = f"A quoted cell in the row at line {line} is not closed where it should be."
            if record.texts[0].lstrip().startswith('"' + separator):
                doubtful = 1
        elif _closes_nothing(record.texts, cells):
            cause = f"A quotation mark in line {last} closes a cell that none has opened."
            doubtful = 1
        elif _holds_rows(record.texts, header, separator, mapping):
            cause = f"Lines {line} to {last} look like rows, but quotation marks make one of them."
        else:
            if header:
                ragged |= len(cells) != len(header) and any(map(str.strip, cells))
            elif is_header(cells, mapping):
                header = cells
            continue
        unread = "The file is not read" if doubtful == 1 else "Nothing from there on is read"
        message = f"{cause} {unread}, since it is not certain where its rows end. {_ADVICE}"
        return Fault("broken_file", message, line), doubtful
    return None


def _closes_nothing(texts: list[str], cells: list[str]) -> bool:
    """A lone mark in mid-cell, as in H\\"older, delimits nothing and is only text."""
    unpaired = sum(text.count('"') for text in texts) % 2 == 1
    return unpaired and any(cell.rstrip().endswith('"') and cell.count('"') % 2 for cell in cells)


def _holds_rows(
    texts: list[str], header: list[str], separator: str, mapping: Mapping[str, str]
) -> bool:
    """Two stray marks pair up, and make valid CSV of one cell that holds the rows between them."""
    if len(texts) < 2 or len(header) < 2:
        return False
    column = header.index(columns_of("problem", header, mapping)[0])
    # A separator in prose has a space after it.
    between = re.escape(separator) + ("" if separator == "\t" else "(?! )")

    def split(text: str) -> list[str]:
        text = replace_formulas(text, lambda formula, _: formula.replace(separator, ""), DOLLARS)
        return re.split(between, text)

    def poses_problem(cells: list[str]) -> bool:
        numbered = column > 0 and re.fullmatch(r"[\w./-]*\d\w?", cells[0])
        return compares(cells[column]) and bool(numbered or asks(cells[column]))

    first = split(texts[0])
    if len(first) < len(header) or not poses_problem(first):
        return False
    rest = [split(text) for text in texts[1:] if text.strip()]
    return all(len(cells) == len(header) for cells in rest) and any(map(poses_problem, rest))
