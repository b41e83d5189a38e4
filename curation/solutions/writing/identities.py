"""That two sides are equal: both simplify to one formula, or a condition divides their gap."""

from __future__ import annotations

from dataclasses import replace

from curation.solutions.writing.display import chain, inline, tex
from curation.solutions.writing.forms import factored, polynomial
from curation.solutions.writing.search import Argument
from curation.statement.expr import ZERO
from curation.statement.model import Statement
from curation.verification.checker import openings
from curation.verification.checker.goal import Goal


def identity(statement: Statement) -> tuple[Argument, ...]:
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
