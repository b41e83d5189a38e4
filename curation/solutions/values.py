"""Comparisons of numbers, by exact fractions or rigorous balls. What they cannot decide stands."""

from __future__ import annotations

import threading
from fractions import Fraction

from flint import arb, ctx

from curation.statement.expr import Expr, rational_value, rewrite, var
from curation.verification.checker.balls import as_fmpq, ball, ball_sign

SIGNS = {"<": {-1}, "<=": {-1, 0}, "=": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
_BITS = 192
_LONGEST_FRACTION_BITS = 64
_MOST_DIGITS = 10_000
# FLINT has one precision for the whole process.
PRECISION = threading.Lock()


def fraction(term: Expr) -> Fraction | None:
    """None for an irrational value, or one too long to work out."""
    return rational_value(term) if _digits(term) <= _MOST_DIGITS else None


def _digits(term: Expr) -> int:
    """Roughly how long the numbers get, found without computing any long one."""
    sizes = [_digits(arg) for arg in term.args] or [len(term.name) or 1]
    if term.op == "pow" and sum(sizes) <= _MOST_DIGITS:
        exponent = rational_value(term.args[1]) or 1
        return sizes[0] * min(abs(exponent.numerator), _MOST_DIGITS) + sizes[1]
    return sum(sizes)


def sign(term: Expr) -> int | None:
    """None where the value is undefined, too long to work out, or too near 0 to tell."""
    if _digits(term) > _MOST_DIGITS:
        return None
    if (value := rational_value(term)) is not None:
        return (value > 0) - (value < 0)
    with PRECISION, ctx.workprec(_BITS):
        return ball_sign(ball(term))


def is_false(left: Expr, relation: str, right: Expr) -> bool:
    """Whether it is false even if its decimals were rounded or cut short."""
    side = sign(left - right)
    if side is None or side in SIGNS[relation]:
        return False
    with PRECISION, ctx.workprec(_BITS):
        decimals: dict[str, arb] = {}
        gap = _blurred(left, decimals) - _blurred(right, decimals)
        return not decimals or ball_sign(ball(gap, decimals)) == side != 0


def _blurred(term: Expr, decimals: dict[str, arb]) -> Expr:
    """Each decimal that may be rounded becomes a ball, just under one last place in radius."""
    alone = term.op == "num" or (term.op == "neg" and term.args[0].op == "num")

    def blur(node: Expr) -> Expr:
        places = len(node.name.partition(".")[2]) if node.op == "num" else 0
        if places < (1 if alone else 2):  # An operand such as 0.5 is meant exactly.
            return node
        radius = Fraction(999_999, 10 ** (places + 6))
        decimals[node.name] = arb(as_fmpq(Fraction(node.name)), as_fmpq(radius))
        return var(node.name)

    return rewrite(term, blur)


def value_text(term: Expr) -> str:
    value = rational_value(term)
    if value is not None:
        bits = max(value.numerator.bit_length(), value.denominator.bit_length())
        if bits <= _LONGEST_FRACTION_BITS:
            return str(value)
    with PRECISION, ctx.workprec(_BITS):
        enclosure = ball(term)
        whole = enclosure.unique_fmpz() if enclosure.is_exact() and abs(enclosure) < 1e18 else None
        return f"about {enclosure.str(10, radius=False)}" if whole is None else str(whole)
