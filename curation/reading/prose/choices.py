"""The values that a multiple choice offers."""

from __future__ import annotations

from curation.reading.errors import Span
from curation.reading.formulas.terms import Terms
from curation.reading.lexing.phrases import Phrase
from curation.reading.lexing.tokens import Cursor
from curation.reading.prose.facts import Ask, Item

_CHOICES = Phrase("[blank] [.] [(options | choices | answer choices) [:]]")
_NONE_OF_THEM = Phrase("none of (the above | these | them)")


def offered_values(terms: Terms, earlier: list[Item]) -> dict[str, Span]:
    """The "(A) 1 (B) 2 (C) 4" that closes a request for a value."""
    cursor, found = terms.cursor, dict[str, Span]()
    if not any(isinstance(item, Ask) for item in earlier):
        return found
    cursor.accept(_CHOICES)
    for letter in "ABCDEF":
        if not _takes_marker(cursor, letter):
            break
        start = cursor.position
        if not cursor.accept(_NONE_OF_THEM):
            if not terms.starts_term():
                return {}
            _value_before_marker(terms, chr(ord(letter) + 1))
            found[letter] = cursor.span(start)
        cursor.take(",", ";", ".")
    return found if len(found) > 2 and cursor.token.kind == "end" else {}


def _marker_length(cursor: Cursor, place: int, letter: str) -> int:
    texts = [token.text for token in cursor.tokens[place : place + 3]]
    if cursor.tokens[place].kind == "part":
        return int(texts[0] == f"({letter.lower()})")
    if texts == ["(", letter, ")"]:
        return 3
    return 2 if texts[0] == letter and texts[1:2] in (["."], [")"], [":"]) else 0


def _takes_marker(cursor: Cursor, letter: str) -> bool:
    length = _marker_length(cursor, cursor.position, letter)
    cursor.position += length
    return bool(length)


def _value_before_marker(terms: Terms, letter: str) -> None:
    """The next marker is hidden meanwhile, or "1 (B) 2" would be a product."""
    cursor = terms.cursor
    places = range(cursor.position, len(cursor.tokens))
    with cursor.ending_at(next((k for k in places if _marker_length(cursor, k, letter)), -1)):
        terms.sum()
