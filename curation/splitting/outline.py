"""An item with only what decides its place, so that a whole corpus fits in memory."""

from __future__ import annotations

from typing import Any

from curation.items.records import Credit, Item, Solution
from curation.records import Place
from curation.statement.codec import from_json
from curation.tagging.records import Profile, Tag
from curation.verification.verdict import Point

_PLAIN = (
    *("id", "type", "problem", "answer", "value", "evidence", "placement"),
    *("key", "source_key", "change", "swapped", "doubt"),
)


def outline(row: dict[str, Any]) -> Item:
    """From an item's JSON. The general decoder would take most of the stage's time."""
    bound, certificate = row["type"] == "bound", row["certificate"]
    question = row["question"]
    if row["swapped"] or row["change"] != "faithful":  # Only a variant's surface is looked at.
        question = {"statement": {side: question["statement"][side] for side in ("left", "right")}}
    return Item(
        **{name: row[name] for name in _PLAIN},
        question=question,
        assumptions=tuple(row["assumptions"]),
        family_keys=tuple(row["family_keys"]),
        credits=tuple(
            Credit(c["problem_id"], Place(**c["place"]), split=c["split"], written=c["written"])
            for c in row["credits"]
        ),
        certificate={"constant": certificate.get("constant")} if bound and certificate else None,
        solutions=tuple(Solution(None, None, s["status"]) for s in row["solutions"][:1]),
        tags=tuple(Tag(None, category=tag["category"]) for tag in row["tags"]),
        equality=from_json(Point, row["equality"]) if bound and row["equality"] else None,
        profile=from_json(Profile, row["profile"]) if bound and row["profile"] else None,
    )
