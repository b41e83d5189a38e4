"""Settle the signs that a goal turns on: of the target, of absolute values, of denominators."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from curation.statement.expr import var, walk
from curation.verification.checker import facts
from curation.verification.checker.goal import Goal, Step
from curation.verification.provers.attempt import Attempt, DeadEnd, any_prover, domain_of
from curation.verification.provers.inspection import core, dimension, equations, moving_atoms
from curation.verification.provers.radicals import raise_to_power
from curation.verification.search.program import Program


def evident(goal: Goal, attempt: Attempt) -> Step | None:
    """Expansion with positive coefficients, factor by factor."""
    return attempt.step(goal, "evident")


def branches(goal: Goal, attempt: Attempt) -> Step | None:
    return attempt.commit(goal, "either") if any(h.op == "or" for h in goal.hypotheses) else None


def only_algebraic(goal: Goal, attempt: Attempt) -> Step | None:
    """Gives up on a function that no later prover knows."""
    if any(not goal.algebra.atoms[k].index for k in moving_atoms(goal, core(goal))):
        raise DeadEnd
    return None


def absolute_values(goal: Goal, attempt: Attempt) -> Step | None:
    bars = [node for node in walk(goal.target) if node.op == "abs"]
    if len(bars) == 1 and not attempt.within("power") and (proof := raise_to_power(goal, attempt)):
        return proof
    for formula in (goal.target, *goal.hypotheses):
        for node in reversed(list(walk(formula))):
            if node.op in ("abs", "min", "max"):
                for inside in [a - b for a, b in combinations(node.args, 2)] or node.args:
                    if goal.algebra.sign(inside) >= facts.NONZERO:
                        return attempt.commit(goal, "cases", on=inside, relations=[">=", "<"])
    return None


def denominators(goal: Goal, attempt: Attempt) -> Step | None:
    """Prove first that a denominator which seems to keep one sign does so."""
    algebra = goal.algebra
    if attempt.within("lemma") > 5 or len(goal.variables) == 1:
        return None
    for factor, exponent in algebra.facts.factor(algebra.ratio(goal.target).bottom)[1]:
        if exponent % 2 and algebra.poly_sign(factor) >= facts.NONZERO:
            attempt.spend(20)
            formula, domain = algebra.expr(factor), domain_of(goal)
            points = domain.points(domain.sample(np.random.default_rng(0), 400))
            values = Program([formula], domain.names).values(points)
            if values.size and (values.min() > -1e-12 or values.max() < 1e-12):
                signed = formula if values.max() >= 1e-12 else -formula
                known = [any_prover, any_prover]
                return attempt.step(goal, "lemma", known, formula=signed, strict=False)
    return None


def orthants(goal: Goal, attempt: Attempt) -> Step | None:
    """Give a variable of unknown sign each sign in turn, so that cones can be used."""
    algebra, target = goal.algebra, core(goal)
    if (dimension(goal) <= 2 and not goal.strict) or equations(goal) or moving_atoms(goal, target):
        return None
    unsigned = [k for k in facts.used(target) if algebra.facts.ranges[k] == facts.Range()]
    if not 0 < len(unsigned) <= 4 or algebra.facts.to_orthant(target) is not None:
        return None
    return attempt.step(goal, "cases", on=var(algebra.names[unsigned[0]]), relations=[">=", "<="])
