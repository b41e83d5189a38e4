"""A weak inequality that holds on a dense part of the domain holds on all of it."""

from __future__ import annotations

from curation.statement.expr import Expr, free_variables, var
from curation.verification.checker import facts
from curation.verification.checker.algebra import Algebra, existence_conditions
from curation.verification.checker.errors import require
from curation.verification.checker.exact import Valuation
from curation.verification.checker.goal import Goal, Step, read_formula
from curation.verification.checker.shape import is_algebraic

_OPEN = ("<", ">", "!=")


def interior(goal: Goal, step: Step) -> list[Goal]:
    """Make the weak linear conditions strict, and forget other weak conditions and equations.

    The `point` meets the linear ones strictly, so the convex set that they cut out is the
    closure of its interior. A strict goal may have no weak linear condition.
    """
    algebra = goal.algebra
    require(not algebra.facts.contradictory, "the domain is empty")
    strict, weak, opened = [], [], []
    for poly, signs in algebra.facts.known.values():
        condition = algebra.condition(poly, signs)
        if 0 not in signs:
            if free_variables(condition) and is_algebraic(condition.args[0]):
                strict.append(condition)
        elif signs != facts.NULL and is_linear(algebra, poly):
            weak.append(condition)
            opened.append(algebra.condition(poly, signs - facts.NULL))
    require(not goal.strict or not weak, "a strict goal may fail on the boundary")
    inside = Valuation({name: read_formula(value) for name, value in step["point"].items()})
    require(all(map(inside.holds, opened)), "the point is not strictly inside")
    _require_defined_nearby(Goal((*weak, *strict), goal.target))
    return [Goal((*opened, *strict), goal.target, goal.strict)]


def is_linear(algebra: Algebra, poly: facts.Poly) -> bool:
    return poly.total_degree() == 1 and not any(k in algebra.atoms for k in facts.used(poly))


def require_open(goal: Goal) -> None:
    """The goal is weak and its domain is open, so that thin sets of points may be passed over."""
    require(not goal.strict, "the goal must be weak")
    require(all(h.op in _OPEN for h in goal.hypotheses), "the domain may not be open")
    _require_defined_nearby(goal)


def _require_defined_nearby(goal: Goal) -> None:
    """Near a point of the domain, the weak hypotheses alone keep all defined and continuous."""
    formulas = [goal.target, *(side for h in goal.hypotheses for side in h.args)]
    require(all(map(is_algebraic, formulas)), "a formula may not be continuous")
    rational = [h for h in goal.hypotheses if not _has_radicand(h)]
    nearby = Algebra(rational, [var(name) for name in goal.variables])
    for condition in (c for formula in formulas for c in existence_conditions(formula)):
        if condition.op == ">=":
            stays_positive = goal.algebra.sign(condition.args[0]) <= facts.POSITIVE
            require(stays_positive or nearby.shows(condition), "a radicand may turn negative")


def _has_radicand(expr: Expr) -> bool:
    return any(condition.op == ">=" for condition in existence_conditions(expr))
