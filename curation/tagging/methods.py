"""Methods that show in the letters that a solution introduces, or in a formula of their own."""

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
# Nobody writes these but to apply the theorem, so each is as good as its name.
SIGNATURES = {
    "sum-of-squares": re.compile(r"S_\{?([ax])\}? ?=(?s:.{0,600}?)S_\{?(?!\1)[by]\}? ?="),
    "product-range": re.compile(
        r"\((p|1) ?([+-]) ?([qt])\)\^\{?2\}? ?\(\1 ?(?!\2)[+-] ?2 ?\3\)"
        r"|= ?\\frac\{(?:p\^\{?2\}?|1) ?- ?q\^\{?2\}?\}\{3\}"
    ),
    "abc-method": re.compile(
        r"(?:polynomial|linear|quadratic|function) (?:with variable|in|of) \$(?:a ?b ?c|x ?y ?z)\$"
    ),
    "lagrange-multipliers": re.compile(r"\\partial [A-Z]\}\{\\partial(?s:.{0,200}?)\\lambda"),
    "karamata": re.compile(r"\bcon(?:vex|cave)\b(?s:.{0,600}?)(?:\bmajori[sz]es\b|\\succ\b)"),
}


def methods(text: str) -> Iterator[Mention]:
    for theorem, definition in (_DEFINITIONS | SIGNATURES).items():
        if found := definition.search(text):
            yield Mention(theorem, *found.span())
