"""What may be said of a model on the test split, so that no figure tells of single items.

Only the items with a readable answer count towards a group's size: whoever has the responses
knows that the others are wrong.
"""

from __future__ import annotations

from collections.abc import Sequence, Set

import numpy as np
from numpy.typing import NDArray

from curation.scoring.files import Asked
from curation.scoring.leaderboard.scores import Score, groups_of, plots_of
from curation.scoring.report import SMALLEST_PUBLIC_CATEGORY

# No sum or difference of published counts is the count of fewer items than this.
SMALLEST_DIFFERENCE = 5
_ROUNDING = 1e-9


def fewest_answers(total: int) -> int:
    """For a total to be shown. Half of a small split is enough."""
    return max(SMALLEST_DIFFERENCE, min(SMALLEST_PUBLIC_CATEGORY, (total + 1) // 2))


def disclosed(
    items: Sequence[Asked], answered: Set[str], right: Set[str], clean: Set[str]
) -> tuple[Score | None, Score | None, dict[str, dict[str, Score]]]:
    """The accuracy, the share that is right and `clean` of refuted steps, and the plots."""
    total, clean = len(items), clean & answered
    if len(answered) < fewest_answers(total):
        return None, None, {}
    accuracy = _inside(len(right), len(answered), total)
    published = _Published(answered)
    if accuracy.least == accuracy.most and clean != answered and published.admit(clean):
        unrefuted = _inside(len(right & clean), len(clean), total)
    else:
        # All that follows from the accuracy and the responses.
        least = max(0, accuracy.least - len(answered - clean))
        unrefuted = Score(least, min(accuracy.most, len(clean)), total)
    shown = {}
    for plot, bars in groups_of(items).items():
        kept = {
            label: ids
            for label, ids in bars.items()
            if SMALLEST_PUBLIC_CATEGORY <= len(ids & answered) < len(answered)
            and published.admit(ids)
        }
        # One bar could not be left out alone: the others, or its absence, would give it away.
        sides = [side for ids in kept.values() for side in (answered & ids, answered - ids)]
        if all(0 < len(side & right) < len(side) for side in sides):
            shown[plot] = kept
    return accuracy, unrefuted, plots_of(shown, right)


def _inside(correct: int, answered: int, total: int) -> Score:
    """None right, or all, would tell of every item. So they look like one right, or one wrong."""
    if correct <= 1:
        return Score(0, 1, total)
    if correct >= answered - 1:
        return Score(answered - 1, answered, total)
    return Score.exact(correct, total)


class _Published:
    """The groups whose counts are known, as an orthonormal basis of their indicator vectors.

    A set whose count follows from them lies in their span. If it holds an item whose leverage
    (the squared length of its row) is h, then it has at least 1/h items, by Cauchy-Schwarz.
    """

    def __init__(self, answered: Set[str]) -> None:
        self._ids = sorted(answered)
        self._basis: NDArray[np.float64] = np.full((len(answered), 1), len(answered) ** -0.5)

    def admit(self, group: Set[str]) -> bool:
        vector = np.array([name in group for name in self._ids], dtype=float)
        vector -= self._basis @ (self._basis.T @ vector)
        if (square := float(vector @ vector)) < _ROUNDING:
            return bool(group)
        basis = np.column_stack([self._basis, vector / square**0.5])
        if (basis**2).sum(axis=1).max() > 1 / SMALLEST_DIFFERENCE + _ROUNDING:
            return False
        self._basis = basis
        return True
