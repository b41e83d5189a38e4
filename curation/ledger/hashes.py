"""What a decision is tied to. Stored decisions depend on these recipes: never change one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from curation.records.items import Item
from curation.records.problems import Problem
from curation.records.reviews import Fix
from curation.statement.fingerprint import digest


def seen_hash(family: Iterable[Item]) -> str:
    """A family's texts, answers and assumptions, and its sources with their solutions.

    Ids, places, splits, tags and the strength of the evidence are no part of it.
    """
    return digest(
        sorted(
            [
                [item.problem, item.answer],
                sorted(item.assumptions),
                sorted({credit.written for credit in item.credits}),
            ]
            for item in family
        )
    )


def set_aside_hash(problem: Problem, readings: Sequence[str]) -> str:
    return digest("set aside", problem.written_hash, list(readings))


def fix_id(problem_id: str, fix: Fix) -> str:
    """The same for two reviewers who type the same correction."""
    return digest(problem_id, fix.source, fix.statement, fix.answer, fix.item)


def solution_hash(text: str) -> str:
    return digest("solution", text.split())
