"""Choosing one variant of each relation item, so that no answer can be guessed.

It is not enough that a split has the target mix: a constant on the right would still suggest ≥.
So the mix is also sought among the items that share any one surface feature, as a clinical trial
balances its arms by minimisation.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from curation.items.surface import Surface
from curation.records.items import Item
from curation.records.params import Mix
from curation.statement.fingerprint import digest

_Cell = tuple[str, str]
_WHOLE_SPLIT: _Cell = ("", "")
_WEIGHT_OF_THE_WHOLE = 6
_PASSES = 4
# On average.
_LARGEST_GROUP = 256
# Other things being equal: the source's own form, a whole solution, and a proved answer.
_COST_OF_A_CHANGE, _COST_OF_NO_SOLUTION, _COST_OF_NO_PROOF = 0.25, 0.25, 0.5


@dataclass(slots=True)
class _Tally:
    """The chosen items that share one feature."""

    answers: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    size: int = 0
    weight: int = 1


def balance(choices: Sequence[Sequence[Item]], mix: Mix, seed: int, surface: Surface) -> list[Item]:
    """One item from each choice. A frozen choice has only one, and the rest make up for it."""
    choices = [[item for item in variants if not item.dull] or variants for variants in choices]
    # Each choice bears on the next, so one edit can change many. Groups keep that local.
    count = 1 << (len(choices) // _LARGEST_GROUP).bit_length()
    groups: dict[int, list[int]] = defaultdict(list)
    for k, variants in enumerate(choices):
        groups[int(digest(seed, "group", variants[0].source_key), 16) % count].append(k)
    chosen: dict[int, Item] = {}
    for group in groups.values():
        items = _balanced([choices[k] for k in group], mix, seed, surface)
        chosen.update(zip(group, items, strict=True))
    return [chosen[k] for k in range(len(choices))]


def _balanced(
    choices: Sequence[Sequence[Item]], mix: Mix, seed: int, surface: Surface
) -> list[Item]:
    shares = mix.shares
    tallies: dict[_Cell, _Tally] = defaultdict(_Tally)
    tallies[_WHOLE_SPLIT].weight = _WEIGHT_OF_THE_WHOLE
    cells = {
        item.key: [tallies[cell] for cell in (_WHOLE_SPLIT, *surface(item).items())]
        for variants in choices
        for item in variants
    }

    def count(item: Item, step: int) -> None:
        option = str(item.option)
        for tally in cells[item.key]:
            tally.answers[option] += step
            tally.size += step

    def cost(item: Item) -> tuple[bool, float, str]:
        option, total = str(item.option), _COST_OF_A_CHANGE * item.distance
        total += _COST_OF_NO_SOLUTION * (item.solution_status != "complete")
        total += _COST_OF_NO_PROOF * (item.evidence == "numeric")
        share = shares[option]
        for tally in cells[item.key]:
            excess = (tally.answers[option] - share * tally.size) / math.sqrt(tally.size + 4)
            total += excess * tally.weight
        return share == 0, total, item.key

    # Those with the least freedom go first, and the sources' order plays no part.
    order = sorted(
        range(len(choices)),
        key=lambda k: (len(choices[k]), digest(seed, choices[k][0].source_key)),
    )
    chosen: dict[int, Item] = {}
    for k in order * _PASSES:
        if k in chosen:
            count(chosen[k], -1)
        chosen[k] = min(choices[k], key=cost)
        count(chosen[k], 1)
    return [chosen[k] for k in range(len(choices))]


def misses(items: Iterable[Item], mix: Mix) -> Mapping[str, float]:
    """The options whose share of these relation items is outside the limits."""
    counts = Counter(item.option for item in items)
    if counts.total() < mix.from_items:
        return {}
    shares = {option: counts[option] / counts.total() for option in mix.shares}
    return {
        option: share
        for option, share in shares.items()
        if share > mix.most or (share < mix.least and mix.shares[option] > 0 and option != "C")
    }
