"""Three fractions of linear forms. With the denominators as new letters, AM-GM pairs the terms."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from random import Random

from curation.composing.proposals import AM_GM, Move, Proposal, let
from curation.composing.spelling import (
    Surd,
    coprime,
    linear,
    listed,
    num,
    over,
    plus,
    root,
    shown,
    times,
)

Matrix = Sequence[Sequence[int]]
_OLD, _NEW = ("a", "b", "c"), ("x", "y", "z")
_WEIGHTS = (1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 8, 9, 12, 16)
_RAVI = "Ravi's substitution"


def denominators(choices: Random) -> Proposal | None:
    """Equality holds inside the domain, at a ratio that is often irrational."""
    return _paired(*_forms(choices), zeros=0)


def limit(choices: Random) -> Proposal | None:
    """Equality would need one of the numbers to be 0, so the constant is only approached."""
    below = _nesbitt_forms(choices)
    point = [choices.choice((1, 1, 2, 3, 4)) for _ in range(3)]
    point[choices.randrange(3)] = 0
    # The weights that make each pair equal there.
    sizes = [sum(k * x for k, x in zip(row, point, strict=True)) for row in below]
    shares = (Fraction(_cofactor(below, j, 0), _cofactor(below, 0, j)) for j in range(3))
    weights = coprime([size**2 * share for size, share in zip(sizes, shares, strict=True)])
    return _paired(
        [[k * (i == j) for j in range(3)] for i, k in enumerate(weights)], below, zeros=1
    )


def ravi(choices: Random) -> Proposal | None:
    """In a triangle, each of b + c - a, c + a - b and a + b - c may be any positive number."""
    below = [[1 - 2 * (i == j) for j in range(3)] for i in range(3)]
    weights = choices.choices(_WEIGHTS, k=3)
    # Over each stands its own side, or the next, or the sum of the other two.
    shape = choices.choice([(1, 0, 0), (1, 0, 0), (0, 1, 0), (0, 1, 1)])
    above = [[k * shape[(j - i) % 3] for j in range(3)] for i, k in enumerate(weights)]
    return _paired(above, below, zeros=0, triangle=True)


def _single_letters(choices: Random) -> list[list[int]]:
    return [[choices.choice(_WEIGHTS) * (i == j) for j in range(3)] for i in range(3)]


def _nesbitt_forms(choices: Random) -> Matrix:
    weights = (1, 1, 1, 1, 2, 2, 3, 4)
    return [[choices.choice(weights) * (i != j) for j in range(3)] for i in range(3)]


def _forms(choices: Random) -> tuple[Matrix, Matrix]:
    """Like Nesbitt's with other weights, or with any small forms."""
    above = _single_letters(choices)
    if choices.random() < 0.3:
        return above, _nesbitt_forms(choices)
    above[choices.randrange(3)] = [choices.choice((0, 0, 1, 1, 2, 3)) for _ in range(3)]
    return above, [[choices.choice((0, 1, 1, 1, 2, 3)) for _ in range(3)] for _ in range(3)]


def _paired(above: Matrix, below: Matrix, zeros: int, triangle: bool = False) -> Proposal | None:
    adjugate = [[_cofactor(below, j, i) for j in range(3)] for i in range(3)]
    determinant = sum(below[0][k] * adjugate[k][0] for k in range(3))
    shares = [[sum(row[k] * adjugate[k][j] for k in range(3)) for j in range(3)] for row in above]
    pairs = [(i, j) for i, j in combinations(range(3), 2) if shares[i][j] or shares[j][i]]
    signs = (shares[i][j] * determinant > 0 < shares[j][i] * determinant for i, j in pairs)
    if (
        len(pairs) < 2
        or not all(signs)
        or any(row.count(0) > 1 or math.gcd(*row) > 1 for row in below)
    ):
        return None
    if math.gcd(*(k for row in above for k in row)) > 1 or not all(map(any, above)):
        return None
    # Fraction i is the sum over j of weights[i][j] · (denominator j) / (denominator i).
    weights = [[Fraction(share, determinant) for share in row] for row in shares]
    inverse = [[Fraction(entry, determinant) for entry in row] for row in adjugate]
    if not (sizes := _equal_pairs(weights, pairs)):
        return None
    point = [sum(k * float(size) for k, size in zip(row, sizes, strict=True)) for row in inverse]
    if min(point) < -1e-9 or sum(x < 1e-9 for x in point) != zeros:
        return None

    constant = sum(weights[k][k] for k in range(3))
    least = [root(4 * weights[i][j] * weights[j][i]) for i, j in pairs]
    answer = num(sum(least, root(0)) + constant)
    forms = [_in_turn(row, k) for k, row in enumerate(below)]
    left = plus(_fraction(above[k], forms[k], k) for k in range(3))
    sums = [plus(over(weights[p][q], _NEW[p], _NEW[q]) for p, q in (ij, ij[::-1])) for ij in pairs]
    put = listed([f"${x} = {form}$" for x, form in zip(_NEW, forms, strict=True)])
    back = listed([f"${a} = {_over_one_line(row)}$" for a, row in zip(_OLD, inverse, strict=True)])
    start = f"We use {_RAVI}. Put {put}, which are positive." if triangle else f"Put {put}."
    grouped = plus([*(rf"\left({pair}\right)" for pair in sums), times(constant, "")])
    each = r", \qquad ".join(rf"{pair} \geq {num(k)}" for pair, k in zip(sums, least, strict=True))
    total = plus([*map(num, least), times(constant, "")])
    moves = (
        Move(_RAVI if triangle else None, f"{start} Then {back}, so{shown(f'{left} = {grouped}')}"),
        Move(AM_GM, f"By {AM_GM},{shown(each)}"),
        Move(None, f"Adding these, the left side is at least ${total} = {answer}$."),
    )
    ratio = f"$x : y : z = {' : '.join(map(num, sizes))}$"
    closing = f"Equality holds when {ratio}."
    if zeros:
        vanishing = _OLD[point.index(min(point))]
        closing = f"Equality would need {ratio}, where ${vanishing}$ is 0. So it is strict."
    setting = "Let $a, b, c$ be the side lengths of a triangle." if triangle else let(_OLD)
    return Proposal(setting, left, ">" if zeros else r"\geq", answer, answer, moves, closing)


def _cofactor(matrix: Matrix, i: int, j: int) -> int:
    (p, q), (r, s) = ((i + 1) % 3, (i + 2) % 3), ((j + 1) % 3, (j + 2) % 3)
    return matrix[p][r] * matrix[q][s] - matrix[p][s] * matrix[q][r]


def _equal_pairs(weights: list[list[Fraction]], pairs: list[tuple[int, int]]) -> list[Surd] | None:
    """The denominators, up to scale, at which the two terms of each pair are equal."""
    squares = {0: Fraction(1)}
    for i, j in [*pairs, *(pair[::-1] for pair in pairs)] * 2:
        if i in squares:
            wanted = squares[i] * weights[j][i] / weights[i][j]
            if squares.setdefault(j, wanted) != wanted:
                return None
    sizes = [root(squares[k]) for k in range(3)]
    scale = math.lcm(*(share.denominator for size in sizes for _, share in size.parts))
    return [size * scale for size in sizes]


def _fraction(above: Sequence[int], below: str, k: int) -> str:
    factor = math.gcd(*above)
    return over(factor, below, _in_turn([entry // factor for entry in above], k))


def _in_turn(row: Sequence[int], k: int) -> str:
    """b + c, then c + a, then a + b, where the k-th letter is missing or taken away."""
    start = k + 1 if row[k] <= 0 else 0
    return linear([*row[start:], *row[:start]], _OLD[start:] + _OLD[:start])


def _over_one_line(row: Sequence[Fraction]) -> str:
    below = math.lcm(*(k.denominator for k in row))
    top = linear([k * below for k in row], _NEW)
    return top if below == 1 else rf"\frac{{{top}}}{{{below}}}"
