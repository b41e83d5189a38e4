"""Structural tags: what kind of statement it is, and where equality holds.

Symmetry and homogeneity are seen from values at a few points, as a step's pattern is.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import get_args

import numpy as np

from curation.records.tags import Constraint, EqualityCase, Shape, Structure, Symmetry
from curation.records.verdicts import Point
from curation.statement.expr import (
    ONE,
    TRIGONOMETRIC,
    Expr,
    free_variables,
    operands,
    rational_value,
    substitute,
    walk,
)
from curation.statement.ground import GroundingError, Plain, ground, size_parameters
from curation.statement.model import Question, Statement
from curation.tagging.terms import NoValue, Values, alike, is_constant, letter, value_of

# A statement in n variables is looked at for this n.
_SIZE = 4
_SHAPES: tuple[tuple[Shape, frozenset[str]], ...] = (
    ("trigonometric", TRIGONOMETRIC | {"arcsin", "arccos", "arctan"}),
    ("transcendental", frozenset({"exp", "ln", "log", "factorial", "binom"})),
    ("piecewise", frozenset({"abs", "min", "max", "min_over", "max_over", "floor", "ceil"})),
    ("radical", frozenset({"root"})),
    ("rational", frozenset({"div"})),
)


def structure_of(
    question: Question, equality: Point | None, limit: Point | None, identity: bool = False
) -> Structure:
    statement = question.statement
    sizes = size_parameters(statement)
    # A given exponent or length is no variable of the inequality.
    fixed = {*sizes, *(v.name for v in statement.variables if v.given)}
    plain = _spelled_out(statement, sizes)
    names = [name for name in plain.variables if name not in fixed] if plain else []
    symmetry: Symmetry = "none"
    homogeneous, kinds = False, set[Constraint]()
    with np.errstate(all="ignore"):
        if plain and names:
            constant = {question.constant: ONE} if question.constant else {}
            sides = [substitute(side, constant) for side in (plain.left, plain.right)]
            unknowns = set(names)
            conditions = [h for h in plain.hypotheses if free_variables(h) & unknowns]
            symmetry = _symmetry(sides, conditions, names)
            homogeneous = _is_homogeneous(sides, names)
            bare = Statement(ONE, ONE, triangle=statement.triangle)
            of_triangle = _spelled_out(bare, ()) if statement.triangle else None
            implied = of_triangle.hypotheses if of_triangle else ()
            kinds = {_constraint(h, unknowns) for h in conditions if h not in implied}
        case = "identity" if identity else _equality_case(plain, equality, limit, fixed)
    if case == "point" and statement.sequences:  # The point is for n = 1.
        case = "all_equal"
    if statement.triangle:
        kinds.add("triangle")
    if any(v.integer and v.name not in fixed for v in statement.variables) or any(
        sequence.integer for sequence in statement.sequences
    ):
        kinds.add("integer")
    open_ended = any(free_variables(sequence.last) for sequence in statement.sequences)
    return Structure(
        None if open_ended or plain is None else len(names) or len(statement.variables),
        _shape(statement, {*sizes}, question.constant),
        symmetry,
        homogeneous,
        tuple(kind for kind in get_args(Constraint) if kind in kinds),
        case,
    )


def _spelled_out(statement: Statement, sizes: Sequence[str]) -> Plain | None:
    try:
        return ground(statement, dict.fromkeys(sizes, _SIZE))
    except GroundingError:
        return None


def _shape(statement: Statement, sizes: set[str], constant: str | None) -> Shape:
    def varies(expr: Expr) -> bool:
        letters = free_variables(expr) - sizes - {constant}
        return bool(letters) or any(node.op == "entry" for node in walk(expr))

    ops = set()
    written = [statement.left, statement.right, *(d.value for d in statement.definitions)]
    for node in (node for formula in written for node in walk(formula)):
        if node.op == "pow" and varies(node.args[1]):
            ops.add("exp")
        elif node.op == "pow" and varies(node.args[0]):
            exponent = rational_value(node.args[1])
            if exponent is None:
                ops.add("root" if any(n.op == "div" for n in walk(node.args[1])) else "pow")
            else:
                ops.add("root" if exponent.denominator > 1 else "div" if exponent < 0 else "pow")
        elif node.args and varies(node.args[1] if node.op == "div" else node):
            ops.add(node.op)
    return next((shape for shape, marks in _SHAPES if ops & marks), "polynomial")


def _at(expr: Expr, point: dict[str, Values]) -> Values:
    try:
        return value_of(expr, point)
    except NoValue:
        return letter("") * np.nan


def _symmetry(sides: list[Expr], conditions: list[Expr], names: list[str]) -> Symmetry:
    """Of the sides and the domain together."""

    def facts(point: dict[str, Values]) -> Iterator[tuple[str, str]]:
        for node in (node for c in conditions for node in operands(c, "and", "or")):
            gap = _at(node.args[0] - node.args[1], point)[0]
            gap = abs(gap) if node.op in ("=", "!=") else -gap if "<" in node.op else gap
            yield node.op.replace("<", ">"), f"{gap:.7g}"

    def survives(order: list[str]) -> bool:
        point = {name: letter(other) for name, other in zip(names, order, strict=True)}
        return alike(_at(measure, point), value) and set(facts(point)) == domain

    if len(names) < 2:
        return "none"
    left, right = sides
    # An identity's gap is 0, which says nothing.
    measure = left if alike(_at(left, {}), _at(right, {})) else left - right
    value, domain = _at(measure, {}), set(facts({}))
    if not survives([*names[1:], names[0]]):
        return "none"
    return "symmetric" if survives([names[1], names[0], *names[2:]]) else "cyclic"


def _is_homogeneous(sides: list[Expr], names: list[str]) -> bool:
    """Whether scaling the variables scales both sides by one power. The domain plays no part."""
    scaled = {name: letter(name) * 0.7 for name in names}
    ratios = [_at(side, scaled) / _at(side, {}) for side in sides if rational_value(side) != 0]
    return bool(ratios) and all(is_constant(r) and alike(r, ratios[0]) for r in ratios)


def _constraint(condition: Expr, names: set[str]) -> Constraint:
    if condition.op in ("or", "and", "!="):
        return "other_inequality"
    left, right = condition.args
    used = sorted(free_variables(condition) & names)
    subject, bound = (left, right) if free_variables(left) & names else (right, left)
    if condition.op != "=" and subject.op == "var":
        if len(used) == 1 and not free_variables(bound) & names:
            return "sign" if rational_value(bound) == 0 else "interval"
        if bound.op == "var":
            return "order"
    if len(used) > 1 and not free_variables(bound) & names:
        values = np.array([letter(name) for name in used])
        forms: dict[Constraint, Values] = {
            "sum": values.sum(axis=0),
            "product": values.prod(axis=0),
            "squares": (values**2).sum(axis=0),
            "pair_products": values.sum(axis=0) ** 2 - (values**2).sum(axis=0),
        }
        for kind, form in forms.items():
            if is_constant(_at(subject, {}) / form):
                return kind
    return "other_equation" if condition.op == "=" else "other_inequality"


def _equality_case(
    plain: Plain | None, equality: Point | None, limit: Point | None, fixed: set[str]
) -> EqualityCase:
    if equality is None:
        return "limit" if limit else "none"
    point = {name: _exact(value) for name, value in equality.items() if name not in fixed}
    values = list(point.values())
    if len(values) > 1 and all(alike(value, values[0]) for value in values):
        return "all_equal"
    for hypothesis in plain.hypotheses if plain else ():
        binds = hypothesis.op in ("<=", ">=") and len(free_variables(hypothesis) & set(point)) == 1
        if binds and alike(*(_at(side, point) for side in hypothesis.args)):
            return "boundary"
    return "unequal" if len(values) > 1 else "point"


def _exact(value: Expr) -> Values:
    """A root of a polynomial has no formula, but is alike to itself."""
    found = _at(value, {})
    return letter(repr(value)) if np.isnan(found).any() else found
