"""Hölder for three or more sums: (Σ a³)(Σ b³)(Σ c³) >= (Σ abc)³. A sum may be repeated."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from curation.tagging.patterns.bounding import follows_by
from curation.tagging.steps import Step
from curation.tagging.terms import Term, Values, factors, summands


def matches(step: Step) -> bool:
    return follows_by(_bounds, step)


def _bounds(part: Term) -> Iterator[Values]:
    if part.op != "mul":
        return
    sums = [(base, power) for base, power in factors(part) if summands(base) and power > 0]
    if len(sums) < 2 or len({len(base.args) for base, _ in sums}) > 1:
        return
    degree = sum(power for _, power in sums)
    means = np.prod(
        [np.abs([term.value for term in base.args]) ** (power / degree) for base, power in sums], 0
    )
    whole = np.prod([abs(base.value) ** power for base, power in sums], axis=0)
    yield part.value / whole * means.sum(axis=0) ** degree
