"""CSV and TSV, streamed. The header decides the separator, whatever the file's name."""

from __future__ import annotations

import csv
import re
from collections import deque
from collections.abc import Iterator, Mapping
from itertools import chain, islice

from curation.sources.decoding import CODE_FENCE, lines
from curation.sources.formats.table import HEADER_ROWS, Cells, is_header, named_rows
from curation.sources.limits import ROW_CHARACTERS
from curation.sources.source import Fault, Row, Source

_SEPARATORS = ",;\t|"


def rows(source: Source) -> Iterator[Row | Fault]:
    csv.field_size_limit(max(csv.field_size_limit(), ROW_CHARACTERS))
    stream = lines(source)
    head = list(islice(stream, HEADER_ROWS))
    texts = [line for line in head if isinstance(line, str)]
    separator = _separator(texts, source.settings.columns)
    if separator is None:
        separator = "\t" if source.path.suffix.lower() == ".tsv" else ","
    yield from named_rows(_table(chain(head, stream), separator), source.settings.columns)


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


def _table(stream: Iterator[str | Fault], separator: str) -> Iterator[Cells | Fault]:
    """Each row with its first line. After a broken row, reading resumes on the next line."""
    numbered = enumerate(stream, 1)
    again: deque[tuple[int, str | Fault]] = deque()
    taken: list[tuple[int, str | Fault]] = []

    def feed() -> Iterator[str]:
        while entry := again.popleft() if again else next(numbered, None):
            taken.append(entry)
            if isinstance(entry[1], Fault):
                raise csv.Error
            yield entry[1]

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, strict=True, skipinitialspace=True
            ):
                if len(cells) != 1 or not CODE_FENCE.fullmatch(cells[0]):
                    yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error:
            line, first = taken[0]
            message = 'A quoted cell is not closed where it should be. Inside one, write " as "".'
            yield first if isinstance(first, Fault) else Fault("broken_row", message, line)
            again.extendleft(reversed(taken[1:]))
            taken.clear()
