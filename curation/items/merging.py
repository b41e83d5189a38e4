"""Twins become one item that keeps every solution and credit."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from curation.items.records import Item
from curation.verification.verdict import STRONGEST_FIRST


def merge_twins(items: Iterable[Item]) -> list[Item]:
    items = list(items)
    # Where one row of a statement marks the constant's place, it overrules our choice for another.
    marked = {item.source_key: item.key for item in items if item.placement == "marked"}
    groups: dict[str, list[Item]] = {}
    for item in items:
        overruled = item.type == "bound" and item.placement != "marked"
        key = marked.get(item.source_key, item.key) if overruled else item.key
        groups.setdefault(key, []).append(item)
    return [_merged(group) for group in groups.values()]


def _merged(twins: list[Item]) -> Item:
    best = min(twins, key=lambda i: (i.placement != "marked", STRONGEST_FIRST.index(i.evidence)))
    credits = [credit for twin in (best, *twins) for credit in twin.credits]
    return replace(
        best,
        credits=tuple(dict.fromkeys(credits)),
        family_keys=tuple(sorted({key for twin in twins for key in twin.family_keys})),
    )
