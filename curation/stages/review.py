"""Items and the ledger -> items with their review status, less the rejected ones."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from curation.items.records import Item
from curation.jsonl import write_lines
from curation.params import Params
from curation.review.ledger import LEDGER, read_ledger, seen_hash
from curation.review.policy import review
from curation.stages.store import folder_of, load, problem_ids, store


def run(params: Params) -> None:
    families: dict[str | None, list[Item]] = defaultdict(list)
    for item in load("split", Item):
        families[item.family].append(item)
    store("review", Item, review(families.values(), read_ledger(LEDGER), params.review.approvals))
    write_lines(folder_of("review") / "families.jsonl", "family", map(_listing, families.values()))


def _listing(family: list[Item]) -> dict[str, Any]:
    """What a reviewer decides on."""
    return {
        "family": family[0].family,
        "split": family[0].split,
        "seen": seen_hash(family),
        "problems": sorted({problem for item in family for problem in problem_ids(item)}),
        "items": [{"key": i.key, "problem": i.problem, "answer": i.answer} for i in family],
    }
