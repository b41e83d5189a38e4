"""Shorter forms of the formulas of a general goal, each checked to be equal."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from curation.solutions.writing.claims import Claim, signed_terms, signed_total, spelled
from curation.solutions.writing.display import cleaned, tex, unsigned, width
from curation.statement.expr import BINDERS, Expr
from curation.verification.checker.errors import Rejected
from curation.verification.checker.general.sums import SumAlgebra
from curation.verification.provers.classical.forms import Writer


def same(claim: Claim, one: Expr, other: Expr) -> bool:
    return bool(claim.general.algebra.ratio(spelled(one - other)).top.is_zero())


def tidy(claim: Claim, expr: Expr) -> Expr:
    """Each part, from the inside out, gives way to its normal form if that is narrower."""
    algebra = claim.general.algebra
    assert isinstance(algebra, SumAlgebra)
    writer = Writer(algebra)

    def inwards(node: Expr) -> Expr:
        if not node.args or node.op == "entry":
            return node
        node = (
            _terms_tidied(claim, node)
            if node.op in BINDERS
            else cleaned(node.with_args(map(inwards, node.args)))
        )
        with suppress(Rejected):
            other = unsigned(cleaned(writer.tidy(node)))
            if (width(other), len(tex(other))) < (width(node), len(tex(node))) and same(
                claim, other, node
            ):
                return other
        return node

    return inwards(cleaned(spelled(expr)))


def _terms_tidied(claim: Claim, ranged: Expr) -> Expr:
    first, last, body = ranged.args
    if ranged.name in claim.goal.variables:
        return ranged
    inner = replace(claim, goal=claim.general.at_index(ranged.name, first, last))
    return ranged.with_args((first, last, tidy(inner, body)))


def in_its_shape(claim: Claim, expr: Expr) -> Expr:
    """With tidy terms in its sums, but nothing else changed."""
    expr = cleaned(expr)
    if expr.op in BINDERS:
        return _terms_tidied(claim, expr)
    if expr.op == "add" and any(h.op == "=" for h in claim.goal.hypotheses):
        return expr  # Tidying would use the condition unseen.
    if expr.op == "add":
        return cleaned(expr.with_args(tidy(claim, term) for term in expr.args))
    return expr.with_args(in_its_shape(claim, arg) for arg in expr.args)


def negated(expr: Expr) -> Expr:
    if expr.op == "sum":
        return expr.with_args((*expr.args[:2], negated(expr.args[2])))
    return cleaned(signed_total(signed_terms(expr, -1)))


def tidied(claim: Claim) -> Claim:
    return replace(claim, larger=tidy(claim, claim.larger), smaller=tidy(claim, claim.smaller))
