"""Which split a family lives in, and which of its items and variants are published there."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, groupby

from curation.items.surface import Surface, surface
from curation.ledger.history import History
from curation.records.edits import Edit
from curation.records.items import Item
from curation.records.params import Approvals, SplitParams
from curation.records.problems import SetAside, Split
from curation.records.releases import RELEASES, Published
from curation.splitting import notes
from curation.splitting.balance import balance
from curation.splitting.built import Built, LastBuild, deal_of, line_of
from curation.splitting.candidates import Candidate, category_of, lot_of, offers_of
from curation.splitting.frozen import Choices
from curation.splitting.lineage import Lineage, Past, trace
from curation.splitting.relatives import Leak, Member, RelativeKeys, Ruling, rulings
from curation.splitting.selection import Slot, select_eval_families
from curation.splitting.staying import Holds, Staying
from curation.splitting.succession import MOST_PUBLIC_FIRST, succeed
from curation.statement.fingerprint import digest
from curation.support.errors import CannotRun
from curation.support.terminal import printable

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
    relatives: RelativeKeys = field(default_factory=RelativeKeys)
    # By the id of the problem.
    edits: Mapping[str, Edit] = field(default_factory=dict)
    last: LastBuild = field(default_factory=LastBuild)


@dataclass(frozen=True, slots=True)
class Assignment:
    # One variant of each item, family by family.
    items: list[Item]
    # Whatever had to give way.
    losses: list[SetAside]
    # The families that review will remove.
    rejected: set[str]
    leaks: list[Leak]
    # For the next build.
    built: list[Built]
    # The items of the latest version of whose families nothing is left.
    orphans: list[Published]


@dataclass(frozen=True, slots=True)
class _Family:
    name: str
    # The first variant of each choice, before review narrowed it.
    firsts: list[Item]
    staying: Staying
    candidate: Candidate
    # Towards sizes and balance.
    counts: bool
    shown: str | None
    benchmark_rows: list[str]
    member: Member


def assign(families: Mapping[str, list[Item]], params: SplitParams, givens: Givens) -> Assignment:
    losses: list[SetAside] = []
    lineages = trace(families, givens.past)
    names = _names(lineages, givens.past)
    retired = _retired(params, givens.past)
    holds = Holds(givens.history, givens.edits, givens.last, params, deal_of(params))
    prepared = (
        _prepared(names[k], one, retired, givens, holds, losses) for k, one in lineages.items()
    )
    present = {family.name: family for family in prepared if family}
    orphans = _orphans(lineages, retired, givens.past)
    gone = _as_members(orphans, givens.relatives)
    ruled, leaks = rulings([*(family.member for family in present.values()), *gone])
    losses += [note for leak in leaks for note in notes.leak(present[leak.family].firsts, leak)]
    candidates = [ruled[name].candidate for name, family in present.items() if family.counts]
    slots = select_eval_families(candidates, params)

    placed: Choices = []
    homes: list[tuple[str, Split, bool]] = []
    # By split, the places in `placed` of the relation items that will be released.
    released: dict[Split, list[int]] = defaultdict(list)
    for family in present.values():
        ruling = ruled[family.name]
        split, shown = _place(family, ruling, slots)
        if split == "train" and family.benchmark_rows:
            losses += notes.in_benchmark(family.firsts, family.benchmark_rows)
            continue
        if split == "train" and ruling.benchmark_row:
            stays = bool(family.member.published)
            losses += notes.related_to_benchmark(family.firsts, ruling.benchmark_row, stays)
            if not stays:
                continue
        losses += notes.for_relatives(family.firsts, family.member, ruling, split)
        losses += _moves(family, ruling, split)
        for k, variants in enumerate(family.staying.review.choices):
            first, held_back = variants[0], split != "train" and k != shown
            if first.type == "relation" and family.counts and not (held_back or first.doubt):
                released[split].append(len(placed))
            placed.append(family.staying.variants(variants, split, held_back))
            homes.append((family.name, split, held_back))
    for places in released.values():
        chosen = balance([placed[k] for k in places], params.mix, params.seed, givens.surface_of)
        for k, item in zip(places, chosen, strict=True):
            placed[k] = [item]
    rejected = {family.name for family in present.values() if family.staying.review.rejected}
    items = [
        replace(variants[0], family=name, split=split, held_back=held_back)
        for variants, (name, split, held_back) in zip(placed, homes, strict=True)
    ]
    built = [
        line_of(list(chosen), present[str(name)].staying.steered, holds.deal)
        for name, chosen in groupby(items, lambda item: item.family)
        # One that is rejected or unverified had no draw, and gets one when that changes.
        if present[str(name)].counts
    ]
    return Assignment(
        items, losses, rejected, leaks, built, list(filter(givens.past.is_in_the_latest, orphans))
    )


def _retired(params: SplitParams, past: Past) -> set[str]:
    for name in params.retired:
        if name not in past.entries or past.entries[name].split == "train":
            raise CannotRun(
                f"params.yaml: split.retired: `{printable(name)}` is not the id of a dev or test "
                f"item in {RELEASES}/."
            )
    return set(params.retired)


def _orphans(lineages: Mapping[str, Lineage], retired: set[str], past: Past) -> list[Published]:
    """Published items of which no family is left. People still have them."""
    known = {entry.data_id for lineage in lineages.values() for entry in lineage.entries}
    left = {past.entries[name].family for name in retired}
    return [
        entry
        for entry in past.entries.values()
        if entry.data_id not in known and entry.family not in left and not entry.held_back
    ]


def _as_members(entries: Sequence[Published], relatives: RelativeKeys) -> list[Member]:
    return [
        Member(f"item {e.data_id}", f"item {e.data_id}", frozenset(keys), e.split)
        for e, keys in zip(entries, relatives.of_published(entries), strict=True)
    ]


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
    name: str,
    lineage: Lineage,
    retiring: set[str],
    givens: Givens,
    holds: Holds,
    losses: list[SetAside],
) -> _Family | None:
    """None if nothing of the family can be released. What gives way is added to `losses`."""
    succession = succeed(lineage, givens.past)
    if any(e.data_id in retiring and e.split == succession.split for e in lineage.entries):
        losses += notes.retired_by_the_curator(lineage.items, succession)
        return None
    public_rows = givens.in_public_corpora(lineage.items)
    if retired := notes.no_longer_secret(lineage.items, succession, public_rows):
        losses += retired
        return None
    losses += notes.departures(lineage.items, succession, givens.past)
    if not succession.choices:
        return None
    split = succession.split or _pin(lineage.items, bool(public_rows))
    losses += notes.overruled_pins(lineage.items, split, succession.split is not None, public_rows)

    staying = holds.of(lineage.items, succession.choices, losses)
    review, stay = staying.review, None if succession.split else staying.stay
    # A review narrows a choice to one variant, which must not change the family's chances.
    firsts = [variants[0] for variants in succession.choices]
    shown = succession.shown if split != "train" else None
    offered = [item for item in firsts if not item.doubt and shown in (None, item.key)]
    offered = [item for item in offered if item.type == staying.show] or offered
    candidate = Candidate(
        name,
        lot_of([item for item in lineage.items if not item.distance] or lineage.items),
        category_of(lineage.items),
        offers_of(offered, stay.key if stay else None) if split != "train" else {},
        split,
        public=bool(public_rows),
        approved=review.approvals > 0,
        fully_approved=review.is_approved_for_evaluation(givens.approvals),
        stay=stay,
    )
    counts = bool(offered) and not review.rejected
    rows = givens.in_benchmarks(lineage.items)
    keys = givens.relatives.of(lineage.items)
    # A correction stands where the item stood that it supersedes.
    ids = (i for item in firsts if item.key == shown for i in (item.id, item.supersedes))
    member = Member(
        name,
        f"`{min(credit.problem_id for item in firsts for credit in item.credits)}`",
        keys,
        succession.split,
        next((givens.past.entries[i] for i in ids if i in givens.past.entries), None),
        candidate,
        counts,
        _row(rows, keys, givens.relatives.in_benchmarks),
        _row(public_rows, keys, givens.relatives.in_public_corpora),
    )
    return _Family(name, firsts, staying, candidate, counts, shown, rows, member)


def _row(of_its_family: list[str], keys: frozenset[str], by_key: Mapping[str, str]) -> str | None:
    return min(of_its_family or (by_key[key] for key in keys if key in by_key), default=None)


def _place(family: _Family, ruling: Ruling, slots: Mapping[str, Slot]) -> tuple[Split, int | None]:
    """Its split, and which of its choices dev or test would show."""
    if ruling.follows:
        slot = slots.get(ruling.leader.name) if ruling.leader else None
        return ruling.split or (slot[0] if slot else "train"), None
    keys = [item.key for item in family.firsts]
    if given := slots.get(family.name):
        return given[0], keys.index(family.candidate.offers[given[1]].key)
    # It has no slot, but may be unverified or rejected, and pinned or published.
    shown = family.shown or min(family.firsts, key=lambda item: item.weakness).key
    return ruling.candidate.split or "train", keys.index(shown)


def _moves(family: _Family, ruling: Ruling, split: Split) -> list[SetAside]:
    """Notes, if it leaves its place after an approval, or without the curator's asking."""
    stay, pinned = family.candidate.stay, split == family.candidate.split
    if not (stay and family.counts) or stay.split == split:
        return []
    if stay.cause != "approved" and (pinned or stay.cause == "resized"):
        return []
    return notes.moved(family.firsts, stay, split, "it is pinned there" if pinned else ruling.cause)


def _pin(items: list[Item], public: bool) -> Split | None:
    pins = {credit.split for item in items for credit in item.credits}
    allowed = (split for split in MOST_PUBLIC_FIRST if not (public and split == "test"))
    # What one source makes public cannot be a secret for another.
    return next((split for split in allowed if split in pins), None)
