"""Reviewers' corrections of solutions, on their way back to the step checker.

They are apart from the fixes of a statement: they go into each version that the reader is given.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from curation.ledger.hashes import solution_hash
from curation.ledger.history import History
from curation.records.problems import Problem
from curation.records.reviews import ADDED, Rewrite


def rewritten(
    version: Problem, original: Problem, history: History
) -> tuple[Problem, tuple[str, ...]]:
    """`version` with its solutions as reviewers left them, and the slot of each of those.

    The newest word on a solution counts. A text that was written for another statement is left
    out, and the solution that it replaced does not come back.
    """
    newest = {
        d.fix.solution.of: d.fix.solution
        for d in history.standing_about([original.id])
        if d.fix and d.fix.solution and d.fix.source == original.statement_hash
    }
    kept: list[tuple[str, str]] = []
    for slot, text in (*((solution_hash(text), text) for text in version.solutions), (ADDED, None)):
        if rewrite := newest.get(slot):
            text = rewrite.text if rewrite.proves == version.statement_hash else None
        if text is not None:
            kept.append((slot, text))
    if newest:
        theirs = tuple(t for slot, t in kept if slot in newest or t in version.by_reviewers)
        version = replace(version, solutions=tuple(text for _, text in kept), by_reviewers=theirs)
    return version, tuple(slot for slot, _ in kept)


def took_effect(rewrite: Rewrite, problem: Problem, slots: Sequence[str]) -> bool:
    """Whether the problem, with these slots, has the solution as this rewrite leaves it."""
    if rewrite.text is None:
        return rewrite.of not in slots
    return rewrite.text in problem.by_reviewers
