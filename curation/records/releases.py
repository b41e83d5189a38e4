"""The record of published versions: one file for each under raw/releases/, kept in git.

It holds test answers, so it is as private as the rest of raw/.
"""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from pathlib import Path

from curation.records.items import ItemType
from curation.records.problems import Split
from curation.statement.codec import from_json, to_json
from curation.support.jsonl import read_json, replacing
from curation.support.validation import validate

RELEASES = Path("raw/releases")
FORMAT = 1
_ITEMS_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class Published:
    """One item of a version, or a twin that its key holds back."""

    data_id: str
    split: Split
    type: ItemType
    variant: str
    held_back: bool
    # As in `Item`.
    key: str
    source_key: str
    family: str
    # The ids of its source problems.
    problems: tuple[str, ...]
    # Its text and answer, from which a later version finds its family when the source is gone.
    problem: str
    answer: str
    # The hash of its whole row, withheld columns included.
    row: str
    supersedes: str | None = None
    erratum: str | None = None
    # For `curate diff`, and missing from older records: its first source's title and file:line,
    # and `name:hash` for each group of columns.
    title: str | None = None
    place: str | None = None
    parts: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Record:
    format: int
    version: str
    # The hashes of the public rows and of the key. Together they are the version.
    rows: str
    key: str
    # Opens the manifest's commitment to the key.
    salt: str
    draft: bool
    items: tuple[Published, ...]
    # Publishing fills these in. `commit` is None until the upload has been read back, and the
    # items count as published even then, since they may be public.
    repo: str | None = None
    commit: str | None = None

    @property
    def number(self) -> tuple[int, ...]:
        return tuple(map(int, self.version.split(".")))


def read_record(path: Path) -> Record:
    return from_json(Record, read_json(path, "record"))


def read_records(folder: Path = RELEASES) -> list[Record]:
    """Oldest first."""
    return sorted(map(read_record, folder.glob("v*.json")), key=lambda record: record.number)


def path_of(version: str, folder: Path = RELEASES) -> Path:
    return folder / f"v{version}.json"


def write_record(record: Record, path: Path) -> None:
    """Whole or not at all, with one item a line, so that a diff is easy to read."""
    head = to_json(replace(record, items=()))
    validate("record", head, str(path))
    opening = json.dumps({name: value for name, value in head.items() if name != "items"})
    with replacing(path) as file:
        file.write(f'{opening[:-1]}, "items": [\n'.encode())
        for start in range(0, len(record.items), _ITEMS_AT_ONCE):
            items = to_json(record.items[start : start + _ITEMS_AT_ONCE])
            validate("record", head | {"items": items}, str(path))
            file.write((",\n" * bool(start) + ",\n".join(map(json.dumps, items))).encode())
        file.write(b"\n]}\n")
