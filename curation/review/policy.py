"""What the ledger's decisions mean for each family's items."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from curation.items.records import Item, ReviewStatus
from curation.params import Approvals
from curation.records import SetAside
from curation.review.ledger import Decision, seen_hash


def review(
    families: Iterable[list[Item]], ledger: Iterable[Decision], needed: Approvals
) -> Iterator[Item | SetAside]:
    by_hash: dict[str, list[Decision]] = defaultdict(list)
    by_problem: dict[str, list[Decision]] = defaultdict(list)
    for decision in ledger:
        by_hash[decision.seen].append(decision)
        by_problem[decision.problem].append(decision)

    for family in families:
        credits = {credit.problem_id: credit for item in family for credit in item.credits}
        seen = seen_hash(family)
        current = _latest(by_hash[seen])
        if reasons := [d.reason for d in current.values() if d.decision == "reject"]:
            message = f"Rejected in review: {' '.join(reasons)}"
            for credit in credits.values():
                yield SetAside(credit.problem_id, credit.place, "review", "rejected", message)
            continue

        names = [credit.author or "" for credit in credits.values()]
        authors = {_person(name) for joint in names for name in (joint, *joint.split(","))}
        approvals = len(current.keys() - authors)
        earlier = (d for problem in credits for d in by_problem[problem] if d.seen != seen)
        stale = {} if approvals else _latest(earlier)
        for old in stale.values():
            message = f"It has changed since a decision to {old.decision} it, made {old.time}."
            place = credits[old.problem].place
            yield SetAside(old.problem, place, "review", "stale_decision", message)
        # An edit may not have mended what a reviewer objected to.
        doubted = any(old.decision == "reject" for old in stale.values())
        for item in family:
            status = "awaiting_review" if doubted else _status(item, approvals, needed)
            yield replace(item, review_status=status)


def is_rejected(decisions: Iterable[Decision]) -> bool:
    """For the decisions on one `seen`."""
    return any(decision.decision == "reject" for decision in _latest(decisions).values())


def _latest(decisions: Iterable[Decision]) -> dict[str, Decision]:
    """Each reviewer's last word."""
    in_order = sorted(decisions, key=lambda d: (d.time, d.decision == "reject"))
    return {_person(decision.reviewer): decision for decision in in_order}


def _person(name: str) -> str:
    return name.strip().casefold()


def _status(item: Item, approvals: int, needed: Approvals) -> ReviewStatus:
    if item.split == "train":
        required = needed.train_numeric if item.evidence == "numeric" else needed.train_proved
    else:
        required = needed.dev if item.split == "dev" else needed.test
    if approvals < required:
        return "awaiting_review"
    return "approved" if approvals else "not_required"
