"""Phrases: small patterns over words, in which rules of the prose grammar are written.

    Phrase("(prove | show) [that]")

Round brackets group, square brackets are optional, a bar parts alternatives, and `side(s)` is
short for `(side | sides)`. The longest match wins.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

# Every word of every phrase. It tells words from products of letters in undelimited text.
VOCABULARY: set[str] = set()

_Alternatives = list[list["str | _Alternatives"]]
_PIECE = re.compile(r"'\S+'|[a-z]+\(s\)|[()\[\]|]|[^\s()\[\]|]+")


class Phrase:
    def __init__(self, pattern: str) -> None:
        self._tree = _parse(iter(_PIECE.findall(pattern)))
        self._openers = _openers(self._tree)

    def match(self, keys: Sequence[str], start: int) -> int | None:
        """Where the longest match ends. An empty match is none."""
        if keys[start] not in self._openers:
            return None
        end = max(_ends(self._tree, keys, {start}), default=start)
        return end if end > start else None


def _parse(pieces: Iterator[str]) -> _Alternatives:
    alternatives: _Alternatives = [[]]
    for piece in pieces:
        if piece in ")]":
            break
        if piece == "|":
            alternatives.append([])
        elif piece in "([":
            alternatives[-1].append(_parse(pieces) + ([[]] if piece == "[" else []))
        elif piece.endswith("(s)"):
            VOCABULARY.update((piece[:-3], piece[:-3] + "s"))
            alternatives[-1].append([[piece[:-3]], [piece[:-3] + "s"]])
        else:
            # Quotes let a bracket stand for itself.
            word = piece[1:-1] if len(piece) > 2 and piece[0] == "'" else piece
            VOCABULARY.update([word] if word.isalpha() else [])
            alternatives[-1].append(word)
    return alternatives


def _openers(tree: _Alternatives) -> set[str | None]:
    """The words that a match can start with, and None if it can be empty."""
    found: set[str | None] = set()
    for sequence in tree:
        for item in sequence:
            inner: set[str | None] = {item} if isinstance(item, str) else _openers(item)
            found |= inner - {None}
            if None not in inner:
                break
        else:
            found.add(None)
    return found


def _ends(tree: _Alternatives, keys: Sequence[str], starts: set[int]) -> set[int]:
    ends: set[int] = set()
    for sequence in tree:
        places = starts
        for item in sequence:
            if isinstance(item, str):
                places = {k + 1 for k in places if keys[k] == item}
            else:
                places = _ends(item, keys, places)
            if not places:
                break
        ends |= places
    return ends
