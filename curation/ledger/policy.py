"""What the ledger's decisions mean for one screen."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from curation.ledger.files import moment
from curation.ledger.hashes import fix_id
from curation.ledger.history import History
from curation.records.items import Item, ReviewStatus
from curation.records.params import Approvals
from curation.records.problems import Problem
from curation.records.reviews import Decision, State


@dataclass(frozen=True, slots=True)
class Source:
    """One of a screen's problems."""

    original: Problem
    # With a reviewer's fix, if one stands.
    in_force: Problem
    readings: tuple[str, ...] = ()
    as_typed: bool = False


@dataclass(frozen=True, slots=True)
class Tally:
    approvals: tuple[Decision, ...] = ()
    rejections: tuple[Decision, ...] = ()
    # Fixes of this screen that do not stand.
    failed_fixes: tuple[Decision, ...] = ()
    # The last words of those who have seen only an earlier version, and nobody has accepted this.
    stale: tuple[Decision, ...] = ()
    # An approval came after every failed fix.
    contested: bool = False

    @property
    def doubted(self) -> bool:
        """An edit may not have mended what a reviewer objected to."""
        return bool(self.failed_fixes) or any(decision.objects for decision in self.stale)

    @property
    def counted(self) -> tuple[Decision, ...]:
        return self.approvals + self.rejections


def tally(seen: str, sources: Sequence[Source], history: History) -> Tally:
    by_id = {source.original.id: source for source in sources}
    authors = [source.original.author for source in sources]
    current = history.standing(seen)
    present = {history.people.person(decision) for decision in current}
    earlier = [
        decision
        for decision in history.last_words(history.standing_about(by_id))
        if history.people.person(decision) not in present
    ]

    def impartial(decision: Decision) -> bool:
        return not history.people.wrote(decision, authors)

    accepted = [d for d in current if not d.objects and impartial(d)]
    fixed = [d for d in (*current, *earlier) if _is_in_force(d, by_id)]
    failed = [d for d in current if d.objects and d.fix and d not in fixed]
    return Tally(
        approvals=(*accepted, *(d for d in fixed if impartial(d) and _approves(d, by_id))),
        rejections=tuple(d for d in current if d.decision == "reject"),
        failed_fixes=tuple(failed),
        stale=() if accepted else tuple(d for d in earlier if d not in fixed),
        contested=bool(failed and accepted) and moment(accepted[-1]) > moment(failed[-1]),
    )


def _is_in_force(decision: Decision, sources: Mapping[str, Source]) -> bool:
    source, fix = sources.get(decision.problem), decision.fix
    return bool(source and fix and source.in_force.fix == fix_id(decision.problem, fix))


def _approves(decision: Decision, sources: Mapping[str, Source]) -> bool:
    """The result is what its maker typed, and all else on the screen is what they saw."""
    assert decision.fix
    return sources[decision.problem].as_typed and all(
        (source.original if name == decision.problem else source.in_force).written_hash
        in decision.fix.written
        for name, source in sources.items()
    )


def required(item: Item, needed: Approvals) -> int:
    by_split = {"dev": needed.dev, "test": needed.test}.get(str(item.split))
    if by_split is None:
        by_split = needed.train_proved if item.is_proved else needed.train_numeric
    for_evidence = {"unverified": needed.unverified, "numeric": needed.numeric}
    return max(by_split, for_evidence.get(item.evidence, 0))


def status(item: Item, votes: Tally, needed: Approvals) -> ReviewStatus:
    if votes.doubted or len(votes.approvals) < required(item, needed):
        return "awaiting_review"
    if item.evidence == "unverified":
        return "approved_unverified"
    return "approved" if votes.approvals else "not_required"


def state(votes: Tally, needed: int) -> State:
    if votes.rejections:
        return "disputed" if votes.approvals else "rejected"
    if votes.contested:
        return "disputed"
    if votes.doubted or len(votes.approvals) < needed:
        return "open"
    return "approved" if votes.approvals else "optional"
