"""Items that wait in a file while they are merged, with only their keys in memory."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from sys import intern
from typing import Any, BinaryIO

from curation.records.items import Item
from curation.statement.codec import from_json, to_json
from curation.support.jsonl import encoded_line


@dataclass(frozen=True, slots=True)
class Shelved:
    """What merging asks of every item. The fields are as in `Item`."""

    shelf: Shelf
    offset: int
    length: int
    problem_ids: tuple[str, ...]
    family_keys: tuple[str, ...]
    type: str
    key: str
    source_key: str
    change: str
    placement: str | None
    distance: int
    doubt: bool

    def line(self) -> bytes:
        return self.shelf.read(self.offset, self.length)


Entry = Item | Shelved


def whole(entry: Entry) -> Item:
    return entry if isinstance(entry, Item) else from_json(Item, json.loads(entry.line()))


def in_place_of(entry: Entry, item: Item) -> Entry:
    """`item`, on the shelf if `entry` is on one."""
    if isinstance(entry, Item):
        return item
    ids = tuple(credit.problem_id for credit in item.credits)
    line = encoded_line("item", to_json(item), f"The item of {', '.join(ids)}")
    return entry.shelf.add(line, ids, label_of(item))


def label_of(item: Item) -> list[Any]:
    """The fields of `Shelved` from `family_keys` on, as plain JSON."""
    words = (item.type, item.key, item.source_key, item.change, item.placement)
    return [item.family_keys, *words, item.distance, bool(item.doubt)]


class Shelf:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._size = 0
        self._family_keys: tuple[str, ...] = ()

    def add(self, line: bytes, problem_ids: tuple[str, ...], label: list[Any]) -> Shelved:
        family_keys, *rest = label
        # A problem's items come together, and one copy of what they share is enough.
        if tuple(family_keys) != self._family_keys:
            self._family_keys = tuple(family_keys)
        fields: list[Any] = [intern(field) if type(field) is str else field for field in rest]
        entry = Shelved(self, self._size, len(line), problem_ids, self._family_keys, *fields)
        self._size += self._file.write(line)
        return entry

    def read(self, offset: int, length: int) -> bytes:
        self._file.flush()
        return os.pread(self._file.fileno(), length, offset)
