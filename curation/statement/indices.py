"""Whole-number arithmetic on indices: shifting them, and seeing where they leave a sequence."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction

from curation.statement.expr import (
    BINDERS,
    ZERO,
    Expr,
    free_variables,
    number,
    rational_value,
    substitute,
    total,
    var,
)
from curation.statement.model import Statement

# The coefficient of each letter, with the constant term under "". None is zero.
Affine = dict[str, int]


def affine(expr: Expr) -> Affine | None:
    """`expr` as a whole-number combination of letters, if it is one."""
    if expr.op == "var":
        return {expr.name: 1}
    if expr.op == "num":
        return _nonzero({"": int(expr.name)}) if expr.name.isdigit() else None
    if expr.op not in ("add", "neg", "mul"):
        return None
    result: Affine = {"": 1} if expr.op == "mul" else {}
    for arg in expr.args:
        if (part := affine(arg)) is None:
            return None
        if expr.op != "mul":
            result = combine(result, part, -1 if expr.op == "neg" else 1)
        elif result.keys() <= {""}:
            result = combine({}, part, result.get("", 0))
        elif part.keys() <= {""}:
            result = combine({}, result, part.get("", 0))
        else:
            return None
    return result


def combine(first: Affine, second: Affine, times: int) -> Affine:
    """first + times * second."""
    return _nonzero({k: first.get(k, 0) + times * second.get(k, 0) for k in first | second})


def _nonzero(form: Affine) -> Affine:
    return {name: value for name, value in form.items() if value}


def from_affine(form: Affine) -> Expr:
    """The usual spelling: 2n + 1, n - i, 1 - n."""
    terms = []
    for name in sorted(form, key=lambda name: (form[name] < 0, not name, name)):
        size = number(abs(form[name]))
        term = size if not name else var(name) if size.name == "1" else size * var(name)
        terms.append(term if form[name] > 0 else -term)
    return total(terms) if terms else ZERO


def shifted(index: Expr, step: int) -> Expr:
    form = affine(index + step)
    return index + step if form is None else from_affine(form)


def at_index(body: Expr, name: str, value: Expr) -> Expr:
    """`body` with the index set to `value`, and the arithmetic on that index done."""
    if name not in free_variables(body):
        return body
    if affine(body) is not None and (form := affine(substitute(body, {name: value}))) is not None:
        return from_affine(form)
    if body.op == "var":
        return value
    return body.with_args(at_index(arg, name, value) for arg in body.args)


def value_at(expr: Expr, values: Mapping[str, int]) -> Fraction | None:
    """The value of arithmetic on the given letters; None if it needs anything else."""
    if (form := affine(expr)) is not None:
        if not form.keys() <= {"", *values}:
            return None
        return Fraction(sum(times * values.get(name, 1) for name, times in form.items()))
    if expr.op == "floor":
        inner = value_at(expr.args[0], values)
        return None if inner is None else Fraction(inner.numerator // inner.denominator)
    return rational_value(substitute(expr, {name: number(v) for name, v in values.items()}))


def formulas(statement: Statement) -> list[Expr]:
    definitions = (definition.value for definition in statement.definitions)
    return [statement.left, statement.right, *statement.hypotheses, *definitions]


def overshoots(statement: Statement, sizes: Mapping[str, int]) -> Iterator[tuple[Expr, int]]:
    """Each entry that leaves its sequence at these sizes, and by how many places."""
    spans = {s.name: (s.first, value_at(s.last, sizes)) for s in statement.sequences}
    for formula in formulas(statement):
        for entry, index in extreme_entries(formula, sizes):
            first, last = spans[entry.name]
            if last is not None and not first <= index <= last:
                yield entry, int(max(first - index, index - last))


def extreme_entries(expr: Expr, values: Mapping[str, int]) -> Iterator[tuple[Expr, Fraction]]:
    """Indices are monotone in practice, so the ends of each range show how far they reach."""
    if expr.op == "entry":
        if (index := value_at(expr.args[0], values)) is not None:
            yield expr, index
    elif expr.op in BINDERS:
        first, last = (value_at(end, values) for end in expr.args[:2])
        if first is not None and last is not None and first <= last:
            for end in sorted({first, min(first + 1, last), max(last - 1, first), last}):
                yield from extreme_entries(expr.args[2], {**values, expr.name: int(end)})
    else:
        for arg in expr.args:
            yield from extreme_entries(arg, values)


def wrapping_sequences(statement: Statement) -> list[str]:
    """The sequences whose indices run past an end however long they are."""
    large = {v.name: 60 for v in statement.variables if v.integer}
    return sorted({entry.name for entry, _ in overshoots(statement, large)})
