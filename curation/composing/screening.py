"""A proposal is judged by its text alone, like anyone's problem. This runs inside a worker."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from curation.composing.proposals import Proposal
from curation.deriving.placement import candidates
from curation.deriving.study import study
from curation.families.keys import family_keys
from curation.families.relatives import relative_keys
from curation.items.difficulty import difficulty_of
from curation.items.shortcuts import shortcuts
from curation.reading import Unreadable, read
from curation.records.items import Finding, Reading
from curation.records.problems import Place, Problem
from curation.records.verdicts import Budget, Verdict
from curation.solutions.steps import false_steps
from curation.statement.expr import WEAK
from curation.statement.latex import latex
from curation.statement.model import Question
from curation.verification.checker.lengths import classical_length, steps_of

# Why a proposal is thrown away.
Fault = Literal[
    "unreadable",
    "shortcut",
    "not_certified",
    "not_sharp",
    "short_proof",
    "false_step",
    "no_solution",
    "untidy",
]
# Half of a build's, so that what passes here does not sit at the edge of what a build proves.
BUDGET = Budget(0.5)
LEAST_STEPS = 3
_CERTIFIED = ("confirmed", "certificate")


@dataclass(frozen=True)
class Screened:
    proposal: Proposal
    # The best constant, as the verifier spells it.
    constant: str
    # Of the shortest proof that is known: the construction's, or a classical one of the verifier's.
    steps: int
    theorems: int
    # Of its family, and of its relatives.
    keys: frozenset[str]
    relatives: frozenset[str]


def screen(proposal: Proposal) -> Screened | Fault:
    try:
        (question,) = read(proposal.problem)
    except Unreadable:
        return "unreadable"
    reading = Reading(Problem("proposal", Place("proposal", 1), proposal.problem), (question,))
    ((part,),) = (one.parts for one in study([reading], lambda _: None, BUDGET, False))
    findings = (part.claim, part.relation, part.bound)
    if not all(f and (f.verdict.verdict, f.verdict.evidence) == _CERTIFIED for f in findings):
        return "not_certified"
    assert part.bound and part.bound.verdict.constant and part.claim.verdict.certificate
    if part.loose_constant:
        return "not_sharp"
    if (difficulty := difficulty_of(part)).shortcuts:
        return "shortcut"
    certificate = part.claim.verdict.certificate
    proofs = (*certificate.get("holds", ()), *certificate.get("classical", ()))
    proof = min(
        filter(classical_length, proofs), key=lambda p: classical_length(p) or 0, default=None
    )
    steps = classical_length(proof)
    theorems = {s["name"] for s in steps_of(proof) if s["rule"] == "theorem"}
    skips_the_route = steps is not None and steps < max(len(proposal.moves), LEAST_STEPS)
    if (skips_the_route or difficulty.level != "hard") and not proposal.may_be_short:
        return "short_proof"
    if any(false_steps(proposal.solution, proposal.problem)):
        return "false_step"
    named = {move.theorem for move in proposal.moves if move.theorem}
    if steps is None or (proposal.varies is None and len(proposal.moves) <= steps):
        steps, theorems = len(proposal.moves), named
    constant, keys = latex(part.bound.verdict.constant), frozenset(family_keys(question))
    return Screened(
        proposal, constant, steps, len(theorems), keys, frozenset(relative_keys(question))
    )


def is_guessed(question: Question) -> bool:
    """Taking the proposal's own constant for the best, which costs far less than to verify it."""
    place = next(candidates(question, WEAK[question.relation or ">="]), None)
    if place is None or place.original is None:
        return False
    claimed = Verdict("undecided", None, "claimed", "", constant=place.original)
    return bool(shortcuts(Finding(place.question, claimed)))
