"""A stage's folder under processed/, and the rule that no problem vanishes in it.

kept.jsonl       the records that go on
set_aside.jsonl  one line for each problem that ends here
notes.jsonl      anything else that was lost or overruled: a part, one item of two, a pin
counts.json      in = kept + set aside, in problems
"""

from __future__ import annotations

import json
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

from curation.records.items import Item, Reading, Study
from curation.records.problems import Problem, SetAside
from curation.records.stages import STAGES
from curation.statement.codec import from_json, to_json
from curation.support.errors import CannotRun
from curation.support.jsonl import Row, dumps, loads, read_lines, write_json, write_lines
from curation.support.terminal import counted
from curation.support.validation import validate

PROCESSED = Path("processed")
# For the curator: the line on leftovers among the sources, and what to settle before publishing.
SKIPPED, WARNINGS = PROCESSED / "stages/ingest/skipped.txt", PROCESSED / "warnings.txt"

Record = Problem | Reading | Study | Item
LossKind = Literal["set_aside", "notes"]
LOSS_KINDS: tuple[LossKind, ...] = ("set_aside", "notes")
R = TypeVar("R", bound=Record)


@dataclass(frozen=True, slots=True)
class Encoded:
    """A record that was validated and encoded before, and the problems that it carries on."""

    # With its line end.
    line: bytes
    problem_ids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Remark:
    """A note that sets nothing aside, even if its id is of no problem that this stage keeps."""

    note: SetAside


def checked(record: Record) -> Row:
    """Its JSON, which fits its schema."""
    row: Row = to_json(record)
    schema = type(record).__name__.lower()
    validate(schema, row, f"The {schema} of {', '.join(problem_ids(row))}")
    return row


def encoded(row: Row) -> Encoded:
    """For a record's JSON that was checked before."""
    return Encoded(dumps(row) + b"\n", problem_ids(row))


def problem_ids(row: Row) -> tuple[str, ...]:
    if "credits" in row:
        return tuple([credit["problem_id"] for credit in row["credits"]])
    return (row.get("problem", row)["id"],)


def folder_of(stage: str) -> Path:
    return PROCESSED / "stages" / stage


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def load_counts(stage: str) -> dict[str, Any]:
    path = folder_of(stage) / "counts.json"
    if not path.exists():  # It is written last, so the folder is whole if it is there.
        raise CannotRun(f"The stage {stage} has not finished. Run `dvc repro`.")
    counts: dict[str, Any] = json.loads(path.read_bytes())
    return counts


def kept_file(stage: str) -> Path:
    load_counts(stage)
    return folder_of(stage) / "kept.jsonl"


def load_lines(stage: str) -> Iterator[bytes]:
    """The kept records as they are written, each with its line end."""
    return _lines(kept_file(stage))


def _lines(path: Path) -> Iterator[bytes]:
    with path.open("rb", buffering=1 << 20) as file:
        yield from file


def load_rows(stage: str) -> Iterator[Row]:
    return map(loads, load_lines(stage))


def load(stage: str, kind: type[R], wanted: Callable[[Row], object] = bool) -> Iterator[R]:
    """`wanted` sees a row before it is made a record, which is the costly part."""
    return (from_json(kind, row) for row in read_lines(kept_file(stage)) if wanted(row))


def loss_rows(stages: Iterable[str], kind: LossKind) -> Iterator[Row]:
    return (row for stage in stages for row in read_lines(folder_of(stage) / f"{kind}.jsonl"))


def load_losses(stages: Iterable[str], kind: LossKind) -> list[SetAside]:
    return [from_json(SetAside, row) for row in loss_rows(stages, kind)]


def store(stage: str, kind: type[R], results: Iterable[R | Encoded | SetAside | Remark]) -> None:
    """A problem is kept if any record carries it on. If none does, its first loss says why."""
    folder = emptied(folder_of(stage))
    kept: set[str] = set()
    losses: list[SetAside] = []
    remarks: list[SetAside] = []
    with (folder / "kept.jsonl").open("wb", buffering=1 << 20) as file:
        for result in results:
            if isinstance(result, SetAside):
                losses.append(result)
            elif isinstance(result, Remark):
                remarks.append(result.note)
            else:
                record = result if isinstance(result, Encoded) else encoded(checked(result))
                kept.update(record.problem_ids)
                file.write(record.line)
    ended: dict[str, SetAside] = {}
    notes = [loss for loss in losses if loss.id in kept or ended.setdefault(loss.id, loss) != loss]
    write_lines(folder / "set_aside.jsonl", "set_aside", map(to_json, ended.values()))
    write_lines(folder / "notes.jsonl", "set_aside", map(to_json, notes + remarks))

    out = len(kept) + len(ended)
    position = STAGES.index(stage)
    arrived = load_counts(STAGES[position - 1])["kept"] if position else out
    if out != arrived:
        raise CannotRun(f"{stage} took {arrived} problems, but accounts for {out}. This is a bug.")
    reasons = dict(sorted(Counter(loss.reason for loss in ended.values()).items()))
    counts = {"in": arrived, "kept": len(kept), "set_aside": len(ended), "reasons": reasons}
    write_json(folder / "counts.json", "counts", counts)
    print(f"{stage}: {counted(arrived, 'problem')} in, {len(kept):,} kept")
