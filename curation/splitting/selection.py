"""Which families go to dev and test, and with which type of item.

A slot is room for one item of one type in one of these splits.
Every family draws a number for each kind of slot, and the slots go to the lowest. A new family
therefore displaces the last holder of a slot and leaves the order of the others as it is.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import get_args

from curation.records.items import ItemType
from curation.records.params import SplitParams
from curation.records.problems import Split
from curation.splitting.candidates import Candidate
from curation.statement.fingerprint import digest

Slot = tuple[Split, ItemType]
EVALUATION: tuple[Split, ...] = ("test", "dev")
_OTHER: dict[Split, Split] = {"test": "dev", "dev": "test"}
_Bid = tuple[float, Candidate, Split]


def sizes(params: SplitParams, families: int) -> dict[Split, int]:
    """A whole number is a count, and a decimal is a share."""
    test, dev = (
        size if isinstance(size, int) else math.floor(size * families + 0.5)
        for size in (params.test, params.dev)
    )
    if isinstance(params.dev, float) and isinstance(params.test, float):
        dev = min(dev, families - test)  # Both may have been rounded up.
    return {"test": test, "dev": dev}


def most_with_one_answer(params: SplitParams, bounds: int) -> int:
    return max(1, math.floor(params.commonest_bound * bounds + 1e-9))


def select_eval_families(candidates: Sequence[Candidate], params: SplitParams) -> dict[str, Slot]:
    """By family. Those that are left out go to train."""
    candidates = _resized(candidates, params)
    approved = {c.name: c.stay for c in candidates if c.stay and c.stay.cause == "approved"}
    if approved and not params.stable:
        # To hold a family changes the others' chances, and an approval alone must move nothing.
        slots = _select([c if c.name in approved else _held(c) for c in candidates], params)
        if all(slots.get(name) == (stay.split, stay.type) for name, stay in approved.items()):
            return slots
    return _select(list(map(_held, candidates)), params)


def _resized(candidates: Sequence[Candidate], params: SplitParams) -> list[Candidate]:
    """After a change of sizes, a split with too many draws again, and train if one has too few."""
    counts = Counter(c.split or (c.stay and c.stay.split) for c in candidates)
    wanted = sizes(params, len(candidates))
    open_: set[Split] = {split for split in EVALUATION if counts[split] > wanted[split]}
    if any(counts[split] < wanted[split] for split in EVALUATION):
        open_.add("train")
    return [
        replace(c, stay=None)
        if c.stay and c.stay.cause == "resized" and c.stay.split in open_
        else c
        for c in candidates
    ]


def _held(one: Candidate) -> Candidate:
    if one.stay is None or one.split not in (None, one.stay.split):
        return one
    offers = {kind: offer for kind, offer in one.offers.items() if kind == one.stay.type}
    return replace(one, split=one.stay.split, offers=offers or one.offers)


def _select(candidates: Sequence[Candidate], params: SplitParams) -> dict[str, Slot]:
    selection = _Selection(list(map(_without_dull_offers, candidates)), params)
    # Bound items go first, because they have more to satisfy.
    selection.fill_with_bounds()
    selection.fill("relation", selection.has_category_slot)
    selection.fill("relation")
    selection.fill_the_rest()
    selection.bring_back_the_approved()
    return selection.slots


def _without_dull_offers(one: Candidate) -> Candidate:
    offers = {kind: offer for kind, offer in one.offers.items() if not offer.dull}
    # A pinned or published family must show something.
    return one if one.split and not offers else replace(one, offers=offers)


class _Selection:
    def __init__(self, candidates: Sequence[Candidate], params: SplitParams) -> None:
        self.slots: dict[str, Slot] = {}
        self._params = params
        self._candidates = sorted((c for c in candidates if c.split != "train"), key=_name)
        self._types: Counter[Slot] = Counter()
        self._categories: Counter[tuple[Split, str]] = Counter()
        self._bound_categories: Counter[tuple[Split, str]] = Counter()
        self._constants: Counter[tuple[Split, str | None]] = Counter()

        placed = Counter(c.split for c in candidates)
        wanted = sizes(params, len(candidates))
        self._open = {split: max(0, wanted[split] - placed[split]) for split in EVALUATION}
        self._free = {
            split: {c.name for c in candidates if c.split is None and self._suits(c, split)}
            for split in EVALUATION
        }
        test, dev = self._free["test"], self._free["dev"]
        self._open["test"] = min(self._open["test"], len(test))
        self._open["dev"] = min(self._open["dev"], len(dev), len(dev | test) - self._open["test"])
        # Each must leave enough families that the other can take.
        self._spare = {split: len(self._free[split]) - self._open[split] for split in EVALUATION}
        self._sizes = {split: placed[split] + self._open[split] for split in EVALUATION}
        self._most = {s: most_with_one_answer(params, n // 2) for s, n in self._sizes.items()}
        corpus = Counter(c.category for c in candidates)
        self._quotas = {s: _apportioned(n, corpus, params.seed) for s, n in self._sizes.items()}
        self._bids = {kind: self._sorted_bids(kind) for kind in get_args(ItemType)}
        for one in self._candidates:
            if one.split:
                self._categories[one.split, one.category] += 1
                if len(one.offers) == 1:
                    self._take(one, (one.split, min(one.offers)))

    def fill(
        self, kind: ItemType, fits: Callable[[Candidate, Split], bool] = lambda *_: True
    ) -> None:
        for _, one, split in self._bids[kind]:
            if self._may_enter(one, split) and fits(one, split):
                self._take(one, (split, kind))

    def fill_with_bounds(self) -> None:
        """Categories give way first, and then, by as little as will do, the limit on one answer."""

        def fits(one: Candidate, split: Split) -> bool:
            rare = self._constants[split, one.offers["bound"].constant] < most[split]
            return rare and self._lacks_bounds(split)

        def fits_category(one: Candidate, split: Split) -> bool:
            return fits(one, split) and self.has_category_slot(one, split)

        def fits_half_category(one: Candidate, split: Split) -> bool:
            half = self._quotas[split][one.category] / 2
            return fits_category(one, split) and self._bound_categories[split, one.category] < half

        most = dict(self._most)
        while any(
            self._may_enter(c, s) and self._lacks_bounds(s) for _, c, s in self._bids["bound"]
        ):
            for rule in (fits_half_category, fits_category, fits):
                self.fill("bound", rule)
            most = {split: limit + max(1, limit // 8) for split, limit in most.items()}

    def fill_the_rest(self) -> None:
        """Only bound items are left. Families that have both types make up for them."""
        self.fill("bound")
        for _, one, split in reversed(self._bids["bound"]):
            surplus = self._types[split, "bound"] - self._types[split, "relation"]
            if surplus > 1 and self.slots.get(one.name) == (split, "bound") and len(one.offers) > 1:
                self._count(one, (split, "bound"), -1)
                self._count(one, (split, "relation"), 1)
                self.slots[one.name] = (split, "relation")

    def bring_back_the_approved(self) -> None:
        """One that was pushed out takes a slot that nobody has reviewed.

        This comes last, so that approving the holder of a slot moves nothing.
        """
        holders: dict[Slot, list[_Bid]] = defaultdict(list)
        for kind, bids in self._bids.items():
            for bid in bids:
                _, one, split = bid
                if self.slots.get(one.name) == (split, kind) and not (one.split or one.approved):
                    holders[split, kind].append(bid)
        for one in self._candidates:
            if one.fully_approved and one.name not in self.slots:
                swaps = list(self._swaps(one, holders))
                if swaps:
                    *_, place, k = min(swaps)
                    _, leaving, _ = holders[place].pop(k)
                    self._count(leaving, self.slots.pop(leaving.name), -1)
                    self._count(one, place, 1)
                    self.slots[one.name] = place

    def _swaps(
        self, one: Candidate, holders: Mapping[Slot, list[_Bid]]
    ) -> Iterator[tuple[bool, float, Slot, int]]:
        """For each kind of slot, the last holder that can give way, and by how much it won."""
        for (split, kind), bids in holders.items():
            if kind not in one.offers or one.name not in self._free[split]:
                continue
            constant = one.offers[kind].constant
            full = kind == "bound" and self._constants[split, constant] >= self._most[split]
            for other_category in (False, True):
                places = (
                    k
                    for k in reversed(range(len(bids)))
                    if (other_category or bids[k][1].category == one.category)
                    and not (full and bids[k][1].offers[kind].constant != constant)
                )
                if (k := next(places, None)) is not None:
                    margin = self._score(one, split, kind) - bids[k][0]
                    yield other_category, margin, (split, kind), k
                    break

    def has_category_slot(self, one: Candidate, split: Split) -> bool:
        taken = self._categories[split, one.category]
        return one.split is not None or taken < self._quotas[split][one.category]

    def _lacks_bounds(self, split: Split) -> bool:
        relations = self._types[split, "relation"]
        # Of an odd number, the last slot is a relation item's.
        return self._types[split, "bound"] < min(
            self._sizes[split] // 2, self._sizes[split] - relations
        )

    def _may_enter(self, one: Candidate, split: Split) -> bool:
        if one.name in self.slots:
            return False
        other = _OTHER[split]
        needed_there = one.name in self._free[other] and self._spare[other] == 0
        return one.split is not None or (self._open[split] > 0 and not needed_there)

    def _suits(self, one: Candidate, split: Split) -> bool:
        least, offers = self._params.least_difficulty, one.offers.values()
        hard_enough = bool(offers) and all(least.admits(split, offer.level) for offer in offers)
        return hard_enough and not (one.public and split == "test")

    def _take(self, one: Candidate, place: Slot) -> None:
        split = place[0]
        self.slots[one.name] = place
        self._count(one, place, 1)
        if one.split is None:
            self._open[split] -= 1
            self._categories[split, one.category] += 1
            self._spare[_OTHER[split]] -= one.name in self._free[_OTHER[split]]

    def _count(self, one: Candidate, place: Slot, step: int) -> None:
        split, kind = place
        self._types[place] += step
        if kind == "bound":
            self._constants[split, one.offers[kind].constant] += step
            self._bound_categories[split, one.category] += step

    def _sorted_bids(self, kind: ItemType) -> list[_Bid]:
        bids = [
            (self._score(one, split, kind), one, split)
            for one in self._candidates
            if kind in one.offers
            for split in ([one.split] if one.split else EVALUATION)
            if one.split or one.name in self._free[split]
        ]
        return sorted(bids, key=lambda bid: bid[0])

    def _score(self, one: Candidate, split: Split, kind: ItemType) -> float:
        draw = int(digest(self._params.seed, one.lot, split, kind)[:12], 16) / 16**12
        return draw + one.offers[kind].cost


def _name(candidate: Candidate) -> str:
    return candidate.name


def _apportioned(slots: int, corpus: Counter[str], seed: int) -> Counter[str]:
    """Each category's share of the slots, by largest remainder."""
    total = corpus.total()
    quotas = Counter({name: slots * size // total for name, size in corpus.items()})
    order = sorted(corpus, key=lambda name: (-(slots * corpus[name] % total), digest(seed, name)))
    quotas.update(order[: slots - quotas.total()])
    return quotas
