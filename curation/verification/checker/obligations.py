"""What it takes for a statement to hold, and for a constant to be the best."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from curation.records.verdicts import Point
from curation.statement.expr import (
    BINDERS,
    ONE,
    RELATIONS,
    ZERO,
    Expr,
    call,
    compare,
    free_variables,
    number,
    rational_value,
    rewrite,
    substitute,
    var,
    walk,
)
from curation.statement.ground import GroundingError, Plain, ground, size_parameters
from curation.statement.model import Question, Statement
from curation.verification.checker.algebra import Algebra, existence_conditions, exponent_of
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.exact import Valuation
from curation.verification.checker.goal import Goal
from curation.verification.checker.paths import Path


def gap(sides: Plain | Statement, relation: str | None) -> Expr:
    """What `left relation right` says is >= 0, or > 0."""
    return sides.right - sides.left if relation in ("<", "<=") else sides.left - sides.right


def goal_for(plain: Plain, relation: str) -> Goal:
    return Goal(plain.hypotheses, gap(plain, relation), relation in ("<", ">"))


def with_values(statement: Statement, values: Mapping[str, Expr]) -> Statement:
    """The statement with the constant, or some of its variables, replaced."""
    return replace(
        statement,
        left=substitute(statement.left, values),
        right=substitute(statement.right, values),
        variables=tuple(v for v in statement.variables if v.name not in values),
        hypotheses=tuple(substitute(h, values) for h in statement.hypotheses),
        sequences=tuple(replace(s, last=substitute(s.last, values)) for s in statement.sequences),
        definitions=tuple(
            replace(d, value=substitute(d.value, values)) for d in statement.definitions
        ),
    )


def plain_at(statement: Statement, point: Point) -> Plain:
    """The statement written out at the sizes that the point gives."""
    sizes = {}
    for name in size_parameters(statement):
        value = rational_value(point[name]) if name in point else None
        if value is None or value.denominator != 1:
            raise Rejected(f"the point needs a whole value of {name}")
        sizes[name] = value.numerator
    try:
        return ground(statement, sizes)
    except GroundingError as error:
        raise Rejected(str(error)) from error


def sign_at(statement: Statement, point: Point) -> int:
    """The sign of left - right at a point, which must lie in the domain."""
    plain, at = plain_at(statement, point), Valuation(point)
    at.require_inside(plain.variables, plain.integers, plain.hypotheses)
    return at.sign(plain.left - plain.right)


def is_linear_in(expr: Expr, name: str) -> bool:
    holders = [arg for arg in expr.args if name in free_variables(arg)]
    if not holders:
        return True
    straight = expr.op in ("add", "neg") or (expr.op == "mul" and len(holders) == 1)
    straight |= expr.op == "div" and name not in free_variables(expr.args[1])
    return straight and all(is_linear_in(arg, name) for arg in holders)


def assumed_positive(question: Question) -> bool:
    """A constant in a denominator or under a root is taken to be positive."""
    statement = question.statement
    for node in walk(statement.left - statement.right):
        fractional = node.op == "pow" and (rational_value(node.args[1]) or 0).denominator > 1
        inside = node.args[1:] if node.op == "div" else node.args[:1]
        under = node.op in ("div", "root") or fractional
        if under and question.constant in free_variables(inside[0]):
            return True
    return False


def given_names(statement: Statement) -> frozenset[str]:
    return frozenset(v.name for v in statement.variables if v.given)


def existence_goals(plain: Plain, sides: Sequence[int]) -> list[Goal]:
    """That no denominator vanishes and no radicand is negative. `sides` are their signs."""
    needs = existence_needs(plain)
    require(len(sides) == len(needs), "each denominator and radicand needs a sign")
    return [
        Goal(plain.hypotheses, -n.args[0] if n.op == "!=" and s < 0 else n.args[0], n.op != ">=")
        for n, s in zip(needs, sides, strict=True)
    ]


def existence_needs(plain: Plain) -> list[Expr]:
    both = plain.left - plain.right
    needs = existence_conditions(both)
    for node in walk(both):
        if node.op in ("tan", "sec", "cot", "csc"):
            needs.append(
                compare(call("cos" if node.op in ("tan", "sec") else "sin", *node.args), "!=", 0)
            )
        elif node.op == "log":
            needs.append(compare(node.args[1] - 1, "!=", 0))
        elif node.op in ("arcsin", "arccos"):
            needs.append(compare(ONE - node.args[0] ** 2, ">=", 0))
        elif node.op in ("pow", "root") and exponent_of(node) is None:
            needs.append(compare(node.args[0], ">", 0))
            needs += [compare(node.args[1], "!=", 0)] * (node.op == "root")
        elif node.op in ("factorial", "binom"):
            require(all(_is_whole(arg, plain) for arg in node.args), "a value may not be whole")
            needs += [compare(arg, ">=", 0) for arg in node.args]
    return list(dict.fromkeys(needs))


def _is_whole(expr: Expr, plain: Plain) -> bool:
    if expr.op in ("add", "neg", "mul"):
        return all(_is_whole(arg, plain) for arg in expr.args)
    if expr.op == "var":
        return expr.name in plain.integers
    return expr.op in ("floor", "ceil") or getattr(rational_value(expr), "denominator", 0) == 1


def with_whole_steps(plain: Plain) -> Plain:
    """A domain of reals around the same whole numbers: a > b says that a >= b + 1.

    An odd or even number is one of the few next to 0, or lies beyond them.
    """

    def tightened(h: Expr) -> Expr:
        signed = h.op == "=" and h.args[0].op == "pow" and h.args[0].args[0] == -ONE
        if signed and h.args[1] in (ONE, -ONE) and _is_whole(n := h.args[0].args[1], plain):
            least, *near, most = (-2, 0, 2) if h.args[1] == ONE else (-3, -1, 1, 3)
            inner = (compare(n, "=", value) for value in near)
            return call("or", compare(n, "<=", least), *inner, compare(n, ">=", most))
        if h.op not in ("<", ">") or not all(_is_whole(side, plain) for side in h.args):
            return h
        larger, smaller = h.args if h.op == ">" else h.args[::-1]
        return compare(larger, ">=", smaller + 1 if free_variables(smaller) else _next(smaller))

    return replace(plain, hypotheses=tuple(map(tightened, plain.hypotheses)))


def _next(whole: Expr) -> Expr:
    value = rational_value(whole)
    return whole + 1 if value is None else number(value + 1)


def require_fixed_domain(question: Question) -> None:
    """A hypothesis may restrict the constant, but the domain must not move with it.

    Otherwise a point where one constant is tight says nothing of another.
    """
    statement, moving = question.statement, {question.constant}
    for definition in statement.definitions:
        if moving & free_variables(definition.value):
            moving.add(definition.name)
    allowed = given_names(statement) | {question.constant}
    for h in statement.hypotheses:
        alone = free_variables(h) <= allowed and not _has_entries(h)
        require(alone or not moving & free_variables(h), "the domain depends on the constant")


def sharpness_goals(question: Question, constant: Expr, point: Point) -> list[Goal]:
    """That for each value of the given variables, every better constant fails at the point.

    The point's values are formulas in the given variables. A sequence's name stands for all of
    its entries. The goals also say that the point is in the domain, and that the sides meet there.
    """
    statement, letter, given = (
        question.statement,
        var(str(question.constant)),
        given_names(question.statement),
    )
    unknowns = {name: value for name, value in point.items() if name not in given}
    require(all(free_variables(v) <= given for v in unknowns.values()), "the point is not fixed")
    plain = at_equal_entries(statement, unknowns)
    require(plain.integers <= given, "an integer must be given as a number")

    fixed = tuple(
        h for h in statement.hypotheses if free_variables(h) <= given and not _has_entries(h)
    )
    conditions = [compare(letter, ">" if question.sense == "largest" else "<", constant)]
    conditions += [h for h in plain.hypotheses if letter.name in free_variables(h)]
    conditions += [compare(letter, ">", 0)] * assumed_positive(question)
    margin = gap(plain, question.relation)
    goals = [Goal((*fixed, *conditions), -margin, True)]
    # That goal passes over the constants for which the sides have no value at the point.
    at_constant = substitute(plain.left - plain.right, {letter.name: constant})
    shown = existence_needs(replace(plain, left=at_constant, right=ZERO))
    for need in existence_needs(plain):
        if need not in shown:
            target = need.args[0] ** 2 if need.op == "!=" else need.args[0]
            goals.append(Goal((*fixed, *conditions), target, need.op != ">="))

    algebra = Algebra(fixed, [var(name) for name in sorted(given)])
    for condition in dict.fromkeys((*plain.hypotheses, *conditions[1:], compare(margin, "=", 0))):
        if condition not in fixed:
            require(condition.op in RELATIONS, "a hypothesis has branches")
            difference = substitute(condition.args[0] - condition.args[1], {letter.name: constant})
            algebra.require_defined(difference)
            targets = {"=": [difference, -difference], "!=": [difference**2]}
            plain_target = [-difference if "<" in condition.op else difference]
            strict = condition.op in ("<", ">", "!=")
            goals += [Goal(fixed, t, strict) for t in targets.get(condition.op, plain_target)]
    return goals


def _has_entries(condition: Expr) -> bool:
    return any(node.op == "entry" for node in walk(condition))


def at_equal_entries(statement: Statement, point: Point) -> Plain:
    """The statement at a point where each sequence is constant, for any length."""
    counts = []

    def collapse(node: Expr) -> Expr:
        if node.op == "entry":
            return point[node.name]
        if node.op not in BINDERS:
            return node
        first, last, body = node.args
        require(node.name not in free_variables(body), "a term depends on its index")
        counts.append(compare(last, ">=", first))
        if node.op == "prod":
            return body if rational_value(body) == 1 else body ** (last - first + 1)
        return (last - first + 1) * body if node.op == "sum" else body

    def spell(expr: Expr) -> Expr:
        return rewrite(expr, collapse)

    constant = {s.name for s in statement.sequences if s.name in point}
    require(all(not s.integer for s in statement.sequences if s.name in constant), "not whole")
    if constant:
        require(len(constant) == len(statement.sequences), "each sequence needs a value")
        left, right = spell(statement.left), spell(statement.right)
        definitions = tuple(replace(d, value=spell(d.value)) for d in statement.definitions)
        hypotheses = (*map(spell, statement.hypotheses), *counts)
        statement = Statement(
            left, right, statement.variables, hypotheses, (), definitions, statement.triangle
        )
    plain = plain_at(statement, point)
    values = {name: point[name] for name in plain.variables if name not in given_names(statement)}
    whole = {n for n, v in values.items() if getattr(rational_value(v), "denominator", 0) == 1}
    return Plain(
        tuple(name for name in plain.variables if name not in values),
        plain.integers - whole,
        tuple(substitute(h, values) for h in plain.hypotheses),
        substitute(plain.left, values),
        substitute(plain.right, values),
    )


def require_tight(question: Question, constant: Expr, point: Point, moving: bool) -> Valuation:
    """The point is in the domain and the sides meet there; or the path stays in the domain."""
    require_fixed_domain(question)
    plain = plain_at(question.statement, point)
    values = {**point, str(question.constant): substitute(constant, point)}
    at = Path(values) if moving else Valuation(values)
    at.require_inside(plain.variables, plain.integers, plain.hypotheses)
    require(at.sign(plain.left - plain.right) == 0 or moving, "the sides are not equal there")
    return at


def require_sharp(question: Question, constant: Expr, point: Point, moving: bool) -> None:
    """A constant that enters linearly: every better one fails at the point, or along the path."""
    name, at = str(question.constant), require_tight(question, constant, point, moving)
    margin = gap(plain_at(question.statement, point), question.relation)
    require(is_linear_in(margin, name), "the constant does not enter linearly")
    better = var(name) + 1 if question.sense == "largest" else var(name) - 1
    slope = substitute(margin, {name: better}) - margin
    require(at.sign(slope) < 0, "a better constant does no harm there")
    tight = not isinstance(at, Path) or at.tends_to_zero(margin / slope)
    require(tight, "the path does not approach the constant")


def require_unbounded(question: Question, path: Point) -> None:
    """Each constant fails somewhere on the path: its own part of the gap fades beside the rest."""
    require_fixed_domain(question)
    given = given_names(question.statement) & path.keys()
    require(not any(free_variables(path[name]) for name in given), "a given variable moves")
    name, plain = str(question.constant), plain_at(question.statement, path)
    margin, along = gap(plain, question.relation), Path(path)
    require(is_linear_in(margin, name), "the constant does not enter linearly")
    conditions = [h for h in plain.hypotheses if name not in free_variables(h)]
    along.require_inside(plain.variables, plain.integers, conditions)
    rest, whole = (substitute(margin, {name: value}) for value in (ZERO, ONE))
    fades = along.sign(rest) < 0 and along.tends_to_zero((whole - rest) / rest)
    require(fades, "some constant may hold along the path")
