"""A goal put to z3. It needs no search code, so that `curate recheck` can ask again."""

from __future__ import annotations

import operator
from fractions import Fraction
from typing import Any

from curation.records.verdicts import Point
from curation.statement.expr import Expr, call, number
from curation.verification.checker import facts
from curation.verification.checker.exact import ALLOWED_SIGNS
from curation.verification.checker.goal import Goal
from curation.verification.provers.child import in_child

_COMPARE = dict(
    zip(
        ALLOWED_SIGNS.values(),
        (operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt),
        strict=True,
    )
)
# z3 counts its own work, but not within one large polynomial operation.
_STEPS, _CPU_SECONDS = 400_000, 0.35


def solve(goal: Goal, reach: int) -> Point | bool:
    """True if it holds, a point where it may fail, or False if z3 cannot tell within `reach`."""
    import z3  # loaded once here, not in each child

    target = goal.algebra.core(goal.target, goal.strict)
    answer = in_child(lambda: _ask(z3, goal, target, reach), _CPU_SECONDS * reach)
    return False if answer is None else answer


def _ask(z3: Any, goal: Goal, target: facts.Poly, reach: int) -> Point | bool:
    algebra = goal.algebra
    unknowns = [z3.Real(f"g{k}") for k in range(len(algebra.names))]

    def term(poly: facts.Poly) -> Any:
        monomials = (
            z3.Product(
                z3.Q(int(c.p), int(c.q)),
                *(x for x, e in zip(unknowns, m, strict=True) for _ in range(e)),
            )
            for m, c in poly.terms()
        )
        return z3.Sum(z3.RealVal(0), *monomials)

    solver = z3.SolverFor("QF_NRA")
    solver.set("rlimit", _STEPS * reach)
    solver.add(_COMPARE[facts.NONPOSITIVE if goal.strict else facts.NEGATIVE](term(target), 0))
    needed = {
        k
        for poly in (target, *(p for p, _ in algebra.facts.known.values() if len(p) > 1))
        for k in facts.used(poly)
    }
    for k, atom in sorted(algebra.atoms.items()):
        if atom.radicand is not None and k in needed:
            needed.update(facts.used(atom.radicand))
            solver.add(term(algebra.ring.gen(k) ** atom.index - atom.radicand) == 0)
    for poly, signs in algebra.facts.known.values():
        if all(k in needed or k not in algebra.atoms for k in facts.used(poly)):
            solver.add(_COMPARE[signs](term(poly), 0))
    outcome = solver.check()
    if outcome != z3.sat:
        return bool(outcome == z3.unsat)
    model = solver.model()
    return {
        name: _value(z3, model.eval(unknowns[algebra.index(name)], model_completion=True))
        for name in sorted(goal.variables)
    }


def _value(z3: Any, value: Any) -> Expr:
    if z3.is_algebraic_value(value):
        return call("algebraic", value.index() - 1, *(c.as_long() for c in value.poly()))
    return number(Fraction(value.as_fraction()))
