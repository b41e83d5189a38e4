"""Writing the release folder, and the key that stays outside it."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any, get_args

import pyarrow.parquet as pq

from curation.records import releases
from curation.records.items import Item
from curation.records.params import Params
from curation.records.problems import Split
from curation.records.releases import Published, Record, write_record
from curation.release.card import CARD, card
from curation.release.changes import compare, public_view
from curation.release.croissant import croissant
from curation.release.licences import write_sources
from curation.release.manifest import FORMAT, manifest_of, write_manifest
from curation.release.rows import (
    COLUMNS,
    JSON_END,
    Row,
    full_row,
    hashed_form,
    json_piece,
    parts_of,
    public,
    rows_hash,
    table_of,
)
from curation.release.sealing import KEY, KEY_CERTIFICATES, RECORD, key_hash
from curation.statement.codec import from_json
from curation.support.jsonl import line_writer, replace_file
from curation.support.validation import validate
from curation.tagging.catalogue import Catalogue, load_catalogue

_ROWS_IN_A_GROUP = 500


def write_release(
    items: Sequence[Item],
    json_of: Callable[[Item], Row],
    params: Params,
    scores: dict[str, Any],
    published: Sequence[Record],
    folder: Path,
    key_folder: Path,
) -> Record:
    """Returns the record that publishing this build would add to those `published`.

    `items` may be outlines, and `json_of` gives the whole of one.
    """
    book = load_catalogue()
    shown = [item for item in items if not item.held_back]
    entries: dict[str, Published] = {}

    def with_rows(outlines: Iterable[Item]) -> Iterator[tuple[Item, Row, bytes]]:
        for item in (from_json(Item, json_of(outline)) for outline in outlines):
            row = full_row(item, book)
            form = hashed_form(row)
            entries[item.id] = _entry(item, hashlib.sha256(form).hexdigest(), parts_of(row))
            yield item, row, form

    for name in ("data", "json"):
        (folder / name).mkdir()
    splits = {
        split: {"rows": len(members), "sha256": _write_split(split, with_rows(members), folder)}
        for split in get_args(Split)
        # One empty file would stop `datasets` from loading any split.
        if (members := [item for item in shown if item.split == split])
    }

    secret = [item for item in items if item.split == "test" or item.held_back]
    with (
        line_writer(key_folder / KEY, "key") as write,
        line_writer(key_folder / KEY_CERTIFICATES, "certificate") as certify,
    ):
        for item, row, _ in with_rows(secret):
            write({"format": FORMAT, "published": not item.held_back, **row})
            certify(_proof(item))
    key = key_hash(key_folder / KEY)
    record = Record(
        format=releases.FORMAT,
        version=params.release.version,
        rows=rows_hash([splits]),
        key=key,
        salt=_salt(key, secret),
        draft=any(item.review_status == "awaiting_review" for item in shown),
        items=tuple(entries[item.id] for item in items),
    )
    write_record(record, key_folder / RECORD)
    write_sources(shown, key_folder)

    manifest = manifest_of(params, record, splits)
    # Not simply the last one, or publishing a version would change its own card.
    last = next((old for old in reversed(published) if old.number < record.number), None)
    since = (last.version, compare(public_view(last), public_view(record))) if last else None
    replace_file(folder / CARD, card(manifest, shown, scores, since).encode())
    _write_plain(folder / "theorems.json", _theorems(book))
    _write_plain(folder / "croissant.json", croissant(manifest, folder))
    # Last, so that a folder with a manifest is whole.
    write_manifest(folder, manifest)
    return record


def _write_split(split: str, members: Iterator[tuple[Item, Row, bytes]], folder: Path) -> str:
    """Its Parquet, JSON and certificates, in one pass. Returns the hash of its rows."""
    hashed = hashlib.sha256()
    with ExitStack() as files:
        table = files.enter_context(pq.ParquetWriter(folder / f"data/{split}.parquet", COLUMNS))
        copy = files.enter_context((folder / f"json/{split}.json").open("wb"))
        proofs = line_writer(folder / f"certificates/{split}.jsonl", "certificate")
        certify = None if split == "test" else files.enter_context(proofs)

        def rows() -> Iterator[bytes]:
            for position, (item, whole, form) in enumerate(members):
                row = public(whole)
                validate("row", row, f"The row {item.id}")
                line = form if row is whole else hashed_form(row)
                hashed.update(line)
                copy.write(json_piece(row, position))
                if certify:
                    certify(_proof(item))
                yield line

        stream = rows()
        while group := list(islice(stream, _ROWS_IN_A_GROUP)):
            table.write_table(table_of(b"".join(group)))
        copy.write(JSON_END)
    return hashed.hexdigest()


def _proof(item: Item) -> dict[str, Any]:
    proof = {"question": item.question, "certificate": item.certificate}
    return {"format": FORMAT, "data_id": item.id, **proof}


def _salt(key: str, secret: Iterable[Item]) -> str:
    """A build must be repeatable, so its salt comes from the private sources, not from chance."""
    sources = [(c.written, str(c.place)) for item in secret for c in item.credits]
    return rows_hash([{"key": key, "sources": sources}])


def _entry(item: Item, row: str, parts: tuple[str, ...]) -> Published:
    assert item.split and item.family
    return Published(
        data_id=item.id,
        split=item.split,
        type=item.type,
        variant=item.variant,
        held_back=item.held_back,
        key=item.key,
        source_key=item.source_key,
        family=item.family,
        problems=tuple(credit.problem_id for credit in item.credits),
        problem=item.problem,
        answer=item.answer,
        row=row,
        supersedes=item.supersedes,
        erratum=item.erratum,
        title=item.credits[0].title,
        place=str(item.credits[0].place),
        parts=parts,
    )


def _theorems(book: Catalogue) -> dict[str, Any]:
    """All of them: a list of those in use would tell what the test solutions use."""
    return {
        t.id: {"Nickname": [t.name], "Theorem": t.statement, "Theorem_Category": t.category}
        for t in book.theorems.values()
    }


def _write_plain(path: Path, data: dict[str, Any]) -> None:
    replace_file(path, (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode())
