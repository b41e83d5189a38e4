"""What can be seen from a formula's tree alone."""

from __future__ import annotations

import re
from fractions import Fraction

from curation.statement.expr import RANGED, Expr, Op, not_plain, rational_value, walk
from curation.verification.checker.algebra import exponent_of
from curation.verification.checker.errors import Rejected, require

_ALGEBRAIC = frozenset({"num", "var", "add", "neg", "mul", "div", "abs", "min", "max"})
_INDEXED = {"entry": 1} | dict.fromkeys(RANGED, 3)


def require_well_formed(expr: Expr, indexed: bool = False) -> None:
    """With `indexed`, it may hold entries of sequences, and sums and the like over a range."""
    for node in walk(expr):
        if indexed and node.op in _INDEXED:
            require(len(node.args) == _INDEXED[node.op] and node.name, "a bad formula")
            continue
        require(_takes(node.op, len(node.args)), "a bad formula")
        require(node.op != "num" or re.fullmatch(r"\d+(\.\d+)?", node.name), "a bad number")
        if node.op == "algebraic":
            values = [rational_value(arg) for arg in node.args]
            require(all(v is not None and v.denominator == 1 for v in values), "a bad root")


def _takes(op: Op, arguments: int) -> bool:
    match op:
        case "num" | "var" | "pi" | "e":
            return arguments == 0
        case "neg" | "abs" | "floor" | "ceil" | "factorial" | "exp" | "ln":
            return arguments == 1
        case "sin" | "cos" | "tan" | "cot" | "sec" | "csc" | "arcsin" | "arccos" | "arctan":
            return arguments == 1
        case "div" | "pow" | "root" | "log" | "binom":
            return arguments == 2
        case "add" | "mul" | "min" | "max" | "algebraic":
            return arguments >= 2
        case _:
            raise not_plain(op, Rejected)


def is_algebraic(expr: Expr) -> bool:
    """Made of arithmetic, roots and absolute values alone, and so continuous where defined."""
    return all(
        node.op in _ALGEBRAIC or (node.op in ("pow", "root") and exponent_of(node) is not None)
        for node in walk(expr)
    )


def degree(expr: Expr) -> Fraction | None:
    """d such that scaling all variables by t > 0 scales the formula by t^d, if plainly so.

    For a comparison, that of its two sides.
    """
    if expr.op == "var":
        return Fraction(1)
    if expr.op in ("add", "min", "max", "neg", "abs", "<", "<=", "=", "!=", ">=", ">"):
        degrees = {degree(arg) for arg in expr.args if rational_value(arg) != 0} or {Fraction(0)}
        return degrees.pop() if len(degrees) == 1 else None
    parts = []
    for arg in expr.args:
        if (part := degree(arg)) is None:
            return None
        parts.append(part)
    if expr.op == "mul":
        return sum(parts, Fraction(0))
    if expr.op == "div":
        return parts[0] - parts[1]
    if expr.op in ("pow", "root") and (exponent := exponent_of(expr)) is not None:
        return parts[0] * exponent
    return None if any(parts) else Fraction(0)
