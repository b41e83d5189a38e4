"""Keys that are equal when two formulas or statements are the same mathematics.

Formulas are evaluated modulo a large prime, at points derived from the variables' names. That
sees through reordering and expansion, and involves no floats. A root, logarithm or other
function is a hash of its arguments' values, so identities of those (the root of a product) are
missed. Equal keys mean equal formulas, up to a chance of about one in 2^100.
"""

from __future__ import annotations

import hashlib
import math
from collections.abc import Mapping
from functools import lru_cache
from itertools import permutations

from curation.statement.expr import MIRRORED, RELATIONS, Expr, rational_value
from curation.statement.ground import GroundingError, Plain, ground, size_parameters
from curation.statement.model import Statement

_PRIME = 2**127 - 1
# Statements over n variables are compared at these n.
_SIZES = (4, 5)
# Past this many unknowns, only renamings that keep the order of declaration are recognised.
_MOST_PERMUTED = 5


def digest(*parts: object) -> str:
    """A hash of plain strings, integers and nested lists of them, the same in every process."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def same_formula(first: Expr, second: Expr) -> bool:
    """Whether the two are equal by arithmetic alone. False does not show that they differ."""
    return _value(first, {}) == _value(second, {})


def twin_key(statement: Statement) -> str:
    """Equal for the same two sides, in either order, over the same domain and letters."""
    keys = [
        (
            sorted(_value(side, {}) for side in (plain.left, plain.right)),
            sorted({_condition(hypothesis, {}) for hypothesis in plain.hypotheses}),
            sorted(plain.integers),
        )
        for plain in _spelled_out(statement)
    ]
    return digest(keys or repr(statement))


def family_key(statement: Statement) -> str:
    """Equal for one inequality however it is written.

    Letters may be renamed, terms moved, both sides scaled and an added constant changed. A
    hypothesis may be strict or not.
    """
    keys = []
    for plain in _spelled_out(statement)[:1]:
        names = plain.variables
        fixed = statement.sequences or len(names) > _MOST_PERMUTED
        keys += [_shape(plain, order) for order in ([names] if fixed else permutations(names))]
    return min(keys, default=digest(repr(statement)))


def _spelled_out(statement: Statement) -> list[Plain]:
    parameters = size_parameters(statement)
    plains = []
    for size in _SIZES if parameters else _SIZES[:1]:
        try:
            plains.append(ground(statement, {name: size + k for k, name in enumerate(parameters)}))
        except GroundingError:
            continue
    return plains


def _shape(plain: Plain, order: tuple[str, ...]) -> str:
    points = [{name: _residue(point, k) for k, name in enumerate(order)} for point in range(3)]
    gap = plain.left - plain.right
    first, second, third = (_value(gap, point) for point in points)
    if second == third:
        # An identity or a comparison of numbers: only the sides tell such statements apart.
        shape = sorted(_value(side, points[0]) for side in (plain.left, plain.right))
    else:
        shape = [_quotient(first - third, second - third)]
    domain = {_condition(hypothesis, points[0], closed=True) for hypothesis in plain.hypotheses}
    return digest(shape, sorted(domain), [name in plain.integers for name in order])


def _condition(condition: Expr, point: Mapping[str, int], closed: bool = False) -> str:
    if condition.op not in RELATIONS:
        return digest(condition.op, sorted(_condition(c, point, closed) for c in condition.args))
    relation, gap = condition.op, _value(condition.args[0] - condition.args[1], point)
    if closed and relation in ("<", ">"):
        relation += "="
    return digest(min((relation, gap), (MIRRORED[relation], -gap % _PRIME)))


def _value(expr: Expr, point: Mapping[str, int]) -> int:
    if expr.op == "var":
        return point[expr.name] if expr.name in point else _residue(expr.name)
    if expr.op == "num" and (number := rational_value(expr)) is not None:
        return _quotient(number.numerator, number.denominator)
    values = [_value(arg, point) for arg in expr.args]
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
    if bottom % _PRIME == 0:
        return _residue("undefined", top)
    return top * pow(bottom, -1, _PRIME) % _PRIME


@lru_cache(maxsize=4096)
def _residue(*parts: str | int) -> int:
    return int(digest(*parts), 16) % _PRIME
