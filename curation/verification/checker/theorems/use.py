"""One use of a theorem: what a step applies it to, and the inequality that comes of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from curation.statement.expr import ONE, Expr, RelationOp, compare, number, product, total, var
from curation.verification.checker.errors import require
from curation.verification.checker.general.scope import put
from curation.verification.checker.goal import Goal, Step

Formula = Callable[..., Expr]  # of one row's terms, or of two rows'


@dataclass(frozen=True)
class Inequality:
    larger: Expr
    smaller: Expr
    # The side conditions.
    needs: Sequence[Expr | Goal] = ()
    # The sides are equal only if this is 0. None if a strict use has strict side conditions.
    equality: Expr | None = None
    # Goals of which it is needed only that their targets are evidently defined.
    defined: Sequence[Goal] = ()


@dataclass(frozen=True)
class Use:
    goal: Goal
    step: Step
    # What this turn of a cycle puts for the letters that move.
    turn: Mapping[str, Expr] = field(default_factory=dict)

    @property
    def strict(self) -> bool:
        return bool(self.step.get("strict"))

    @property
    def above(self) -> RelationOp:
        return ">" if self.strict else ">="

    def read(self, data: object, *bound: str) -> Expr:
        return put(self.goal.read(data, *bound), self.turn)

    def formula(self, name: str) -> Expr:
        return self.read(self.step[name])

    def range(self) -> tuple[str, Expr, Expr]:
        """The step's `over`: an index, and its first and last values."""
        index, *ends = self.step["over"]
        first, last = map(self.read, ends)
        require(self.goal.scope and self.goal.scope.is_whole(last - first), "a range is not whole")
        return self.goal.fresh(index), first, last

    def table(self, *names: str) -> Table:
        """The step's columns of these names. `weights` may be left out, and are then 1."""
        return self.table_of([self.step.get(n) if n == "weights" else self.step[n] for n in names])

    def table_of(self, columns: Sequence[object]) -> Table:
        if "over" in self.step:
            span = self.range()
            row = tuple(ONE if c is None else self.read(c, span[0]) for c in columns)
            return Table(self, [row], span)
        lists = [c for c in columns if isinstance(c, list)]
        require(lists and lists[0], "there are no terms")
        filled = [["1"] * len(lists[0]) if column is None else column for column in columns]
        require(all(isinstance(column, list) for column in filled), "a column is no list")
        return Table(self, [tuple(map(self.read, row)) for row in zip(*filled, strict=True)])


@dataclass(frozen=True)
class Table:
    """The terms, a column for each kind: row by row, or as one row with an index that runs."""

    use: Use
    rows: list[tuple[Expr, ...]]
    span: tuple[str, Expr, Expr] | None = None

    def total(self, term: Formula) -> Expr:
        terms = [term(*row) for row in self.rows]
        if all(each == ONE for each in terms):
            return self.count
        return Expr("sum", (*self.span[1:], *terms), self.span[0]) if self.span else total(terms)

    def product(self, factor: Formula) -> Expr:
        terms = [factor(*row) for row in self.rows]
        return Expr("prod", (*self.span[1:], *terms), self.span[0]) if self.span else product(terms)

    @property
    def count(self) -> Expr:
        if not self.span:
            return number(len(self.rows))
        _, first, last = self.span
        return last if first == ONE else last - first + 1

    def each(self, *conditions: Formula) -> list[Expr]:
        """That they hold of every row, and that there is a row."""
        found = [condition(*row) for condition in conditions for row in self.rows]
        if not self.span:
            return found
        index, first, last = self.span
        return [compare(last, ">=", first), *(Expr("all", (first, last, c), index) for c in found)]

    def each_pair(self, condition: Formula) -> list[Expr]:
        if not self.span:
            return [condition(*one, *other) for one, other in combinations(self.rows, 2)]
        index, first, last = self.span
        other = self.use.goal.fresh(f"{index}'")
        inner = Expr(
            "all", (first, last, condition(*self.rows[0], *self.row_at(var(other)))), other
        )
        return self.each(lambda *_: inner)

    def row_at(self, index: Expr) -> tuple[Expr, ...]:
        name, _, _ = self.span or ("", ONE, ONE)
        return tuple(put(term, {name: index}) for term in self.rows[0])

    def at_chosen(self, formula: Formula, count: int = 2) -> Expr:
        """At the rows that a strict step chooses with `at`: positions from 0, or indices."""
        if not self.use.strict:
            return number(0)
        chosen = self.use.step["at"]
        require(len(chosen) == count, f"{count} rows must be chosen")
        if not self.span:
            return formula(*(term for position in chosen for term in self.rows[position]))
        goal, (_, first, last) = self.use.goal, self.span
        indices = [self.use.read(index) for index in chosen]
        for index in indices:
            inside = [compare(index, ">=", first), compare(index, "<=", last)]
            whole = goal.scope and goal.scope.is_whole(index)
            require(whole and all(map(goal.algebra.shows, inside)), "a chosen index may be none")
        return formula(*(term for index in indices for term in self.row_at(index)))
