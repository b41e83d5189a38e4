"""Which provers run, in what order, and for how much work."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field

from curation.records.verdicts import Budget, Evidence, Point
from curation.verification.checker.errors import Rejected
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.proofs import check_proof
from curation.verification.provers import (
    constraints,
    decomposition,
    differences,
    holder,
    margins,
    radicals,
    signs,
    smt,
    sos,
    subdivision,
    symmetric,
    tangents,
    trigonometry,
)
from curation.verification.provers.attempt import Attempt, OutOfWork, Prover

_PREPARE: tuple[Prover, ...] = (signs.evident, signs.branches, trigonometry.trigonometry)
_EXACT: tuple[Prover, ...] = (
    *_PREPARE,
    signs.only_algebraic,
    constraints.bystanders,
    signs.absolute_values,
    decomposition.one_variable,
    differences.difference_substitution,
    tangents.for_many_variables,
    constraints.slack_variables,
    radicals.raise_to_power,
    symmetric.uvw,
    tangents.for_radicals,
    holder.holder,
    holder.cauchy,
    constraints.worst_scale,
    constraints.roots_of_variables,
    constraints.homogenise,
    signs.denominators,
    constraints.solve_equation,
    constraints.shares,
    decomposition.cells,
    decomposition.strict_cells,
    signs.orthants,
    radicals.split_for_power,
    margins.margin,
)
_INTERVALS: tuple[Prover, ...] = (
    subdivision.needs_room,
    *_PREPARE,
    constraints.slack_variables,
    constraints.solve_equation,
    constraints.shares,
    subdivision.subdivide,
)
_SQUARES: tuple[Prover, ...] = (
    *_PREPARE,
    signs.only_algebraic,
    signs.denominators,
    sos.sum_of_squares,
    signs.absolute_values,
    radicals.raise_to_power,
    holder.holder,
    constraints.roots_of_variables,
    margins.margin,
)
_SOLVER: tuple[Prover, ...] = (*_PREPARE, signs.only_algebraic, smt.z3_solver)

# (provers, work, reach), cheapest first. z3 comes last, since it leaves no certificate.
_ROUNDS = (
    (_EXACT, 1000, 1),
    (_INTERVALS, 2500, 1),
    (_EXACT, 3000, 3),
    (_SQUARES, 1000, 4),
    (_SOLVER, 500, 4),
)
_QUICK = ((_EXACT, 300, 1),)


@dataclass(frozen=True)
class Result:
    proof: Step | None = None
    evidence: Evidence = "numeric"
    # Points where the goal may fail. They are unchecked.
    leads: list[Point] = field(default_factory=list)


def prove(goal: Goal, hints: list[Point], budget: Budget, quick: bool = False) -> Result:
    leads: list[Point] = []
    for provers, work, reach in _QUICK if quick else _ROUNDS:
        reach = max(1, round(reach * budget.effort))
        attempt = Attempt(provers, work * budget.effort, reach, [dict(h) for h in hints], leads)
        with suppress(OutOfWork, Rejected):
            if proof := attempt.prove(goal):
                return Result(proof, check_proof(goal, proof))
    return Result(leads=leads)
