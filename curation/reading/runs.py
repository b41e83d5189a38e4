"""The dots of a sum, whose signs may be all plus, all minus or alternating."""

from __future__ import annotations

from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING

from curation.reading.ellipsis import DOTS, alternating, find_progression
from curation.statement.expr import ONE, Expr, free_variables, walk

if TYPE_CHECKING:
    from curation.reading.terms import Terms


def with_runs(terms: Terms, items: list[Expr], start: int) -> list[Expr]:
    """The signed terms of a sum, with each ellipsis and its neighbours made into one."""
    _check_for_lost_dots(terms, items, start)
    items = _alternating_run(terms, items, start)
    if -DOTS in items:
        items = _subtracted_run(terms, items, start)
    return terms.collapse(items, "sum", start)


def _check_for_lost_dots(terms: Terms, items: list[Expr], start: int) -> None:
    """x_1/x_2 + x_n/x_1 is a cyclic sum with its middle left out."""
    if len(items) not in (2, 3) or DOTS in items or "_" not in terms.words:
        return
    moving = [
        {bool(free_variables(node)) for node in walk(term) if node.op == "entry"}
        for term in items[-2:]
    ]
    if moving == [{False}, {False, True}]:
        terms.sampler.span = terms.cursor.span(start)
        run = find_progression(items[:-1], items[-1:], terms.new_index().name, terms.sampler)
        if run and run.wraps:
            problem = "has the first and last terms of a cyclic sum, but no dots"
            raise terms.cursor.refuse("garbled", start, problem, r"Put \dots between them.")


def _alternating_run(terms: Terms, items: list[Expr], start: int) -> list[Expr]:
    """a_1 - a_2 + ... + a_{2n-1}. The last term's place must show that its sign is right."""
    if DOTS not in items and -DOTS not in items:
        return items
    minus = [term.op == "neg" for term in items]
    plain = [term.args[0] if term.op == "neg" else term for term in items]
    place = plain.index(DOTS)
    if place < 2 or not minus[place - 2] == minus[place] != minus[place - 1]:
        return items
    terms.sampler.span = terms.cursor.span(start)
    after = list(takewhile(lambda term: term != DOTS, plain[place + 1 :]))
    index = terms.new_index().name
    if after and any(node.op == "pow" and node.args[0] == -ONE for node in walk(after[0])):
        # The last term carries its own sign, as in 1 - 1/2 + ... + (-1)^{n+1}/n.
        own = terms.progression(items[:place], items[place + 1 :], start)
        whole = replace(own.node("sum"), style="")
        return [*items[: place - own.before], whole, *items[place + 1 + own.after :]]
    run = find_progression(plain[:place], after, index, terms.sampler)
    if run is None or run.before < 2:
        return items
    low, high = place - run.before, place + 1 + run.after
    signed = alternating(run, minus[low:place], minus[place + 1 : high])
    if signed is None:
        raise terms.no_pattern(start)
    return [*items[:low], signed, *items[high:]]


def _subtracted_run(terms: Terms, items: list[Expr], start: int) -> list[Expr]:
    """1 - a_1 - ... - a_n is 1 - (a_1 + ... + a_n)."""
    flipped = [term.args[0] if term.op == "neg" else -term for term in items]
    if -DOTS in flipped:
        raise terms.no_pattern(start)
    return [t.args[0] if t.op == "neg" else -t for t in terms.collapse(flipped, "sum", start)]
