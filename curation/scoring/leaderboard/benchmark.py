"""What the models were asked: a release with its key, a file of items, or their own rows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from curation.release.manifest import MANIFEST, read_manifest
from curation.release.sealing import KEY
from curation.runtime.store import PROCESSED
from curation.scoring.files import (
    Asked,
    asked_of,
    is_withheld,
    read_items,
    read_key,
    rows_in,
    split_file,
)
from curation.scoring.matching import match, own_key
from curation.scoring.records import Response
from curation.support.errors import CannotRun
from curation.support.jsonl import Row

Scored = Literal["test", "dev"]
Given = Mapping[Path, Sequence[Response]]
_UNNAMED = "Inequalities"


@dataclass(frozen=True, slots=True)
class Benchmark:
    # Test items have no answers where no file needs them.
    asked: Mapping[Scored, Sequence[Asked]]
    # Whole rows of the public splits, which the site may show.
    dev: Sequence[Row]
    train: Sequence[Row] = ()
    release: Path | None = None
    manifest: Mapping[str, Any] = field(default_factory=dict)
    # Files with test answers.
    secret: tuple[Path, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return str(self.manifest.get("name", _UNNAMED))


def find_benchmark(given: Given, release: Path | None, key: Path | None) -> Benchmark:
    """The workspace's release is taken unless the files are of other items, and have answers."""
    if key and (key / MANIFEST).is_file():
        release, key = release or key, None
    if release:
        return _with_key(_of_release(release), given, key)
    if (PROCESSED / "release" / MANIFEST).is_file() and (not key or _withholds(key)):
        found = _of_release(PROCESSED / "release")
        answered = key or all(row.answer for rows in given.values() for row in rows)
        if not answered or any(_named(given, items) for items in found.asked.values()):
            return _with_key(found, given, key)
    return _of_key(key) if key else _of_own_rows(given)


def fits(rows: Sequence[Response], items: Sequence[Asked]) -> bool:
    """Whether any row answers one of the items as it stands."""
    faults = match(rows, items).faults
    return len(faults["missing"]) + len(faults["differing"]) < len(items)


def _named(given: Given, items: Sequence[Asked]) -> bool:
    return any(len(match(rows, items).faults["missing"]) < len(items) for rows in given.values())


def _of_release(release: Path) -> Benchmark:
    manifest = read_manifest(release)
    paths = {split: split_file(release, split) for split in manifest["splits"]}
    scored: tuple[Scored, ...] = ("test", "dev")
    return Benchmark(
        {split: read_items(paths[split]) for split in scored if split in paths},
        list(_public_rows(paths["dev"])) if "dev" in paths else (),
        list(_public_rows(paths["train"])) if "train" in paths else (),
        release,
        manifest,
    )


def _with_key(found: Benchmark, given: Given, key: Path | None) -> Benchmark:
    assert found.release
    test, beside = found.asked.get("test", ()), found.release.resolve().with_name("key")
    tested = [path for path, rows in given.items() if fits(rows, test)]
    if not key and not tested:
        return replace(found, secret=(beside,) if beside.exists() else ())
    if not key and not (beside / KEY).is_file():
        raise CannotRun(f"{tested[0]} answers test items, and {beside} holds no key. Give --key.")
    key = key or beside
    answered = read_key(key, "test") if test or not _withholds(key) else []
    if {(i.data_id, i.problem) for i in answered} != {(i.data_id, i.problem) for i in test}:
        raise CannotRun(
            f"{key} is not the key of {found.release}: their test items differ. "
            "Give the --release and the --key of one version."
        )
    asked = {**found.asked, "test": answered} if test else found.asked
    return replace(found, asked=asked, secret=(key,))


def _withholds(key: Path) -> bool:
    return any(is_withheld(row) for _, row in rows_in(_file_of(key)))


def _file_of(key: Path) -> Path:
    if not key.is_dir():
        return key
    return key / KEY if (key / KEY).is_file() else split_file(key, "dev")


def _of_key(key: Path) -> Benchmark:
    items = read_key(key)
    rows = {str(row["data_id"]): row for row in _public_rows(_file_of(key))}
    return replace(_by_split(items, rows), secret=(key,) if _withholds(key) else ())


def _of_own_rows(given: Given) -> Benchmark:
    """Every file is held to the items of all, so that none gains by leaving some out."""
    items: dict[str, tuple[Asked, Path]] = {}
    rows: dict[str, Row] = {}
    withheld: set[str] = set()
    for path in sorted(given):
        for item in own_key(given[path], str(path)):
            first, source = items.setdefault(item.data_id, (item, path))
            if _gist(first) != _gist(item):
                raise CannotRun(
                    f"{source} and {path} differ in the problem or the answer of `{item.data_id}`. "
                    "Are they for different versions or splits? Give --release or --key."
                )
        for response in given[path]:
            rows.setdefault(response.data_id, dict(response.row))
            if is_withheld(dict(response.row)):
                withheld.add(response.data_id)
    asked = [replace(asked_of(row, name), withheld=name in withheld) for name, row in rows.items()]
    warning = (
        "No release or key fits these files, so each row's own `answer` is used. The site shows "
        "that answer, unless the row's `data_split` is `test`."
    )
    return replace(_by_split(asked, rows), warnings=(warning,))


def _gist(item: Asked) -> tuple[object, ...]:
    return item.type, item.problem.split(), (item.answer or "").split()


def _by_split(items: Sequence[Asked], rows: Mapping[str, Row]) -> Benchmark:
    splits: dict[Scored, list[Asked]] = {
        "test": [item for item in items if item.withheld],
        "dev": [item for item in items if not item.withheld],
    }
    return Benchmark(
        {split: members for split, members in splits.items() if members},
        [rows[item.data_id] | {"answer": item.answer} for item in splits["dev"]],
    )


def _public_rows(path: Path) -> Iterator[Row]:
    return (row for _, row in rows_in(path, "data_id", "problem") if not is_withheld(row))
