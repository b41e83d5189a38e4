"""Limits on what is read, all far above real use. Past one, the text is refused at once."""

from __future__ import annotations

from curation.reading.errors import Span, Unreadable
from curation.statement.expr import Expr, rational_value

MOST_CHARACTERS = 20_000
MOST_NESTING = 40
MOST_DIGITS = 100
LARGEST_EXPONENT = 10_000
MOST_VARIABLES = 60
LONGEST_SEQUENCE = 100_000
MOST_CLAIMS = 40
MOST_CLAUSES = 600
MOST_NODES = 50_000
MOST_NESTED_RANGES = 4
MOST_SYMMETRIC_LETTERS = 7


def too_large(what: str, limit: int, span: Span) -> Unreadable:
    message = f"The {what} is past the limit of {limit:,}."
    return Unreadable("too_large", message, span, "Shorten or simplify the problem.")


def check_exponent(exponent: Expr, span: Span) -> None:
    """Inner powers are checked first, so a tower is refused before it is ever worked out."""
    size = _magnitude(exponent)
    if size is not None and size > LARGEST_EXPONENT:
        raise too_large("size of an exponent", LARGEST_EXPONENT, span)


def _magnitude(expr: Expr) -> float | None:
    """A rough upper bound on the size of a constant; None where it has a letter."""
    if expr.op in ("var", "entry"):
        return None
    sizes = []
    for arg in expr.args:
        if (size := _magnitude(arg)) is None:
            return None
        sizes.append(size)
    try:
        if (exact := rational_value(expr)) is not None:
            return float(max(abs(exact.numerator), exact.denominator))
        if expr.op in ("pow", "factorial", "exp", "binom"):
            return float(max(sizes[0], 3.0) ** sizes[-1])
    except OverflowError:
        return float("inf")
    return sum(sizes) if sizes else 4.0


def check_size(expr: Expr, span: Span) -> None:
    """Writing out the author's own functions can multiply a formula's size and depth."""
    stack, nodes = [(expr, 0)], 0
    while stack:
        node, depth = stack.pop()
        nodes += 1
        if nodes > MOST_NODES:
            raise too_large("number of symbols in a formula", MOST_NODES, span)
        if depth > 3 * MOST_NESTING:
            raise too_large("depth of nesting", MOST_NESTING, span)
        stack += [(arg, depth + 1) for arg in node.args]
