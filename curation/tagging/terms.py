"""A formula written out in full, with the value of each of its parts at a few fixed points.

Patterns compare these values, so `2\\sqrt{a^2 b^2}` and `2ab` are alike to them. That is enough to
recognise a step. It proves nothing, and no verdict rests on it.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curation.statement.expr import Expr

Values = NDArray[np.float64]
POINTS = 3
_TOLERANCE = 1e-9

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "add": lambda *parts: reduce(np.add, parts),
    "mul": lambda *parts: reduce(np.multiply, parts),
    "min": lambda *parts: reduce(np.minimum, parts),
    "max": lambda *parts: reduce(np.maximum, parts),
    "neg": np.negative,
    "div": np.divide,
    # The points ignore the hypotheses, so a radicand may be negative at them.
    "pow": lambda x, k: np.where(k == np.rint(k), x, np.abs(x)) ** k,
    "root": lambda x, k: np.abs(x) ** (1 / k),
    "ln": np.log,
    "log": lambda x, base: np.log(x) / np.log(base),
    "cot": lambda x: 1 / np.tan(x),
    "sec": lambda x: 1 / np.cos(x),
    "csc": lambda x: 1 / np.sin(x),
    "pi": lambda: constant(np.pi),
    "e": lambda: constant(np.e),
}
_FUNCTIONS |= {
    name: getattr(np, name)
    for name in ("abs", "floor", "ceil", "exp", "sin", "cos", "tan", "arcsin", "arccos", "arctan")
}


class NoValue(Exception):
    """The formula has a part that cannot be worked out."""


@dataclass(frozen=True, slots=True, eq=False)
class Term:
    op: str
    args: tuple[Term, ...]
    value: Values


def constant(value: float) -> Values:
    return np.full(POINTS, value, dtype=np.float64)


@lru_cache(maxsize=1 << 14)
def letter(name: str) -> Values:
    """In this range 1 - a is positive, and any three letters are the sides of a triangle."""
    draw = random.Random(name)
    return np.array([draw.uniform(0.5, 0.98) for _ in range(POINTS)])


def evaluated(expr: Expr) -> Term:
    """`expr` has no sums over indices or letters. Call this with NumPy's warnings off."""
    if expr.op == "var":
        return Term("var", (), letter(expr.name))
    if expr.op == "num":
        return Term("num", (), _numeral(expr.name))
    if expr.op not in _FUNCTIONS:
        raise NoValue(expr.op)
    args = tuple(map(evaluated, expr.args))
    return Term(expr.op, args, _FUNCTIONS[expr.op](*(arg.value for arg in args)))


def value_of(expr: Expr, point: Mapping[str, Values]) -> Values:
    """As `evaluated`, without the values of the parts. A letter not in `point` has its own."""
    if expr.op == "var":
        return point[expr.name] if expr.name in point else letter(expr.name)
    if expr.op == "num":
        return _numeral(expr.name)
    if expr.op not in _FUNCTIONS:
        raise NoValue(expr.op)
    values = [value_of(arg, point) for arg in expr.args]
    if expr.op == "pow" and expr.args[1].op == "num" and expr.args[1].name.isdigit():
        return values[0] ** values[1]
    found: Values = _FUNCTIONS[expr.op](*values)
    return found


@lru_cache(maxsize=1024)
def _numeral(digits: str) -> Values:
    return constant(float(digits))


def value_with(term: Term, replaced: Mapping[Term, Values]) -> Values:
    if term in replaced:
        return replaced[term]
    values = [value_with(arg, replaced) for arg in term.args]
    if all(value is arg.value for value, arg in zip(values, term.args, strict=True)):
        return term.value
    changed: Values = _FUNCTIONS[term.op](*values)
    return changed


def parts(term: Term, depth: int = 0) -> Iterator[tuple[Term, int]]:
    """Each part, with the number of sums that it lies within."""
    yield term, depth
    for arg in term.args:
        yield from parts(arg, depth + (term.op == "add"))


def factors(term: Term, power: float = 1) -> Iterator[tuple[Term, float]]:
    """Bases and their exponents, through products, quotients, and constant powers and roots."""
    if term.op == "mul":
        for arg in term.args:
            yield from factors(arg, power)
    elif term.op == "div":
        yield from factors(term.args[0], power)
        yield from factors(term.args[1], -power)
    elif term.op in ("pow", "root") and is_constant(k := term.args[1].value) and k[0]:
        yield from factors(term.args[0], power * float(k[0] if term.op == "pow" else 1 / k[0]))
    else:
        yield term, power


def summands(term: Term) -> Sequence[Term]:
    """The terms of a sum with no minus sign in it. Anything else has none."""
    return term.args if term.op == "add" and all(a.op != "neg" for a in term.args) else ()


def alike(first: Values, second: Values) -> bool:
    for x, y in zip(first.tolist(), second.tolist(), strict=True):
        if not abs(x - y) <= _TOLERANCE * min(abs(x), abs(y)) < np.inf:
            return False
    return True


def is_constant(values: Values) -> bool:
    return alike(values, values[::-1]) and alike(values[:1], values[1:2])


def is_positive_multiple(first: Values, second: Values) -> bool:
    ratio = first / second
    return bool(ratio[0] > 0) and is_constant(ratio)
