"""What the letters of a general goal are, and how its formulas bind an index."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from curation.statement.expr import (
    BINDERS,
    MIRRORED,
    ONE,
    WEAK,
    Expr,
    call,
    compare,
    free_variables,
    operator,
    rational_value,
    var,
    walk,
)
from curation.statement.indices import affine
from curation.statement.model import Sequence
from curation.verification.checker.algebra import is_number, needs_of


@dataclass(frozen=True, slots=True)
class Scope:
    """All other variables are real. A sequence has an entry at every index, by wrapping around."""

    whole: frozenset[str] = frozenset()
    sequences: tuple[Sequence, ...] = ()

    def sequence(self, name: str) -> Sequence:
        return {sequence.name: sequence for sequence in self.sequences}[name]

    def is_whole(self, expr: Expr, indices: frozenset[str] = frozenset()) -> bool:
        """Whether its shape makes it a whole number, if the `indices` are."""
        match expr.op:
            case "var":
                return expr.name in self.whole or expr.name in indices
            case "entry":
                return self.sequence(expr.name).integer
            case "add" | "neg" | "mul" | "abs" | "min" | "max":
                return all(self.is_whole(arg, indices) for arg in expr.args)
            case "sum" | "prod":
                return self.is_whole(expr.args[2], indices | {expr.name})
            case "pow" if expr.args[1].op == "num" and expr.args[1].name.isdigit():
                return self.is_whole(expr.args[0], indices)
        value = rational_value(expr)
        return expr.op in ("floor", "ceil") or (value is not None and value.denominator == 1)

    def cyclic_offsets(self, ranged: Expr) -> list[int] | None:
        """Each d of an entry x_(i+d), if the body repeats itself after one run of the range."""
        first, last, body = ranged.args
        offsets = []

        def repeats(node: Expr) -> bool:
            if ranged.name not in free_variables(node):
                return True
            if node.op != "entry":
                return node.op != "var" and all(map(repeats, node.args))
            sequence, form = self.sequence(node.name), affine(node.args[0]) or {}
            offsets.append(form.pop("", 0))
            one_run = affine(last - first - sequence.last + sequence.first) == {}
            return one_run and form == {ranged.name: 1}

        return offsets if repeats(body) else None


def put(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    """Replace free variables, all at once. An index that a value mentions is renamed first."""
    if expr.op == "var":
        return values.get(expr.name, expr)
    if expr.op not in BINDERS:
        return expr.with_args([put(arg, values) for arg in expr.args]) if expr.args else expr
    first, last, body = expr.args
    free = free_variables(body) - {expr.name}
    inner = {name: value for name, value in values.items() if name in free}
    taken, index = free.union(*map(free_variables, inner.values())), expr.name
    while index in taken:
        index += "'"
    body = put(body, inner | {expr.name: var(index)})
    return Expr(expr.op, (put(first, values), put(last, values), body), index, expr.style)


def term_at(ranged: Expr, index: Expr) -> Expr:
    return put(ranged.args[2], {ranged.name: index})


def own_needs(node: Expr) -> list[Expr]:
    """What this one node needs of its arguments, as far as that is a list of comparisons."""
    match node.op:
        case "tan" | "sec" | "cot" | "csc":
            return [
                compare(call("cos" if node.op in ("tan", "sec") else "sin", *node.args), "!=", 0)
            ]
        case "log":
            return [*needs_of(node), compare(node.args[1], "!=", 1)]
        case "arcsin" | "arccos":
            return [compare(ONE - node.args[0] ** 2, ">=", 0)]
    return needs_of(node)


def conditions_to_exist(expr: Expr) -> list[Expr]:
    """Conditions that hold wherever a formula is defined or a condition holds, innermost first."""
    if expr.op == "or":
        return []
    if expr.op in BINDERS:
        ends = expr.args[:2]
        return [Expr("all", (*ends, c), expr.name) for c in conditions_to_exist(expr.args[2])]
    inner = [condition for arg in expr.args for condition in conditions_to_exist(arg)]
    return inner + [need for need in own_needs(expr) if not is_number(need)]


def of_each_term(condition: Expr) -> list[Expr]:
    """What a bound on a maximum from above, or on a minimum from below, says of each term."""
    found = []
    for k, side in enumerate(condition.args if condition.op in WEAK or condition.op == "=" else ()):
        relation = MIRRORED[condition.op] if k else condition.op
        wanted = {"max": "<", "min": ">"}.get(side.op)
        if wanted and relation[0] in (wanted, "="):
            kept = operator(wanted + "=" if relation == "=" else relation)
            found += [compare(term, kept, condition.args[1 - k]) for term in side.args]
    return [each for each in found if each.args[0] != each.args[1]]


def has_index(expr: Expr) -> bool:
    return any(node.op == "entry" or node.op in BINDERS for node in walk(expr))
