"""Does `left relation right` hold on the whole domain: a proof, a counterexample, or neither."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from curation.statement.codec import to_json
from curation.statement.expr import ONE, ZERO
from curation.statement.ground import size_parameters
from curation.statement.model import Statement
from curation.verification.checker import obligations
from curation.verification.checker.errors import Rejected
from curation.verification.checker.exact import ALLOWED_SIGNS, Valuation
from curation.verification.checker.goal import Step
from curation.verification.checker.replay import VERSION
from curation.verification.far import far_counterexamples
from curation.verification.instances import Instance, instances
from curation.verification.provers import strategy
from curation.verification.provers.tangent_line import prove_termwise
from curation.verification.verdict import Budget, Evidence, Point


@dataclass(frozen=True)
class Holding:
    proof: Step | None = None
    evidence: Evidence = "numeric"
    counterexample: Point | None = None
    # What a proof is a proof of.
    claim: tuple[Statement, str] | None = None

    @property
    def proved(self) -> bool:
        return self.proof is not None

    @property
    def certificate(self) -> dict[str, Any]:
        """For a verdict that rests on this claim, and has no answer to certify."""
        statement, relation = self.claim or (None, None)
        claim = {"statement": to_json(statement), "relation": relation, "proof": self.proof}
        return {"version": VERSION, "claim": claim}


_remembered: dict[object, Holding] = {}


def settle(statement: Statement, relation: str, tight: list[Point], budget: Budget) -> Holding:
    """`tight` are points where the sides are thought to meet.

    Twins and variants with the sides swapped come to the same goal, so outcomes are kept.
    """
    margin = obligations.gap(statement, relation)
    variables = tuple(replace(v, given=False) for v in statement.variables)
    key = (
        replace(statement, left=margin, right=ZERO, variables=variables),
        "=" in relation,
        budget,
    )
    if key not in _remembered:
        if len(_remembered) > 32:
            _remembered.clear()
        _remembered[key] = _settle(statement, relation, tight, budget)
    return replace(_remembered[key], claim=(statement, relation))


def _settle(statement: Statement, relation: str, tight: list[Point], budget: Budget) -> Holding:
    result = strategy.Result()
    if statement.sequences:
        result = prove_termwise(statement, relation, tight, budget)
    if not result.proof and not size_parameters(statement):
        plain = obligations.plain_at(statement, {})
        if instances(statement):
            result = strategy.prove(obligations.goal_for(plain, relation), tight, budget)
    if result.proof:
        return Holding(result.proof, result.evidence)
    # Unproved, it will rest on search, so search much harder first.
    checked = Instance(statement, {}).checked(result.leads)
    leads = (point for point, sign in checked if sign not in ALLOWED_SIGNS[relation])
    near = counterexamples(statement, relation, thorough=True)
    found = chain(leads, near, far_counterexamples(statement, relation))
    return Holding(counterexample=next(found, None))


def counterexamples(statement: Statement, relation: str, thorough: bool = False) -> Iterator[Point]:
    """Exact points where `relation` fails by a margin, the simplest first."""
    for position, instance in enumerate(instances(statement)):
        survey = instance.shortfall(relation, thorough and position < 3)
        for point, sign in instance.checked(survey.points_below(0)):
            if sign not in ALLOWED_SIGNS[relation]:
                yield point


def nowhere(statement: Statement) -> Statement:
    """With ">=", a claim that fails at each point of the domain where the sides are defined."""
    return replace(statement, left=(statement.left - statement.right) * ZERO, right=ONE)


def has_a_point(statement: Statement) -> bool:
    return next(counterexamples(nowhere(statement), ">="), None) is not None


def prove_defined(statement: Statement, inside: Point, budget: Budget) -> dict[str, Any] | None:
    """That both sides have a value on the whole domain, of which `inside` is a point."""
    with suppress(Rejected):
        plain, at = obligations.plain_at(statement, {}), Valuation(inside)
        signs = [at.sign(need.args[0]) for need in obligations.existence_needs(plain)]
        proofs = []
        for goal in obligations.existence_goals(plain, signs):
            if not (proof := strategy.prove(goal, [], budget, quick=True).proof):
                return None
            proofs.append(proof)
        return {"signs": signs, "proofs": proofs}
    return None


def may_be_undefined(statement: Statement, inside: Point, budget: Budget) -> bool:
    """For a statement of any size, judged at the size of `inside`."""
    sizes = {name: inside[name] for name in size_parameters(statement)}
    return not sizes or not prove_defined(obligations.with_values(statement, sizes), inside, budget)
