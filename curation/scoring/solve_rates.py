"""How often each item was solved, and how well its `difficulty` foretells that."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations, product

from curation.records.tags import LEVELS
from curation.scoring.files import Asked
from curation.scoring.report import Report
from curation.support.jsonl import Row
from curation.support.terminal import counted


def rates_of(items: Sequence[Asked], reports: Sequence[Report]) -> list[Row]:
    """A file without exactly one response to an item has not attempted it."""
    marks: defaultdict[str, list[bool]] = defaultdict(list)
    for row in (row for report in reports for row in report["items"]):
        if row["status"] not in ("missing", "repeated", "gold_unreadable"):
            marks[row["data_id"]].append(row["correct"])
    return [
        {
            "data_id": item.data_id,
            "type": item.type,
            "difficulty": item.difficulty,
            "attempts": len(own := marks[item.data_id]),
            "solved": sum(own),
            "solve_rate": sum(own) / len(own) if own else None,
        }
        for item in items
    ]


def concordance(rates: Sequence[Row]) -> float | None:
    """Of two items at different levels, how often the easier is solved more. A tie counts half."""
    levels = [Counter(row["solve_rate"] for row in _at(level, rates)) for level in LEVELS]
    agreeing, pairs = 0.0, 0
    for easier, harder in combinations(levels, 2):
        for (first, m), (second, n) in product(easier.items(), harder.items()):
            agreeing += m * n * ((first > second) + (first == second) / 2)
            pairs += m * n
    return agreeing / pairs if pairs else None


def summary(rates: Sequence[Row]) -> str:
    means = [
        f"{level} {sum(row['solve_rate'] for row in rows) / len(rows):.0%} "
        f"({counted(len(rows), 'item')})"
        for level in LEVELS
        if (rows := _at(level, rates))
    ]
    if not means:
        return "The key has no `difficulty` to compare the solve rates with."
    text = f"Mean solve rate: {', '.join(means)}."
    if (agreement := concordance(rates)) is None:
        return text
    return f"{text} Concordance with difficulty: {agreement:.2f}, where 0.5 is chance."


def _at(level: str, rates: Sequence[Row]) -> list[Row]:
    return [row for row in rates if row["difficulty"] == level and row["attempts"]]
