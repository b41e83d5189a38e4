"""What a certificate leaves to others: the solver's steps, and sides of any length being defined.

The libraries are loaded only for a certificate that needs them.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from curation.records.verdicts import PATH_PARAMETER, Budget
from curation.statement.codec import from_json
from curation.statement.expr import number, substitute
from curation.statement.ground import size_parameters
from curation.statement.model import Question, Statement
from curation.verification.checker import obligations
from curation.verification.checker.answers import POINT_SIGNS, read_point, relations_to_prove
from curation.verification.checker.goal import Goal, Step, read_formula
from curation.verification.checker.openings import opening
from curation.verification.checker.proofs import SOLVER_RULE, apply_rule
from curation.verification.checker.replay import Certificate, Conclusion
from curation.verification.checker.sharpness import sharpness_goals
from curation.verification.provers.solver import solve

# Ten times what a build of the same effort allows, since this machine may be slower.
_REACH = 40


class Fault(Exception):
    """Something that is claimed does not stand. The message says what, in a sentence."""


class NotRechecked(Exception):
    """It neither passes nor fails. The message says why, in a sentence."""


def expect(condition: object, fault: str) -> None:
    if not condition:
        raise Fault(fault)


def rerun_solver(question: Question, certificate: Certificate, effort: float) -> None:
    """For a certificate that the checker has accepted."""
    goals = [goal for root in _proofs(question, certificate) for goal in _solver_goals(*root)]
    try:
        answers = [solve(goal, round(_REACH * max(1, effort))) for goal in goals]
    except ImportError:
        raise NotRechecked("Its proof rests on z3, which is not installed.") from None
    refuted = any(isinstance(answer, dict) for answer in answers)
    expect(not refuted, "The solver, run again, finds a point where a step of its proof fails.")
    if not all(answers) or len(goals) != _solver_steps(certificate):
        raise NotRechecked("The solver, run again, did not decide every step that rests on it.")


def _proofs(question: Question, certificate: Certificate) -> Iterator[tuple[Goal, Step | None]]:
    """The goals that the checker sets, each with its proof."""
    if _solver_steps(sharp := certificate.get("sharp")) and sharp:
        goals = sharpness_goals(question, read_formula(certificate["constant"]), sharp)
        yield from zip(goals, sharp["proofs"], strict=True)
    for statement, relation, proof in _claims(question, certificate):
        if proof and _solver_steps(proof):
            yield from zip(*opening(statement, relation, proof), strict=True)


def _claims(
    question: Question, certificate: Certificate
) -> list[tuple[Statement, str, Step | None]]:
    if certificate.get("reason") not in (None, "not_strongest"):
        claim = certificate["claim"]  # The checker has seen that it is the one that is needed.
        return [(from_json(Statement, claim["statement"]), claim["relation"], claim["proof"])]
    if question.constant is None:
        pairs = zip(relations_to_prove(certificate["relation"]), certificate["holds"], strict=True)
        return [(question.statement, *pair) for pair in pairs]
    values = {question.constant: read_formula(certificate["constant"])}
    statement = obligations.with_values(question.statement, values)
    return [(statement, str(question.relation), certificate["holds"][0])]


def _solver_goals(goal: Goal, proof: Step | None) -> Iterator[Goal]:
    if proof and proof["rule"] == SOLVER_RULE:
        yield goal
    elif proof and _solver_steps(proof):
        for pair in zip(apply_rule(goal, proof), proof["then"], strict=True):
            yield from _solver_goals(*pair)


def _solver_steps(data: Any) -> int:
    """Wherever they stand, so that none that `_proofs` misses can pass."""
    if isinstance(data, dict):
        return (data.get("rule") == SOLVER_RULE) + _solver_steps(list(data.values()))
    return sum(map(_solver_steps, data)) if isinstance(data, list) else 0


def sides_are_defined(
    question: Question, certificate: Certificate, conclusion: Conclusion, effort: float
) -> bool:
    """As a build judges it. With n variables it stores no proof, so one is sought again."""
    statement = question.statement
    if conclusion.defined_everywhere or not size_parameters(statement):
        return conclusion.defined_everywhere
    if question.constant and conclusion.constant:
        statement = obligations.with_values(statement, {question.constant: conclusion.constant})
    near_the_end = {PATH_PARAMETER: number(Fraction(1, 10**8))}
    points = [
        {name: substitute(value, near_the_end) for name, value in read_point(point).items()}
        for point in map(certificate.get, (*POINT_SIGNS, "limit"))
        if point
    ]
    if any(not obligations.existence_needs(obligations.plain_at(statement, p)) for p in points):
        return True
    try:
        from curation.verification.judging.validity import a_point, may_be_undefined
    except ImportError as error:
        raise NotRechecked(f"To see that its sides are defined needs {error.name}.") from None
    if not points and (inside := a_point(statement)):  # A bound that is approached as n grows.
        points = [inside]
    return not all(may_be_undefined(statement, point, Budget(effort)) for point in points)
