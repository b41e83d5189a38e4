"""A triangle's area against its sides, with weights that make an uneven triangle extreme."""

from __future__ import annotations

import math
from fractions import Fraction
from random import Random

from curation.composing.proposals import AM_GM, CAUCHY, Move, Proposal
from curation.composing.spelling import grouped, linear, num, plus, root, shown, times

_COSINES = "the law of cosines"
_SETTING = "Let $a, b, c$ be the side lengths of a triangle with area $S$"


def area(choices: Random) -> Proposal | None:
    """p a² + q b² + r c² + k ab >= 4 √D · S."""
    p, q = (choices.choice((1, 1, 2, 2, 3, 4, 5, 6, 7, 8)) for _ in range(2))
    r, k = choices.choice((-2, -1, 1, 1, 2, 3, 4, 5)), choices.choice((0, 0, 1, 2, 3, 4, 6))
    if min(p, q) + r <= 0 or math.gcd(p, q, r, k) > 1 or (p == q == r and not k):
        return None
    mean = root((p + r) * (q + r)) + Fraction(k, 2)
    if (square := (mean * mean).rational) is None or square <= r * r:
        return None
    height = root(square - r * r)
    side = linear((p, q, r, k), ("a^2", "b^2", "c^2", "ab"))
    two = linear((p + r, q + r, k), ("a^2", "b^2", "ab"))
    cosine, sine = r"\cos \gamma", r"\sin \gamma"
    angles = plus([times(height, sine), times(r, cosine)])
    bound = times(height * 4, "S")
    first = f"{side} = {plus([two, times(-2 * r, f'ab {cosine}')])}"
    middle = f"2ab{grouped(plus([num(mean), times(-r, cosine)]))}"
    last = rf"{side} \geq {middle} \geq {times(height * 2, f'ab {sine}')} = {bound}"
    moves: tuple[Move, ...] = (
        Move(_COSINES, rf"Let $\gamma$ be the angle opposite $c$. By {_COSINES},{shown(first)}"),
        Move(AM_GM, rf"By {AM_GM}, ${two} \geq {times(mean * 2, 'ab')}$."),
        Move(CAUCHY, rf"By {CAUCHY}, ${angles} \leq {num(mean)}$."),
        Move(None, f"Hence{shown(last)}"),
    )
    ratio = f"{num(root(q + r))} : {num(root(p + r))}"
    value = num(mean * (r / square))
    closing = rf"Equality holds when $a : b = {ratio}$ and $\cos \gamma = {value}$."
    if choices.random() < 0.5:
        return Proposal(f"{_SETTING}.", side, r"\geq", bound, num(height * 4), moves, closing)
    size = choices.choice((1, 2, 4, 6, 8, 12))
    answer = num(height * (Fraction(size, 4) / (square - r * r)))
    moves += (Move(None, rf"As ${side} = {size}$, we get $S \leq {answer}$."),)
    setting = f"{_SETTING} such that ${side} = {size}$."
    return Proposal(setting, "S", r"\leq", answer, answer, moves, closing)
