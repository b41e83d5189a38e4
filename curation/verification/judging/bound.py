"""Verdicts on bound items and "find the minimum" problems."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from typing import Any

from curation.records.verdicts import PATH_PARAMETER, Point, Verdict
from curation.statement.expr import ONE, WEAK, ZERO, Expr, free_variables, number, substitute
from curation.verification.checker import claims, obligations
from curation.verification.checker.errors import Rejected
from curation.verification.checker.exact import ALLOWED_SIGNS
from curation.verification.judging.best_constant import (
    Best,
    compare_constants,
    find_best,
    is_linear,
    value_of,
    with_constant,
)
from curation.verification.judging.common import Judge
from curation.verification.judging.growth import find_growth
from curation.verification.judging.validity import Holding, a_point, counterexamples, decide
from curation.verification.messages import at, describe, sides_at
from curation.verification.search.constants import tidy
from curation.verification.search.instances import Instance
from curation.verification.search.program import to_float


def judge_bound(judge: Judge, given: Expr | None) -> Verdict:
    question = judge.question
    if given is not None and (moving := claims.unfixed_names(question, given)):
        message = f"The answer depends on {moving[0]}, which the problem does not fix."
        return judge.shown({"reason": "not_a_constant", "answer": given}, message)

    best = find_best(question, given, judge.budget)
    if not best.samples and a_point(claims.at_constant(question, ONE)) is None:
        return judge.without_a_point()
    if unique := _no_best(judge, best):
        return unique
    if best.constant is not None and (given is None or _agrees(best, given)):
        return _confirmed(judge, best, best.constant)
    if given is not None and (
        wrong := _fails(judge, best, given) or _not_sharp(judge, best, given)
    ):
        return wrong
    if best.constant is None and (grown := _as_n_grows(judge, best, given)):
        return grown
    if best.samples:
        reason = "likely_other_answer" if best.constant else "no_closed_form"
        return judge.undecided(reason, _likely(judge, best))
    return judge.undecided("not_settled", "Search found no point where a better constant fails.")


def _as_n_grows(judge: Judge, best: Best, given: Expr | None) -> Verdict | None:
    question = judge.question
    if not (found := find_growth(question, best, given, judge.budget)):
        return None
    constant, growth = found
    if given is not None and compare_constants(given, constant, {}) != 0:
        return None
    statement = with_constant(question, constant)
    if not (holds := decide(statement, str(question.relation), [], judge.budget)).proved:
        return None
    message = (
        f"The {question.sense} {question.constant} is {describe(constant)}, "
        f"approached as {growth['size']} grows."
    )
    certificate = {"constant": constant, "growth": growth}
    fields: dict[str, Any] = {"constant": constant, "value": value_of(constant)}
    inside = a_point(statement)
    return judge.certified(statement, inside, message, certificate, [holds], best.cases, **fields)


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
            certificate = {"reason": "unbounded", "limit": threshold.point}
            return judge.shown(certificate, message, limit=threshold.point, witness=witness)
    better = "larger" if question.sense == "largest" else "smaller"
    if not best.samples and (harmless := _no_end(judge, None)).proved:
        message = f"There is no {question.sense} {name}: if one works, every {better} one does."
        return judge.shown({"reason": "no_extremum", "claim": harmless.stored}, message)
    if best.beyond is not None:
        value = describe(best.beyond)
        if (endless := _no_end(judge, best.beyond)).proved:
            message = f"There is no {question.sense} {name}: {value} and every {better} value work."
            inside = a_point(with_constant(question, best.beyond))
            fields: dict[str, Any] = {
                "better": best.beyond,
                "inside": inside,
                "claim": endless.stored,
            }
            return judge.shown({"reason": "no_extremum", **fields}, message)
        message = f"{name} = {value} seems to work, although some values before it fail."
        return judge.undecided("not_settled", message)
    if best.constant is None or best.last.point is None:
        return None

    value, weak, where = describe(best.constant), WEAK[str(question.relation)], at(best.last.point)
    if question.kind == "extremum" and best.last.moving:
        strict = decide(with_constant(question, best.constant), weak[0], [], judge.budget)
        if strict.proved and is_linear(question, best):
            message = f"The value {value} is approached {where}, but never attained."
            fields = {"constant": best.constant, "limit": best.last.point}
            certificate = {"reason": "not_attained", **fields, "claim": strict.stored}
            return judge.shown(certificate, message, limit=best.last.point)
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
            fields = {"constant": best.constant, "equality": best.last.point, "sharp": best.sharp}
            certificate = {"reason": "attained", **fields, "claim": best.holds.stored}
            return judge.shown(certificate, message, witness=best.last.point)
        return judge.undecided(
            "not_settled", f"{message} There seems to be no {question.sense} {name}."
        )
    return None


def _no_end(judge: Judge, start: Expr | None) -> Holding:
    try:
        claim = claims.no_end(judge.question, start)
    except Rejected:
        return Holding()
    return decide(*claim, [], judge.budget)


def _confirmed(judge: Judge, best: Best, constant: Expr) -> Verdict:
    question, statement, holds = judge.question, with_constant(judge.question, constant), best.holds
    if question.relation not in WEAK.values():
        holds = decide(statement, str(question.relation), [], judge.budget)
        if holds.counterexample is not None:
            return judge.undecided(
                "not_settled", f"The sides are equal {at(holds.counterexample)}."
            )
    if doubted := judge.doubting([holds]):
        return replace(doubted, message=f"{doubted.message} {_likely(judge, best)}")
    if best.unsure_in:
        message = f"{_likely(judge, best)} It may take another course for large {best.unsure_in}."
        return judge.undecided("not_settled", message)
    fields = _fields(best)
    certificate = {key: value for key, value in fields.items() if key != "value"}
    certificate |= {"sharp": best.sharp}
    inside = next(_along(best), None)
    return judge.certified(
        statement, inside, _account(judge, best), certificate, [holds], best.cases, **fields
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
    statement = claims.at_constant(question, constant)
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
    statement = claims.at_constant(judge.question, given)
    message = f"{judge.question.constant} = {describe(given)} fails {sides_at(statement, witness)}."
    if best.constant is not None and best.holds.proved:
        message += f" {_account(judge, best)}"
    elif best.samples:
        message += f" {_likely(judge, best)}"
    certificate = {"reason": "counterexample", "answer": given, "witness": witness}
    return judge.shown(certificate, message, witness=witness, **_found(best))


def _not_sharp(judge: Judge, best: Best, given: Expr) -> Verdict | None:
    """A better constant that provably holds: the best one, or a simple one on the way to it."""
    question = judge.question
    varies = best.constant is None or free_variables(best.constant)
    if obligations.given_names(question.statement) and varies and not free_variables(given):
        return None  # It may be meant as the best for all values of the parameter together.
    opening = f"{question.constant} = {describe(given)} is not the {question.sense}."

    def shown(
        better: Expr, values: Point, holds: Holding, why: str, **found: Any
    ) -> Verdict | None:
        # With a value that a hypothesis forbids, it would hold for want of any point.
        statement = obligations.with_values(with_constant(question, better), values)
        known = (p for p, _ in Instance(statement, {}).checked(_along(best), 30))
        if (inside := next(known, None) or a_point(statement)) is None:
            return None
        fields = {"answer": given, "better": better, "inside": inside | values}
        certificate = {"reason": "not_sharp", **fields, "claim": holds.stored}
        return judge.shown(certificate, f"{opening} {why}", **found)

    tries = 3  # each can cost a whole search for a proof
    for values, threshold in best.samples:
        proved = best.constant if best.holds.proved and question.relation in WEAK.values() else None
        if proved and compare_constants(proved, given, values) == _direction(judge):
            fields = _fields(best) | {"witness": None if threshold.moving else threshold.point}
            return shown(proved, values, best.holds, _account(judge, best), **fields)
        there = substitute(given, values)
        exact = threshold.constant if values and best.constant is None else None
        if exact and compare_constants(exact, there, {}) != _direction(judge):
            exact = None
        for better in filter(None, (exact, _simple_improvement(judge, there, threshold.height))):
            if (tries := tries - 1) < 0:
                return None
            statement = obligations.with_values(with_constant(question, better), values)
            holds = decide(statement, str(question.relation), [], judge.budget)
            works = f"{describe(better)} also works{f' {at(values)}' if values else ''}."
            why = f"{works} {_likely(judge, best)}"
            if holds.proved and (wrong := shown(better, values, holds, why, **_found(best))):
                return wrong
    return None


def _simple_improvement(judge: Judge, given: Expr, height: float) -> Expr | None:
    start, end = to_float(given), _direction(judge) * height
    if not (end - start) * _direction(judge) > 1e-9 * (1 + abs(start)):
        return None
    rounded = (Fraction(0.7 * start + 0.3 * end).limit_denominator(10**k) for k in range(14))
    better = number(next(x for x in rounded if 0.01 < (x - start) / (end - start) < 0.7))
    return better if compare_constants(better, given, {}) == _direction(judge) else None
