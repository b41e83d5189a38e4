"""Sums over any number of variables: an inequality for one term, added up over all of them.

With the tangent at the point of equality as that inequality, this is the tangent-line argument.
"""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction

from curation.statement.expr import (
    BINDERS,
    ONE,
    PERMUTED,
    RELATIONS,
    ZERO,
    Expr,
    compare,
    free_variables,
    number,
    rational_value,
    substitute,
    total,
    var,
    walk,
)
from curation.statement.model import Statement
from curation.verification.checker import facts
from curation.verification.checker.algebra import Algebra
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.goal import Goal, Step, read_formula
from curation.verification.checker.obligations import gap


def entry_name(sequence: str, offset: int) -> str:
    return f"{sequence}@{offset}"


class Sums:
    """The statement with a new variable for each sum or product over the whole range.

    A term is a formula in "x@0", "x@1", ...: the entries x_i, x_(i+1), ... of its index i.
    """

    def __init__(self, statement: Statement, relation: str) -> None:
        ranges = {(s.first, s.last) for s in statement.sequences}
        require(len(ranges) == 1 and not statement.triangle, "the sequences must share a range")
        own = [v.name for v in statement.variables] + [d.name for d in statement.definitions]
        require(not any(re.search(r"@|^(sum|prod)\d", name) for name in own), "a name is reserved")
        ((self.first, self.last),) = ranges
        self.count = self.last if self.first == 1 else self.last + (1 - self.first)
        self.sequences = [s.name for s in statement.sequences]
        self.terms: dict[str, Expr] = {}  # of each sum
        self.factors: dict[str, Expr] = {}  # of each product
        self._letters: dict[str, Expr] = {}
        for definition in statement.definitions:
            self._letters[definition.name] = self._abstract(definition.value)

        self._of_each: list[Expr] = []
        outer = []
        for condition in statement.hypotheses:
            try:  # A hypothesis of another shape is forgotten, which only enlarges the domain.
                if condition.op == "all":
                    self._of_each.append(self._term(condition))
                else:
                    outer.append(self._abstract(condition))
            except Rejected:
                continue
        target = self._abstract(gap(statement, relation))
        self._of_each = [part for c in self._of_each for part in (c.args if c.op == "and" else [c])]
        self.outer = Goal(tuple(h for h in outer if h.op in RELATIONS), target, "=" not in relation)
        self._forget_unused()
        require(self._shows_count(1), "the sums may be empty")
        self._signs = {name: self._sign(term) for name, term in self.terms.items()}
        self.outer = self.outer.assuming(
            *(
                compare(var(name), ">=" if 0 in signs else ">", 0)
                for name, signs in self._signs.items()
                if -1 not in signs
            )
        )

    def _forget_unused(self) -> None:
        """A sum met only in an unused definition, or in one branch of an `or`, may be undefined."""
        bodies, used = self.terms | self.factors, set(self.outer.variables)
        pending = [bodies[name] for name in used & bodies.keys()]
        pending += [condition for condition in self._of_each if condition.op in RELATIONS]
        while pending:
            new = free_variables(pending.pop()) - used
            used |= new
            pending += [bodies[name] for name in new & bodies.keys()]
        self.terms = {name: term for name, term in self.terms.items() if name in used}
        self.factors = {name: term for name, term in self.factors.items() if name in used}

    def _shows_count(self, least: int) -> bool:
        return Algebra(self.outer.hypotheses, [self.count]).shows(compare(self.count, ">=", least))

    def _abstract(self, expr: Expr) -> Expr:
        if expr.op in ("sum", "prod"):
            table, term = self.terms if expr.op == "sum" else self.factors, self._term(expr)
            name = next((n for n, t in table.items() if t == term), f"{expr.op}{len(table)}")
            table[name] = term
            return var(name)
        require(expr.op not in BINDERS | PERMUTED | {"entry"}, "it is more than sums of like terms")
        return (
            self._letters.get(expr.name, expr)
            if expr.op == "var"
            else expr.with_args(map(self._abstract, expr.args))
        )

    def _term(self, ranged: Expr) -> Expr:
        first, last, body = ranged.args
        require((first, last) == (number(self.first), self.last), "it covers part of the range")

        def convert(node: Expr) -> Expr:
            if node.op == "entry":
                return var(entry_name(node.name, _offset(node.args[0], ranged.name)))
            if node.op == "var" or node.op in BINDERS | PERMUTED:
                require(ranged.name not in free_variables(node), "a term depends on its index")
                return self._abstract(node)
            return node.with_args(map(convert, node.args))

        return convert(body)

    def shifted(self, term: Expr, by: int) -> Expr:
        entries = (name.rpartition("@") for name in free_variables(term) if "@" in name)
        return substitute(
            term, {f"{s}@{k}": var(entry_name(s, int(k) + by)) for s, _, k in entries}
        )

    def _conditions(self, term: Expr) -> list[Expr]:
        """What is known of each entry that the term mentions."""
        offsets = sorted({int(n.rpartition("@")[2]) for n in free_variables(term) if "@" in n})
        return [self.shifted(c, k) for k in offsets or [0] for c in self._of_each]

    def _sign(self, term: Expr) -> frozenset[int]:
        return Algebra((*self.outer.hypotheses, *self._conditions(term)), [term]).sign(term)

    def one_term(self, term: Expr) -> Goal:
        """The goal that a term is >= 0 at every index."""
        several = self._shows_count(2)
        bounds = [
            compare(
                own, "<" if several and self._signs[name] == facts.POSITIVE else "<=", var(name)
            )
            for name, own in self.terms.items()
            if -1 not in self._signs[name]
            and free_variables(own) <= free_variables(term) | self.outer.variables
            and any(h.op in ("=", "<=", "<") and var(name) in h.args for h in self.outer.hypotheses)
        ]
        return Goal((*self.outer.hypotheses, *self._conditions(term), *bounds), term)

    def lemma(self, data: Step) -> tuple[list[Goal], Expr]:
        """The goals for one term, and the formula that they show to be >= 0 once added up.

        The term is `constant`, plus the sums' terms with `weights`, plus `carry` less its shift,
        which adds up to 0. It may also give up `spent` (b^`power` - 1) for the factor b of a
        `product` that is 1, since by AM-GM those add up to at least 0.
        """
        outer = Algebra(self.outer.hypotheses, [self.outer.target, self.count])

        def coefficient(value: object) -> Expr:
            outer.require_defined(expr := read_formula(value))
            return expr

        require(data["weights"].keys() <= self.terms.keys(), "there is no such sum")
        weights = {name: coefficient(value) for name, value in data["weights"].items()}
        constant, carry = coefficient(data["constant"]), read_formula(data.get("carry", "0"))
        each = Algebra(
            (*self.outer.hypotheses, *self._conditions(carry)), [*map(var, free_variables(carry))]
        )
        each.require_defined(carry)
        known = self.outer.variables | free_variables(self.count)
        require(
            all(
                n in known or n.rpartition("@")[0] in self.sequences for n in free_variables(carry)
            ),
            "an unknown letter",
        )
        parts = [constant, *(w * self.terms[name] for name, w in weights.items())]
        parts += [carry - self.shifted(carry, 1)] * (carry != ZERO)
        goals = []
        if "product" in data:
            factor, spent = self.factors[data["product"]], coefficient(data["spent"])
            require(outer.sign(var(data["product"]) - ONE) == facts.NULL, "the product is not 1")
            require(self._sign(factor) == facts.POSITIVE, "a factor may not be positive")
            parts.append(-spent * (factor ** number(Fraction(data["power"])) - 1))
            goals.append(self.outer.showing(spent, False))
        added = total([constant * self.count, *(w * var(name) for name, w in weights.items())])
        return [*goals, self.one_term(total(parts))], added


def _offset(index: Expr, name: str) -> int:
    """d, for an index that is i + d."""
    require(free_variables(index) == {name}, "an entry does not move with the index")
    require(all(n.op in ("add", "neg", "var", "num") for n in walk(index)), "an index is no shift")
    at = [rational_value(substitute(index, {name: number(k)})) for k in (0, 1)]
    require(at[0] is not None and at[0].denominator == 1 and at[1] == at[0] + 1, "not a shift")
    return int(at[0] or 0)


def termwise_goals(statement: Statement, relation: str, lemmas: list[Step]) -> list[Goal]:
    sums = Sums(statement, relation)
    goals, final = [], replace(sums.outer)
    for data in lemmas:
        own, added = sums.lemma(data)
        goals += own
        final = final.assuming(compare(added, ">=", 0))
    return [*goals, final]
