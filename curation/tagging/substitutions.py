"""Methods that show in the letters that a solution introduces."""

from __future__ import annotations

import re
from collections.abc import Iterator

from curation.tagging.mentions import Mention

_PAIR = r"[a-z] ?[a-z]"
_SUM = r" ?= ?[x-z] ?\+ ?[x-z]\b"
_DEFINITIONS = {
    "pqr": re.compile(
        rf"\bq ?= ?{_PAIR} ?\+ ?{_PAIR} ?\+ ?{_PAIR}\b[^.]{{0,30}}?\br ?= ?{_PAIR} ?[a-z]\b"
    ),
    "ravi": re.compile(rf"\ba{_SUM}[^.=]{{1,12}}b{_SUM}[^.=]{{1,12}}c{_SUM}"),
    "trigonometric-substitution": re.compile(
        r"(?:\b(?:[Ll]et|[Ss]et|[Pp]ut|[Tt]ak|[Ss]ubstitut|[Ww]rit)[a-z]*:?|[令设設])[\s$]{0,4}"
        r"[a-z] ?= ?\d? ?\\(?:sin|cos|tan|cot)\b[^,$.]{0,30}"
    ),
}


def substitutions(text: str) -> Iterator[Mention]:
    for theorem, definition in _DEFINITIONS.items():
        if found := definition.search(text):
            yield Mention(theorem, *found.span())
