"""Holding a release, and its key, against its manifest and its certificates."""

from __future__ import annotations

import hashlib
import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from curation.records.items import ItemEvidence
from curation.release.claims import check_certified, check_review, check_uncertified
from curation.release.evidence import Fault, NotRechecked, expect
from curation.release.manifest import MANIFEST, read_manifest
from curation.release.rows import (
    JSON_END,
    Row,
    hashed_form,
    json_piece,
    json_row,
    public,
    read_rows,
    rows_hash,
)
from curation.release.sealing import KEY, KEY_CERTIFICATES, key_fault
from curation.runtime.index import indexed
from curation.support.errors import CannotRun
from curation.support.jsonl import read_lines
from curation.support.validation import validate

_FILES = {"data": ".parquet", "json": ".json", "certificates": ".jsonl"}
# The manifest is not trusted to say how long a recheck may take.
_MOST_EFFORT = 10


@dataclass(frozen=True, slots=True)
class Replay:
    """The outcome for one row or verdict, or for a file that is not as the manifest says."""

    subject: str
    evidence: ItemEvidence | None = None
    fault: str | None = None
    # Why it neither passes nor fails.
    not_rechecked: str | None = None


def replayed(subject: str, evidence: ItemEvidence | None, check: Callable[[], object]) -> Replay:
    try:
        check()
    except Fault as fault:
        return Replay(subject, evidence, str(fault))
    except NotRechecked as cause:
        return Replay(subject, evidence, not_rechecked=str(cause))
    return Replay(subject, evidence)


def recheck_release(folder: Path, key: Path | None = None) -> Iterator[Replay]:
    """`key` is a key's file or folder. Without it, a test row is reported only if it fails."""
    return _Recheck(folder).all(key / KEY if key and key.is_dir() else key)


class _Recheck:
    """In several passes, each of which holds a few rows at a time."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._manifest = read_manifest(folder)
        params = self._manifest["params"]
        self._approvals = params["review"]["approvals"]
        self._effort = min(params["verify"]["effort"], _MOST_EFFORT)
        self._ids: set[str] = set()
        self._homes: dict[str, str] = {}
        # By id, the hash of each test row that the key has yet to match.
        self._unmatched: dict[str, str] = {}
        self._draft = False
        self._whole = True

    def all(self, key: Path | None) -> Iterator[Replay]:
        if key and not key.is_file():
            raise CannotRun(f"There is no key `{key}`.")
        splits = self._manifest["splits"]
        for kind, suffix in _FILES.items():
            for path in sorted((self._folder / kind).glob("*")):
                if path.suffix != suffix or path.stem not in splits:
                    yield Replay(f"{kind}/{path.name}", fault="The manifest does not list it.")
        for split, expected in splits.items():
            yield from self._split(split, expected)
        if rows_hash([splits]) != self._manifest["rows"]:
            yield Replay(MANIFEST, fault="Its `rows` is not the hash of its `splits`.")
        if self._whole and self._draft != self._manifest["draft"]:
            yield Replay(MANIFEST, fault="Its `draft` does not fit the rows' `review_status`.")
        if key:
            yield from self._key(key)

    def _split(self, split: str, expected: dict[str, Any]) -> Iterator[Replay]:
        name = f"data/{split}.parquet"
        table, count, hashed = self._folder / name, 0, hashlib.sha256()
        try:
            for row in read_rows(table):
                validate("row", row, f"The row {row.get('data_id')}")
                count += 1
                hashed.update(hashed_form(row))
                self._draft |= row["review_status"] == "awaiting_review"
        except CannotRun as error:
            self._whole = False
            yield Replay(name, fault=str(error))
            return
        if (count, hashed.hexdigest()) != (expected["rows"], expected["sha256"]):
            yield Replay(name, fault="Its rows are not those that the manifest describes.")
        if fault := _copy_fault(self._folder / "json" / f"{split}.json", table, count):
            yield Replay(f"json/{split}.json", fault=fault)
        if split != "test":
            proofs = self._folder / "certificates" / f"{split}.jsonl"
            yield from self._certified(split, read_rows(table), proofs, self._open_row)
            return
        for row in read_rows(table):
            self._unmatched[row["data_id"]] = rows_hash([row])
            replay = replayed(f"test {row['data_id']}", None, partial(self._test_row, row))
            if replay.fault:
                yield replay

    def _certified(
        self,
        place: str,
        rows: Iterable[Row],
        proofs: Path,
        check: Callable[[str, Row, dict[str, Any] | None], None],
    ) -> Iterator[Replay]:
        if path := proofs if proofs.exists() else None:
            deque(read_lines(path, "certificate"), maxlen=0)  # A damaged line is named here.
        with indexed(path, lambda line: line["data_id"]) as certificates:
            spare = set(certificates)
            for row in rows:
                spare.discard(row["data_id"])
                subject, stored = f"{place} {row['data_id']}", certificates.rows(row["data_id"])
                if len(stored) > 1:
                    yield Replay(subject, row["evidence"], "It has more than one certificate.")
                else:
                    checking = partial(check, place, row, stored[0] if stored else None)
                    yield replayed(subject, row["evidence"], checking)
        for name in sorted(map(str, spare)):
            yield Replay(f"{place} {name}", fault="It has a certificate, but no row.")

    def _placed(self, split: str, row: Row) -> None:
        expect(row["data_split"] == split, f"Its `data_split` is {row['data_split']}.")
        expect(row["data_id"] not in self._ids, "Another row has the same id.")
        self._ids.add(row["data_id"])

    def _at_home(self, row: Row) -> None:
        home = self._homes.setdefault(row["family"], row["data_split"])
        expect(home == row["data_split"], f"Its family is also in {home}.")

    def _open_row(self, split: str, row: Row, stored: dict[str, Any] | None) -> None:
        self._placed(split, row)
        self._at_home(row)
        check_review(row, self._approvals)
        check_certified(row, stored, self._effort)

    def _test_row(self, row: Row) -> None:
        self._placed("test", row)
        check_review(row, self._approvals)
        check_uncertified(row)

    def _key(self, key: Path) -> Iterator[Replay]:
        if fault := key_fault(key, self._folder):
            yield Replay("key", fault=fault)
        proofs = key.with_name(KEY_CERTIFICATES)
        check = partial(self._key_row, proofs.exists())
        yield from self._certified("key", read_lines(key, "key"), proofs, check)
        for name in self._unmatched:
            yield Replay(f"test {name}", fault="The key has no answer to it.")

    def _key_row(self, certified: bool, _: str, line: Row, stored: dict[str, Any] | None) -> None:
        row = {name: value for name, value in line.items() if name not in ("format", "published")}
        shown = self._unmatched.pop(row["data_id"], None) if line["published"] else None
        try:
            # As a dev row, since a test row may have none of the withheld columns.
            validate("row", row | {"data_split": "dev"}, "Its line")
        except CannotRun as error:
            raise Fault(str(error)) from None
        if line["published"]:
            expect(shown == rows_hash([public(row)]), "It is not a test row of the release.")
        else:
            self._placed(row["data_split"], row)
        self._at_home(row)
        check_review(row, self._approvals)
        if certified:
            check_certified(row, stored, self._effort)
            return
        check_uncertified(row)
        if row["evidence"] != "unverified":
            raise NotRechecked(f"There is no {KEY_CERTIFICATES} beside the key.")


def _is_as_written(path: Path, rows: Iterable[Row]) -> bool:
    with path.open("rb") as file:
        for position, row in enumerate(rows):
            piece = json_piece(row, position)
            if file.read(len(piece)) != piece:
                return False
        return file.read(len(JSON_END) + 1) == JSON_END


def _copy_fault(path: Path, table: Path, count: int) -> str | None:
    try:
        if count and _is_as_written(path, read_rows(table)):
            return None
        # Only a file that was changed, if only in its layout, is loaded whole.
        copies = json.loads(path.read_bytes())
        if not isinstance(copies, list) or len(copies) != count:
            return "It does not have as many rows as the Parquet file."
        for row, copy in zip(read_rows(table), copies, strict=True):
            if json_row(row) != copy:
                return f"Its row {row['data_id']} is not that of the Parquet file."
    except (OSError, ValueError, RecursionError) as error:
        return f"It cannot be read. {error}"
    return None
