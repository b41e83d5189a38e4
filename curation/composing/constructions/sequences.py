"""n numbers against one or two more. The n are equal at the extreme, and the others are not."""

from __future__ import annotations

from fractions import Fraction
from random import Random

from curation.composing.proposals import AM_GM, CAUCHY, Move, Proposal
from curation.composing.spelling import GEQ, grouped, linear, over, shown, times

_QM_AM = "the QM-AM inequality"


def n_variables(choices: Random) -> Proposal | None:
    """Σ x² + k y² + m z² >= C (Σ x)(y + j z), where z may be the number 1."""
    x = choices.choice("ax")
    y, z = choices.choice([("b", "c"), ("b", "")] if x == "a" else [("y", "z"), ("y", "")])
    k, m = choices.choices((1, 1, 2, 3, 4, 5, 6, 8, 9), k=2)
    j = choices.choice((1, 1, 2)) if z else 1
    squares = rf"{x}_1^2 + {x}_2^2 + \cdots + {x}_n^2"
    total = rf"({x}_1 + {x}_2 + \cdots + {x}_n)"
    others, form = linear((k, m), (f"{y}^2", z and f"{z}^2")), grouped(linear((1, j), (y, z)))
    share = 1 / (Fraction(1, k) + Fraction(j * j, m))
    outside = max(k for k in range(1, 13) if (4 * share).numerator % k**2 == 0)
    inside = 4 * share / outside**2
    answer = times(outside, rf"\sqrt{{{over(inside, 'n')}}}")
    if inside.numerator == 1:
        answer = over(outside, rf"\sqrt{{{times(inside.denominator, 'n')}}}")
    first, second = rf"\frac{{{total}^2}}{{n}}", times(share, f"{form}^2")
    right = f"{answer}{total}{form}"
    moves = (
        Move(_QM_AM, f"By {_QM_AM},{shown(f'{squares} {GEQ} {first}')}"),
        Move(CAUCHY, f"By {CAUCHY},{shown(f'{others} {GEQ} {second}')}"),
        Move(AM_GM, f"By {AM_GM},{shown(f'{first} + {second} {GEQ} {right}')}"),
    )
    letters = ", ".join(filter(None, [rf"{x}_1, {x}_2, \ldots, {x}_n", y, z]))
    setting = f"Let $n$ be a positive integer, and let ${letters}$ be positive real numbers."
    closing = "Adding the first two and using the third gives the claim."
    return Proposal(
        setting, f"{squares} + {others}", GEQ, right, answer, moves, closing, may_be_short=True
    )
