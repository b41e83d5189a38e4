"""Which relation questions are not worth asking, although their answers are right."""

from __future__ import annotations

from contextlib import suppress
from math import prod

import numpy as np

from curation.deriving.tries import tries_of
from curation.records.items import Dullness, Finding
from curation.statement.expr import Expr, rational_value
from curation.statement.ground import GroundingError, ground, size_parameters
from curation.statement.model import Statement
from curation.verification.checker.algebra import Algebra
from curation.verification.checker.errors import Rejected
from curation.verification.search.instances import Instance, instances
from curation.verification.search.program import Program

# Lagrange's identity in the plane has as many, with both sides multiplied out.
_FEWEST_TERMS = 12


def dullness(relation: Finding) -> Dullness | None:
    statement, option = relation.question.statement, relation.verdict.relation
    if option == "F" and shows_both_sides(statement):
        return "obvious_points"
    return "plain_identity" if option == "C" and _is_plain_identity(statement) else None


def shows_both_sides(statement: Statement, like: Statement | None = None) -> bool:
    """Whether each side wins at one of the first points that anybody tries.

    Sizes can be slow to find, so they may come from a statement `like` it, with the same domain.
    """
    signs: set[float] = set()
    with suppress(GroundingError, Rejected):
        for case in instances(like or statement)[:2]:
            plain = Instance(statement, case.fixed).plain
            points = tries_of(plain.variables, plain.integers, plain.hypotheses).first
            program = Program([plain.left - plain.right], plain.variables)
            (gap,), (error,) = program.values_and_errors(points)
            signs.update(np.sign(gap[np.abs(gap) > 1e3 * error]))
    return len(signs) > 1


def _is_plain_identity(statement: Statement) -> bool:
    """To multiply out a few terms shows it, with no use of a hypothesis."""
    if size_parameters(statement):
        return False
    try:
        plain = ground(statement)
        gap = plain.left - plain.right
        return _terms(gap) < _FEWEST_TERMS and bool(Algebra((), [gap]).ratio(gap).top.is_zero())
    except (GroundingError, Rejected):
        return False


def _terms(expr: Expr) -> int:
    """How many there are once it is multiplied out, before any are collected."""
    if expr.op == "pow" and (power := rational_value(expr.args[1])) and power.denominator == 1:
        return int(_terms(expr.args[0]) ** min(abs(power.numerator), _FEWEST_TERMS))
    counts = map(_terms, expr.args)
    return sum(counts) if expr.op == "add" else prod(counts)
