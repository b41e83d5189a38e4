"""Telling who is who: two accounts of one reviewer, and a reviewer's own problems."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from curation.records.reviews import Decision

# What Label Studio gives as the address of every removed member. Earlier pulls recorded it.
NOBODY = "Deleted"
_BETWEEN_AUTHORS = re.compile(r"[,;&<>()、，]|\band\b")


class People:
    def __init__(self, accounts: Mapping[str, Sequence[str]]) -> None:
        """`accounts` has each person's e-mail addresses, by the name that they write under."""
        self._names = {
            address.strip().casefold(): name for name in accounts for address in accounts[name]
        }

    def person(self, decision: Decision) -> str:
        address = decision.reviewer.strip().casefold()
        return self._names.get(address, address)

    def is_named(self, decision: Decision) -> bool:
        return bool(decision.name) or decision.reviewer.strip().casefold() in self._names

    def wrote(self, decision: Decision, authors: Iterable[str | None]) -> bool:
        """A false match only costs one more review, so a likeness is enough."""
        person = self.person(decision)
        own = {person, decision.reviewer, decision.name, decision.reviewer.partition("@")[0]}
        return any(is_among(name, author) for author in authors for name in own)


def is_among(name: str, authors: str | None) -> bool:
    """Whatever the case, accents, punctuation and order of the words."""
    whole = authors or ""
    wanted = _words(name)
    return bool(wanted) and any(
        sorted(words) == sorted(wanted) or "".join(words) == "".join(wanted)
        for words in map(_words, (whole, *_BETWEEN_AUTHORS.split(whole)))
    )


def _words(name: str) -> list[str]:
    bare = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", bare.casefold())
