"""Numbers and terms in LaTeX, as a contest prints them: no factor 1, and no term 0."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

Rational = Fraction | int
GEQ, LEQ = r"\geq", r"\leq"


@dataclass(frozen=True)
class Surd:
    """A sum of rational multiples of square roots, by square-free radicand."""

    parts: tuple[tuple[int, Fraction], ...]

    def __add__(self, other: Surd | Rational) -> Surd:
        return _collected([*self.parts, *_surd(other).parts])

    def __mul__(self, other: Surd | Rational) -> Surd:
        pairs = ((r, a, s, b) for r, a in self.parts for s, b in _surd(other).parts)
        return _collected(
            (r * s // math.gcd(r, s) ** 2, a * b * math.gcd(r, s)) for r, a, s, b in pairs
        )

    def __float__(self) -> float:
        return sum((share * math.sqrt(radicand) for radicand, share in self.parts), 0.0)

    @property
    def rational(self) -> Fraction | None:
        return None if any(r > 1 for r, _ in self.parts) else dict(self.parts).get(1, Fraction(0))


Number = Surd | Rational


def _collected(parts: Iterable[tuple[int, Fraction]]) -> Surd:
    shares: dict[int, Fraction] = {}
    for radicand, share in parts:
        shares[radicand] = shares.get(radicand, Fraction(0)) + share
    return Surd(tuple(sorted(part for part in shares.items() if part[1])))


def _surd(value: Number) -> Surd:
    return value if isinstance(value, Surd) else _collected([(1, Fraction(value))])


def root(value: Rational) -> Surd:
    radicand, outside = value.numerator * value.denominator, 1
    for factor in range(2, min(math.isqrt(radicand), 200) + 1):
        while radicand % factor**2 == 0:
            radicand, outside = radicand // factor**2, outside * factor
    return _collected([(radicand, Fraction(outside, value.denominator))] if radicand else [])


def coprime(values: Sequence[Rational]) -> list[int]:
    """The smallest whole numbers in the same ratio."""
    scale = math.lcm(*(value.denominator for value in values))
    whole = [int(value * scale) for value in values]
    return [k // math.gcd(*whole) for k in whole]


def num(value: Number) -> str:
    parts = sorted(_surd(value).parts, key=lambda part: part[1] < 0)
    below = math.lcm(*(share.denominator for _, share in parts))
    if len(parts) == 1 and parts[0][1] < 0:
        return f"-{num(_surd(value) * -1)}"
    above = plus(_factor(int(share * below), rf"\sqrt{{{r}}}" * (r > 1)) for r, share in parts)
    return above if below == 1 else rf"\frac{{{above}}}{{{below}}}"


def _factor(k: int, body: str) -> str:
    return "" if k == 0 else {1: "", -1: "-"}.get(k, str(k)) + body if body else str(k)


def plus(terms: Iterable[str]) -> str:
    return " + ".join(filter(None, terms)).replace("+ -", "- ") or "0"


def _is_sum(body: str) -> bool:
    depth = 0
    for sign in body:
        depth += (sign in "({") - (sign in ")}")
        if depth == 0 and sign in "+-":
            return True
    return False


def grouped(body: str) -> str:
    if not _is_sum(body):
        return body
    return rf"\left({body}\right)" if r"\frac" in body else f"({body})"


def times(k: Number, body: str) -> str:
    """`body` starts with no digit, unless it is a sum."""
    if isinstance(k, Surd):
        if k.rational is None:
            return f"{grouped(num(k))} {grouped(body)}".strip()
        k = k.rational
    if k.denominator > 1 and body:
        return over(k, "", body)
    return num(k) if k.denominator > 1 else _factor(int(k), body if k == 1 else grouped(body))


def over(k: Rational, below: str, above: str = "") -> str:
    """k · above / below."""
    top, bottom = times(abs(k.numerator), above), times(k.denominator, below)
    return rf"{'-' * (k < 0)}\frac{{{top}}}{{{bottom}}}" if k else ""


def linear(weights: Sequence[Rational], terms: Sequence[str], constant: Rational = 0) -> str:
    """With the positive terms first."""
    pairs = sorted(
        [*zip(weights, terms, strict=True), (constant, "")], key=lambda pair: pair[0] < 0
    )
    return plus(times(weight, term) for weight, term in pairs)


def power(letter: str, exponent: int) -> str:
    return "" if exponent == 0 else letter if exponent == 1 else f"{letter}^{exponent}"


def monomial_of(powers: Iterable[tuple[str, int]]) -> str:
    return "".join(power(x, k) + " " * (k > 1) for x, k in sorted(powers)).strip()


def shown(formula: str, stop: str = ".") -> str:
    return f"\n$$\n{formula}{stop}\n$$\n"


def listed(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"{', '.join(parts[:-1])} and {parts[-1]}"
