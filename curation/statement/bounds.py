"""Hypotheses that only bound one variable, or every entry of one sequence, by a number."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from curation.statement.expr import RELATIONS, Expr, Op, RelationOp, number, var, walk
from curation.statement.model import Sequence


@dataclass(frozen=True, slots=True)
class Bound:
    name: str
    relation: RelationOp
    value: Expr


def is_constant(expr: Expr) -> bool:
    return not any(node.op in ("var", "entry") for node in walk(expr))


def simple_bound(hypothesis: Expr, sequences: Iterable[Sequence]) -> Bound | None:
    condition = hypothesis.args[2] if hypothesis.op == "all" else hypothesis
    if condition.op not in RELATIONS or condition.op == "=" or not is_constant(condition.args[1]):
        return None
    subject, value = condition.args
    if hypothesis.op == "all":
        whole = any(
            subject == Expr("entry", (var(hypothesis.name),), sequence.name)
            and hypothesis.args[:2] == (number(sequence.first), sequence.last)
            for sequence in sequences
        )
        return Bound(subject.name, condition.op, value) if whole else None
    return Bound(subject.name, condition.op, value) if subject.op == "var" else None


def for_every_entry(sequence: Sequence, relation: Op, value: Expr, index: str) -> Expr:
    condition = Expr(relation, (Expr("entry", (var(index),), sequence.name), value))
    return Expr("all", (number(sequence.first), sequence.last, condition), index)
