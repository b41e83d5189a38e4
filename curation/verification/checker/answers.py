"""The parts of a certificate that establish an answer: a relation, or a best constant."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from curation.records.verdicts import Evidence, Point, weakest
from curation.statement.expr import Expr, free_variables
from curation.statement.model import OPTION_RELATIONS, Option, Question, Statement
from curation.verification.checker import obligations
from curation.verification.checker.errors import require
from curation.verification.checker.exact import ALLOWED_SIGNS
from curation.verification.checker.goal import Goal, Step, read_formula
from curation.verification.checker.openings import opening
from curation.verification.checker.proofs import check_proof, malformed_is_rejected
from curation.verification.checker.sharpness import growth_goals, sharpness_goals

POINT_SIGNS = {"above": 1, "equality": 0, "below": -1}
Certificate = dict[str, Any]


def signs_of(option: Option) -> frozenset[int]:
    """The signs of left - right that must each occur for this to be the strongest option."""
    return ALLOWED_SIGNS["!=" if option == "F" else OPTION_RELATIONS[option]]


def check_holding(statement: Statement, relation: str, proof: Step | None) -> Evidence:
    require(relation in ("<", "<=", ">=", ">"), "the relation is no inequality")
    if proof is None:
        return "numeric"
    with malformed_is_rejected():
        return all_of(*opening(statement, relation, proof))


def all_of(goals: Sequence[Goal], proofs: Sequence[Step | None]) -> Evidence:
    require(len(goals) == len(proofs), f"{len(goals)} proofs are needed")
    return weakest("certificate", *map(check_proof, goals, proofs))


def read_point(data: dict[str, Any]) -> Point:
    return {name: read_formula(value) for name, value in data.items()}


def relations_to_prove(option: Option) -> list[str]:
    return {"F": [], "C": [">=", "<="]}.get(option, [OPTION_RELATIONS.get(option, "")])


def check_relation(statement: Statement, option: Option, certificate: Certificate) -> Evidence:
    """A point for each sign that the option allows, and a proof that there is no other."""
    for name, sign in POINT_SIGNS.items():
        if sign in signs_of(option):
            found = obligations.sign_at(statement, read_point(certificate[name]))
            require(found == sign, f"the sides do not compare as claimed at the point '{name}'")
    pairs = zip(relations_to_prove(option), certificate["holds"], strict=True)
    return weakest("certificate", *(check_holding(statement, *pair) for pair in pairs))


def check_sharpness(question: Question, constant: Expr, certificate: Certificate) -> Evidence:
    given = obligations.given_names(question.statement)
    require(free_variables(constant) <= given, "the constant depends on a variable")
    if growth := certificate.get("growth"):
        require(question.kind != "extremum", "an extremum must be attained")
        return all_of(growth_goals(question, constant, growth), growth["proofs"])
    moving = "limit" in certificate
    require(question.kind != "extremum" or not moving, "an extremum must be attained")
    require(moving or question.relation in ("<=", ">="), "a strict bound fails where it is tight")
    point = read_point(certificate["limit" if moving else "equality"])
    margin = obligations.gap(obligations.plain_at(question.statement, point), question.relation)
    linear = obligations.is_linear_in(margin, str(question.constant))
    (obligations.require_sharp if linear else obligations.require_tight)(
        question, constant, point, moving
    )
    if linear and not given:
        return "certificate"
    if not (general := certificate.get("sharp")):
        return "numeric"
    return all_of(sharpness_goals(question, constant, general), general["proofs"])
