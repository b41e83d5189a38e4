"""The whole text of a proof: what is claimed, the idea, and the argument."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from curation.records.items import Finding
from curation.records.verdicts import Budget
from curation.solutions.writing.claims import Claim
from curation.solutions.writing.display import chain, listed
from curation.solutions.writing.search import Argument, Search
from curation.statement.expr import Expr
from curation.statement.latex import RELATION_SIGNS
from curation.statement.model import OPTION_RELATIONS, Statement
from curation.verification.checker import obligations
from curation.verification.checker.errors import Rejected
from curation.verification.checker.proofs import malformed_is_rejected

_MOST_PROOFS, _CLAIMS = 3, 24


def written_proofs(finding: Finding, budget: Budget) -> tuple[str, ...]:
    """Different proofs of what the verdict says holds, best first. None if all are too long."""
    verdict = finding.verdict
    if verdict.verdict != "confirmed" or verdict.evidence == "numeric" or not verdict.certificate:
        return ()
    with suppress(Rejected), malformed_is_rejected():
        return _proofs(finding, round(_CLAIMS * budget.effort))
    return ()


def _proofs(finding: Finding, allowance: int) -> tuple[str, ...]:
    question, verdict, certificate = (
        finding.question,
        finding.verdict,
        finding.verdict.certificate or {},
    )
    statement, relation = question.statement, str(question.relation)
    if question.constant and verdict.constant:
        statement = obligations.with_values(statement, {question.constant: verdict.constant})
    elif verdict.relation == "F":
        return ()
    elif verdict.relation:
        relation = OPTION_RELATIONS[verdict.relation]
    shown = chain(statement.left, RELATION_SIGNS[relation], statement.right)
    if "<" in relation:  # The argument never speaks of left and right, so both orders share it.
        statement = replace(statement, left=statement.right, right=statement.left)
    tight = tuple((verdict.equality or {}).items())
    proofs = json.dumps(
        [p for k in ("classical", "holds") for p in certificate.get(k, ())[:1] if p]
    )
    arguments = _arguments(statement, relation.replace("<", ">"), tight, proofs, allowance)
    return tuple(_text(shown, argument) for argument in arguments)


@lru_cache(maxsize=128)
def _arguments(
    statement: Statement,
    relation: str,
    tight: tuple[tuple[str, Expr], ...],
    proofs: str,
    allowance: int,
) -> tuple[Argument, ...]:
    if relation == "=" or statement.definitions or statement.triangle:
        return ()
    goal = obligations.goal_for(obligations.plain_at(statement, {}), relation)
    claim = Claim(goal, statement.left, statement.right, goal.variables, (), tight)
    return tuple(Search(allowance).arguments(claim)[:1])


def _text(shown: str, argument: Argument) -> str:
    idea = f"The idea is to {listed(argument.ideas)}." if argument.ideas else ""
    paragraphs = (f"We will show that{shown}{idea}", *argument.paragraphs)
    return "\n\n".join(paragraph.strip() for paragraph in paragraphs)
