"""The shortcut for a bound item: set all variables equal, and solve for the constant.

It only feeds a statistic and a preference, so floats are good enough.
"""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from curation.records.items import Item
from curation.statement.codec import expr_from_json, from_json
from curation.statement.expr import RELATIONS, Expr, number, substitute, var, walk
from curation.statement.ground import GroundingError, ground
from curation.statement.model import Question
from curation.verification.checker.errors import Rejected
from curation.verification.checker.obligations import given_names, with_values
from curation.verification.search.instances import instances
from curation.verification.search.program import Floats, Program, to_float

_COMMON = var("common value")
_GRID = np.concatenate([-np.geomspace(1e3, 1e-3, 241), np.geomspace(1e-3, 1e3, 241)])
_CUTS = np.linspace(0, 1, 257)
_SLACK = 1e-7


def found_with_equal_variables(item: Item) -> bool:
    """Whether the best constant is tight where all unknowns have one value.

    That value is 1, or one that makes a hypothesis tight. With several unknowns it may also be
    the best one, which takes only calculus in one variable.
    """
    if item.certificate is None:
        return False
    question = from_json(Question, item.question)
    name, best = str(question.constant), expr_from_json(item.certificate["constant"])
    try:
        # With n variables, at the largest n that search tries.
        cases = instances(
            with_values(question.statement, {name: best}), given_names(question.statement)
        )
        fixed = cases[-1].fixed if cases else {}
        plain = ground(with_values(question.statement, fixed))

        def on_diagonal(expr: Expr, constant: Expr = best) -> Expr:
            values = dict.fromkeys(plain.variables, _COMMON) | {name: substitute(constant, fixed)}
            return substitute(expr, values)

        conditions = tuple(dict.fromkeys(map(on_diagonal, plain.hypotheses)))
        tried = [1.0, *_tight_values(conditions)]
        if item.equality and len(plain.variables) > 1:
            tried += [to_float(value) for value in item.equality.values()]
        at = np.array(tried)
        moved_gap = on_diagonal(plain.left - plain.right, best + number(1))
        left, right, moved = _values(
            at, on_diagonal(plain.left), on_diagonal(plain.right), moved_gap
        )
        size = _SLACK * (np.abs(left) + np.abs(right) + _SLACK)
        found = (np.abs(left - right) <= size) & (np.abs(moved) > size)
        if not found.any():
            return False
        return bool(np.all([found, *(_holds(c, at) for c in conditions)], axis=0).any())
    except (GroundingError, Rejected):
        return False


def _values(at: Floats, *formulas: Expr) -> Floats:
    """A row for each formula."""
    values: Floats = _program(formulas).values(at[None, :])
    return np.where(np.isfinite(values), values, np.nan)


@lru_cache(maxsize=64)
def _program(formulas: tuple[Expr, ...]) -> Program:
    return Program(formulas, [_COMMON.name])


def _tight_values(conditions: tuple[Expr, ...]) -> list[float]:
    comparisons = (n for c in conditions for n in walk(c) if n.op in ("=", "<=", ">="))
    gaps = dict.fromkeys(node.args[0] - node.args[1] for node in comparisons)
    return [root for gap in gaps for root in _roots(gap)]


@lru_cache(maxsize=4096)  # Most problems have one of a few domains.
def _roots(gap: Expr) -> tuple[float, ...]:
    signs = np.sign(_values(_GRID, gap)[0])
    crossings = np.flatnonzero(signs[:-1] * signs[1:] <= 0)[:8]
    low, high = _GRID[crossings], _GRID[crossings + 1]
    each = np.arange(crossings.size)
    # Bisection, with many cuts at once: a call costs more than its points.
    for _ in range(6 if crossings.size else 0):
        cuts = low[:, None] + (high - low)[:, None] * _CUTS
        onward = np.sign(_values(cuts.ravel(), gap)).reshape(cuts.shape) == signs[crossings, None]
        onward[:, 0], onward[:, -1] = True, False
        beyond = onward.argmin(axis=1)
        low, high = cuts[each, beyond - 1], cuts[each, beyond]
    return tuple(np.round(low, 12))


def _holds(condition: Expr, at: Floats) -> Floats:
    if condition.op not in RELATIONS:
        join = np.all if condition.op == "and" else np.any
        return np.asarray(join([_holds(part, at) for part in condition.args], axis=0))
    gap = _values(at, condition.args[0] - condition.args[1])[0]
    op = condition.op.replace("!=", "<>")
    holds = (">" in op) & (gap > _SLACK) | ("<" in op) & (gap < -_SLACK)
    return np.asarray(holds | ("=" in op) & (np.abs(gap) <= _SLACK))
