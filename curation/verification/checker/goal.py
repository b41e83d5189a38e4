"""What a proof must show, and the steps that it is made of."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from curation.statement.codec import expr_from_json
from curation.statement.expr import RELATIONS, ZERO, Expr, compare, free_variables, substitute, var
from curation.verification.checker.algebra import Algebra
from curation.verification.checker.errors import require
from curation.verification.checker.general.scope import Scope, conditions_to_exist, of_each_term
from curation.verification.checker.general.sums import SumAlgebra
from curation.verification.checker.shape import require_well_formed

# {"rule": its name, ...its data..., "then": [a proof for each goal that the rule leaves]}
Step = dict[str, Any]
_STRICT = ("<", ">", "!=")


@dataclass(frozen=True)
class Goal:
    """At every real point where the hypotheses hold and the target is defined, it is >= 0.

    So a rule that hands on a new goal must make sure that the new target and hypotheses are
    defined at each point that the new goal is meant to cover.

    A goal with a scope is *general*. It may speak of whole numbers, sequences and sums over a
    range, and it also says that its target is defined wherever the hypotheses hold.
    """

    hypotheses: tuple[Expr, ...]
    target: Expr
    strict: bool = False
    scope: Scope | None = None

    @cached_property
    def algebra(self) -> Algebra:
        if self.scope is None:
            return Algebra(self.hypotheses, [self.target])
        return copy(_taught(self.hypotheses, self.variables, self.scope))

    @cached_property
    def variables(self) -> frozenset[str]:
        declared = self.scope.whole if self.scope else frozenset()
        return declared.union(*map(free_variables, (*self.hypotheses, self.target)))

    def assuming(self, *conditions: Expr) -> Goal:
        return replace(self, hypotheses=(*self.hypotheses, *conditions))

    def showing(self, target: Expr, strict: bool) -> Goal:
        return replace(self, target=target, strict=strict)

    def general(self, scope: Scope | None = None) -> Goal:
        """The same as a general goal, whose hypotheses say what it takes to be defined."""
        if self.scope:
            return self
        needs = (need for f in (*self.hypotheses, self.target) for need in conditions_to_exist(f))
        implied = (each for h in self.hypotheses for each in of_each_term(h))
        hypotheses = tuple(dict.fromkeys((*self.hypotheses, *implied, *needs)))
        return Goal(hypotheses, self.target, self.strict, scope or Scope())

    def needing(self, condition: Expr) -> Goal:
        """The goal that a comparison holds, or that it does at each index of a range."""
        if condition.op == "all":
            first, last, body = condition.args
            return self.at_index(condition.name, first, last).needing(body)
        left, right = condition.args[::-1] if "<" in condition.op else condition.args
        gap = left if right == ZERO else left - right
        require(condition.op in RELATIONS - {"="}, "it is no inequality")
        return self.showing(gap**2 if condition.op == "!=" else gap, condition.op in _STRICT)

    def at_index(self, name: str, first: Expr, last: Expr) -> Goal:
        """With one more whole variable, which lies in this range."""
        index, scope = var(self.fresh(name)), self.scope or Scope()
        inside = self.assuming(compare(index, ">=", first), compare(index, "<=", last))
        return replace(inside, scope=replace(scope, whole=scope.whole | {name}))

    def substituted(self, values: Mapping[str, Expr]) -> Goal:
        hypotheses = tuple(substitute(hypothesis, values) for hypothesis in self.hypotheses)
        return Goal(hypotheses, substitute(self.target, values), self.strict)

    def formula(self, data: object) -> Expr:
        """A formula from a certificate, once it is seen to be defined on the whole domain."""
        expr = self.read(data)
        self.algebra.require_defined(expr)
        return expr

    def read(self, data: object, *bound: str) -> Expr:
        """A formula in the goal's variables and the `bound` ones, which may be undefined."""
        expr = expr_from_json(data)
        require_well_formed(expr, indexed=self.scope is not None)
        unknown = free_variables(expr) - self.variables - set(bound)
        require(not unknown, f"{min(unknown, default='')} is not a variable of the goal")
        return expr

    def fresh(self, name: object) -> str:
        require(isinstance(name, str) and name[:1].isalpha(), "a name must start with a letter")
        require(name not in self.variables, f"{name} is already in use")
        return str(name)


@lru_cache(maxsize=32)  # the goals of a chain share their hypotheses
def _taught(hypotheses: tuple[Expr, ...], variables: frozenset[str], scope: Scope) -> SumAlgebra:
    return SumAlgebra(hypotheses, variables, scope)


def read_formula(data: object) -> Expr:
    expr = expr_from_json(data)
    require_well_formed(expr)
    return expr
