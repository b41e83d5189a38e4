"""What CSV and xlsx share: find the header under any title rows, and name each row's cells."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from curation.sources.columns import columns_of, field_of, plain
from curation.sources.source import Fault, Row, brief

# How far down the header may stand.
HEADER_ROWS = 50

# What `_names` calls a column whose heading is blank.
_UNNAMED = re.compile(r"(?:#\d+)?")

# A row's line and its cells.
Cells = tuple[int, Sequence[object]]


def is_header(cells: Sequence[object], mapping: Mapping[str, str]) -> bool:
    names = [cell for cell in cells if isinstance(cell, str) and len(cell) < 100]
    return bool(columns_of("problem", names, mapping))


def named_rows(
    table: Iterable[Cells | Fault], mapping: Mapping[str, str], what: str = "The file"
) -> Iterator[Row | Fault]:
    header: list[str] = []
    above: list[Cells] = []
    started = False
    width = 0
    for entry in table:
        if isinstance(entry, Fault):
            yield entry
            continue
        line, cells = entry
        if all(map(_is_blank, cells)):
            continue
        # A title row may itself be the one word "Inequality"; the real header then follows it.
        under_title = not started and width == 1 and _width(cells) > 1
        if is_header(cells, mapping) and (not header or under_title or _is_same(cells, header)):
            header, width = _names(cells), _width(cells)
        elif header:
            started = True
            yield _row(line, cells, header, mapping)
        elif len(above) < HEADER_ROWS:
            above.append(entry)
        else:
            break
    if above and not header:
        line, widest = max(above, key=lambda row: _width(row[1]))
        shown = brief(", ".join(str(cell) for cell in widest if not _is_blank(cell)), 120)
        yield Fault(
            "no_problem",
            f"{what} has no column named `{mapping.get('problem', 'problem')}` (found: {shown}). "
            "Add a header row, or map the column with `columns` in params.yaml.",
            line,
        )


def _is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _width(cells: Sequence[object]) -> int:
    return sum(not _is_blank(cell) for cell in cells)


def _names(cells: Sequence[object]) -> list[str]:
    names: dict[str, None] = {}
    for cell in cells:
        name = "" if _is_blank(cell) else str(cell).strip()
        # Trailing spaces keep namesakes apart, and do not count when a column is looked up.
        while name in names:
            name = name + " " if name.strip() and len(name) < 200 else f"#{len(names)}{name[:1]}"
        names[name] = None
    return list(names)


def _is_same(cells: Sequence[object], header: list[str]) -> bool:
    return list(map(plain, _names(cells))) == list(map(plain, header))


def _row(
    line: int, cells: Sequence[object], header: list[str], mapping: Mapping[str, str]
) -> Row | Fault:
    if not all(map(_is_blank, cells[len(header) :])):
        # An unquoted comma has cut the statement, so no cell can be trusted.
        return Fault(
            "broken_row",
            f"The row has {len(cells)} cells, and the header has {len(header)}. "
            "Name every column, and put double quotes around a CSV cell that holds the separator.",
            line,
        )
    padded = [*cells, *[None] * (len(header) - len(cells))]
    # Under a merged heading, or after an unquoted comma, a field goes on in the next column.
    notes = tuple(
        f"`{brief(cell)}` is not read: it stands after the {field}, in a column without a name."
        for before, name, cell in zip(header, header[1:], padded[1:], strict=False)
        if _UNNAMED.fullmatch(name) and not _is_blank(cell) and (field := field_of(before, mapping))
    )
    return Row(line, dict(zip(header, padded, strict=False)), notes=notes)
