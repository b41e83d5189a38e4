"""Verdicts -> worded items, with twins and equivalent statements merged."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from functools import partial
from tempfile import TemporaryFile

from curation.families.duplicates import merge_duplicates, merged
from curation.families.equivalents import Assertion, assertion_of, merge_equivalents
from curation.items.wording import items_of
from curation.records.items import Gap, Item, Study
from curation.records.params import Params
from curation.records.problems import SetAside
from curation.records.releases import read_records
from curation.runtime.anonymous import Names
from curation.runtime.incremental import Computed, Step, results
from curation.runtime.item_file import Entry, Shelf, Shelved, label_of
from curation.runtime.store import Encoded, encode, folder_of, load_counts, load_lines, store
from curation.statement.codec import from_json, to_json
from curation.support.jsonl import json_bytes
from curation.support.terminal import progress


def run(params: Params) -> None:
    count = load_counts("verify")["kept"]
    # It has no name, so a killed run leaves nothing. The system's temporary folder may be memory.
    with TemporaryFile(dir=folder_of("items").parent) as file:
        store("items", Item, _items(Shelf(file), count, params.verify.jobs))


def _items(shelf: Shelf, count: int, jobs: int) -> Iterator[Item | Encoded | SetAside]:
    entries: list[Entry] = []
    worded = results(Step("items", _word, __name__, "item"), _studies(), jobs)
    for names, value in progress(worded, count, "items"):
        heading, *lines = names.restore_credits(value).splitlines(keepends=True)
        (labels, losses), ids = json.loads(heading), tuple(names.ids())
        entries += [shelf.add(line, ids, label) for line, label in zip(lines, labels, strict=True)]
        yield from (SetAside(ids[0], names.place(), "items", *loss) for loss in losses)
    published = {entry.key for record in read_records() for entry in record.items}
    for entry in merge_equivalents(
        merge_duplicates(entries), published, partial(_assertions, jobs)
    ):
        yield Encoded(entry.line(), entry.problem_ids) if isinstance(entry, Shelved) else entry


def _studies() -> Iterator[tuple[Names, bytes]]:
    for line in load_lines("verify"):
        names = Names()
        yield names, names.hide_problem(line)


def _word(study: bytes) -> Computed:
    """A line with the items' labels and the losses, and then a line for each item."""
    studied = from_json(Study, json.loads(study))
    # Few variants are published, so split reads back those that it chooses.
    made = [
        made
        for part in studied.parts
        for made in items_of(studied.problem, part, read_variants=False)
    ]
    items = [merged([item]) for item in made if isinstance(item, Item)]
    gaps = [gap for gap in made if isinstance(gap, Gap)]
    losses = [(gap.reason, f"A {gap.type} item is missing. {gap.message}") for gap in gaps]
    heading = json_bytes([list(map(label_of, items)), losses]) + b"\n"
    lasting = all(gap.reason != "internal_error" for gap in gaps)
    return Computed(heading + b"".join(encode(item).line for item in items), lasting)


def _assertions(jobs: int, items: Iterable[Item]) -> Iterator[Assertion | None]:
    asked = ((None, json_bytes([item.question, item.type, item.answer])) for item in items)
    for _, value in results(Step("equivalents", _assertion, __name__, "item"), asked, jobs):
        found = json.loads(value)
        yield from_json(Assertion, found) if found else None


def _assertion(asked: bytes) -> Computed:
    return Computed(json_bytes(to_json(assertion_of(*json.loads(asked)))))
