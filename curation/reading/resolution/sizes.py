"""The n of n variables: its least value, and whether every subscript stays inside its sequence."""

from __future__ import annotations

from curation.reading import limits
from curation.reading.resolution.draft import Draft
from curation.statement.bounds import simple_bound
from curation.statement.expr import (
    BINDERS,
    Expr,
    compare,
    free_variables,
    rational_value,
    var,
    walk,
)
from curation.statement.indices import affine, extreme_entries, formulas, overshoots, value_at
from curation.statement.model import Statement

_LARGEST_LEAST_SIZE = 12


def lower_bounds(draft: Draft, statement: Statement) -> list[Expr]:
    """A lower bound for each counter that lacks one at which the text makes sense."""
    added = []
    large = _large_sizes(statement, 1)
    for name in sorted(draft.counters & large.keys()):
        stated = _stated_least(statement, name)
        start = 1 if stated is None else stated
        sensible = (
            size
            for size in range(start, start + _LARGEST_LEAST_SIZE)
            if _makes_sense(draft, statement, {**large, name: size}, name, strictly=stated is None)
        )
        least = next(sensible, start)
        if least != stated:
            added.append(compare(var(name), ">=", least))
            draft.assume(
                f"{name} is at least {least}, the least value at which the text makes sense."
            )
    return added


def _large_sizes(statement: Statement, step: int) -> dict[str, int]:
    names = [variable.name for variable in statement.variables if variable.integer][::step]
    return {name: 60 + 24 * k for k, name in enumerate(names)}


def _stated_least(statement: Statement, name: str) -> int | None:
    values = []
    for hypothesis in statement.hypotheses:
        bound = simple_bound(hypothesis, statement.sequences)
        is_lower = bound and bound.name == name and bound.relation in (">", ">=")
        if bound and is_lower and (value := rational_value(bound.value)) is not None:
            values.append(value // 1 + 1 if bound.relation == ">" else -(-value // 1))
    return max(values, default=None)


def _makes_sense(
    draft: Draft, statement: Statement, sizes: dict[str, int], name: str, *, strictly: bool
) -> bool:
    """Where the author gave a bound, only a subscript with no entry can raise it."""
    lengths = {s.name: (value_at(s.last, sizes) or 0) - s.first + 1 for s in statement.sequences}
    if any(length < 1 for length in lengths.values()):
        return False
    for entry, places in overshoots(statement, sizes):
        fixed = not any(letter[0] == "#" for letter in free_variables(entry))
        if (fixed and not draft.remarks.wraps) or (strictly and places >= lengths[entry.name]):
            return False
    for node in (node for formula in formulas(statement) for node in walk(formula)):
        if node.op in BINDERS - {"all"} and (strictly or node.op.endswith("_over")):
            count = value_at(node.args[1] - node.args[0], sizes)
            if count is not None and count < 0 and name in free_variables(node.args[1]):
                return False
        divides = node.op in ("div", "root") and free_variables(node.args[1]) == {name}
        if strictly and divides and value_at(node.args[1], sizes) == 0:
            return False
    return True


def check_subscripts(draft: Draft, statement: Statement) -> None:
    if not statement.sequences:
        return
    advice = "Use the same length throughout, or say that indices are taken modulo n."
    _check_wrapping_runs(draft, statement, advice)
    for step in (1, -1):
        sizes = _large_sizes(statement, step)
        for entry, places in overshoots(statement, sizes):
            fixed = draft.remarks.wraps and not any(
                free_variables(s.last) for s in statement.sequences
            )
            if not fixed and (places > _LARGEST_LEAST_SIZE or not _may_wrap(draft, entry)):
                problem = "has a subscript past the end of its sequence"
                raise draft.refuse("garbled", draft.span_of_letter(entry.name), problem, advice)
    _check_whole_length_is_used(draft, statement, advice)
    _check_no_stray_length(draft, statement, advice)


def _check_no_stray_length(draft: Draft, statement: Statement, advice: str) -> None:
    """A sum up to an n that nothing bounds leaves a sequence of any fixed length."""
    conditions = (c for fact in draft.facts for c in fact.conditions)
    unbounded = draft.counters.difference(*map(free_variables, conditions))
    sizes = _large_sizes(statement, 1) | dict.fromkeys(unbounded, limits.LONGEST_SEQUENCE + 1)
    for entry, _ in overshoots(statement, sizes) if unbounded and not draft.remarks.wraps else ():
        if not free_variables(draft.sequences[entry.name].last) and not _may_wrap(draft, entry):
            problem = "has a subscript past the end of its sequence"
            raise draft.refuse("garbled", draft.span_of_letter(entry.name), problem, advice)


def _goes_around(draft: Draft, binder: Expr, name: str) -> bool:
    sequence = draft.sequences[name]
    return affine(binder.args[1] - binder.args[0]) == affine(sequence.last - sequence.first)


def _check_wrapping_runs(draft: Draft, statement: Statement, advice: str) -> None:
    modulus = draft.remarks.modulus
    lengths = [affine(s.last - (s.first - 1)) for s in statement.sequences]
    if modulus is not None and affine(modulus) not in lengths:
        span = (0, len(draft.cursor.text))
        raise draft.refuse("garbled", span, "wraps indices at other than the length", advice)
    for node in draft.nodes():
        for entry in walk(node) if node.style == "cyclic_dots" else ():
            if entry.op == "entry" and not _goes_around(draft, node, entry.name):
                problem = "goes around a sequence of another length than the one declared"
                raise draft.refuse("garbled", draft.span_of(node.__eq__), problem, advice)


def _may_wrap(draft: Draft, entry: Expr) -> bool:
    if draft.remarks.wraps:
        return True
    for node in draft.nodes():
        if node.op in BINDERS and node.name in free_variables(entry) and entry in walk(node):
            if node.style == "cyclic_dots":
                return True
            inside = Expr("entry", (var(node.name),), entry.name) in walk(node)
            if not node.style and inside and _goes_around(draft, node, entry.name):
                draft.assume("Indices wrap around: the entry after the last is the first.")
                return True
    return False


def _check_whole_length_is_used(draft: Draft, statement: Statement, advice: str) -> None:
    sizes = _large_sizes(statement, 1)
    used = [c for fact in draft.facts if not fact.simple for c in fact.conditions]
    used += [c for fact in draft.claims for c in fact.conditions]
    used += [definition.value for definition in draft.definitions]
    reached: dict[str, list[int]] = {}
    for formula in used:
        for entry, index in extreme_entries(formula, sizes):
            reached.setdefault(entry.name, []).append(int(index))
    for sequence in statement.sequences:
        indices = reached.get(sequence.name, [])
        if (
            indices
            and sequence.name != draft.endless
            and max(indices) < (value_at(sequence.last, sizes) or 0)
        ):
            problem = "is declared with more entries than the formulas use"
            raise draft.refuse("garbled", draft.span_of_letter(sequence.name), problem, advice)
