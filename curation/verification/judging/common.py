"""What verdicts of every kind share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from curation.records.verdicts import Budget, Point, Verdict
from curation.statement.codec import to_json
from curation.statement.expr import free_variables
from curation.statement.model import Question, Statement
from curation.statement.prose import WHERE_DEFINED
from curation.verification.checker import claims, obligations
from curation.verification.checker.lengths import steps_of
from curation.verification.checker.replay import VERSION, recheck
from curation.verification.judging.doubts import doubt_about, doubt_about_identity
from curation.verification.judging.validity import (
    Holding,
    classical_proof,
    decide,
    lone_point,
    may_be_undefined,
    prove_defined,
)
from curation.verification.messages import at
from curation.verification.search.instances import (
    MOST_NODES,
    MOST_UNKNOWNS,
    Instance,
    instances,
    values_tried,
)

# The rules that carry a proof. The others only prepare for them.
_METHODS = (
    "sturm",
    "line",
    "cones",
    "cells",
    "uvw",
    "power",
    "holder",
    "parts",
    "boxes",
    "termwise",
    "theorem",
    "z3",
)


@dataclass(frozen=True)
class Judge:
    question: Question
    budget: Budget

    def undecided(self, reason: str, message: str, **found: Any) -> Verdict:
        return Verdict("undecided", None, reason, message, assumptions=self._assumptions, **found)

    def shown(self, certificate: dict[str, Any], message: str, **found: Any) -> Verdict:
        """Every other verdict. Its outcome, reason and evidence are the checker's to give."""
        certificate = {"version": VERSION, **to_json(certificate)}
        conclusion = recheck(self.question, certificate)
        return Verdict(
            conclusion.verdict,
            conclusion.evidence,
            conclusion.reason,
            message,
            assumptions=self._assumptions,
            certificate=certificate,
            **found,
        )

    @property
    def _assumptions(self) -> tuple[str, ...]:
        question = self.question
        if question.constant and obligations.assumed_positive(question):
            positive = f"The constant {question.constant} is taken to be positive."
            return (*question.assumptions, positive)
        return question.assumptions

    def certified(
        self,
        statement: Statement,
        inside: Point | None,
        message: str,
        certificate: dict[str, Any],
        holds: Sequence[Holding],
        cases: Iterable[Instance],
        **found: Any,
    ) -> Verdict:
        """A confirmation. Its evidence is whatever the checker makes of the certificate."""
        defined = None if inside is None else prove_defined(statement, inside, self.budget)
        certificate = certificate | {"holds": [holding.proof for holding in holds]}
        tight = [point for point in (found.get("equality"),) if point]
        if any(classical := [classical_proof(holding, tight, self.budget) for holding in holds]):
            certificate["classical"] = classical
        rules = {step["rule"] for holding in holds for step in steps_of(holding.proof)}
        provers = tuple(name for name in _METHODS if name in rules)
        verdict = self.shown({**certificate, "defined": defined}, message, provers=provers, **found)
        if verdict.evidence == "numeric":
            tried = values_tried(cases)
            caveat = f"Not proved: search found no exception{f' for {tried}' if tried else ''}."
            message = f"{caveat} By that search, {message[0].lower()}{message[1:]}"
            verdict = replace(verdict, message=message)
        if not defined and (inside is None or may_be_undefined(statement, inside, self.budget)):
            return replace(verdict, assumptions=(*verdict.assumptions, WHERE_DEFINED))
        return verdict

    def without_a_point(self) -> Verdict:
        statement = claims.for_any_constant(self.question)
        if not instances(statement):
            sizes = f"{MOST_UNKNOWNS} variables and {MOST_NODES:,} symbols"
            return self.undecided("too_large", f"Search needs a case with at most {sizes}.")
        if (empty := decide(*claims.empty(statement), [], self.budget)).proved:
            message = "No point satisfies the hypotheses with both sides defined."
            return self.shown({"reason": "empty_domain", "claim": empty.stored}, message)
        message = "No exact point of the domain was found. It may be empty."
        return self.undecided("no_point", message)

    def with_one_point(self) -> Verdict | None:
        """The verdict on a domain in which search sees a single point, and otherwise None."""
        domain = claims.domain_of(self.question)
        if (point := lone_point(domain, self.budget)) is None:
            return None
        alone = decide(*claims.only_at(domain, point), [point], self.budget)
        if alone.counterexample is not None:
            return None
        if alone.proved:
            return self.shown(
                {"reason": "single_point", "inside": point, "claim": alone.stored},
                f"The hypotheses hold only {at(point)}. One of them may have a typo.",
                witness=point,
            )
        integers = obligations.plain_at(domain, point).integers
        if any(h.op == "=" and free_variables(h) & integers for h in domain.hypotheses):
            return None  # Search seldom finds the whole solutions of an equation, however many.
        message = f"The hypotheses seem to hold only {at(point)}, but that is not proved."
        return self.undecided("one_point_found", message)

    def doubting(self, holds: Iterable[Holding], identity: bool = False) -> Verdict | None:
        """Undecided, if a claim rests on a search that could not be expected to refute it."""
        for holding in holds:
            if holding.suspicion:
                message = f"It could not be checked: {holding.suspicion}."
                return self.undecided("beyond_reach", message)
            if holding.proved or holding.claim is None:
                continue
            statement, relation = holding.claim
            doubt = doubt_about_identity(statement) if identity else None
            if doubt := doubt or doubt_about(statement, relation):
                message = f"Search found no exact exception, but that shows little: {doubt.why}."
                return self.undecided(doubt.reason, message)
        return None
