"""Replaying a release's certificates. Nothing here needs a search library."""

from __future__ import annotations

import hashlib
import json
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from curation.errors import CannotRun
from curation.items.assumed import spelled_out
from curation.items.read_back import misreading
from curation.items.records import ItemEvidence
from curation.jsonl import read_lines
from curation.release.manifest import MANIFEST, read_manifest
from curation.release.rows import (
    JSON_END,
    Row,
    hashed_form,
    json_piece,
    json_row,
    read_rows,
    rows_hash,
)
from curation.stages.index import indexed
from curation.statement.codec import from_json
from curation.statement.model import OPTION_SPELLINGS, Question
from curation.statement.prose import WHERE_DEFINED
from curation.validation import validate
from curation.verification.checker.errors import Rejected
from curation.verification.checker.replay import recheck
from curation.verification.verdict import weakest


@dataclass(frozen=True, slots=True)
class Replay:
    """The outcome for one row, or for a file that is not as the manifest says."""

    subject: str
    evidence: ItemEvidence | None = None
    fault: str | None = None


def recheck_release(folder: Path) -> Iterator[Replay]:
    manifest = read_manifest(folder)
    splits = manifest["splits"]
    for kind, suffix in (("data", ".parquet"), ("json", ".json")):
        for path in sorted((folder / kind).glob("*")):
            if path.suffix != suffix or path.stem not in splits:
                yield Replay(f"{kind}/{path.name}", fault="The manifest does not list this file.")
    for split, expected in splits.items():
        yield from _recheck_split(folder, split, expected)
    if rows_hash([splits]) != manifest["rows"]:
        yield Replay(MANIFEST, fault="Its `rows` is not the hash of its `splits`.")


def _recheck_split(folder: Path, split: str, expected: dict[str, Any]) -> Iterator[Replay]:
    """In several passes, each of which holds a few rows at a time."""
    name = f"data/{split}.parquet"
    count, hashed = 0, hashlib.sha256()
    try:
        for row in read_rows(folder / name):
            validate("row", row, f"The row {row.get('data_id')}")
            count += 1
            hashed.update(hashed_form(row))
    except CannotRun as error:
        yield Replay(name, fault=str(error))
        return
    if (count, hashed.hexdigest()) != (expected["rows"], expected["sha256"]):
        yield Replay(name, fault="Its rows are not those that the manifest describes.")
    if fault := _copy_fault(folder / "json" / f"{split}.json", folder / name, count):
        yield Replay(f"json/{split}.json", fault=fault)
    if split == "test":
        return
    paths = [path for path in [folder / "certificates" / f"{split}.jsonl"] if path.exists()]
    for path in paths:
        deque(read_lines(path, "certificate"), maxlen=0)  # A damaged line is named here.
    with indexed(paths, lambda line: line["data_id"]) as certificates:
        for row in read_rows(folder / name):
            stored = certificates.rows(row["data_id"])
            fault = _fault(row, stored[-1] if stored else None)
            yield Replay(f"{split} {row['data_id']}", row["evidence"], fault)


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


def _fault(row: Row, stored: dict[str, Any] | None) -> str | None:
    if row["evidence"] == "unverified":
        labelled = row["review_status"] == "approved_unverified"
        return None if labelled else "It is unverified, and reviewers have not approved it."
    if stored is None or stored["certificate"] is None:
        return "It has no certificate."
    try:
        question = from_json(Question, stored["question"])
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        return f"Its stored question is damaged: {error}"
    try:
        conclusion = recheck(question, stored["certificate"])
    except Rejected as error:
        return f"Its certificate is rejected: {error}"
    if weakest(conclusion.evidence, row["evidence"]) != row["evidence"]:
        return f"It claims {row['evidence']} evidence, but has {conclusion.evidence}."
    question = spelled_out(question)
    answer = conclusion.constant if question.kind == "bound" else conclusion.relation
    options = list(OPTION_SPELLINGS.values()) if question.kind == "relation" else None
    if answer is None or (row["type"], row["choices"]) != (question.kind, options):
        return "Its certificate is for another kind of question."
    if WHERE_DEFINED in (row["assumptions"] or ()) and WHERE_DEFINED not in row["problem"]:
        return "Its text does not say that the sides are compared only where both are defined."
    return misreading(row["problem"], row["answer"], question, answer)
