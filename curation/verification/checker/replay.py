"""Replay a whole certificate against its question. Format: docs/reference/certificates.md."""

from __future__ import annotations

from dataclasses import InitVar, dataclass

from curation.records.verdicts import Evidence, Outcome, weakest
from curation.statement.expr import Expr
from curation.statement.model import Option, Question
from curation.verification.checker import obligations
from curation.verification.checker.answers import (
    Certificate,
    all_of,
    check_holding,
    check_relation,
    check_sharpness,
    relations_to_prove,
    signs_of,
)
from curation.verification.checker.errors import require
from curation.verification.checker.exact import ALLOWED_SIGNS
from curation.verification.checker.faults import FAULTS, check_claim, point_inside
from curation.verification.checker.goal import read_formula
from curation.verification.checker.proofs import malformed_is_rejected

__all__ = ["VERSION", "Certificate", "Conclusion", "check_holding", "recheck"]

VERSION = 1
_SEAL = object()


@dataclass(frozen=True, slots=True)
class Conclusion:
    """What a certificate establishes. Only `recheck` makes one, and a verdict's evidence is its."""

    seal: InitVar[object]
    verdict: Outcome
    reason: str
    evidence: Evidence
    # The answer, where the certificate confirms one.
    relation: Option | None = None
    constant: Expr | None = None
    # If not, the conclusion is about the points where both sides are defined.
    defined_everywhere: bool = False

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("only the checker draws a conclusion: call recheck")


def recheck(question: Question, certificate: Certificate) -> Conclusion:
    """What the certificate establishes. Raises Rejected if any part of it fails."""
    with malformed_is_rejected():
        version = certificate["version"]
        require(version == VERSION, f"format {version!r:.20} is not format {VERSION}")
        if "reason" not in certificate:
            return _answer(question, certificate)
        reason = certificate["reason"]
        outcome, check = ("confirmed", _claim_holds) if reason == "proved" else FAULTS[reason]
        evidence = check(question, certificate)
        require(evidence != "numeric", "a proof is missing")
        if "verdict" in certificate:
            # With no unique answer over the reals, none that the author gave is right there.
            allowed = question.assumed_real and outcome != "confirmed"
            require(allowed and certificate["verdict"] == "wrong", "the verdict does not follow")
            outcome = "wrong"
        return Conclusion(_SEAL, outcome, reason, evidence)


def _answer(question: Question, certificate: Certificate) -> Conclusion:
    statement, option, constant = question.statement, None, None
    if question.constant is None:
        option = certificate["relation"]
        evidence = check_relation(statement, option, certificate)
        if question.kind == "proof":
            follows = option != "F" and signs_of(option) <= ALLOWED_SIGNS[str(question.relation)]
            require(follows, "the claim does not follow from the relation")
    else:
        constant = read_formula(certificate["constant"])
        statement = obligations.with_values(statement, {question.constant: constant})
        evidence = weakest(
            check_holding(statement, str(question.relation), certificate["holds"][0]),
            check_sharpness(question, constant, certificate),
        )
    if classical := certificate.get("classical"):
        relations = [str(question.relation)] if option is None else relations_to_prove(option)
        for relation, proof in zip(relations, classical, strict=True):
            require(
                not proof or check_holding(statement, relation, proof) == "certificate",
                "a step is missing",
            )
    if defined := certificate.get("defined"):
        goals = obligations.existence_goals(obligations.plain_at(statement, {}), defined["signs"])
        require(all_of(goals, defined["proofs"]) == "certificate", "a side may be undefined")
    reason = "not_refuted" if evidence == "numeric" else "proved"
    return Conclusion(_SEAL, "confirmed", reason, evidence, option, constant, bool(defined))


def _claim_holds(question: Question, certificate: Certificate) -> Evidence:
    """A proof problem's own claim, where the strongest relation is not known."""
    require(question.kind == "proof", "the question asks for an answer")
    point_inside(question.statement, certificate)
    return check_claim(certificate, (question.statement, str(question.relation)))
