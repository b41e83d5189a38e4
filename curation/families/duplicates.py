"""Duplicates, which are sources of one statement, become one item with all their credits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from curation.records.items import Credit, Item, best_first


def merge_duplicates(items: Iterable[Item]) -> list[Item]:
    items = list(items)
    # Where one row of a statement marks the constant's place, it overrules our choice for another.
    marked = {i.source_key: i.key for i in items if i.placement == "marked" and not i.doubt}
    # A variant of one source may be another source, or its variant. The nearer source keeps it.
    owners: dict[str, str] = {}
    # Any variant may be the one that is published, so each credits all the duplicates.
    faithful: dict[str, list[Credit]] = defaultdict(list)
    for item in sorted(items, key=lambda item: (item.change != "faithful", item.source_key)):
        if item.type == "relation":
            owners.setdefault(item.key, item.source_key)
            faithful[item.source_key] += item.credits * (item.distance == 0)
    groups: dict[str, list[Item]] = {}
    for item in items:
        if item.type == "bound":
            key = item.key if item.placement == "marked" else marked.get(item.source_key, item.key)
            groups.setdefault(key, []).append(item)
        elif owners[item.key] == item.source_key:
            groups.setdefault(item.key, []).append(item)
    return [
        merged(group, faithful[group[0].source_key] if group[0].type == "relation" else ())
        for group in groups.values()
    ]


def merged(duplicates: list[Item], more_credits: Iterable[Credit] = ()) -> Item:
    best = min(
        duplicates,
        key=lambda i: (bool(i.doubt), i.placement != "marked", i.distance, i.weakness),
    )
    duplicates = [best, *duplicates]
    credits = [*(credit for item in duplicates for credit in item.credits), *more_credits]
    # An unverified duplicate may argue for another answer.
    agreeing = [item for item in duplicates if not item.doubt or item.answer == best.answer]
    return replace(
        best,
        credits=tuple(dict.fromkeys(credits)),
        family_keys=tuple(sorted({key for item in duplicates for key in item.family_keys})),
        solutions=best_first(solution for item in agreeing for solution in item.solutions),
    )
