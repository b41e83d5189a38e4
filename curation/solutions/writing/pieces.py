"""The polynomials that a reader knows to be >= 0, among which a short sum is looked for."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, combinations, combinations_with_replacement, permutations, product
from typing import Literal

import numpy as np
from flint import fmpq

from curation.statement.triangle import rotations
from curation.verification.checker.facts import Poly

Monomial = tuple[int, ...]
Kind = Literal["am_gm", "muirhead", "schur", "product", "equation"]
_MOST_SQUARES, _MOST_MEANS = 1200, 400_000
# For two, three and four terms: the greatest total weight of one use of AM-GM.
_HEAVIEST = {2: 9, 3: 9, 4: 6}
_FORMS = ((1, -1), (1, 1, -2), (1, 1, -1, -1), (1, 1, 1, -3))
_SIGNED_FORMS = ((1, 1), (1, 1, 1), (1, 1, -1))


@dataclass(frozen=True)
class Piece:
    """`gap` >= 0. It is the `factor` times what the `kind` makes of `terms` and `numbers`.

    The numbers are the weights of AM-GM, the exponent of Schur, or the powers in a product.
    """

    kind: Kind
    gap: Poly
    factor: Poly
    terms: tuple[Poly, ...]
    numbers: tuple[int, ...]
    cost: float


@dataclass
class Catalogue:
    """For one polynomial, in a ring of just its letters. Most pieces are 0 at the `centre`."""

    poly: Poly
    signed: Sequence[bool]
    centre: Sequence[fmpq]
    # What the hypotheses say is >= 0, and is 0.
    slacks: Sequence[Poly]
    equations: Sequence[Poly]

    def __post_init__(self) -> None:
        self.ring, self.count = self.poly.context(), len(self.signed)
        self.terms = {tuple(map(int, m)): c for m, c in self.poly.terms()}
        self.degrees = sorted({sum(m) for m in self.terms})
        self._monomials: dict[Monomial, Poly] = {}
        self._orbits: dict[Monomial, Monomial] = {}
        self.one = self.ring.constant(1)

    def moved(self, poly: Poly, order: Sequence[int]) -> Poly:
        return poly.compose(*(self.ring.gen(k) for k in order))

    @cached_property
    def group(self) -> list[Monomial]:
        """All orders of the letters, their cyclic shifts, or just one: what changes nothing."""
        own = tuple(range(self.count))

        def keeps(order: Monomial) -> bool:
            sets = ([self.poly], self.slacks, self.equations)
            return all(self.moved(p, order) in polys for polys in sets for p in polys)

        alike = len(set(self.centre)) == len(set(self.signed)) == 1
        if self.count < 3 or not alike or not keeps(own[1:] + own[:1]):
            return [own]
        symmetric = self.count < 5 and keeps((1, 0, *own[2:]))
        return list(permutations(own)) if symmetric else rotations(own)

    def orbit(self, monomial: Monomial) -> Monomial:
        if monomial not in self._orbits:
            self._orbits[monomial] = max(tuple(monomial[k] for k in g) for g in self.group)
        return self._orbits[monomial]

    def is_nonnegative(self, monomial: Monomial) -> bool:
        return not any(e % 2 and s for e, s in zip(monomial, self.signed, strict=True))

    def monomial(self, exponents: Monomial) -> Poly:
        if exponents not in self._monomials:
            scale = math.prod(x**e for x, e in zip(self.centre, exponents, strict=True))
            self._monomials[exponents] = self.ring.from_dict({exponents: 1 / scale})
        return self._monomials[exponents]

    def up_to(self, degree: int) -> list[Monomial]:
        letters = range(self.count + 1)
        chosen = combinations_with_replacement(letters, degree) if degree >= 0 else ()
        return [tuple(c.count(k) for k in range(self.count)) for c in chosen]

    def theorems(self) -> list[Piece]:
        if any(self.signed):
            return list(self._am_gm([])) if all(map(self.is_nonnegative, self.terms)) else []
        schur = list(self._schur())
        return [*self._am_gm(schur), *schur, *self._muirhead()]

    def _am_gm(self, others: Sequence[Piece]) -> Iterator[Piece]:
        corners = [m for m, c in self.terms.items() if c > 0]
        means = sorted({self.orbit(m) for m, c in self.terms.items() if c < 0 or others})
        if others and len(self.terms) <= 30:
            corners = list(self.terms)
        if not means or len(corners) < 2:
            return
        # With exponents as digits, a mean of monomials is a mean of numbers.
        digits = 256 ** np.arange(self.count)
        codes, wanted = np.array(corners) @ digits, np.array(means) @ digits
        for size, heaviest in _HEAVIEST.items():
            rows = product(range(1, heaviest), repeat=size)
            weights = np.array([w for w in rows if sum(w) <= heaviest and math.gcd(*w) == 1])
            if not 0 < math.comb(len(corners), size) * len(weights) <= _MOST_MEANS:
                continue
            chosen = np.array(list(combinations(range(len(corners)), size)))
            mean, left = np.divmod(codes[chosen] @ weights.T, weights.sum(axis=1))
            hits = np.argwhere((left == 0) & np.isin(mean, wanted))
            for row, column in sorted(hits.tolist(), key=lambda h: weights[h[1]].sum())[:500]:
                yield from self._mean([corners[k] for k in chosen[row]], weights[column].tolist())
        shares = [
            c / self.monomial(m).leading_coefficient() for m, c in self.terms.items() if c > 0
        ]
        whole = [int(s / min(shares)) for s in shares]
        if set(self.centre) == {1} and len(whole) <= 16 and sum(whole) <= 100:
            for piece in self._mean([m for m, c in self.terms.items() if c > 0], whole):
                yield replace(piece, cost=0.7)

    def _mean(self, corners: list[Monomial], weights: list[int]) -> Iterator[Piece]:
        sums = [sum(map(int.__mul__, column, weights)) for column in zip(*corners, strict=True)]
        mean = tuple(s // sum(weights) for s in sums)
        if not any(s % sum(weights) for s in sums) and mean not in corners:
            terms = tuple(map(self.monomial, corners))
            gap = sum(w * t for w, t in zip(weights, terms, strict=True))
            cost = 0.8 + len(corners) / 20 + min(sum(weights) - len(corners), 10) / 15
            gap -= sum(weights) * self.monomial(mean)
            yield Piece("am_gm", gap, self.one, terms, tuple(weights), cost)

    def _schur(self) -> Iterator[Piece]:
        """In the letters, their squares or their products by twos, times a power of all three."""
        bases = ((1, 0, 0), (2, 0, 0), (0, 1, 1)) if self.count == 3 and self.group[1:] else ()
        for first, degree in product(bases, self.degrees):
            for r in range(1, degree // sum(first) - 1):
                power, spare = divmod(degree - (r + 2) * sum(first), 3)
                if not spare:
                    terms = tuple(self.monomial(first[-k:] + first[:-k]) for k in range(3))
                    gap = sum(x**r * (x - y) * (x - z) for x, y, z in rotations(terms))
                    factor = self.monomial((power,) * 3)
                    yield Piece("schur", gap * factor, factor, terms, (r,), 1.2)

    def _muirhead(self) -> Iterator[Piece]:
        symmetric = len(self.group) > self.count
        for high, low in permutations(sorted(set(map(self.orbit, self.terms))) * symmetric, 2):
            ahead = list(accumulate(a - b for a, b in zip(high, low, strict=True)))
            if min(ahead) == ahead[-1] == 0:
                terms = (self.monomial(high), self.monomial(low))
                yield Piece("muirhead", terms[0] - terms[1], self.one, terms, (), 0.92)

    def squares(self) -> list[Piece]:
        """Each times a product of letters, and then times a slack."""
        found: list[Piece] = []
        weights = [w for w in product((0, 1), repeat=self.count) if self.is_nonnegative(w)]
        weights = [w for w in weights if w == self.orbit(w)]
        highest = [max(column) for column in zip(*self.terms, strict=True)]
        top, lowest = self.degrees[-1], self.degrees[0]
        if self.equations or (self.slacks and top <= 4):
            highest, lowest = [max(top, 2)] * self.count, 0
        halves = self.up_to(max(top // 2, 1))
        for form, weight in product(_FORMS + _SIGNED_FORMS * any(self.signed), weights):
            squared = ((h, [2 * e + w for e, w in zip(h, weight, strict=True)]) for h in halves)
            basis = [
                self.monomial(half)
                for half, m in squared
                if lowest <= sum(m) <= max(top, 2) and all(map(int.__le__, m, highest))
            ]
            orders = sorted({max(o, tuple(-c for c in o)) for o in permutations(form)})
            if len(found) + math.comb(len(basis), len(form)) * len(orders) <= _MOST_SQUARES:
                for chosen, order in product(combinations(basis, len(form)), orders):
                    base = sum(c * m for c, m in zip(order, chosen, strict=True))
                    found.append(self._product(weight, [(base, 2)], 0.5 + len(form) / 5))
        return found + list(self._differences(top, lowest))

    def _differences(self, top: int, lowest: int) -> Iterator[Piece]:
        """The terms of the SOS method, and the square of the product of all three differences."""
        if self.count == 3 and len(set(self.centre)) == 1:
            a, b, c = self.ring.gens()
            seconds = [a - b, a + b - c, a + b - 2 * c, a + b - 3 * c, (b - c) * (c - a)]
            seconds += [2 * a + 2 * b - c, a * b - c * c, a * a + b * b - c * c]
            for second in seconds:
                base = (a - b) * second
                for weight in self.up_to(top - 2 * int(base.total_degree())):
                    if (
                        self.is_nonnegative(weight)
                        and sum(weight) + 2 * base.total_degree() >= lowest
                    ):
                        yield self._product(weight, [(base, 2)], 1.2)

    def conditions(self) -> Iterator[Piece]:
        """Products of slacks with each other and with squares, and multiples of the equations."""
        top = max([self.degrees[-1], *(int(p.total_degree()) for p in self.equations)])
        top += top == 2 and len(self.degrees) > 1 and not self.equations  # for a box's corners
        linear = [self.monomial(m) for m in self.up_to(1)]
        squares = [[], *([(x - y, 2)] for x, y in combinations(linear, 2))]
        for size in range(1, 4 if len(self.slacks) <= 6 else 3):
            for chosen in combinations_with_replacement(range(len(self.slacks)), size):
                powers = [(self.slacks[k], chosen.count(k)) for k in sorted(set(chosen))]
                for factors in (powers + square for square in squares[: 1 if size > 1 else None]):
                    room = top - sum(int(f.total_degree()) * e for f, e in factors)
                    for weight in filter(self.is_nonnegative, self.up_to(min(room, 3))):
                        yield self._product(weight, factors, 0.6 + len(factors) / 5)
        for equation in self.equations:
            for weight, sign in product(self.up_to(top - int(equation.total_degree())), (1, -1)):
                factor = sign * self.monomial(weight)
                yield Piece("equation", factor * equation, factor, (equation,), (1,), 0.5)

    def _product(self, weight: Monomial, factors: list[tuple[Poly, int]], cost: float) -> Piece:
        gap = factor = self.monomial(weight)
        for base, exponent in factors:
            gap = gap * base**exponent
        bases, exponents = zip(*factors, strict=True)
        return Piece("product", gap, factor, bases, exponents, cost)
