"""Text that is raised or lowered by its formatting, as powers and indices."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby, pairwise

MARKS = {"superscript": "^", "subscript": "_"}
_ORDINAL = re.compile(r"(?:1\^st|2\^nd|3\^rd|(?:\d|\b[a-z]-?)\^th)\Z")
_BASE = re.compile(r"(?:[^\W_]|[)\]}|!'′])\Z")


class StrayScriptError(ValueError):
    """Holds text that stands where it may be no power or index."""


def with_scripts(runs: Iterable[tuple[str, str | None]]) -> str:
    """Each run comes with one of `MARKS`' values, or None."""
    pieces = [
        (mark, "".join(text for text, _ in group))
        for mark, group in groupby(runs, lambda run: run[1])
    ]
    written = [""]
    for (mark, text), (_, after) in pairwise([*pieces, (None, "")]):
        # The formatting often runs on over the stop or the space that follows.
        script, before = text.rstrip(" \n.,;"), written[-1][-10:]
        if not mark or not script or _ORDINAL.search(before + mark + script):
            written.append(text)
        elif _BASE.search(before) and not after.startswith(("√", "\\sqrt")):
            written.append(f"{mark}{{{script.strip()}}}{text[len(script) :]}")
        else:
            raise StrayScriptError(script)
    return "".join(written)
