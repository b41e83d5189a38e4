"""A stage's items, left on disk: a large corpus's certificates and solutions fill the memory."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from curation.items.records import Item
from curation.statement.codec import from_json


class Shelf:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._offsets: dict[tuple[str, str], int] = {}
        # In the order of their ids. Those are hashes of the text, so it tells nothing.
        self.outlines: list[Item] = []
        with path.open("rb") as file:
            offset = 0
            for line in file:
                item = from_json(Item, json.loads(line))
                self.outlines.append(_outline(item))
                self._offsets[item.id, item.key] = offset
                offset += len(line)
        self.outlines.sort(key=lambda item: item.id)

    def whole(self, outlines: Iterable[Item]) -> Iterator[Item]:
        """The items that these of `self.outlines` stand for, one at a time."""
        with self._path.open("rb") as file:
            for outline in outlines:
                file.seek(self._offsets[outline.id, outline.key])
                yield from_json(Item, json.loads(file.readline()))


def _outline(item: Item) -> Item:
    """Enough for counts, credits and the record."""
    return replace(
        item,
        question={},
        certificate=None,
        credits=tuple(replace(credit, solutions=()) for credit in item.credits),
        solutions=tuple(replace(best, text=None, link=()) for best in item.solutions[:1]),
        ending=(),
        tags=(),
        profile=None,
        family_keys=(),
    )
