"""What a guesser sees of a relation item without doing any mathematics."""

from __future__ import annotations

import re
from bisect import bisect

from curation.items.records import Item
from curation.statement.codec import expr_from_json
from curation.statement.expr import Expr, walk
from curation.statement.latex import latex

_LENGTHS = (30, 55, 80, 120)
_DIGITS = (1, 3, 5, 8, 12)


def surface(item: Item) -> dict[str, str]:
    """Each feature has a few values. Most come in pairs, one for each side."""
    sides = [expr_from_json(item.question["statement"][side]) for side in ("left", "right")]
    left, right = map(latex, sides)
    constant = [all(node.op not in ("var", "entry") for node in walk(side)) for side in sides]
    numbers = [_leading_number(side) for side in sides]
    longer = "left" if len(left) > len(right) else "right"
    return {
        "constant_side": str(constant),
        "longer_side": longer,
        "length": str(bisect(_LENGTHS, len(left + right))),
        "digits": str(bisect(_DIGITS, len(re.findall(r"\d", left + right)))),
        "largest_digit": max(re.findall(r"\d", left + right), default=""),
        "constant_digits": str([len(re.findall(r"\d", "".join(numbers))) > k for k in range(3)]),
        "constant": " ".join(sorted(numbers)),
        "forms": str([(c, _form(n)) for c, n in zip(constant, numbers, strict=True)]),
        "fractions": str([r"\frac" in side for side in (left, right)]),
        "roots": str([r"\sqrt" in side for side in (left, right)]),
        "dots": str([r"\cdots" in left + right or "_{i=" in left + right, longer]),
    }


def _leading_number(side: Expr) -> str:
    """The side itself if it is a number, or else the number that it starts with."""
    while any(node.op in ("var", "entry") for node in walk(side)):
        if side.op not in ("mul", "div", "neg"):
            return ""
        side = side.args[0]
    return latex(side)


def _form(number: str) -> str:
    if not number or number.isdigit():
        return number and "whole"
    return "root" if r"\sqrt" in number else "fraction" if r"\frac" in number else "other"
