"""What the selection for dev and test needs to know of a family."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from curation.records.items import Item, ItemType
from curation.records.problems import Split
from curation.records.tags import Level
from curation.statement.codec import expr_from_json
from curation.statement.expr import ZERO
from curation.statement.fingerprint import digest, statement_key
from curation.statement.model import Statement

# Added to a draw between 0 and 1. The lowest sums get the slots.
_COST_OF_A_SHORTCUT, _COST_OF_NO_PROOF = 0.5, 0.5


@dataclass(frozen=True, slots=True)
class Offer:
    """The item of one type that a family would show."""

    # For a relation item, the key of its first variant.
    key: str
    cost: float
    # A bound item's answer, in a form that is equal for equal values.
    constant: str | None
    level: Level = "easy"
    dull: bool = False


@dataclass(frozen=True, slots=True)
class Stay:
    """Where a family has been, and why it is to remain there."""

    split: Split
    # `resized` was built under other sizes, and gives way as far as the new ones need.
    cause: Literal["kept", "approved", "built", "resized"]
    # What dev or test showed of it: the type, and the key as in `Offer`.
    type: ItemType | None = None
    key: str | None = None

    @property
    def is_chosen(self) -> bool:
        """By a person."""
        return self.cause in ("kept", "approved")


@dataclass(frozen=True, slots=True)
class Candidate:
    name: str
    # What its draws are made from.
    lot: str
    category: str
    offers: dict[ItemType, Offer]
    # Where a pin or a record has put it.
    split: Split | None = None
    # It is kept out of test.
    public: bool = False
    # Reviewers have approved it: at all, and as fully as dev and test ask.
    approved: bool = False
    fully_approved: bool = False
    stay: Stay | None = None


def offers_of(items: Iterable[Item], shown: str | None = None) -> dict[ItemType, Offer]:
    """The one with the key `shown` comes before the others of its type."""
    offers: dict[ItemType, Offer] = {}
    made = [(item.type, _offer(item)) for item in items]
    for kind, offer in sorted(made, key=lambda p: (p[1].key != shown, p[1].cost, p[1].key)):
        offers.setdefault(kind, offer)
    return offers


def _offer(item: Item) -> Offer:
    cost = _COST_OF_NO_PROOF * (not item.is_proved)
    if item.type == "relation":
        return Offer(item.key, cost, None, level_of(item), item.dull is not None)
    # The tagger has already seen the usual case.
    usual = item.structure is not None and item.structure.equality_case == "all_equal"
    cost += _COST_OF_A_SHORTCUT * (usual or "equal_variables" in item.shortcuts)
    return Offer(item.key, cost, constant_of(item), level_of(item))


def level_of(item: Item) -> Level:
    return item.difficulty.level if item.difficulty else "easy"


def constant_of(item: Item) -> str:
    if item.value is not None:
        return f"{item.value + 0.0:.9e}"
    if item.certificate and item.certificate.get("constant"):
        return statement_key(Statement(expr_from_json(item.certificate["constant"]), ZERO))
    return item.answer.partition("=")[2]


def lot_of(items: Sequence[Item]) -> str:
    """It holds no answer and no constant of the source.

    The seed is public. If the draw came from the family's name, an outsider could try constants
    until one gives the split and type that they see.
    """
    if bounds := [item.key for item in items if item.type == "bound"]:
        return min(bounds)
    sides = ([i.question["statement"][s] for s in ("left", "right")] for i in items)
    return min(digest(sorted(re.sub(r"[\d.]+", "", str(side)) for side in two)) for two in sides)


def category_of(items: Iterable[Item]) -> str:
    """The commonest among the tags of the source's own items."""
    counts = Counter(tag.category for item in items if not item.distance for tag in item.tags)
    return min(counts, key=lambda category: (-counts[category], category), default="")
