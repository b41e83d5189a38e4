"""Reviewed items -> the release, the key, and the account of the whole run."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from curation.records.items import Item
from curation.records.params import Params
from curation.records.problems import FILTERED, SetAside
from curation.records.releases import Record, read_records
from curation.records.repairs import Repair
from curation.records.stages import STAGES
from curation.release import licences
from curation.release.changes import version_fault
from curation.release.files import write_release
from curation.release.funnel import funnel, funnel_text, in_the_open, losses_text, mix_warnings
from curation.release.guessing import guessing
from curation.review.queue import NEEDS, queue_file
from curation.review.waiting import read_waiting
from curation.runtime.index import LineIndex
from curation.runtime.outline import outline
from curation.runtime.store import (
    LOSS_KINDS,
    PROCESSED,
    SKIPPED,
    WARNINGS,
    LossKind,
    emptied,
    folder_of,
    kept_file,
    load_counts,
    loss_rows,
)
from curation.statement.codec import from_json
from curation.support.jsonl import Row, read_lines, replace_file, replacing, write_json, write_lines
from curation.support.terminal import counted

_MOST_PRINTED = 5
_NEXT = """\
Where to look next
  processed/report.html  what to do next, and every problem and item, typeset and searchable
  processed/report.txt   each problem that was set aside, with its place and the reason
  processed/release/     the dataset: datasets.load_dataset("processed/release")
  processed/key/         the test answers: keep them private
  curate check FILE      how one file is read and judged"""


def run(params: Params) -> None:
    counts = {stage: load_counts(stage) for stage in STAGES[: STAGES.index("release")]}
    published = read_records()
    # `load_dataset` would take a part of the folder for the whole, so it appears all at once.
    draft, key = emptied(PROCESSED / "release.partial"), emptied(PROCESSED / "key")
    with kept_file("review").open("rb") as file:
        index = LineIndex(file)
        items = list(map(outline, index.scan(lambda row: (row["id"], row["key"]))))
        items.sort(key=lambda item: item.id)  # Ids are hashes of the text, so this tells nothing.

        def row_of(item: Item) -> Row:
            return index.rows((item.id, item.key))[-1]

        scores = guessing(
            replace(item, question=row_of(item)["question"]) if item.type == "relation" else item
            for item in in_the_open(items)
        )
        record = write_release(items, row_of, params, scores, published, draft, key)
    folder = draft.replace(emptied(PROCESSED / "release"))

    metrics = funnel(counts, items, scores, read_waiting(folder_of("review")))
    write_json(PROCESSED / "funnel.json", "funnel", metrics)
    write_lines(PROCESSED / "set_aside.jsonl", "set_aside", loss_rows(counts, "set_aside"))
    warnings = [*mix_warnings(items, params.split.mix), *_version(record, published)]
    warnings += (folder_of("split") / "warnings.txt").read_text("utf-8").splitlines()
    faults, repairs = licences.faults(key, folder), _repairs()
    # With a heading, since DVC warns of an empty file.
    replace_file(WARNINGS, "\n".join(["To settle before publishing:", *warnings, *faults]).encode())
    lines = [funnel_text(metrics), SKIPPED.read_text("utf-8"), *warnings]
    if repairs:
        lines += [
            f"There is a proved repair for {counted(len(repairs), 'problem')}: see the report."
        ]
    summary = "\n".join(filter(None, lines))
    with replacing(PROCESSED / "report.txt") as report:
        for piece in _report(summary + _licences(faults, len(faults)), list(counts), repairs):
            report.write(piece.encode())
    print(f"\n{summary}{_licences(faults, _MOST_PRINTED)}\n\n{_NEXT}\n")


def _repairs() -> dict[str, list[Repair]]:
    """By problem. One that lost only a part is in its family's case."""
    found: dict[str, list[Repair]] = {}
    for case in (row for need in NEEDS for row in read_lines(queue_file(need))):
        for repair in from_json(tuple[Repair, ...], case["repairs"]):
            found.setdefault(repair.problem or case["id"], []).append(repair)
    return found


def _report(
    summary: str, stages: Sequence[str], repairs: Mapping[str, Sequence[Repair]]
) -> Iterator[str]:
    """Rows that a filter left out are only counted, in the summary."""

    def listed(kind: LossKind) -> Iterator[Row]:
        return (row for row in loss_rows(stages, kind) if row["reason"] != FILTERED)

    yield summary
    for heading, kind in zip(("Set aside", "Notes"), LOSS_KINDS, strict=True):
        count = sum(1 for _ in listed(kind))
        losses = (from_json(SetAside, row) for row in listed(kind))
        yield "\n\n"
        yield from losses_text(heading, count, losses, repairs if kind == "set_aside" else {})
    yield "\n"


def _version(record: Record, published: Sequence[Record]) -> list[str]:
    """What would stop publishing, while there is time to mend it."""
    identity = (record.version, record.rows, record.key)
    if not published or any((old.version, old.rows, old.key) == identity for old in published):
        return []
    fault = version_fault(published[-1], record)
    return [f"Before publishing: {fault}"] if fault else []


def _licences(faults: Sequence[str], most: int) -> str:
    lines = list(faults[:most])
    if more := len(faults) - len(lines):
        lines.append(f"and {more:,} more, in processed/report.txt")
    return "\n  ".join(["\n\nLicences to settle before publishing", *lines]) if lines else ""
