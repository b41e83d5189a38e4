"""Which rows of another dataset belong to a family, and which families two datasets share."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from curation.families.grouping import linked
from curation.families.keys import family_keys, possible_keys
from curation.reading.problems import Refusal, understand
from curation.records.items import Item, Reading
from curation.records.problems import Problem, SetAside
from curation.sources.arguments import problems_in
from curation.statement.codec import from_json
from curation.statement.model import Answer, Question
from curation.support.errors import CannotRun

Entry = tuple[str, Question, Answer | None]


class Index:
    """Rows by their keys. Nothing is verified, and a row needs no answer."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._labels: dict[str, set[str]] = defaultdict(set)
        # Bounds without an answer. Their constant may stand where no other key looks for it.
        self._open: dict[str, set[str]] = defaultdict(set)
        for label, question, answer in entries:
            for key in family_keys(question, answer):
                self._labels[key].add(label)
                if question.constant and answer is None:
                    self._open[key].add(label)

    def labels_of(self, family: Sequence[Item]) -> list[str]:
        keys = {key for item in family for key in item.family_keys}
        labels = {label for key in keys for label in self._labels.get(key, ())}
        for item in family if self._open else ():
            if item.type == "relation" and item.distance == 0:
                places = possible_keys(from_json(Question, item.question))
                labels.update(label for key in places for label in self._open.get(key, ()))
        return sorted(labels)


@dataclass(frozen=True, slots=True)
class Dataset:
    readings: tuple[Reading, ...]
    unread: tuple[SetAside, ...]


@dataclass(frozen=True, slots=True)
class Shared:
    """One family, and its rows in each of two datasets."""

    family: str
    first: tuple[Problem, ...]
    second: tuple[Problem, ...]


def read_dataset(paths: Sequence[Path]) -> Dataset:
    """Files in any source format, folders of them, or releases."""
    for path in paths:
        if not path.exists():
            raise CannotRun(f"There is no file or folder `{path}`.")
    readings, unread = [], []
    for row in problems_in([str(source) for path in paths for source in _sources(path)]):
        if isinstance(row, SetAside):
            unread.append(row)
        elif isinstance(reading := understand(row), Refusal):
            # An answer that cannot be read must not hide its question.
            if isinstance(bare := understand(replace(row, answer=None)), Reading):
                readings.append(bare)
            else:
                unread.append(reading.set_aside())
        else:
            readings.append(reading)
    return Dataset(tuple(readings), tuple(unread))


def index_of_files(paths: Sequence[Path]) -> tuple[Index, list[SetAside]]:
    """Rows are labelled by their ids. The second value is the rows that could not be read."""
    dataset = read_dataset(paths)
    entries = ((r.problem.id, q, r.answer) for r in dataset.readings for q in r.questions)
    return Index(entries), list(dataset.unread)


def shared_families(first: Sequence[Reading], second: Sequence[Reading]) -> list[Shared]:
    """In the order of the first dataset. Each part of a problem counts alone."""
    parts = [
        (side, reading, question)
        for side, readings in enumerate((first, second))
        for reading in readings
        for question in reading.questions
    ]
    keys = [family_keys(question, reading.answer) for _, reading, question in parts]
    open_keys: list[set[str]] = [set(), set()]
    for (side, reading, question), own in zip(parts, keys, strict=True):
        if question.constant and reading.answer is None:
            open_keys[side] |= own
    for (side, reading, question), own in zip(parts, keys, strict=True):
        if wanted := open_keys[1 - side]:
            own |= possible_keys(question, reading.answer) & wanted
    rows: dict[str, tuple[dict[Problem, None], ...]] = defaultdict(lambda: ({}, {}))
    for (side, reading, _), family in zip(parts, linked(keys), strict=True):
        rows[family][side][reading.problem] = None
    return [Shared(name, tuple(a), tuple(b)) for name, (a, b) in rows.items() if a and b]


def _sources(path: Path) -> Iterator[Path]:
    """A release holds its rows more than once, beside files that are no rows."""
    tables = sorted(path.glob("data/*.parquet")) if (path / "manifest.json").is_file() else []
    yield from tables or [path]
