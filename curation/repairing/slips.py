"""Edits that undo one slip of the pen in a formula, or in the sign between the sides."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from curation.repairing.cycles import completed, letter_lists
from curation.repairing.sites import Edit, Site
from curation.statement.bounds import is_constant
from curation.statement.expr import (
    BINDERS,
    MIRRORED,
    RELATIONS,
    WEAK,
    Expr,
    call,
    number,
    product,
    sqrt,
    total,
    var,
)
from curation.statement.ground import size_parameters
from curation.statement.indices import shifted
from curation.statement.model import Question

# What may have been meant at a site, each with its cost.
_Meant = Iterator[tuple[Expr, float]]


def other_relations(question: Question) -> Iterator[Edit]:
    typed = str(question.relation)
    costs = {">=": 2.0, "<=": 2.0}
    if typed in WEAK:
        costs = {WEAK[MIRRORED[typed]]: 2.0, MIRRORED[typed]: 1.0, WEAK[typed]: 0.5}
    for relation in sorted(RELATIONS & costs.keys() - {typed}):
        yield Edit(replace(question, relation=relation), costs[relation])


def slips(site: Site) -> Iterator[Edit]:
    if site.node.op in RELATIONS:
        rules: tuple[Callable[[Site], _Meant], ...] = (_relation,)
    elif site.node.op in ("and", "or", "all"):
        rules = ()
    elif site.in_index:
        rules = (_index,)
    else:
        rules = (_sign, _number, _letter, _power, _factor, _cycle)
    return (site.edit(new, cost) for rule in rules for new, cost in rule(site) if new != site.node)


def _relation(site: Site) -> _Meant:
    if (typed := site.node.op) in WEAK:
        yield Expr(MIRRORED[typed], site.node.args), 1.5
        yield Expr(WEAK[typed], site.node.args), 1.5
        if is_constant(site.node.args[1]):
            yield Expr("=", site.node.args), 2.5


def _index(site: Site) -> _Meant:
    if site.stands_in("entry", *BINDERS):
        yield from ((shifted(site.node, step), 2.5) for step in (1, -1))


def _sign(site: Site) -> _Meant:
    node = site.node
    if node.op == "neg":
        yield node.args[0], 1.8
    elif site.parent and site.parent.op == "add":
        yield -node, 3.0 if node is site.parent.args[0] else 1.8
    elif not site.parent and is_constant(node):  # A whole side made negative says nothing.
        yield -node, 3.0


def _number(site: Site) -> _Meant:
    """Its neighbours. `constants` solves for the rest, but not in an exponent."""
    if site.node.op != "num":
        return
    if site.node.name.isdigit():
        typed = int(site.node.name)
        steps = (1, -1, 2, -2, 3, -3) if site.in_exponent else (1, -1)
        yield from ((number(typed + k), 1.7 + 0.3 * abs(k)) for k in steps if typed + k > 0)
    statement = site.question.statement
    yield from ((var(name), 3.0) for name in size_parameters(statement))
    if site.stands_in("add") and not site.in_exponent:
        yield from ((var(name), 4.0) for names in letter_lists(statement) for name in names)


def _letter(site: Site) -> _Meant:
    node, statement = site.node, site.question.statement
    if node.op == "entry":
        yield from ((replace(node, name=other.name), 2.0) for other in statement.sequences)
    for names in letter_lists(statement) if node.op == "var" else ():
        yield from ((var(name), 2.0 if node.name in names else 3.0) for name in names)
    if node.op == "var" and node.name in size_parameters(statement):
        yield from ((node + step, 3.5) for step in (1, -1) if not site.stands_in("add"))


def _power(site: Site) -> _Meant:
    """An exponent or a root that was lost, or that crept in."""
    node = site.node
    if node.op in ("pow", "root", "abs"):
        yield node.args[0], 2.3
    if site.in_exponent or node.op in ("neg", "pow", "root") or site.stands_in("pow", "root"):
        return
    likely = node.op in ("var", "entry", "pi") or (
        node.op == "add" and site.stands_in("mul", "div")
    )
    if likely:
        yield from ((node**k, 1.4 + 0.3 * k) for k in (2, 3, 4))
    elif not is_constant(node):
        yield node**2, 3.0
    if node.op != "var" or not site.stands_in("mul"):
        yield sqrt(node), 2.8
    if node.op in ("mul", "div"):
        yield call("root", node, 3), 3.3


def _factor(site: Site) -> _Meant:
    """A letter too few or too many in a product, a term too many, or a fraction upside down."""
    node = site.node
    if site.in_exponent or is_constant(node):
        return
    for k, arg in enumerate(node.args if node.op in ("mul", "add") else ()):
        rest = node.args[:k] + node.args[k + 1 :]
        if node.op == "add":
            yield total(rest), 4.0
        else:
            yield product(rest), 2.6 if arg.op in ("var", "num") else 4.0
    if node.op == "div":
        yield node.with_args(node.args[::-1]), 3.5
    factors = node.args if node.op == "mul" else (node,)
    if node.op in ("mul", "var", "pow") and not site.stands_in("mul", "pow"):
        for names in letter_lists(site.question.statement):
            absent = (x for x in map(var, names) if x not in factors)
            for letter in absent:
                is_size = letter.name in size_parameters(site.question.statement)
                yield product((letter, *factors) if is_size else (*factors, letter)), 2.6


def _cycle(site: Site) -> _Meant:
    if site.node.op in ("add", "mul") and not site.in_step:
        yield from ((new, 2.7) for new in completed(site.node, site.question.statement))
