"""Cauchy-Schwarz for fractions: Σ a²/b >= (Σ a)² / Σ b."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from curation.tagging.patterns.bounding import follows_by
from curation.tagging.steps import Step
from curation.tagging.terms import Term, Values, summands


def matches(step: Step) -> bool:
    return follows_by(_bounds, step)


def _bounds(part: Term) -> Iterator[Values]:
    terms = summands(part)
    if not any(term.op == "div" for term in terms):
        return
    values = np.abs([term.value for term in terms])
    tops = np.abs([(term.args[0] if term.op == "div" else term).value for term in terms])
    # As written, or widened first so that the top is a square: a/b as a²/ab, a³/b as a⁴/ab.
    for roots in (np.sqrt(tops), tops, tops ** (2 / 3)):
        yield roots.sum(axis=0) ** 2 / (roots**2 / values).sum(axis=0)
