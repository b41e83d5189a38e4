"""Conditions under which a theorem bounds a linear form, with equality at a chosen point."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import NamedTuple

from curation.composing.constructions.estimates import Point
from curation.composing.proposals import AM_GM, CAUCHY, ENGEL, Move
from curation.composing.spelling import (
    Surd,
    coprime,
    grouped,
    linear,
    num,
    over,
    plus,
    root,
    shown,
    times,
)


class Condition(NamedTuple):
    text: str
    # Why the form is then bounded. None if the condition says so itself.
    move: Move | None
    # The point is to be scaled by this, which only a homogeneous sum allows.
    stretch: Surd = root(1)


# From the form's weights, which are positive, and whether it is to be bounded from below.
Closing = Callable[[Random, Point, Point, bool], Condition | None]


def _form(weights: Point, point: Point) -> tuple[str, Fraction]:
    value = sum((weight * point[x] for x, weight in weights.items()), Fraction(0))
    return linear(list(weights.values()), list(weights)), value


def reciprocals(choices: Random, weights: Point, point: Point, below: bool) -> Condition | None:
    tops = coprime([weights[x] * point[x] ** 2 for x in weights])
    size = sum(k / point[x] for k, x in zip(tops, weights, strict=True))
    scale, (form, value) = Fraction(size).denominator, _form(weights, point)
    side = plus(over(k * scale, x) for k, x in zip(tops, weights, strict=True))
    text = f"{side} = {size * scale}"
    step = rf"{grouped(form)}{grouped(side)} \geq {num(value * size * scale)}"
    because = f"By {ENGEL},{shown(step, ',')}so ${form} \\geq {num(value)}$."
    if len(weights) == 2 and choices.random() < 0.5:  # The same with its denominators cleared.
        cleared = linear([k * scale for k in tops[::-1]], list(weights))
        because = f"The condition says that ${text}$. {because}"
        text = f"{cleared} = {times(size * scale, ''.join(weights))}"
    return Condition(text, Move(ENGEL, because)) if below else None


def ellipsoid(choices: Random, weights: Point, point: Point, below: bool) -> Condition | None:
    factors = coprime([weights[x] / point[x] for x in weights])
    size = sum((k * point[x] ** 2 for k, x in zip(factors, weights, strict=True)), Fraction(0))
    side, (form, value) = linear(factors, [f"{x}^2" for x in weights]), _form(weights, point)
    stated = choices.choice((size, size, Fraction(1), Fraction(sum(factors))))
    stretch, share = root(stated / size), value**2 / size
    step = rf"{grouped(form)}^2 \leq {times(share, grouped(side))} = {num(share * stated)}"
    because = f"By {CAUCHY},{shown(step, ',')}so ${form} \\leq {num(stretch * value)}$."
    return None if below else Condition(f"{side} = {num(stated)}", Move(CAUCHY, because), stretch)


def product(choices: Random, weights: Point, point: Point, below: bool) -> Condition | None:
    """(x + p)(y + q) or xyz is fixed. Each factor, with its weight, has one value at the point."""
    form, value = _form(weights, point)
    first = next(iter(weights))
    share = weights[first] * (point[first] + choices.choice((-2, -1, 0, 0, 1, 1, 2, 3)))
    shifts = {x: share / weights[x] - point[x] for x in weights}
    if share <= 0 or not below or any(shift.denominator > 1 for shift in shifts.values()):
        return None
    factors = [grouped(linear([1], [x], shift)) for x, shift in shifts.items()]
    size = math.prod(share / weight for weight in weights.values())
    text = whole = f"{''.join(factors)} = {num(size)}"
    says = ""
    if any(shifts.values()):
        if len(weights) > 2 or min(shifts.values()) < 0 < math.prod(shifts.values()) - size:
            return None
        (x, p), (y, q) = shifts.items()
        terms = [(Fraction(1), x + y), (q, x), (p, y), (p * q - size, "")]
        sides = (
            plus(times(sign * k, term) for k, term in terms if sign * k > 0) for sign in (1, -1)
        )
        text = " = ".join(sides)
        says = f"The condition says that ${whole}$, and both factors are positive. "
    terms_ = [
        times(weight, factor) for weight, factor in zip(weights.values(), factors, strict=True)
    ]
    index = "" if len(weights) == 2 else f"[{len(weights)}]"
    mean = rf"{len(weights)}\sqrt{index}{{{times(math.prod(weights.values()), ''.join(factors))}}}"
    step = rf"{plus(terms_)} \geq {mean} = {num(len(weights) * share)}"
    so = f"so ${form} \\geq {num(value)}$." if says else ""
    return Condition(text, Move(AM_GM, f"{says}By {AM_GM},{shown(step, ',' if so else '.')}{so}"))


def plane(choices: Random, weights: Point, point: Point, below: bool) -> Condition | None:
    form, value = _form(weights, point)
    relation = choices.choice(("=", r"\geq" if below else r"\leq"))
    return Condition(f"{form} {relation} {num(value)}", None)
