"""Finding the theorems that a solution names."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from curation.items.records import Tag
from curation.tagging.catalogue import catalogue

_WORD = re.compile(
    r"""
      (?P<command> \\[A-Za-z]+ )                    # skipped, so AM \geq GM is AM GM
    | \b [AGHQ] \s M \b                             # as OCR spaces them
    | [\u4e00-\u9fff]
    | (?: [A-Za-z\u00c0-\u024f] | \{? \\["'] \{? [A-Za-z] \}* )+    # H\"older too
    """,
    re.VERBOSE,
)


def named_in(text: str) -> Iterator[Tag]:
    """Each mention of a theorem, in order. The longest name at a place wins."""
    words, names = _words(text), _names()
    longest = max(map(len, names))
    at = 0
    while at < len(words):
        for size in range(min(longest, len(words) - at), 0, -1):
            run = words[at : at + size]
            if theorem := names.get(tuple(word for word, _ in run)):
                yield Tag(theorem, text[run[0][1].start() : run[-1][1].end()])
                break
        at += size


def theorem_called(name: str) -> str | None:
    """The id of the theorem that an author means by `name`."""
    return name if name in catalogue() else next((tag.theorem for tag in named_in(name)), None)


def _words(text: str) -> list[tuple[str, re.Match[str]]]:
    return [
        ("".join(filter(str.isalpha, unicodedata.normalize("NFD", found[0].casefold()))), found)
        for found in _WORD.finditer(text)
        if not found["command"]
    ]


@cache
def _names() -> dict[tuple[str, ...], str]:
    return {
        tuple(word for word, _ in _words(alias)): theorem.id
        for theorem in catalogue().values()
        for alias in (theorem.name, *theorem.aliases)
    }
