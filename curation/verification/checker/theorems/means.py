"""Inequalities between means and between norms."""

from __future__ import annotations

from collections.abc import Sequence

from curation.statement.expr import ZERO, Expr, call, compare, number, product, total
from curation.verification.checker.errors import require
from curation.verification.checker.theorems.formulas import over, raised, root, times
from curation.verification.checker.theorems.use import Inequality, Table, Use


def squares(use: Use) -> Inequality:
    """Σ w t² >= 0, for `weights` w >= 0 and any `terms` t."""
    table = use.table("weights", "terms")
    needs = table.each(lambda w, _: compare(w, ">=", 0))
    equality = table.at_chosen(times, 1)
    return Inequality(table.total(lambda w, t: times(w, t**2)), ZERO, needs, equality)


def am_gm(use: Use) -> Inequality:
    """Σ w t >= W (Π t^w)^(1/W), for `terms` t >= 0 and `weights` w > 0 that add up to W."""
    table = use.table("weights", "terms")
    whole = table.total(lambda w, _: w)
    mean = root(table.product(lambda w, t: raised(t, w)), whole)
    return Inequality(table.total(times), whole * mean, _weighted(table), _difference(table))


def power_mean(use: Use) -> Inequality:
    """(Σ w t^p / Σ w)^(1/p) grows with p. `exponents` are the larger p and the smaller."""
    table = use.table("weights", "terms")
    high, low = map(use.read, use.step["exponents"])

    def mean(p: Expr) -> Expr:
        return root(
            table.total(lambda w, t: times(w, raised(t, p))) / table.total(lambda w, _: w), p
        )

    needs = [*_weighted(table), compare(high, use.above, low)]
    return Inequality(mean(high), mean(low), needs, _difference(table))


def _weighted(table: Table) -> list[Expr]:
    return table.each(lambda w, _: compare(w, ">", 0), lambda _, t: compare(t, ">=", 0))


def _difference(table: Table) -> Expr:
    return table.at_chosen(lambda _, t, __, other: t - other)


def _out_of_proportion(table: Table) -> Expr:
    """Of the first two columns, at two rows."""
    width = len(table.rows[0])
    require(width >= 2, "it needs two columns")
    return table.at_chosen(lambda *x: x[0] * x[width + 1] - x[1] * x[width])


def cauchy_schwarz(use: Use) -> Inequality:
    """Σ u² Σ v² >= (Σ u v)², for any `terms` u and `others` v."""
    table = use.table("terms", "others")
    larger = table.total(lambda u, _: times(u, u)) * table.total(lambda _, v: times(v, v))
    return Inequality(larger, table.total(times) ** 2, table.each(), _out_of_proportion(table))


def engel(use: Use) -> Inequality:
    """Σ u²/v >= (Σ u)² / Σ v, for any `terms` u, and `others` v > 0."""
    table = use.table("terms", "others")
    smaller = table.total(lambda u, _: u) ** 2 / table.total(lambda _, v: v)
    needs = table.each(lambda _, v: compare(v, ">", 0))
    larger = table.total(lambda u, v: over(u**2, v))
    return Inequality(larger, smaller, needs, _out_of_proportion(table))


def holder(use: Use) -> Inequality:
    """Π (Σ c)^p >= (Σ (Π c^p)^(1/P))^P, for `columns` c >= 0 and `exponents` p > 0 of sum P.

    If `solved`, it is stated as a lower bound on the sum of the first column.
    """
    table = use.table_of(use.step["columns"])
    exponents = [use.read(p) for p in use.step["exponents"]]
    whole = total(exponents)

    def powers(bases: Sequence[Expr]) -> Expr:
        return product(raised(base, p) for base, p in zip(bases, exponents, strict=True))

    sums = _column_totals(table)
    needs = [compare(p, ">", 0) for p in exponents]
    needs += table.each(*(lambda *row, k=k: compare(row[k], ">=", 0) for k in range(len(sums))))
    needs += [compare(each, ">", 0) for each in sums if use.strict]
    smaller = table.total(lambda *row: root(powers(row), whole)) ** whole
    if not use.step.get("solved"):
        return Inequality(powers(sums), smaller, needs, _out_of_proportion(table))
    others = product(raised(each, p) for each, p in zip(sums[1:], exponents[1:], strict=True))
    return Inequality(
        sums[0], root(smaller / others, exponents[0]), needs, _out_of_proportion(table)
    )


def _column_totals(table: Table) -> list[Expr]:
    return [table.total(lambda *row, k=k: row[k]) for k in range(len(table.rows[0]))]


def minkowski(use: Use) -> Inequality:
    """The rows' p-norms add up to at least that of their sum, for an `exponent` p >= 1."""
    table, p = use.table_of(use.step["columns"]), use.formula("exponent")

    def norm(*vector: Expr) -> Expr:
        return root(total((x if p == number(2) else call("abs", x)) ** p for x in vector), p)

    needs = [*table.each(), compare(p, use.above, 1)]
    smaller = norm(*_column_totals(table))
    return Inequality(table.total(norm), smaller, needs, _out_of_proportion(table))


def triangle_inequality(use: Use) -> Inequality:
    """Σ |t| >= |Σ t|, for any `terms` t. Equality needs them all to be of one sign."""
    table = use.table("terms")
    larger, smaller = table.total(lambda t: call("abs", t)), call("abs", table.total(lambda t: t))
    equality = table.at_chosen(lambda t, other: call("abs", t * other) - t * other)
    return Inequality(larger, smaller, table.each(), equality)
