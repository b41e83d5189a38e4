"""Proofs of a solution's steps: each from the earlier ones if it can be, or else on its own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from curation.records.verdicts import Budget
from curation.solutions.points import Cloud, clouds
from curation.solutions.setting import Setting
from curation.statement.expr import (
    BINDERS,
    ZERO,
    Expr,
    compare,
    free_variables,
    number,
    total,
    walk,
)
from curation.statement.model import Statement
from curation.verification.checker.errors import Rejected
from curation.verification.checker.goal import Goal
from curation.verification.checker.obligations import gap
from curation.verification.checker.openings import general_goal
from curation.verification.checker.proofs import apply_rule, malformed_is_rejected
from curation.verification.judging.validity import is_general
from curation.verification.provers import strategy

# Limits on work, not on time, so that a status is the same on every machine.
_MOST_QUICK_FAILURES, _MOST_SEARCH_FAILURES, _MOST_SEARCHES = 5, 2, 24
_RECENT, _MOST_LEMMAS, _POINTS = 4, 24, 60


@dataclass(frozen=True)
class Obligation:
    """A step's comparison, with what is surely assumed there."""

    setting: Setting
    written: Expr
    # The conditions that the setting was made from.
    under: frozenset[Expr]
    # Some of them are values on trial.
    is_special: bool

    @cached_property
    def statement(self) -> Statement:
        return self.setting.statement(*self.setting.spelled(self.written).args)

    @cached_property
    def is_general(self) -> bool:
        return is_general(self.statement) or bool(self.statement.sequences)

    def goal(self, relation: str) -> Goal:
        nodes = (
            n for f in (*self.statement.hypotheses, gap(self.statement, ">=")) for n in walk(f)
        )
        if any(node.op in BINDERS or node.op == "entry" for node in nodes):
            return general_goal(self.statement, relation)
        return Goal(self.statement.hypotheses, gap(self.statement, relation), "=" not in relation)

    @cached_property
    def cloud(self) -> Cloud | None:
        return next(clouds(self.setting, self.written), None)

    def is_plausible(self) -> bool:
        """No point is known under a supposition that is to be refuted, and then all is.

        Values on trial that miss the domain would prove anything too, but are a mistake.
        """
        if not self.cloud or not self.cloud.columns.shape[1]:
            return not self.is_special
        return not self.cloud.failing(self.setting.spelled(self.written), self.cloud.columns).any()


def proved(obligations: Sequence[Obligation]) -> set[Obligation]:
    """Cheap arguments first. Each step that a search proves may give others cheaply."""
    prover = _Prover()
    left = [one for one in dict.fromkeys(obligations) if _quietly(one.is_plausible)]
    left = [one for one in left if not prover.follows(one) and not prover.quickly(one)]
    # A goal is stated before the steps that reach it.
    left = [one for one in reversed(left) if not prover.follows(one)]
    for one in sorted(left, key=lambda one: sum(1 for _ in walk(one.written))):
        if not prover.follows(one):
            prover.by_search(one)
    for one in left[::-1]:
        prover.follows(one)
    return set(prover.known)


def _quietly(attempt: Callable[[], object]) -> bool:
    with suppress(Rejected), malformed_is_rejected():
        return bool(attempt())
    return False


def _directions(relation: str) -> tuple[str, ...]:
    return (">=", "<=") if relation == "=" else (relation,)


def _is_evident(goal: Goal) -> bool:
    return _quietly(lambda: apply_rule(goal, {"rule": "evident"}) == [])


def _vanishes(goal: Goal) -> bool:
    """The target is 0 as it stands, or a multiple of an equation."""
    algebra = goal.algebra
    top = algebra.ratio(goal.target).top
    for equation in (h for h in goal.hypotheses if h.op == "="):
        if not (zero := algebra.ratio(equation.args[0] - equation.args[1]).top).is_zero():
            top %= zero
    return bool(top.is_zero())


class _Prover:
    def __init__(self) -> None:
        self.known: list[Obligation] = []
        self._quick_failures = self._search_failures = self._searches = 0
        self._tried: dict[Obligation, int] = {}

    def _keeps(self, one: Obligation, found: bool) -> bool:
        self.known += [one] * found
        return found

    def follows(self, one: Obligation) -> bool:
        if one in self.known or self._tried.get(one) == len(self.known):
            return one in self.known
        self._tried[one] = len(self.known)
        return self._keeps(one, _quietly(lambda: self._follows(one)))

    def _follows(self, one: Obligation) -> bool:
        relation = one.written.op
        if relation == "!=":
            return any(_is_evident(one.goal(sign)) for sign in "<>")
        goals = [one.goal(sign) for sign in _directions(relation)]
        if ("=" in relation and _vanishes(goals[0])) or all(map(_is_evident, goals)):
            return True
        if relation == "=" or not (lemmas := self._lemmas(one, goals[0])):
            return False
        if _quietly(lambda: _adds_up(one, goals[0], lemmas)):
            return True
        return _is_evident(goals[0].assuming(*lemmas[-_RECENT:]))

    def _lemmas(self, one: Obligation, goal: Goal) -> list[Expr]:
        """Each as `gap >= 0` or `gap > 0`. A plain one was shown only where it is defined."""
        found = []
        for other in self.known:
            if other.written.op not in ("=", "!=") and other.under <= one.under:
                left, right = one.setting.spelled(other.written).args
                margin = right - left if "<" in other.written.op else left - right
                if not free_variables(margin) <= goal.variables:
                    continue
                with suppress(Rejected):
                    if goal.scope is None:
                        goal.algebra.require_defined(margin)
                    found.append(compare(margin, ">=" if "=" in other.written.op else ">", 0))
        return found[-_MOST_LEMMAS:]

    def quickly(self, one: Obligation) -> bool:
        if self._quick_failures >= _MOST_QUICK_FAILURES or one.written.op == "!=":
            return False

        def attempt() -> bool:
            goals = [one.goal(sign) for sign in _directions(one.written.op)]
            if one.is_general and (goals[0].scope or not one.statement.sequences):
                return all(strategy.prove_general(g.general(), Budget(0.1)) for g in goals)
            return all(strategy.prove(g, [], Budget(0.6), quick=True).proof for g in goals)

        found = _quietly(attempt)
        self._quick_failures += not found
        return self._keeps(one, found)

    def by_search(self, one: Obligation) -> bool:
        spent = self._search_failures >= _MOST_SEARCH_FAILURES or self._searches >= _MOST_SEARCHES
        if spent or one.written.op == "!=":
            return False

        def attempt(relation: str) -> bool:
            goal = one.goal(relation)
            if not one.is_general and strategy.prove(goal, [], Budget(2), quick=True).proof:
                return True
            return bool(strategy.prove_by_theorems(one.statement, relation, [], Budget(0.15)))

        found = _quietly(lambda: all(map(attempt, _directions(one.written.op))))
        self._searches += 1
        self._search_failures += not found
        return self._keeps(one, found)


def _adds_up(one: Obligation, goal: Goal, lemmas: list[Expr]) -> bool:
    """Whether the target is a sum of multiples of the lemmas. Floats only propose the multiples."""
    from scipy.optimize import nnls  # slow to import

    if not one.cloud:
        return False
    formulas = [goal.target, *(lemma.args[0] for lemma in lemmas), number(1)]
    points = one.cloud.columns
    values, _ = one.cloud.values(formulas, points[:, :: max(1, points.shape[1] // _POINTS)])
    values = values[:, np.isfinite(values).all(axis=0)]
    if not values.size:
        return False
    values /= np.abs(values).max(axis=0)
    try:
        weights, miss = nnls(values[1:].T, values[0])
    except RuntimeError:
        return False
    if miss > 1e-7:
        return False
    exact = [Fraction(weight).limit_denominator(5000) for weight in weights[:-1]]
    used = [(weight, lemma) for weight, lemma in zip(exact, lemmas, strict=True) if weight > 0]
    rest = goal.target - total([number(w) * lemma.args[0] for w, lemma in used] or [ZERO])
    strict = goal.strict and all(lemma.op != ">" for _, lemma in used)
    remainder = replace(goal, target=rest, strict=strict)
    return (not strict and _vanishes(remainder)) or _is_evident(remainder)
