"""Items and their variants -> one variant of each item, with its id, family and split."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from curation.errors import CannotRun
from curation.items.records import Item
from curation.jsonl import write_lines
from curation.params import Params
from curation.records import SetAside
from curation.release.record import read_records
from curation.review.history import load_history
from curation.splitting.assignment import Givens, Lookup, assign, nowhere
from curation.splitting.families import families
from curation.splitting.lineage import Past
from curation.splitting.outline import outline
from curation.splitting.overlap import Entry, Index, read_dataset
from curation.splitting.sameness import reading_of
from curation.splitting.shortfalls import shortfalls
from curation.stages.store import folder_of, load_counts, store
from curation.statement.codec import from_json, to_json
from curation.terminal import counted

OVERLAP = Path("raw/overlap")
_CHOSEN = ("id", "family", "split", "held_back", "supersedes", "erratum")


def run(params: Params) -> None:
    load_counts("tag")
    benchmarks, unread = _lookup("benchmarks", params.split.benchmarks)
    public, more_unread = _lookup("public_corpora", params.split.public_corpora)
    unread += more_unread
    past = Past(read_records())
    givens = Givens(load_history(params), past, params.review.approvals, benchmarks, public)
    # Proofs and solutions stay on disk, and only the chosen items' are read again.
    offsets: dict[str, int] = {}
    with (folder_of("tag") / "kept.jsonl").open("rb") as file:
        result = assign(families(_outlines(file, offsets)), params.split, givens)
        whole = (_whole(item, file, offsets[item.key]) for item in result.items)
        store("split", Item, chain(whole, result.losses))

    unread_file = folder_of("split") / "overlap_unread.jsonl"
    write_lines(unread_file, "set_aside", map(to_json, unread))
    released = [item for item in result.items if item.family not in result.rejected]
    warnings = list(shortfalls(released, params.split))
    if unread:
        rows = counted(len(unread), "row")
        warnings.append(f"{rows} under {OVERLAP}/ went unread and uncompared: see {unread_file}.")
    ids = {item.id for item in result.items}
    warnings += [
        f"The published item {e.data_id} is no longer made and its text cannot be read, so its "
        "family may not be recognised."
        for e in past.entries.values()
        if e.data_id not in ids and reading_of(e.problem, e.answer) is None
    ]
    text = "".join(f"{warning}\n" for warning in warnings)
    (folder_of("split") / "warnings.txt").write_text(text, "utf-8", newline="\n")


def _lookup(setting: str, names: Sequence[str]) -> tuple[Lookup, list[SetAside]]:
    if not names:
        return nowhere, []
    entries: list[Entry] = []
    unread: list[SetAside] = []
    for name in names:
        path, where = OVERLAP / name, f"params.yaml: split.{setting}"
        # DVC watches only this folder, so a change elsewhere would go unnoticed.
        if Path(name).is_absolute() or ".." in Path(name).parts or not path.exists():
            raise CannotRun(f"{where}: there is no `{name}` in {OVERLAP}/.")
        dataset = read_dataset([path])
        if not dataset.readings:
            cause = f" {dataset.unread[0].message}" if dataset.unread else ""
            raise CannotRun(f"{where}: no problem in {path} could be read.{cause}")
        unread += dataset.unread
        entries += [
            (f"`{reading.problem.id}` in {name}", question, reading.answer)
            for reading in dataset.readings
            for question in reading.questions
        ]
    return Index(entries).labels_of, unread


def _outlines(file: BinaryIO, offsets: dict[str, int]) -> Iterator[Item]:
    offset = 0
    for line in file:
        item = outline(json.loads(line))
        offsets[item.key] = offset
        offset += len(line)
        yield item


def _whole(chosen: Item, file: BinaryIO, offset: int) -> Item:
    file.seek(offset)
    item = from_json(Item, json.loads(file.readline()))
    return replace(item, **{name: getattr(chosen, name) for name in _CHOSEN})
