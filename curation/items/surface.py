"""What a guesser sees of a relation item without doing any mathematics."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Callable, Mapping
from functools import lru_cache
from sys import intern
from typing import Any

from curation.records.items import Item
from curation.statement.codec import expr_from_json
from curation.statement.expr import Expr, walk
from curation.statement.latex import latex
from curation.support.jsonl import dumps, loads

_LENGTHS = (30, 55, 80, 120)
_DIGITS = (1, 3, 5, 8, 12)
_DIGIT = re.compile(r"\d")

Surface = Callable[[Item], Mapping[str, str]]


def surface(item: Item) -> Mapping[str, str]:
    return surface_of(item.question)


def surface_of(question: Mapping[str, Any]) -> Mapping[str, str]:
    """Each feature has a few values. Most come in pairs, one for each side."""
    sides = [_side(dumps(question["statement"][side])) for side in ("left", "right")]
    (left, right), constant, numbers = map(list, zip(*sides, strict=True))
    digits = _DIGIT.findall(left + right)
    in_numbers = len(_DIGIT.findall("".join(numbers)))
    longer = "left" if len(left) > len(right) else "right"
    features = {
        "constant_side": str(constant),
        "longer_side": longer,
        "length": str(bisect(_LENGTHS, len(left + right))),
        "digits": str(bisect(_DIGITS, len(digits))),
        "largest_digit": max(digits, default=""),
        "constant_digits": str([in_numbers > k for k in range(3)]),
        "constant": " ".join(sorted(numbers)),
        "forms": str([(c, _form(n)) for c, n in zip(constant, numbers, strict=True)]),
        "fractions": str([r"\frac" in side for side in (left, right)]),
        "roots": str([r"\sqrt" in side for side in (left, right)]),
        "dots": str([r"\cdots" in left + right or "_{i=" in left + right, longer]),
    }
    return _shared(tuple(features.items()))


@lru_cache(maxsize=4096)
def _shared(features: tuple[tuple[str, str], ...]) -> Mapping[str, str]:
    """There are few values, and a whole corpus's features are held at once."""
    return {name: intern(value) for name, value in features}


@lru_cache(maxsize=256)  # An item's variants have most of their sides in common.
def _side(encoded: bytes) -> tuple[str, bool, str]:
    """Its LaTeX, whether it is constant, and its leading number."""
    side = expr_from_json(loads(encoded))
    constant = all(node.op not in ("var", "entry") for node in walk(side))
    return latex(side), constant, _leading_number(side)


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
