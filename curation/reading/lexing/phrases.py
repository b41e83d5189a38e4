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
_Rest = tuple["str | _Alternatives", ...]
_PIECE = re.compile(r"'\S+'|[a-z]+\(s\)|[()\[\]|]|[^\s()\[\]|]+")


class Phrase:
    def __init__(self, pattern: str) -> None:
        self._start = _State([(_parse(iter(_PIECE.findall(pattern))),)])
        self.openers = frozenset(self._start.rests)

    def match(self, keys: Sequence[str], start: int) -> int | None:
        """Where the longest match ends. An empty match is none."""
        state, end = self._start, None
        while state.rests and (key := keys[start]) in state.rests:
            state, start = state.following.get(key) or state.after(key), start + 1
            if state.is_whole:
                end = start
        return end


class _State:
    """A place in a phrase's automaton, which is built as far as texts lead into it."""

    def __init__(self, rests: list[_Rest]) -> None:
        self.is_whole = False
        # For each word that can come next, what may be left of the pattern after it.
        self.rests: dict[str, list[_Rest]] = {}
        self.following: dict[str, _State] = {}
        waiting = list(rests)
        while waiting:
            rest = waiting.pop()
            if not rest:
                self.is_whole = True
            elif isinstance(rest[0], str):
                self.rests.setdefault(rest[0], []).append(rest[1:])
            else:
                waiting += [(*sequence, *rest[1:]) for sequence in rest[0]]

    def after(self, key: str) -> _State:
        return self.following.setdefault(key, _State(self.rests[key]))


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
