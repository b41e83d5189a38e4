"""What is known of the signs of polynomials on a domain, and what follows at a glance."""

from __future__ import annotations

import math
from copy import copy
from dataclasses import dataclass
from itertools import compress, count, product
from typing import TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from curation.verification.checker.exact import ALLOWED_SIGNS, Signs

Poly: TypeAlias = fmpq_mpoly
Factors = list[tuple[Poly, int]]

NEGATIVE, NONPOSITIVE, NULL, NONZERO, NONNEGATIVE, POSITIVE = ALLOWED_SIGNS.values()
ANY = NULL | NONZERO
_SMALL, _LARGE = 24, 4000  # numbers of terms up to which the costlier arguments are tried


def times(*signs: Signs) -> Signs:
    result = POSITIVE
    for factor in signs:
        result = frozenset(a * b for a in result for b in factor)
    return result


def plus(*signs: Signs) -> Signs:
    seen = frozenset().union(*signs)
    if seen >= NONZERO:
        return ANY
    return seen if all(0 in term for term in signs) else seen - NULL


def raised(signs: Signs, exponent: int) -> Signs:
    return frozenset(s if exponent % 2 else s * s for s in signs if s or exponent > 0)


def sign_of(value: fmpq) -> Signs:
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else NULL


def used(poly: Poly) -> list[int]:
    return [] if poly.is_zero() else list(compress(count(), poly.degrees()))


def coefficients(poly: Poly, k: int) -> list[Poly]:
    """As a polynomial in generator k, from the constant term up."""
    found = []
    while not poly.is_zero():
        poly, remainder = divmod(poly, poly.context().gen(k))
        found.append(remainder)
    return found


def _by_monomial(poly: Poly) -> dict[tuple[int, ...], fmpq]:
    return {tuple(map(int, monomial)): coefficient for monomial, coefficient in poly.terms()}


@dataclass
class Range:
    """Rational bounds on a generator; None is infinite. Facts knows whether an end is reached."""

    low: fmpq | None = None
    high: fmpq | None = None


class Facts:
    def __init__(self, ring: fmpq_mpoly_ctx) -> None:
        self.ring = ring
        self.ranges = [Range() for _ in range(ring.nvars())]
        self.known: dict[str, tuple[Poly, Signs]] = {}  # of monic polynomials
        self.contradictory = False
        self._generators = list(ring.gens())
        self._signs: dict[str, Signs] = {}
        self._factors: dict[str, tuple[fmpq, Factors]] = {}
        self._by_ranges: dict[str, Signs] = {}
        # Of each fact that `_by_one_fact` uses: its coefficients, by monomial.
        self._terms: dict[str, dict[tuple[int, ...], fmpq]] = {}

    def __copy__(self) -> Facts:
        other = object.__new__(Facts)
        vars(other).update(
            {k: copy(v) if isinstance(v, dict) else v for k, v in vars(self).items()}
        )
        other._factors = self._factors  # They do not depend on what is known.
        other.ranges = [Range(bounds.low, bounds.high) for bounds in self.ranges]
        return other

    def factor(self, poly: Poly) -> tuple[fmpq, Factors]:
        """The leading coefficient, and the monic irreducible factors."""
        if (key := str(poly)) not in self._factors:
            monic = [(f / f.leading_coefficient(), int(e)) for f, e in poly.factor()[1]]
            self._factors[key] = (poly.leading_coefficient(), monic)
        return self._factors[key]

    def learn(self, top: Poly, bottom: Poly, signs: Signs) -> None:
        """Record that top / bottom is defined, with one of these signs, on the whole domain."""
        (above, upper), (below, lower) = self.factor(top), self.factor(bottom)
        for factor, _ in lower + (upper if 0 not in signs else []):
            self._record(factor, NONZERO)
        outside, rest = times(sign_of(above), sign_of(below)), self.ring.constant(1)
        for factor, exponent in upper + lower:
            side = raised(self._irreducible_sign(factor), exponent)
            if side in (POSITIVE, NEGATIVE):
                outside = times(outside, side)
            elif signs != NONZERO and (signs != NULL or 0 in side):
                rest *= factor if exponent % 2 or signs == NULL else factor**2
        if rest.is_one() or outside == NULL:
            self.contradictory |= not outside & signs
        else:
            self._record(rest, times(outside, signs))

    def _record(self, monic: Poly, signs: Signs) -> None:
        before = self._irreducible_sign(monic)
        if before <= signs:
            return
        self._store(monic, signs & before)

    def tighten(self, k: int) -> None:
        """Put into a generator's range what the other facts say of it beside 0 and 1."""
        for end in (0, 1):
            monic = self.ring.gen(k) - end
            if (signs := self._irreducible_sign(monic)) < self.by_coefficients(monic):
                self._store(monic, signs)

    def _store(self, monic: Poly, signs: Signs) -> None:
        self.contradictory |= not signs
        self.known[str(monic)] = (monic, signs)
        self._signs.clear()
        if 1 < len(monic) <= _SMALL:
            self._terms[str(monic)] = _by_monomial(monic)
        if monic.total_degree() == 1 and len(generators := used(monic)) == 1:
            self._by_ranges.clear()
            bounds = self.ranges[generators[0]]
            end = (self.ring.gen(generators[0]) - monic).leading_coefficient()
            if -1 not in signs:
                bounds.low = end if bounds.low is None else max(bounds.low, end)
            if 1 not in signs:
                bounds.high = end if bounds.high is None else min(bounds.high, end)

    def reaches(self, k: int, value: fmpq) -> bool:
        return 0 in self.known.get(str(self.ring.gen(k) - value), (None, ANY))[1]

    def sign(self, poly: Poly) -> Signs:
        """The signs that the polynomial may take on the domain."""
        if poly.is_constant():
            return sign_of(poly.leading_coefficient())
        if (key := f"whole {poly}") not in self._signs:
            self._signs[key] = self._by_factors(poly)
        return self._signs[key]

    def _by_factors(self, poly: Poly) -> Signs:
        if len(whole := self.by_coefficients(poly)) == 1:
            return whole
        lead, factors = self.factor(poly)
        parts = [(f**e, raised(self._irreducible_sign(f), e)) for f, e in factors]
        unsettled = self.ring.constant(1)
        for power, signs in parts:
            unsettled *= power if len(signs) > 1 else 1
        together = self.known.get(str(unsettled), (None, ANY))[1]
        settled = times(sign_of(lead), *(signs for _, signs in parts if len(signs) == 1))
        return whole & times(settled, together & times(*(s for _, s in parts if len(s) != 1)))

    def _irreducible_sign(self, monic: Poly) -> Signs:
        if (key := str(monic)) not in self._signs:
            signs = self.known.get(key, (None, ANY))[1] & self.by_coefficients(monic)
            self._signs[key] = signs
            if len(signs) > 1 and len(monic) <= _SMALL and not self.contradictory:
                self._signs[key] = signs & self._by_discriminant(monic) & self._by_one_fact(monic)
        return self._signs[key]

    def _by_discriminant(self, poly: Poly) -> Signs:
        for k in (k for k, degree in enumerate(poly.degrees()) if degree == 2):
            c, b, a = coefficients(poly, k)
            if (lead := self.by_coefficients(a)) in (POSITIVE, NEGATIVE):
                return times(lead, plus(NONNEGATIVE, self.sign(4 * a * c - b * b)))
        return ANY

    def _by_one_fact(self, poly: Poly) -> Signs:
        """Subtract a multiple of a known polynomial that cancels a term."""
        signs, terms = ANY, _by_monomial(poly)
        for key, own in self._terms.items():
            fact, known = self.known[key]
            if known != NONZERO:
                for ratio in {
                    terms[monomial] / c for monomial, c in own.items() if monomial in terms
                }:
                    rest = self.by_coefficients(poly - ratio * fact)
                    signs &= plus(times(sign_of(ratio), known), rest)
        return signs

    def by_coefficients(self, poly: Poly) -> Signs:
        """What the ranges alone show, through the signs of the coefficients."""
        if poly.is_constant():
            return sign_of(poly.leading_coefficient())
        if len(poly) > _SMALL:
            return self._by_coefficients(poly)
        if (key := str(poly)) not in self._by_ranges:
            self._by_ranges[key] = self._by_coefficients(poly)
        return self._by_ranges[key]

    def _by_coefficients(self, poly: Poly) -> Signs:
        if (moved := self.to_orthant(poly)) is None:
            return ANY
        signs = frozenset(1 if c > 0 else -1 for c in moved.coeffs())
        if len(signs) != 1:
            return ANY if signs else NULL
        # It keeps away from 0 if some term survives at each corner that the domain reaches.
        ends, degrees = {}, poly.degrees()
        for k in used(poly):
            low, high = self.ranges[k].low, self.ranges[k].high
            near = next(end for end in (low, high, fmpq(0)) if end is not None)
            far = low is not None and high is not None and self.reaches(k, high)
            if exponents := [0] * self.reaches(k, near) + [degrees[k]] * far:
                ends[k] = exponents
        if not ends:
            return signs
        if sum(len(exponents) > 1 for exponents in ends.values()) > 10:
            return signs | NULL
        present = {tuple(monomial[k] for k in ends) for monomial in moved.monoms()}
        return signs if present.issuperset(product(*ends.values())) else signs | NULL

    def to_orthant(self, poly: Poly) -> Poly | None:
        """The polynomial, up to a positive factor, in coordinates w >= 0; None if there are none.

        x is low + w, high - w, (low + high w) / (1 + w) or, where only even powers occur, ±w.
        """
        if all(self.ranges[k].high is None and self.ranges[k].low == 0 for k in used(poly)):
            return poly
        generators = self._generators
        shifted, unfolded, bounded = list(generators), list(generators), []
        for k in used(poly):
            low, high, w = self.ranges[k].low, self.ranges[k].high, generators[k]
            if low is None and high is None:
                if any(monomial[k] % 2 for monomial in poly.monoms()):
                    return None
            elif low is None or high is None:
                shifted[k] = high - w if low is None else low + w
            elif low >= high:
                shifted[k] = self.ring.constant(low)
            else:
                shifted[k], unfolded[k] = high - (high - low) * w, 1 + w
                bounded.append(k)
        if not bounded and all(shifted[k] is generators[k] for k in used(poly)):
            return poly
        degrees = poly.degrees()
        spreading = (k for k in used(poly) if len(shifted[k]) > 1 or k in bounded)
        if math.prod(int(degrees[k]) + 1 for k in spreading) > _LARGE:
            return None
        if not bounded:
            return poly.compose(*shifted)
        flipped = {
            tuple(degrees[k] - e if k in bounded else e for k, e in enumerate(monomial)): c
            for monomial, c in poly.compose(*shifted).terms()
        }
        return self.ring.from_dict(flipped).compose(*unfolded)

    def beyond_ranges(self) -> list[tuple[Poly, Signs]]:
        """The known facts that the ranges do not imply."""
        return [(p, s) for p, s in self.known.values() if not self.by_coefficients(p) <= s]
