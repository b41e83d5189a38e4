"""AM-GM: a sum of n terms is at least n times their geometric mean."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from curation.tagging.patterns.bounding import follows_by
from curation.tagging.steps import Step
from curation.tagging.terms import Term, Values, summands


def matches(step: Step) -> bool:
    return follows_by(_bounds, step)


def _bounds(part: Term) -> Iterator[Values]:
    if not (terms := summands(part)):
        return
    values = np.abs([term.value for term in terms])
    yield len(terms) * values.prod(axis=0) ** (1 / len(terms))
    # 2a + b is also the three terms a + a + b.
    counts = np.array([[_coefficient(term)] for term in terms])
    if (counts != 1).any():
        yield counts.sum() * ((values / counts) ** (counts / counts.sum())).prod(axis=0)


def _coefficient(term: Term) -> float:
    first = term.args[0] if term.op == "mul" else term
    return float(first.value[0]) if first.op == "num" else 1
