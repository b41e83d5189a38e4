"""Cauchy-Schwarz as a product: (Σ a²)(Σ b²) >= (Σ ab)², also with a root over each sum."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice, permutations

import numpy as np

from curation.tagging.patterns.bounding import follows_by
from curation.tagging.steps import Step
from curation.tagging.terms import Term, Values, alike, factors, is_constant, summands

# Every pairing of two lists of three.
_MOST_PAIRINGS = 6


def matches(step: Step) -> bool:
    return follows_by(_bounds, step) or _with_numbers(step)


def _with_numbers(step: Step) -> bool:
    """One list may be numbers whose squares are added up already: (x + 2y)² <= 5(x² + y²)."""
    squares, products = (
        [base.args for base, _ in factors(side) if summands(base) and not is_constant(base.value)]
        for side in (step.greater, step.lesser)
    )
    if len(squares) != 1 or len(products) != 1 or len(squares[0]) != len(products[0]):
        return False
    ratios = [p.value**2 / s.value for p, s in zip(products[0], squares[0], strict=True)]
    bound = np.sum(ratios, axis=0) * np.sum([term.value for term in squares[0]], axis=0)
    square = np.sum([term.value for term in products[0]], axis=0) ** 2
    ratio = step.greater.value / step.lesser.value
    return all(map(is_constant, ratios)) and any(alike(ratio**k, bound / square) for k in (1, 2))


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
