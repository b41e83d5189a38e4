"""What is left to show at some place in a solution, and the moves that are made from there."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from curation.statement.expr import (
    BINDERS,
    PERMUTED,
    ZERO,
    Expr,
    RelationOp,
    compare,
    free_variables,
    operands,
    rewrite,
    substitute,
    total,
    var,
    walk,
    written_out,
)
from curation.verification.checker.algebra import Algebra, existence_conditions
from curation.verification.checker.errors import require
from curation.verification.checker.facts import Poly
from curation.verification.checker.goal import Goal, Step
from curation.verification.search.samples import Samples

_ALPHABETS = ("xyzwt", "uvwts", "abcd", "pqrs", "tuvw", "klmn", "defg", "XYZWUV", "PQRSTU")


@dataclass(frozen=True)
class Claim:
    """The goal's target is `larger` - `smaller`."""

    goal: Goal
    larger: Expr
    smaller: Expr
    # The letters that the solution has used so far, and the methods that led here.
    taken: frozenset[str] = frozenset()
    path: tuple[str, ...] = ()
    # A point where the sides are equal. It only guides the search.
    tight: tuple[tuple[str, Expr], ...] = ()
    # The certificate's proof of this very goal.
    proof: Step | None = field(default=None, compare=False)

    @property
    def algebra(self) -> Algebra:
        return self.goal.algebra

    @cached_property
    def general(self) -> Goal:
        return self.goal.general()

    @property
    def sign(self) -> str:
        return ">" if self.goal.strict else r"\geq"

    @cached_property
    def letters(self) -> list[str]:
        return sorted(free_variables(self.goal.target))

    @cached_property
    def is_plain(self) -> bool:
        """Whether it is about a fixed number of unknowns."""
        formulas = (self.goal.target, *self.goal.hypotheses)
        return not any(n.op in (*BINDERS, "entry") for f in formulas for n in walk(f))

    def showing(self, larger: Expr, smaller: Expr, *, strict: bool | None = None) -> Claim:
        """Another claim on the same domain, which the sides' being defined is a part of."""
        needs = [] if self.goal.scope else existence_conditions(self.goal.target)
        hypotheses = tuple(dict.fromkeys((*self.goal.hypotheses, *needs)))
        strict = self.goal.strict if strict is None else strict
        goal = Goal(hypotheses, spelled(larger - smaller), strict, self.goal.scope)
        return replace(self, goal=goal, larger=larger, smaller=smaller, proof=None)

    def given(self, hypotheses: Iterable[Expr]) -> Claim:
        return replace(self, goal=replace(self.goal, hypotheses=tuple(hypotheses)), proof=None)

    def following(self, goal: Goal, proof: Step | None) -> Claim:
        """A goal that a step of the certificate leaves."""
        larger, smaller = sides_of(goal.target)
        taken = self.taken | goal.variables
        return replace(self, goal=goal, larger=larger, smaller=smaller, taken=taken, proof=proof)

    def changed(
        self, old: Mapping[str, Expr], new: Mapping[str, Expr], hypotheses: Iterable[Expr]
    ) -> Claim:
        """In other letters. `old` has the old ones in the new, and `new` the reverse."""
        larger, smaller = substitute(self.larger, old), substitute(self.smaller, old)
        point = dict(self.tight)
        moved = {n: substitute(v, point) for n, v in new.items()} if point else {}
        tight = tuple((n, v) for n, v in (point | moved).items() if n not in old)
        goal = Goal(tuple(hypotheses), spelled(larger - smaller), self.goal.strict)
        return Claim(goal, larger, smaller, self.taken | goal.variables, self.path, tight)

    def fresh(self, count: int) -> list[Expr]:
        alphabets = ("t", "u", "s", "x", "y", "z", "w") if count == 1 else _ALPHABETS
        free = [a[:count] for a in alphabets if not self.taken & set(a[:count]) and a[count - 1 :]]
        require(free, "no letters are left")
        return [var(letter) for letter in free[0]]

    @cached_property
    def _samples(self) -> Samples:
        return Samples.of_goal(self.goal)

    @cached_property
    def slacks(self) -> list[Poly]:
        """The polynomials that a hypothesis says are >= 0, and that are not so term by term."""
        found = []
        for h in self.goal.hypotheses:
            if h.op in ("<", "<=", ">=", ">"):
                larger, smaller = h.args if ">" in h.op else h.args[::-1]
                ratio = self.algebra.ratio(larger - smaller)
                mixed = len(ratio.top) > 1 and min(ratio.top.coeffs()) < 0
                if mixed and ratio.bottom.is_one() and ratio.top not in found:
                    found.append(ratio.top)
        return found

    def seems(self, target: Expr) -> bool:
        """Whether it is >= 0 at some points of the domain. This only spares the search work."""
        return not free_variables(target) <= self._samples.variables.keys() or self._samples.allow(
            target
        )

    def shows(self, left: Expr, relation: RelationOp, right: Expr = ZERO) -> bool:
        return self.algebra.shows(compare(left, relation, right))


@dataclass(frozen=True)
class Move:
    """Paragraphs, with claims in the places where their proofs go."""

    # It completes "The idea is to ...". A routine move has none.
    idea: str
    parts: tuple[str | Claim, ...]
    # For what comes from nowhere, in characters that the reader would rather read.
    surcharge: int = 0


Method = Callable[[Claim], Iterator[Move]]


def signed_terms(expr: Expr, sign: int = 1) -> list[tuple[int, Expr]]:
    if expr.op == "neg":
        return signed_terms(expr.args[0], -sign)
    if expr.op == "add":
        return [term for arg in operands(expr, "add") for term in signed_terms(arg, sign)]
    return [] if expr == ZERO else [(sign, expr)]


def signed_total(terms: Iterable[tuple[int, Expr]]) -> Expr:
    return total(term if sign > 0 else -term for sign, term in terms)


def sides_of(target: Expr) -> tuple[Expr, Expr]:
    """The two sides that it is the difference of, or else what it adds and what it takes away."""
    if target.op == "add" and len(target.args) == 2 and target.args[1].op == "neg":
        return target.args[0], target.args[1].args[0]
    terms = signed_terms(target)
    return total(t for s, t in terms if s > 0), total(t for s, t in terms if s < 0)


def spelled(expr: Expr) -> Expr:
    """Without sum signs over letters, which only the reader is shown."""
    if not any(node.op in PERMUTED for node in walk(expr)):
        return expr
    return rewrite(expr, lambda node: written_out(node) if node.op in PERMUTED else node)
