"""Replay a whole certificate against its question. docs/certificates.md gives the format."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from curation.statement.expr import Expr, free_variables
from curation.statement.model import OPTION_RELATIONS, Option, Question, Statement
from curation.verification.checker import obligations
from curation.verification.checker.errors import require
from curation.verification.checker.exact import ALLOWED_SIGNS
from curation.verification.checker.goal import Goal, Step, read_formula
from curation.verification.checker.proofs import check_proof, malformed_is_rejected
from curation.verification.checker.termwise import termwise_goals
from curation.verification.verdict import Evidence, Point, weakest

VERSION = 1
POINT_SIGNS = {"above": 1, "equality": 0, "below": -1}
Certificate = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Conclusion:
    evidence: Evidence
    relation: Option | None = None
    constant: Expr | None = None
    # If not, the conclusion is about the points where both sides are defined.
    defined_everywhere: bool = False


def recheck(question: Question, certificate: Certificate) -> Conclusion:
    """What the certificate establishes. Raises Rejected if any part of it fails."""
    with malformed_is_rejected():
        version = certificate["version"]
        require(version == VERSION, f"format {version!r:.20} is not format {VERSION}")
        statement, option, constant = question.statement, None, None
        if question.constant is None:
            option = certificate["relation"]
            evidence = _relation(statement, option, certificate)
        else:
            constant = read_formula(certificate["constant"])
            statement = obligations.with_values(statement, {question.constant: constant})
            evidence = weakest(
                check_holding(statement, str(question.relation), certificate["holds"][0]),
                _sharpness(question, constant, certificate),
            )
        if defined := certificate.get("defined"):
            goals = obligations.existence_goals(
                obligations.plain_at(statement, {}), defined["signs"]
            )
            require(_all_of(goals, defined["proofs"]) == "certificate", "a side may be undefined")
        return Conclusion(evidence, option, constant, bool(defined))


def check_holding(statement: Statement, relation: str, proof: Step | None) -> Evidence:
    require(relation in ("<", "<=", ">=", ">"), "the relation is no inequality")
    if proof is None:
        return "numeric"
    with malformed_is_rejected():
        if proof["rule"] == "termwise":
            return _all_of(termwise_goals(statement, relation, proof["lemmas"]), proof["then"])
    return check_proof(obligations.goal_for(obligations.plain_at(statement, {}), relation), proof)


def _all_of(goals: Sequence[Goal], proofs: Sequence[Step | None]) -> Evidence:
    require(len(goals) == len(proofs), f"{len(goals)} proofs are needed")
    return weakest("certificate", *map(check_proof, goals, proofs))


def _point(data: dict[str, Any]) -> Point:
    return {name: read_formula(value) for name, value in data.items()}


def relations_to_prove(option: Option) -> list[str]:
    return {"F": [], "C": [">=", "<="]}.get(option, [OPTION_RELATIONS.get(option, "")])


def _relation(statement: Statement, option: Option, certificate: Certificate) -> Evidence:
    """A point for each sign that the option allows, and a proof that there is no other."""
    signs = ALLOWED_SIGNS["!=" if option == "F" else OPTION_RELATIONS[option]]
    for name, sign in POINT_SIGNS.items():
        if sign in signs:
            found = obligations.sign_at(statement, _point(certificate[name]))
            require(found == sign, f"the sides do not compare as claimed at the point '{name}'")
    pairs = zip(relations_to_prove(option), certificate["holds"], strict=True)
    return weakest("certificate", *(check_holding(statement, *pair) for pair in pairs))


def _sharpness(question: Question, constant: Expr, certificate: Certificate) -> Evidence:
    given = obligations.given_names(question.statement)
    require(free_variables(constant) <= given, "the constant depends on a variable")
    moving = "limit" in certificate
    require(question.kind != "extremum" or not moving, "an extremum must be attained")
    require(moving or question.relation in ("<=", ">="), "a strict bound fails where it is tight")
    point = _point(certificate["limit" if moving else "equality"])
    margin = obligations.gap(obligations.plain_at(question.statement, point), question.relation)
    linear = obligations.is_linear_in(margin, str(question.constant))
    (obligations.require_sharp if linear else obligations.require_tight)(
        question, constant, point, moving
    )
    if linear and not given:
        return "certificate"
    if not (general := certificate.get("sharp")):
        return "numeric"
    goals = obligations.sharpness_goals(question, constant, _point(general["point"]))
    return _all_of(goals, general["proofs"])
