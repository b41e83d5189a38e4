"""A release's train split -> a file for a trainer. verl validates on dev. Test is never opened."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from curation.release.manifest import approvals_for_numeric, read_manifest
from curation.release.rows import Row, read_rows
from curation.scoring.answers import score_answer
from curation.scoring.training.choosing import Wanted, with_solution
from curation.scoring.training.layouts import LAYOUTS
from curation.support.errors import CannotRun
from curation.support.jsonl import json_bytes, replacing
from curation.support.terminal import counted
from curation.support.validation import validate

_ROWS_IN_A_GROUP = 500
DRAFT = "The release is a draft: its items and splits may still change."


@dataclass(frozen=True, slots=True)
class Exported:
    split: str
    out: Path
    written: int
    # By reason.
    left_out: Mapping[str, int]
    # Of the solutions that were written out.
    writers: Mapping[str, int] = field(default_factory=dict)
    # What else there is to say, as of a validation file.
    notes: tuple[str, ...] = ()

    def lines(self) -> list[str]:
        total = counted(self.written + sum(self.left_out.values()), f"{self.split} item")
        lines = [f"Wrote {self.written:,} of {total} to {self.out}.", *_reasons(self.left_out)]
        if self.writers:
            by_authors, by_program = (self.writers.get(w, 0) for w in ("author", "program"))
            by_people = f"{by_authors:,} by authors"
            if by_reviewers := self.writers.get("reviewer"):
                by_people += f", {by_reviewers:,} by reviewers"
            lines.append(f"Solutions: {by_people}, {by_program:,} by the program.")
        return [*lines, *self.notes]


def export_train(
    release: Path, layout: str, out: Path, proved_only: bool = False, wanted: Wanted | None = None
) -> Exported:
    """Writes all files or none."""
    manifest = read_manifest(release)
    _check_target(release, layout, out)
    if "train" not in manifest["splits"]:
        raise CannotRun(f"{release} has no train split.")

    def export(split: str, path: Path) -> Exported:
        left_out: Counter[str] = Counter()
        writers: Counter[str] = Counter()

        def kept() -> Iterator[Row]:
            for row in checked_rows(release, split):
                outcome = why_left_out(row, manifest, proved_only) or _fit(row, layout, wanted)
                if isinstance(outcome, str):
                    left_out[outcome] += 1
                else:
                    writers.update([outcome["solution_writer"]] if layout == "sft" else [])
                    yield outcome

        rows = (LAYOUTS[layout].row(row, n, manifest["name"]) for n, row in enumerate(kept()))
        if (first := next(rows, None)) is None:
            # `datasets` cannot load an empty file.
            raise CannotRun(" ".join([f"No {split} item is left to export.", *_reasons(left_out)]))
        file = files.enter_context(replacing(path))
        written = _write(chain([first], rows), LAYOUTS[layout].schema, file, path.suffix)
        return Exported(split, path, written, left_out, writers)

    with ExitStack() as files:
        train, notes = export("train", out), []
        if layout == "verl" and "dev" in manifest["splits"]:
            notes += export("dev", out.with_suffix(".val.parquet")).lines()
        elif layout == "verl":
            notes.append("The release has no dev split, so no validation file was written.")
    return replace(train, notes=(*notes, *[DRAFT] * manifest["draft"]))


def checked_rows(release: Path, split: str) -> Iterator[Row]:
    """The schema refuses a test row that holds anything withheld."""
    path = release / "data" / f"{split}.parquet"
    for number, row in enumerate(read_rows(path), 1):
        validate("row", row, f"{path}, row {number}")
        if row["data_split"] != split:
            raise CannotRun(f"{path}, row {number} belongs to {row['data_split']}, not {split}.")
        yield row


def check_outside(release: Path, out: Path) -> None:
    if out.resolve().is_relative_to(release.resolve()):
        raise CannotRun(f"{out} is inside the release, which must stay as it was built.")


def why_left_out(row: Row, manifest: Row, proved_only: bool) -> str | None:
    if proved_only and row["evidence"] not in ("certificate", "solver"):
        return "the answer is not proved"
    waits = row["evidence"] == "numeric" and row["review_status"] != "approved"
    if waits and approvals_for_numeric(manifest):
        return "the evidence is only numeric, and the item awaits review"
    return None


def _check_target(release: Path, layout: str, out: Path) -> None:
    endings = (".parquet",) if layout == "verl" else (".parquet", ".jsonl")
    if out.suffix not in endings or out.is_dir():
        raise CannotRun(f"{out}: for {layout}, name a file that ends in {' or '.join(endings)}.")
    check_outside(release, out)


def _fit(row: Row, layout: str, wanted: Wanted | None) -> Row | str:
    """The row as the layout takes it, or why it does not."""
    chosen = with_solution(row, wanted or Wanted()) if layout == "sft" else row
    if isinstance(chosen, str):
        return chosen
    reply = chosen["solution"] if layout == "sft" else f"The answer is {row['answer']}"
    if not score_answer(row["problem"], row["type"], row["answer"], reply).correct:
        return "the scorer does not accept the item's own answer"
    return chosen


def _reasons(left_out: Mapping[str, int]) -> list[str]:
    return [f"Left out {count:,}: {reason}." for reason, count in sorted(left_out.items())]


def _write(rows: Iterator[Row], schema: pa.Schema, file: BinaryIO, ending: str) -> int:
    written = 0
    if ending == ".jsonl":
        for row in rows:
            file.write(json_bytes(row) + b"\n")
            written += 1
    else:
        with pq.ParquetWriter(file, schema) as table:
            while group := list(islice(rows, _ROWS_IN_A_GROUP)):
                table.write_table(pa.Table.from_pylist(group, schema))
                written += len(group)
    return written
