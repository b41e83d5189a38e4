"""Which split a family lives in, and which of its items and variants are published there."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from curation.items.surface import Surface, surface
from curation.ledger.history import History
from curation.records.items import Item
from curation.records.params import Approvals, SplitParams
from curation.records.problems import SetAside, Split
from curation.splitting import notes
from curation.splitting.balance import balance
from curation.splitting.candidates import Candidate, category_of, lot_of, offers_of
from curation.splitting.frozen import Choices, Reviewed, reviewed
from curation.splitting.lineage import Lineage, Past, trace
from curation.splitting.selection import Slot, select_eval_families
from curation.splitting.succession import MOST_PUBLIC_FIRST, succeed
from curation.statement.fingerprint import digest

# The rows of other datasets that belong to the family with these items.
Lookup = Callable[[Sequence[Item]], list[str]]


def nowhere(items: Sequence[Item]) -> list[str]:
    return []


@dataclass(frozen=True, slots=True)
class Givens:
    """All that bears on the splits, besides the items and the `split` parameters."""

    history: History
    past: Past = field(default_factory=Past)
    approvals: Approvals = field(default_factory=Approvals)
    in_benchmarks: Lookup = nowhere
    in_public_corpora: Lookup = nowhere
    surface_of: Surface = surface


@dataclass(frozen=True, slots=True)
class Assignment:
    # One variant of each item, family by family.
    items: list[Item]
    # Whatever had to give way.
    losses: list[SetAside]
    # The families that review will remove.
    rejected: set[str]


@dataclass(frozen=True, slots=True)
class _Family:
    name: str
    # The first variant of each choice, before review narrowed it.
    firsts: list[Item]
    review: Reviewed
    candidate: Candidate
    # Towards sizes and balance.
    counts: bool
    shown: str | None
    benchmark_rows: list[str]


def assign(families: Mapping[str, list[Item]], params: SplitParams, givens: Givens) -> Assignment:
    losses: list[SetAside] = []
    lineages = trace(families, givens.past)
    names = _names(lineages, givens.past)
    prepared = (_prepared(names[key], one, givens, losses) for key, one in lineages.items())
    present = [family for family in prepared if family]
    slots = select_eval_families([family.candidate for family in present if family.counts], params)

    placed: Choices = []
    homes: list[tuple[str, Split, bool]] = []
    # By split, the places in `placed` of the relation items that will be released.
    released: dict[Split, list[int]] = defaultdict(list)
    for family in present:
        split, shown = _place(family, slots.get(family.name))
        if split == "train" and family.benchmark_rows:
            losses += notes.in_benchmark(family.firsts, family.benchmark_rows)
            continue
        for k, variants in enumerate(family.review.choices):
            first, held_back = variants[0], split != "train" and k != shown
            if first.type == "relation" and family.counts and not (held_back or first.doubt):
                released[split].append(len(placed))
            placed.append(variants)
            homes.append((family.name, split, held_back))
    for places in released.values():
        chosen = balance([placed[k] for k in places], params.mix, params.seed, givens.surface_of)
        for k, item in zip(places, chosen, strict=True):
            placed[k] = [item]
    rejected = {family.name for family in present if family.review.rejected}
    items = [
        replace(variants[0], family=name, split=split, held_back=held_back)
        for variants, (name, split, held_back) in zip(placed, homes, strict=True)
    ]
    return Assignment(items, losses, rejected)


def _names(lineages: Mapping[str, Lineage], past: Past) -> dict[str, str]:
    """A published name goes to the family that has its items, and never to an unrelated one."""
    claims = [
        (MOST_PUBLIC_FIRST.index(e.split), lost, past.seniority(e), e.family, key)
        for key, lineage in lineages.items()
        for lost, entries in enumerate((lineage.kept.values(), lineage.lost))
        for e in entries
    ]
    names: dict[str, str] = {}
    taken: set[str] = set()
    for *_, name, key in sorted(claims):
        if key not in names and name not in taken:
            names[key] = name
            taken.add(name)
    for key in lineages.keys() - names.keys():
        others = (digest(key, attempt)[:16] if attempt else key for attempt in count())
        names[key] = next(name for name in others if name not in past.families)
    return names


def _prepared(
    name: str, lineage: Lineage, givens: Givens, losses: list[SetAside]
) -> _Family | None:
    """None if nothing of the family can be released. What gives way is added to `losses`."""
    succession = succeed(lineage, givens.past)
    public_rows = givens.in_public_corpora(lineage.items)
    if retired := notes.no_longer_secret(lineage.items, succession, public_rows):
        losses += retired
        return None
    losses += notes.departures(lineage.items, succession, givens.past)
    if not succession.choices:
        return None
    split = succession.split or _pin(lineage.items, bool(public_rows))
    losses += notes.overruled_pins(lineage.items, split, succession.split is not None, public_rows)

    review = reviewed(succession.choices, givens.history)
    # A review narrows a choice to one variant, which must not change the family's chances.
    firsts = [variants[0] for variants in succession.choices]
    shown = succession.shown if split != "train" else None
    offered = [item for item in firsts if not item.doubt and shown in (None, item.key)]
    candidate = Candidate(
        name,
        lot_of([item for item in lineage.items if not item.distance] or lineage.items),
        category_of(lineage.items),
        offers_of(offered) if split != "train" else {},
        split,
        public=bool(public_rows),
        approved=review.approvals > 0,
        fully_approved=review.is_approved_for_evaluation(givens.approvals),
    )
    counts = bool(offered) and not review.rejected
    rows = givens.in_benchmarks(lineage.items)
    return _Family(name, firsts, review, candidate, counts, shown, rows)


def _place(family: _Family, given: Slot | None) -> tuple[Split, int]:
    """Its split, and which of its choices dev or test would show."""
    keys = [item.key for item in family.firsts]
    if given:
        return given[0], keys.index(family.candidate.offers[given[1]].key)
    # It has no slot, but may be unverified or rejected, and pinned or published.
    shown = family.shown or min(family.firsts, key=lambda item: item.weakness).key
    return family.candidate.split or "train", keys.index(shown)


def _pin(items: list[Item], public: bool) -> Split | None:
    pins = {credit.split for item in items for credit in item.credits}
    allowed = (split for split in MOST_PUBLIC_FIRST if not (public and split == "test"))
    # What one source makes public cannot be a secret for another.
    return next((split for split in allowed if split in pins), None)
