"""Runs of terms with dots. In a sum, the signs may be all plus, all minus or alternating."""

from __future__ import annotations

from dataclasses import replace
from itertools import takewhile

from curation.reading.errors import Unreadable
from curation.reading.formulas.ellipsis import (
    DOTS,
    Progression,
    alternating,
    find_progression,
    fresh_index,
)
from curation.reading.formulas.sampling import Sampler
from curation.reading.lexing.tokens import Cursor
from curation.statement.expr import ONE, Expr, Op, free_variables, walk


class Runs:
    """The part of the grammar that turns the terms around dots into one node."""

    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self.words = {token.text for token in cursor.tokens}
        self.sampler = Sampler()
        self.indices = 0

    def new_index(self) -> Expr:
        self.indices += 1
        return fresh_index(self.indices)

    def collapse(self, items: list[Expr], op: Op, start: int) -> list[Expr]:
        """The items, with each ellipsis and the terms around it made into one `op` node."""
        while DOTS in items:
            place = items.index(DOTS)
            found = self.progression(items[:place], items[place + 1 :], start)
            if op == "sum" and found.body.op == "neg":
                raise self.no_pattern(start)
            items[place - found.before : place + 1 + found.after] = [found.node(op)]
        return items

    def progression(self, before: list[Expr], after: list[Expr], start: int) -> Progression:
        if any(n.op == "num" and "." in n.name for t in before[-2:] + after[:1] for n in walk(t)):
            raise self.dot_or_decimal(start)
        self.sampler.span = self.cursor.span(start)
        index, own = self.new_index().name, list(takewhile(DOTS.__ne__, after))
        # Where more dots follow, the last terms before them may open that run.
        for length in range(len(own), 0, -1)[:3] if DOTS in after else [len(own)]:
            if found := find_progression(before, own[:length], index, self.sampler):
                return found
        raise self.no_pattern(start)

    def no_pattern(self, start: int) -> Unreadable:
        problem = "has terms around its dots that do not fit one pattern"
        advice = r"Check the terms, or give the general one, as in \sum_{i=1}^{n} a_i."
        return self.cursor.refuse("garbled", start, problem, advice)

    def dot_or_decimal(self, start: int) -> Unreadable:
        problem = "has a dot that may be a decimal point or a multiplication sign"
        advice = r"Write \cdot for a product, and a fraction for a decimal."
        return self.cursor.refuse("ambiguous", start, problem, advice)


def with_runs(terms: Runs, items: list[Expr], start: int) -> list[Expr]:
    """The signed terms of a sum, with each ellipsis and its neighbours made into one."""
    _check_for_lost_dots(terms, items, start)
    items = _alternating_run(terms, items, start)
    if -DOTS in items:
        items = _subtracted_run(terms, items, start)
    return terms.collapse(items, "sum", start)


def _check_for_lost_dots(terms: Runs, items: list[Expr], start: int) -> None:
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


def _alternating_run(terms: Runs, items: list[Expr], start: int) -> list[Expr]:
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


def _subtracted_run(terms: Runs, items: list[Expr], start: int) -> list[Expr]:
    """1 - a_1 - ... - a_n is 1 - (a_1 + ... + a_n)."""
    flipped = [term.args[0] if term.op == "neg" else -term for term in items]
    if -DOTS in flipped:
        raise terms.no_pattern(start)
    return [t.args[0] if t.op == "neg" else -t for t in terms.collapse(flipped, "sum", start)]
