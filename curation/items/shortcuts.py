"""The guesses that give a bound item's answer without a proof.

A guess is a finite set of points. The solver takes the best constant that they allow, which is
the answer exactly if the sides meet at one of them. No verdict rests on this, so floats will do.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import numpy as np

from curation.deriving.tries import tries_of
from curation.records.items import Finding
from curation.records.tags import SHORTCUTS, Shortcut
from curation.statement.expr import Expr, free_variables, number, substitute
from curation.statement.ground import GroundingError, ground
from curation.verification.checker.errors import Rejected
from curation.verification.checker.obligations import given_names, with_values
from curation.verification.search.instances import instances
from curation.verification.search.program import Floats, Program, to_float

COMMON_CONSTANTS = tuple(map(Fraction, ["0", "1/2", "1", "3/2", "2", "3", "4"]))
# How far, as a share of the answer, the constant from a try may be off.
_TOLERANCE = 1e-6


def shortcuts(bound: Finding) -> tuple[Shortcut, ...]:
    """The names of the guesses that give a confirmed bound's constant."""
    best = bound.verdict.constant
    if best is None:
        return ()
    found: set[Shortcut] = set()
    with suppress(GroundingError, Rejected):
        if _is_common(best):
            found.add("common_constant")
        found.update(_by_points(bound, best))
    return tuple(name for name in SHORTCUTS if name in found)


def _is_common(constant: Expr) -> bool:
    if free_variables(constant):
        return False
    value = to_float(constant)
    return any(abs(value - common) < 1e-12 for common in COMMON_CONSTANTS)


def _by_points(bound: Finding, best: Expr) -> Iterator[Shortcut]:
    statement, name = bound.question.statement, str(bound.question.constant)
    given = given_names(statement)
    sizes = [case.fixed for case in instances(with_values(statement, {name: best}), given)]
    # A formula in n must come out at the largest n that search tries. One constant for all n
    # may also show at the smallest.
    for fixed in sizes[-1:] + ([] if given else sizes[:-1][:1]) or [{}]:
        plain = ground(with_values(statement, fixed))
        value = substitute(best, fixed)
        step = number(1) if abs(to_float(value)) < 1e-12 else value
        at_best, moved = ({name: constant} for constant in (value, value + step / 8))
        gap = plain.left - plain.right
        gaps = Program([substitute(gap, at_best), substitute(gap, moved)], plain.variables)
        conditions = tuple(h for h in plain.hypotheses if name not in free_variables(h))
        tries = tries_of(plain.variables, plain.integers, conditions)
        ends, unknowns = tries.at_ends, len(plain.variables)
        if _is_tight(gaps, tries.equal(_best_common_values(bound, unknowns))):
            yield "equal_variables"
            # If any common value will do, a tiny one is no second guess.
            ends = ends[:, (ends != ends[:1]).any(axis=0)] if unknowns > 1 else ends
        if _is_tight(gaps, ends):
            yield "end_of_range"
        if _is_tight(gaps, tries.small):
            yield "small_whole_numbers"


def _best_common_values(bound: Finding, unknowns: int) -> list[float]:
    """With several unknowns, to find the best common value takes only calculus in one."""
    values = (bound.verdict.equality or {}).values() if unknowns > 1 else ()
    return [to_float(value) for value in values if not free_variables(value)]


def _is_tight(gaps: Program, points: Floats) -> bool:
    """Whether the sides meet at a point where the constant does not drop out."""
    (gap, moved), (error, _) = gaps.values_and_errors(points)
    with np.errstate(all="ignore"):
        slope = 8 * np.abs(moved - gap)
        return bool((np.isfinite(slope) & (np.abs(gap) + error < _TOLERANCE * slope)).any())
