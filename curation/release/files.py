"""Writing the release folder, and the key that stays outside it."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

import pyarrow as pa
import pyarrow.parquet as pq

from curation.items.records import Item
from curation.jsonl import write_json, write_lines
from curation.params import ReleaseParams
from curation.records import Split
from curation.release.card import card
from curation.release.rows import COLUMNS, full_row, public_row, rows_hash
from curation.tagging.catalogue import load_catalogue
from curation.validation import validate

FORMAT = 1


def write_release(items: Iterable[Item], params: ReleaseParams, folder: Path, key: Path) -> None:
    # Ids are hashes of the text, so this order tells nothing about sources or answers.
    items = sorted(items, key=lambda item: item.id)
    published = [item for item in items if not item.held_back]
    book = load_catalogue()
    (folder / "data").mkdir(parents=True)
    splits: dict[str, Any] = {}
    for split in get_args(Split):
        members = [item for item in published if item.split == split]
        if not members:
            continue  # One empty file would stop `datasets` from loading any split.
        rows = [public_row(item, book) for item in members]
        for row in rows:
            validate("row", row, f"The row {row['data_id']}")
        pq.write_table(pa.Table.from_pylist(rows, COLUMNS), folder / "data" / f"{split}.parquet")
        splits[split] = {"rows": len(rows), "sha256": rows_hash(rows)}
        if split != "test":
            path = folder / "certificates" / f"{split}.jsonl"
            write_lines(path, "certificate", map(_certificate, members))

    manifest = {
        "format": FORMAT,
        "name": params.name,
        "version": params.version,
        "license": params.license,
        "draft": any(item.review_status == "awaiting_review" for item in published),
        "splits": splits,
    }
    write_json(folder / "manifest.json", "manifest", manifest)
    (folder / "README.md").write_text(card(manifest, published), "utf-8", newline="\n")

    secret = (item for item in items if item.split == "test" or item.held_back)
    lines = ({"format": FORMAT, "published": not i.held_back, **full_row(i, book)} for i in secret)
    write_lines(key / "key.jsonl", "key", lines)


def _certificate(item: Item) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "data_id": item.id,
        "question": item.question,
        "certificate": item.certificate,
    }
