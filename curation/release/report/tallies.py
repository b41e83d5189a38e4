"""What the charts count."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import Any

from curation.records.items import ITEM_EVIDENCE
from curation.statement.model import OPTION_SPELLINGS

TITLES = {
    "answers": "Relation answers",
    "constants": "Commonest bound answers",
    "categories": "Commonest theorem categories",
    "evidence": "Evidence",
}
_FIXED = {"answers": tuple(OPTION_SPELLINGS.values()), "evidence": ITEM_EVIDENCE}
_MOST_BARS = 12


class Tallies:
    """Released items, by chart, label and split."""

    def __init__(self) -> None:
        self._counts: dict[str, dict[str, Counter[str]]] = {
            chart: defaultdict(Counter) for chart in TITLES
        }

    def add(self, item: dict[str, Any]) -> None:
        """From an item's JSON."""
        if item["held_back"]:
            return
        labels = [("evidence", item["evidence"])]
        labels += {("categories", tag["category"].replace("_", " ")) for tag in item["tags"]}
        if item["type"] == "relation":
            labels.append(("answers", item["answer"]))
        else:
            labels.append(("constants", "$" + item["answer"].partition("=")[2].strip()))
        for chart, label in labels:
            self._counts[chart][label][item["split"]] += 1

    def bars(self, chart: str, splits: tuple[str, ...]) -> dict[str, dict[str, int]]:
        counts = self._counts[chart]
        totals = {label: sum(counts[label][split] for split in splits) for label in counts}
        commonest = sorted(filter(totals.get, totals), key=lambda label: (-totals[label], label))
        return {
            label: {split: counts[label][split] for split in splits}
            for label in _FIXED.get(chart, commonest[:_MOST_BARS])
        }

    def plot(self, chart: str) -> list[dict[str, Any]]:
        """Without test, since plots get passed around."""
        bars = self.bars(chart, ("train", "dev"))
        return [{"label": label, "count": sum(bar.values())} for label, bar in bars.items()]
