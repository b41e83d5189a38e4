"""Values of terms at two fixed points, modulo a prime, for telling whether two terms are one.

This only chooses between readings of a text. It decides nothing about any claim.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Mapping

from curation.reading.errors import Span
from curation.reading.limits import too_large
from curation.statement.expr import RANGED, Expr
from curation.statement.indices import affine

_PRIME = (1 << 61) - 1
_MOST_STEPS = 400_000
# These stay below the other letters, so that x_i + ... + x_n runs upwards.
_INDICES = {"i": (7, 8), "j": (9, 11), "k": (11, 13)}


class NoValue(Exception):
    """The term is undefined there, as when it divides by zero."""


class Sampler:
    """One for each text, so that its budget bounds the work on all of that text's ellipses."""

    def __init__(self) -> None:
        self.span: Span = (0, 0)
        self._steps = 0
        self._letters: dict[str, int] = {}
        self._point = 0
        self._period = 0

    def size(self, index: Expr) -> int:
        """The value of an index at the first point."""
        self._point = 0
        return self._whole(index, {}) or 0

    def value(self, expr: Expr, bound: Mapping[str, Expr], period: Expr | None) -> tuple[int, ...]:
        values = []
        for self._point in (0, 1):
            self._period = (period and self._whole(period, {})) or 0
            places = {name: self._whole(place, {}) or 0 for name, place in bound.items()}
            values.append(self._value(expr, places))
        return tuple(values)

    def _letter(self, name: str, places: Mapping[str, int]) -> int:
        if name in places:
            return places[name]
        if name in _INDICES:
            return _INDICES[name][self._point]
        rank = self._letters.setdefault(name, len(self._letters))
        return 17 + 2 * rank if self._point == 0 else 20 + 3 * rank

    def _whole(self, expr: Expr, places: Mapping[str, int]) -> int | None:
        if (form := affine(expr)) is None:
            return None
        return sum(k * (self._letter(name, places) if name else 1) for name, k in form.items())

    def _value(self, expr: Expr, places: Mapping[str, int]) -> int:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise too_large("work of matching the terms around the dots", _MOST_STEPS, self.span)
        op = expr.op
        if op == "var":
            return self._letter(expr.name, places)
        if op == "num" and expr.name.isdigit():
            return int(expr.name) % _PRIME
        if op == "entry":
            place = self._value(expr.args[0], places)
            place -= _PRIME if place > _PRIME // 2 else 0
            return _scrambled(expr.name, place % self._period if self._period else place)
        if op in RANGED:
            first, last = (self._whole(end, places) for end in expr.args[:2])
            if first is None or last is None or last - first > 200:
                return _scrambled(op, first, last, self._value(expr.args[2], places))
            terms = (
                self._value(expr.args[2], {**places, expr.name: k}) for k in range(first, last + 1)
            )
            return _apply({"sum": "add", "prod": "mul"}.get(op, op), list(terms))
        values = [self._value(arg, places) for arg in expr.args]
        return _apply(op, values) if values else _scrambled(op, expr.name)


def _apply(op: str, values: list[int]) -> int:
    match op, values:
        case "add", _:
            return sum(values) % _PRIME
        case "mul", _:
            return math.prod(values) % _PRIME
        case "neg", [value]:
            return -value % _PRIME
        case "div", [top, bottom]:
            if not bottom:
                raise NoValue
            return top * pow(bottom, -1, _PRIME) % _PRIME
        case "pow", [base, exponent]:
            if exponent > _PRIME // 2 and not base:
                raise NoValue
            return pow(base, exponent - _PRIME * (exponent > _PRIME // 2), _PRIME)
        case "abs", [value]:
            return _scrambled(op, min(value, _PRIME - value))
        case "root", [radicand, index] if 1 in (radicand, index):
            return radicand
        case "factorial", [value] if value < 200:
            return math.factorial(value) % _PRIME
    return _scrambled(op, *(sorted(values) if op in ("min", "max") else values))


def _scrambled(*parts: object) -> int:
    return pow(zlib.crc32(repr(parts).encode()) + 2, 65537, _PRIME)
