"""What a family's decisions mean for its items."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from curation.items.records import Item, ReviewStatus
from curation.params import Approvals
from curation.records import SetAside
from curation.review.ledger import Decision


def apply_decisions(
    family: list[Item], decisions: Iterable[Decision], needed: Approvals
) -> Iterator[Item | SetAside]:
    """`decisions` are those on the family as it now stands. Each reviewer's latest counts."""
    in_order = sorted(decisions, key=lambda d: (d.time, d.decision == "reject"))
    latest = {_person(decision.reviewer): decision for decision in in_order}
    credits = {credit.problem_id: credit for item in family for credit in item.credits}

    if reasons := [d.reason for d in latest.values() if d.decision == "reject"]:
        message = f"Rejected in review: {' '.join(reasons)}"
        for credit in credits.values():
            yield SetAside(credit.problem_id, credit.place, "review", "rejected", message)
        return

    names = [credit.author or "" for credit in credits.values()]
    authors = {_person(name) for joint in names for name in (joint, *joint.split(","))}
    approvals = len(latest.keys() - authors)
    for item in family:
        yield replace(item, review_status=_status(item, approvals, needed))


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
