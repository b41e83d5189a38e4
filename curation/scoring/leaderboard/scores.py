"""What the ranking and the plots show of one model or baseline. It names no item."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field

from curation.records.tags import LEVELS
from curation.scoring.files import Asked
from curation.scoring.report import share

# By plot and then by label, the ids of each bar's items.
Groups = dict[str, dict[str, frozenset[str]]]


@dataclass(frozen=True, slots=True)
class Score:
    """Between `least` and `most` of `total` items are right. They differ to hide single items."""

    least: int
    most: int
    total: int

    @classmethod
    def exact(cls, correct: int, total: int) -> Score:
        return cls(correct, correct, total)

    @property
    def interval(self) -> tuple[float, float]:
        low, high = (share(count, self.total)["interval"] for count in (self.least, self.most))
        return low[0], high[1]


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    # None where it is withheld.
    right: Score | None
    plots: Mapping[str, Mapping[str, Score]] = field(default_factory=dict)
    # What a baseline does. A model has none.
    method: str = ""
    unrefuted: Score | None = None
    steps: int = 0
    steps_checked: int = 0
    steps_refuted: int = 0
    cautions: tuple[str, ...] = ()


def groups_of(items: Sequence[Asked]) -> Groups:
    """Levels in their order, and the largest category first."""
    groups: dict[str, dict[str, set[str]]] = {
        "type": {"bound": set(), "relation": set()},
        "difficulty": {level: set() for level in LEVELS},
        "category": {},
    }
    for item in items:
        groups["type"][item.type].add(item.data_id)
        if item.difficulty:
            groups["difficulty"][item.difficulty].add(item.data_id)
        for category in item.categories:
            groups["category"].setdefault(category, set()).add(item.data_id)
    groups["category"] = dict(sorted(groups["category"].items(), key=lambda g: (-len(g[1]), g[0])))
    return {
        plot: {label: frozenset(ids) for label, ids in bars.items() if ids}
        for plot, bars in groups.items()
    }


def plots_of(groups: Groups, right: Set[str]) -> dict[str, dict[str, Score]]:
    return {
        plot: {label: Score.exact(len(ids & right), len(ids)) for label, ids in bars.items()}
        for plot, bars in groups.items()
    }
