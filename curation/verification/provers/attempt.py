"""One try at a goal: the provers to use, the work that is left, and what is known to fail."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from curation.records.verdicts import Point
from curation.statement.codec import to_json
from curation.statement.expr import ZERO, walk
from curation.statement.ground import Plain
from curation.verification.checker.errors import Rejected
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.proofs import apply_rule
from curation.verification.search.descent import Landscape
from curation.verification.search.domain import Domain
from curation.verification.search.survey import relative

# Every prover has this shape. It returns a whole proof, or None.
Prover = Callable[[Goal, "Attempt"], Step | None]
_DEEPEST = 40


class OutOfWork(Exception):
    pass


class DeadEnd(Exception):
    """A prover made a step that loses nothing, and that failed: others need not try this goal."""


@dataclass
class Attempt:
    provers: Sequence[Prover]
    # Work is counted, not timed, so that load cannot change a verdict. A unit is about 1 ms.
    work: float
    # How large a single step may be, relative to a first quick try.
    reach: int
    # Points where the goal is thought to be tight.
    hints: list[Point]
    # Points that a prover believes to refute a goal. They are only leads.
    leads: list[Point] = field(default_factory=list)
    _failed: set[Goal] = field(default_factory=set)
    _path: list[str] = field(default_factory=list)
    _names: int = 0

    def __post_init__(self) -> None:
        # A backstop, far above the usual cost, for steps whose work is badly underrated.
        self._deadline = time.process_time() + 2 + 5e-3 * self.work

    def spend(self, work: float) -> None:
        self.work -= work
        if self.work < 0 or time.process_time() > self._deadline:
            raise OutOfWork

    def fresh_name(self) -> str:
        self._names += 1
        return f"new{self._names}"

    @staticmethod
    def is_new(name: str) -> bool:
        return name.startswith("new")

    def within(self, rule: str) -> int:
        """How many steps of this rule lie between the first goal and the present one."""
        return self._path.count(rule)

    @property
    def at_start(self) -> bool:
        return not self._path

    def prove(self, goal: Goal) -> Step | None:
        if goal in self._failed or len(self._path) > _DEEPEST:
            return None
        for prover in self.provers:
            try:
                if proof := prover(goal, self):
                    return proof
            except Rejected:
                continue
            except DeadEnd:
                break
        self._failed.add(goal)
        return None

    def step(
        self, goal: Goal, rule: str, then: Prover | Sequence[Prover] | None = None, **data: Any
    ) -> Step | None:
        """Apply a rule, and prove what it leaves: with `then`, or else with all the provers."""
        step = {"rule": rule, **to_json(data)}
        self.spend(1)
        try:
            goals = apply_rule(goal, step)
        except Rejected:
            return None
        proofs = []
        self._path.append(rule)
        try:
            for position, subgoal in enumerate(goals):
                self.spend(_weight(subgoal))
                prover = then[position] if isinstance(then, Sequence) else then or any_prover
                if not (proof := prover(subgoal, self)):
                    return None
                proofs.append(proof)
        except Rejected:
            return None
        finally:
            self._path.pop()
        return {**step, "then": proofs} if proofs else step

    def commit(self, goal: Goal, rule: str, then: Prover | None = None, **data: Any) -> Step:
        if proof := self.step(goal, rule, then, **data):
            return proof
        raise DeadEnd

    def is_plausible(self, goal: Goal) -> bool:
        """Whether search finds no point where the goal fails. Most failures show at a glance."""
        self.spend(15)
        landscape = _landscape(goal)
        sample = landscape.domain.sample(np.random.default_rng(0), 400)
        if (landscape.heights(landscape.domain.points(sample)) < -1e-12).any():
            return False
        self.spend(80)
        return least_share(goal) > -1e-12


def _weight(goal: Goal) -> float:
    """What it costs to look a goal over: for its formulas, and for its polynomials."""
    if goal.scope:  # Its hypotheses were learned for the goal before it.
        return 1 + sum(1 for _ in walk(goal.target)) / 25
    nodes = sum(1 for formula in (goal.target, *goal.hypotheses) for _ in walk(formula))
    ratio = goal.algebra.ratio(goal.target) if not goal.algebra.facts.contradictory else None
    terms = len(ratio.top) + len(ratio.bottom) if ratio else 0
    return 2 + nodes / 25 + terms / 12 + 2 * len(goal.algebra.atoms)


def _landscape(goal: Goal) -> Landscape:
    return Landscape(domain_of(goal), relative(goal.target))


@lru_cache(maxsize=64)
def least_share(goal: Goal) -> float:
    """The lowest value that search finds of the target, as a share of its size."""
    return float(_landscape(goal).descend().values.min(initial=1.0))


def any_prover(goal: Goal, attempt: Attempt) -> Step | None:
    return attempt.prove(goal)


def domain_of(goal: Goal) -> Domain:
    return Domain(
        Plain(tuple(sorted(goal.variables)), frozenset(), goal.hypotheses, goal.target, ZERO)
    )
