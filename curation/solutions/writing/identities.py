"""That two sides are equal: both simplify to one formula, or a condition divides their gap."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from curation.solutions.writing.claims import signed_terms, spelled
from curation.solutions.writing.display import chain, inline, tex
from curation.solutions.writing.forms import factored, polynomial
from curation.solutions.writing.search import Argument
from curation.statement.expr import ZERO, Expr, total
from curation.statement.model import Statement
from curation.verification.checker import openings
from curation.verification.checker.algebra import Algebra


def identity(statement: Statement) -> Iterator[Argument]:
    hypotheses, gap = openings.spelled(statement, ">=")
    algebra = Algebra(hypotheses, [gap])
    ratio = algebra.ratio(gap)

    def simplified(expr: Expr) -> Expr:
        _, whole = openings.spelled(replace(statement, left=spelled(expr), right=ZERO), ">=")
        own = algebra.ratio(whole)
        return polynomial(algebra, own.top) if own.bottom.is_one() else factored(algebra, own)

    if ratio.top.is_zero():
        chains = []
        for side in (statement.left, statement.right):
            terms = total(simplified(t if s > 0 else -t) for s, t in signed_terms(side))
            if tex(side) != tex(value := simplified(side)):
                chains.append(chain(side, "=", terms, "=", value))
        text = f"We have{'Likewise,'.join(chains)}So the two sides are equal."
        yield from [Argument(("simplify both sides",), (text,))] if chains else ()
        return
    for h in (h for h in hypotheses if h.op == "="):
        condition = algebra.ratio(h.args[0] - h.args[1]).top
        if (ratio.top % condition).is_zero():
            factor = factored(algebra, algebra.quotient(ratio.top / condition, ratio.bottom))
            form = factor * polynomial(algebra, condition)
            shown = chain(statement.left - statement.right, "=", form, "=", ZERO, end=",")
            text = f"We have{shown}because {inline(h)}."
            yield Argument(("factorise the difference of the sides",), (text,))
            return
