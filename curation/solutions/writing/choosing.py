"""A few pieces that add up to a polynomial, chosen by linear programming. It only proposes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import product

import numpy as np
from numpy.typing import NDArray

from curation.solutions.writing.pieces import Catalogue, Monomial, Piece
from curation.verification.checker.facts import Poly

Choice = list[tuple[Piece, Fraction]]
Column = tuple[tuple[int, float], ...]
Floats = NDArray[np.float64]
# Of a choice: about the number of its pieces, with a surcharge for awkward multipliers.
_EASY, _HARDEST = 3.6, 7.0
_MOST_ALIKE = 4
_MOST_PIECES, _MOST_RETRIES, _MOST_PIVOTS, _LARGEST_TABLE = 2500, 5, 300, 150_000


def short_sum(catalogue: Catalogue) -> Choice:
    """Averaged over the group, the pieces leave only terms that are >= 0."""
    if _fails_somewhere(catalogue):
        return []
    conditions = list(catalogue.conditions())
    pieces = [*catalogue.theorems(), *conditions]
    found: Choice = []
    if len(catalogue.group) > catalogue.count:  # A reader checks Muirhead and Schur at a glance.
        plain = [piece for piece in pieces if piece.cost < 0.96 or piece.kind == "schur"]
        found = _Program(catalogue, plain).shortest()
        if len(found) > 2:
            bunched = [piece for piece in plain if piece.kind != "am_gm"]
            if _hardness(shorter := _Program(catalogue, bunched).shortest()) <= _HARDEST:
                return shorter
    if _hardness(found) <= 4.5:
        return found
    found = min(found, _Program(catalogue, pieces).shortest(), key=_hardness)
    if _hardness(found) > _EASY:
        more = _Program(catalogue, pieces + catalogue.squares()).shortest()
        found = min(found, more, key=_hardness)
    means = sum(piece.kind == "am_gm" for piece, _ in found)
    products = sum(piece.kind == "product" for piece, _ in found)
    products += any(piece.kind == "equation" for piece, _ in found)
    return found if _hardness(found) <= _HARDEST and max(means, products) <= _MOST_ALIKE else []


def _hardness(choice: Choice) -> float:
    awkward = (math.log10(x.denominator**2 * x.numerator) for _, x in choice)
    return sum(p.cost for p, _ in choice) + sum(max(0, a - 1) for a in awkward) / 3 or math.inf


def _fails_somewhere(catalogue: Catalogue) -> bool:
    """A look at a grid spares most of the programs that have no solution."""
    if catalogue.equations:
        return False
    values = (0, 0.125, 0.5, 0.875, 1, 1.25, 3, 16) if catalogue.count < 4 else (0, 0.5, 1, 3)
    axes = ((*values, -1, -0.5) if signed else values for signed in catalogue.signed)
    grid = np.array(list(product(*axes)), dtype=float)

    def negative(poly: Poly) -> NDArray[np.bool_]:
        exponents = np.array([list(map(int, m)) for m in poly.monoms()])
        terms = (grid[:, None, :] ** exponents).prod(axis=2) * [float(c) for c in poly.coeffs()]
        return np.asarray(terms.sum(axis=1) < -1e-9 * abs(terms).sum(axis=1))

    failing = negative(catalogue.poly)
    for slack in catalogue.slacks:
        failing &= ~negative(slack)
    return bool(failing.any())


class _Program:
    """A row for each orbit of monomials, and a column for each piece."""

    def __init__(self, catalogue: Catalogue, pieces: Sequence[Piece]) -> None:
        rows: dict[Monomial, int] = {}
        places: dict[object, int] = {}

        def column(poly: Poly) -> Column:
            found: dict[int, float] = {}
            for m, c in poly.terms():
                if (row := places.get(m)) is None:
                    orbit = catalogue.orbit(tuple(map(int, m)))
                    row = places[m] = rows.setdefault(orbit, len(rows))
                found[row] = found.get(row, 0) + float(c)
            return tuple(sorted(entry for entry in found.items() if entry[1]))

        own, distinct = column(catalogue.poly), dict[Column, tuple[Piece, Column]]()
        for piece in sorted(pieces, key=lambda piece: piece.cost)[:_MOST_PIECES]:
            if entries := column(piece.gap):
                direction = tuple((row, value / abs(entries[0][1])) for row, value in entries)
                distinct.setdefault(direction, (piece, entries))
        self.alone: Choice = []
        if found := distinct.get(tuple((row, value / abs(own[0][1])) for row, value in own)):
            self.alone = [(found[0], Fraction(own[0][1] / found[1][0][1]).limit_denominator(5000))]
        table = np.zeros((len(rows), len(distinct) + 1))
        for k, entries in enumerate((own, *(entries for _, entries in distinct.values()))):
            for row, value in entries:
                table[row, k] = value
        self.pieces = [piece for piece, _ in distinct.values()]
        self.supply, self.usage = table[:, 0], table[:, 1:]
        self.loose = np.array([catalogue.is_nonnegative(m) for m in rows])
        self.costs = np.array([p.cost**2 for p in self.pieces]) * abs(self.usage).sum(axis=0) ** 0.5
        self.costs *= 1 + np.arange(len(self.pieces)) * 1e-6

    def shortest(self) -> Choice:
        """Doing without one of the pieces often makes another needless too."""
        if self.alone:
            return self.alone
        if not 0 < self.usage.size <= _LARGEST_TABLE or (best := self._solved(self.costs)) is None:
            return []
        tried: set[int] = set()
        for _ in range(_MOST_RETRIES):
            used = [k for k in np.argsort(best, kind="stable") if best[k] > 1e-9 and k not in tried]
            if not used or not 1.5 < _hardness(self._choice(best)) < 2 * _HARDEST:
                break
            tried.add(used[0])
            costs = np.where(best > 1e-9, self.costs / 8, self.costs)
            costs[used[0]] *= 1000
            other = self._solved(costs)
            if other is not None and _hardness(self._choice(other)) < _hardness(self._choice(best)):
                best = other
        return self._choice(best)

    def _solved(self, costs: Floats) -> Floats | None:
        from scipy.optimize import linprog  # slow to import

        loose, usage, supply = self.loose, self.usage, self.supply
        rows = (usage[loose], supply[loose], usage[~loose], supply[~loose])
        found = linprog(
            costs, *rows, method="highs-ds", options={"presolve": False, "maxiter": _MOST_PIVOTS}
        )
        return np.asarray(found.x) if found.success else None

    def _choice(self, amounts: Floats) -> Choice:
        exact = ((k, Fraction(amounts[k]).limit_denominator(5000)) for k in np.nonzero(amounts)[0])
        return [(self.pieces[k], amount) for k, amount in exact if amount > 0]
