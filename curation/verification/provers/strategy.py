"""Which provers run, in what order, and for how much work."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field

from curation.records.verdicts import Budget, Evidence, Point
from curation.statement.ground import size_parameters
from curation.statement.model import Statement
from curation.verification.checker import obligations
from curation.verification.checker.answers import check_holding
from curation.verification.checker.errors import Rejected
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.lengths import classical_length
from curation.verification.checker.openings import general_goal
from curation.verification.checker.proofs import apply_rule, check_proof, malformed_is_rejected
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
from curation.verification.provers.classical import polynomials, substitutions
from curation.verification.provers.classical.chains import Search
from curation.verification.search.samples import Samples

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
# Those whose steps a solver would write.
_CLASSICAL: tuple[Prover, ...] = (
    *_PREPARE,
    signs.only_algebraic,
    constraints.bystanders,
    signs.absolute_values,
    polynomials.combination,
    substitutions.substitution,
    constraints.slack_variables,
    radicals.raise_to_power,
    constraints.roots_of_variables,
    constraints.homogenise,
    constraints.solve_equation,
)
_FINISHING = (*_PREPARE, polynomials.combination, *_EXACT[len(_PREPARE) :])
_SHORT = 8  # steps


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


def prove_by_theorems(
    statement: Statement, relation: str, tight: list[Point], budget: Budget
) -> Step | None:
    """A chain of theorems for all sizes at once, which any of the quick provers may finish."""
    # In a few variables, each step leaves a long formula for the other provers.
    effort = budget.effort * (1 if size_parameters(statement) else 2)
    attempt = Attempt(_FINISHING, 3000 * effort, 1, tight)
    return _chain(statement, relation, Search(attempt, 400 * effort), 4)


def prove_general(goal: Goal, budget: Budget) -> Step | None:
    """One of a certificate's lesser goals, which is most often evident."""
    with suppress(Rejected):
        apply_rule(goal, evident := {"rule": "evident"})
        return evident
    with suppress(Rejected), malformed_is_rejected():
        search = Search(Attempt(_FINISHING, 800 * budget.effort, 1, []), 300 * budget.effort)
        proof = search.run(goal, Samples.of_goal(goal), 3)
        return proof if check_proof(goal, proof) == "certificate" else None
    return None


def prove_classically(
    statement: Statement, relation: str, tight: list[Point], budget: Budget
) -> Step | None:
    """A short proof in which nothing is left to computation, if one is found quickly."""
    found = []
    if not size_parameters(statement):
        attempt = Attempt(_CLASSICAL, 500 * budget.effort, 1, [dict(point) for point in tight])
        with suppress(OutOfWork, Rejected):
            found.append(
                attempt.prove(obligations.goal_for(obligations.plain_at(statement, {}), relation))
            )
    if not any((classical_length(proof) or _SHORT + 1) <= _SHORT for proof in found):
        attempt = Attempt(_CLASSICAL, 600 * budget.effort, 1, tight)
        found.append(
            _chain(statement, relation, Search(attempt, 200 * budget.effort, tried=bool(found)), 2)
        )
    return min(filter(None, found), key=lambda proof: classical_length(proof) or 0, default=None)


def _chain(statement: Statement, relation: str, search: Search, longest: int) -> Step | None:
    with suppress(Rejected), malformed_is_rejected():
        samples = Samples.of_statement(statement, search.attempt.hints)
        if steps := search.run(general_goal(statement, relation), samples, longest):
            check_holding(statement, relation, proof := {"rule": "general", "then": [steps]})
            return proof
    return None
