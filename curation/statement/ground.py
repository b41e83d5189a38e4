"""Spell a statement out: no sums over indices, sequences, abbreviations or triangle words."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from curation.statement import triangle
from curation.statement.expr import (
    BINDERS,
    PERMUTED,
    Expr,
    Op,
    free_variables,
    moves,
    number,
    operands,
    product,
    rational_value,
    substitute,
    total,
    var,
    walk,
    written_out,
)
from curation.statement.indices import formulas
from curation.statement.model import Statement

MOST_TERMS = 50_000


class GroundingError(ValueError):
    """The statement cannot be spelled out at these sizes."""


@dataclass(frozen=True, slots=True)
class Plain:
    """A statement over finitely many named unknowns. No hypothesis is an `and` or an `all`."""

    variables: tuple[str, ...]
    integers: frozenset[str]
    hypotheses: tuple[Expr, ...]
    left: Expr
    right: Expr


def size_parameters(statement: Statement) -> tuple[str, ...]:
    """The variables that decide how many terms there are. `ground` needs a value for each."""
    sizes = [sequence.last for sequence in statement.sequences]
    for node in (node for formula in formulas(statement) for node in walk(formula)):
        if node.op in BINDERS or node.op == "entry":
            sizes += node.args[:2]
    used = frozenset().union(*map(free_variables, sizes))
    return tuple(v.name for v in statement.variables if v.name in used)


def ground(statement: Statement, sizes: Mapping[str, int] | None = None) -> Plain:
    """The statement with the integer variables in `sizes` fixed, and all else written out.

    Hypotheses on the fixed variables stay, as conditions on numbers.
    """
    fixed = {name: number(value) for name, value in (sizes or {}).items()}
    names = [v.name for v in statement.variables if v.name not in fixed]
    integers = {v.name for v in statement.variables if v.integer and v.name not in fixed}
    hypotheses = list(statement.hypotheses)
    speller = _Speller()

    for sequence in statement.sequences:
        indices = speller.range(number(sequence.first), substitute(sequence.last, fixed))
        speller.indices[sequence.name] = indices
        entries = [f"{sequence.name}_{index}" for index in indices]
        names += entries
        integers.update(entries if sequence.integer else ())
    if statement.triangle:
        unknowns, conditions, speller.abbreviations = triangle.spell_out(statement.triangle)
        names = [*unknowns, *names]
        hypotheses = [*conditions, *hypotheses]

    def spell(expr: Expr) -> Expr:
        return substitute(speller.spell(substitute(expr, fixed)), speller.abbreviations)

    for definition in statement.definitions:
        speller.abbreviations[definition.name] = spell(definition.value)
    return Plain(
        tuple(names),
        frozenset(integers),
        tuple(part for hypothesis in hypotheses for part in operands(spell(hypothesis), "and")),
        spell(statement.left),
        spell(statement.right),
    )


class _Speller:
    def __init__(self) -> None:
        self.indices: dict[str, range] = {}
        self.abbreviations: dict[str, Expr] = {}
        self.terms = 0

    def spell(self, expr: Expr) -> Expr:
        if expr.op == "entry":
            indices = self.indices[expr.name]
            if not indices:
                raise GroundingError(f"the sequence {expr.name} is empty")
            position = (_whole(expr.args[0]) - indices.start) % len(indices)
            return var(f"{expr.name}_{indices[position]}")
        if expr.op in BINDERS:
            first, last, body = expr.args
            terms = [
                self.spell(substitute(body, {expr.name: number(index)}))
                for index in self.range(first, last)
            ]
            return _join(expr.op, terms)
        if expr.op in PERMUTED:
            cycle = expr.with_args(map(self.spell, expr.args))
            for _ in moves(cycle):
                self._count(1)
            return written_out(cycle)
        return expr.with_args(map(self.spell, expr.args)) if expr.args else expr

    def range(self, first: Expr, last: Expr) -> range:
        start, stop = _whole(first), _whole(last) + 1
        self._count(max(stop - start, 0))
        return range(start, stop)

    def _count(self, terms: int) -> None:
        self.terms += terms
        if self.terms > MOST_TERMS:
            raise GroundingError(f"it has more than {MOST_TERMS:,} terms when written out")


def _whole(index: Expr) -> int:
    if index.op == "floor" and (inner := rational_value(index.args[0])) is not None:
        return inner.numerator // inner.denominator
    value = rational_value(index)
    if value is None or value.denominator != 1:
        raise GroundingError("an index is not a whole number")
    return value.numerator


def _join(op: Op, terms: list[Expr]) -> Expr:
    if op == "all":
        return Expr("and", tuple(terms))
    if op in ("sum", "prod"):
        return total(terms) if op == "sum" else product(terms)
    if not terms:
        raise GroundingError("a minimum or maximum is taken over nothing")
    return Expr("min" if op == "min_over" else "max", tuple(terms)) if len(terms) > 1 else terms[0]
