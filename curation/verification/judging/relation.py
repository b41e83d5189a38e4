"""Verdicts on proof problems and relation items."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from curation.records.verdicts import Verdict
from curation.statement.model import OPTION_RELATIONS, Option
from curation.verification.checker.answers import POINT_SIGNS
from curation.verification.checker.exact import ALLOWED_SIGNS
from curation.verification.judging.common import Judge
from curation.verification.judging.strongest_relation import Relation, find_relation
from curation.verification.judging.validity import decide
from curation.verification.messages import SYMBOLS, at, sides_at
from curation.verification.search.instances import instances


def judge_proof(judge: Judge) -> Verdict:
    statement, claim = judge.question.statement, str(judge.question.relation)
    found = find_relation(statement, judge.budget)
    if not found.points:
        return judge.without_a_point()
    if refuted := _refuted(judge, found, claim, None):
        return refuted
    if found.option == "F":
        return judge.undecided("not_settled", "The sides compare both ways, and may meet between.")
    doubted = _doubted(judge, found) if found.option else _nearly_equal(judge, found)
    if doubted is None:
        return _confirmed(judge, found, "The claim holds. ")
    if claim in ("<=", ">=") and (weak := decide(statement, claim, [], judge.budget)).proved:
        inside = next(iter(found.points.values()))
        return judge.shown(
            {"reason": "proved", "inside": inside, "claim": weak.stored},
            "The claim holds. Whether the sides are ever equal is not settled.",
            **_fields(found) | {"relation": None},
        )
    return doubted


def judge_relation(judge: Judge, given: Option | None) -> Verdict:
    found = find_relation(judge.question.statement, judge.budget)
    if not found.points:
        return judge.without_a_point()
    if (
        given
        and given != "F"
        and (refuted := _refuted(judge, found, OPTION_RELATIONS[given], given))
    ):
        return refuted
    if found.option is None:
        return _nearly_equal(judge, found)
    if doubted := _doubted(judge, found):
        return doubted
    if given in (None, found.option):
        return _confirmed(judge, found, "")
    if not found.proved:
        message = f"The answer seems to be ({found.option}), not ({given}), but that is not proved."
        return judge.undecided("likely_other_answer", message)
    right = _confirmed(judge, found, "")
    wrong = judge.shown(
        {**(right.certificate or {}), "reason": "not_strongest", "answer": given},
        f"({given}) is not the strongest relation that holds. {_account(found)}",
        **_fields(found),
    )
    return replace(wrong, assumptions=right.assumptions, provers=right.provers)


def _refuted(judge: Judge, found: Relation, relation: str, given: Option | None) -> Verdict | None:
    subject = f"({given})" if given else "The claim"
    # A point where the sides differ makes a plainer counterexample than one where they meet.
    for sign in sorted(found.points.keys() - ALLOWED_SIGNS[relation], key=abs, reverse=True):
        witness = found.points[sign]
        message = f"{subject} fails {sides_at(judge.question.statement, witness)}."
        fields = _fields(found)
        if found.option and not found.proved:
            message += f" The strongest relation seems to be ({found.option})."
            fields["relation"] = None
        elif found.option and judge.question.kind == "relation":
            message += f" {_account(found)}"
        certificate = {"reason": "counterexample", "answer": given, "witness": witness}
        return judge.shown(certificate, message, witness=witness, **fields)
    return None


def _doubted(judge: Judge, found: Relation) -> Verdict | None:
    return judge.doubting(found.holds, identity=found.option == "C")


def _nearly_equal(judge: Judge, found: Relation) -> Verdict:
    message = (
        "The sides come very close inside the domain, but no exact point of equality was found."
    )
    return judge.undecided("equality_not_settled", message, **_fields(found))


def _confirmed(judge: Judge, found: Relation, opening: str) -> Verdict:
    statement, fields = judge.question.statement, _fields(found)
    certificate = {key: value for key, value in fields.items() if value is not None}
    inside = next(iter(found.points.values()))
    message = opening + _account(found)
    return judge.certified(
        statement, inside, message, certificate, found.holds, instances(statement), **fields
    )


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
