"""Cauchy-Schwarz as a product: (Σ a²)(Σ b²) >= (Σ ab)², also with a root over each sum."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice, permutations

import numpy as np

from curation.tagging.patterns.bounding import follows_by
from curation.tagging.steps import Step
from curation.tagging.terms import Term, Values, factors, summands

# Every pairing of two lists of three.
_MOST_PAIRINGS = 6


def matches(step: Step) -> bool:
    return follows_by(_bounds, step)


def _bounds(part: Term) -> Iterator[Values]:
    if part.op != "mul":
        return
    sums = [(base, power) for base, power in factors(part) if summands(base)]
    for (first, power), (second, other) in combinations(sums[:4], 2):
        if power == other and len(first.args) == len(second.args):
            left = np.abs([term.value for term in first.args])
            for pairing in islice(permutations(second.args), _MOST_PAIRINGS):
                bound = np.sqrt(left * np.abs([term.value for term in pairing])).sum(axis=0) ** 2
                yield part.value * (bound / abs(first.value * second.value)) ** power
