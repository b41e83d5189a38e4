"""Text -> its formulas -> the links of their chains. Nothing is read or evaluated here."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from curation.reading.lexing.symbols import SYMBOLS
from curation.statement.expr import RELATIONS
from curation.support.delimiters import DELIMITER, DELIMITERS, EQUATIONS, environments, formulas_in

# A bare array is a table as often as a formula. The last pair is ConTeXt's.
_PAIRS = DELIMITERS | environments(*EQUATIONS) | {r"\startformula": r"\stopformula"}
# Outside delimiters: a run of numbers, signs, commands and lone letters.
_PLAIN = re.compile(
    r"(?:[\d \t+\-−*/^_=<>≤≥≠≈≡×·÷√π²³°%|(){}\[\]]|[.,](?=\d)|!=|\\[A-Za-z]+|\bsqrt\b"
    r"|(?<![A-Za-z'])[A-Za-z](?![A-Za-z']))+"
)
ARROW = (
    r"\\(?:implies|iff|Leftrightarrow|Longleftrightarrow|Longrightarrow|Rightarrow)\b|<?==?>|[⇒⟹⇔⟺]"
)
# Prose inside a formula. Other text there, such as "Area", is a term.
WORDS = (
    r"\\(?:text\w*|mbox)\s?\{(?=[\s.,;]*(?:[.,;]|\([a-zA-Z]{2}|(?i:and|or|so|thus|hence|then|since|as"
    r"|because|by|from|using|for|if|iff|when|where|with|i\.e|which|that|is|holds?|true)\b))[^{}]*\}"
)
_PIECE = re.compile(
    r"""(?P<layout>\\(?:begin|end)\{[A-Za-z]+\*?\}(?:\{[lcr|]+\})?
        | \\(?:tag|label)\*?\{[^{}]{0,40}\})
    | (?P<row>\\\\(?![a-z]{3})(?:\[\w{1,6}\])?|\\q?quad|\\[NA]R\b)
    | \\(?:stackrel|overset)\s?\{(?:[^{}?]|\{[^{}?]*\})*\}\s?\{\s*(?P<noted>\\[a-z]+|[<>=])\s*\}
    | (?P<end>\\(?:therefore|Leftarrow|Longleftarrow|forall|(?:black)?square)\b"""
    + f"|{ARROW}|{WORDS}"
    + r"""| (?<!\d),|,(?!\d|\\!)|;|\.(?=\s*(?:$|\\\\|\\q?quad|\\end|\\tag)))
    | (?P<open>[({\[]|\\\{) | (?P<close>[)}\]]|\\\})
    | (?P<other>\\not\s?(?:\\[A-Za-z]+|.)|\\[A-Za-z]+|\\.|[<>=!:]=|[<>=≤≥≠≈⩽⩾])""",
    re.VERBOSE | re.DOTALL,
)
_BREAKS = ("row", "edge", "layout")
_LOOSE = frozenset({r"\approx", "≈", r"\sim", r"\simeq", r"\to", r"\rightarrow"})
_OPERATOR = r"(?:[-+*/^×·−]|\\cdot|\\times|\\pm|\\div)"
_OPENS_WITH_OPERATOR = re.compile(rf"(?:[\s&]|\\q?quad)*{_OPERATOR}")
# A minus may also start a new formula, if its row has a relation.
_CONTINUES = re.compile(
    r"(?:[\s&]|\\q?quad)*(?:[+×·]|\\cdot\b|\\times|-(?:(?![=<>]|\\[lg]e(?!ft)).){0,400}?(?:\\\\|\\end))",
    re.DOTALL,
)
_ENDS_WITH_OPERATOR = re.compile(rf"{_OPERATOR}[\s&]*$")
_WORDS_BEFORE = re.compile(
    r"\b(?:of|times|plus|minus|by|over|than|root|sin|cos|tan|log|ln|twice|half|choose|to)\s+$"
)
_JOINED = re.compile(r"\b(?:times|plus|minus|over|twice|(?:divided|multiplied) by)\s+$")
_WORDS_AFTER = re.compile(
    r"\s+(?:of|times|plus|minus|over|divided|multiplied|squared|cubed|percent|degrees|choose"
    r"|thousand|million|billion)\b"
)
# A plain formula is whole only between words and punctuation: any other sign may be an operator.
_SIGN_BEFORE = re.compile(r"(?:[\w:]|[^A-Za-z\s.,;:] *)\Z")
_SIGN_AFTER = re.compile(r"\w|\.\.|:\d| *[^A-Za-z\s.,;:]")


@dataclass(frozen=True, slots=True)
class Formula:
    """Where it stands in the text, without its delimiters."""

    start: int
    end: int
    plain: bool = False


@dataclass(frozen=True, slots=True)
class Link:
    left: str
    relation: str
    right: str
    start: int
    end: int
    formula: Formula
    # Its sign opens a row, so its left side may be the chain's first term instead.
    new_row: bool = False

    def follows(self, other: Link) -> bool:
        return self.start == other.end - len(other.right)


class Part(NamedTuple):
    """What stands between two marks outside all brackets, and those marks."""

    start: int
    end: int
    before: str
    after: str


def formulas(text: str) -> list[Formula]:
    found: list[Formula] = []
    position = 0
    for formula in formulas_in(text, _PAIRS, unclosed=True):
        found += _plain(text, position, formula.start)
        if not formula.closed:  # It was cut off, and claims nothing.
            return found
        start, position = formula.start + len(formula.opener), formula.end
        found.append(Formula(start, start + len(formula.body)))
    return [*found, *_plain(text, position, len(text))]


def _plain(text: str, start: int, end: int) -> Iterator[Formula]:
    for run in _PLAIN.finditer(text, start, end):
        if any(sign in run[0] for sign in ("=", "<", ">", "≤", "≥", r"\le", r"\ge")):
            first = run.end() - len(run[0].lstrip())
            yield Formula(first, first + len(run[0].strip()), plain=True)


def links(text: str, found: list[Formula]) -> Iterator[Link]:
    """Each pair of neighbouring terms. A term that may be part of a longer one is left out."""
    parts = [(f, *part) for f in found for part in parts_of(text, f.start, f.end)]
    last: tuple[int, int] | None = None
    relation, repeated, new_row = "", "", False
    for k, (formula, start, end, before, after) in enumerate(parts):
        if not text[start:end].strip(" \t\r\n&"):
            # "= 5" on a new row goes on from the last term.
            if after in RELATIONS or after == "loose":
                near = last is not None and bool(relation or _only_layout(text, last[1], end))
                repeated = relation if near and {relation[:1], after[:1]} == {"<", ">"} else ""
                relation, new_row = after if near and after in RELATIONS else "", True
            continue
        cut_before = before == "edge" and _goes_on_before(text, formula, start)
        cut_after = after == "edge" and _goes_on_after(text, formula, end)
        if before in _BREAKS and k and _only_layout(text, parts[k - 1][2], start):
            cut_before |= bool(_OPENS_WITH_OPERATOR.match(text, start, end))
            cut_before |= bool(_ENDS_WITH_OPERATOR.search(_bare(text[max(0, start - 40) : start])))
        if after in _BREAKS:
            cut_after |= bool(_OPENS_WITH_OPERATOR.match(_bare(text[end : end + 90], lines=True)))
        if after == "row":  # A term alone on the next row is the rest of a product.
            _, first, stop, _, mark = parts[k + 1]
            alone = mark not in RELATIONS and text.startswith("\\\\", end)
            cut_after |= alone and bool(text[first:stop].strip(" \t\r\n&"))
        whole = not (cut_before or cut_after)
        if whole and last and relation:
            left, right = text[last[0] : last[1]], text[start:end]
            # A sign that ends a row is repeated on the next, and should be the same there.
            for sign in filter(None, (repeated, relation)):
                yield Link(left, sign, right, last[0], end, formula, new_row)
        last, relation = (start, end) if whole else None, after if after in RELATIONS else ""
        repeated, new_row = "", False


def _bare(text: str, *, lines: bool = False) -> str:
    """Without delimiters and row ends. With `lines`, a list's bullet is not taken for a minus."""
    text = re.sub(r"\n\s*[-*]+ (?=[A-Za-z*]{2}|\\\(|\$)|\*\*", " item ", text) if lines else text
    return re.sub(rf"\\\\|{DELIMITER}|\\q?quad|\*\*|\\(?:begin|end)\{{\w+\*?\}}", " ", text)


def _only_layout(text: str, start: int, end: int) -> bool:
    return end - start < 60 and not _bare(text[start:end]).strip(" \t\r\n&")


def _goes_on_before(text: str, formula: Formula, start: int) -> bool:
    before = text[max(0, start - 30) : start]
    if formula.plain:
        signed = _SIGN_BEFORE.search(before) or _OPENS_WITH_OPERATOR.match(text, start)
        return bool(signed or _WORDS_BEFORE.search(before))
    line = _bare(before).rpartition("\n")[2]
    is_bullet = line.strip() in ("-", "*")
    return not is_bullet and bool(_ENDS_WITH_OPERATOR.search(line) or _JOINED.search(line))


def _goes_on_after(text: str, formula: Formula, end: int) -> bool:
    line = _bare(text[end : end + 30]).partition("\n")[0]
    return bool(_WORDS_AFTER.match(line) or (formula.plain and _SIGN_AFTER.match(text, end)))


def parts_of(text: str, start: int, end: int) -> Iterator[Part]:
    depth, before = 0, "edge"
    for piece in _PIECE.finditer(text, start, end):
        kind = piece.lastgroup or ""
        depth += (kind == "open") - (kind == "close")
        if kind in ("other", "noted"):
            sign = piece[kind].replace(":=", "=")
            kind = "loose" if sign in _LOOSE else SYMBOLS.get(sign, sign)
        if kind == "row" and text[start : piece.start()].strip(" \t\r\n&"):
            so_far = _bare(text[max(start, piece.start() - 40) : piece.start()])
            if _CONTINUES.match(text, piece.end(), end) or _ENDS_WITH_OPERATOR.search(so_far):
                continue
        if depth == 0 and (kind in RELATIONS or kind in ("layout", "row", "end", "loose")):
            yield Part(start, piece.start(), before, kind)
            start, before = piece.end(), kind
    yield Part(start, end, before, "edge")
