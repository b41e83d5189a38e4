"""Worked examples for the few-shot task."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from curation.scoring.models.splits import Row
from curation.support.errors import CannotRun


def choose_examples(item: Row, train: Sequence[Row], shots: int, seed: int) -> list[Row]:
    """Of the item's type, each from another family, and none from its own.

    A test row withholds its family, but no family spans two splits.
    """
    random = Random(f"{seed}:{item.data_id}")
    pool = [row for row in train if row.type == item.type and row.solution_status == "complete"]
    taken = {item.family}
    chosen: list[Row] = []
    while pool and len(chosen) < shots:
        row = pool.pop(random.randrange(len(pool)))
        if row.family not in taken:
            taken.add(row.family)
            chosen.append(row)
    if len(chosen) < shots:
        raise CannotRun(
            f"Item {item.data_id} needs {shots} examples, and train has only {len(chosen)} other "
            f"families with a solved {item.type} item. Lower `shots`."
        )
    return chosen


def examples_text(examples: Sequence[Row]) -> str:
    parts = [
        f"Example {number}\n\nProblem: {row.problem}\n\nSolution: {row.solution}"
        for number, row in enumerate(examples, 1)
    ]
    return "\n\n".join(["Here are some solved problems.", *parts, "Now the problem to solve."])
