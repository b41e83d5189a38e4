"""From tight points at a few values of the given variables, guess one for every value."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import sympy as sp

from curation.records.verdicts import Budget, Point
from curation.statement.codec import to_json
from curation.statement.expr import ONE, Expr, free_variables, sqrt, substitute, var
from curation.statement.model import Question, Statement
from curation.verification.checker import obligations
from curation.verification.checker.errors import Rejected
from curation.verification.checker.symbolic import from_sympy, to_sympy
from curation.verification.provers import strategy
from curation.verification.search.constants import tidy
from curation.verification.search.program import to_float
from curation.verification.search.thresholds import split_linear


def simplified(formula: Expr) -> Expr:
    """Only ever a guess: it takes every letter to be positive."""
    symbols = {name: sp.Symbol(name, positive=True) for name in free_variables(formula)}
    return from_sympy(sp.factor(sp.simplify(to_sympy(formula, symbols, lambda _: 1))))


def fit(values: Sequence[Expr], samples: Sequence[Point], given: frozenset[str]) -> Expr | None:
    """A multiple of one simple formula in a given variable that takes these values."""
    shapes = [ONE]
    for p in map(var, sorted(given)):
        for shape in (p, p - 1, p + 1, p**2, sqrt(p), p / (p - 1), p / (p + 1), p * (p - 1), p**p):
            shapes += [shape, ONE / shape]
    sizes = np.array([to_float(value) for value in values])
    for shape in shapes if len(values) > 2 else shapes[:1]:
        there = [substitute(shape, sample) for sample in samples]
        scales = np.array([to_float(x) for x in there])
        with np.errstate(all="ignore"):
            if np.allclose(scales * sizes[-1] / scales[-1], sizes, 1e-12, 0):
                factor = tidy(values[-1] / there[-1])
                return factor if shape == ONE else simplified(factor * shape)
    return None


def general_point(statement: Statement, points: Sequence[Point]) -> Point | None:
    """Each sequence must be constant at each of the points, and gets one formula."""
    given = obligations.given_names(statement)
    if not given:
        return points[0]
    columns: dict[str, list[set[Expr]]] = {}
    for point in points:
        row: dict[str, set[Expr]] = {}
        for name, value in point.items():
            sequence = next(
                (s.name for s in statement.sequences if name.startswith(f"{s.name}_")), name
            )
            if name not in given:
                row.setdefault(sequence, set()).add(value)
        for name, values in row.items():
            columns.setdefault(name, []).append(values)
    general = {}
    for name, column in columns.items():
        if len(column) != len(points) or any(len(values) != 1 for values in column):
            return None
        if (formula := fit([values.pop() for values in column], points, given)) is None:
            return None
        general[name] = formula
    return general


def constant_at(question: Question, point: Point) -> Expr | None:
    """The constant that is tight at a general point."""
    name = str(question.constant)
    with suppress(Rejected):
        margin = obligations.gap(obligations.at_equal_entries(question.statement, point), ">=")
        if obligations.is_linear_in(margin, name):
            p, q = split_linear(margin, name)
            return simplified(-p / q)
    return None


def prove_sharp(
    question: Question, constant: Expr, point: Point, budget: Budget
) -> dict[str, Any] | None:
    with suppress(Rejected):
        proofs = []
        for goal in obligations.sharpness_goals(question, constant, point):
            if not (proof := strategy.prove(goal, [], budget, quick=True).proof):
                return None
            proofs.append(proof)
        return {"point": to_json(point), "proofs": proofs}
    return None
