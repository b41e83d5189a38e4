"""Symmetric in two letters, yet not extreme where they are equal: the product is what varies."""

from __future__ import annotations

from fractions import Fraction
from random import Random

from curation.composing.proposals import AM_GM, ENGEL, LETTERS, Move, Proposal, let
from curation.composing.spelling import GEQ, Surd, linear, num, over, plus, root, shown, times

_VIETA = "the sum and the product as new variables"


def two_points(choices: Random) -> Proposal | None:
    x, y, _ = choices.choice(LETTERS)
    shape = choices.choice(
        [_inverse_squares, _two_denominators, _two_denominators, _cubes, _quotients]
    )
    return shape(choices, x, y)


def _ending(x: str, y: str, s: int, product: Surd) -> str | None:
    if not 0 < float(product) < s * s / 4 - 1e-9:
        return None
    quadratic = plus([linear((1, -s), ("w^2", "w")), num(product)])
    return (
        f"Equality holds when ${x}$ and ${y}$ are the two roots of ${quadratic}$, in either order."
    )


def _inverse_squares(choices: Random, x: str, y: str) -> Proposal | None:
    s, k = choices.randint(1, 10), choices.randint(1, 12)
    half = Fraction(s * s, 2)
    square = half**2 + k * s * s
    if not (closing := _ending(x, y, s, root(square) * -1 + (half + k))):
        return None
    left, answer = (
        rf"\frac{{1}}{{{x}^2 + {k}}} + \frac{{1}}{{{y}^2 + {k}}}",
        num((root(s * s + 4 * k) + s) * Fraction(1, 2 * k * s)),
    )
    below = rf"t + {over(square, 't')} - {s * s}"
    moves = (
        Move(
            _VIETA,
            f"We take {_VIETA}. Put $p = {x}{y}$. Then ${x}^2 + {y}^2 = {s * s} - 2p$, so"
            + shown(rf"{left} = \frac{{{s * s + 2 * k} - 2p}}{{(p - {k})^2 + {k * s * s}}}"),
        ),
        Move(
            None,
            f"Put $t = {num(half + k)} - p$, which is positive. Then"
            + shown(rf"{left} = \frac{{2}}{{{below}}}"),
        ),
        Move(
            AM_GM,
            rf"By {AM_GM}, $t + {over(square, 't')} \geq {num(root(4 * square))}$. Hence"
            + shown(rf"{left} \leq \frac{{2}}{{{num(root(4 * square) + -s * s)}}} = {answer}"),
        ),
    )
    return Proposal(let((x, y), f"{x} + {y} = {s}"), left, r"\leq", answer, answer, moves, closing)


def _two_denominators(choices: Random, x: str, y: str) -> Proposal | None:
    """Each denominator is s^n - d · s^(n-2) · xy, for its own d."""
    s, k, m = choices.choice((1, 1, 2, 3)), choices.randint(1, 4), choices.randint(1, 16)
    below, d, spare = choices.choice(
        [
            (f"{x}^2 + {y}^2", 2, 1),
            (f"{x}^2 - {x}{y} + {y}^2", 3, 1),
            (f"{x}^3 + {y}^3", 3, s),
        ]
    )
    second = Fraction(m, spare)
    ratio = (root(d * k * second) + -d * k) * Fraction(s * s, d)
    closing = second != d * k and _ending(x, y, s, ratio * (1 / (second - d * k)))
    if not closing or Fraction(k, m).numerator != k:
        return None
    left, rest = f"{over(k, x + y)} + {over(m, below)}", f"{s * s} - {d}p"
    answer = num((root(4 * d * k * second) + (d * k + second)) * Fraction(1, s * s))
    parts = rf"\frac{{{d * k}}}{{{d}p}} + {over(second, rest)}"
    bound = rf"\frac{{({num(root(d * k))} + {num(root(second))})^2}}{{{d}p + ({rest})}}"
    moves = (
        Move(_VIETA, f"We take {_VIETA}. Put $p = {x}{y}$. Then ${below} = {times(spare, rest)}$."),
        Move(None, f"We match the first denominator to the second:{shown(f'{left} = {parts}')}"),
        Move(ENGEL, f"By {ENGEL},{shown(f'{parts} {GEQ} {bound} = {answer}')}"),
    )
    return Proposal(let((x, y), f"{x} + {y} = {s}"), left, r"\geq", answer, answer, moves, closing)


def _cubes(choices: Random, x: str, y: str) -> Proposal | None:
    s, k = choices.randint(2, 6), choices.randint(1, 9)
    if not (closing := _ending(x, y, s, root(k * s))):
        return None
    left, cube = f"({x}^3 + {k})({y}^3 + {k})", root(k * s) * (k * s)
    fixed = k * s**3 + k * k
    answer = num(cube * -2 + fixed)
    moves = (
        Move(
            _VIETA,
            f"We take {_VIETA}. Put $p = {x}{y}$. Then ${x}^3 + {y}^3 = {s**3} - {3 * s}p$, so"
            + shown(f"{left} = p^3 - {3 * k * s}p + {fixed}"),
        ),
        Move(AM_GM, f"By {AM_GM},{shown(f'p^3 + {num(cube)} + {num(cube)} {GEQ} {3 * k * s}p')}"),
        Move(None, rf"Hence ${left} \geq {answer}$."),
    )
    return Proposal(let((x, y), f"{x} + {y} = {s}"), left, r"\geq", answer, answer, moves, closing)


def _quotients(choices: Random, x: str, y: str) -> Proposal | None:
    """Homogeneous, in t = x/y + y/x, which is at least 2."""
    k, m, j = (
        choices.choice((1, 1, 1, 2, 3)),
        choices.randint(3, 36),
        choices.choice((-1, 0, 1, 2, 3)),
    )
    if m <= k * (2 + j) ** 2 or Fraction(k, m).numerator != k:
        return None
    below = f"({x} + {y})^2" if j == 2 else plus([f"{x}^2", times(j, x + y), f"{y}^2"])
    left = plus([over(k, y, x), over(k, x, y), over(m, below, x + y)])
    answer, pair = num(root(4 * k * m) + -j * k), f"{times(k, 't')} + {over(m, 't')}"
    own = plus([rf"\frac{{{x}}}{{{y}}} + \frac{{{y}}}{{{x}}}", times(j, "")])
    moves = (
        Move(None, f"Put $t = {own}$, which is positive. Then ${below} = t{x}{y}$."),
        Move(None, f"So{shown(f'{left} = ' + plus([pair, times(-j * k, '')]))}"),
        Move(AM_GM, rf"By {AM_GM}, ${pair} \geq {num(root(4 * k * m))}$, which gives the claim."),
    )
    closing = f"Equality holds when $t = {num(root(Fraction(m, k)))}$, which two ratios give."
    return Proposal(let((x, y)), left, r"\geq", answer, answer, moves, closing)
