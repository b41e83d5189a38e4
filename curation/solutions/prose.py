"""A solution's words apart from its formulas, and where its sentences start."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise

from curation.solutions.links import ARROW, WORDS, Formula, formulas
from curation.support.delimiters import DELIMITER

# Stands for each character of a formula, so that offsets stay and none is taken for a word.
MATHS = "\x01"
_MARKUP = re.compile(rf"{DELIMITER}|\\(?:begin|end)\{{[A-Za-z]+\*?\}}|\\(?!item)[A-Za-z]+|[{{}}~]")
_SPOKEN = re.compile(rf"(?P<arrow>{ARROW})|(?P<words>{WORDS})|(?P<all>\\forall\b)")
_FULL_STOP = re.compile(r"(?<!\\right)(?<!\.)\.(?:[\s}]|\\(?:end|tag)\{[^{}]*\})*\Z")
_SENTENCE_END = re.compile(
    r"(?<!i\.e)(?<!e\.g)(?<!l\.o\.g)(?<!L\.O\.G)(?<![AGHQ]\.M)[.?!](?=[\s*]|$)|。|\n\s{0,9}\n(?=[A-Z#*\d])"
    r"|(?=\n#+ )|(?<=\n)#+ [^\n]*|(?=\\item)"
    # A new line after a formula, or a list's next entry.
    rf"|(?<={MATHS})\s*\n\s*(?=[A-Z][a-z ])|\n\s*(?=(?:[-*]|\d+[.)]|[ivx]+\)) +\**[A-Z])"
)


def any_of(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{alternatives})\b", re.IGNORECASE)


@dataclass(frozen=True)
class Prose:
    text: str
    formulas: list[Formula]
    # As long as the text. Words inside a formula stay, and an arrow is ⇒ or ⇔.
    words: str
    # Of each sentence, and then the text's end.
    starts: list[int]

    @property
    def sentences(self) -> list[tuple[int, int]]:
        return list(pairwise(self.starts))


def prose_of(text: str) -> Prose:
    found = formulas(text)
    letters = list(_MARKUP.sub(lambda markup: " " * len(markup[0]), text.replace(MATHS, " ")))
    for formula in found:
        letters[formula.start : formula.end] = _blanked(text[formula.start : formula.end])
    words = "".join(letters)
    ends = sorted({end.end() for end in _SENTENCE_END.finditer(words)} - {0})
    return Prose(text, found, words, [0, *ends, len(text) + 1])


def _blanked(body: str) -> str:
    letters = [MATHS] * len(body)
    for piece in _SPOKEN.finditer(body):
        spoken = {
            "arrow": "⇔" if re.search("iff|eftright|[<⇔⟺]", piece[0]) else "⇒",
            "words": piece[0].partition("{")[2][:-1].replace("$", " "),
            "all": " for",
        }[piece.lastgroup or ""]
        letters[piece.start() : piece.end()] = spoken.center(len(piece[0]))[: len(piece[0])]
    if (stop := _FULL_STOP.search(body)) and stop.start():
        letters[stop.start() :] = ".".ljust(len(stop[0]))
    return "".join(letters)
