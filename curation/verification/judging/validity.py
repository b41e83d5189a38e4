"""Does `left relation right` hold on the whole domain: a proof, a counterexample, or neither."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from curation.records.verdicts import Budget, Point
from curation.statement.expr import BINDERS, ZERO, walk
from curation.statement.ground import size_parameters
from curation.statement.indices import formulas
from curation.statement.model import Statement
from curation.verification.checker import claims, obligations
from curation.verification.checker.errors import Rejected
from curation.verification.checker.exact import ALLOWED_SIGNS, Valuation
from curation.verification.checker.goal import Step
from curation.verification.checker.lengths import classical_length
from curation.verification.provers import strategy
from curation.verification.provers.classical.forms import is_transcendental
from curation.verification.provers.tangent_line import prove_termwise
from curation.verification.search.far import far_counterexamples
from curation.verification.search.instances import Instance, admits_larger, instances
from curation.verification.search.program import Floats


@dataclass(frozen=True)
class Holding:
    proof: Step | None = None
    counterexample: Point | None = None
    # Where it seems to fail, if no exact point there could be checked.
    suspicion: str | None = None
    # What a proof is a proof of.
    claim: tuple[Statement, str] | None = None

    @property
    def proved(self) -> bool:
        return self.proof is not None

    @property
    def stored(self) -> dict[str, Any]:
        """A certificate's `claim`."""
        statement, relation = self.claim or (None, None)
        return {"statement": statement, "relation": relation, "proof": self.proof}


_SHORT_ENOUGH = 4  # steps
_remembered: dict[object, Holding] = {}


def decide(statement: Statement, relation: str, tight: list[Point], budget: Budget) -> Holding:
    """`tight` are points where the sides are thought to meet.

    Twins and variants with the sides swapped come to the same goal, so outcomes are kept.
    """
    if (key := _key(statement, relation, budget)) not in _remembered:
        if len(_remembered) > 32:
            _remembered.clear()
        _remembered[key] = _decide(statement, relation, tight, budget)
    return replace(_remembered[key], claim=(statement, relation))


def _key(statement: Statement, relation: str, budget: Budget) -> tuple[object, ...]:
    margin = obligations.gap(statement, relation)
    variables = tuple(replace(v, given=False) for v in statement.variables)
    return replace(statement, left=margin, right=ZERO, variables=variables), "=" in relation, budget


def _decide(statement: Statement, relation: str, tight: list[Point], budget: Budget) -> Holding:
    result, general = strategy.Result(), is_general(statement)
    if general and (proof := strategy.prove_by_theorems(statement, relation, tight, budget)):
        return Holding(proof)
    if statement.sequences:
        result = prove_termwise(statement, relation, tight, budget)
    if not result.proof and not size_parameters(statement) and instances(statement):
        plain = obligations.plain_at(statement, {})
        result = strategy.prove(obligations.goal_for(plain, relation), tight, budget)
        if not result.proof and (stepped := obligations.with_whole_steps(plain)) != plain:
            goal = obligations.goal_for(stepped, relation)
            if proof := strategy.prove(goal, tight, budget).proof:
                return Holding({"rule": "whole", "then": [proof]})
    untried = result.evidence != "certificate" and not general and not result.leads
    if untried and (proof := strategy.prove_by_theorems(statement, relation, tight, budget)):
        return Holding(proof)
    if result.proof:
        return Holding(result.proof)
    # Unproved, it will rest on search, so search much harder first.
    checked = Instance(statement, {}).checked(result.leads)
    leads = (point for point, sign in checked if sign not in ALLOWED_SIGNS[relation])
    near = counterexamples(statement, relation, thorough=True)
    found = chain(leads, near, far_counterexamples(statement, relation, tight))
    try:
        return Holding(counterexample=next(found, None))
    except Rejected as error:
        return Holding(suspicion=str(error))


def is_general(statement: Statement) -> bool:
    """Whether it has a range, a logarithm or a variable exponent, which only theorems get past."""
    nodes = (node for formula in formulas(statement) for node in walk(formula))
    return any(node.op in BINDERS or is_transcendental(node) for node in nodes)


def classical_proof(holding: Holding, tight: list[Point], budget: Budget) -> Step | None:
    """One to keep beside the proof that was found first, if that is not as short and classical."""
    own = classical_length(holding.proof)
    if not holding.proof or not holding.claim or (own and own <= _SHORT_ENOUGH):
        return None
    if (key := ("classical", *_key(*holding.claim, budget))) not in _remembered:
        _remembered[key] = Holding(strategy.prove_classically(*holding.claim, tight, budget))
    proof = _remembered[key].proof
    return proof if proof and (not own or (classical_length(proof) or own) < own) else None


def counterexamples(statement: Statement, relation: str, thorough: bool = False) -> Iterator[Point]:
    """Exact points where `relation` fails by a margin, the simplest first."""
    for position, instance in enumerate(instances(statement)):
        survey = instance.shortfall(relation, thorough and position < 3)
        for point, sign in instance.checked(survey.points_below(0)):
            if sign not in ALLOWED_SIGNS[relation]:
                yield point


def a_point(statement: Statement) -> Point | None:
    """An exact point of the domain at which both sides are defined."""
    return next(counterexamples(*claims.empty(statement)), None)


def lone_point(statement: Statement, budget: Budget) -> Point | None:
    """A point of the domain, if a first look shows no other."""
    cases = instances(statement)
    if not cases or not (cases[0].fixed or cases[0].plain.variables):
        return None
    seen = 0
    for case in cases:
        points = case.points.grid
        if not _are_apart(points):
            domain = case.points.domain
            sample = domain.points(domain.sample(np.random.default_rng(0), 200))
            points = np.concatenate([points, sample], axis=1)
        seen += bool(points.shape[1])
        if seen > 1 or _are_apart(points[: len(case.plain.variables)]):
            return None
    point = a_point(statement) or decide(*claims.empty(statement), [], budget).counterexample
    # Sizes that were too large to be tried are points too.
    return None if point is None or admits_larger(statement, point) else point


def _are_apart(points: Floats) -> bool:
    """Rounding blurs a point where a surface only touches another, hence the wide margin."""
    return not np.allclose(points, points[:, :1], 1e-3, 1e-3)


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
