"""Terms with a linear bound that a theorem gives, and that is tight at a chosen point."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from curation.composing.proposals import AM_GM, CAUCHY
from curation.composing.spelling import (
    GEQ,
    LEQ,
    coprime,
    linear,
    monomial_of,
    over,
    plus,
    root,
    times,
)

Point = Mapping[str, Fraction]
_WEIGHTS = (1, 1, 1, 1, 2, 2, 3, 4, 4, 5, 6, 8, 9)


@dataclass(frozen=True)
class Estimate:
    term: str
    # The number that the term starts with.
    weight: int
    theorem: str
    value: Fraction
    slopes: Point
    # The bound is from above.
    is_concave: bool = False
    # The theorem's own inequality, where the bound is its square root.
    squared: str = ""

    def offset(self, point: Point) -> Fraction:
        """The bound's constant term."""
        return self.value - sum(slope * point[x] for x, slope in self.slopes.items())

    def inequality(self, point: Point) -> str:
        """As the theorem gives it, with no minus sign."""
        parts = [*((slope, x) for x, slope in self.slopes.items()), (self.offset(point), "")]
        left = plus([self.term, *(times(-k, x) for k, x in parts if k < 0)])
        right = plus(times(k, x) for k, x in parts if k > 0)
        bound = f"{left} {LEQ if self.is_concave else GEQ} {right}"
        return rf"{self.squared}, \quad \text{{so}} \quad {bound}" if self.squared else bound


# Of the letters that it is given, it uses the first one, two or three.
Shape = Callable[[Random, Point], Estimate | None]


def monomial(*exponents: int) -> Shape:
    """Convex if no exponent is positive, or if one is and they add up to 1 or more."""

    def shape(choices: Random, point: Point) -> Estimate | None:
        k, powers = choices.choice(_WEIGHTS), sorted(zip(point, exponents, strict=False))
        value = Fraction(k)
        for x, exponent in powers:
            value *= point[x] ** exponent
        above, below = (monomial_of((x, s * e) for x, e in powers if s * e > 0) for s in (1, -1))
        term = over(k, below, above) if below else times(k, above)
        return Estimate(term, k, AM_GM, value, {x: e * value / point[x] for x, e in powers})

    return shape


def over_a_sum(choices: Random, point: Point) -> Estimate | None:
    k, (x, y) = choices.choice(_WEIGHTS), sorted(list(point)[:2])
    size = point[x] + point[y]
    return Estimate(over(k, f"{x} + {y}"), k, AM_GM, k / size, dict.fromkeys((x, y), -k / size**2))


def length(choices: Random, point: Point) -> Estimate | None:
    """k √(m x² + n y²)."""
    m, n = choices.choice([(1, 1), (1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (1, 4), (1, 5), (1, 8)])
    x, y = sorted(list(point)[:2])
    return _root(choices.choice(_WEIGHTS[:8]), {x: m, y: n}, point)


def hyperbola(choices: Random, point: Point) -> Estimate | None:
    """k √(x² + m)."""
    weights = {next(iter(point)): 1, "": choices.randint(1, 12)}
    return _root(choices.choice(_WEIGHTS[:10]), weights, {**point, "": Fraction(1)})


def _root(k: int, weights: Mapping[str, int], point: Point) -> Estimate | None:
    if (size := root(sum(m * point[x] ** 2 for x, m in weights.items())).rational) is None:
        return None
    radicand = linear(list(weights.values()), [x and f"{x}^2" for x in weights])
    pairs = list(zip(weights.values(), coprime([point[x] for x in weights]), strict=True))
    partner = " + ".join(str(m * u * u) for m, u in pairs)
    squared = f"({radicand})({partner}) {GEQ} ({linear([m * u for m, u in pairs], [*weights])})^2"
    slopes = {x: k * m * point[x] / size for x, m in weights.items() if x}
    return Estimate(times(k, rf"\sqrt{{{radicand}}}"), k, CAUCHY, k * size, slopes, squared=squared)


def mean(choices: Random, point: Point) -> Estimate | None:
    """k √(m x y), k √(x (y + m)) or k √(m x)."""
    k, m, (x, y) = choices.choice(_WEIGHTS[:9]), choices.choice((1, 1, 1, 2, 3)), list(point)[:2]
    radicand, factors = choices.choice(
        [
            (times(m, "".join(sorted(x + y))), {x: m * point[x], y: point[y]}),
            (times(m, "".join(sorted(x + y))), {x: m * point[x], y: point[y]}),
            (f"{x}({y} + {m})", {x: point[x], y: point[y] + m}),
            (times(m, x), {x: m * point[x]}),
        ]
    )
    if (size := root(factors[x] * factors.get(y, 1)).rational) is None:
        return None
    slopes = {z: k * size / (2 * (point[x] if z == x else factors[y])) for z in sorted(factors)}
    return Estimate(times(k, rf"\sqrt{{{radicand}}}"), k, AM_GM, k * size, slopes, is_concave=True)
