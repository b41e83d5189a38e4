"""Interval arithmetic on floats, with every inexact result rounded outwards. Ends may be infinite.

An interval holds the formula's value at each point of the box where the formula is defined.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce

from flint import arb, ctx

from curation.statement.expr import Expr, call, free_variables, rational_value, var
from curation.verification.checker.algebra import exponent_of
from curation.verification.checker.balls import ball

Interval = tuple[float, float]
Box = Sequence[Interval]
EVERYTHING = (-math.inf, math.inf)


def _down(x: float) -> float:
    return math.nextafter(x, -math.inf)


def _up(x: float) -> float:
    return math.nextafter(x, math.inf)


def enclosing(value: Fraction) -> Interval:
    near = float(value)
    return (near, near) if Fraction(near) == value else (_down(near), _up(near))


def _add(a: Interval, b: Interval) -> Interval:
    # A sum of floats that comes out as 0 is exactly 0.
    low, high = a[0] + b[0], a[1] + b[1]
    return low and _down(low), high and _up(high)


def _multiply(a: Interval, b: Interval) -> Interval:
    if a[0] >= 0 and b[0] >= 0:
        return max(_down(a[0] * b[0]), 0.0), a[1] and b[1] and _up(a[1] * b[1])
    pairs = [(x, y) for x in a for y in b]
    return (
        min(x and y and _down(x * y) for x, y in pairs),
        max(x and y and _up(x * y) for x, y in pairs),
    )


def _negate(a: Interval) -> Interval:
    return -a[1], -a[0]


def _invert(a: Interval) -> Interval:
    if a[0] >= 0 and a[1] > 0:
        return max(_down(1 / a[1]), 0.0), _up(1 / a[0]) if a[0] else math.inf
    return _negate(_invert(_negate(a))) if a[0] < 0 and a[1] <= 0 else EVERYTHING


def _absolute(a: Interval) -> Interval:
    return max(a[0], -a[1], 0.0), max(-a[0], a[1])


def _through_balls(formula: Expr, a: Interval) -> Interval:
    """`formula`, of x, over the interval."""
    with ctx.workprec(64):
        value = ball(formula, {"x": arb(a[0]).union(arb(a[1]))})
        if not value.is_finite():
            return EVERYTHING
        return _down(float(value.lower())), _up(float(value.upper()))


def _rising(formula: Expr, a: Interval) -> Interval:
    return _through_balls(formula, (a[0], a[0]))[0], _through_balls(formula, (a[1], a[1]))[1]


def _power(a: Interval, exponent: Fraction) -> Interval:
    if exponent < 0:
        return _invert(_power(a, -exponent))
    if exponent.denominator % 2 == 0:
        a = (max(a[0], 0.0), max(a[1], 0.0))
    if exponent.denominator == 2:
        a = (max(_down(math.sqrt(a[0])), 0.0), _up(math.sqrt(a[1])))
    elif exponent.denominator > 2:
        low, high = _rising(call("root", var("x"), exponent.denominator), a)
        a = (max(low, 0.0) if a[0] >= 0 else low, high)
    if exponent.numerator % 2 == 0:
        a = _absolute(a)
    return reduce(_multiply, [a] * exponent.numerator, (1.0, 1.0)) if exponent.numerator != 1 else a


def compile_intervals(expr: Expr, names: Sequence[str]) -> Callable[[Box], Interval]:
    op = expr.op
    if op == "var":
        position = names.index(expr.name)
        return lambda box: box[position]
    if not free_variables(expr):
        value = rational_value(expr)
        fixed = _through_balls(expr, (0.0, 0.0)) if value is None else enclosing(value)
        return lambda box: fixed
    first, *rest = parts = [compile_intervals(arg, names) for arg in expr.args]
    if op in ("add", "mul"):
        join = _add if op == "add" else _multiply
        return lambda box: reduce(join, [part(box) for part in parts])
    if op in ("min", "max"):
        pick = min if op == "min" else max
        return lambda box: (pick(p(box)[0] for p in parts), pick(p(box)[1] for p in parts))
    if op == "div":
        return lambda box: _multiply(first(box), _invert(rest[0](box)))
    if op in ("neg", "abs"):
        unary = _negate if op == "neg" else _absolute
        return lambda box: unary(first(box))
    if op in ("pow", "root") and (exponent := exponent_of(expr)) and abs(exponent.numerator) < 200:
        return lambda box: _power(first(box), exponent)
    if op == "pow":
        through_logs = compile_intervals(
            call("exp", expr.args[1] * call("ln", expr.args[0])), names
        )
        return lambda box: through_logs(box) if first(box)[0] > 0 else EVERYTHING
    if op in ("exp", "ln", "arctan"):
        return lambda box: _rising(call(op, var("x")), first(box))
    if op in ("sin", "cos", "tan", "cot", "sec", "csc"):
        return lambda box: _through_balls(call(op, var("x")), first(box))
    return lambda box: EVERYTHING
