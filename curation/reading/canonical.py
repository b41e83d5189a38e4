"""One spelling for each question, so that two readings can be compared with ==."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from itertools import chain

from curation.statement.bounds import Bound, is_constant, simple_bound
from curation.statement.expr import (
    BINDERS,
    MIRRORED,
    ONE,
    Expr,
    free_variables,
    number,
    product,
    rational_value,
    var,
    walk,
)
from curation.statement.indices import affine, formulas, from_affine
from curation.statement.latex import latex
from curation.statement.model import Definition, Question, Statement

_INDEX_NAMES = [*"ijklmpqrstuvw", *("i" + "'" * primes for primes in range(1, 130))]
_RELATION_ORDER = (">", ">=", "<", "<=", "!=")


def canonical(question: Question) -> Question:
    statement = question.statement
    taken = set(chain.from_iterable(map(free_variables, formulas(statement))))
    taken |= {v.name for v in statement.variables} | {s.name for s in statement.sequences}

    def tidy(formula: Expr) -> Expr:
        return tidied(formula, taken)

    statement = replace(
        statement,
        left=tidy(statement.left),
        right=tidy(statement.right),
        hypotheses=tuple(_oriented(tidy(hypothesis)) for hypothesis in statement.hypotheses),
        variables=tuple(sorted(statement.variables, key=lambda v: name_order(v.name))),
        sequences=tuple(sorted(statement.sequences, key=lambda s: name_order(s.name))),
        definitions=tuple(Definition(d.name, tidy(d.value)) for d in statement.definitions),
    )
    statement = replace(statement, hypotheses=_ordered(statement), definitions=_needed(statement))
    return replace(question, statement=statement)


def tidied(formula: Expr, taken: Collection[str]) -> Expr:
    """Products are flat and have no factor 1. Indices are i, j, k from the outside in."""
    binds = any(node.op in BINDERS for node in walk(formula))
    return _tidy(formula, {}, [name for name in _INDEX_NAMES if name not in taken] if binds else [])


def name_order(name: str) -> tuple[bool, bool, str, int, str]:
    letter, _, subscript = name.partition("_")
    return len(letter) > 1, letter.isupper(), letter, len(subscript), subscript


def _tidy(expr: Expr, indices: dict[str, str], spare: list[str]) -> Expr:
    if expr.op == "var":
        return var(indices.get(expr.name, expr.name))
    if expr.op == "num":
        return expr
    if expr.op in BINDERS:
        first, last = (_index(_tidy(end, indices, spare)) for end in expr.args[:2])
        name = spare[0]
        body = _tidy(expr.args[2], {**indices, expr.name: name}, spare[1:])
        # Dots cannot show a term whose own length grows from one to the next.
        grows = any(
            name in free_variables(n) for b in walk(body) if b.op in BINDERS for n in b.args[:2]
        )
        return Expr(expr.op, (first, last, body), name, "" if grows else expr.style)
    args = [_tidy(arg, indices, spare) for arg in expr.args]
    if expr.op == "entry":
        args = [_index(args[0])]
    if expr.op == "mul":
        flat = chain.from_iterable(arg.args if arg.op == "mul" else (arg,) for arg in args)
        return product(factor for factor in flat if factor != ONE)
    return expr.with_args(args) if args else expr


def _index(expr: Expr) -> Expr:
    return expr if (form := affine(expr)) is None else from_affine(form)


def _oriented(condition: Expr) -> Expr:
    """A number stands on the right."""
    if condition.op == "all":
        return condition.with_args((*condition.args[:2], _oriented(condition.args[2])))
    if condition.op in MIRRORED:
        left, right = condition.args
        flip = is_constant(left) and not is_constant(right)
        return Expr(MIRRORED[condition.op], (right, left)) if flip else condition
    return condition.with_args(map(_oriented, condition.args))


def _ordered(statement: Statement) -> tuple[Expr, ...]:
    """Bounds by name, without those that others imply, then the rest in the author's order."""
    integers = {v.name for v in statement.variables if v.integer}
    integers |= {s.name for s in statement.sequences if s.integer}
    bounds: dict[Bound, Expr] = {}
    others = []
    for hypothesis in statement.hypotheses:
        if (bound := simple_bound(hypothesis, statement.sequences)) is None:
            others.append(hypothesis)
            continue
        value = rational_value(bound.value)
        if bound.name in integers and bound.relation == ">" and value is not None:
            bound = Bound(bound.name, ">=", number(value // 1 + 1))
        bounds.setdefault(bound, _restated(hypothesis, bound))
    kept: list[Bound] = []
    for bound in bounds:
        if not any(_implies(other, bound) for other in kept if other.name == bound.name):
            kept = [k for k in kept if k.name != bound.name or not _implies(bound, k)] + [bound]
    kept.sort(key=lambda b: (name_order(b.name), _RELATION_ORDER.index(b.relation), latex(b.value)))
    others = sorted(dict.fromkeys(others), key=lambda h: h.op in ("all", "or") or bool(h.style))
    return (*(bounds[bound] for bound in kept), *others)


def _restated(hypothesis: Expr, bound: Bound) -> Expr:
    if hypothesis.op == "all":
        first, last, condition = hypothesis.args
        return Expr("all", (first, last, _restated(condition, bound)), hypothesis.name)
    return Expr(bound.relation, (hypothesis.args[0], bound.value))


def _implies(strong: Bound, weak: Bound) -> bool:
    first, second = rational_value(strong.value), rational_value(weak.value)
    if first is None or second is None or strong.relation == "!=":
        return False
    if weak.relation[0] not in (strong.relation[0], "!"):
        return False
    gap: Fraction = first - second if strong.relation[0] == ">" else second - first
    return gap > 0 or (gap == 0 and (len(strong.relation) == 1 or weak.relation == strong.relation))


def _needed(statement: Statement) -> tuple[Definition, ...]:
    """A letter that only labels a formula, as in "the minimum of P = ...", is dropped."""
    used = set(
        free_variables(Expr("and", (statement.left, statement.right, *statement.hypotheses)))
    )
    kept = []
    for definition in reversed(statement.definitions):
        if definition.name in used:
            kept.append(definition)
            used |= free_variables(definition.value)
    return tuple(reversed(kept))
