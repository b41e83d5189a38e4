"""Reviewers' decisions: JSON Lines under raw/reviews/, only ever appended to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from curation.items.records import Item
from curation.jsonl import read_lines
from curation.statement.codec import from_json
from curation.statement.fingerprint import digest

LEDGER = Path("raw/reviews")


@dataclass(frozen=True, slots=True)
class Decision:
    format: int
    # The id of one of the family's problems, so that a stale decision can be traced.
    problem: str
    seen: str
    reviewer: str
    decision: Literal["accept", "reject"]
    # UTC, in a spelling that sorts. It orders one reviewer's decisions however files are merged.
    time: str
    reason: str = ""


def read_ledger(folder: Path) -> Iterator[Decision]:
    """A line that cannot be read stops the run, because it may be a rejection."""
    for path in sorted(folder.rglob("*.jsonl")):
        for line in read_lines(path, "decision"):
            yield from_json(Decision, line)


def seen_hash(family: Iterable[Item]) -> str:
    """What a decision is tied to: the texts, answers, assumptions and solutions of a family.

    Stored decisions depend on this recipe. Ids, splits, tags and evidence are no part of it.
    """
    return digest(
        sorted(
            [
                [item.problem, item.answer],
                sorted(item.assumptions),
                sorted({text for credit in item.credits for text in credit.solutions}),
            ]
            for item in family
        )
    )
