"""Theorems chained through one equality case, which the problem does not show.

A point is chosen first. Each term is bounded by a linear form that touches it there, and the
condition is the one under which a further theorem bounds their sum, at that same point.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from random import Random

from curation.composing.constructions import conditions, estimates
from curation.composing.constructions.conditions import Closing, Condition
from curation.composing.constructions.estimates import Estimate, Point, Shape, monomial
from curation.composing.proposals import LETTERS, Move, Proposal, let
from curation.composing.spelling import (
    GEQ,
    LEQ,
    coprime,
    linear,
    listed,
    num,
    plus,
    root,
    shown,
    times,
)

_STEPS = tuple(map(Fraction, ["1", "1", "1", "1/2", "1/2", "1/3", "1/4", "1/5", "1/6", "2", "3"]))
_MULTIPLES = (1, 1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 12)
# A solver tries the whole numbers below this, and gets the last value from the condition.
_GUESSED = 6
_COEFFICIENT = re.compile(r"(?<![\^\d])(?!1\b)\d+")
_SQUARE, _CUBE, _QUOTIENT = monomial(2), monomial(3), monomial(2, -1)
_INVERSE, _INVERSE_SQUARE, _INVERSE_PRODUCT = monomial(-1), monomial(-2), monomial(-1, -1)


def roots(choices: Random) -> Proposal | None:
    """A length is straightened by Cauchy-Schwarz, in a direction that the solver must find."""
    shapes = choices.choice([[estimates.length]] * 3 + [[estimates.hyperbola] * 2])
    closing = choices.choice([conditions.reciprocals, conditions.product])
    return _chain(choices, 2, shapes, closing, lines=choices.randint(1, 2) // len(shapes))


def powers(choices: Random) -> Proposal | None:
    """Terms of unlike degrees, so that no one mean inequality takes them all."""
    shapes, lines = choices.choice(
        [([_SQUARE, _CUBE], 1), ([_SQUARE, _SQUARE], 1), ([_SQUARE], 2), ([_QUOTIENT] * 2, 1)]
    )
    closing = choices.choice([conditions.reciprocals, conditions.reciprocals, conditions.product])
    return _chain(choices, 3, shapes, closing, lines)


def reciprocals(choices: Random) -> Proposal | None:
    """On an ellipsoid, with a term that ties two letters, so that Hölder alone does not do."""
    size, tying = (
        choices.choice((2, 3, 3)),
        choices.choice([_INVERSE_PRODUCT, estimates.over_a_sum]),
    )
    others = choices.choices([_INVERSE, _INVERSE, _INVERSE_SQUARE, _INVERSE_PRODUCT], k=size - 1)
    return _chain(choices, size, [tying, *others], conditions.ellipsoid)


def means(choices: Random) -> Proposal | None:
    """A maximum: each geometric mean is split with weights that the solver must find."""
    size = choices.choice((2, 2, 3))
    shapes = [estimates.mean] * choices.randint(size - 1, 2)
    return _chain(choices, size, shapes, conditions.ellipsoid, lines=choices.randint(1, 2))


def balance(choices: Random) -> Proposal | None:
    """On a line or a plane, terms that grow against terms that fall."""
    first = choices.choice([estimates.length, estimates.length, estimates.hyperbola])
    second = choices.choice([estimates.hyperbola, _INVERSE, _INVERSE, _INVERSE_PRODUCT, _QUOTIENT])
    shapes, size = [first, second], choices.choice((2, 2, 2, 3))
    return _chain(choices, size, shapes, conditions.plane, lines=choices.choice((0, 0, 1)))


def _chain(
    choices: Random, size: int, shapes: Sequence[Shape], closing: Closing, lines: int = 0
) -> Proposal | None:
    """`lines` of the letters also stand in the sum as they are."""
    letters, step = choices.choice(LETTERS)[:size], choices.choice(_STEPS)
    point = {x: step * choices.choice(_MULTIPLES) for x in letters}
    order, found = choices.sample(letters, size), []
    for k, shape in enumerate(shapes):
        if not (estimate := shape(choices, {x: point[x] for x in order[k:] + order[:k]})):
            return None
        found.append(estimate)
    own = {x: choices.choice((1, 1, 1, 2, 3, 4)) for x in sorted(order[size - lines :])}
    slopes = {x: sum((e.slopes.get(x, 0) for e in found), Fraction(own.get(x, 0))) for x in letters}
    if len(set(point.values())) < 2 or not (min(slopes.values()) > 0 or max(slopes.values()) < 0):
        return None
    kinds = {(*estimate.slopes, estimate.term.count("^")) for estimate in found}
    if len(kinds) < len(found) or math.gcd(*own.values(), *(e.weight for e in found)) > 1:
        return None  # It has like terms, or a common factor.
    whole = coprime([max(slope, -slope) for slope in slopes.values()])
    weights = dict(zip(letters, map(Fraction, whole), strict=True))
    scale = slopes[letters[0]] / weights[letters[0]]
    condition = closing(choices, weights, point, (scale > 0) != found[0].is_concave)
    if not condition or (condition.stretch != root(1) and any(e.offset(point) for e in found)):
        return None
    extreme = {x: condition.stretch * value for x, value in point.items()}
    if sum(value.rational in range(_GUESSED) for value in extreme.values()) >= size - 1:
        return None
    found.sort(key=lambda estimate: (min(estimate.slopes), len(estimate.slopes)))
    terms = [(len(e.slopes), min(e.slopes), e.term) for e in found]
    left = plus(
        term
        for *_, term in sorted(
            [*((1, x, times(k, x)) for x, k in own.items()), *terms], key=lambda t: t[:2]
        )
    )
    # A setter tunes the condition, and leaves the sum plain.
    if len(found) + len(own) > 3 or len(_COEFFICIENT.findall(left)) > 2:
        return None
    return _written(left, found, condition, point, weights, scale)


def _written(
    left: str,
    found: Sequence[Estimate],
    condition: Condition,
    point: Point,
    weights: Point,
    scale: Fraction,
) -> Proposal:
    """The sum is bounded by `scale` times the form with these weights, plus a constant."""
    relation, order = LEQ if found[0].is_concave else GEQ, 1 if scale < 0 else -1
    offset = sum(estimate.offset(point) for estimate in found)
    form = linear(list(weights.values()), list(weights))
    size = condition.stretch * sum(weights[x] * point[x] for x in point)
    answer = num(size * scale + offset)
    bound = plus([times(offset, ""), times(scale, form)][::order])
    product = num(size * scale) if abs(scale) == 1 else rf"{num(scale)} \cdot {num(size)}"
    value = plus([times(offset, ""), product][::order])
    last = f"{left} {relation} {value}" + f" = {answer}" * (value != answer)
    moves = [*_estimated(found, point), Move(None, f"Hence{shown(f'{left} {relation} {bound}')}")]
    if condition.move:
        moves += [condition.move, Move(None, f"Together, these give{shown(last)}")]
    else:
        moves += [Move(None, f"With the condition, this gives{shown(last)}")]
    equal = listed([f"${x} = {num(condition.stretch * at)}$" for x, at in point.items()])
    setting = let(list(point), condition.text)
    return Proposal(
        setting, left, relation, answer, answer, (*moves,), f"Equality holds at {equal}."
    )


def _estimated(found: Sequence[Estimate], point: Point) -> list[Move]:
    moves = []
    for theorem, group in groupby(sorted(found, key=lambda e: e.theorem), lambda e: e.theorem):
        *others, last = (estimate.inequality(point) for estimate in group)
        each = "and".join([*(shown(other, "") for other in others), shown(last)])
        moves.append(Move(theorem, f"By {theorem},{each}"))
    return moves
