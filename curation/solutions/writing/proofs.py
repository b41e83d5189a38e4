"""The whole text of a proof: what is claimed, the idea, and the argument."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from curation.records.items import Finding
from curation.records.verdicts import Budget, Point
from curation.solutions.writing.beginnings import Beginning
from curation.solutions.writing.claims import sides_of
from curation.solutions.writing.display import (
    GEQ,
    chain,
    cleaned,
    inline,
    listed,
    with_sums_explained,
)
from curation.solutions.writing.identities import identity
from curation.solutions.writing.search import ROUTINE, Argument, Search
from curation.statement.codec import expr_from_json
from curation.statement.expr import compare
from curation.statement.latex import RELATION_SIGNS
from curation.statement.model import OPTION_RELATIONS, Statement
from curation.verification.checker import obligations, openings
from curation.verification.checker.algebra import is_number
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.exact import constant_sign
from curation.verification.checker.goal import Step
from curation.verification.checker.proofs import malformed_is_rejected

_MOST_PROOFS = 3
_PURPOSES = {
    "clear the denominators": ", which leaves an inequality between polynomials",
    "expand": " both sides, so that like terms cancel",
    "make the inequality homogeneous": ", so that the condition is no longer needed",
    "square both sides": ", to get rid of roots",
    "cube both sides": ", to get rid of roots",
    "eliminate": " by the condition",
    "estimate each term on its own": ", by bounds that are easy to add up",
    "bound each term by its tangent line": " at the point of equality, and add up",
    "use Ravi's substitution": ", which frees the variables from the triangle inequality",
    "order the variables": " and expand in their differences, whose signs are then known",
    "pass to the elementary symmetric polynomials": ", between which there are well-known bounds",
}
# How many claims the search may look at, for each way to begin.
_CLAIMS = 14


def written_proofs(finding: Finding, budget: Budget) -> tuple[str, ...]:
    """Different proofs of what the verdict says holds, best first. None that is hard to follow."""
    question, verdict = finding.question, finding.verdict
    proved = verdict.verdict == "confirmed" and verdict.evidence != "numeric"
    if not proved or not verdict.certificate or verdict.relation == "F":
        return ()
    with suppress(Rejected), malformed_is_rejected():
        statement, relation = question.statement, str(question.relation)
        if question.constant and verdict.constant:
            statement = obligations.with_values(statement, {question.constant: verdict.constant})
        elif verdict.relation:
            relation = OPTION_RELATIONS[verdict.relation]
        shown = chain(statement.left, RELATION_SIGNS[relation], statement.right)
        if relation == "=":
            return tuple(_text(shown, argument) for argument in identity(statement))
        if "<" in relation:  # An argument never speaks of left and right, so both orders share it.
            statement = replace(statement, left=statement.right, right=statement.left)
        proofs = [
            p for key in ("classical", "holds") for p in verdict.certificate.get(key, ()) if p
        ]
        allowance = round(_CLAIMS * budget.effort)
        beginning = _beginning(statement, relation.replace("<", ">"), verdict.equality)
        arguments = _loosened(beginning, proofs, verdict.above or verdict.below, allowance)
        return tuple(_text(shown, a) for a in arguments or _arguments(beginning, proofs, allowance))
    return ()


def _beginning(statement: Statement, relation: str, tight: Point | None) -> Beginning:
    statement = replace(statement, left=cleaned(statement.left), right=cleaned(statement.right))
    return Beginning(statement, relation, tuple((tight or {}).items()), repr(statement))


def _arguments(beginning: Beginning, proofs: list[Step], allowance: int) -> list[Argument]:
    found = [*_searched(beginning, "", allowance)]
    for proof in proofs[:2]:
        if proof["rule"] == "general" or not found:
            found += _searched(beginning, json.dumps(proof), allowance)
    distinct: dict[frozenset[str], Argument] = {}
    for argument in sorted(found, key=lambda argument: argument.cost):
        distinct.setdefault(argument.essence, argument)
    best = list(distinct.values())[:_MOST_PROOFS]
    return [argument for argument in best if argument.cost <= max(2 * best[0].cost, 1000)]


@lru_cache(maxsize=256)  # the items of one problem share their claim
def _searched(beginning: Beginning, proof: str, allowance: int) -> tuple[Argument, ...]:
    """From the certificate's proof, if one is given."""
    with suppress(Rejected), malformed_is_rejected():
        preface, search = beginning.preface(), Search(allowance)
        found = (
            search.retold(beginning.certified(proof))
            if proof
            else search.arguments(beginning.plain())
        )
        return tuple(replace(a, paragraphs=(*preface, *a.paragraphs)) for a in found)
    return ()


def _loosened(
    beginning: Beginning, proofs: list[Step], tight: Point | None, allowance: int
) -> list[Argument]:
    """A strict claim whose certificate adds some room to a weak one, which is proved first."""
    step: Step = proofs[-1] if proofs else {"rule": ""}
    statement = beginning.statement
    if step["rule"] == "margin" and (inner := step["then"][1])["rule"] == "parts":
        known, own = inner["parts"][0], inner["then"][0]
    elif step["rule"] == "general" and (inner := step["then"][0]).get("name") == "comparison":
        known, own = inner["larger"], {"rule": "general", "then": inner["then"][:1]}
    else:
        return []
    larger, smaller = map(cleaned, sides_of(expr_from_json(known)))
    written = sides_of(openings.spelled(statement, ">")[1])
    algebra = openings.general_goal(statement, ">").algebra
    if beginning.relation != ">":
        return []
    if algebra.ratio(written[0] - larger).top.is_zero():
        weak, room = replace(statement, right=smaller), replace(statement, left=smaller)
    elif algebra.ratio(written[1] - smaller).top.is_zero():
        weak, room = replace(statement, left=larger), replace(statement, right=larger)
    else:
        return []
    start = f"We first prove the sharper inequality{chain(weak.left, GEQ, weak.right)}"
    if not is_number(room.left - room.right):
        wider = _arguments(
            _beginning(room, ">", None),
            [{"rule": "general", "then": [{"rule": "evident"}]}],
            allowance,
        )
        if not wider:
            return []
        end = (f"It remains to show that{chain(room.left, '>', room.right)}", *wider[0].paragraphs)
    else:
        require(constant_sign(room.left - room.right) > 0, "there is no room")
        end = (
            f"Since {inline(compare(room.left, '>', room.right))}, the strict inequality follows.",
        )
    arguments = _arguments(_beginning(weak, ">=", tight), [own] if own else [], allowance)
    return [replace(a, paragraphs=(start, *a.paragraphs, *end)) for a in arguments]


def _text(shown: str, argument: Argument) -> str:
    paragraphs = (f"We will show that{shown}{_idea(argument.ideas)}", *argument.paragraphs)
    return with_sums_explained("\n\n".join(paragraph.strip() for paragraph in paragraphs))


def _idea(ideas: tuple[str, ...]) -> str:
    """The step that the proof turns on, with what it is for, and what settles the rest."""
    applied = [idea.removeprefix("apply ") for idea in ideas if idea.startswith("apply ")]
    theorems = listed([*dict.fromkeys(t for a in applied for t in re.split(", | and ", a))] or [""])
    steps = [idea for idea in ideas if not idea.startswith(("apply ", "write the difference"))]
    if not steps or ideas[0].startswith("apply "):
        whole = f"apply {theorems}" if theorems else "".join(ideas[:1])
        return f"The idea is to {whole}." if whole else ""
    key = next((step for step in steps if not step.startswith(ROUTINE)), steps[0])
    end = ""
    if theorems:
        end = f" The rest follows from {theorems}."
    elif ideas[-1].endswith("with squares"):
        end = " The rest comes down to squares being non-negative."
    return f"The idea is to {key}{_PURPOSES.get(key.split(' $')[0], '')}.{end}"
