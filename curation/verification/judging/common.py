"""What verdicts of every kind share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from curation.statement.codec import to_json
from curation.statement.model import Question, Statement
from curation.statement.prose import WHERE_DEFINED
from curation.verification.checker import obligations
from curation.verification.checker.replay import VERSION, recheck
from curation.verification.holding import Holding, may_be_undefined, prove_defined
from curation.verification.instances import (
    MOST_NODES,
    MOST_UNKNOWNS,
    Instance,
    instances,
    values_tried,
)
from curation.verification.relations import domain_is_empty
from curation.verification.verdict import Budget, Evidence, Outcome, Point, Verdict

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
    "z3",
)


@dataclass(frozen=True)
class Judge:
    question: Question
    budget: Budget

    def say(
        self, outcome: Outcome, evidence: Evidence | None, reason: str, message: str, **found: Any
    ) -> Verdict:
        assumptions = self.question.assumptions
        if self.question.constant and obligations.assumed_positive(self.question):
            assumptions += (f"The constant {self.question.constant} is taken to be positive.",)
        return Verdict(outcome, evidence, reason, message, assumptions=assumptions, **found)

    def undecided(self, reason: str, message: str, **found: Any) -> Verdict:
        return self.say("undecided", None, reason, message, **found)

    def shown_by(
        self, holding: Holding, outcome: Outcome, reason: str, message: str, **found: Any
    ) -> Verdict:
        """A verdict that rests on one proved claim."""
        return self.say(
            outcome, holding.evidence, reason, message, certificate=holding.certificate, **found
        )

    def certified(
        self,
        statement: Statement,
        inside: Point | None,
        message: str,
        certificate: dict[str, Any],
        cases: Iterable[Instance],
        **found: Any,
    ) -> Verdict:
        """A confirmation. Its evidence is whatever the checker makes of the certificate."""
        defined = None if inside is None else prove_defined(statement, inside, self.budget)
        certificate = {"version": VERSION, **to_json(certificate), "defined": defined}
        evidence = recheck(self.question, certificate).evidence
        if evidence == "numeric":
            tried = values_tried(cases)
            caveat = f"Not proved: search found no exception{f' for {tried}' if tried else ''}."
            message = f"{caveat} By that search, {message[0].lower()}{message[1:]}"
        rules = set(_rules(certificate["holds"]))
        verdict = self.say(
            "confirmed",
            evidence,
            "not_refuted" if evidence == "numeric" else "proved",
            message,
            certificate=certificate,
            provers=tuple(name for name in _METHODS if name in rules),
            **found,
        )
        if not defined and (inside is None or may_be_undefined(statement, inside, self.budget)):
            return replace(verdict, assumptions=(*verdict.assumptions, WHERE_DEFINED))
        return verdict

    def without_a_point(self, statement: Statement) -> Verdict:
        if not instances(statement):
            sizes = f"{MOST_UNKNOWNS} variables and {MOST_NODES:,} symbols"
            return self.undecided("too_large", f"Search needs a case with at most {sizes}.")
        if (empty := domain_is_empty(statement, self.budget)).proved:
            message = "No point satisfies the hypotheses with both sides defined."
            return self.shown_by(empty, "ill_posed", "empty_domain", message)
        message = "No exact point of the domain was found. It may be empty."
        return self.undecided("no_point", message)


def _rules(proofs: Iterable[Any]) -> Iterator[str]:
    for proof in filter(None, proofs):
        yield proof["rule"]
        yield from _rules(proof.get("then", ()))
