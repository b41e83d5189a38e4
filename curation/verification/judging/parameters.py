"""From tight points at a few values of the given variables, guess one for every value."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count, takewhile
from typing import Any

import numpy as np
import sympy as sp

from curation.records.verdicts import Budget, Point
from curation.statement.codec import to_json
from curation.statement.expr import ONE, Expr, free_variables, sqrt, substitute, var
from curation.statement.model import Question, Statement
from curation.verification.checker import obligations
from curation.verification.checker.errors import Rejected
from curation.verification.checker.goal import Step
from curation.verification.checker.sharpness import INDEX, sharpness_goals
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
        for shape in (
            p,
            p - 1,
            p + 1,
            p**2,
            sqrt(p),
            p / (p - 1),
            p / (p + 1),
            p * (p - 1),
            p**p,
            p - 2,
        ):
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


def general_point(
    statement: Statement, points: Sequence[Point], free: frozenset[str]
) -> Point | None:
    """A formula in the `free` variables for each other one, and one or two for each sequence."""
    if not free:
        return points[0]
    patterns = [_patterns(statement, point, free) for point in points]
    # A sequence of one or two entries fits any pattern.
    for start in range(len(points)):
        rows = [row for row in patterns[start:] if row is not None]
        if len(rows) == len(points) - start and all(row.keys() == rows[0].keys() for row in rows):
            fitted = {
                name: fit([row[name] for row in rows], points[start:], free) for name in rows[0]
            }
            general = {name: formula for name, formula in fitted.items() if formula}
            if len(general) == len(fitted):
                for sequence in statement.sequences:
                    if step := general.pop(f"step {sequence.name}", None):
                        general[sequence.name] += step * var(INDEX)
                return general
    return None


def _patterns(statement: Statement, point: Point, free: frozenset[str]) -> Point | None:
    """Its sequences as entries that are all equal, all but one equal, or evenly spaced."""
    row = {name: value for name, value in point.items() if name not in free}
    for sequence in statement.sequences:
        names = takewhile(
            point.__contains__, (f"{sequence.name}_{k}" for k in count(sequence.first))
        )
        entries = [row.pop(name) for name in names]
        (usual, times), *others = Counter(entries[::-1]).most_common() or [(ONE, 0)]
        values = sorted(entries, key=to_float)
        if times >= len(entries) - 1:
            row[sequence.name] = usual
            row |= {f"{sequence.name}_{sequence.first}": odd for odd, _ in others}
        elif np.allclose(np.diff([*map(to_float, values)], 2), 0):
            step = row[f"step {sequence.name}"] = tidy(values[1] - values[0])
            row[sequence.name] = tidy(values[0] - step * sequence.first)
        else:
            return None
    return row


def constant_at(question: Question, point: Point) -> Expr | None:
    """The constant that is tight at a general point."""
    name = str(question.constant)
    if not _is_constant(question.statement, point):
        return None
    with suppress(Rejected):
        margin = obligations.gap(obligations.at_equal_entries(question.statement, point), ">=")
        if obligations.is_linear_in(margin, name):
            p, q = split_linear(margin, name)
            return simplified(-p / q)
    return None


def prove_sharp(
    question: Question, constant: Expr, point: Point, budget: Budget
) -> dict[str, Any] | None:
    with suppress(Rejected, LookupError):
        if _is_constant(question.statement, point):
            goals = obligations.sharpness_goals(question, constant, point)
            if proofs := all_proved(strategy.prove(g, [], budget, quick=True).proof for g in goals):
                return {"point": to_json(point), "proofs": proofs}
    with suppress(Rejected, LookupError):
        sharp = {"point": to_json(point), "general": True}
        goals = sharpness_goals(question, constant, sharp)
        if proofs := all_proved(strategy.prove_general(goal, budget) for goal in goals):
            return sharp | {"proofs": proofs}
    return None


def all_proved(attempts: Iterable[Step | None]) -> list[Step]:
    """Each of the proofs, or none as soon as one is missing."""
    proofs = []
    for proof in attempts:
        if proof is None:
            return []
        proofs.append(proof)
    return proofs


def _is_constant(statement: Statement, point: Point) -> bool:
    """Whether each of its sequences has all entries equal."""
    return not any(
        f"{s.name}_{s.first}" in point or INDEX in free_variables(point[s.name])
        for s in statement.sequences
    )
