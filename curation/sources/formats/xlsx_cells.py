"""What an Excel cell shows, where its formatting says more than its value does."""

from __future__ import annotations

import datetime
import re
from fractions import Fraction
from typing import Any

from openpyxl.utils.escape import unescape

from curation.sources.formats.xlsx_sheet import Cell
from curation.sources.scripts import MARKS, StrayScriptError, with_scripts
from curation.sources.source import Fault, brief

_FRACTION_FORMAT = re.compile(r"[?#0]\s*/\s*(?:[?#]+|\d+)")
_AS_TEXT = "Format the column as text, and type the value again."


def shown(cell: Cell, field: str) -> tuple[object, str | None]:
    """The cell's value, or a fault in its place, and perhaps a note."""
    try:
        return _value(cell, field), _note(cell, field)
    except Fault as fault:
        return fault, None


def _refusal(cell: Cell, cause: str) -> Fault:
    return Fault("bad_field", f"Cell {cell.address} {cause}")


def _value(cell: Cell, field: str) -> object:
    value = cell.stored.value
    if value is None:
        raise _refusal(
            cell,
            f"holds the formula `{brief(cell.formula)}` with no saved value. Open the workbook in "
            "a spreadsheet program and save it, or type the value as text.",
        )
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        cause = "holds a date or time, which is what Excel makes of 1/2 or 3-4."
        raise _refusal(cell, f"{cause} {_AS_TEXT}")
    if cell.stored.data_type == "e" and value != "#N/A":
        raise _refusal(
            cell,
            f"holds the error {brief(value)}. Excel takes text that starts with =, + or - for a "
            "formula: put ' before it.",
        )
    # A run without a font of its own has the cell's.
    parts = value if isinstance(value, list) else [value]
    runs = [(unescape(str(part)), getattr(part, "font", cell.stored.font)) for part in parts]
    for text, font in runs:
        _check_font(cell, text, font)
    if cell.stored.data_type == "s" and field != "id":
        return _with_scripts(cell, runs)
    return _number(cell, value) if isinstance(value, float) and field == "answer" else cell.value


def _check_font(cell: Cell, text: str, font: Any) -> None:
    if font.strike and text.strip():
        advice = "Delete it, or take the line off."
        raise _refusal(cell, f"has struck-out text, `{brief(text)}`. {advice}")
    if font.u not in (None, "none") and text.strip() in ("<", ">", "+"):
        raise _refusal(cell, f"has an underlined {text.strip()}. Type ≤, ≥ or ± itself.")
    name = getattr(font, "rFont", None) or getattr(font, "name", None)
    if name == "Symbol" and re.search(r"[A-Za-z\xa1-\xff\uf020-\uf0ff]", text):
        cause = f"has `{brief(text)}` in the Symbol font, which shows other characters."
        raise _refusal(cell, f"{cause} Type them in LaTeX, or in an ordinary font.")


def _with_scripts(cell: Cell, runs: list[tuple[str, Any]]) -> str:
    try:
        return with_scripts((text, MARKS.get(font.vertAlign)) for text, font in runs)
    except StrayScriptError as stray:
        raise _refusal(
            cell,
            f"has `{brief(stray)}` raised or lowered where it may be no power or index. "
            "Write the formula in LaTeX, and leave footnote marks out.",
        ) from None


def _number(cell: Cell, value: float) -> object:
    digits = f"{value:.15g}"  # All that Excel shows.
    if _FRACTION_FORMAT.search(cell.stored.number_format):
        fraction = Fraction(value).limit_denominator(9999)
        if f"{float(fraction):.15g}" != digits:
            raise _refusal(cell, f"shows a fraction that is rounded from {digits}. {_AS_TEXT}")
        return float(digits) if fraction == Fraction(digits) else str(fraction)
    if (
        cell.formula
        and not value.is_integer()
        and len(re.sub(r"e.*|\D", "", digits).strip("0")) > 12
    ):
        cause = f"holds `{brief(cell.formula)}`, which is saved only as the rounded {digits}."
        raise _refusal(cell, f"{cause} {_AS_TEXT}")
    return float(digits) if cell.formula else value


def _note(cell: Cell, field: str) -> str | None:
    value, pattern = cell.stored.value, cell.stored.number_format
    if field != "answer" or cell.stored.data_type != "n":
        return None
    if cell.formula and value == 0:
        return (
            f"The answer 0 is the value saved for `{brief(cell.formula)}` in {cell.address}. "
            "Some programs save 0 for every formula."
        )
    rounding = re.fullmatch(r"(?:#,##)?0(?:\.(0+))?", pattern)
    rounded = rounding and round(value, len(rounding[1] or "")) != value
    if rounded or re.search(r'"[^"]*\w[^"]*"|\\\w|π', pattern):
        return (
            f"The answer is read as {value:.15g}, which {cell.address} holds. Its number format, "
            f"`{brief(pattern)}`, shows something else."
        )
    return None
