"""What the ledger's decisions mean for one screen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from curation.ledger.files import in_order, moment
from curation.ledger.hashes import fix_id
from curation.ledger.history import History
from curation.ledger.people import NOBODY
from curation.ledger.rewrites import took_effect
from curation.records.items import Item, ReviewStatus
from curation.records.params import Approvals
from curation.records.problems import Problem
from curation.records.reviews import Decision, Fix, State
from curation.records.solutions import Authored


@dataclass(frozen=True, slots=True)
class Source:
    """One of a screen's problems."""

    original: Problem
    # With a reviewer's fix, if one stands.
    in_force: Problem
    readings: tuple[str, ...] = ()
    # Its solutions, as they were checked.
    solutions: tuple[Authored, ...] = ()
    # For each solution in force, what a reviewer's `Rewrite` of it is `of`.
    slots: tuple[str, ...] = ()
    # How the original was read, if a fix is in force.
    former_readings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Tally:
    # Of this very screen. A fix is none, since its maker has not seen what came of it.
    approvals: tuple[Decision, ...] = ()
    # Of this screen, or of one that a reviewer's fix has since turned into this.
    rejections: tuple[Decision, ...] = ()
    # Those that made this screen what it is.
    fixes: tuple[Decision, ...] = ()
    # Fixes of this screen that do not stand.
    failed_fixes: tuple[Decision, ...] = ()
    # The last words of those who have seen only an earlier version, and nobody has accepted this.
    stale: tuple[Decision, ...] = ()
    # Somebody would keep what another rejects, or an approval came after every failed fix.
    contested: bool = False

    @property
    def doubted(self) -> bool:
        """A fix or an edit may not have mended what a reviewer objected to."""
        unseen = bool(self.fixes) and not self.approvals
        return unseen or bool(self.failed_fixes) or any(d.objects for d in self.stale)

    @property
    def counted(self) -> tuple[Decision, ...]:
        return self.approvals + self.rejections

    @property
    def standing(self) -> tuple[Decision, ...]:
        return tuple(in_order((*self.counted, *self.fixes, *self.failed_fixes)))


def tally(seen: str, sources: Sequence[Source], history: History) -> Tally:
    by_id = {source.original.id: source for source in sources}
    authors = [source.original.author for source in sources]
    person, current = history.people.person, history.standing(seen)
    about = history.standing_about(by_id)
    present = set(map(person, current))
    earlier = [d for d in history.last_words(about) if person(d) not in present]
    accepted = [
        d
        for d in current
        if not (d.objects or d.reviewer == NOBODY or history.people.wrote(d, authors))
    ]
    fixed = [d for d in about if _is_in_force(d, by_id[d.problem])]
    failed = [d for d in current if d.objects and d.fix and d not in fixed]
    # A fix changes the screen, and must not thereby wipe out a rejection of it.
    mended = {d.seen for d in about if d.objects and d.fix and _fits(d.fix, by_id[d.problem])}
    # By screen, since the rejection may name a source that the fix has parted from this one.
    on_mended = [d for screen in mended for d in history.standing(screen)] if fixed else []
    carried = [
        d
        for d in history.last_words([*earlier, *on_mended])
        if d.decision == "reject" and d.seen in mended and person(d) not in present
    ]
    rejections = [
        *(d for d in carried if not _overruled(d, "accept", about)),
        *(d for d in current if d.decision == "reject"),
    ]
    rejecters = set(map(person, rejections))
    offers = [d for d in fixed if person(d) not in rejecters and not _overruled(d, "reject", about)]
    return Tally(
        approvals=tuple(accepted),
        rejections=tuple(rejections),
        fixes=tuple(fixed),
        failed_fixes=tuple(failed),
        stale=() if accepted else tuple(d for d in earlier if d not in (*fixed, *carried)),
        contested=bool(accepted or offers or failed)
        if rejections
        else bool(failed and accepted) and moment(accepted[-1]) > moment(failed[-1]),
    )


def _fits(fix: Fix, source: Source) -> bool:
    """Its author has not changed the statement since."""
    return fix.source == source.original.statement_hash


def _is_in_force(decision: Decision, source: Source) -> bool:
    if not (fix := decision.fix):
        return False
    if fix.solution:
        return _fits(fix, source) and took_effect(fix.solution, source.in_force, source.slots)
    return source.in_force.fix == fix_id(decision.problem, fix)


def _overruled(decision: Decision, by: str, words: Sequence[Decision]) -> bool:
    return any(w.settles and w.decision == by and moment(w) > moment(decision) for w in words)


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
    if votes.contested:
        return "disputed"
    if votes.rejections:
        return "rejected"
    if votes.doubted or len(votes.approvals) < needed:
        return "open"
    return "approved" if votes.approvals else "optional"
