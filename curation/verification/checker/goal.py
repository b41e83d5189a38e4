"""What a proof must show, and the steps that it is made of."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from curation.statement.codec import expr_from_json
from curation.statement.expr import Expr, free_variables, substitute
from curation.verification.checker.algebra import Algebra
from curation.verification.checker.errors import require
from curation.verification.checker.shape import require_well_formed

# {"rule": its name, ...its data..., "then": [a proof for each goal that the rule leaves]}
Step = dict[str, Any]


@dataclass(frozen=True)
class Goal:
    """At every real point where the hypotheses hold and the target is defined, it is >= 0.

    So a rule that hands on a new goal must make sure that the new target and hypotheses are
    defined at each point that the new goal is meant to cover.
    """

    hypotheses: tuple[Expr, ...]
    target: Expr
    strict: bool = False

    @cached_property
    def algebra(self) -> Algebra:
        return Algebra(self.hypotheses, [self.target])

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*map(free_variables, (*self.hypotheses, self.target)))

    def assuming(self, *conditions: Expr) -> Goal:
        return replace(self, hypotheses=(*self.hypotheses, *conditions))

    def showing(self, target: Expr, strict: bool) -> Goal:
        return Goal(self.hypotheses, target, strict)

    def substituted(self, values: Mapping[str, Expr]) -> Goal:
        hypotheses = tuple(substitute(hypothesis, values) for hypothesis in self.hypotheses)
        return Goal(hypotheses, substitute(self.target, values), self.strict)

    def formula(self, data: object) -> Expr:
        """A formula from a certificate, once it is seen to be defined on the whole domain."""
        expr = read_formula(data)
        self.algebra.require_defined(expr)
        return expr

    def fresh(self, name: object) -> str:
        require(isinstance(name, str) and name[:1].isalpha(), "a name must start with a letter")
        require(name not in self.variables, f"{name} is already in use")
        return str(name)


def read_formula(data: object) -> Expr:
    expr = expr_from_json(data)
    require_well_formed(expr)
    return expr
