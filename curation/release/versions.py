"""A version as `curate diff` is given it: a release folder, or a number under raw/releases/."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from curation.records.releases import (
    FORMAT,
    RELEASES,
    Published,
    Record,
    path_of,
    read_record,
    read_records,
)
from curation.release.manifest import read_manifest
from curation.release.rows import Row, parts_of, read_rows, rows_hash
from curation.release.sealing import RECORD, commits_to
from curation.support.errors import CannotRun


@dataclass(frozen=True, slots=True)
class Version:
    record: Record
    # Whether the record has the test answers and the held-back twins.
    with_key: bool


def find_version(name: str) -> Version:
    if Path(name).is_dir():
        return _of_folder(Path(name))
    number = re.fullmatch(r"v?(\d+\.\d+\.\d+)", name)
    if number and path_of(number[1]).is_file():
        return Version(read_record(path_of(number[1])), with_key=True)
    known = ", ".join(record.version for record in read_records()) or "none"
    raise CannotRun(f"`{name}` is no folder, and no version in {RELEASES}/, which has {known}.")


def _of_folder(folder: Path) -> Version:
    """Its key's record is used if it is at hand: from the same build, or from publishing."""
    manifest = read_manifest(folder)
    items: list[Published] = []
    for split, expected in manifest["splits"].items():
        path = folder / "data" / f"{split}.parquet"
        if rows_hash(read_rows(path)) != expected["sha256"]:
            raise CannotRun(f"{path} does not have the rows that its manifest describes.")
        items += map(_entry, read_rows(path))
    for path in (folder.resolve().parent / "key" / RECORD, path_of(manifest["version"])):
        if path.is_file() and commits_to(manifest, record := read_record(path)):
            return Version(record, with_key=True)
    version, rows, draft = manifest["version"], manifest["rows"], manifest["draft"]
    return Version(Record(FORMAT, version, rows, "", "", draft, tuple(items)), with_key=False)


def _entry(row: Row) -> Published:
    return Published(
        data_id=row["data_id"],
        split=row["data_split"],
        type=row["type"],
        variant=row["variant"] or "",
        held_back=False,
        key="",
        source_key="",
        family=row["family"] or "",
        problems=tuple(credit["problem_id"] for credit in row["credits"] or ()),
        problem=row["problem"],
        answer=row["answer"] or "",
        row=rows_hash([row]),
        supersedes=row["supersedes"],
        erratum=row["erratum"],
        title=row["credits"][0]["title"] if row["credits"] else None,
        parts=parts_of(row),
    )
