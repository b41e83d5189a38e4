"""A cell's value as text or as a list, however JSON, pandas or a spreadsheet stored it."""

from __future__ import annotations

import json
import math
import re
from decimal import Decimal

from curation.sources.source import Fault

# What pandas and databases write for a missing value.
_MISSING = frozenset({"", "nan", "NaN", "None", "null", "NULL", "<NA>", "N/A", "#N/A", "\\N"})
_QUOTED = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)\"""", re.DOTALL)
_PYTHON_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}


def is_missing(value: object) -> bool:
    if isinstance(value, str):
        return value.strip() in _MISSING
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or (isinstance(value, list | dict) and not value)


def as_text(value: object, field: str) -> str | None:
    if isinstance(value, Fault):
        # A format may leave a fault in a cell; it matters only if the cell is used.
        raise value
    if is_missing(value):
        return None
    if isinstance(value, list) and len(value) == 1 and not isinstance(value[0], list):
        return as_text(value[0], field)
    if isinstance(value, dict) and field == "solution" and "text" in value:
        return as_text(value["text"], field)  # As our own releases hold it.
    if isinstance(value, bytes):
        return value.decode("utf-8", "surrogateescape")
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else format(Decimal(repr(value)), "f")
    if isinstance(value, list | dict) or (isinstance(value, bool) and field == "problem"):
        kind = {list: "a list", dict: "an object", bool: "true or false"}[type(value)]
        raise Fault("bad_field", f"The {field} must be text, but it is {kind}.")
    return str(value)


def unpacked(value: object) -> object:
    """The list or object in a cell that holds one as JSON or as Python prints it."""
    if not isinstance(value, str):
        return value
    text = value.strip()
    if text in ("[]", "{}") or re.match(r'[\[{]\s*"', text):
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            pass
    if re.match(r"""\[\s*['"]""", text) and re.fullmatch(r"\[[\s,]*\]", _QUOTED.sub("", text)):
        return [
            re.sub(r"\\(.)", lambda m: _PYTHON_ESCAPES.get(m[1], m[0]), single or double)
            for single, double in _QUOTED.findall(text)
        ]
    return value


def as_texts(value: object, field: str) -> list[str]:
    value = unpacked(value)
    texts = (as_text(entry, field) for entry in (value if isinstance(value, list) else [value]))
    return [text for text in texts if text]
