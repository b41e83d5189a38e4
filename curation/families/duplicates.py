"""Twins become one item that keeps every solution and credit."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from curation.records.items import Credit, Item, Solution
from curation.runtime.item_file import Entry, Shelved, in_place_of, whole


def merge_duplicates(items: Iterable[Entry]) -> list[Entry]:
    """A shelved item must have passed through `merged`, as it is not opened without a twin."""
    items = list(items)
    # Where one row of a statement marks the constant's place, it overrules our choice for another.
    marked = {i.source_key: i.key for i in items if i.placement == "marked" and not i.doubt}
    # A variant of one source may be another source, or its variant. The nearer source keeps it.
    owners: dict[str, str] = {}
    # Any variant may be the one that is published, so each credits all the twins.
    faithful: dict[str, list[Entry]] = defaultdict(list)
    for item in sorted(items, key=lambda item: (item.change != "faithful", item.source_key)):
        if item.type == "relation":
            owners.setdefault(item.key, item.source_key)
            faithful[item.source_key] += [item] * (item.distance == 0)
    groups: dict[str, list[Entry]] = {}
    for item in items:
        if item.type == "bound":
            key = item.key if item.placement == "marked" else marked.get(item.source_key, item.key)
            groups.setdefault(key, []).append(item)
        elif owners[item.key] == item.source_key:
            groups.setdefault(item.key, []).append(item)
    return [
        _as_one(twins, faithful[twins[0].source_key] if twins[0].type == "relation" else [])
        for twins in groups.values()
    ]


def _as_one(twins: list[Entry], credited: list[Entry]) -> Entry:
    first = twins[0]
    if len(twins) == 1 and isinstance(first, Shelved):
        ids = first.problem_ids
        if all(isinstance(other, Shelved) and other.problem_ids == ids for other in credited):
            return first
    credits = [credit for entry in credited for credit in whole(entry).credits]
    return in_place_of(first, merged(list(map(whole, twins)), credits))


def merged(twins: list[Item], more_credits: Iterable[Credit] = ()) -> Item:
    best = min(
        twins,
        key=lambda i: (bool(i.doubt), i.placement != "marked", i.distance, i.weakness),
    )
    twins = [best, *twins]
    credits = [*(credit for twin in twins for credit in twin.credits), *more_credits]
    # An unverified twin may argue for another answer.
    agreeing = [twin for twin in twins if not twin.doubt or twin.answer == best.answer]
    by_text: dict[str | None, Solution] = {}
    for solution in sorted(
        (solution for twin in agreeing for solution in twin.solutions),
        key=lambda solution: solution.status != "complete",
    ):
        by_text.setdefault(solution.text, solution)
    return replace(
        best,
        credits=tuple(dict.fromkeys(credits)),
        family_keys=tuple(sorted({key for twin in twins for key in twin.family_keys})),
        solutions=tuple(by_text.values()),
    )
