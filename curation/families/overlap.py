"""Which rows of another dataset belong to a family, and what two datasets share."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from curation.families.grouping import linked
from curation.families.keys import family_keys, possible_keys
from curation.families.kinship import kinship, variation_keys
from curation.families.relatives import relative_keys
from curation.reading.problems import Refusal, understand
from curation.records.items import Item, Reading
from curation.records.problems import Problem, SetAside
from curation.sources.arguments import problems_in
from curation.statement.codec import from_json
from curation.statement.fingerprint import digest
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
    """One family or group of relatives, and its rows in each of two datasets."""

    family: str
    first: tuple[Problem, ...]
    second: tuple[Problem, ...]


@dataclass(frozen=True, slots=True)
class Overlap:
    families: list[Shared]
    # Of several families each. A family may be in more than one, where groups would chain.
    related: list[Shared]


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


def compared(first: Sequence[Reading], second: Sequence[Reading]) -> Overlap:
    """In the order of the first dataset. Each part of a problem counts alone."""
    parts = [
        (side, reading, question)
        for side, readings in enumerate((first, second))
        for reading in readings
        for question in reading.questions
    ]
    names = _families(parts)
    keys: dict[str, set[str]] = defaultdict(set)
    places: dict[str, list[int]] = defaultdict(list)
    keys_of = cache(relative_keys)
    variations = variation_keys(
        (reading.problem.id, reading.problem.varies) for reading in (*first, *second)
    )
    for k, ((_, reading, question), name) in enumerate(zip(parts, names, strict=True)):
        keys[name] |= keys_of(question, reading.constant)
        keys[name].update(variations.get(reading.problem.id, ()))
        places[name].append(k)

    def shared(groups: Iterable[Sequence[str]]) -> list[Shared]:
        found = []
        for group in groups:
            members = sorted(k for name in group for k in places[name])
            a, b = (
                tuple(dict.fromkeys(parts[k][1].problem for k in members if parts[k][0] == side))
                for side in (0, 1)
            )
            name = digest(group)[:16] if group[1:] else group[0]
            found += [(members[0], Shared(name, a, b))] if a and b else []
        return [one for _, one in sorted(found, key=lambda pair: (pair[0], pair[1].family))]

    kin = kinship(keys)
    related = (group for group in (*kin.groups, *kin.apart) if group[1:])
    return Overlap(shared([name] for name in places), shared(related))


def _families(parts: Sequence[tuple[int, Reading, Question]]) -> list[str]:
    keys = [family_keys(question, reading.answer) for _, reading, question in parts]
    open_keys: list[set[str]] = [set(), set()]
    for (side, reading, question), own in zip(parts, keys, strict=True):
        if question.constant and reading.answer is None:
            open_keys[side] |= own
    for (side, reading, question), own in zip(parts, keys, strict=True):
        if wanted := open_keys[1 - side]:
            own |= possible_keys(question, reading.answer) & wanted
    return linked(keys)


def _sources(path: Path) -> Iterator[Path]:
    """A release holds its rows more than once, beside files that are no rows."""
    tables = sorted(path.glob("data/*.parquet")) if (path / "manifest.json").is_file() else []
    yield from tables or [path]
