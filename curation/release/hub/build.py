"""A private copy of the last build, checked against itself, so that no rebuild can alter it."""

from __future__ import annotations

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import pyarrow as pa
import pyarrow.parquet as pq

from curation.records.problems import Split
from curation.records.releases import Record, read_record
from curation.release import licences
from curation.release.manifest import MANIFEST, read_manifest
from curation.release.rows import rows_hash
from curation.release.sealing import KEY, RECORD, key_hash
from curation.runtime.store import folder_of, loss_rows
from curation.splitting.notes import LEAK
from curation.support.errors import CannotRun

_RELEASE, _KEY_FOLDER = Path("processed/release"), Path("processed/key")
# Every name that a release may give to a split's files.
SPLIT_FILES = frozenset(
    name
    for split in get_args(Split)
    for name in (f"data/{split}.parquet", f"json/{split}.json", f"certificates/{split}.jsonl")
)
# As in .dvcignore. DVC would not notice these.
_LITTER = shutil.ignore_patterns("__pycache__", ".DS_Store", "Thumbs.db", "*.partial")


@dataclass(frozen=True, slots=True)
class Build:
    folder: Path
    key: Path
    # As publishing would record it, but for the salt, the repository and the commit.
    record: Record
    licence_faults: tuple[str, ...]
    # Published items that a relative gives away, a sentence for each.
    leaks: tuple[str, ...]


def copy_build(scratch: Path) -> Build:
    for path in (_RELEASE / MANIFEST, _KEY_FOLDER / KEY, _KEY_FOLDER / RECORD):
        if not path.is_file():
            raise CannotRun(f"There is no finished build: {path} is missing. Run `make` first.")
    record = read_record(_KEY_FOLDER / RECORD)
    folder = Path(shutil.copytree(_RELEASE, scratch / "release", ignore=_LITTER))
    key = Path(shutil.copy(_KEY_FOLDER / KEY, scratch))
    if fault := rows_fault(folder, record) or _key_fault(key, record):
        raise CannotRun(f"The build in processed/ is damaged: {fault}. Run `make` first.")
    return Build(folder, key, record, tuple(licences.faults(_KEY_FOLDER, _RELEASE)), _leaks())


def _leaks() -> tuple[str, ...]:
    notes = loss_rows(["split"], "notes") if folder_of("split").is_dir() else ()
    return tuple(dict.fromkeys(note["message"] for note in notes if note["reason"] == LEAK))


def files_in(folder: Path) -> dict[str, Path]:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in paths}


def rows_fault(folder: Path, record: Record) -> str | None:
    """None if the folder's Parquet files hold the rows that its manifest and the record name."""
    try:
        manifest = read_manifest(folder)
    except CannotRun:
        return f"{MANIFEST} is missing or not valid"
    splits = manifest["splits"]
    if (manifest["version"], rows_hash([splits])) != (record.version, record.rows):
        return f"{MANIFEST} is that of other rows or another version"
    for split, expected in splits.items():
        name = f"data/{split}.parquet"
        try:
            with pq.ParquetFile(folder / name) as table:
                batches = table.iter_batches(batch_size=500)
                found = rows_hash(row for batch in batches for row in batch.to_pylist())
        except (OSError, pa.ArrowException):
            return f"{name} is missing or unreadable"
        if found != expected["sha256"]:
            return f"the rows of {name} do not match the manifest"
    return None


def _key_fault(key: Path, record: Record) -> str | None:
    try:
        return None if key_hash(key) == record.key else f"{KEY} is not the key of these rows"
    except CannotRun:
        return f"{KEY} is not valid"
