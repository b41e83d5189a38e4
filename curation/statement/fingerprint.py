"""Keys that are equal when two formulas or statements are the same mathematics.

Formulas are evaluated modulo a large prime, at points derived from the variables' names. That
sees through reordering and expansion, and involves no floats. A root, logarithm or other
function is a hash of its arguments' values, so identities of those (the root of a product) are
missed. Numbers that differ by a multiple of the prime, such as 1 and 2^127, get one key. So a key
may group statements, but no label may rest on it: `same_formula` is exact.
"""

from __future__ import annotations

import hashlib
import math
from functools import lru_cache

from curation.statement.expr import MIRRORED, RELATIONS, Expr, rational_value, substitute, var
from curation.statement.ground import GroundingError, Plain, ground, size_parameters
from curation.statement.model import Statement

_PRIME = 2**127 - 1
# Statements over n variables are compared at these n.
SIZES = (4, 5)


def digest(*parts: object) -> str:
    """A hash of plain strings, integers and nested lists of them, the same in every process."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def same_formula(first: Expr, second: Expr) -> bool:
    """Whether the two are equal, by exact arithmetic. False does not show that they differ."""
    if first == second:
        return True
    if _value(first) != _value(second):
        return False
    # It loads FLINT, which most users of this module can do without.
    from curation.statement.ring import identical

    return identical(first, second)


def statement_key(statement: Statement) -> str:
    """Equal for the same two sides, in either order, over the same domain and letters."""
    keys = [
        (
            sorted(_value(side) for side in (plain.left, plain.right)),
            sorted({_condition(hypothesis) for hypothesis in plain.hypotheses}),
            sorted(plain.integers),
        )
        for plain in spelled_out(statement)
    ]
    return digest(keys or repr(statement))


def rough_key(statement: Statement) -> str:
    """A family key for a statement that is too large for a normal form.

    Terms may be moved, both sides scaled, an added constant changed, and letters renamed in the
    order of their declaration.
    """
    for plain in spelled_out(statement)[:1]:
        points = [
            {name: var(f"{point}:{k}") for k, name in enumerate(plain.variables)}
            for point in range(3)
        ]
        a, b, c = (_value(substitute(plain.left - plain.right, point)) for point in points)
        if b != c:
            domain = {_condition(substitute(h, points[0])) for h in plain.hypotheses}
            integers = [name in plain.integers for name in plain.variables]
            return digest(_quotient(a - c, b - c), sorted(domain), integers)
    return statement_key(statement)


def growth_key(statement: Statement) -> str | None:
    """A family key for a claim about n alone, which is a comparison of numbers at each n."""
    plains = spelled_out(statement, (*SIZES, SIZES[-1] + 1))
    if len(plains) != 3 or plains[0].variables:
        return None
    a, b, c = (_value(plain.left - plain.right) for plain in plains)
    return digest("growth", _quotient(a - c, b - c)) if b != c else None


def spelled_out(statement: Statement, sizes: tuple[int, ...] = SIZES) -> list[Plain]:
    """The statement at each size that it can have, or once if it has no size."""
    parameters = size_parameters(statement)
    plains = []
    for size in sizes if parameters else sizes[:1]:
        try:
            plains.append(ground(statement, {name: size + k for k, name in enumerate(parameters)}))
        except GroundingError:
            continue
    return plains


def _condition(condition: Expr) -> str:
    if condition.op not in RELATIONS:
        return digest(condition.op, sorted(_condition(c) for c in condition.args))
    relation, gap = condition.op, _value(condition.args[0] - condition.args[1])
    return digest(min((relation, gap), (MIRRORED[relation], -gap % _PRIME)))


def _value(expr: Expr) -> int:
    if expr.op == "var":
        return _residue(expr.name)
    if expr.op == "num" and expr.name.isdecimal():
        return int(expr.name) % _PRIME
    if expr.op == "num" and (number := rational_value(expr)) is not None:
        return _quotient(number.numerator, number.denominator)
    values = [_value(arg) for arg in expr.args]
    match expr.op:
        case "neg":
            return -values[0] % _PRIME
        case "add":
            return sum(values) % _PRIME
        case "mul":
            return math.prod(values) % _PRIME
        case "div":
            return _quotient(*values)
        case "min" | "max":
            values.sort()
        case "pow" if (exponent := rational_value(expr.args[1])) is not None:
            base, index = values[0], exponent.denominator
            if index > 1:
                base = _residue("root", "", base, index)
            power = pow(base, abs(exponent.numerator), _PRIME)
            return power if exponent >= 0 else _quotient(1, power)
    return _residue(expr.op, expr.name, *values)


def _quotient(top: int, bottom: int) -> int:
    if bottom == 1:
        return top % _PRIME
    if bottom % _PRIME == 0:
        return _residue("undefined", top)
    return top * pow(bottom, -1, _PRIME) % _PRIME


@lru_cache(maxsize=4096)
def _residue(*parts: str | int) -> int:
    return int(digest(*parts), 16) % _PRIME
