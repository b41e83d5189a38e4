"""Inequalities about every index of a range."""

from __future__ import annotations

from curation.statement.expr import ZERO, compare, var
from curation.verification.checker.general.scope import put
from curation.verification.checker.theorems.use import Inequality, Use


def termwise(use: Use) -> Inequality:
    """Σ u >= Σ v, where each of the `terms` u is at least its fellow v among the `others`."""
    table = use.table("terms", "others")
    needs = table.each(lambda u, v: compare(u, ">=", v))
    equality = table.at_chosen(lambda u, v: u - v, 1)
    return Inequality(table.total(lambda u, _: u), table.total(lambda _, v: v), needs, equality)


def factorwise(use: Use) -> Inequality:
    """Π u >= Π v, where each of the `terms` u is at least its fellow v >= 0 among the `others`."""
    table = use.table("terms", "others")
    needs = table.each(lambda u, v: compare(u, ">=", v), lambda _, v: compare(v, use.above, 0))
    equality = table.at_chosen(lambda u, v: u - v, 1)
    return Inequality(table.product(lambda u, _: u), table.product(lambda _, v: v), needs, equality)


def telescoping(use: Use) -> Inequality:
    """Σ t >= g(last + 1) - g(first), where each of the `terms` t is at least g(i + 1) - g(i)."""
    index, first, last = use.range()
    table = use.table("terms", "carry")
    after = table.row_at(var(index) + 1)[1]
    needs = table.each(lambda t, g: compare(t, use.above, after - g))
    smaller = table.row_at(last + 1)[1] - table.row_at(first)[1]
    return Inequality(table.total(lambda t, _: t), smaller, needs)


def induction(use: Use) -> Inequality:
    """`formula` >= 0 at the last index, since it is so at the first, and from each to the next."""
    index, first, last = use.range()
    claim = compare(use.read(use.step["formula"], index), use.above, 0)
    start, following, end = (put(claim, {index: at}) for at in (first, var(index) + 1, last))
    onwards = use.goal.at_index(index, first, last - 1).assuming(claim).needing(following)
    return Inequality(end.args[0], ZERO, [compare(last, ">=", first), start, onwards])
