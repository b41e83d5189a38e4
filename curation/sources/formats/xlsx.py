"""Excel workbooks: every sheet, row by row. A place's line is the row in its sheet."""

from __future__ import annotations

import datetime
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from curation.sources.formats.table import HEADER_ROWS, Cells, is_header, named_rows
from curation.sources.handout.labels import compares
from curation.sources.limits import MB, ROW_CHARACTERS, UNPACKED_BYTES, WHOLE_FILE_BYTES
from curation.sources.source import Fault, Row, Source, brief, row_too_large

# Excel's own limit. A file can claim a later row, and the rows between would be made up one by one.
_LAST_ROW = 1_048_576


def rows(source: Source) -> Iterator[Row | Fault]:
    source.require_size(WHOLE_FILE_BYTES)
    try:
        with zipfile.ZipFile(source.path) as archive:
            # zipfile never unpacks more than an entry declares.
            unpacked = sum(entry.file_size for entry in archive.infolist())
        if unpacked > UNPACKED_BYTES:
            raise Fault(
                "too_large",
                f"The workbook unpacks to {unpacked // MB:,} MB, and the limit is "
                f"{UNPACKED_BYTES // MB} MB. Save it as CSV.",
            )
        yield from _sheets(source)
    except Fault:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise Fault(
            "broken_file",
            f"This is not a readable .xlsx workbook ({type(error).__name__}). If it is damaged, "
            "has a password or is in the older .xls format, save it again as .xlsx.",
        ) from error


def _sheets(source: Source) -> Iterator[Row | Fault]:
    import openpyxl

    with source.path.open("rb") as stream:
        with warnings.catch_warnings(action="ignore"):  # About styles, which we do not read.
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if not _is_notes(sheet, source)]
        for sheet in sheets or book.worksheets:
            name = f"The sheet `{brief(sheet.title)}`"
            for row in named_rows(_table(sheet), source.settings.columns, name):
                if isinstance(row, Row) and len(book.worksheets) > 1:
                    row = Row(row.line, row.cells, sheet=sheet.title)
                yield row


def _is_notes(sheet: Any, source: Source) -> bool:
    """A short sheet with neither a header nor mathematics is a cover page, like a title row."""
    table = [cells for _, cells in islice(_table(sheet), HEADER_ROWS)]
    return len(table) < HEADER_ROWS and not any(
        is_header(cells, source.settings.columns) or any(compares(str(cell)) for cell in cells)
        for cells in table
    )


def _table(sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # Some writers state a wrong size.
    for line, cells in enumerate(sheet.iter_rows(), 1):
        if line > _LAST_ROW:
            raise Fault("too_large", f"The sheet has more than {_LAST_ROW:,} rows.", line)
        yield line, [_value(cell) for cell in cells]


def _value(cell: Any) -> object:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Fault(
            "bad_field",
            f"Cell {cell.coordinate} holds a date or time, which is what Excel makes of 1/2 or "
            "3-4. Format the column as text, and type the value again.",
        )
    if cell.data_type == "e" and value != "#N/A":
        return Fault(
            "bad_field",
            f"Cell {cell.coordinate} holds the error {brief(value)}. Excel takes text that starts "
            "with =, + or - for a formula: put ' before it.",
        )
    if isinstance(value, str) and len(value) > ROW_CHARACTERS:
        return row_too_large(cell.row)
    return unescape(value) if isinstance(value, str) else value
