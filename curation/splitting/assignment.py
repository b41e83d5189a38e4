"""Which split a family lives in, and which of its items and variants are published there."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import get_args

from curation.items.records import Item
from curation.params import SplitParams
from curation.records import SetAside, Split
from curation.splitting.balance import balance
from curation.splitting.frozen import Choices, Frozen
from curation.statement.fingerprint import digest

_MOST_PUBLIC_FIRST: tuple[Split, ...] = get_args(Split)
# A reviewed selection is found by trying each, so their number in one family must stay small.
_MOST_VARIED = 4


def assign(
    families: Mapping[str, list[Item]], params: SplitParams, frozen: Frozen
) -> Iterator[Item | SetAside]:
    """One variant of each item, with its split, and a note for whatever had to give way."""
    placed: Choices = []
    # By split, the places in `placed` of the relation items that will be released.
    released: dict[Split, list[int]] = defaultdict(list)
    for family, items in families.items():
        split = _split(family, items, params)
        yield from _overruled_pins(items, split)
        choices, rejected = frozen.narrowed(_choices(items, frozen))
        shown = _shown(family, choices, params, frozen)
        for variants in choices:
            held_back = split != "train" and variants is not shown
            if variants[0].type == "relation" and not (held_back or rejected or variants[0].doubt):
                released[split].append(len(placed))
            placed.append(
                [replace(i, family=family, split=split, held_back=held_back) for i in variants]
            )
    for places in released.values():
        chosen = balance([placed[k] for k in places], params.mix, params.seed)
        for k, item in zip(places, chosen, strict=True):
            placed[k] = [item]
    kept = [variants[0] for variants in placed]
    yield from kept
    yield from _no_longer_made(kept, frozen)


def _split(family: str, items: list[Item], params: SplitParams) -> Split:
    pins = {credit.split for item in items for credit in item.credits}
    # What one source makes public cannot be a secret for another.
    if pinned := next((split for split in _MOST_PUBLIC_FIRST if split in pins), None):
        return pinned
    if all(item.doubt for item in items):
        return "train"
    # Each family draws alone, so that new problems never move the old ones.
    draw = _draw(params.seed, family, "split")
    return "test" if draw < params.test else "dev" if draw < params.test + params.dev else "train"


def _overruled_pins(items: list[Item], split: Split) -> Iterator[SetAside]:
    for credit in {c.problem_id: c for item in items for c in item.credits}.values():
        if credit.split not in (None, split):
            message = f"It is pinned to {credit.split}, but one of its family is pinned to {split}."
            yield SetAside(credit.problem_id, credit.place, "split", "pin_overruled", message)


def _choices(items: list[Item], frozen: Frozen) -> Choices:
    """Each list has the faithful item first."""
    relations: dict[str, list[Item]] = defaultdict(list)
    for item in sorted(items, key=lambda i: (i.source_key, i.distance, i.key)):
        if item.type == "relation":
            relations[item.source_key].append(item)
    return [[item] for item in items if item.type == "bound"] + [
        variants
        if k < _MOST_VARIED
        else [variants[0], *(v for v in variants if v.key in frozen.published)][-1:]
        for k, variants in enumerate(relations.values())
    ]


def _shown(family: str, choices: Choices, params: SplitParams, frozen: Frozen) -> list[Item]:
    """A relation item prints its twin's answer, so dev and test show one item of a family.

    Which one does not depend on the variants, so a review of them leaves it as it is.
    """
    wanted = "bound" if _draw(params.seed, family, "type") < 0.5 else "relation"

    def rank(variants: list[Item]) -> tuple[bool, bool, bool, int, str]:
        item = variants[0]
        weakness = item.weakness if item.type == "bound" else 0
        name = item.key if item.type == "bound" else item.source_key
        new = item.key not in frozen.published
        return new, bool(item.doubt), item.type != wanted, weakness, name

    return min(choices, key=rank)


def _no_longer_made(items: list[Item], frozen: Frozen) -> Iterator[SetAside]:
    keys = {item.key for item in items}
    places = {credit.problem_id: credit.place for item in items for credit in item.credits}
    for record in frozen.published.values():
        if record.key not in keys and (place := places.get(record.problem)):
            message = (
                f"Its item in version {record.version} is no longer among those that it gives."
            )
            yield SetAside(record.problem, place, "split", "published_item_gone", message)


def _draw(*seed: object) -> float:
    return int(digest(*seed)[:12], 16) / 16**12
