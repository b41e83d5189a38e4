"""AM-HM and QM-AM. Both are also Cauchy-Schwarz with a list of ones, but go by their own names."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from curation.tagging.patterns.bounding import follows_by
from curation.tagging.steps import Step
from curation.tagging.terms import Term, Values, summands


def matches_am_hm(step: Step) -> bool:
    return follows_by(_harmonic, step)


def matches_qm_am(step: Step) -> bool:
    return follows_by(_quadratic, step)


def _harmonic(part: Term) -> Iterator[Values]:
    if terms := summands(part):
        yield len(terms) ** 2 / (1 / np.abs([term.value for term in terms])).sum(axis=0)


def _quadratic(part: Term) -> Iterator[Values]:
    if terms := summands(part):
        yield np.sqrt(np.abs([term.value for term in terms])).sum(axis=0) ** 2 / len(terms)
