"""A text that says what its brackets mean: "where [x] denotes the integer part of x"."""

from __future__ import annotations

from curation.reading.lexing.phrases import Phrase
from curation.reading.lexing.tokens import Cursor

_CLOSING = {"[": "]", "⌊": "⌋", "⌈": "⌉", "\\{": "\\}"}
_DENOTES = Phrase("(denote(s) | is | be | stands for | means | represents) [the]")
# The letter, wherever it stands in these, is skipped beforehand.
_FLOOR = Phrase(
    """(integer | integral | whole) part [of] | floor [function | of]
    | (greatest | largest) integer [function | [that is | which is] (not exceeding
        | (not | no) (greater | larger | more) than | less than or equal to | <=)]
    | at most , largest integer | , integer part"""
)
_MEANINGS = {
    "[": _FLOOR,
    "⌊": _FLOOR,
    "⌈": Phrase("ceiling [function | of] | (least | smallest) integer not less than"),
    "\\{": Phrase("[,] fractional part [of]"),
}
_LONGEST = 14


def declared_brackets(cursor: Cursor) -> set[str]:
    if not {"part", "integer", "floor"} & set(cursor.keys):
        return set()
    return {cursor.keys[k] for k in range(len(cursor.keys)) if explanation_end(cursor, k)}


def explanation_end(cursor: Cursor, start: int) -> int | None:
    """Where the explanation of a bracket ends, if one starts at this token."""
    keys, opening = cursor.keys, cursor.keys[start]
    if opening not in _CLOSING or keys[start + 1 : start + 3] != ["", _CLOSING[opening]]:
        return None
    if (first := _DENOTES.match(keys, start + 3)) is None:
        return None
    letter = cursor.tokens[start + 1].text
    ahead = range(first, min(first + _LONGEST, len(keys)))
    places = [k for k in ahead if cursor.tokens[k].text != letter and keys[k] != "real"]
    length = _MEANINGS[opening].match([*(keys[k] for k in places), "<end>"], 0)
    return None if length is None else places[min(length, len(places) - 1)]
