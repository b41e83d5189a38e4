"""Rules that turn sines and cosines into algebra."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from fractions import Fraction

from curation.statement import triangle as geometry
from curation.statement.expr import (
    MIRRORED,
    ONE,
    PI,
    TRIGONOMETRIC,
    ZERO,
    Expr,
    call,
    compare,
    number,
    rational_value,
    rewrite,
    sqrt,
    total,
    var,
)
from curation.statement.model import Triangle
from curation.verification.checker import facts
from curation.verification.checker.errors import require
from curation.verification.checker.exact import Valuation
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.shape import is_algebraic
from curation.verification.checker.symbolic import from_sympy

# For a multiple of a basic angle: (cosine, sine, how many times that turn is made), if known.
Turn = Callable[[Expr, Fraction], tuple[Expr, Expr, int] | None]
_MOST_TURNS = 8


def triangle(goal: Goal, step: Step) -> list[Goal]:
    """Three positive `angles` that add up to π are those of a triangle with these `sides`."""
    angles = [var(name) for name in step["angles"]]
    sides = tuple(goal.fresh(name) for name in step["sides"])
    require(len(set(angles)) == len(set(sides)) == len(angles) == len(sides) == 3, "it needs three")
    require(all(goal.algebra.shows(compare(x, ">", 0)) for x in angles), "an angle may be <= 0")
    require(goal.algebra.sign(total(angles) - PI) == facts.NULL, "they may not add up to π")
    _, conditions, letters = geometry.spell_out(Triangle(sides, tuple(step["angles"])))
    return [goal.substituted(letters).assuming(*conditions)]


def arccosines(goal: Goal, step: Step) -> list[Goal]:
    """Expand functions of whole and half multiples of arccosines, which lie in [0, π]."""

    def turn(angle: Expr, multiple: Fraction) -> tuple[Expr, Expr, int] | None:
        if angle.op != "arccos" or multiple.denominator > 2:
            return None
        (u,) = angle.args
        if multiple.denominator == 1:
            return u, sqrt(ONE - u**2), multiple.numerator
        return sqrt((ONE + u) / 2), sqrt((ONE - u) / 2), multiple.numerator

    hypotheses = tuple(map(_between_cosines, goal.hypotheses))
    return [_expanded(Goal(hypotheses, goal.target, goal.strict), turn)]


def _between_cosines(condition: Expr) -> Expr:
    if condition.op not in MIRRORED or not all(map(_within_half_turn, condition.args)):
        return condition
    return call(MIRRORED[condition.op], *(call("cos", side) for side in condition.args))


def _within_half_turn(angle: Expr) -> bool:
    parts = multiples(angle)
    return len(parts) == 1 and all(
        (base == PI or base.op == "arccos") and 0 <= k <= 1 for base, k in parts.items()
    )


def circle(goal: Goal, step: Step) -> list[Goal]:
    """New unknowns, `cosine` and `sine`, are those of `variable` / `divisor`."""
    angle, divisor = var(step["variable"]), int(step["divisor"])
    cosine, sine = var(goal.fresh(step["cosine"])), var(goal.fresh(step["sine"]))
    require(divisor > 0 and cosine != sine, "it needs a positive divisor and two names")
    conditions = [compare(cosine**2 + sine**2, "=", 1)]
    for value, start in ((sine, ZERO), (cosine, -PI / 2)):
        for relation in (">", ">="):
            past = angle / divisor - start
            if all(goal.algebra.shows(compare(x, relation, 0)) for x in (past, PI - past)):
                conditions.append(compare(value, relation, 0))

    def turn(base: Expr, multiple: Fraction) -> tuple[Expr, Expr, int] | None:
        count = multiple * divisor
        return (cosine, sine, int(count)) if base == angle and count.denominator == 1 else None

    return [_expanded(goal, turn, angle).assuming(*conditions)]


def multiples(angle: Expr) -> dict[Expr, Fraction]:
    """The angle as a sum of rational multiples of basic ones."""
    if angle.op == "add":
        summed: Counter[Expr] = Counter()
        for arg in angle.args:
            summed.update(multiples(arg))
        return {base: Fraction(k) for base, k in summed.items() if k}
    scale, rest = Fraction(-1 if angle.op == "neg" else 1), []
    for position, arg in enumerate(angle.args if angle.op in ("neg", "mul", "div") else ()):
        if value := rational_value(arg):
            scale *= 1 / value if angle.op == "div" and position else value
        else:
            rest.append((position, arg))
    if len(rest) != 1 or (angle.op == "div" and rest[0][0]):
        return {angle: Fraction(1)}
    return {base: k * scale for base, k in multiples(rest[0][1]).items()}


def _expanded(goal: Goal, turn: Turn, gone: Expr | None = None) -> Goal:
    def expand(node: Expr) -> Expr:
        if node.op not in TRIGONOMETRIC:
            return node
        cos, sin, known = ONE, ZERO, False
        for base, multiple in multiples(node.args[0]).items():
            found = turn(base, multiple)
            known |= found is not None or base == PI
            part = [call(op, number(multiple) * base) for op in ("cos", "sin")]
            if base == PI:
                part = [from_sympy(Valuation({}).value(value)) for value in part]
            c, s, count = found or (part[0], part[1], 1)
            require(abs(count) <= _MOST_TURNS, "a multiple of an angle is too large")
            for _ in range(abs(count)):
                signed = s if count > 0 else -s
                cos, sin = (
                    (c, signed) if cos is ONE else (cos * c - sin * signed, sin * c + cos * signed)
                )
        values = {"cos": cos, "sin": sin, "tan": sin / cos, "cot": cos / sin}
        return (values | {"sec": ONE / cos, "csc": ONE / sin})[node.op] if known else node

    def is_useful(condition: Expr) -> bool:
        sides = condition.args
        if gone is not None:
            return gone not in sides
        return condition.op in MIRRORED and all(map(is_algebraic, sides))

    hypotheses = (rewrite(hypothesis, expand) for hypothesis in goal.hypotheses)
    return Goal(tuple(filter(is_useful, hypotheses)), rewrite(goal.target, expand), goal.strict)
