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
from curation.support.jsonl import encoded_line, read_lines, write_json, write_lines
from curation.support.terminal import counted

PROCESSED = Path("processed")

Record = Problem | Reading | Study | Item
R = TypeVar("R", bound=Record)


@dataclass(frozen=True, slots=True)
class Encoded:
    """A record that was validated and encoded before, and the problems that it carries on."""

    # With its line end.
    line: bytes
    problem_ids: tuple[str, ...]


def encode(record: Record) -> Encoded:
    ids = tuple(problem_ids(record))
    schema = type(record).__name__.lower()
    return Encoded(encoded_line(schema, to_json(record), f"The {schema} of {', '.join(ids)}"), ids)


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


def load(
    stage: str, kind: type[R], wanted: Callable[[dict[str, Any]], object] = bool
) -> Iterator[R]:
    """`wanted` sees a line before it is decoded, which is the costly part."""
    load_counts(stage)
    lines = read_lines(folder_of(stage) / "kept.jsonl")
    return (from_json(kind, line) for line in lines if wanted(line))


def load_lines(stage: str) -> Iterator[bytes]:
    """The kept records as they are written, each with its line end."""
    load_counts(stage)
    return _lines(folder_of(stage) / "kept.jsonl")


def _lines(path: Path) -> Iterator[bytes]:
    with path.open("rb", buffering=1 << 20) as file:
        yield from file


def load_losses(stages: Iterable[str], kind: Literal["set_aside", "notes"]) -> list[SetAside]:
    lines = (line for stage in stages for line in read_lines(folder_of(stage) / f"{kind}.jsonl"))
    return [from_json(SetAside, line) for line in lines]


def store(stage: str, kind: type[R], results: Iterable[R | Encoded | SetAside]) -> None:
    """A problem is kept if any record carries it on. If none does, its first loss says why."""
    folder = emptied(folder_of(stage))
    kept: set[str] = set()
    losses: list[SetAside] = []
    with (folder / "kept.jsonl").open("wb", buffering=1 << 20) as file:
        for result in results:
            if isinstance(result, SetAside):
                losses.append(result)
            else:
                record = result if isinstance(result, Encoded) else encode(result)
                kept.update(record.problem_ids)
                file.write(record.line)
    ended: dict[str, SetAside] = {}
    notes = [loss for loss in losses if loss.id in kept or ended.setdefault(loss.id, loss) != loss]
    write_lines(folder / "set_aside.jsonl", "set_aside", map(to_json, ended.values()))
    write_lines(folder / "notes.jsonl", "set_aside", map(to_json, notes))

    out = len(kept) + len(ended)
    position = STAGES.index(stage)
    arrived = load_counts(STAGES[position - 1])["kept"] if position else out
    if out != arrived:
        raise CannotRun(f"{stage} took {arrived} problems, but accounts for {out}. This is a bug.")
    reasons = dict(sorted(Counter(loss.reason for loss in ended.values()).items()))
    counts = {"in": arrived, "kept": len(kept), "set_aside": len(ended), "reasons": reasons}
    write_json(folder / "counts.json", "counts", counts)
    print(f"{stage}: {counted(arrived, 'problem')} in, {len(kept):,} kept")


def problem_ids(record: Record) -> list[str]:
    if isinstance(record, Item):
        return [credit.problem_id for credit in record.credits]
    return [record.id if isinstance(record, Problem) else record.problem.id]
