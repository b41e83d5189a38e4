"""A stage's items, left on disk: a large corpus's certificates and solutions fill the memory."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from curation.records.items import Item
from curation.statement.codec import from_json

_LEFT_ON_DISK = frozenset(
    ("ending", "tags", "profile", "equality", "limit", "provers", "variant_note", "unsolved")
)


class Shelf:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._offsets: dict[tuple[str, str], int] = {}
        # In the order of their ids. Those are hashes of the text, so it tells nothing.
        self.outlines: list[Item] = []
        with path.open("rb") as file:
            offset = 0
            for line in file:
                item = _outline(json.loads(line))
                self.outlines.append(item)
                self._offsets[item.id, item.key] = offset
                offset += len(line)
        self.outlines.sort(key=lambda item: item.id)

    def whole(self, outlines: Iterable[Item]) -> Iterator[Item]:
        """The items that these of `self.outlines` stand for, one at a time."""
        return (from_json(Item, row) for _, row in self._rows(outlines))

    def with_questions(self, outlines: Iterable[Item]) -> Iterator[Item]:
        """It is quicker than `whole`."""
        return (replace(item, question=row["question"]) for item, row in self._rows(outlines))

    def _rows(self, outlines: Iterable[Item]) -> Iterator[tuple[Item, dict[str, Any]]]:
        with self._path.open("rb") as file:
            for outline in outlines:
                file.seek(self._offsets[outline.id, outline.key])
                yield outline, json.loads(file.readline())


def _outline(row: dict[str, Any]) -> Item:
    """Enough for counts, credits and the record."""
    kept = {name: value for name, value in row.items() if name not in _LEFT_ON_DISK}
    kept |= {"question": {}, "certificate": None, "family_keys": ()}
    kept["credits"] = [credit | {"solutions": (), "theorems": ()} for credit in row["credits"]]
    kept["solutions"] = [
        {"problem_id": None, "text": None, "status": best["status"]}
        for best in row["solutions"][:1]
    ]
    return from_json(Item, kept)
