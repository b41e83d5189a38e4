"""Verdicts -> worded items, with duplicates and equivalent statements merged."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from tempfile import TemporaryFile

from curation.families.duplicates import merge_duplicates, merged
from curation.families.grouping import linked
from curation.records.items import Gap, Item, Study
from curation.records.params import Params
from curation.records.problems import SetAside
from curation.records.releases import read_records
from curation.runtime.anonymous import Aliases
from curation.runtime.incremental import Computed, Step, results
from curation.runtime.index import LineIndex
from curation.runtime.store import (
    Encoded,
    checked,
    encoded,
    folder_of,
    load_counts,
    load_rows,
    store,
)
from curation.statement.codec import from_json
from curation.support.jsonl import dumps, loads
from curation.support.terminal import progress


@dataclass(frozen=True, slots=True)
class _Worded:
    """A problem whose items wait on disk."""

    id: str
    # It has nothing to merge with a problem that shares none of these.
    keys: list[str]
    # Its own items may have to be merged with each other.
    repeats: bool


def run(params: Params) -> None:
    count = load_counts("verify")["kept"]
    # It has no name, so a killed run leaves nothing. The system's temporary folder may be memory.
    with TemporaryFile(dir=folder_of("items").parent) as file:
        store("items", Item, _items(LineIndex(file), count, params.verify.jobs))


def _items(waiting: LineIndex, count: int, jobs: int) -> Iterator[Encoded | SetAside]:
    problems = []
    found = results(Step("items", _word, __name__, "item"), _studies(), jobs)
    for aliases, value in progress(found, count, "items"):
        (rows, losses, keys, repeats), (name, place) = loads(value), aliases.original()
        for row in rows:
            waiting.append(name, encoded(aliases.restore_item(row)).line)
        problems += [_Worded(name, keys, repeats)] if rows else []
        yield from (SetAside(name, place, "items", *loss) for loss in losses)

    groups: dict[str, list[_Worded]] = defaultdict(list)
    for problem, label in zip(problems, linked([one.keys for one in problems]), strict=True):
        groups[label].append(problem)
    to_merge = {label: group for label, group in groups.items() if group[1:] or group[0].repeats}
    step = Step("merging", _merge, __name__, "item")
    merges = results(step, _groups(list(to_merge.values()), waiting), jobs)
    for label, (first, *_) in groups.items():
        if label in to_merge:
            aliases, value = next(merges)
            yield from (encoded(aliases.restore_item(row)) for row in loads(value))
        else:
            yield from (Encoded(line, (first.id,)) for line in waiting.lines(first.id))
    next(merges, None)  # To its end, where it saves its cache.


def _studies() -> Iterator[tuple[Aliases, bytes]]:
    for study in load_rows("verify"):
        aliases = Aliases()
        aliases.hide_problem(study["problem"])
        yield aliases, dumps(study)


def _word(study: bytes) -> Computed:
    """The items, the losses, and the fields of `_Worded` after the id."""
    # A run that finds everything in the cache needs no mathematics.
    from curation.items.wording import items_of

    studied = from_json(Study, loads(study))
    # Few variants are published, so split reads back those that it chooses.
    made = [
        made
        for part in studied.parts
        for made in items_of(studied.problem, part, read_variants=False)
    ]
    items = [merged([item]) for item in made if isinstance(item, Item)]
    gaps = [gap for gap in made if isinstance(gap, Gap)]
    losses = [(gap.reason, f"A {gap.type} item is missing. {gap.message}") for gap in gaps]
    keys = {key for item in items for key in (item.key, item.source_key, *item.family_keys)}
    repeats = len(studied.parts) > 1 or len({item.key for item in items}) < len(items)
    value = dumps([list(map(checked, items)), losses, sorted(keys), repeats])
    return Computed(value, lasting=all(gap.reason != "internal_error" for gap in gaps))


def _groups(groups: list[list[_Worded]], waiting: LineIndex) -> Iterator[tuple[Aliases, bytes]]:
    published = {entry.key for record in read_records() for entry in record.items}
    for group in groups:
        aliases = Aliases()
        rows = [aliases.hide_item(row) for problem in group for row in waiting.rows(problem.id)]
        yield aliases, dumps([rows, [row["key"] for row in rows if row["key"] in published]])


def _merge(given: bytes) -> Computed:
    from curation.families.equivalents import merge_equivalents

    rows, published = loads(given)
    items = merge_duplicates(from_json(Item, row) for row in rows)
    return Computed(dumps(list(map(checked, merge_equivalents(items, set(published))))))
