"""A worksheet's cells, with what is merged and what is hidden.

openpyxl's streaming mode drops all of that, and its full mode makes an object of every empty cell
in a range, which may have billions. So this takes the parser that both are built on.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from curation.sources.formats.table import Cells


@dataclass(frozen=True, slots=True)
class Cell:
    row: int
    column: int
    # openpyxl's cell: the saved value, its type, its font and its number format.
    stored: Any
    formula: str | None

    @property
    def address(self) -> str:
        return f"{get_column_letter(self.column)}{self.row}"

    @property
    def value(self) -> object:
        """Without any formatting."""
        value = self.stored.value
        if value is None:
            return self.formula
        return unescape(str(value)) if self.stored.data_type == "s" else value


class _Parser(WorkSheetParser):  # type: ignore[misc]
    def parse_cell(self, element: Any) -> dict[str, Any]:
        """The saved value, and the formula too."""
        formula = element.find(FORMULA_TAG)
        cell: dict[str, Any] = super().parse_cell(element)
        # A result of "" is saved as no value, under the type of text.
        computed = formula is not None and (cell["value"] is not None or element.get("t") != "str")
        return cell | {"formula": f"={formula.text or '...'}" if computed else None}


class Sheet:
    def __init__(self, sheet: Any) -> None:
        self.title: str = sheet.title
        self.hidden: bool = sheet.sheet_state != "visible"
        # The cells that hold something, by row and column.
        self.rows: dict[int, dict[int, Cell]] = {}
        book = sheet.parent
        with sheet._get_source() as xml:
            formats = book._date_formats, book._timedelta_formats
            parser = _Parser(xml, sheet._shared_strings, True, book.epoch, *formats, rich_text=True)
            for line, cells in parser.parse():
                for found in cells:
                    formula, column = found.pop("formula"), found["column"]
                    if formula or found["value"] not in (None, ""):
                        cell = Cell(line, column, ReadOnlyCell(sheet, **found), formula)
                        self.rows.setdefault(line, {})[column] = cell
        self.hidden_rows = {int(n) for n, row in parser.row_dimensions.items() if _is_hidden(row)}
        self._hidden_columns = [
            range(int(columns["min"]), int(columns.get("max", columns["min"])) + 1)
            for columns in parser.column_dimensions.values()
            if _is_hidden(columns)
        ]
        self._merged = parser.merged_cells.mergeCell if parser.merged_cells else ()

    def table(self) -> Iterator[Cells]:
        return ((line, self._values(line)) for line in sorted(self.rows))

    def hides_column(self, column: int) -> bool:
        return any(column in columns for columns in self._hidden_columns)

    def fill_merged(self, is_header: Callable[[Sequence[object]], bool]) -> None:
        """A merged cell's value stands in its first column, in each row that it spans."""
        lines = sorted(self.rows)
        for area in self._merged:
            first = self.rows.get(area.min_row, {}).get(area.min_col)
            spreads = (
                first and area.max_row > area.min_row and not is_header(self._values(first.row))
            )
            spanned = slice(
                bisect_right(lines, area.min_row - 1), bisect_right(lines, area.max_row)
            )
            for line in lines[spanned]:
                cells = self.rows[line]
                # LibreOffice can keep values under a merged cell, where nobody sees them.
                for column in [c for c in cells if area.min_col <= c <= area.max_col]:
                    del cells[column]
                if first and (spreads or line == first.row):
                    cells[first.column] = first
        for line, cells in self.rows.items():
            if all(cell.row != line for cell in cells.values()):
                cells.clear()

    def _values(self, line: int) -> list[object]:
        cells = self.rows[line]
        columns = range(1, max(cells, default=0) + 1)
        return [cells[column].value if column in cells else None for column in columns]


def _is_hidden(attributes: dict[str, str]) -> bool:
    size = attributes.get("ht", attributes.get("width", "1"))
    return attributes.get("hidden") in ("1", "true") or float(size) == 0
