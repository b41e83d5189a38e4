"""The number that an author would write for a float, and how much of a surprise it is."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from curation.statement.expr import PI, Expr, call, number, sqrt
from curation.verification.search.constants import tidy

_TOLERANCE = 3e-8
# Numerator times denominator. Beyond it, a fraction fits by chance.
_TALLEST = 200_000


def written(value: float) -> tuple[Expr, float] | None:
    return next(_spellings(value), None) if 1e-6 < value < 1e7 else None


def _spellings(value: float) -> Iterator[tuple[Expr, float]]:
    if fraction := _fraction(value):
        yield number(fraction), _surprise(fraction)
    for index in (2, 3, 4):
        if fraction := _fraction(value**index):
            yield tidy(call("root", number(fraction), index)), 0.6 + _surprise(fraction) / index
    if (fraction := _fraction(value / math.pi)) and _surprise(fraction) < 1:
        yield tidy(PI * number(fraction)), 1 + _surprise(fraction)
    for below, radicand, times in product((1, 2, 3, 4), (2, 3, 5, 6), range(-12, 13)):
        rest = value * below - times * math.sqrt(radicand)
        if abs(rest - round(rest)) < _TOLERANCE and abs(rest) < 100:
            yield tidy((sqrt(radicand) * times + round(rest)) / below), 1.5


def _fraction(value: float) -> Fraction | None:
    near = Fraction(value).limit_denominator(5000)
    fits = abs(near - value) < _TOLERANCE * value and near.numerator * near.denominator < _TALLEST
    return near if fits else None


def _surprise(fraction: Fraction) -> float:
    return 0.05 * fraction.numerator.bit_length() + 0.15 * (fraction.denominator.bit_length() - 1)
