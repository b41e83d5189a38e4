"""The end of a chain: each sum, entry, logarithm and power becomes a letter of a plain goal."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

from curation.statement.expr import (
    BINDERS,
    ONE,
    RELATIONS,
    ZERO,
    Expr,
    call,
    compare,
    free_variables,
    var,
    walk,
)
from curation.verification.checker import facts
from curation.verification.checker.algebra import is_number
from curation.verification.checker.errors import Rejected
from curation.verification.checker.exact import ALLOWED_SIGNS
from curation.verification.checker.general.scope import has_index, of_each_term, put
from curation.verification.checker.general.sums import SumAlgebra
from curation.verification.checker.goal import Goal
from curation.verification.provers.classical.forms import Writer, is_transcendental, replaced
from curation.verification.provers.classical.position import Position

_MOST_LETTERS = 8


def plain_forms(position: Position) -> Iterator[dict[str, Any]]:
    """Steps of the rule `letters`, those with the fewest letters first."""
    goal = position.goal
    points = [p for p in position.points if p.op != "var" and p in walk(goal.target)]
    if points:
        named = {f"t{k}": point for k, point in enumerate(points) if f"t{k}" not in goal.variables}
        for name, point in named.items():
            known = (compare(point, r, end) for end in (ZERO, ONE) for r in (">", ">=", "<", "<="))
            shown = [h.with_args((var(name), h.args[1])) for h in known if position.shows(h)]
            goal = replace(goal, target=replaced(goal.target, point, var(name))).assuming(*shown)
        with suppress(Rejected):
            yield from _Letters(goal, named).steps()
    with suppress(Rejected):
        yield from _Letters(replace(position.goal), {}).steps()


class _Letters:
    def __init__(self, goal: Goal, named: dict[str, Expr]) -> None:
        assert isinstance(goal.algebra, SumAlgebra)
        self.goal, self.algebra, self.named = goal, goal.algebra, named
        self.writer = Writer(goal.algebra)
        self.letters: dict[int, str] = {}
        self._names = (f"u{k}" for k in count() if f"u{k}" not in goal.variables)

    def steps(self) -> Iterator[dict[str, Any]]:
        """With the facts about the target's own letters; and then with those one step further."""
        target = self._plain(self.goal.target)
        known = [(fact, free_variables(fact)) for fact in self._facts()]
        names, tried = free_variables(target), []
        for _ in range(2):
            chosen = [fact for fact, own in known if own <= names]
            if chosen not in tried and len(names) <= _MOST_LETTERS:
                tried.append(chosen)
                values = {name: self.writer.generator(k) for k, name in self.letters.items()}
                values = {n: put(v, self.named) for n, v in values.items()} | self.named
                letters = {name: value for name, value in values.items() if name in names}
                yield {"rule": "letters", "letters": letters, "target": target, "facts": chosen}
            names = names.union(*(own for _, own in known if own & names))

    def _facts(self) -> list[Expr]:
        algebra = self.algebra
        stated = [
            h
            for h in self.goal.hypotheses
            if h.op in RELATIONS - {"!="}
            and not (has_index(h) or any(map(is_transcendental, walk(h))))
            and not free_variables(h) & algebra.scope.whole
            and not of_each_term(h)
        ]
        found = []
        for poly, signs in list(algebra.facts.known.values()):
            generators = [algebra.generator(k) for k in facts.used(poly)]
            own = any(
                has_index(g) or is_transcendental(g) or g.name in algebra.scope.whole
                for g in generators
            )
            running = any(free_variables(g) & algebra.indices.keys() for g in generators)
            if own and not running and signs != facts.NONZERO and signs in ALLOWED_SIGNS.values():
                fact = algebra.condition(poly, signs)
                found.append(fact.with_args((self._polynomial(poly), ZERO)))
        return [*stated, *map(_as_bound, found)]

    def _plain(self, expr: Expr) -> Expr:
        special = expr.op in (*BINDERS, "entry", "factorial", "binom") or is_transcendental(expr)
        if not special and expr.op != "var":
            return expr.with_args(map(self._plain, expr.args))
        ratio = self.algebra.ratio(expr)
        top = self._polynomial(ratio.top)
        return top if ratio.bottom.is_one() else top / self._polynomial(ratio.bottom)

    def _polynomial(self, poly: facts.Poly) -> Expr:
        return self.writer.polynomial(poly, self._generator)

    def _generator(self, k: int) -> Expr:
        algebra, expr = self.algebra, self.algebra.generator(k)
        if k not in algebra.atoms or (is_number(expr) and not has_index(expr)):
            return expr
        if (radicand := algebra.atoms[k].radicand) is not None:
            return call("root", self._polynomial(radicand), algebra.atoms[k].index)
        if expr.op in (*BINDERS, "entry") or is_transcendental(expr):
            if k not in self.letters:
                self.letters[k] = next(self._names)
            return var(self.letters[k])
        return expr.with_args(map(self._plain, expr.args))


def _as_bound(fact: Expr) -> Expr:
    """x - 1 >= 0 as x >= 1, which is how search knows a variable's range."""
    gap = fact.args[0]
    if (
        gap.op == "add"
        and len(gap.args) == 2
        and gap.args[0].op == "var"
        and is_number(gap.args[1])
    ):
        return fact.with_args((gap.args[0], -gap.args[1]))
    return fact
