"""Verdicts on proof problems and relation items."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from curation.statement.model import OPTION_RELATIONS, Option
from curation.verification.checker.exact import ALLOWED_SIGNS
from curation.verification.checker.replay import POINT_SIGNS
from curation.verification.holding import settle
from curation.verification.instances import instances
from curation.verification.judging.common import Judge
from curation.verification.phrases import SYMBOLS, at, sides_at
from curation.verification.relations import Relation, find_relation
from curation.verification.verdict import Verdict


def judge_proof(judge: Judge) -> Verdict:
    statement, claim = judge.question.statement, str(judge.question.relation)
    found = find_relation(statement, judge.budget)
    if not found.points:
        return judge.without_a_point(statement)
    if refuted := _refuted(judge, found, claim, "The claim"):
        return refuted
    if found.option == "F":
        return judge.undecided("not_settled", "The sides compare both ways, and may meet between.")
    if found.option:
        return _confirmed(judge, found, "The claim holds. ")
    if (
        "=" in claim
        and claim != "!="
        and (weak := settle(statement, claim, [], judge.budget)).proved
    ):
        message = "The claim holds. Whether the sides are ever equal is not settled."
        return judge.shown_by(weak, "confirmed", "proved", message, **_fields(found))
    return _nearly_equal(judge, found)


def judge_relation(judge: Judge, given: Option | None) -> Verdict:
    found = find_relation(judge.question.statement, judge.budget)
    if not found.points:
        return judge.without_a_point(judge.question.statement)
    if (
        given
        and given != "F"
        and (refuted := _refuted(judge, found, OPTION_RELATIONS[given], f"({given})"))
    ):
        return refuted
    if found.option is None:
        return _nearly_equal(judge, found)
    if given in (None, found.option):
        return _confirmed(judge, found, "")
    if found.evidence == "numeric":
        message = f"The answer seems to be ({found.option}), not ({given}), but that is not proved."
        return judge.undecided("likely_other_answer", message)
    message = f"({given}) is not the strongest relation that holds. {_account(found)}"
    right = _confirmed(judge, found, "")
    return replace(right, verdict="wrong", reason="not_strongest", message=message)


def _refuted(judge: Judge, found: Relation, relation: str, subject: str) -> Verdict | None:
    # A point where the sides differ makes a plainer counterexample than one where they meet.
    for sign in sorted(found.points.keys() - ALLOWED_SIGNS[relation], key=abs, reverse=True):
        witness = found.points[sign]
        message = f"{subject} fails {sides_at(judge.question.statement, witness)}."
        fields = _fields(found)
        if found.option and found.evidence == "numeric":
            message += f" The strongest relation seems to be ({found.option})."
            fields["relation"] = None
        elif found.option and judge.question.kind == "relation":
            message += f" {_account(found)}"
        return judge.say(
            "wrong", "certificate", "counterexample", message, witness=witness, **fields
        )
    return None


def _nearly_equal(judge: Judge, found: Relation) -> Verdict:
    message = (
        "The sides come very close inside the domain, but no exact point of equality was found."
    )
    return judge.undecided("equality_not_settled", message, **_fields(found))


def _confirmed(judge: Judge, found: Relation, opening: str) -> Verdict:
    statement, fields = judge.question.statement, _fields(found)
    certificate = {key: value for key, value in fields.items() if value is not None}
    certificate["holds"] = [holding.proof for holding in found.holds]
    inside = next(iter(found.points.values()))
    message = opening + _account(found)
    return judge.certified(statement, inside, message, certificate, instances(statement), **fields)


def _fields(found: Relation) -> dict[str, Any]:
    return {"relation": found.option, **{n: found.points.get(s) for n, s in POINT_SIGNS.items()}}


def _account(found: Relation) -> str:
    if found.option is None or found.option == "F":
        above, below = at(found.points[1]), at(found.points[-1])
        return f"No relation holds, so (F): the left side is larger {above}, and smaller {below}."
    opening = (
        f"The strongest relation is ({found.option}) {SYMBOLS[OPTION_RELATIONS[found.option]]}"
    )
    if found.option in "AB":
        return f"{opening}, with equality {at(found.points[0])}."
    return f"{opening}: the sides are {'always' if found.option == 'C' else 'never'} equal."
