"""Exact points and numbers in words, for messages that a person can check by hand."""

from __future__ import annotations

import re
from itertools import islice

import sympy as sp

from curation.records.verdicts import PATH_PARAMETER, Point
from curation.statement.expr import Expr, free_variables, walk
from curation.statement.latex import latex
from curation.statement.model import Statement
from curation.verification.checker.errors import Rejected
from curation.verification.checker.exact import Valuation
from curation.verification.checker.obligations import plain_at
from curation.verification.checker.symbolic import to_sympy

SYMBOLS = {"<": "<", "<=": "≤", "=": "=", "!=": "≠", ">=": "≥", ">": ">"}
_LONGEST_EXACT, _MOST_VALUES = 48, 50
_POWER_OF_TEN = re.compile(r"\b10{20,}\b(?!\*\*)")


def value_text(value: Expr) -> str:
    """Plain text such as 1/2 or 2*sqrt(3)/3."""
    symbols = {name: sp.Symbol(name, positive=True) for name in free_variables(value)}
    if symbols and any(node.op in ("min", "max", "abs", "floor", "ceil") for node in walk(value)):
        return f"${latex(value)}$"  # these turn on signs that are not known
    if symbols:
        return str(to_sympy(value, symbols, lambda _: 1))
    return _POWER_OF_TEN.sub(lambda m: f"10**{len(m[0]) - 1}", str(Valuation({}).value(value)))


def point_text(point: Point) -> dict[str, str]:
    return {name: value_text(value) for name, value in point.items()}


def describe(value: Expr) -> str:
    """For a sentence: a root with no closed form also shows its size."""
    text = value_text(value)
    if not free_variables(value) and any(node.op == "algebraic" for node in walk(value)):
        return f"{text} ≈ {Valuation({}).value(value).evalf(8)}"
    return text


def at(point: Point) -> str:
    values = ", ".join(f"{name} = {describe(point[name])}" for name in islice(point, _MOST_VALUES))
    if len(point) > _MOST_VALUES:
        values += f" and {len(point) - _MOST_VALUES} more values"
    if any(PATH_PARAMETER in free_variables(value) for value in point.values()):
        return f"along {values.replace(PATH_PARAMETER, 'ε')} as ε falls to 0"
    return f"at {values}" if values else "as it stands"


def sides_at(statement: Statement, point: Point) -> str:
    """A phrase such as "at x = 1, where the left side is 2 and the right side is 3"."""
    try:
        plain, valuation = plain_at(statement, point), Valuation(point)
        left, right = (valuation.value(side) for side in (plain.left, plain.right))
    except Rejected:
        return at(point)
    digits = next((d for d in (6, 12, 24, 48) if str(left.evalf(d)) != str(right.evalf(d))), 6)
    left, right = (_number(side, digits) for side in (left, right))
    return f"{at(point)}, where the left side is {left} and the right side is {right}"


def _number(value: sp.Expr, digits: int) -> str:
    short = sp.count_ops(value) < 40 and all(
        max(abs(r.p), r.q).bit_length() < 160 for r in value.atoms(sp.Rational)
    )
    exact = str(value) if short else ""
    if not exact or len(exact) > _LONGEST_EXACT:
        return f"about {value.evalf(digits)}"
    return exact if value.is_Rational and len(exact) < 8 else f"{exact} ≈ {value.evalf(digits)}"
