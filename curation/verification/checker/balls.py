"""Formulas evaluated in ball arithmetic: the true value always lies inside the result."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache, reduce

from flint import arb, ctx, fmpq, fmpz_poly

from curation.statement.expr import Expr, not_plain, rational_value


def as_fmpq(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def as_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def ball_sign(value: arb) -> int | None:
    return 1 if value > 0 else -1 if value < 0 else 0 if value.is_zero() else None


def ball(expr: Expr, values: Mapping[str, arb] | None = None) -> arb:
    """At FLINT's current precision. The result is not finite where the value may not exist."""
    values = values or {}
    op = expr.op
    if op == "var":
        return values[expr.name]
    if op == "num":
        return arb(as_fmpq(Fraction(expr.name)) if "." in expr.name else int(expr.name))
    if op == "algebraic":
        return _real_root(expr, ctx.prec)
    if op in ("pi", "e"):
        return arb.pi() if op == "pi" else arb.const_e()
    first, *rest = parts = [ball(arg, values) for arg in expr.args]
    if not all(part.is_finite() for part in parts):
        return arb.nan()
    match op:
        case "add":
            return sum(rest, first)
        case "mul":
            return reduce(arb.__mul__, parts)
        case "neg":
            return -first
        case "div":
            return first / rest[0]
        case "abs":
            return abs(first)
        case "min" | "max":
            return reduce(getattr(arb, op), parts)
        case "pow":
            return _power(first, rest[0], rational_value(expr.args[1]))
        case "root":
            index = rational_value(expr.args[1])
            return _power(first, 1 / rest[0], 1 / index if index else None)
        case "log":
            return first.log() / rest[0].log()
        case "factorial":
            return (first + 1).gamma()
        case "binom":
            return (first - rest[0] + 1).rising(rest[0]) * (rest[0] + 1).rgamma()
        case "sin" | "cos" | "tan" | "cot" | "sec" | "csc" | "exp" | "floor" | "ceil":
            return getattr(first, op)()
        case "arcsin" | "arccos" | "arctan":
            return getattr(first, op.replace("arc", "a"))()
        case "ln":
            return first.log()
        case _:
            raise not_plain(op)


def _power(base: arb, exponent: arb, exact: Fraction | None) -> arb:
    if exact == 0:
        return arb(1)
    if base.is_zero():
        return base if exponent > 0 else arb.nan()
    if exact is None:
        return base**exponent
    if exact.denominator > 1:
        odd_root_of_negative = exact.denominator % 2 and base < 0
        size = -base if odd_root_of_negative else base
        if not size > 0:
            return arb.nan()
        root = (
            size.root(exact.denominator)
            if exact.denominator < 1 << 30
            else size ** arb(fmpq(1, exact.denominator))
        )
        base = -root if odd_root_of_negative else root
    if base.contains(0) and exact > 0:  # FLINT's power gives up on these
        return arb(0, base.abs_upper() ** exact.numerator)
    return base**exact.numerator


def root_data(expr: Expr) -> tuple[int, list[int]]:
    """Which root of which polynomial an `algebraic` node means."""
    index, *coefficients = (int(rational_value(arg) or 0) for arg in expr.args)
    return index, coefficients


@lru_cache(maxsize=256)
def _real_root(expr: Expr, _precision: int) -> arb:
    index, coefficients = root_data(expr)
    roots = [z.real for z, _ in fmpz_poly(coefficients).complex_roots() if z.imag.is_zero()]
    return sorted(roots, key=arb.mid)[index] if 0 <= index < len(roots) else arb.nan()
