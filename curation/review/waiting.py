"""Which items stay out of the release and the key until reviewers approve them."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from curation.ledger.policy import Tally, required
from curation.records.items import Item
from curation.records.params import Approvals
from curation.records.problems import SetAside
from curation.records.releases import Record
from curation.support.jsonl import json_bytes, replace_file
from curation.support.terminal import counted

# Ids in the latest version, each with whether it was held back there.
Standing = frozenset[tuple[str, bool]]
# A reason code and a sentence.
Wait = tuple[str, str]
_NUMERIC, _UNVERIFIED = "numeric/awaiting_approval", "undecided/awaiting_approval"
_COUNTS = "waiting.json"


def standing_in(records: Sequence[Record]) -> Standing:
    return frozenset((e.data_id, e.held_back) for record in records[-1:] for e in record.items)


def waits(
    family: Sequence[Item], votes: Tally, needed: Approvals, standing: Standing
) -> dict[str, Wait]:
    """By `Item.key`. The items have their review status.

    What the latest version holds does not wait for want of a proof: to withdraw it would void
    scores, with nothing known against it.
    """
    found: dict[str, Wait] = {}
    for item in family:
        if item.evidence == "unverified" and item.review_status == "awaiting_review":
            found[item.key] = (
                _UNVERIFIED,
                f"{item.doubt} With {required(item, needed)} approvals it enters "
                "with its author's answer, labelled as unverified.",
            )
    if not needed.numeric or (len(votes.approvals) >= needed.numeric and not votes.doubted):
        return found
    new = [item for item in family if (item.id, item.held_back) not in standing]
    unproved = [item for item in new if item.evidence == "numeric"]
    condition = f"waits for {counted(needed.numeric, 'approval')} (review.approvals.numeric)"
    if any(not item.held_back for item in unproved):
        # In the key alone, a twin would tie its family to a split that shows nothing of it.
        for twin in (item for item in new if item.held_back):
            message = f"Its {twin.type} item is the twin of an unproved item, and {condition}."
            found.setdefault(twin.key, (_NUMERIC, message))
    for item in unproved:
        message = f"The answer to its {item.type} item is not proved, only not refuted by a search."
        found[item.key] = (_NUMERIC, f"{message} The item {condition}.")
    return found


def headings(family: Sequence[Item], outcomes: Sequence[Item | SetAside]) -> list[str]:
    """For each item that waits, where the funnel counts it. A rejected one does not wait."""
    if not any(isinstance(o, SetAside) and o.reason in (_NUMERIC, _UNVERIFIED) for o in outcomes):
        return []
    kept = {outcome.key for outcome in outcomes if isinstance(outcome, Item)}
    return ["twins" if item.held_back else item.evidence for item in family if item.key not in kept]


def write_waiting(counts: Counter[str], folder: Path) -> None:
    names = ("numeric", "unverified", "twins")
    replace_file(folder / _COUNTS, json_bytes({name: counts[name] for name in names}) + b"\n")


def read_waiting(folder: Path) -> dict[str, int]:
    counts: dict[str, int] = json.loads((folder / _COUNTS).read_bytes())
    return counts
