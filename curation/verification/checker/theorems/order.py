"""Inequalities that come of the order of the terms, or of their symmetry."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, permutations

from curation.statement.expr import ZERO, Expr, call, compare, number, product, total, var
from curation.statement.triangle import rotations
from curation.verification.checker.errors import require
from curation.verification.checker.general.scope import Scope
from curation.verification.checker.general.symmetry import (
    ignores_order,
    permutations_in,
    renamed,
    sequences_in,
)
from curation.verification.checker.theorems.formulas import raised, times
from curation.verification.checker.theorems.use import Inequality, Table, Use


def comparison(use: Use) -> Inequality:
    """`larger` >= `smaller`, which is proved on its own."""
    larger, smaller = use.formula("larger"), use.formula("smaller")
    return Inequality(larger, smaller, [compare(larger, use.above, smaller)])


def _agreement(u: Expr, v: Expr, other_u: Expr, other_v: Expr) -> Expr:
    """It is >= 0 for each two rows if the columns are in the same order."""
    return (u - other_u) * (v - other_v)


def _alike(table: Table) -> list[Expr]:
    return table.each_pair(lambda *rows: compare(_agreement(*rows), ">=", 0))


def chebyshev(use: Use) -> Inequality:
    """n Σ u v >= Σ u Σ v, for `terms` u and `others` v in the same order."""
    table = use.table("terms", "others")
    smaller = table.total(lambda u, _: u) * table.total(lambda _, v: v)
    larger = table.count * table.total(times)
    return Inequality(larger, smaller, _alike(table), table.at_chosen(_agreement))


def rearrangement(use: Use) -> Inequality:
    """Σ u v >= Σ u v', for `terms` u and `others` v in the same order, and v' in another.

    v' is v in the `order` given by positions. Over a range, it is v at the index plus `shift`, or
    v with the sequence that a hypothesis calls its `permutation`.
    Equality needs v' to be in the order of u too.
    """
    table = use.table("terms", "others")
    if table.span:
        index, *ends = table.span
        column = Expr("sum", (*ends, table.rows[0][1]), index)
        scope = use.goal.scope or Scope()
        if copy := use.step.get("permutation"):
            original = dict(permutations_in(use.goal.hypotheses, scope))[copy]
            alone = sequences_in(column) == {original} and ignores_order(column, scope)
            require(alone, "the terms depend on more than that sequence")
            moved = [renamed(table.rows[0][1], original, copy)]
        else:
            require(scope.cyclic_offsets(column) is not None, "the terms do not wrap around")
            moved = [table.row_at(var(index) + int(use.step["shift"]))[1]]
    else:
        require(sorted(use.step["order"]) == list(range(len(table.rows))), "it is no permutation")
        moved = [table.rows[position][1] for position in use.step["order"]]
    mixed = Table(use, [(u, v) for (u, _), v in zip(table.rows, moved, strict=True)], table.span)
    agreement = mixed.at_chosen(_agreement)
    equality = call("abs", agreement) - agreement
    return Inequality(table.total(times), mixed.total(times), _alike(table), equality)


def schur(use: Use) -> Inequality:
    """Σ x^r (x - y)(x - z) >= 0, for three `terms` >= 0 and an `exponent` r > 0."""
    x, y, z = terms = [use.read(term) for term in use.step["terms"]]
    r = use.formula("exponent")
    larger = total(raised(a, r) * (a - b) * (a - c) for a, b, c in rotations(terms))
    needs = [compare(r, ">", 0), *(compare(term, ">=", 0) for term in terms)]
    return Inequality(larger, ZERO, needs, product(terms) * ((x - y) ** 2 + (y - z) ** 2))


def muirhead(use: Use) -> Inequality:
    """Between symmetric sums of `terms` >= 0, where the first `exponents` majorise the second."""
    table = use.table("terms")
    terms = [term for (term,) in table.rows]
    high, low = (sorted(map(Fraction, row), reverse=True) for row in use.step["exponents"])
    require(not table.span and len(terms) == len(high) == len(low) <= 5, "each term needs one")
    ahead = list(accumulate(a - b for a, b in zip(high, low, strict=True)))
    require(min(ahead) == ahead[-1] == 0 < max(ahead) and high[-1] >= 0, "they do not majorise")

    def symmetric(exponents: Sequence[Fraction]) -> Expr:
        return total(
            product(raised(term, number(e)) for term, e in zip(order, exponents, strict=True) if e)
            for order in permutations(terms)
        )

    needs = table.each(lambda term: compare(term, ">=", 0))
    equality = product(terms) * table.at_chosen(lambda term, other: term - other)
    return Inequality(symmetric(high), symmetric(low), needs, equality)
