"""A release's train split -> one file for a trainer. No other split is ever opened."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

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


@dataclass(frozen=True, slots=True)
class Exported:
    out: Path
    written: int
    # By reason.
    left_out: Mapping[str, int]
    draft: bool
    # Of the solutions that were written out.
    writers: Mapping[str, int]

    def lines(self) -> list[str]:
        total = counted(self.written + sum(self.left_out.values()), "train item")
        lines = [f"Wrote {self.written:,} of {total} to {self.out}.", *_reasons(self.left_out)]
        if self.writers:
            by_authors, by_program = (self.writers.get(w, 0) for w in ("author", "program"))
            by_people = f"{by_authors:,} by authors"
            if by_reviewers := self.writers.get("reviewer"):
                by_people += f", {by_reviewers:,} by reviewers"
            lines.append(f"Solutions: {by_people}, {by_program:,} by the program.")
        if self.draft:
            lines.append("The release is a draft: its items and splits may still change.")
        return lines


def export_train(
    release: Path, layout: str, out: Path, proved_only: bool = False, wanted: Wanted | None = None
) -> Exported:
    manifest = read_manifest(release)
    _check_target(release, layout, out)
    if wanted and layout != "sft":
        raise CannotRun(f"The {layout} format holds no solutions to choose from. Use it with sft.")
    if "train" not in manifest["splits"]:
        raise CannotRun(f"{release} has no train split.")
    path = release / "data" / "train.parquet"
    left_out: Counter[str] = Counter()
    writers: Counter[str] = Counter()
    numeric_waits = approvals_for_numeric(manifest) > 0

    def kept() -> Iterator[Row]:
        for number, row in enumerate(read_rows(path), 1):
            validate("row", row, f"{path}, row {number}")
            if row["data_split"] != "train":
                raise CannotRun(f"{path}, row {number} belongs to {row['data_split']}, not train.")
            outcome = _why_left_out(row, proved_only, numeric_waits) or _fit(row, layout, wanted)
            if isinstance(outcome, str):
                left_out[outcome] += 1
            else:
                writers.update([outcome["solution_writer"]] if layout == "sft" else [])
                yield outcome

    rows = (LAYOUTS[layout].row(row, index, manifest["name"]) for index, row in enumerate(kept()))
    first = next(rows, None)
    if first is None:
        # `datasets` cannot load an empty file.
        raise CannotRun(" ".join(["No train item is left to export.", *_reasons(left_out)]))
    written = _write(chain([first], rows), LAYOUTS[layout].schema, out)
    return Exported(out, written, left_out, manifest["draft"], writers)


def _check_target(release: Path, layout: str, out: Path) -> None:
    endings = (".parquet",) if layout == "verl" else (".parquet", ".jsonl")
    if out.suffix not in endings or out.is_dir():
        raise CannotRun(f"{out}: for {layout}, name a file that ends in {' or '.join(endings)}.")
    if out.resolve().is_relative_to(release.resolve()):
        raise CannotRun(f"{out} is inside the release, which must stay as it was built.")


def _why_left_out(row: Row, proved_only: bool, numeric_waits: bool) -> str | None:
    if proved_only and row["evidence"] not in ("certificate", "solver"):
        return "the answer is not proved"
    if numeric_waits and row["evidence"] == "numeric" and row["review_status"] != "approved":
        return "the evidence is only numeric, and the item awaits review"
    return None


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


def _write(rows: Iterator[Row], schema: pa.Schema, out: Path) -> int:
    written = 0
    with replacing(out) as file:
        if out.suffix == ".jsonl":
            for row in rows:
                file.write(json_bytes(row) + b"\n")
                written += 1
        else:
            with pq.ParquetWriter(file, schema) as table:
                while group := list(islice(rows, _ROWS_IN_A_GROUP)):
                    table.write_table(pa.Table.from_pylist(group, schema))
                    written += len(group)
    return written
