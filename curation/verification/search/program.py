"""Formulas compiled for evaluation on many points at once, or on one point to many digits."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, cast

import numpy as np
from flint import arb, ctx
from numpy.typing import NDArray

from curation.statement.expr import Expr, Op, not_plain, var
from curation.verification.checker.algebra import exponent_of
from curation.verification.checker.balls import ball

Floats = NDArray[np.float64]
_ROUNDING = 2.3e-16


def _gamma(x: Floats) -> Any:
    from scipy.special import gamma  # slow to import, and seldom needed

    return gamma(x)


def on_arrays(op: Op) -> Callable[..., Any]:
    match op:
        case "add" | "mul" | "min" | "max":
            join = {"add": np.add, "mul": np.multiply, "min": np.minimum, "max": np.maximum}[op]
            return lambda *parts: reduce(join, parts)
        case "neg":
            return np.negative
        case "div":
            return np.divide
        case "pow":
            return np.power
        case "root":
            return lambda x, k: np.power(x, 1 / k)
        case "ln":
            return np.log
        case "log":
            return lambda x, base: np.log(x) / np.log(base)
        case "cot" | "sec" | "csc":
            inverse = {"cot": np.tan, "sec": np.cos, "csc": np.sin}[op]
            return lambda x: 1 / inverse(x)
        case "factorial":
            return lambda x: _gamma(x + 1)
        case "binom":
            return lambda n, k: _gamma(n + 1) / _gamma(k + 1) / _gamma(n - k + 1)
        case "abs" | "floor" | "ceil" | "exp" | "sin" | "cos" | "tan":
            return cast(np.ufunc, getattr(np, op))
        case "arcsin" | "arccos" | "arctan":
            return cast(np.ufunc, getattr(np, op))
        case "num" | "var" | "pi" | "e" | "algebraic":
            raise ValueError(f"{op} does not vary with its arguments")
        case _:
            raise not_plain(op)


def rational_power(exponent: Fraction) -> Callable[..., Any]:
    power = float(exponent)
    if exponent.denominator == 1 or exponent.denominator % 2 == 0:
        return lambda x, _: x**power
    if exponent.numerator % 2:
        return lambda x, _: np.sign(x) * np.abs(x) ** power
    return lambda x, _: np.abs(x) ** power


def to_float(constant: Expr) -> float:
    with ctx.workprec(256):
        return float(ball(constant).mid())


class Program:
    """Each distinct subformula is computed once. Points are columns; undefined values are NaN."""

    def __init__(self, formulas: Sequence[Expr], names: Sequence[str]) -> None:
        self._size = len(names)
        # (formula, its arguments' slots, its function on arrays or else its fixed value)
        self._steps: list[tuple[Expr, tuple[int, ...], Any]] = []
        self._slots: dict[object, int] = {("var", n, ()): k for k, n in enumerate(names)}
        self._fixed: set[int] = set()
        self._seen: dict[int, int] = {}
        self._formulas = tuple(formulas)  # keeps the ids in `_seen` alive
        self._outputs = [self._compile(formula) for formula in formulas]

    def _compile(self, expr: Expr) -> int:
        if id(expr) in self._seen:
            return self._seen[id(expr)]
        slots = tuple(map(self._compile, expr.args))
        key = (expr.op, expr.name, slots)
        if key not in self._slots:
            if expr.op == "var":
                raise KeyError(expr.name)
            self._slots[key] = self._size + len(self._steps)
            if self._fixed.issuperset(slots):
                self._fixed.add(self._slots[key])
                self._steps.append((expr, (), np.float64(to_float(expr))))
            else:
                exponent = exponent_of(expr) if expr.op in ("pow", "root") else None
                function = on_arrays(expr.op) if exponent is None else rational_power(exponent)
                # For `ball`: the same operation on stand-ins, which are named by their slots.
                stand_ins = [var(str(slot)) for slot in slots]
                stand_ins[1:] = stand_ins[1:] if exponent is None else expr.args[1:]
                self._steps.append((expr.with_args(stand_ins), slots, function))
        self._seen[id(expr)] = self._slots[key]
        return self._slots[key]

    def values(self, points: Floats) -> Floats:
        values = list(points)
        with np.errstate(all="ignore"):
            for _, slots, step in self._steps:
                values.append(step(*[values[k] for k in slots]) if slots else step)
        return self._collect(values, points)

    def values_and_errors(
        self, points: Floats, blur: Floats | float = 0.0
    ) -> tuple[Floats, Floats]:
        """With an estimate of the rounding error, for inputs that may be off by `blur`."""
        values, errors = list(points), list(np.abs(points) * _ROUNDING + blur)
        with np.errstate(all="ignore"):
            for expr, slots, step in self._steps:
                args, slips = [values[k] for k in slots], [errors[k] for k in slots]
                value = step(*args) if slots else step
                values.append(value)
                errors.append(_error(expr.op, step, value, args, slips) + np.abs(value) * _ROUNDING)
        return self._collect(values, points), self._collect(errors, points)

    def _collect(self, values: list[Any], points: Floats) -> Floats:
        result = np.empty((len(self._outputs), points.shape[1]))
        for row, slot in enumerate(self._outputs):
            result[row] = values[slot]
        return result

    def balls(self, point: Sequence[arb]) -> list[arb]:
        """At FLINT's current precision."""
        values = {str(k): value for k, value in enumerate(point)}
        for slot, (expr, _, _) in enumerate(self._steps, self._size):
            values[str(slot)] = ball(expr, values)
        return [values[str(slot)] for slot in self._outputs]


def _error(op: Op, function: Any, value: Any, args: list[Any], slips: list[Any]) -> Any:
    if not args:
        return 0.0
    if op in ("add", "neg", "abs", "min", "max"):
        return reduce(np.add, slips)
    if op == "mul":
        size, slip = np.abs(args[0]), slips[0]
        for arg, other in zip(args[1:], slips[1:], strict=True):
            factor = np.abs(arg)
            size, slip = size * factor, size * other + slip * (factor + other)
        return slip
    if op == "div":
        return (slips[0] + np.abs(value) * slips[1]) / np.maximum(np.abs(args[1]) - slips[1], 0)
    if op in ("floor", "ceil"):
        return function(args[0] + slips[0]) - function(args[0] - slips[0])
    moved = (arg + slip for arg, slip in zip(args, slips, strict=True))
    return 2 * np.abs(function(*moved) - value)
