"""Exact values and signs at a point."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache

import sympy as sp
from flint import ctx

from curation.statement.expr import Expr, is_met, rational_value
from curation.verification.checker.balls import ball, ball_sign, root_data
from curation.verification.checker.errors import Rejected, Undefined, require
from curation.verification.checker.symbolic import Sign, from_sympy, to_sympy

Signs = frozenset[int]
ALLOWED_SIGNS: dict[str, Signs] = {
    "<": frozenset({-1}),
    "<=": frozenset({-1, 0}),
    "=": frozenset({0}),
    "!=": frozenset({-1, 1}),
    ">=": frozenset({0, 1}),
    ">": frozenset({1}),
}
_MOST_BITS = 1 << 21


@lru_cache(maxsize=4096)
def sign(value: sp.Expr) -> int:
    """The sign of a real number. Raises Rejected where it cannot be settled."""
    if value.is_Rational:
        return int(sp.sign(value))
    expr = from_sympy(value)
    for bits in (128, 2048):
        with ctx.workprec(bits):
            if (side := ball_sign(ball(expr))) is not None:
                return side
    if (gap := _zero_gap_bits(expr)) is not None and gap < _MOST_BITS:
        with ctx.workprec(2 * gap + 4096):
            enclosure = ball(expr)
            if abs(enclosure) * 2**gap < 1:
                return 0
            if (side := ball_sign(enclosure)) is not None:
                return side
    elif sp.expand(value) == 0 or sp.simplify(sp.expand_trig(value)) == 0:
        return 0
    raise Rejected("cannot tell whether a number is zero")


def _zero_gap_bits(expr: Expr) -> int | None:
    """An algebraic number of this shape is 0 if it is smaller than 2 to the minus this.

    The number is U / L for algebraic integers whose conjugates are at most 2^u and 2^l in size.
    The product of U's D conjugates is an integer, so U = 0 or |U| >= 2^(-u (D - 1)).
    """
    degrees: dict[Expr, int] = {}

    def heights(node: Expr) -> tuple[int, int]:
        if (value := rational_value(node)) is not None:
            return value.numerator.bit_length(), value.denominator.bit_length()
        if node.op == "algebraic":
            coefficients = root_data(node)[1]
            degrees[node] = len(coefficients) - 1
            return max(map(int.bit_length, coefficients)) + 1, coefficients[-1].bit_length()
        require(node.op in ("neg", "add", "mul", "div", "pow", "root"), "not algebraic")
        (top, bottom), *rest = map(heights, node.args)
        if node.op in ("pow", "root"):
            k = rational_value(node.args[1]) or 0
            require(k > 0 and k.denominator == 1, "not algebraic")
            if node.op == "pow":
                return top * int(k), bottom * int(k)
            degrees[node] = int(k)
            return (top + bottom * (int(k) - 1)) // int(k) + 1, bottom
        for u, v in rest:
            if node.op == "add":
                top, bottom = max(top + v, bottom + u) + 1, bottom + v
            else:
                top, bottom = (top + u, bottom + v) if node.op == "mul" else (top + v, bottom + u)
        return top, bottom

    try:
        top, bottom = heights(expr)
    except Rejected:
        return None
    return top * (math.prod(degrees.values()) - 1) + bottom


class Valuation:
    """The unknowns at one exact point."""

    def __init__(
        self,
        point: Mapping[str, Expr],
        symbols: Mapping[str, sp.Expr] | None = None,
        signs: Sign = sign,
    ) -> None:
        self._signs = signs
        self.values = {name: to_sympy(v, symbols or {}, signs) for name, v in point.items()}

    def value(self, expr: Expr) -> sp.Expr:
        return to_sympy(expr, self.values, self._signs)

    def sign(self, expr: Expr) -> int:
        return self._signs(self.value(expr))

    def holds(self, condition: Expr) -> bool:
        """A comparison with an undefined side does not hold."""
        return is_met(condition, self._compares)

    def _compares(self, condition: Expr) -> bool:
        try:
            return self.sign(condition.args[0] - condition.args[1]) in ALLOWED_SIGNS[condition.op]
        except Undefined:
            return False

    def require_inside(
        self, variables: Iterable[str], integers: Iterable[str], hypotheses: Iterable[Expr]
    ) -> None:
        require(self.values.keys() >= set(variables), "a variable has no value")
        require(all(self.values[name].is_Integer for name in integers), "a value is not whole")
        require(all(map(self.holds, hypotheses)), "a hypothesis fails at the point")


def constant_sign(expr: Expr) -> int:
    return Valuation({}).sign(expr)
