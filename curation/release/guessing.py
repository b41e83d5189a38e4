"""What can be scored on a set of items without solving them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import prod
from typing import Any

from curation.items.surface import surface
from curation.records.items import Item
from curation.records.tags import SHORTCUTS
from curation.statement.model import OPTION_SPELLINGS

FOLDS = 5
ANY = "any_shortcut"
# A relation item's fold, surface features and answer.
_Example = tuple[int, Mapping[str, str], str]


def guessing(items: Iterable[Item]) -> dict[str, Any]:
    """In one pass that keeps no item."""
    examples: list[_Example] = []
    constants: Counter[str] = Counter()
    found: Counter[str] = Counter()
    for item in items:
        if item.type == "relation":
            examples.append((fold_of(item), surface(item), str(item.option)))
        else:
            # The letter of the constant is no part of the guess.
            constants[item.answer.partition("=")[2]] += 1
            found.update([*item.shortcuts, ANY] if item.shortcuts else [])
    answers = Counter(answer for _, _, answer in examples)
    return {
        "relation": {
            "items": len(examples),
            "answers": {option: answers[option] for option in OPTION_SPELLINGS},
            "blind_guess": _share(max(answers.values(), default=0), len(examples)),
            "surface_classifier": _cross_validated(examples),
        },
        "bound": {
            "items": constants.total(),
            "commonest_answer": _share(max(constants.values(), default=0), constants.total()),
            **{name: _share(found[name], constants.total()) for name in (*SHORTCUTS, ANY)},
        },
    }


def fold_of(item: Item) -> int:
    """A family stays in one fold."""
    return int(item.family or item.id, 16) % FOLDS


def _share(count: int, total: int) -> float | None:
    return round(count / total, 3) if total else None


def _cross_validated(examples: Sequence[_Example]) -> float | None:
    if len({fold for fold, _, _ in examples}) < 2:
        return None
    right = 0
    for fold in range(FOLDS):
        model = NaiveBayes([(features, answer) for k, features, answer in examples if k != fold])
        right += sum(
            model.guess(features) == answer for k, features, answer in examples if k == fold
        )
    return _share(right, len(examples))


class NaiveBayes:
    """With add-one smoothing, and in exact fractions, so that every machine gets one score."""

    def __init__(self, examples: Sequence[tuple[Mapping[str, str], str]]) -> None:
        self._answers = Counter(answer for _, answer in examples)
        self._counts = Counter(
            (answer, *f) for features, answer in examples for f in features.items()
        )
        self._values: dict[str, set[str]] = defaultdict(set)
        for _, name, value in self._counts:
            self._values[name].add(value)

    def guess(self, features: Mapping[str, str]) -> str:
        def weight(answer: str) -> Fraction:
            seen = self._answers[answer]
            return Fraction(
                seen * prod(self._counts.get((answer, *f), 0) + 1 for f in features.items()),
                prod(seen + len(self._values[name]) for name in features),
            )

        return max(sorted(self._answers), key=weight)
