"""A small picture of the gap between an item's sides."""

from __future__ import annotations

from curation.items.records import Item


def gap_plot(item: Item) -> str | None:
    return None
