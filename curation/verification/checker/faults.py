"""Certificates that a claim or an answer is wrong, or that a question has no unique answer."""

from __future__ import annotations

from collections.abc import Callable

from curation.records.verdicts import Evidence, Outcome, Point, weakest
from curation.statement.codec import expr_from_json, from_json
from curation.statement.expr import WEAK, Expr, free_variables, substitute, var
from curation.statement.model import OPTION_RELATIONS, OPTION_SPELLINGS, Question, Statement
from curation.verification.checker import claims, obligations
from curation.verification.checker.answers import (
    Certificate,
    all_of,
    check_holding,
    check_relation,
    read_point,
)
from curation.verification.checker.errors import require
from curation.verification.checker.exact import ALLOWED_SIGNS, constant_sign
from curation.verification.checker.goal import read_formula
from curation.verification.checker.sharpness import sharpness_goals


def check_claim(certificate: Certificate, *enough: claims.Claim) -> Evidence:
    """The stored claim must be one of those that are enough for the verdict."""
    stored = certificate["claim"]
    claim = (from_json(Statement, stored["statement"]), stored["relation"])
    require(claim in enough, "the stored claim is not the one that the verdict needs")
    return check_holding(*claim, stored["proof"])


def point_inside(statement: Statement, certificate: Certificate) -> Point:
    point = read_point(certificate["inside"])
    obligations.sign_at(statement, point)
    return point


def _constant(question: Question, data: object) -> Expr:
    require(question.constant, "the question has no constant")
    constant = read_formula(data)
    require(not claims.unfixed_names(question, constant), "the constant depends on a variable")
    return constant


def _at(question: Question, constant: Expr) -> Statement:
    return obligations.with_values(question.statement, {str(question.constant): constant})


def _allowed(question: Question, certificate: Certificate) -> tuple[Expr, Point]:
    """The value `better`, with a point that shows that the hypotheses allow it."""
    better = _constant(question, certificate["better"])
    point = point_inside(_at(question, better), certificate)
    if obligations.assumed_positive(question):
        require(constant_sign(substitute(better, point)) > 0, "the constant must be positive")
    return better, point


def _counterexample(question: Question, certificate: Certificate) -> Evidence:
    statement, relation = question.statement, str(question.relation)
    if question.constant:
        statement = claims.at_constant(question, _constant(question, certificate["answer"]))
    elif question.kind == "relation":
        relation = OPTION_RELATIONS[certificate["answer"]]
    sign = obligations.sign_at(statement, read_point(certificate["witness"]))
    require(sign not in ALLOWED_SIGNS[relation], "it does not fail at the witness")
    return "certificate"


def _not_strongest(question: Question, certificate: Certificate) -> Evidence:
    require(question.kind == "relation", "the question has no options")
    right = certificate["relation"]
    require(certificate["answer"] in OPTION_SPELLINGS.keys() - {right}, "the answer is not another")
    return check_relation(question.statement, right, certificate)


def _not_sharp(question: Question, certificate: Certificate) -> Evidence:
    """A better constant holds, at least where the given variables are as at the point."""
    answer = _constant(question, certificate["answer"])
    better, point = _allowed(question, certificate)
    values = {name: point[name] for name in obligations.given_names(question.statement)}
    gain = constant_sign(substitute(better - answer, values))
    require(gain == (1 if question.sense == "largest" else -1), "the constant is no better")
    statement, relation = _at(question, better), str(question.relation)
    there = obligations.with_values(statement, values)
    return check_claim(certificate, (statement, relation), (there, relation))


def _not_a_constant(question: Question, certificate: Certificate) -> Evidence:
    require(question.constant, "the question has no constant")
    moving = claims.unfixed_names(question, expr_from_json(certificate["answer"]))
    require(moving, "the answer is a constant")
    return "certificate"


def _empty_domain(question: Question, certificate: Certificate) -> Evidence:
    return check_claim(certificate, claims.empty(claims.for_any_constant(question)))


def _single_point(question: Question, certificate: Certificate) -> Evidence:
    domain = claims.domain_of(question)
    return check_claim(certificate, claims.only_at(domain, point_inside(domain, certificate)))


def _unbounded(question: Question, certificate: Certificate) -> Evidence:
    require(question.constant, "the question has no constant")
    obligations.require_unbounded(question, read_point(certificate["limit"]))
    return "certificate"


def _no_extremum(question: Question, certificate: Certificate) -> Evidence:
    require(question.constant, "the question has no constant")
    start = _allowed(question, certificate)[0] if "better" in certificate else None
    return check_claim(certificate, claims.no_end(question, start))


def _attained(question: Question, certificate: Certificate) -> Evidence:
    """The best constant of the weak inequality has a point of equality, and this one is strict."""
    require(question.relation in ("<", ">"), "the inequality is not strict")
    constant = _constant(question, certificate["constant"])
    holds = check_claim(certificate, (_at(question, constant), WEAK[str(question.relation)]))
    if general := certificate.get("sharp"):
        goals = sharpness_goals(question, constant, general)
        obligations.require_tight(question, constant, read_point(certificate["equality"]), False)
        return weakest(holds, all_of(goals, general["proofs"]))
    obligations.require_sharp(question, constant, read_point(certificate["equality"]), False)
    return holds


def _not_attained(question: Question, certificate: Certificate) -> Evidence:
    require(question.kind == "extremum", "a bound need not be attained")
    constant, path = _constant(question, certificate["constant"]), read_point(certificate["limit"])
    given = obligations.given_names(question.statement)
    moving = any(free_variables(path.get(name, var(name))) for name in given)
    require(not moving, "a given variable moves")
    obligations.require_sharp(question, constant, path, True)
    return check_claim(certificate, (_at(question, constant), WEAK[str(question.relation)][0]))


# By reason.
FAULTS: dict[str, tuple[Outcome, Callable[[Question, Certificate], Evidence]]] = {
    "counterexample": ("wrong", _counterexample),
    "not_strongest": ("wrong", _not_strongest),
    "not_sharp": ("wrong", _not_sharp),
    "not_a_constant": ("ill_posed", _not_a_constant),
    "empty_domain": ("ill_posed", _empty_domain),
    "single_point": ("ill_posed", _single_point),
    "unbounded": ("ill_posed", _unbounded),
    "no_extremum": ("ill_posed", _no_extremum),
    "attained": ("ill_posed", _attained),
    "not_attained": ("ill_posed", _not_attained),
}
