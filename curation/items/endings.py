"""The closing steps of a solution, generated from a verdict. They say only what it shows."""

from __future__ import annotations

from contextlib import suppress

from curation.items.points import (
    bound_at,
    general_bound_at,
    plainer,
    point_latex,
    side_along,
    sides_latex,
)
from curation.records.items import Finding
from curation.records.verdicts import PATH_PARAMETER, Point
from curation.statement.codec import expr_from_json
from curation.statement.expr import ONE, Expr, free_variables, substitute, var
from curation.statement.latex import RELATION_SIGNS, latex, name_latex
from curation.statement.model import OPTION_RELATIONS, Question, Statement
from curation.verification.checker.errors import Rejected
from curation.verification.checker.obligations import (
    gap,
    given_names,
    is_linear_in,
    plain_at,
    require_sharp,
    with_values,
)
from curation.verification.checker.proofs import malformed_is_rejected
from curation.verification.checker.sharpness import INDEX


def relation_ending(finding: Finding) -> list[str]:
    statement, verdict = finding.question.statement, finding.verdict
    points = (verdict.above, verdict.below, verdict.equality)
    above, below, equality = (point and plainer(statement, point) for point in points)
    if verdict.relation == "F":
        assert above is not None and below is not None
        return [
            f"{_compared(statement, above)}, so the left side is the larger.",
            f"{_compared(statement, below)}, so the left side is the smaller.",
            "So none of the five relations holds for all admissible values.",
        ]
    if verdict.relation == "C":
        return ["The sides are always equal, so $=$ is the strongest relation that holds."]
    if verdict.relation in ("D", "E"):
        sign = RELATION_SIGNS[OPTION_RELATIONS[verdict.relation]]
        return [f"The sides are never equal, so ${sign}$ is the strongest relation that holds."]
    if verdict.relation is None:
        return []
    apart = above if verdict.relation == "B" else below
    assert apart is not None and equality is not None
    sign = RELATION_SIGNS[OPTION_RELATIONS[verdict.relation]]
    value, _ = sides_latex(statement, equality)
    return [
        f"At {point_latex(equality, statement)}, both sides are {value}, "
        "so the inequality is not strict.",
        f"{_compared(statement, apart)}, so the sides are not always equal.",
        f"So ${sign}$ is the strongest relation that holds.",
    ]


def _compared(statement: Statement, point: Point) -> str:
    left, right = sides_latex(statement, point)
    where = point_latex(point, statement)
    return f"At {where}, the left side is {left} and the right side is {right}"


def _general_point(stored: dict[str, object], statement: Statement) -> str:
    """A sequence's entries may depend on their index, and the first may be unlike the others."""
    point = {k: expr_from_json(v) for k, v in stored.items() if k not in given_names(statement)}
    uneven = []
    for sequence in statement.sequences:
        name, first = name_latex(sequence.name), f"{sequence.name}_{sequence.first}"
        if first in point or INDEX in free_variables(point.get(sequence.name, ONE)):
            entry = latex(substitute(point.pop(sequence.name), {INDEX: var("i")}))
            head = (
                f"${name_latex(first)} = {latex(point.pop(first))}$ and " if first in point else ""
            )
            uneven.append(f"{head}${name}_i = {entry}$ for {'all other' if head else 'each'} $i$")
    return ", ".join([*([point_latex(point, statement)] if point else []), *uneven])


def _plainer_equality(question: Question, constant: Expr, point: Point) -> Point:
    """At a point of equality, the constant need not matter. So the new one is checked for that."""
    with suppress(Rejected), malformed_is_rejected():
        name = str(question.constant)
        other = plainer(with_values(question.statement, {name: constant}), point)
        if other != point:
            require_sharp(question, constant, other, False)
        return other
    return point


def bound_ending(finding: Finding) -> tuple[list[str], str | None]:
    """Why no better constant works, and what those steps leave open."""
    question, verdict = finding.question, finding.verdict
    statement, name = question.statement, str(question.constant)
    assert verdict.constant and verdict.certificate
    letter, best = name_latex(name), latex(verdict.constant)
    better = "larger" if question.sense == "largest" else "smaller"
    if growth := verdict.certificate.get("growth"):
        size, where = name_latex(growth["size"]), _general_point(growth["point"], statement)
        return [
            f"{f'Take {where}. ' if where else ''}As ${size}$ grows, the value of ${letter}$ that "
            f"makes the sides equal tends to ${best}$.",
            f"So every {better} ${letter}$ fails once ${size}$ is large enough.",
        ], None
    if general := verdict.certificate.get("sharp"):
        where = _general_point(general["point"], statement)
        there = general_bound_at(
            question, {k: expr_from_json(v) for k, v in general["point"].items()}
        )
        reads = (
            f"There the inequality reads ${there}$, which"
            if there
            else "At that point the inequality"
        )
        return [
            f"With ${letter} = {best}$, the sides are equal at {where}.",
            f"{reads} fails for every {better} ${letter}$.",
        ], None

    point = verdict.limit or verdict.equality or {}
    if not verdict.limit and not given_names(statement):
        point = _plainer_equality(question, verdict.constant, point)
    where = point_latex(point, statement)
    fixed = {k: value for k, value in point.items() if k in given_names(statement)}
    scope = f" for {point_latex(fixed, statement)}" if fixed else ""
    unshown = f"That no {better} constant works is "
    if not is_linear_in(gap(plain_at(statement, point), question.relation), name):
        steps = [f"With ${letter} = {best}$, the sides are equal at {where}."]
        return [] if verdict.limit else steps, unshown + "not shown."
    if verdict.limit:
        small = name_latex(PATH_PARAMETER)
        moving = f"the value of ${letter}$ that makes the sides equal"
        if var(name) in (statement.left, statement.right):
            side = "left" if statement.right == var(name) else "right"
            value = side_along(statement, side, point)
            moving = f"the {side} side{f', which is ${value}$,' if value else ''}"
        steps = [
            f"Take {where}. These values are admissible for all small ${small} > 0$.",
            rf"As ${small} \to 0$, {moving} tends to ${best}$, "
            f"so every {better} ${letter}$ fails{scope} once ${small}$ is small enough.",
        ]
    else:
        reduced = bound_at(question, point)
        reads = f"There the inequality reads ${reduced}$, so" if reduced else "So"
        steps = [
            f"With ${letter} = {best}$, the sides are equal at {where}.",
            f"{reads} no {better} ${letter}$ works{scope}.",
        ]
    return steps, f"{unshown}shown only{scope}." if fixed else None
