"""Verdicts -> worded items, with twins and equivalent statements merged."""

from __future__ import annotations

from collections.abc import Iterator

from curation.items.equivalents import merge_equivalents
from curation.items.merging import merge_twins
from curation.items.records import Item, Study
from curation.items.wording import items_of
from curation.params import Params
from curation.records import SetAside
from curation.release.record import read_records
from curation.stages.store import load, load_counts, store
from curation.terminal import progress


def run(params: Params) -> None:
    store("items", Item, _items())


def _items() -> Iterator[Item | SetAside]:
    items = []
    for studied in progress(load("verify", Study), load_counts("verify")["kept"], "items"):
        problem = studied.problem
        for made in (made for part in studied.parts for made in items_of(problem, part)):
            if isinstance(made, Item):
                items.append(made)
            else:
                message = f"A {made.type} item is missing. {made.message}"
                yield SetAside(problem.id, problem.place, "items", made.reason, message)
    published = {entry.key for record in read_records() for entry in record.items}
    yield from merge_equivalents(merge_twins(items), published)
