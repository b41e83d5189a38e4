"""Nesbitt: the gap between the sides is Σ a/(b + c) - 3/2."""

from __future__ import annotations

from curation.tagging.steps import Step
from curation.tagging.terms import is_positive_multiple, letter


def matches(step: Step) -> bool:
    if len(step.letters) != 3:
        return False
    a, b, c = map(letter, step.letters)
    form = a / (b + c) + b / (c + a) + c / (a + b) - 1.5
    return is_positive_multiple(step.greater.value - step.lesser.value, form)
