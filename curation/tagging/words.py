"""Text as the words that names are matched on: no case, accents, hyphens or LaTeX commands."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

MEANS = frozenset({"am", "gm", "hm", "qm"})

_LETTER = r"A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0300-\u036f"
_WORD = re.compile(
    rf"""
      (?: [{_LETTER}] | \{{? \\ (?: ["'^`] | [Hv](?=\{{) ) \{{? [A-Za-z] \}}{{0,2}} )+
    | (?P<skipped> \\[A-Za-z]+ | ['’]s\b )          # so AM \geq GM is AM GM
    | [\u3400-\u9fff] | [0-9]+
    """,
    re.VERBOSE,
)
# Initials as OCR spaces them, or as older books dot them.
_INITIALS = r"(?<![A-Za-z])(?:[AGHQ](?:\ |\.\ ?)M|S\ M\ V|S[ .]O[ .]S|A\ B\ C|R\ M\ S|C[-–]S|p\ q\ r|u\ v\ w)(?![A-Za-z])"  # noqa: E501
# "A \geq G" names AM-GM where it is written over a sign.
_OVER_A_SIGN = r"(?:(?<=stackrel\{)|(?<=overset\{))(?P<over>[AGHQ]\ ?\\[gl]eq?\ ?[AGHQ])(?=\})"
_PIECE = re.compile(rf"{_OVER_A_SIGN} | {_INITIALS} | {_WORD.pattern}", re.VERBOSE)
_VARIANTS = {"inequalities": "inequality", "ineq": "inequality", "inequlity": "inequality"}


class Word(NamedTuple):
    key: str
    start: int
    end: int


def words(text: str) -> list[Word]:
    found = []
    for match in _PIECE.finditer(text):
        if match["over"]:
            places = (match.start(), match.end() - 1)
            found += [Word(f"{text[at].lower()}m", at, at + 1) for at in places]
        elif not match["skipped"]:
            found.append(Word(_key(match[0]), *match.span()))
    return found


def keys(name: str) -> tuple[str, ...]:
    return tuple(word.key for word in words(name))


@lru_cache(maxsize=1 << 14)
def _key(word: str) -> str:
    plain = unicodedata.normalize("NFD", re.sub(r"\\[Hv]", "", word).casefold())
    key = "".join(filter(str.isalnum, plain))
    return _VARIANTS.get(key, key)
