"""Items and their variants -> one variant of each item, with its id, split and written proofs."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from curation.editing.applying import load_applied
from curation.editing.outcomes import disobeyed, edit_warnings
from curation.families.grouping import families
from curation.ledger.history import load_history
from curation.records.items import Item
from curation.records.params import Params
from curation.records.problems import SetAside
from curation.records.releases import read_records
from curation.records.stages import STAGES
from curation.runtime.index import LineIndex, indexed
from curation.runtime.store import (
    LOSS_KINDS,
    Encoded,
    Remark,
    encoded,
    folder_of,
    kept_file,
    load_losses,
    loss_rows,
    store,
)
from curation.splitting import notes
from curation.splitting.assignment import Assignment, Givens, Lookup, assign, nowhere
from curation.splitting.built import read_built, write_built
from curation.splitting.keying import Labelled, load_relative_keys
from curation.splitting.lineage import Past
from curation.splitting.outline import Outlines
from curation.splitting.proofreading import misread
from curation.splitting.sameness import reading_of
from curation.splitting.shortfalls import dull_sources, shortfalls
from curation.splitting.solving import solved
from curation.statement.codec import from_json, to_json
from curation.support.errors import CannotRun
from curation.support.jsonl import write_lines
from curation.support.terminal import counted, printable, progress
from curation.support.validation import validate
from curation.tagging.catalogue import load_catalogue

OVERLAP = Path("raw/overlap")
_MOST_PRINTED = 10
_UNREAD = folder_of("split") / "overlap_unread.jsonl"


def run(params: Params) -> None:
    tagged = kept_file("tag")
    benchmarks, unread = _rows("benchmarks", params.split.benchmarks)
    public, more_unread = _rows("public_corpora", params.split.public_corpora)
    unread += more_unread
    past = Past(read_records())
    history = load_history(params)
    applied = load_applied()
    relatives = load_relative_keys(benchmarks, public, params.verify.jobs, applied.values())
    with tagged.open("rb") as file:
        outlines = Outlines(LineIndex(file))
        givens = Givens(
            history,
            past,
            params.review.approvals,
            _lookup(benchmarks),
            _lookup(public),
            outlines.surface_of,
            relatives,
            {name: one.edit for name, one in applied.items()},
            read_built(),
        )
        result = _assigned(outlines, params, givens)

        def results() -> Iterator[Encoded | SetAside | Remark]:
            yield from _whole(result.items, outlines, params)
            yield from result.losses
            yield from dull_sources(result.items)
            on_edits = list(disobeyed(applied, result.items, _all_losses(result, applied)))
            orphaned = _orphaned(result, past)
            yield from map(Remark, [*on_edits, *orphaned])
            said = [*load_losses(["ingest"], "notes"), *result.losses, *on_edits, *orphaned]
            warnings = _warnings(result, params, past, len(unread))
            warnings += [*_the_first(said, notes.GONE), *_the_first(said, notes.MOVED)]
            warnings += edit_warnings(said)
            # Here, so that `store` has emptied the folder and has not yet marked it whole.
            write_lines(_UNREAD, "set_aside", map(to_json, unread))
            text = "".join(f"{line}\n" for line in warnings)
            (folder_of("split") / "warnings.txt").write_text(text, "utf-8", newline="\n")

        store("split", Item, results())
    write_built(result.built)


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


def _all_losses(result: Assignment, names: Collection[str]) -> Iterator[SetAside]:
    """Those of these problems, in every stage so far."""
    earlier = STAGES[: STAGES.index("split")] if names else ()
    for kind in LOSS_KINDS:
        rows = (row for row in loss_rows(earlier, kind) if row["id"] in names)
        yield from (from_json(SetAside, row) for row in rows)
        yield from result.losses if kind == "set_aside" else ()


def _orphaned(result: Assignment, past: Past) -> list[SetAside]:
    names = {entry.problems[0] for entry in result.orphans}
    rows = loss_rows(STAGES[: STAGES.index("split")] if names else (), "set_aside")
    losses = {row["id"]: from_json(SetAside, row) for row in rows if row["id"] in names}
    return [notes.orphaned(entry, past, losses) for entry in result.orphans]


def _the_first(said: Sequence[SetAside], reason: str) -> list[str]:
    """The report lists them all."""
    lines = [printable(f"{note.place}: {note.message}") for note in said if note.reason == reason]
    more = f"And {len(lines) - _MOST_PRINTED:,} more: see `{reason}` in processed/report.txt."
    return lines[:_MOST_PRINTED] + [more] * (len(lines) > _MOST_PRINTED)


def _warnings(result: Assignment, params: Params, past: Past, unread: int) -> list[str]:
    released = [item for item in result.items if item.family not in result.rejected]
    warnings = list(shortfalls(released, params.split))
    warnings += [f"Leak: {printable(notes.leak_text(leak))}" for leak in result.leaks]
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


def _lookup(rows: Sequence[Labelled]) -> Lookup:
    if not rows:
        return nowhere
    from curation.families.overlap import Index

    return Index((label, q, r.answer) for label, r in rows for q in r.questions).labels_of


def _rows(setting: str, names: Sequence[str]) -> tuple[list[Labelled], list[SetAside]]:
    if not names:
        return [], []
    from curation.families.overlap import read_dataset

    rows: list[Labelled] = []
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
        rows += [(f"`{reading.problem.id}` in {name}", reading) for reading in dataset.readings]
    return rows, unread
