"""Constants that a problem setter might have written in place of a given one.

A changed constant must not look changed. So it stays near the old one, and keeps its form and its
number of digits where it can: 3/2 becomes 4/3 or 5/3, 27 becomes 25 or 32, and 2√3 becomes 2√2.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from curation.deriving.constants import under_one_root
from curation.statement.expr import (
    ONE,
    RANGED,
    Expr,
    free_variables,
    number,
    rational_value,
    substitute,
    walk,
)
from curation.statement.fingerprint import digest
from curation.statement.latex import latex
from curation.verification.checker.errors import Rejected
from curation.verification.judging.parameters import simplified
from curation.verification.search.constants import tidy
from curation.verification.search.program import to_float

# Products of 2, 3 and 5, as most constants in problems are.
_ROUND = sorted(2**i * 3**j * 5**k for i in range(14) for j in range(9) for k in range(6))
_SMALL_DENOMINATORS = (1, 2, 3, 4, 5, 6, 8)
_SCALES = tuple(map(Fraction, ("2", "1/2", "3/2", "2/3", "3/4", "4/3")))
# A constant that depends on n is compared at these n.
_SIZES = (3, 4, 7)


def nearby(constant: Expr, upward: bool, seed: str) -> list[Expr]:
    """Values on one side of `constant`, the most natural first. `seed` varies the choice."""
    old = _values(constant)
    ranked: dict[tuple[float, ...], tuple[float, Expr]] = {}
    for other in _proposals(constant) if old else ():
        new = _values(other)
        gaps = [
            (y - x if upward else x - y) / (abs(x) or 1) for x, y in zip(old, new, strict=False)
        ]
        if gaps and min(gaps) > 1e-9:
            chance = int(digest(seed, latex(other))[:4], 16) / 16**4
            cost = round(_oddness(constant, other, old[-1], new[-1]) + 0.5 * chance, 6)
            key = tuple(float(f"{y:.10g}") for y in new)
            if key not in ranked or cost < ranked[key][0]:
                ranked[key] = cost, other
    return [other for _, other in sorted(ranked.values(), key=lambda pair: pair[0])]


def nearest(constant: Expr, others: list[Expr]) -> list[Expr]:
    """The same values, the closest first."""
    return sorted(others, key=lambda other: abs(_values(other)[-1] - _values(constant)[-1]))


def _values(constant: Expr) -> list[float]:
    if any(node.op in RANGED for node in walk(constant)):
        return []  # A sum up to n has no natural neighbour.
    names = free_variables(constant)
    try:
        values = [
            to_float(substitute(constant, dict.fromkeys(names, number(size))))
            for size in (_SIZES if names else _SIZES[:1])
        ]
    except (Rejected, ArithmeticError, ValueError):
        return []
    return values if all(map(math.isfinite, values)) else []


def _proposals(constant: Expr) -> Iterator[Expr]:
    if (value := rational_value(constant)) is not None:
        yield from map(number, _rationals(value))
        return
    varies = bool(free_variables(constant))
    spelled = simplified if varies else tidy
    changed = [*_one_number_changed(constant), *(number(scale) * constant for scale in _SCALES)]
    for other in changed:
        with suppress(Rejected, ArithmeticError):
            yield under_one_root(spelled(other))
    if varies and constant.op != "add":
        yield from (constant + ONE, constant - ONE)
    if not varies:
        yield from map(number, _rationals(Fraction(_values(constant)[0]).limit_denominator(4)))


def _rationals(value: Fraction) -> set[Fraction]:
    if value == 0:
        return {sign * size for sign in (1, -1) for size in (Fraction(1), Fraction(1, 2))}
    size = abs(value)
    found = set()
    for below in {*_SMALL_DENOMINATORS, size.denominator, *_around(Fraction(size.denominator))}:
        found |= {Fraction(above, below) for above in _around(size * below)}
    if size.denominator == 1:
        found |= {size + 1, size - 1} - {0}
    return {other if value > 0 else -other for other in found}


def _around(size: Fraction) -> list[int]:
    """The nearest round numbers on each side."""
    above = bisect_right(_ROUND, math.floor(size))
    return _ROUND[max(0, above - 3) : above + 2]


def _one_number_changed(expr: Expr) -> Iterator[Expr]:
    """Exponents and the indices of roots stay."""
    if expr.op == "num" and expr.name.isdigit():
        yield from (number(k) for step in (1, -1) if (k := int(expr.name) + step) > 0)
    for k, arg in enumerate(expr.args[:1] if expr.op in ("pow", "root") else expr.args):
        for other in _one_number_changed(arg):
            yield expr.with_args((*expr.args[:k], other, *expr.args[k + 1 :]))


def _oddness(old: Expr, new: Expr, x: float, y: float) -> float:
    distance = abs(math.log(y / x)) if x * y > 0 else 2.0
    numbers = [[node.name for node in walk(e) if node.op == "num"] for e in (old, new)]
    digits = [len("".join(names)) for names in numbers]
    form = [sorted(node.op for node in walk(e)) for e in (old, new)]
    rough = sum(not name.isdigit() or int(name) not in _ROUND for name in numbers[1])
    return (
        1.3 * distance
        + 0.6 * abs(digits[0] - digits[1])
        + 0.7 * (form[0] != form[1])
        + 0.6 * rough
        + 0.2 * sum(math.log(float(name) or 1) for name in numbers[1])
    )
