"""Remove radicals by raising both sides to a power."""

from __future__ import annotations

import math

from curation.statement.expr import Expr, total
from curation.verification.checker import facts
from curation.verification.checker.goal import Goal, Step
from curation.verification.provers.attempt import Attempt, Prover, any_prover
from curation.verification.provers.inspection import core, dimension, moving_atoms


def _kinds(goal: Goal) -> tuple[list[facts.Poly], int]:
    """The cleared target's terms by their radicals, if they are few, and the power that helps."""
    algebra, target = goal.algebra, core(goal)
    atoms = [k for k in facts.used(target) if k in algebra.atoms]
    indices = [algebra.atoms[k].index for k in atoms]
    if not atoms or not all(indices) or len(target) > 1500:
        return [], 0
    if not moving_atoms(goal, target) and dimension(goal) <= 2 and not goal.strict:
        return [], 0  # `cells` takes irrational coefficients as they are
    grouped: dict[tuple[int, ...], dict[object, object]] = {}
    for monomial, coefficient in target.terms():
        grouped.setdefault(tuple(int(monomial[k]) for k in atoms), {})[monomial] = coefficient
    first = next(iter(grouped))
    exponent = math.lcm(
        *(
            n // math.gcd(a - b, n)
            for key in grouped
            for a, b, n in zip(key, first, indices, strict=True)
        )
    )
    few = 2 <= len(grouped) <= (4 if exponent == 2 else 2)
    return [algebra.ring.from_dict(terms) for terms in grouped.values()] * few, exponent


def raise_to_power(goal: Goal, attempt: Attempt) -> Step | None:
    """Where it is plain which side each kind of term belongs on."""
    groups, exponent = _kinds(goal)
    signs = [goal.algebra.poly_sign(group) for group in groups]
    larger = [g for g, s in zip(groups, signs, strict=True) if 1 in s]
    if len(larger) == len(groups):
        larger = [g for g, s in zip(groups, signs, strict=True) if -1 not in s]
    if not 0 < len(larger) <= 2 or len(groups) - len(larger) > 2 or attempt.within("power") > 3:
        return None
    return attempt.step(goal, "clear", _raising(total(map(goal.algebra.expr, larger)), exponent))


def split_for_power(goal: Goal, attempt: Attempt) -> Step | None:
    groups, _ = _kinds(goal)
    unsure = [group for group in groups if goal.algebra.poly_sign(group) >= facts.NONZERO]
    if len(groups) != 2 or len(unsure) != 2 or attempt.within("cases") > 2:
        return None
    return attempt.step(
        goal, "cases", on=goal.algebra.expr(min(unsure, key=len)), relations=[">=", "<="]
    )


def _raising(larger: Expr, exponent: int) -> Prover:
    def prover(goal: Goal, attempt: Attempt) -> Step | None:
        order = [any_prover, _forgetting_last]
        return attempt.step(goal, "power", order, larger=larger, exponent=exponent)

    return prover


def _forgetting_last(goal: Goal, attempt: Attempt) -> Step | None:
    """That the smaller side is >= 0 is seldom needed, and may hold a radical."""
    positions = list(range(len(goal.hypotheses) - 1))
    plain = Goal(goal.hypotheses[:-1], goal.target, goal.strict)
    if plain.algebra.shows(goal.hypotheses[-1]) or attempt.is_plausible(plain):
        return attempt.step(goal, "keep", positions=positions)
    return attempt.prove(goal)
