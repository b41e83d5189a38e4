"""From a statement to the first goals of its proof."""

from __future__ import annotations

from curation.statement import triangle
from curation.statement.expr import BINDERS, PERMUTED, Expr, rewrite, walk, written_out
from curation.statement.model import Statement
from curation.verification.checker import obligations
from curation.verification.checker.errors import require
from curation.verification.checker.general.scope import Scope, put
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.termwise import termwise_goals


def opening(
    statement: Statement, relation: str, proof: Step
) -> tuple[list[Goal], list[Step | None]]:
    """The goals that make `left relation right` hold, and the proof that is offered for each."""
    if proof["rule"] == "general":
        return [general_goal(statement, relation)], proof["then"]
    if proof["rule"] == "termwise":
        return termwise_goals(statement, relation, proof["lemmas"]), proof["then"]
    plain = obligations.plain_at(statement, {})
    if proof["rule"] == "whole":
        return [obligations.goal_for(obligations.with_whole_steps(plain), relation)], proof["then"]
    return [obligations.goal_for(plain, relation)], [proof]


def general_goal(statement: Statement, relation: str) -> Goal:
    """For all sizes at once."""
    hypotheses, margin = spelled(statement, relation)
    whole = frozenset(v.name for v in statement.variables if v.integer)
    return Goal(hypotheses, margin, "=" not in relation).general(Scope(whole, statement.sequences))


def spelled(statement: Statement, relation: str) -> tuple[tuple[Expr, ...], Expr]:
    """The hypotheses and the gap. Sums over a range stay, and all else is written out."""
    conditions: list[Expr] = []
    letters: dict[str, Expr] = {}
    if statement.triangle:
        _, conditions, letters = triangle.spell_out(statement.triangle)

    def spell(expr: Expr) -> Expr:
        return put(rewrite(expr, _written_out), letters)

    for definition in statement.definitions:
        letters[definition.name] = spell(definition.value)
    hypotheses = [part for h in (*conditions, *statement.hypotheses) for part in _parts(spell(h))]
    return tuple(hypotheses), spell(obligations.gap(statement, relation))


def _written_out(node: Expr) -> Expr:
    if node.op not in PERMUTED:
        return node
    require(not any(n.op in (*BINDERS, "entry") for n in walk(node)), "a cyclic sum has an index")
    return written_out(node)


def _parts(condition: Expr) -> list[Expr]:
    """Without `and`, also under an index."""
    if condition.op == "all":
        return [condition.with_args((*condition.args[:2], p)) for p in _parts(condition.args[2])]
    if condition.op == "and":
        return [part for arg in condition.args for part in _parts(arg)]
    return [condition]
