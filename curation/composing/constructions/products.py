"""Products: one that hides two squares, and one that hides among the terms that it dominates."""

from __future__ import annotations

import math
from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

from curation.composing.proposals import AM_GM, CAUCHY, LETTERS, Move, Proposal, let
from curation.composing.spelling import (
    GEQ,
    LEQ,
    grouped,
    linear,
    monomial_of,
    num,
    plus,
    power,
    shown,
    times,
)

_SQUARES = "a sum of squares"


def three_factors(choices: Random) -> Proposal | None:
    """(a² + p)(b² + q)(c² + r) >= K (a + b + c)². K is Heron's, for sides √p, √q and √r."""
    (a, b, c), (p, q, r) = choices.choice(LETTERS), sorted(choices.choices(range(1, 13), k=3))
    if p + q <= r or p == r:
        return None
    best = Fraction(2 * (p * q + q * r + r * p) - p * p - q * q - r * r, 4)
    t, u, v = (Fraction(p + q + r - 2 * one, 2) for one in (p, q, r))
    first, two, rest = f"({a}^2 + {p})", f"({b}^2 + {q})({c}^2 + {r})", f"{p} + ({b} + {c})^2"
    squares = plus(
        [
            times(p, grouped(linear([1], [b + c], -t)) + "^2"),
            grouped(linear((u, -v), (b, c))) + "^2",
        ]
    )
    identity = rf"{times(p, two)} - {num(best)}({rest}) = {squares} \geq 0"
    whole = f"({a} + {b} + {c})^2"
    right = f"{num(best)}{whole}"
    middle = rf"{num(best / p)}{first}({rest})".removeprefix("1" * (best == p))
    moves = (
        Move(_SQUARES, f"We first write {_SQUARES}:{shown(identity)}"),
        Move(CAUCHY, f"By {CAUCHY},{shown(f'{first}({rest}) {GEQ} {times(p, whole)}')}"),
        Move(None, f"Hence{shown(f'{first}{two} {GEQ} {middle} {GEQ} {right}')}"),
    )
    closing = (
        f"Equality holds when ${b}{c} = {num(t)}$, ${times(u, b)} = {times(v, c)}$ "
        f"and ${a}({b} + {c}) = {p}$."
    )
    return Proposal(
        let((a, b, c)), first + two, GEQ, right, num(best), moves, closing, may_be_short=True
    )


def boundary(choices: Random) -> Proposal | None:
    """Some terms of (x + s z)^m (y + t z)^n, whose AM-GM bound needs only the condition."""
    letters = choices.choice(LETTERS)
    x, y, z = choices.sample(letters, 3)
    m, n = choices.choice(((2, 1), (2, 1), (2, 2)))
    p, q = choices.choice(((1, 1), (1, 1), (1, 1), (1, 2), (2, 1)))
    s, t = choices.choice(((1, 0), (0, 1), (1, 1)))
    size, lead = choices.choice((1, 1, 2, 5)), choices.choice((1, 1, 2, 3, 4))
    terms: Counter[tuple[int, int, int]] = Counter()
    for i, j in product(range(m + 1), range(n + 1)):
        terms[m - i, n - j, i + j] = lead * math.comb(m, i) * s**i * math.comb(n, j) * t**j
    others = [powers for powers, k in terms.items() if k and 0 < powers[2] < m + n]
    if len(others) < 2:
        return None
    kept = {powers: choices.randint(1, terms[powers]) for powers in choices.sample(others, 2)}
    kept[m, n, 0] = lead
    if any(all(powers[k] for powers in kept) for k in range(3)):  # a common factor
        return None
    # If the first term were the largest by far, it would give the answer away.
    if math.gcd(*kept.values()) > 1 or max(kept.values()) > lead + 3 or max(kept.values()) < lead:
        return None

    def monomial(powers: tuple[int, int, int]) -> str:
        return monomial_of(zip((x, y, z), powers, strict=True))

    left = plus(times(kept[powers], monomial(powers)) for powers in sorted(kept, key=monomial))
    weights = {x: p, y: q, z: p * s + q * t}
    condition = f"{linear([weights[letter] for letter in letters], letters)} = {size}"
    first, second = (grouped(" + ".join(sorted([one, *z * k]))) for one, k in ((x, s), (y, t)))
    whole = f"{power(first, m)} {power(second, n)}"
    values = (Fraction(m * size, p * (m + n)), Fraction(n * size, q * (m + n)))
    most = values[0] ** m * values[1] ** n
    shares = ((Fraction(p, m), first, m), (Fraction(q, n), second, n))
    parts = [times(k, body.strip("()")) for k, body, count in shares for _ in range(count)]
    answer = num(lead * most)
    moves = (
        Move(
            None,
            "Expanding the right side gives each term on the left, and more that are non-negative:"
            + shown(rf"{left} \leq {times(lead, whole)}"),
        ),
        Move(None, f"By the condition,{shown(f'{plus(parts)} = {size}')}"),
        Move(AM_GM, f"By {AM_GM} for these {m + n} terms,{shown(f'{whole} {LEQ} {num(most)}')}"),
    )
    closing = (
        f"So the left side is at most ${answer}$. "
        f"Equality holds at ${x} = {num(values[0])}$, ${y} = {num(values[1])}$ and ${z} = 0$."
    )
    setting = let(letters, condition, "non-negative real")
    return Proposal(setting, left, r"\leq", answer, answer, moves, closing)
