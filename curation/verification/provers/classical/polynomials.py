"""A polynomial as a sum of a few classical inequalities, chosen by linear programming.

Each piece is tight where all variables are 1. Another point of equality is first scaled to that.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, combinations, permutations, product
from typing import Any

import numpy as np
from flint import fmpq_mat

from curation.statement.expr import Expr, number, rational_value, total, var
from curation.statement.triangle import rotations
from curation.verification.checker import facts
from curation.verification.checker.balls import as_fraction
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.theorems.formulas import raised, times
from curation.verification.provers.attempt import Attempt
from curation.verification.provers.classical.moves import BLANK
from curation.verification.provers.inspection import core, equations

Monomial = tuple[int, ...]
Terms = dict[Monomial, Fraction]
_MOST_TERMS, _MOST_PIECES, _MOST_SQUARES, _MOST_WEIGHT = 140, 7, 1500, 24
# The coefficients of the forms that are squared. The last ones are for variables of either sign.
_FORMS = ((1, -1), (1, 1, -2), (1, 1, -1, -1))
_SIGNED_FORMS = ((1, 1), (1, 1, 1), (1, 1, -1))


@dataclass(frozen=True)
class _Piece:
    """A step's fields, and what it shows to be >= 0 once it is multiplied by the `weight`."""

    fields: dict[str, Any]
    terms: Terms
    weight: Monomial
    cost: float


def combination(goal: Goal, attempt: Attempt) -> Step | None:
    algebra, poly = goal.algebra, core(goal)
    used = facts.used(poly)
    if not 1 <= len(used) <= 5 or len(poly) > _MOST_TERMS or any(k in algebra.atoms for k in used):
        return None
    if algebra.ratio(goal.target).top != poly or not algebra.ratio(goal.target).bottom.is_one():
        return None if attempt.within("clear") > 1 else attempt.step(goal, "clear", combination)
    names = [algebra.names[k] for k in used]
    terms = {tuple(int(m[k]) for k in used): as_fraction(c) for m, c in poly.terms()}
    signed = [-1 in algebra.sign(var(name)) for name in names]
    problem = _Problem(names, terms, signed, _centre(names, terms, attempt))
    for with_squares in (False, True)[: 1 if equations(goal) else 2]:
        attempt.spend(10 + len(terms) * (1 + 3 * with_squares))
        if (steps := problem.solve(with_squares)) and len(steps) <= _MOST_PIECES:
            return _chained(steps, goal, attempt)
    return None


def _chained(steps: Sequence[dict[str, Any]], goal: Goal, attempt: Attempt) -> Step | None:
    def evident(goal: Goal, attempt: Attempt) -> Step | None:
        return attempt.step(goal, "evident")

    def onwards(left: Goal, attempt: Attempt) -> Step | None:
        more = left.target == steps[0]["rest"] and steps[1:]
        return _chained(steps[1:], left, attempt) if more else evident(left, attempt)

    return attempt.step(goal, "theorem", onwards, **steps[0])


def _centre(names: Sequence[str], terms: Terms, attempt: Attempt) -> list[Fraction]:
    for hint in attempt.hints if sum(terms.values()) else ():
        values = [rational_value(hint[name]) for name in names if name in hint]
        point = [value for value in values if value and value > 0]
        if len(point) == len(names) and not sum(_scaled(terms, point).values()):
            return point
    return [Fraction(1)] * len(names)


def _scaled(terms: Terms, point: Sequence[Fraction]) -> Terms:
    return {m: c * math.prod(x**e for x, e in zip(point, m, strict=True)) for m, c in terms.items()}


def _summed(parts: Iterable[tuple[Monomial, Fraction | int]]) -> Terms:
    result: Counter[Monomial] = Counter()
    for monomial, coefficient in parts:
        result[monomial] += coefficient  # type: ignore[assignment]
    return {monomial: c for monomial, c in result.items() if c}  # type: ignore[misc]


def _product(*monomials: Monomial) -> Monomial:
    return tuple(map(sum, zip(*monomials, strict=True)))


def _unit(shares: Terms) -> Fraction:
    above, below = zip(*(share.as_integer_ratio() for share in shares.values()), strict=True)
    return Fraction(math.gcd(*above), math.lcm(*below))


def _with_small_weights(mean: Monomial, shares: Terms) -> Iterator[Terms]:
    """One use of AM-GM as several, if its weights are more than a reader can take in."""
    while shares and sum(shares.values()) > _MOST_WEIGHT * _unit(shares):
        subsets = (s for size in range(2, len(shares)) for s in combinations(shares, size))
        if not (weights := next(filter(None, (_barycentre(mean, s) for s in subsets)), None)):
            break
        most = min(shares[m] / weight for m, weight in weights.items())
        yield (part := {m: most * weight for m, weight in weights.items()})
        shares = _summed([*shares.items(), *((m, -c) for m, c in part.items())])
    yield from filter(None, [shares])


def _barycentre(mean: Monomial, corners: Sequence[Monomial]) -> Terms:
    """The positive weights that make it their mean, if there are such."""
    rows = [[1] * (len(corners) + 1), *map(list, zip(*corners, mean, strict=True))]
    reduced, rank = fmpq_mat(rows).rref()
    if rank != len(corners) or not reduced[rank - 1, rank - 1]:
        return {}
    weights = {corner: as_fraction(reduced[k, rank]) for k, corner in enumerate(corners)}
    return weights if min(weights.values()) > 0 else {}


class _Problem:
    def __init__(
        self, names: list[str], terms: Terms, signed: list[bool], centre: list[Fraction]
    ) -> None:
        self.names, self.signed, self.centre = names, signed, centre
        self.terms = _scaled(terms, centre)
        alike = len(set(centre)) == len(set(signed)) == 1
        self.cyclic = alike and all(
            self.terms.get(m[1:] + m[:1]) == c for m, c in self.terms.items()
        )
        self.symmetric = self.cyclic and all(
            self.terms.get(m[1::-1] + m[2:]) == c for m, c in self.terms.items()
        )
        self.one = (0,) * len(names)

    def solve(self, with_squares: bool) -> list[dict[str, Any]]:
        """The steps, or none. AM-GM may cover each negative term by any of the positive ones."""
        from scipy.optimize import linprog  # slow to import

        pieces = [] if any(self.signed) else [*self._schur(), *self._muirhead()]
        pieces += self._squares() if with_squares else []
        positive = [m for m, c in self.terms.items() if c > 0]
        negative = [m for m, c in self.terms.items() if c < 0 and m == max(self._orbit(m))]
        flows = [] if any(self.signed) else list(product(negative, positive))
        columns = [self._around(piece.terms) for piece in pieces]
        columns += [self._around({p: Fraction(1), m: Fraction(-1)}) for m, p in flows]
        rows = sorted(
            {m for terms in (self.terms, *columns) for m in terms if m == max(self._orbit(m))}
        )
        if not columns:
            return []
        usage = np.array([[float(column.get(m, 0)) for column in columns] for m in rows])
        supply = np.array([float(self.terms.get(m, 0)) for m in rows])
        # No term that may be negative can be left over; and each mean is that of its exponents.
        exact = np.array([not self._is_nonnegative(m) for m in rows])
        balance = [
            [0] * len(pieces) + [(p[k] - m[k]) * (m == mean) for m, p in flows]
            for mean in negative
            for k in range(len(self.names))
        ]
        equations = np.concatenate([usage[exact], np.array(balance).reshape(-1, len(columns))])
        costs = [piece.cost for piece in pieces] + [1 + math.dist(m, p) / 50 for m, p in flows]
        found = linprog(
            np.array(costs) + np.arange(len(costs)) * 1e-6,
            usage[~exact],
            supply[~exact],
            equations,
            np.concatenate([supply[exact], np.zeros(len(balance))]),
            method="highs-ds",
        )
        if not found.success:
            return []
        amounts = [Fraction(x).limit_denominator(2000) for x in found.x]
        chosen = [(piece, amount) for piece, amount in zip(pieces, amounts, strict=False) if amount]
        for mean in negative:
            shares = {
                p: x
                for (m, p), x in zip(flows, amounts[len(pieces) :], strict=True)
                if m == mean and x
            }
            chosen += [self._am_gm(mean, part) for part in _with_small_weights(mean, shares)]
        return self._steps(chosen)

    def _steps(self, chosen: Sequence[tuple[_Piece, Fraction]]) -> list[dict[str, Any]]:
        steps, left = [], self.terms
        for piece, amount in chosen:
            taken, fields = self._around(piece.terms), dict(piece.fields)
            if "form" in fields:  # Written out only now, since there were many.
                fields["terms"] = [self._polynomial(fields.pop("form"))]
            left = _summed([*left.items(), *((m, -amount * c) for m, c in taken.items())])
            if taken == {m: c * len(self.names) for m, c in piece.terms.items()}:
                amount *= len(self.names)
            elif self.cyclic and len(self.names) > 1:
                fields["cycle"] = self.names
            if (context := self._term(piece.weight, amount, BLANK)) != BLANK:
                fields["in"] = context
            steps.append(fields | {"rest": self._polynomial(left)})
        return steps

    def _am_gm(self, mean: Monomial, shares: Terms) -> tuple[_Piece, Fraction]:
        unit = _unit(shares)
        weights = {monomial: share / unit for monomial, share in shares.items()}
        fields = {"name": "am_gm", "terms": [self._term(monomial) for monomial in weights]}
        if set(weights.values()) != {1}:
            fields["weights"] = [number(weight) for weight in weights.values()]
        return _Piece(
            fields, weights | {mean: -sum(weights.values(), Fraction(0))}, self.one, 0
        ), unit

    def _schur(self) -> Iterator[_Piece]:
        """In the variables, their squares or their products by twos, times a power of all three."""
        if len(self.names) != 3 or not self.cyclic:
            return
        for first, degree in product(((1, 0, 0), (2, 0, 0), (1, 1, 0)), set(map(sum, self.terms))):
            for r in range(1, degree // sum(first) - 1):
                power, spare = divmod(degree - (r + 2) * sum(first), 3)
                if not spare:
                    weight, turns = (power,) * 3, rotations(first)
                    terms = _summed(
                        (_product(weight, *[x] * r, *pair), sign)
                        for x, y, z in rotations(turns)
                        for pair, sign in (((x, x), 1), ((x, y), -1), ((x, z), -1), ((y, z), 1))
                    )
                    fields = {
                        "name": "schur",
                        "terms": [*map(self._term, turns)],
                        "exponent": number(r),
                    }
                    yield _Piece(fields, terms, weight, 4)

    def _muirhead(self) -> Iterator[_Piece]:
        """Where AM-GM would take several steps for one symmetric sum."""
        shapes = {m: c for m, c in self.terms.items() if list(m) == sorted(m, reverse=True)}
        for (high, gain), (low, loss) in permutations(shapes.items(), 2) if self.symmetric else ():
            ahead = list(accumulate(a - b for a, b in zip(high, low, strict=True)))
            several = len(set(permutations(low))) > len(low)
            if gain > 0 > loss and min(ahead) == ahead[-1] == 0 and several:
                orders = (
                    (m, sign) for shape, sign in ((high, 1), (low, -1)) for m in permutations(shape)
                )
                letters = [self._term(turn) for turn in rotations((1, *self.one[1:]))]
                exponents = [[str(e) for e in shape] for shape in (high, low)]
                fields = {"name": "muirhead", "terms": letters, "exponents": exponents}
                yield _Piece(fields, _summed(orders), self.one, 0.9 * math.factorial(len(low)))

    def _squares(self) -> list[_Piece]:
        found: list[_Piece] = []
        degrees, highest = (
            set(map(sum, self.terms)),
            [max(column) for column in zip(*self.terms, strict=True)],
        )
        halves = list(product(*(range(most // 2 + 1) for most in highest)))
        weights = [w for w in product((0, 1), repeat=len(self.names)) if self._is_nonnegative(w)]
        for form, weight in product(_FORMS + _SIGNED_FORMS * any(self.signed), weights):
            squared = ((half, _product(weight, half, half)) for half in halves)
            basis = [
                half
                for half, m in squared
                if min(degrees) <= sum(m) <= max(degrees) and all(map(int.__le__, m, highest))
            ]
            orders = sorted({max(o, tuple(-c for c in o)) for o in permutations(form)})
            if (
                weight != max(self._orbit(weight))
                or len(found) + math.comb(len(basis), len(form)) * len(orders) > _MOST_SQUARES
            ):
                continue
            for chosen, order in product(combinations(basis, len(form)), orders):
                parts = list(zip(chosen, order, strict=True))
                terms = _summed(
                    (_product(weight, a, b), c * d) for (a, c), (b, d) in product(parts, parts)
                )
                found.append(
                    _Piece({"name": "squares", "form": dict(parts)}, terms, weight, len(form))
                )
        return found

    def _orbit(self, monomial: Monomial) -> list[Monomial]:
        return rotations(monomial) if self.cyclic else [monomial]

    def _around(self, terms: Terms) -> Terms:
        return _summed((turn, c) for m, c in terms.items() for turn in self._orbit(m))

    def _is_nonnegative(self, monomial: Monomial) -> bool:
        return not any(e % 2 and signed for e, signed in zip(monomial, self.signed, strict=True))

    def _term(self, monomial: Monomial, coefficient: Fraction = Fraction(1), *more: Expr) -> Expr:
        """Back in the goal's own variables."""
        (size,) = _scaled({monomial: coefficient}, [1 / x for x in self.centre]).values()
        powers = (raised(var(n), number(e)) for n, e in zip(self.names, monomial, strict=True) if e)
        term = times(number(abs(size)), *powers, *more)
        return term if size > 0 else -term

    def _polynomial(self, terms: Terms) -> Expr:
        ordered = sorted(terms.items(), key=lambda term: (term[1] > 0, term[0]), reverse=True)
        return total(self._term(monomial, Fraction(c)) for monomial, c in ordered)
