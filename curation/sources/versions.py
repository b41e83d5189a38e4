"""The optional `format` of a problem file or row. Left out, it is 1."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from curation.sources.cells import as_text
from curation.sources.columns import plain
from curation.sources.source import Fault, brief

FORMAT = 1
FIELD = "format"


def format_column(names: Iterable[str], mapping: Mapping[str, str]) -> str | None:
    wanted = plain(mapping.get(FIELD, FIELD))
    return next((name for name in names if name and plain(name) == wanted), None)


def newer_format(value: object, line: int) -> Fault | None:
    """Only a number is a version. Other datasets use the key for words, such as `latex`."""
    if not isinstance(value, str | bytes | int | float):
        return None
    number = re.fullmatch(r"[0-9]+(\.[0-9]+)?", (as_text(value, FIELD) or "").strip())
    if not number or float(number[0]) <= FORMAT:
        return None
    return Fault(
        "newer_format",
        f"It has format {brief(number[0])}, and this version reads up to {FORMAT}. Upgrade "
        "inequality-curation. If the key means something else, set `columns: {format: none}` for "
        "this source in params.yaml.",
        line,
    )
