"""Which split a family lives in, and which of its items are published there."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from curation.items.records import Item
from curation.params import SplitParams
from curation.records import SetAside, Split
from curation.statement.fingerprint import digest
from curation.verification.verdict import STRONGEST_FIRST

_MOST_PUBLIC_FIRST: tuple[Split, ...] = get_args(Split)


def assign(family: str, items: list[Item], params: SplitParams) -> Iterator[Item | SetAside]:
    """The family's items with their split, and a note for each pin that had to give way."""
    pins = {c.problem_id: c for item in items for c in item.credits if c.split}
    # What one source makes public cannot be a secret for another.
    pinned = (s for s in _MOST_PUBLIC_FIRST if any(c.split == s for c in pins.values()))
    split = next(pinned, None) or _drawn_split(family, params)
    for credit in pins.values():
        if credit.split != split:
            message = f"It is pinned to {credit.split}, but one of its family is pinned to {split}."
            yield SetAside(credit.problem_id, credit.place, "split", "pin_overruled", message)

    # A relation item prints its twin's answer, so dev and test show one item of a family.
    wanted = "bound" if _draw(params.seed, family, "type") < 0.5 else "relation"
    shown = min(items, key=lambda i: (i.type != wanted, STRONGEST_FIRST.index(i.evidence), i.id))
    for item in items:
        held_back = split != "train" and item is not shown
        yield replace(item, family=family, split=split, held_back=held_back)


def _drawn_split(family: str, params: SplitParams) -> Split:
    # Each family draws alone, so that new problems never move the old ones.
    draw = _draw(params.seed, family, "split")
    return "test" if draw < params.test else "dev" if draw < params.test + params.dev else "train"


def _draw(*seed: object) -> float:
    return int(digest(*seed)[:12], 16) / 16**12
