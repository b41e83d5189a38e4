"""Items and their variants -> one variant of each item, with its id, split and written proofs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from curation.families.grouping import families
from curation.ledger.history import load_history
from curation.records.items import Item
from curation.records.params import Params
from curation.records.problems import SetAside
from curation.records.releases import read_records
from curation.runtime.index import LineIndex, indexed
from curation.runtime.store import Encoded, encoded, folder_of, kept_file, store
from curation.splitting import notes
from curation.splitting.assignment import Assignment, Givens, Lookup, assign, nowhere
from curation.splitting.lineage import Past
from curation.splitting.outline import Outlines
from curation.splitting.proofreading import misread
from curation.splitting.sameness import reading_of
from curation.splitting.shortfalls import dull_sources, shortfalls
from curation.splitting.solving import solved
from curation.statement.codec import to_json
from curation.support.errors import CannotRun
from curation.support.jsonl import write_lines
from curation.support.terminal import counted, progress
from curation.support.validation import validate
from curation.tagging.catalogue import load_catalogue

OVERLAP = Path("raw/overlap")
_UNREAD = folder_of("split") / "overlap_unread.jsonl"


def run(params: Params) -> None:
    tagged = kept_file("tag")
    benchmarks, unread = _lookup("benchmarks", params.split.benchmarks)
    public, more_unread = _lookup("public_corpora", params.split.public_corpora)
    unread += more_unread
    past = Past(read_records())
    history = load_history(params)
    with tagged.open("rb") as file:
        outlines = Outlines(LineIndex(file))
        givens = Givens(
            history, past, params.review.approvals, benchmarks, public, outlines.surface_of
        )
        result = _assigned(outlines, params, givens)

        def results() -> Iterator[Encoded | SetAside]:
            yield from _whole(result.items, outlines, params)
            yield from result.losses
            yield from dull_sources(result.items)
            # Here, so that `store` has emptied the folder and has not yet marked it whole.
            write_lines(_UNREAD, "set_aside", map(to_json, unread))
            text = "".join(f"{line}\n" for line in _warnings(result, params, past, len(unread)))
            (folder_of("split") / "warnings.txt").write_text(text, "utf-8", newline="\n")

        store("split", Item, results())


def _assigned(outlines: Outlines, params: Params, givens: Givens) -> Assignment:
    """If a chosen variant does not read back, the choice is made again without it."""
    items = list(outlines)
    losses: list[SetAside] = []
    while True:
        result = assign(families(items), params.split, givens)
        if not (faults := misread(result.items, outlines, params.verify.jobs)):
            return replace(result, losses=result.losses + losses)
        losses += [n for i in items if i.key in faults for n in notes.misread(i, faults[i.key])]
        items = [item for item in items if item.key not in faults]


def _whole(
    chosen: Sequence[Item], outlines: Outlines, params: Params
) -> Iterator[Encoded | SetAside]:
    rows = map(outlines.row, progress(chosen, len(chosen), "writing"))
    with indexed(kept_file("verify"), lambda row: row["problem"]["id"]) as studies:
        for row in solved(rows, studies, load_catalogue(), params.verify):
            if isinstance(row, SetAside):
                yield row
            else:
                validate("item", row, f"The item {row['id']}")
                yield encoded(row)


def _warnings(result: Assignment, params: Params, past: Past, unread: int) -> list[str]:
    released = [item for item in result.items if item.family not in result.rejected]
    warnings = list(shortfalls(released, params.split))
    if unread:
        rows = counted(unread, "row")
        warnings.append(f"{rows} under {OVERLAP}/ went unread and uncompared: see {_UNREAD}.")
    ids = {item.id for item in result.items}
    return warnings + [
        f"The published item {e.data_id} is no longer made and its text cannot be read, so its "
        "family may not be recognised."
        for e in past.entries.values()
        if e.data_id not in ids and reading_of(e.problem, e.answer) is None
    ]


def _lookup(setting: str, names: Sequence[str]) -> tuple[Lookup, list[SetAside]]:
    if not names:
        return nowhere, []
    from curation.families.overlap import Entry, Index, read_dataset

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
