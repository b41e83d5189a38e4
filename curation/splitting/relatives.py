"""Relatives go to one split, and dev and test show one of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from curation.families.kinship import Kinship, kinship
from curation.records.items import Item
from curation.records.problems import Split
from curation.records.releases import Published
from curation.records.tags import LEVELS
from curation.splitting.candidates import Candidate, Stay
from curation.splitting.succession import MOST_PUBLIC_FIRST

# Added to a draw between 0 and 1 for each relative, since dev or test would hold it back.
_COST_OF_A_RELATIVE = 0.5


@dataclass(frozen=True, slots=True)
class RelativeKeys:
    """Those of all that may be a family's relative."""

    by_problem: Mapping[str, Collection[str]] = field(default_factory=dict)
    # For published items that are no longer made: the keys of each.
    of_published: Callable[[Sequence[Published]], Iterable[Collection[str]]] = lambda entries: (
        () for _ in entries
    )
    # By key, a row of another dataset that has it.
    in_benchmarks: Mapping[str, str] = field(default_factory=dict)
    in_public_corpora: Mapping[str, str] = field(default_factory=dict)

    def of(self, items: Iterable[Item]) -> frozenset[str]:
        problems = {credit.problem_id for item in items for credit in item.credits}
        return frozenset(key for problem in problems for key in self.by_problem.get(problem, ()))


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    # How a message names it.
    label: str
    keys: frozenset[str]
    published: Split | None
    # Its published item that dev or test shows.
    shown: Published | None = None
    # None for a published item that is no longer made.
    candidate: Candidate | None = None
    counts: bool = False
    # Rows of other datasets that are of its family, or its relatives.
    benchmark_row: str | None = None
    public_row: str | None = None


@dataclass(frozen=True, slots=True)
class Ruling:
    """What its relatives mean for one family."""

    candidate: Candidate
    # It goes where `leader` goes, or else to `split`. In dev or test, all of it is held back.
    leader: Member | None = None
    split: Split | None = None
    # Why its pin or its draw may not count.
    cause: str | None = None
    benchmark_row: str | None = None

    @property
    def follows(self) -> bool:
        return bool(self.leader or self.split)


@dataclass(frozen=True, slots=True)
class Leak:
    """A published item of dev or test, and a relative that gives it away."""

    family: str
    entry: Published
    relative: str


def rulings(members: Sequence[Member]) -> tuple[dict[str, Ruling], list[Leak]]:
    by_name = {member.name: member for member in members}
    anchors = {m.name for m in members if (m.published or _pin(m)) in ("dev", "test")}
    kin = kinship({member.name: member.keys for member in members}, anchors)
    entangled = {name for names in kin.apart for name in names}
    ruled: dict[str, Ruling] = {}
    for names in kin.groups:
        ruled.update(_ruled([by_name[n] for n in names], not entangled.isdisjoint(names)))
    return ruled, list(_leaks(by_name, kin))


def _pin(member: Member) -> Split | None:
    return member.candidate.split if member.candidate and not member.published else None


def _rank(split: Split | None) -> int:
    return MOST_PUBLIC_FIRST.index(split) if split else len(MOST_PUBLIC_FIRST)


def _home(group: Sequence[Member], entangled: bool) -> tuple[Split | None, str | None]:
    """Where those go that were never published, and why."""
    # Where published relatives are in several splits, a new one must give none of them away.
    if shown := [member for member in group if member.shown]:
        first = max(shown, key=lambda member: _rank(member.published))
        return first.published, f"its relative {first.label} was published in {first.published}"
    if published := [member for member in group if member.published]:
        first = min(published, key=lambda member: _rank(member.published))
        return first.published, f"its relative {first.label} was published in {first.published}"
    row = next((member.public_row for member in group if member.public_row), None)
    cause = row and f"the public {row} is among its relatives"
    if pinned := [m for m in group if _pin(m) and not (row and _pin(m) == "test")]:
        first = min(pinned, key=lambda member: _rank(_pin(member)))
        return _pin(first), f"its relative {first.label} is pinned to {_pin(first)}"
    # Some of its relatives are in other groups, and only in train are all of them together.
    return "train" if entangled else None, cause


def _staying(group: Sequence[Member], public: bool) -> tuple[Member, Stay] | None:
    """The one whose place is the group's. If a new problem links two places, one gives way."""
    stays = [
        (member, stay)
        for member in group
        if member.counts and member.candidate and (stay := member.candidate.stay)
        if not (public and stay.split == "test")
    ]
    return min(
        stays,
        key=lambda p: (not p[1].is_chosen, _rank(p[1].split), p[1].type is None, p[0].name),
        default=None,
    )


def _ruled(group: Sequence[Member], entangled: bool) -> Iterator[tuple[str, Ruling]]:
    home, cause = _home(group, entangled)
    public = any(member.public_row for member in group)
    row = next((member.benchmark_row for member in group if member.benchmark_row), None)
    present = [(member, member.candidate) for member in group if member.candidate]
    stayer, stay = (None if home else _staying(group, public)) or (None, None)
    if stayer and stay:
        cause = cause or f"its relative {stayer.label} stays in {stay.split}"
    leader = next((m for m in group if m.shown and m.published == home), None)
    if not leader and not (public and home == "test"):
        free = [pair for pair in present if pair[0].published in (None, home)]
        place = stay.split if stay else home
        leader = (
            min(free, key=lambda p: _claim_to_lead(p[0], p[1], home, place))[0] if free else None
        )
    for member, candidate in present:
        if member.shown or member.published == "train":
            yield member.name, Ruling(candidate, benchmark_row=row)
        elif member is leader or (home == "train" and not member.published):
            cost = _COST_OF_A_RELATIVE * (len(present) - 1)
            offers = {kind: replace(o, cost=o.cost + cost) for kind, o in candidate.offers.items()}
            offers = {} if home == "train" else offers
            # A new leader takes the group's place, with an item of its own.
            own = (
                candidate.stay
                if home or member is stayer
                else stay and Stay(stay.split, stay.cause)
            )
            candidate = replace(candidate, split=home, public=public, offers=offers, stay=own)
            yield member.name, Ruling(candidate, cause=cause, benchmark_row=row)
        else:
            # It counts among the families of which dev and test are a share, but takes no place.
            candidate = replace(candidate, split="train", offers={}, stay=None)
            yield member.name, Ruling(candidate, leader, member.published or home, cause, row)


def _claim_to_lead(
    member: Member, candidate: Candidate, home: Split | None, place: Split | None
) -> tuple[bool, bool, bool, bool, bool, int, float, str]:
    """The least leads. Like the draws, it depends on no answer."""
    offers = [offer for offer in candidate.offers.values() if not offer.dull]
    stay = candidate.stay
    shown = stay if stay and stay.split == place and stay.type else None
    return (
        not member.counts,
        not (shown and shown.is_chosen),
        not candidate.fully_approved,
        candidate.split != home,
        not shown,
        -min((LEVELS.index(offer.level) for offer in offers), default=-1),
        min((offer.cost for offer in offers), default=float("inf")),
        candidate.lot,
    )


def _leaks(members: Mapping[str, Member], kin: Kinship) -> Iterator[Leak]:
    """Only direct relatives leak. Of two in one split, both are named, and either may go."""
    nearest: dict[str, list[Member]] = defaultdict(list)
    for names in kin.holders.values():
        holders = [members[name] for name in names]
        open_ones = [m for m in holders if m.shown or m.published == "train" or not m.candidate]
        most_public = sorted(open_ones, key=lambda m: (_rank(m.published), m.name))[:2]
        for member in holders:
            nearest[member.name] += [m for m in most_public if m is not member]
    for name, member in sorted(members.items()):
        if not member.shown:
            continue
        other = min(nearest[name], key=lambda m: (_rank(m.published), m.name), default=None)
        if other and _rank(other.published) < _rank(member.published):
            yield Leak(name, member.shown, f"{other.label}, published in {other.published}")
        elif member.public_row and member.published == "test":
            yield Leak(name, member.shown, f"the public {member.public_row}")
        elif other and other.shown and other.published == member.published:
            yield Leak(name, member.shown, f"{other.label}, also in {other.published}")
