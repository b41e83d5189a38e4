"""Excel workbooks: every sheet, row by row. A place's line is the row in its sheet."""

from __future__ import annotations

import warnings
import zipfile
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from curation.sources.columns import field_of
from curation.sources.formats.table import HEADER_ROWS, is_header, named_rows
from curation.sources.handout.labels import compares
from curation.sources.limits import MB, UNPACKED_BYTES, WHOLE_FILE_BYTES
from curation.sources.source import Fault, Row, Source, brief

if TYPE_CHECKING:
    from curation.sources.formats.xlsx_sheet import Sheet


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

    from curation.sources.formats.xlsx_sheet import Sheet

    mapping = source.settings.columns
    # The warnings are about parts that we do not read.
    with source.path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, rich_text=True)
        sheets = [Sheet(sheet) for sheet in book.worksheets]
    for sheet in [sheet for sheet in sheets if not _is_cover(sheet, mapping)] or sheets:
        yield from _rows(sheet, mapping, sheet.title if len(sheets) > 1 else None)


def _is_cover(sheet: Sheet, mapping: Mapping[str, str]) -> bool:
    """A short sheet with neither a header nor mathematics is a cover page, like a title row."""
    return len(sheet.rows) < HEADER_ROWS and not any(
        is_header(cells, mapping) or any(compares(str(cell)) for cell in cells)
        for _, cells in sheet.table()
    )


def _rows(sheet: Sheet, mapping: Mapping[str, str], name: str | None) -> Iterator[Row | Fault]:
    """The header is found among the bare values, and then each field is read as it is shown."""
    from curation.sources.formats.xlsx_cells import shown

    what = f"The sheet `{brief(sheet.title)}`"
    sheet.fill_merged(lambda cells: is_header(cells, mapping))
    for row in named_rows(sheet.table(), mapping, what):
        if isinstance(row, Fault):
            row.sheet = name
            yield row
            continue
        cells, notes = dict(row.cells), list(row.notes)
        for column, heading in enumerate(row.cells, 1):
            cell, field = sheet.rows[row.line].get(column), field_of(heading, mapping)
            if cell is None or field is None:
                continue
            cells[heading], note = shown(cell, field)
            notes += [note] if note else []
            if cell.row != row.line and field in ("problem", "formal", "answer", "solution"):
                notes.append(
                    f"The {field} is that of {cell.address}, which is merged into this row."
                )
            if sheet.hides_column(column):
                notes.append(f"The {field} is read from {cell.address}, whose column is hidden.")
        hidden = None
        if sheet.hidden:
            hidden = f"{what} is hidden. Unhide it to have it read."
        elif row.line in sheet.hidden_rows:
            hidden = "The row is hidden. Unhide it, or clear the sheet's filter, to have it read."
        yield Row(row.line, cells, sheet=name, notes=tuple(notes), hidden=hidden)
