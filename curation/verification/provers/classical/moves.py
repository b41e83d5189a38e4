"""A move, and what it is made at: a place in the target, and a family of terms."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from curation.statement.expr import (
    ONE,
    Expr,
    free_variables,
    moves,
    number,
    total,
    var,
)
from curation.verification.checker.general.scope import put
from curation.verification.checker.rules.classical import HOLE
from curation.verification.provers.classical.forms import (
    negated,
    outside_ranges,
)
from curation.verification.search.domain import terms_of

BLANK = var(HOLE)


@dataclass(frozen=True)
class Move:
    """A step that may be worth taking. A theorem's `rest` is worked out if it is left out."""

    step: dict[str, Any]
    # How much of the allowed length of a chain it takes.
    cost: int = 1
    # Formulas that its goals are best stated in, as letters.
    points: tuple[Expr, ...] = ()
    # For a bound on one part: the target around it, the part in the theorem's side, and which side.
    replacing: tuple[Expr, Expr, bool] | None = None


def theorem(name: str, **fields: Any) -> dict[str, Any]:
    return {"rule": "theorem", "name": name, **fields}


@dataclass(frozen=True)
class Place:
    """A part of the target, of which a lower bound, or else an upper one, would help."""

    part: Expr
    # The target, with a blank for the part.
    around: Expr
    lower: bool

    def bound(self, step: dict[str, Any], part: Expr = BLANK, larger: bool | None = None) -> Move:
        """`part` gives it from the theorem's `larger` side, or else from its smaller."""
        larger = self.lower if larger is None else larger
        near = total(term for term in terms_of(self.around) if HOLE in free_variables(term))
        context = put(near, {HOLE: part})
        context = context if larger else negated(context)
        fields = {} if context == BLANK else {"in": context}
        return Move(step | fields, replacing=(self.around, part, larger))


@dataclass(frozen=True)
class Family:
    """Terms that are added up: over a range, or in a list, which may be the turns of a cycle."""

    terms: tuple[Expr, ...]
    span: tuple[str, Expr, Expr] | None = None
    # Its variables. There may be several lists of them, which turn in step.
    cycle: tuple[str, ...] = ()

    @property
    def term(self) -> Expr:
        return self.terms[0]

    @property
    def is_regular(self) -> bool:
        """Whether one term says what all are, so that `column` and `total` can be used."""
        return bool(self.span or self.cycle)

    @property
    def count(self) -> Expr:
        if not self.span:
            return number(len(self.terms))
        return self.span[2] if self.span[1] == ONE else self.span[2] - self.span[1] + 1

    @property
    def fields(self) -> dict[str, Any]:
        return {"over": list(self.span)} if self.span else {}

    def moves(self, expr: Expr) -> bool:
        names = free_variables(expr)
        return self.span[0] in names if self.span else bool(names & set(self.cycle or names))

    def turns(self, expr: Expr) -> list[Expr]:
        cycle = Expr("cyc_sum", (expr, *map(var, self.cycle)), str(len(self.terms)))
        return [put(expr, move) for move in moves(cycle)]

    def column(self, expr: Expr) -> Expr | list[Expr]:
        return expr if self.span else self.turns(expr)

    def total(self, expr: Expr) -> Expr:
        if not self.moves(expr):
            return self.count if expr == ONE else self.count * expr
        return (
            Expr("sum", (*self.span[1:], expr), self.span[0])
            if self.span
            else total(self.turns(expr))
        )

    def movers(self, expr: Expr) -> list[Expr]:
        """The entries or variables that differ from term to term."""
        kind = "entry" if self.span else "var"
        return list(
            dict.fromkeys(n for n in outside_ranges(expr) if n.op == kind and self.moves(n))
        )
