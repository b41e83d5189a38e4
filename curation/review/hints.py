"""The false steps in the solutions of problems that were set aside, as notes for reviewers.

A false step often shows where the statement has its typo. The stage `items` notes the others'.
"""

from __future__ import annotations

from collections.abc import Iterable

from curation.records.problems import Place, SetAside
from curation.records.solutions import Authored
from curation.runtime.workers import Limits
from curation.solutions.checking import check_each
from curation.solutions.flaws import flaw_notes
from curation.statement.codec import from_json
from curation.support.jsonl import Row


def suspect_steps(
    problems: Iterable[tuple[Row, list[Row]]], limits: Limits, jobs: int
) -> dict[str, list[SetAside]]:
    """By id, given each problem's row with its questions, which are none if it was not read."""
    inputs = (((row["id"], row["place"]), row["solutions"], asked) for row, asked in problems)
    hints = {}
    for (name, place), rows in check_each(inputs, limits, jobs):
        solutions = [from_json(Authored, row) for row in rows]
        if notes := list(flaw_notes(name, Place(**place), "review", solutions)):
            hints[name] = notes
    return hints
