"""Choices that stand because reviewers have decided on them."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

from curation.ledger.files import moment
from curation.ledger.hashes import seen_hash
from curation.ledger.history import History
from curation.records.items import Item
from curation.records.params import Approvals
from curation.records.reviews import Decision

# A family's items, as lists of alternatives: a bound item alone, or a relation item's variants.
Choices = list[list[Item]]
# A reviewed selection is found by trying each, so their number in one family must stay small.
MOST_VARIED = 4


@dataclass(frozen=True, slots=True)
class Reviewed:
    choices: Choices
    rejected: bool = False
    approvals: int = 0
    words: tuple[Decision, ...] = ()

    def is_approved_for_evaluation(self, needed: Approvals) -> bool:
        """For decisions that name no split: it has more approvals than train asks for."""
        proved = all(variants[0].is_proved for variants in self.choices)
        for_train = needed.train_proved if proved else max(needed.train_numeric, needed.numeric)
        return self.approvals >= max(for_train + 1, min(needed.dev, needed.test))


def reviewed(choices: Choices, history: History) -> Reviewed:
    """The choices that are left to a family, and what its reviewers say."""
    if history.is_empty:
        return Reviewed(choices)
    # A decision holds only a hash of what was seen, so find the selection that has it.
    decided = [
        (selection, words)
        for selection in product(*choices)
        if (words := history.standing(seen_hash(selection)))
    ]
    if not decided:
        return Reviewed(choices)
    selection, words = max(decided, key=lambda pair: moment(pair[1][-1]))
    return Reviewed(
        [[item] for item in selection],
        rejected=any(word.decision == "reject" for word in words),
        approvals=sum(not word.objects for word in words),
        words=tuple(words),
    )
