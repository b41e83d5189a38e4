"""Edits of the domain: a lost "positive", a lost normalisation, a bound or its number mistyped."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations, pairwise

from curation.repairing.constants import on_the_diagonal
from curation.repairing.sites import Edit
from curation.statement.bounds import for_every_entry, is_constant, simple_bound
from curation.statement.expr import (
    MIRRORED,
    ONE,
    WEAK,
    ZERO,
    Expr,
    RelationOp,
    compare,
    number,
    operator,
    product,
    rational_value,
    total,
    var,
)
from curation.statement.model import Question, Statement, Triangle

_INDEX = "#every"


def conditions(question: Question) -> Iterator[Edit]:
    yield from signs(question)
    yield from _other_bounds(question)
    yield from _other_levels(question)
    yield from _normalisations(question)
    yield from _shapes(question)


def signs(question: Question) -> Iterator[Edit]:
    """The letters with no bound, or with 0 allowed, are positive. Or they are not negative."""
    statement = question.statement
    bounds = (simple_bound(h, statement.sequences) for h in statement.hypotheses)
    lows = {bound.name: bound for bound in bounds if bound and bound.relation[0] == ">"}
    names = [*(v.name for v in statement.variables), *(s.name for s in statement.sequences)]
    free = [name for name in names if name not in lows]
    closed = [name for name, low in lows.items() if (low.relation, low.value) == (">=", ZERO)]
    cost = 0.0 if question.assumed_real else 1.0
    if chosen := free or closed:
        yield _adding(question, (_bound(statement, name, ">", ZERO) for name in chosen), cost)
    if free:
        yield _adding(question, (_bound(statement, name, ">=", ZERO) for name in free), cost + 0.4)


def _bound(statement: Statement, name: str, relation: RelationOp, value: Expr) -> Expr:
    for sequence in statement.sequences:
        if sequence.name == name:
            return for_every_entry(sequence, relation, value, _INDEX)
    return compare(var(name), relation, value)


def _adding(question: Question, added: Iterable[Expr], cost: float) -> Edit:
    return _under(question, (*question.statement.hypotheses, *added), cost)


def _under(question: Question, hypotheses: Iterable[Expr], cost: float) -> Edit:
    statement = replace(question.statement, hypotheses=tuple(hypotheses))
    return Edit(replace(question, statement=statement, assumed_real=()), cost)


def _other_bounds(question: Question) -> Iterator[Edit]:
    """Letters that share a bound, as in a, b, c > 1, change together."""
    statement = question.statement
    whole = {v.name for v in statement.variables if v.integer}
    shared: dict[tuple[RelationOp, Expr, bool], dict[Expr, str]] = {}
    for h in statement.hypotheses:
        if (bound := simple_bound(h, statement.sequences)) and bound.relation in WEAK:
            key = bound.relation, bound.value, bound.name in whole
            shared.setdefault(key, {})[h] = bound.name
    for (relation, value, is_whole), names in shared.items():
        others = [] if value == ZERO or is_whole else [(MIRRORED[relation], value, 2.5)]
        if (end := rational_value(value)) is not None:
            inwards = 1 if relation[0] == ">" else -1
            steps = {1: 2.0, 2: 2.6, 3: 3.2} if is_whole else {1: 3.5, -1: 3.5}
            others += [(relation, number(end + k * inwards), cost) for k, cost in steps.items()]
        for sign, limit, cost in others:
            new = {h: _bound(statement, name, sign, limit) for h, name in names.items()}
            yield _under(question, (new.get(h, h) for h in statement.hypotheses), cost)


def _other_levels(question: Question) -> Iterator[Edit]:
    """The number in a + b + c = 4, or the whole condition if it contradicts the others."""
    statement = question.statement
    for k, h in enumerate(statement.hypotheses):
        if simple_bound(h, statement.sequences):
            continue
        before, after = statement.hypotheses[:k], statement.hypotheses[k + 1 :]
        yield _under(question, (*before, *after), 4.0)
        if h.op in MIRRORED and is_constant(h.args[1]) and not h.style:
            for level, cost in on_the_diagonal(question, h.args[0]):
                new = h.with_args((h.args[0], level))
                yield _under(question, (*before, new, *after), 2.0 + cost)


def _normalisations(question: Question) -> Iterator[Edit]:
    statement = question.statement
    if not all(simple_bound(h, statement.sequences) for h in statement.hypotheses):
        return
    for sequence in statement.sequences:
        entry = Expr("entry", (var(_INDEX),), sequence.name)
        for op, term, cost in (("sum", entry, 2.4), ("prod", entry, 2.5), ("sum", entry**2, 2.8)):
            form = Expr(operator(op), (number(sequence.first), sequence.last, term), _INDEX, "dots")
            for level in (ONE, sequence.last) if op == "sum" else (ONE,):
                yield _adding(question, [compare(form, "=", level)], cost)
    letters = _letters(statement)
    if len(letters) < 2:
        return
    forms = {total(letters): 2.4, product(letters): 2.5, total(x**2 for x in letters): 2.8}
    forms[total(ONE / x for x in letters)] = 3.0
    if len(letters) == 3:
        a, b, c = letters
        forms[total((a * b, b * c, c * a))] = 2.7
        yield _adding(question, [compare(total(letters), "=", product(letters))], 3.2)
    for form, cost in forms.items():
        for level, more in {ONE: 0.0, **dict(on_the_diagonal(question, form))}.items():
            is_usual = level in (ONE, number(len(letters)))
            yield _adding(
                question, [compare(form, "=", level)], cost + (0 if is_usual else 0.7 + more)
            )


def _letters(statement: Statement) -> list[Expr]:
    sides = statement.triangle.sides if statement.triangle else ()
    return list(map(var, sides or [v.name for v in statement.variables if not v.integer]))


def _shapes(question: Question) -> Iterator[Edit]:
    """The letters are sides of a triangle, or in order, or distinct. The triangle is acute."""
    statement, letters = question.statement, _letters(question.statement)
    if triangle := statement.triangle:
        if triangle.shape == "any":
            acute = replace(statement, triangle=replace(triangle, shape="acute"))
            yield Edit(replace(question, statement=acute), 2.0)
        return
    if len(letters) == len(statement.variables) == 3:
        implied = {compare(x, sign, 0) for x in letters for sign in (">", ">=")}
        sides = replace(
            statement,
            variables=(),
            hypotheses=tuple(h for h in statement.hypotheses if h not in implied),
            triangle=Triangle(tuple(x.name for x in letters)),
        )
        yield Edit(replace(question, statement=sides, assumed_real=()), 3.5)
    if 2 <= len(letters) <= 4:
        for sign in (">=", "<="):
            yield _adding(question, (compare(x, sign, y) for x, y in pairwise(letters)), 4.0)
        if question.relation in ("<", ">"):
            yield _adding(question, (compare(x, "!=", y) for x, y in combinations(letters, 2)), 3.0)
