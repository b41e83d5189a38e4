"""The whole text of a proof: what is claimed, the idea, and the argument."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from curation.records.items import Finding
from curation.records.verdicts import Budget
from curation.solutions.writing.claims import Claim, sides_of
from curation.solutions.writing.display import chain, inline, listed, tex, with_sums_explained
from curation.solutions.writing.forms import factored, polynomial
from curation.solutions.writing.search import Argument, Search
from curation.statement import triangle
from curation.statement.expr import BINDERS, ZERO, Expr, free_variables, var, walk
from curation.statement.ground import size_parameters
from curation.statement.latex import RELATION_SIGNS
from curation.statement.model import OPTION_RELATIONS, Statement
from curation.verification.checker import obligations, openings
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.goal import Goal
from curation.verification.checker.proofs import malformed_is_rejected

_MOST_PROOFS, _CLAIMS = 3, 18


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
    if relation == "=":
        return _identity(statement)
    found: list[Argument] = []
    search = Search(allowance)
    for preface, claim in _openings(statement, relation, tight, proofs):
        with suppress(Rejected), malformed_is_rejected():
            arguments = search.arguments(claim)
            found += [replace(a, paragraphs=(*preface, *a.paragraphs)) for a in arguments]
    distinct: dict[frozenset[str], Argument] = {}
    for argument in sorted(found, key=lambda argument: argument.cost):
        distinct.setdefault(argument.essence, argument)
    best = list(distinct.values())[:_MOST_PROOFS]
    return tuple(a for a in best if a.length <= max(2 * best[0].length, 1000))


def _identity(statement: Statement) -> tuple[Argument, ...]:
    hypotheses, gap = openings.spelled(statement, ">=")
    algebra = Goal(hypotheses, gap).algebra
    _, left = openings.spelled(replace(statement, right=ZERO), ">=")
    if algebra.ratio(gap).top.is_zero():
        ratio = algebra.ratio(left)
        value = (
            polynomial(algebra, ratio.top) if ratio.bottom.is_one() else factored(algebra, ratio)
        )
        sides = [
            chain(side, "=", value)
            for side in (statement.left, statement.right)
            if tex(side) != tex(value)
        ]
        return (
            Argument(
                ("simplify both sides",),
                (f"We have{'Likewise,'.join(sides)}So the two sides are equal.",),
            ),
        )
    for h in (h for h in hypotheses if h.op == "="):
        condition = algebra.ratio(h.args[0] - h.args[1]).top
        factor = algebra.quotient(algebra.ratio(gap).top, algebra.ratio(gap).bottom * condition)
        if (algebra.ratio(gap).top % condition).is_zero():
            zero = polynomial(algebra, condition)
            shown = chain(
                statement.left - statement.right,
                "=",
                factored(algebra, factor) * zero,
                "=",
                ZERO,
                end=",",
            )
            return (
                Argument(
                    ("factorise the difference of the sides",),
                    (f"We have{shown}because {inline(h)}.",),
                ),
            )
    return ()


def _openings(
    statement: Statement, relation: str, tight: tuple[tuple[str, Expr], ...], proofs: str
) -> Iterator[tuple[tuple[str, ...], Claim]]:
    """The first claim, with each of the certificate's proofs, and the words that lead to it."""
    general = openings.general_goal(statement, relation)
    letters = [d.name for d in statement.definitions] + [s.name for s in statement.sequences]
    known = triangle.spell_out(statement.triangle)[2] if statement.triangle else {}
    taken = (
        general.variables
        | {*letters, *known}
        | {n.name for n in walk(general.target) if n.op in BINDERS}
    )
    larger, smaller, preface = statement.left, statement.right, tuple[str, ...]()
    if mentioned := free_variables(larger - smaller) & {
        *known,
        *(d.name for d in statement.definitions),
    }:
        larger, smaller = sides_of(general.target)
        recalled = {name: value for name, value in known.items() if name in mentioned}
        require(all(n.op != "arccos" for v in recalled.values() for n in walk(v)), "it has angles")
        start = "".join(f"In any triangle,{chain(var(n), '=', v)}" for n, v in recalled.items())
        sign = RELATION_SIGNS[relation]
        preface = (f"{start}Substituting, it suffices to show that{chain(larger, sign, smaller)}",)
    steps = json.loads(_renamed(proofs, taken))
    for step in steps[:1]:
        if step["rule"] == "general":
            yield (
                preface,
                Claim(general, larger, smaller, taken, ("retold",), tight, step["then"][0]),
            )
    if not size_parameters(statement):
        goal = obligations.goal_for(obligations.plain_at(statement, {}), relation)
        own = next((s for s in steps[::-1] if s["rule"] not in ("general", "termwise")), None)
        if own and own["rule"] == "whole":
            whole = obligations.with_whole_steps(obligations.plain_at(statement, {}))
            goal, own = obligations.goal_for(whole, relation), own["then"][0]
        bars = [h for h in goal.hypotheses if h.op in ("<", "<=") and h.args[0].op == "abs"]
        if bars:  # |x| < c says that -c < x < c, and the certificate has no use for that.
            ends = (
                h.with_args((x, h.args[1]))
                for h in bars
                for x in (h.args[0].args[0], -h.args[0].args[0])
            )
            goal, own = goal.assuming(*ends), None
        yield preface, Claim(goal, larger, smaller, taken, (), tight, own)


def _renamed(proofs: str, taken: frozenset[str]) -> str:
    """With letters for the names that the provers make up."""
    spare = (x for x in "tuvwsxyzpqrSTUVW" if x not in taken and f'"{x}"' not in proofs)
    made_up = dict.fromkeys(re.findall(r'"((?:new|u|t)\d+)"', proofs))
    letters = dict(zip((name for name in made_up if name not in taken), spare, strict=False))
    return re.sub(r'"(\w+)"', lambda found: f'"{letters.get(found[1], found[1])}"', proofs)


def _text(shown: str, argument: Argument) -> str:
    idea = f"The idea is to {listed(argument.ideas)}." if argument.ideas else ""
    paragraphs = (f"We will show that{shown}{idea}", *argument.paragraphs)
    return with_sums_explained("\n\n".join(paragraph.strip() for paragraph in paragraphs))
