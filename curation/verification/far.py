"""A look beyond search's range, for a claim that would otherwise rest on search.

Such a claim may hold for every small n and fail for a large one, or fail only at x = 10^100.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

import numpy as np
from flint import ctx

from curation.statement.expr import number, walk
from curation.statement.ground import GroundingError, size_parameters
from curation.statement.model import Statement
from curation.verification.checker.balls import ball, ball_sign
from curation.verification.checker.errors import Rejected, Undefined
from curation.verification.checker.exact import ALLOWED_SIGNS, Valuation
from curation.verification.checker.obligations import plain_at, sign_at
from curation.verification.instances import (
    MOST_NODES,
    Instance,
    counted_variables,
    instances,
    nodes_and_walls,
)
from curation.verification.phrases import at
from curation.verification.verdict import Point

# One of each parity: the longest that can be searched.
_LONGER = ((30, 14), (31, 15))
# A condition on several unknowns costs search as much as several more unknowns do.
_MOST_UNKNOWNS, _WALL = 37, 3
# For a size, which is written out term by term.
_SIZES = (300, 301, 3000)
_WHOLE = (*_SIZES, *(10**k + odd for k in (4, 5, 6, 9, 20, 100) for odd in (0, 1)))
_REAL = tuple(sign * Fraction(10) ** k for k in (20, -20, 100, -100) for sign in (1, -1))
_BITS = 2048


def far_counterexamples(statement: Statement, relation: str) -> Iterator[Point]:
    """Raises `Rejected` where the claim fails at numbers too large for the checker."""
    for case in _longer(statement):
        for point, sign in case.checked(case.shortfall(relation).points_below(0), 2):
            if sign not in ALLOWED_SIGNS[relation]:
                yield point
    for point in _far_points(statement):
        if not _seems_to_fail(statement, relation, point):
            continue
        try:
            if sign_at(statement, point) not in ALLOWED_SIGNS[relation]:
                yield point
        except Undefined:
            continue
        except Rejected as error:
            raise Rejected(f"it seems to fail {at(point)}, but {error}") from error


def _longer(statement: Statement) -> Iterator[Instance]:
    """The last instance that was searched, with each counted variable made larger in turn."""
    for last in instances(statement)[-1:]:
        for name in counted_variables(statement):
            for values in _LONGER:
                cases = (Instance(statement, last.fixed | {name: number(n)}) for n in values)
                yield from islice(filter(_can_be_searched, cases), 1)


def _can_be_searched(case: Instance) -> bool:
    try:
        plain = case.plain
    except GroundingError:
        return False
    nodes, walls = nodes_and_walls(plain)
    return 0 < len(plain.variables) <= _MOST_UNKNOWNS - _WALL * walls and nodes <= MOST_NODES


def _far_points(statement: Statement) -> Iterator[Point]:
    """A simple point of the domain, with one coordinate far away. It may have left the domain."""
    if statement.sequences or statement.triangle:
        return
    sizes = size_parameters(statement)
    # An integer's own upper bound is the furthest that it can go.
    stated = {n.name for h in statement.hypotheses for n in walk(h) if n.op == "num"}
    ends = sorted(int(n) - k for n in stated if n.isdecimal() and int(n) > 30 for k in (0, 1))
    for case in instances(statement)[-1:]:
        anywhere = np.ones(case.points.grid.shape[1], dtype=bool)
        for inside in case.points.from_grid(anywhere, 2) if case.plain.variables else [{}]:
            for variable in statement.variables:
                far: Sequence[int | Fraction] = _REAL
                if variable.name in sizes:
                    far = [*(end for end in ends if end < max(_SIZES)), *_SIZES]
                elif variable.integer:
                    far = [*ends, *_WHOLE]
                yield from (case.fixed | inside | {variable.name: number(x)} for x in far)


def _seems_to_fail(statement: Statement, relation: str, point: Point) -> bool:
    """Balls are cheap at any size, where exact values are not."""
    try:
        plain = plain_at(statement, point)
        with ctx.workprec(_BITS):
            sign = ball_sign(ball(plain.left - plain.right, {k: ball(v) for k, v in point.items()}))
        if sign is None or sign in ALLOWED_SIGNS[relation]:
            return False
        Valuation(point).require_inside(plain.variables, plain.integers, plain.hypotheses)
    except Rejected:
        return False
    return True
