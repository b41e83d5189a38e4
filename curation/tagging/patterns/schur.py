"""Schur: however the terms are arranged, the gap between the sides is Σ aᵗ(a - b)(a - c)."""

from __future__ import annotations

from collections.abc import Iterator

from curation.statement.triangle import rotations
from curation.tagging.steps import Step
from curation.tagging.terms import Values, alike, is_positive_multiple, letter


def matches(step: Step) -> bool:
    if alike(step.greater.value, step.lesser.value):
        return False
    gap = step.greater.value - step.lesser.value
    return any(is_positive_multiple(gap, form) for form in _forms(step.letters))


def _forms(letters: tuple[str, ...]) -> Iterator[Values]:
    if {"q", "r"} <= set(letters) <= {"p", "q", "r"}:
        yield from _in_pqr(letter("p"), letter("q"), letter("r"))
    if len(letters) != 3:
        return
    # In the letters themselves, or in their squares, cubes or square roots.
    for power in (1, 2, 3, 0.5):
        a, b, c = (letter(name) ** power for name in letters)
        yield from _in_pqr(a + b + c, a * b + b * c + c * a, a * b * c)
        for t in (3, 4):
            yield sum((x**t * (x - y) * (x - z) for x, y, z in rotations((a, b, c))), 0 * a)


def _in_pqr(total: Values, q: Values, r: Values) -> Iterator[Values]:
    """t = 1 and t = 2, in the sum, the sum of pair products and the product."""
    for p in (total, 1, 2, 3):  # A constraint often fixes the sum.
        cubic = p**3 - 4 * p * q + 9 * r
        yield from (cubic, cubic / total, cubic * total, cubic / r)
        yield p**4 - 5 * p**2 * q + 4 * q**2 + 6 * p * r
