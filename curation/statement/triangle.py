"""What the words of triangle geometry mean, as formulas in the sides or the angles."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from curation.statement.expr import (
    PI,
    ZERO,
    Expr,
    RelationOp,
    call,
    compare,
    number,
    sqrt,
    total,
    var,
)
from curation.statement.model import Measure, Triangle

T = TypeVar("T")
_CORNERS: dict[str, RelationOp] = {"acute": "<", "non_obtuse": "<=", "right": "=", "obtuse": ">"}
_TWO = number(2)


def spell_out(triangle: Triangle) -> tuple[tuple[str, ...], list[Expr], dict[str, Expr]]:
    """The triangle's unknowns, the conditions on them, and a formula for each other letter."""
    if not triangle.sides:
        angles = [var(name) for name in triangle.angles]
        conditions = [compare(angle, ">", 0) for angle in angles]
        conditions.append(compare(total(angles), "=", PI))
        conditions += _shape(triangle, [(angle, PI / 2) for angle in angles])
        return triangle.angles, conditions, {}

    sides = [var(name) for name in triangle.sides]
    turns = rotations(sides)
    conditions = [compare(side, ">", ZERO) for side in sides]
    conditions += [compare(b + c, ">", a) for a, b, c in turns]
    conditions += _shape(triangle, [(a**2, b**2 + c**2) for a, b, c in turns])
    letters = {name: angle(*turns[k]) for k, name in enumerate(triangle.angles)}
    letters |= {m.name: _measure(m, *turns[m.side]) for m in triangle.measures}
    return triangle.sides, conditions, letters


def rotations(items: Sequence[T]) -> list[tuple[T, ...]]:
    return [(*items[k:], *items[:k]) for k in range(len(items))]


def angle(a: Expr, b: Expr, c: Expr) -> Expr:
    """The angle that faces side a."""
    return call("arccos", (b**2 + c**2 - a**2) / (_TWO * b * c))


def _shape(triangle: Triangle, corners: list[tuple[Expr, Expr]]) -> list[Expr]:
    """Each corner is a pair whose first member is the smaller where the angle is acute."""
    if triangle.shape == "any":
        return []
    relation = _CORNERS[triangle.shape]
    conditions = [compare(small, relation, large) for small, large in corners]
    return conditions if "<" in relation else [call("or", *conditions)]


def _measure(measure: Measure, a: Expr, b: Expr, c: Expr) -> Expr:
    perimeter = total([a, b, c])
    area = sqrt(perimeter * (b + c - a) * (c + a - b) * (a + b - c)) / 4
    return {
        "perimeter": perimeter,
        "semiperimeter": perimeter / 2,
        "area": area,
        "circumradius": a * b * c / (number(4) * area),
        "inradius": _TWO * area / perimeter,
        "median": sqrt(_TWO * b**2 + _TWO * c**2 - a**2) / 2,
        "altitude": _TWO * area / a,
        "bisector": sqrt(b * c * perimeter * (b + c - a)) / (b + c),
        "exradius": _TWO * area / (b + c - a),
    }[measure.role]
