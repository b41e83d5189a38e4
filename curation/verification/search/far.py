"""A look beyond search's range, for a claim that would otherwise rest on search.

Such a claim may hold for every small n and fail for a large one, or fail only at x = 10^100.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import chain, islice

import numpy as np
from flint import ctx

from curation.records.verdicts import Point
from curation.statement.expr import Expr, free_variables, number, walk
from curation.statement.ground import GroundingError, size_parameters
from curation.statement.model import Statement
from curation.verification.checker.balls import ball, ball_sign
from curation.verification.checker.errors import Rejected, Undefined
from curation.verification.checker.exact import ALLOWED_SIGNS, Valuation
from curation.verification.checker.obligations import gap, plain_at, sign_at
from curation.verification.messages import at
from curation.verification.search.constants import tidy
from curation.verification.search.descent import Lows
from curation.verification.search.dips import at_stationary_points, beside_equality
from curation.verification.search.instances import (
    MOST_NODES,
    Instance,
    allows,
    counted_variables,
    instances,
    nodes_and_walls,
    stated_numbers,
)
from curation.verification.search.patterns import low_patterns
from curation.verification.search.scales import Scales
from curation.verification.search.solving import solved_for
from curation.verification.search.survey import Survey, relative

# One of each parity: the longest that can be searched.
_LONGER = ((30, 14), (31, 15))
# A condition on several unknowns costs search as much as several more unknowns do.
_MOST_UNKNOWNS, _WALL = 37, 3
# For patterns, the first of each that the hypotheses allow. The second needs a short formula.
_LONG, _LONGEST, _SHORT = (41, 40), (400, 401), 1600
# For a size, which is written out term by term.
_SIZES = (*range(13, 41), 300, 301, 3000)
_WHOLE = (*_SIZES, *(10**k + odd for k in (4, 5, 6, 9, 20, 100) for odd in (0, 1)))
_REAL = tuple(sign * Fraction(10) ** k for k in (20, -20, 100, -100) for sign in (1, -1))
_BITS = 4096


@dataclass(frozen=True)
class Longer:
    """The last instance that was searched, with one counted variable made larger."""

    name: str
    case: Instance
    survey: Survey


def far_counterexamples(
    statement: Statement, relation: str, tight: Sequence[Point] = ()
) -> Iterator[Point]:
    """Raises `Rejected` where the claim fails at numbers that the checker cannot handle."""
    for each in longer(statement, relation):
        for point, sign in each.case.checked(each.survey.points_below(0), 2):
            if sign not in ALLOWED_SIGNS[relation]:
                yield point
    unchecked = None
    for point in chain(_far_points(statement), _other_scales(statement, relation, tight)):
        try:
            if _seems_to_fail(statement, relation, point) and _fails(statement, relation, point):
                yield {name: _spelled_simply(value) for name, value in point.items()}
        except Rejected as error:
            if unchecked:
                break
            unchecked = f"it seems to fail {at(point)}, but {error}"
    for case, lows in patterns(statement, relation):
        if lows.values.min(initial=0) < -1e-9:
            rounded = (_rounded(case, lows, digits) for digits in (2, 3, 5, 9))
            yield from (
                p for p, sign in case.checked(rounded) if sign not in ALLOWED_SIGNS[relation]
            )
            unchecked = f"it seems to fail {at(case.fixed)}, but no exact point was found there"
    if unchecked:
        raise Rejected(unchecked)


@lru_cache(maxsize=4)
def longer(statement: Statement, relation: str) -> tuple[Longer, ...]:
    found = []
    for last in instances(statement)[-1:]:
        for name in counted_variables(statement):
            for values in _LONGER:
                for case in islice(filter(_can_be_searched, _with(last, name, values)), 1):
                    found.append(Longer(name, case, case.shortfall(relation)))
    return tuple(found)


@lru_cache(maxsize=4)
def patterns(statement: Statement, relation: str) -> tuple[tuple[Instance, Lows], ...]:
    """For each size of a sequence of reals, its patterns at one or two great lengths."""
    found = []
    if statement.sequences and not any(sequence.integer for sequence in statement.sequences):
        for last in instances(statement)[-1:]:
            for name in size_parameters(statement):
                for values in (_LONG, _LONGEST):
                    with suppress(GroundingError):
                        case = next(_with(last, name, values), None)
                        if case is None or (nodes := nodes_and_walls(case.plain)[0]) > 20_000:
                            break
                        found.append((case, _low_patterns(case, relation)))
                        if nodes > _SHORT:
                            break
    return tuple(found)


def _low_patterns(case: Instance, relation: str) -> Lows:
    names = case.plain.variables
    entries = [[n for n in names if n.startswith(f"{s.name}_")] for s in case.statement.sequences]
    objective = relative(gap(case.plain, relation))
    return low_patterns(case.points.domain, objective, [each for each in entries if each])


def _rounded(case: Instance, lows: Lows, digits: int) -> Point:
    """The lowest pattern. Where there is an equation, its largest coordinate makes way."""
    at = dict(zip(case.plain.variables, map(float, lows.points[:, 0]), strict=False))
    point = {name: number(Fraction(f"{x:.{digits}g}")) for name, x in at.items()}
    for equation in [h.args[0] - h.args[1] for h in case.plain.hypotheses if h.op == "="][:1]:
        last = max(sorted(free_variables(equation)), key=lambda name: abs(at[name]), default="")
        if value := last and solved_for(equation, last, point, at[last]):
            point[last] = value
    return point


def _with(case: Instance, name: str, values: Sequence[int]) -> Iterator[Instance]:
    changed = (case.fixed | {name: number(n)} for n in values)
    return (Instance(case.statement, fixed) for fixed in changed if allows(case.statement, fixed))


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
    # An integer's own upper bound is the furthest that it can go, and any stated one is special.
    stated = (x.numerator for x in stated_numbers(statement) if x.denominator == 1 and x > 12)
    ends = sorted({n + k for n in stated for k in (-1, 0, 1)})
    for case in instances(statement)[-1:]:
        anywhere = np.ones(case.points.grid.shape[1], dtype=bool)
        for inside in case.points.from_grid(anywhere, 2) if case.plain.variables else [{}]:
            for variable in statement.variables:
                far: Sequence[int | Fraction] = _REAL
                if variable.name in sizes:
                    far = sorted({*[end for end in ends if end < max(_SIZES)][:9], *_SIZES})
                elif variable.integer:
                    far = sorted({*ends, *_WHOLE})
                yield from (case.fixed | inside | {variable.name: number(x)} for x in far)


def _other_scales(statement: Statement, relation: str, tight: Sequence[Point]) -> Iterator[Point]:
    for case in instances(statement)[:3]:
        here = [point for point in tight if case.fixed.items() <= point.items()]
        margin = gap(case.plain, relation)
        found = chain(
            islice(Scales(case.points, margin, here).negative_points(), 6),
            islice(at_stationary_points(case.shortfall(relation), margin), 4),
            islice(beside_equality(case.points, margin, here[0]), 4) if here else (),
        )
        yield from (case.fixed | point for point in found)


def _spelled_simply(value: Expr) -> Expr:
    """A power of ten stays one, and is not written out."""
    return value if any(node.op == "pow" for node in walk(value)) else tidy(value)


def _fails(statement: Statement, relation: str, point: Point) -> bool:
    try:
        return sign_at(statement, point) not in ALLOWED_SIGNS[relation]
    except Undefined:
        return False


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
