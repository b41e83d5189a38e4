"""Formulas without needless zeros and ones, and derivatives."""

from __future__ import annotations

from curation.statement.expr import (
    ONE,
    ZERO,
    Expr,
    call,
    free_variables,
    number,
    product,
    rational_value,
    sqrt,
    total,
)
from curation.verification.checker.errors import Rejected


def plus(*terms: Expr) -> Expr:
    return total(term for term in terms if term != ZERO)


def times(*factors: Expr) -> Expr:
    return product(factor for factor in factors if factor != ONE)


def over(top: Expr, bottom: Expr) -> Expr:
    return top if bottom == ONE else top / bottom


def raised(base: Expr, exponent: Expr) -> Expr:
    return base if exponent == ONE else base**exponent


def root(radicand: Expr, index: Expr) -> Expr:
    return radicand if index == ONE else call("root", radicand, index)


def derivative(expr: Expr, name: str) -> Expr:
    """Where this and the formula are both defined, the formula is differentiable.

    That is why nothing cancels here. Any formula that has one is continuous where it is defined.
    """
    if name not in free_variables(expr):
        return ZERO
    if expr.op == "var":
        return ONE
    if expr.op not in _SMOOTH:
        raise Rejected(f"{expr.op} may have no derivative")
    u, *others = expr.args
    du, *rest = slopes = [derivative(arg, name) for arg in expr.args]
    match expr.op:
        case "add":
            return plus(*slopes)
        case "neg":
            return -du
        case "mul":
            moving = ((k, slope) for k, slope in enumerate(slopes) if slope != ZERO)
            return plus(*(times(d, *expr.args[:k], *expr.args[k + 1 :]) for k, d in moving))
        case "div":
            above = ZERO if du == ZERO else du / others[0]
            return plus(above, ZERO if rest[0] == ZERO else -times(u, rest[0]) / others[0] ** 2)
        case "log":
            return derivative(call("ln", u) / call("ln", others[0]), name)
        case "pow" | "root":
            exponent = others[0] if expr.op == "pow" else ONE / others[0]
            if rest[0] != ZERO:
                return times(expr, derivative(exponent * call("ln", u), name))
            value = rational_value(exponent)
            return times(
                exponent, raised(u, exponent - 1 if value is None else number(value - 1)), du
            )
    sine, cosine = call("sin", u), call("cos", u)
    outer = {"exp": expr, "ln": ONE / u, "sin": cosine, "cos": -sine, "arctan": ONE / (u**2 + 1)}
    outer |= {"tan": ONE / cosine**2, "cot": -ONE / sine**2}
    outer |= {"sec": sine / cosine**2, "csc": -cosine / sine**2}
    outer |= {"arcsin": ONE / sqrt(ONE - u**2), "arccos": -ONE / sqrt(ONE - u**2)}
    return times(outer[expr.op], du)


_SMOOTH = frozenset(
    {"add", "neg", "mul", "div", "pow", "root", "exp", "ln", "log"}
    | {"sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan"}
)
