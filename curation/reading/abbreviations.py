"""The author's own functions, which are written out, and abbreviations, which are kept."""

from __future__ import annotations

from graphlib import CycleError, TopologicalSorter

from curation.reading import limits
from curation.reading.draft import Draft
from curation.reading.errors import RESTATE
from curation.reading.facts import Fact
from curation.statement.expr import Expr, free_variables, rewrite, substitute, walk
from curation.statement.indices import at_index
from curation.statement.model import Definition


def _equations(draft: Draft) -> list[tuple[Fact, Expr]]:
    """Those that may define something. In a claim, only the first link of a chain can."""
    given = [(fact, c) for fact in draft.facts for c in fact.conditions]
    opening = [(fact, fact.conditions[0]) for fact in draft.claims if len(fact.conditions) > 1]
    return [(fact, c) for fact, c in given + opening if c.op == "="]


def _remove(fact: Fact, equation: Expr) -> None:
    fact.conditions = [c for c in fact.conditions if c is not equation]
    fact.subjects = [s for s in fact.subjects if fact.triangle or s not in equation.args]


def write_out_functions(draft: Draft) -> None:
    """Both "f(x) = ..." and "a_n = ..." define a function."""
    declared = draft.declared()
    for _ in range(limits.MOST_CLAIMS):
        found = next((pair for pair in _equations(draft) if _defines(pair[1], declared)), None)
        if found is None:
            break
        _remove(*found)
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
            names = (parameter.name for parameter in head.args)
            result = substitute(value, dict(zip(names, node.args, strict=True)))
        limits.check_size(result, span)
        return result

    if head.op == "entry":
        _check_one_formula(draft, head)

    def written_out(formula: Expr) -> Expr:
        formula = rewrite(formula, applied)
        limits.check_size(formula, span)
        for node in walk(formula):
            if node.op in ("pow", "factorial"):
                limits.check_exponent(node.args[-1], span)
        return formula

    for fact in draft.facts:
        if any(subject.name == head.name and subject.op == head.op for subject in fact.subjects):
            fact.subjects, fact.simple = [], False
    draft.edit(written_out)
    # The range of the defining index says nothing once that index is gone.
    index = head.args[0].name
    ranges = [p for p in draft.given if p.fact.simple and head.args[0] in p.fact.subjects]
    others = [p for p in draft.given if p not in ranges]
    used = [c for fact in (*(p.fact for p in others), *draft.claims) for c in fact.conditions]
    if head.op == "entry" and not any(index in free_variables(c) for c in used):
        draft.given = others


def _check_one_formula(draft: Draft, head: Expr) -> None:
    for fact, equation in _equations(draft):
        if (equation.args[0].op, equation.args[0].name) == (head.op, head.name):
            problem = "defines a sequence piece by piece"
            raise draft.refuse("unsupported", fact.span, problem, RESTATE)


def find_definitions(draft: Draft, taken: set[str]) -> None:
    """An equation defines the letter on its left, if nothing else introduces that letter."""
    declared = draft.declared() | taken
    values: dict[str, tuple[Fact, Expr]] = {}
    for fact, equation in _equations(draft):
        head, value = equation.args
        name = head.name
        if head.op != "var" or name in declared | draft.counters | free_variables(value):
            continue
        # Where nothing is declared, "a = b + c" is more likely a condition.
        usual = bool(declared) or name[0].isupper() or name in ("p", "q", "r", "s", "t")
        if usual and name not in values and name != draft.constant:
            values[name] = fact, equation
    needs = {n: sorted(free_variables(e.args[1]) & values.keys()) for n, (_, e) in values.items()}
    try:
        order = list(TopologicalSorter(needs).static_order())
    except CycleError:
        return
    for name in order:
        fact, equation = values[name]
        _remove(fact, equation)
        draft.definitions.append(Definition(name, equation.args[1]))
