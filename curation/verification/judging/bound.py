"""Verdicts on bound items and "find the minimum" problems."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain
from typing import Any

from curation.statement.expr import ONE, WEAK, ZERO, Expr, free_variables, number, substitute, walk
from curation.statement.model import Question, Statement
from curation.verification.bounds import (
    Best,
    better_never_harms,
    compare_constants,
    find_best,
    holds_from,
    is_linear,
    settled,
    value_of,
)
from curation.verification.checker import obligations
from curation.verification.checker.exact import ALLOWED_SIGNS
from curation.verification.holding import counterexamples, has_a_point, settle
from curation.verification.instances import Instance, without_conditions_on
from curation.verification.judging.common import Judge
from curation.verification.phrases import at, describe, sides_at
from curation.verification.search.constants import tidy
from curation.verification.search.program import to_float
from curation.verification.verdict import PATH_PARAMETER, Point, Verdict


def judge_bound(judge: Judge, given: Expr | None) -> Verdict:
    question = judge.question
    if given is not None:
        moving = sorted(free_variables(given) - obligations.given_names(question.statement))
        moving += [node.name for node in walk(given) if node.op == "entry"]
        if moving:
            message = f"The answer depends on {moving[0]}, which the problem does not fix."
            return judge.say("ill_posed", "certificate", "not_a_constant", message)

    best = find_best(question, given, judge.budget)
    if not best.samples and not has_a_point(anywhere := _open_to_any(question, ONE)):
        return judge.without_a_point(anywhere)
    if unique := _no_best(judge, best):
        return unique
    if best.constant is not None and (given is None or _agrees(best, given)):
        return _confirmed(judge, best, best.constant)
    if given is not None and (
        wrong := _fails(judge, best, given) or _not_sharp(judge, best, given)
    ):
        return wrong
    if best.samples:
        reason = "likely_other_answer" if best.constant else "no_closed_form"
        return judge.undecided(reason, _likely(judge, best))
    return judge.undecided("not_settled", "Search found no point where a better constant fails.")


def _open_to_any(question: Question, constant: Expr) -> Statement:
    """The statement at this constant, whether or not a hypothesis allows the value."""
    name = str(question.constant)
    return obligations.with_values(
        without_conditions_on(question.statement, name), {name: constant}
    )


def _agrees(best: Best, given: Expr) -> bool:
    constant = best.constant or ZERO
    return all(compare_constants(given, constant, values) == 0 for values, _ in best.samples)


def _no_best(judge: Judge, best: Best) -> Verdict | None:
    """The ways in which a bound can have no answer at all."""
    question, name = judge.question, judge.question.constant
    for _, threshold in best.samples:
        if threshold.unbounded and threshold.point is not None:
            message = f"No constant works: each one fails {at(threshold.point)}."
            witness = next(_failing_points(judge, best, ZERO), None)
            return judge.say(
                "ill_posed",
                "certificate",
                "unbounded",
                message,
                limit=threshold.point,
                witness=witness,
            )
    better = "larger" if question.sense == "largest" else "smaller"
    if not best.samples and (harmless := better_never_harms(question, judge.budget)).proved:
        message = f"There is no {question.sense} {name}: if one works, every {better} one does."
        return judge.shown_by(harmless, "ill_posed", "no_extremum", message)
    if best.beyond is not None:
        value = describe(best.beyond)
        if (endless := holds_from(question, best.beyond, judge.budget)).proved:
            message = f"There is no {question.sense} {name}: {value} and every {better} value work."
            return judge.shown_by(endless, "ill_posed", "no_extremum", message)
        message = f"{name} = {value} seems to work, although some values before it fail."
        return judge.undecided("not_settled", message)
    if best.constant is None or best.last.point is None:
        return None

    value, weak, where = describe(best.constant), WEAK[str(question.relation)], at(best.last.point)
    if question.kind == "extremum" and best.last.moving:
        strict = settle(settled(question, best.constant), weak[0], [], judge.budget)
        if strict.proved:
            message = f"The value {value} is approached {where}, but never attained."
            return judge.shown_by(
                strict, "ill_posed", "not_attained", message, limit=best.last.point
            )
        return judge.undecided(
            "not_settled",
            f"The value {value} is approached {where}, but seems never to be attained.",
        )
    if question.relation != weak and not best.last.moving:
        message = (
            f"The inequality is strict, but with {name} = {value} the sides are equal {where}."
        )
        if best.holds.proved and (is_linear(question, best) or best.sharp):
            message += f" So there is no {question.sense} {name}."
            return judge.shown_by(
                best.holds, "ill_posed", "attained", message, witness=best.last.point
            )
        return judge.undecided(
            "not_settled", f"{message} There seems to be no {question.sense} {name}."
        )
    return None


def _confirmed(judge: Judge, best: Best, constant: Expr) -> Verdict:
    question, statement, holds = judge.question, settled(judge.question, constant), best.holds
    if question.relation not in WEAK.values():
        holds = settle(statement, str(question.relation), [], judge.budget)
        if holds.counterexample is not None:
            return judge.undecided(
                "not_settled", f"The sides are equal {at(holds.counterexample)}."
            )
    fields = _fields(best)
    certificate = {key: value for key, value in fields.items() if key != "value"}
    certificate |= {"holds": [holds.proof], "sharp": best.sharp}
    inside = next(_along(best), None)
    return judge.certified(
        statement, inside, _account(judge, best), certificate, best.cases, **fields
    )


def _fields(best: Best) -> dict[str, Any]:
    where = "limit" if best.last.moving else "equality"
    return {"constant": best.constant, "value": value_of(best.constant), where: best.last.point}


def _account(judge: Judge, best: Best) -> str:
    question, point = judge.question, best.last.point or {}
    tight = "approached" if best.last.moving else "with equality"
    value = describe(best.constant or ZERO)
    if question.kind == "extremum":
        extreme = "minimum" if question.sense == "largest" else "maximum"
        return f"The {extreme} is {value}, attained {at(point)}."
    return f"The {question.sense} {question.constant} is {value}, {tight} {at(point)}."


def _likely(judge: Judge, best: Best) -> str:
    wanted = f"{judge.question.sense} {judge.question.constant}"
    if best.constant is not None:
        return f"The {wanted} seems to be {describe(best.constant)}, but that is not proved."
    figures = []
    for values, threshold in best.samples[:4]:
        rough = f"about {_direction(judge) * threshold.height:.6g}"
        figure = describe(threshold.constant) if threshold.constant else rough
        figures.append(f"{figure} {at(values)}" if values else figure)
    return f"No exact {wanted} was found. Search suggests {'; '.join(figures)}."


def _direction(judge: Judge) -> int:
    return 1 if judge.question.sense == "largest" else -1


def _along(best: Best) -> Iterator[Point]:
    """The tight points, and points ever further along the paths."""
    for _, threshold in best.samples[::-1]:
        for digits in (1, 2, 3, 5, 8, 16, 40) if threshold.moving else (0,):
            small = {PATH_PARAMETER: number(Fraction(1, 10**digits))}
            if threshold.point is not None:
                yield {
                    name: tidy(substitute(value, small)) for name, value in threshold.point.items()
                }


def _failing_points(judge: Judge, best: Best, constant: Expr) -> Iterator[Point]:
    question = judge.question
    statement = _open_to_any(question, constant)
    allowed = ALLOWED_SIGNS[str(question.relation)]
    known = (
        p for p, sign in Instance(statement, {}).checked(_along(best), 30) if sign not in allowed
    )
    found = counterexamples(statement, str(question.relation))
    return chain(found, known) if best.samples and best.last.moving else chain(known, found)


def _found(best: Best) -> dict[str, Any]:
    return _fields(best) if best.constant is not None else {}


def _fails(judge: Judge, best: Best, given: Expr) -> Verdict | None:
    if (witness := next(_failing_points(judge, best, given), None)) is None:
        return None
    statement = _open_to_any(judge.question, given)
    message = f"{judge.question.constant} = {describe(given)} fails {sides_at(statement, witness)}."
    if best.constant is not None and best.holds.proved:
        message += f" {_account(judge, best)}"
    elif best.samples:
        message += f" {_likely(judge, best)}"
    return judge.say(
        "wrong", "certificate", "counterexample", message, witness=witness, **_found(best)
    )


def _not_sharp(judge: Judge, best: Best, given: Expr) -> Verdict | None:
    """A better constant that provably holds: the best one, or a simple one on the way to it."""
    question = judge.question
    varies = best.constant is None or free_variables(best.constant)
    if obligations.given_names(question.statement) and varies and not free_variables(given):
        return None  # It may be meant as the best for all values of the parameter together.
    opening = f"{question.constant} = {describe(given)} is not the {question.sense}."
    tries = 2  # each can cost a whole search for a proof
    for values, threshold in best.samples:
        proved = best.constant if best.holds.proved and question.relation in WEAK.values() else None
        if proved and compare_constants(proved, given, values) == _direction(judge):
            fields = _fields(best) | {"witness": None if threshold.moving else threshold.point}
            message = f"{opening} {_account(judge, best)}"
            return judge.shown_by(best.holds, "wrong", "not_sharp", message, **fields)
        better = _simple_improvement(judge, substitute(given, values), threshold.height)
        if better and (tries := tries - 1) >= 0:
            statement = obligations.with_values(settled(question, better), values)
            holds = settle(statement, str(question.relation), [], judge.budget)
            # With a value that a hypothesis forbids, it would hold for want of any point.
            if holds.proved and has_a_point(statement):
                works = f"{describe(better)} also works{f' {at(values)}' if values else ''}."
                message = f"{opening} {works} {_likely(judge, best)}"
                return judge.shown_by(holds, "wrong", "not_sharp", message, **_found(best))
    return None


def _simple_improvement(judge: Judge, given: Expr, height: float) -> Expr | None:
    start, end = to_float(given), _direction(judge) * height
    if not (end - start) * _direction(judge) > 1e-9 * (1 + abs(start)):
        return None
    rounded = (Fraction(0.7 * start + 0.3 * end).limit_denominator(10**k) for k in range(14))
    better = number(next(x for x in rounded if 0.01 < (x - start) / (end - start) < 0.7))
    return better if compare_constants(better, given, {}) == _direction(judge) else None
