"""Choices that stand: what reviewers have decided on, and what was published."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from curation.items.records import Item
from curation.jsonl import read_lines
from curation.review.hashes import seen_hash
from curation.review.history import History
from curation.review.ledger import moment
from curation.statement.codec import from_json

PUBLISHED = Path("raw/releases")
# A family's items, as lists of alternatives: a bound item alone, or a relation item's variants.
Choices = list[list[Item]]


@dataclass(frozen=True, slots=True)
class Published:
    format: int
    version: str
    # The id of one of its source problems, so that an item that is no longer made can be traced.
    problem: str
    key: str


def read_published(folder: Path) -> Iterator[Published]:
    for path in sorted(folder.rglob("*.jsonl")):
        for line in read_lines(path, "published"):
            yield from_json(Published, line)


class Frozen:
    def __init__(self, history: History, published: Iterable[Published] = ()) -> None:
        self.published = {record.key: record for record in published}
        self._history = history

    def narrowed(self, choices: Choices) -> tuple[Choices, bool]:
        """The choices that are left to a family, and whether its reviewers reject it."""
        choices = [[i for i in c if i.key in self.published][:1] or c for c in choices]
        if not self._history.about({c.problem_id for items in choices for c in items[0].credits}):
            return choices, False
        # A decision holds only a hash of what was seen, so find the selection that has it.
        decided = [
            (selection, words)
            for selection in product(*choices)
            if (words := self._history.standing(seen_hash(selection)))
        ]
        if not decided:
            return choices, False
        selection, words = max(decided, key=lambda pair: moment(pair[1][-1]))
        return [[item] for item in selection], any(word.decision == "reject" for word in words)
