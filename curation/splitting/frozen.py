"""Choices that stand: what reviewers have decided on, and what was published."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from curation.items.records import Item
from curation.jsonl import read_lines
from curation.review.ledger import Decision, seen_hash
from curation.review.policy import is_rejected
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
    def __init__(
        self, ledger: Iterable[Decision] = (), published: Iterable[Published] = ()
    ) -> None:
        self.published = {record.key: record for record in published}
        self._decisions: dict[str, list[Decision]] = defaultdict(list)
        self._reviewed: set[str] = set()
        for decision in ledger:
            self._decisions[decision.seen].append(decision)
            self._reviewed.add(decision.problem)

    def narrowed(self, choices: Choices) -> tuple[Choices, bool]:
        """The choices that are left to a family, and whether its reviewers reject it."""
        choices = [[i for i in c if i.key in self.published][:1] or c for c in choices]
        if not any(c.problem_id in self._reviewed for items in choices for c in items[0].credits):
            return choices, False
        # A decision holds only a hash of what was seen, so find the selection that has it.
        decided = [
            (selection, self._decisions[seen])
            for selection in product(*choices)
            if (seen := seen_hash(selection)) in self._decisions
        ]
        if not decided:
            return choices, False
        selection, decisions = max(decided, key=lambda pair: max(d.time for d in pair[1]))
        return [[item] for item in selection], is_rejected(decisions)
