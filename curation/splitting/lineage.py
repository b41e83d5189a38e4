"""Which of today's families continue which published items.

Names and ids of sources are weak evidence: files move, and row numbers shift. So an item is
looked for by its key and text, then by its mathematics, and only then by its problem's id.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from curation.records.items import Credit, Item
from curation.records.releases import Published, Record
from curation.splitting.sameness import likeness, reading_of, same_answer, same_but_for_letters

# A numbered problem that changed is sought this many rows around its old place, and must be this
# like its old self: less so if it has its old number and none of its neighbours has moved.
_ROWS = 20
_ALIKE_IN_PLACE, _ALIKE_ELSEWHERE = 0.7, 0.8
_NUMBERED = re.compile(r"(.*?)(\d{1,9})", re.DOTALL)


class Past:
    """Every item that any version lists, as the last such version has it."""

    def __init__(self, records: Sequence[Record] = ()) -> None:
        self.entries = {e.data_id: e for record in records for e in record.items}
        self._versions = [record.version for record in records]
        self.last = {e.data_id: k for k, record in enumerate(records) for e in record.items}
        self._first = {
            e.data_id: k for k, record in reversed(list(enumerate(records))) for e in record.items
        }
        self.families = {e.family for record in records for e in record.items}
        # A correction may be undone, and then the older item supersedes the newer.
        self.superseded = {
            e.supersedes
            for e in self.entries.values()
            if e.supersedes in self.last and self.last[e.supersedes] < self.last[e.data_id]
        }

    def version(self, entry: Published) -> str:
        return self._versions[self.last[entry.data_id]]

    def seniority(self, entry: Published) -> tuple[int, int]:
        """Lowest for an item of the latest version, and among those for the oldest."""
        return -self.last[entry.data_id], self._first[entry.data_id]

    def is_in_the_latest(self, entry: Published) -> bool:
        return self.last[entry.data_id] == len(self._versions) - 1


@dataclass(frozen=True, slots=True)
class Lineage:
    """One of today's families, and what the records hold of it."""

    items: list[Item]
    # By `Item.key`, the published items that it still gives.
    kept: dict[str, Published] = field(default_factory=dict)
    # Those that it gave and gives no more. A new item may supersede each.
    lost: list[Published] = field(default_factory=list)
    # Any others with the same mathematics.
    related: list[Published] = field(default_factory=list)

    @property
    def entries(self) -> list[Published]:
        return [*self.kept.values(), *self.lost, *self.related]


def trace(families: Mapping[str, list[Item]], past: Past) -> dict[str, Lineage]:
    lineages = {name: Lineage(items) for name, items in families.items()}
    if not past.entries:
        return lineages
    _find_unchanged(lineages, past)
    missing = _missing(lineages, past)
    _find_by_mathematics(lineages, missing)
    lineages = _rejoined(lineages)
    live = [e for e in _missing(lineages, past) if e.data_id not in past.superseded]
    _find_heirs(lineages, live)
    return lineages


def _missing(lineages: Mapping[str, Lineage], past: Past) -> list[Published]:
    found = {e.data_id for lineage in lineages.values() for e in lineage.kept.values()}
    missing = (e for e in past.entries.values() if e.data_id not in found)
    return sorted(missing, key=lambda e: (-past.last[e.data_id], e.held_back, e.data_id))


def _find_unchanged(lineages: Mapping[str, Lineage], past: Past) -> None:
    listed: dict[str, list[Published]] = defaultdict(list)
    for entry in sorted(past.entries.values(), key=lambda e: -past.last[e.data_id]):
        listed[entry.key].append(entry)
        listed[entry.problem].append(entry)
    taken: set[str] = set()
    for lineage in lineages.values():
        for item in lineage.items:
            for entry in (*listed.get(item.key, ()), *listed.get(item.problem, ())):
                if entry.data_id not in taken and same_answer(entry, item):
                    lineage.kept[item.key] = entry
                    taken.add(entry.data_id)
                    break


def _find_by_mathematics(lineages: Mapping[str, Lineage], missing: list[Published]) -> None:
    if not missing:
        return
    # It loads every source format, which most builds can do without.
    from curation.families.overlap import Index

    readings = ((e.data_id, reading_of(e.problem, e.answer)) for e in missing)
    index = Index((label, *reading) for label, reading in readings if reading)
    by_id = {entry.data_id: entry for entry in missing}
    order = {label: k for k, label in enumerate(by_id)}
    by_source: dict[str, list[str]] = defaultdict(list)
    for entry in missing:
        by_source[entry.source_key].append(entry.data_id)
    taken: set[str] = set()
    for _, lineage in sorted(lineages.items()):
        labels = {label for item in lineage.items for label in by_source.get(item.source_key, ())}
        for label in sorted(labels.union(index.labels_of(lineage.items)), key=order.__getitem__):
            entry = by_id[label]
            free = (i for i in lineage.items if i.key not in lineage.kept and label not in taken)
            nearest = sorted(free, key=lambda i: (i.variant != entry.variant, i.key))
            if item := next((i for i in nearest if same_but_for_letters(entry, i)), None):
                lineage.kept[item.key] = entry
                taken.add(label)
            else:
                lineage.related.append(entry)


def _rejoined(lineages: Mapping[str, Lineage]) -> dict[str, Lineage]:
    """What was published as one family stays one, even if nothing links its parts any more."""
    parents = {name: name for name in lineages}

    def root(name: str) -> str:
        while parents[name] != name:
            parents[name] = name = parents[parents[name]]
        return name

    holders: dict[str, str] = {}
    for name, lineage in lineages.items():
        for entry in lineage.kept.values():
            low, high = sorted((root(name), root(holders.setdefault(entry.family, name))))
            parents[high] = low
    joined: dict[str, Lineage] = {}
    for name, lineage in lineages.items():
        whole = joined.setdefault(root(name), Lineage([]))
        whole.items.extend(lineage.items)
        whole.kept.update(lineage.kept)
        whole.related.extend(lineage.related)
    return joined


def _find_heirs(lineages: Mapping[str, Lineage], entries: list[Published]) -> None:
    """Give each item that is no longer made to the family that its problem has become."""
    by_family = {e.family: lineage for lineage in lineages.values() for e in lineage.kept.values()}
    by_mathematics = {e.data_id: one for _, one in sorted(lineages.items()) for e in one.related}
    problems = _Problems(lineages.values())
    # A published problem's items go together, and the most alike choose first.
    groups: dict[tuple[str, tuple[str, ...]], list[Published]] = defaultdict(list)
    for entry in entries:
        groups[entry.family, entry.problems].append(entry)
    offers = [(*offer, key) for key, group in groups.items() for offer in problems.heirs(group)]
    heirs: dict[tuple[str, tuple[str, ...]], Lineage] = {}
    claimed: dict[str, str] = {}
    for _, problem, lineage, key in sorted(offers, key=lambda o: (-o[0], o[1], o[3])):
        known = next(filter(None, (by_mathematics.get(e.data_id) for e in groups[key])), None)
        # A row number counts for less than the mathematics, unless that problem is another one.
        if known and not known.kept and not problems.is_named(problem):
            continue
        if key not in heirs and claimed.setdefault(problem, key[0]) == key[0]:
            heirs[key] = lineage
    for key, group in groups.items():
        for entry in group:
            heir = heirs.get(key) or by_mathematics.get(entry.data_id) or by_family.get(key[0])
            if heir:
                heir.lost.append(entry)


class _Problems:
    """Today's problems that give nothing that was published, by their ids."""

    def __init__(self, lineages: Iterable[Lineage]) -> None:
        self._new: dict[str, Lineage] = {}
        # The ids, less their numbers, that are row numbers, and those that were seen to shift.
        self._numbered: set[str] = set()
        self._shifted: set[str] = set()
        for lineage in lineages:
            credits = {c.problem_id: c for item in lineage.items for c in item.credits}
            self._numbered.update(_series(i) for i, c in credits.items() if _is_positional(c))
            if not lineage.kept:
                self._new.update(dict.fromkeys(credits, lineage))
            before = {problem for entry in lineage.kept.values() for problem in entry.problems}
            gone, come = before - credits.keys(), credits.keys() - before
            self._shifted |= {*map(_series, gone)} & {*map(_series, come)}

    def is_named(self, problem: str) -> bool:
        series = _series(problem)
        return series == problem or not (series in self._numbered or series in self._shifted)

    def heirs(self, entries: list[Published]) -> Iterable[tuple[float, str, Lineage]]:
        """The problems that these items' source may have become, each with its likelihood."""
        for problem in entries[0].problems:
            if self.is_named(problem):
                if problem in self._new:
                    yield 2.0, problem, self._new[problem]
                continue
            series = _series(problem)
            digits = problem.removeprefix(series)
            for row in range(max(0, int(digits) - _ROWS), int(digits) + _ROWS + 1):
                other = series + str(row).zfill(len(digits) if digits[0] == "0" else 0)
                if lineage := self._new.get(other):
                    in_place = other == problem and series not in self._shifted
                    alike = _likeness(entries, lineage.items)
                    if alike >= (_ALIKE_IN_PLACE if in_place else _ALIKE_ELSEWHERE):
                        yield alike + 0.1 * in_place, other, lineage


def _likeness(entries: list[Published], items: list[Item]) -> float:
    pairs = ((e, i) for e in entries for i in items if (e.type, e.variant) == (i.type, i.variant))
    return max((likeness(entry.problem, item.problem) for entry, item in pairs), default=0.0)


def _series(problem: str) -> str:
    numbered = _NUMBERED.fullmatch(problem)
    return numbered[1] if numbered else problem


def _is_positional(credit: Credit) -> bool:
    """Whether the id is the one that a problem gets from its position in a file."""
    file = PurePosixPath(credit.place.path)
    return _series(credit.problem_id) == f"{str(file).removesuffix(file.suffix)}-"
