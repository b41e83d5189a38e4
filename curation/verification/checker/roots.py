"""The real roots of a polynomial in one variable, located exactly."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

from flint import fmpq, fmpq_poly, fmpz_poly

_SHIFT = fmpz_poly([1, 1])


def sign_changes(values: Iterable[fmpq]) -> int:
    return sum(a != b for a, b in pairwise(value > 0 for value in values if value))


def squarefree(poly: fmpq_poly) -> fmpq_poly:
    return poly // poly.gcd(poly.derivative())


def sturm_count(poly: fmpq_poly, low: fmpq | None, high: fmpq | None) -> int:
    """How many distinct roots lie strictly between `low` and `high`. None is infinite."""
    poly = squarefree(poly)
    chain = [poly, poly.derivative()]
    while chain[-1].degree() > 0:
        remainder = chain[-2] % chain[-1]
        chain.append(-remainder / abs(remainder.leading_coefficient()))

    def changes(end: fmpq | None, direction: int) -> int:
        if end is None:
            return sign_changes(
                p.leading_coefficient() * direction ** (p.degree() % 2) for p in chain
            )
        return sign_changes(p(end) for p in chain)

    return changes(low, -1) - changes(high, 1) - int(high is not None and poly(high) == 0)


def separating_points(
    polys: Iterable[fmpq_poly], low: fmpq | None, high: fmpq | None
) -> list[fmpq]:
    """A rational from each of the open intervals into which the roots cut (low, high).

    Roots are isolated by Descartes' rule of signs, which stays fast at degrees in the hundreds.
    """
    factors = {str(f): f for poly in polys for f, _ in poly.numer().factor()[1]}.values()
    reach = fmpq(2) ** max((_root_bits(f) for f in factors), default=0)
    start = min(-reach, high - 1 if high is not None else 0) if low is None else low
    stop = max(reach, start + 1) if high is None else high
    # Each bracket [a, b, f] holds one root of f, and shrinks until it touches no other.
    brackets = [[a, b, f] for f in factors for a, b in _isolate(f, start, stop)]
    ends = [[start, start, None], [stop, stop, None]]
    while True:
        pairs = list(pairwise(sorted(brackets + ends, key=lambda bracket: bracket[:2])))
        touching = [(one, two) for one, two in pairs if one[1] >= two[0]]
        if not touching or start >= stop:
            return [_simplest(one[1], two[0]) for one, two in pairs if start < stop]
        for bracket in (bracket for pair in touching for bracket in pair):
            a, b, factor = bracket
            if a != b:
                middle = (a + b) / 2
                bracket[int((factor(middle) > 0) != (factor(a) > 0))] = middle


def _root_bits(poly: fmpz_poly) -> int:
    """Every root is smaller than 2 to this power (Fujiwara's bound)."""
    lead, *rest = (int(c.bit_length()) for c in reversed(poly.coeffs()))
    return 2 + max(0, *((bits - lead + 1) // k + 1 for k, bits in enumerate(rest, 1)))


def _isolate(irreducible: fmpz_poly, low: fmpq, high: fmpq) -> list[tuple[fmpq, fmpq]]:
    if irreducible.degree() == 1:
        root = fmpq(-irreducible[0], irreducible[1])
        return [(root, root)] if low < root < high else []
    # It has no rational root, so no end or midpoint is ever a root.
    found = []
    stack = [(fmpq_poly(irreducible)(fmpq_poly([low, high - low])).numer(), low, high)]
    while stack:
        poly, a, b = stack.pop()
        coefficients = poly.coeffs()
        count = sign_changes(fmpz_poly(coefficients[::-1])(_SHIFT).coeffs())
        if count == 1:
            found.append((a, b))
        elif count:
            degree = poly.degree()
            half = fmpz_poly([c << (degree - k) for k, c in enumerate(coefficients)])
            stack += [(half, a, (a + b) / 2), (half(_SHIFT), (a + b) / 2, b)]
    return found


def _simplest(low: fmpq, high: fmpq) -> fmpq:
    """A dyadic with few digits, strictly between two rationals."""
    scale = 1
    while (candidate := fmpq((low * scale).floor() + 1, scale)) >= high:
        scale *= 2
    return fmpq(0) if low < 0 < high else candidate
