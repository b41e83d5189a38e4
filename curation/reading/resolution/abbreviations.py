"""The author's own functions, which are written out, and abbreviations, which are kept."""

from __future__ import annotations

from graphlib import CycleError, TopologicalSorter

from curation.reading import limits
from curation.reading.errors import RESTATE
from curation.reading.prose.account import Use
from curation.reading.prose.facts import Fact
from curation.reading.resolution.draft import Draft
from curation.statement.bounds import is_constant
from curation.statement.expr import (
    BINDERS,
    PERMUTED,
    Expr,
    free_variables,
    operator,
    rewrite,
    substitute,
    var,
    walk,
    written_out,
)
from curation.statement.indices import at_index, extreme_entries, value_at
from curation.statement.model import Definition

_ORDERS = ("<", "<=", ">", ">=")


def _equations(draft: Draft) -> list[tuple[Fact, Expr]]:
    """Those that may define something. In a claim, only the first link of a chain can."""
    given = [(fact, c) for fact in draft.facts for c in fact.conditions]
    opening = [(fact, fact.conditions[0]) for fact in draft.claims if len(fact.conditions) > 1]
    return [(fact, c) for fact, c in given + opening if c.op == "="]


def _remove(draft: Draft, fact: Fact, equation: Expr) -> None:
    draft.spent.append(Use(fact.span, "definition"))
    fact.conditions = [c for c in fact.conditions if c is not equation]
    fact.subjects = [s for s in fact.subjects if fact.triangle or s not in equation.args]


def write_out_functions(draft: Draft) -> None:
    """Both "f(x) = ..." and "a_n = ..." define a function."""
    declared = draft.declared()
    for _ in range(limits.MOST_CLAIMS):
        found = next((pair for pair in _equations(draft) if _defines(pair[1], declared)), None)
        if found is None:
            break
        _remove(draft, *found)
        _write_out(draft, *found[1].args)
    for node in draft.nodes():
        if node.op == "apply" or (node.style == "called" and node.name not in declared):
            span = draft.span_of_letter(node.name)
            problem = "is a function that has no formula"
            raise draft.refuse("unsupported", span, problem, "Define it, as in f(x) = x^2.")


def _defines(equation: Expr, declared: set[str]) -> bool:
    head, value = equation.args
    if head.op not in ("apply", "entry") or head.name in declared:
        return False
    parameters = {arg.name for arg in head.args if arg.op == "var"}
    if len(parameters) != len(head.args) or any(node.name == head.name for node in walk(value)):
        return False
    # "h_a = 2S/a" is about one side, and "x_n = 1" about one entry.
    return head.op == "apply" or (parameters <= free_variables(value) & set("ijkmn"))


def _write_out(draft: Draft, head: Expr, value: Expr) -> None:
    span = draft.span_of_letter(head.name)

    def applied(node: Expr) -> Expr:
        if (node.op, node.name) != (head.op, head.name):
            return node
        if len(node.args) != len(head.args) or any(arg.op == "each" for arg in node.args):
            raise draft.refuse("garbled", span, "is used with other arguments than it has", RESTATE)
        if head.op == "entry":
            draft.counters |= {n for n in free_variables(node) if not n.startswith("#")}
            result = at_index(value, head.args[0].name, node.args[0])
        else:
            result = _applied(draft, head, value, node.args)
        limits.check_size(result, span)
        return result

    if head.op == "entry":
        _check_one_formula(draft, head)
        _check_used_in_range(draft, head)
    else:
        _note_enclosing_sums(draft, head, value)

    def without_function(formula: Expr) -> Expr:
        formula = rewrite(formula, applied)
        limits.check_size(formula, span)
        for node in walk(formula):
            if node.op in ("pow", "factorial"):
                limits.check_exponent(node.args[-1], span)
        return formula

    for fact in draft.facts:
        if any(subject.name == head.name and subject.op == head.op for subject in fact.subjects):
            fact.subjects, fact.simple = [], False
    draft.edit(without_function)
    # The range of the defining index says nothing once that index is gone.
    index = head.args[0].name
    ranges = [p for p in draft.given if p.fact.simple and head.args[0] in p.fact.subjects]
    others = [p for p in draft.given if p not in ranges]
    used = [c for fact in (*(p.fact for p in others), *draft.claims) for c in fact.conditions]
    if head.op == "entry" and not any(index in free_variables(c) for c in used):
        draft.given = others
        draft.spent += [Use(placed.fact.span, "definition") for placed in ranges]


def _has_cycle(formula: Expr) -> bool:
    return any(node.op in PERMUTED for node in walk(formula))


def _applied(draft: Draft, head: Expr, value: Expr, arguments: tuple[Expr, ...]) -> Expr:
    """The function's value. No argument may start to move under a cyclic sum inside it."""
    names = [parameter.name for parameter in head.args]
    if not _has_cycle(value):
        return substitute(value, dict(zip(names, arguments, strict=True)))
    if len(names) == 1:
        # Which letters move is not known yet, so the argument waits under a name of its own.
        waiting = f"#argument{len(draft.arguments)}"
        draft.arguments[waiting] = substitute(arguments[0], draft.arguments)
        return substitute(value, {names[0]: var(waiting)})

    def over_parameters(node: Expr) -> Expr:
        if node.op not in PERMUTED:
            return node
        if not free_variables(node) <= set(names) or draft.remarks.moving:
            problem = "has a sum that may run over its arguments, or over other letters"
            raise draft.refuse("ambiguous", draft.span_of_letter(head.name), problem, RESTATE)
        symmetric = node.op.startswith("sym") or draft.remarks.bare_sums == "sym"
        if symmetric and len(names) > limits.MOST_SYMMETRIC_LETTERS:
            span = draft.span_of_letter(head.name)
            raise limits.too_large("length of a symmetric sum", limits.MOST_SYMMETRIC_LETTERS, span)
        op = operator("sym" + node.op[3:]) if symmetric and node.style == "bare" else node.op
        return written_out(Expr(op, (node.args[0], *head.args)))

    if arguments == head.args and free_variables(value) <= set(names) == draft.declared():
        return value
    return substitute(rewrite(value, over_parameters), dict(zip(names, arguments, strict=True)))


def _note_enclosing_sums(draft: Draft, head: Expr, value: Expr) -> None:
    def applies(node: Expr) -> bool:
        return any((part.op, part.name) == ("apply", head.name) for part in walk(node))

    sums = [node for node in draft.nodes() if node.op in PERMUTED | BINDERS and applies(node)]
    if sums and _has_cycle(value):
        problem = "holds a cyclic sum, and is itself applied under a sum"
        raise draft.refuse("unsupported", draft.span_of_letter(head.name), problem, RESTATE)
    if any(node.op in PERMUTED for node in sums):
        still = {parameter.name: var(f"#{parameter.name}") for parameter in head.args}
        draft.under_cycles.append((head.name, substitute(value, still)))


def _check_used_in_range(draft: Draft, head: Expr) -> None:
    """A formula for 1 <= i <= 4 says nothing of the fifth entry."""
    index = head.args[0]
    if index.name in draft.claimed_letters():
        return  # Its range is that of the claim too.
    ranges = [c for f in draft.facts if f.simple and index in f.subjects for c in f.conditions]
    large = dict.fromkeys(draft.letters(), 60)
    for formula in draft.formulas():
        for entry, place in extreme_entries(formula, large):
            at = large | {index.name: int(place)}
            gaps = [(c.op, value_at(c.args[0] - c.args[-1], at)) for c in ranges if c.op in _ORDERS]
            if entry.name == head.name and any(g and (g < 0) != (op[0] == "<") for op, g in gaps):
                problem = "is used outside the range on which it is defined"
                raise draft.refuse("garbled", draft.span_of_letter(head.name), problem, RESTATE)


def _check_one_formula(draft: Draft, head: Expr) -> None:
    for fact, equation in _equations(draft):
        if (equation.args[0].op, equation.args[0].name) == (head.op, head.name):
            problem = "defines a sequence piece by piece"
            raise draft.refuse("unsupported", fact.span, problem, RESTATE)


def find_definitions(draft: Draft, taken: set[str]) -> None:
    """An equation defines the letter on its left, if nothing else introduces that letter."""
    # The a of "a = a_1 + ... + a_n" is not the sequence.
    declared = draft.declared() - draft.sequences.keys() | taken
    values: dict[str, tuple[Fact, Expr]] = {}
    for fact, equation in _equations(draft):
        head, value = equation.args
        name = head.name
        if head.op != "var" or name in declared | draft.counters | free_variables(value):
            continue
        # Where nothing is declared, "a = b + c" is more likely a condition.
        usual = (
            bool(declared or draft.declared())
            or name[0].isupper()
            or name in ("p", "q", "r", "s", "t")
        )
        if usual and name not in values and name != draft.constant:
            values[name] = fact, equation
    needs = {n: sorted(free_variables(e.args[1]) & values.keys()) for n, (_, e) in values.items()}
    try:
        order = list(TopologicalSorter(needs).static_order())
    except CycleError:
        return
    for name in order:
        fact, equation = values[name]
        _remove(draft, fact, equation)
        draft.definitions.append(Definition(name, equation.args[1]))
    for name in order:
        fact, equation = values[name]
        named = fact.label or fact in draft.claims
        if is_constant(equation.args[1]) and not named and name not in draft.letters():
            problem = "gives a value to a letter that nothing else uses"
            raise draft.refuse("garbled", fact.span, problem, "Use the letter, or drop it.")
