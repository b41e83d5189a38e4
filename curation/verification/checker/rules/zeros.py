"""From >= to >, in the plane: a formula that is never negative can be 0 in only two ways."""

from __future__ import annotations

from itertools import product

from curation.statement.expr import ZERO, number
from curation.verification.checker import facts
from curation.verification.checker.algebra import existence_conditions
from curation.verification.checker.balls import as_fraction
from curation.verification.checker.errors import require
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.rules import cells
from curation.verification.checker.rules.continuity import require_open


def zeros(goal: Goal, step: Step) -> list[Goal]:
    """The target is not 0 on an open domain in two variables. That leaves the weak goal.

    The target is analytic there, and its zeros lie on the curves of its norm. Through a smooth
    point of such a curve it is 0 along a whole arc, and so where the arc crosses a line of
    samples. The only other zeros are at the curves' singular points. Both kinds are tested.
    """
    weak, algebra, most = goal.showing(goal.target, False), goal.algebra, step["degree"]
    require_open(weak)
    require(sorted(step["order"]) == sorted(goal.variables), "the order must list each variable")
    require(goal.strict and len(goal.variables) == 2, "it needs a strict goal in two variables")
    j, k = order = [algebra.index(name) for name in step["order"]]
    (x, y), ranges, top = step["order"], algebra.facts.ranges, algebra.ratio(goal.target).top
    radicands = [atom.radicand for atom in algebra.atoms.values()]
    require(all(0 not in algebra.poly_sign(r) for r in radicands), "it may not be analytic")

    curves = [poly for poly in cells.norms(algebra, [top], most) if cells.may_vanish(algebra, poly)]
    needs = [need.args[0] for need in existence_conditions(goal.target)]
    edges = cells.boundaries(Goal(goal.hypotheses, ZERO), most)
    edges += cells.norms(algebra, [algebra.ratio(need).top for need in needs], most)
    require(not any(curve in edges for curve in curves), "a curve may leave the domain midway")
    lines = [point[j] for point in cells.samples(weak, order, most, 1)]
    for curve in curves:
        if not curve.degrees()[k]:
            upright = any(True for _ in cells.real_roots(cells.univariate(curve, j), ranges[j]))
            require(not upright, "a curve runs along the lines of samples")
            continue
        for value in lines:
            for root in cells.real_roots(cells.univariate(curve.subs({j: value}), k), ranges[k]):
                cells.require_holds_at(goal, {x: number(as_fraction(value)), y: root})
        if curve.degrees()[j]:
            shadows = (cells.univariate(_singular(curve, a, b), a) for a, b in ((j, k), (k, j)))
            places = [
                list(cells.real_roots(p, ranges[a])) for p, a in zip(shadows, order, strict=True)
            ]
            for point in product(*places):
                cells.require_holds_at(goal, dict(zip((x, y), point, strict=True)))
    return [weak]


def _singular(curve: facts.Poly, kept: int, gone: int) -> facts.Poly:
    """A polynomial in one variable that is 0 at each singular point of an irreducible curve."""
    one, other = (curve.resultant(curve.derivative(k), gone) for k in (kept, gone))
    return one.gcd(other)
