"""The inequalities that a verdict on a faulty question rests on, each made from the question."""

from __future__ import annotations

from dataclasses import replace

from curation.records.verdicts import Point
from curation.statement.expr import (
    ONE,
    ZERO,
    Expr,
    RelationOp,
    compare,
    free_variables,
    substitute,
    total,
    var,
    walk,
)
from curation.statement.ground import size_parameters
from curation.statement.model import Question, Statement, Variable
from curation.verification.checker import obligations
from curation.verification.checker.errors import require

# That `left relation right` holds on the statement's whole domain.
Claim = tuple[Statement, str]


def without_conditions_on(statement: Statement, name: str) -> Statement:
    kept = tuple(h for h in statement.hypotheses if name not in free_variables(h))
    return replace(statement, hypotheses=kept)


def at_constant(question: Question, constant: Expr) -> Statement:
    """The statement at this constant, whether or not a hypothesis allows the value."""
    name = str(question.constant)
    return obligations.with_values(
        without_conditions_on(question.statement, name), {name: constant}
    )


def for_any_constant(question: Question) -> Statement:
    """The statement with its constant, if it has one, as one more variable."""
    statement = question.statement
    if question.constant is None:
        return statement
    return replace(statement, variables=(*statement.variables, Variable(question.constant)))


def domain_of(question: Question) -> Statement:
    """The hypotheses alone, between sides that are defined everywhere."""
    if question.constant is None:
        return replace(question.statement, left=ZERO, right=ZERO)
    obligations.require_fixed_domain(question)
    return replace(at_constant(question, ONE), left=ZERO, right=ZERO)


def unfixed_names(question: Question, answer: Expr) -> list[str]:
    """What an answer mentions and the question does not fix."""
    names = sorted(free_variables(answer) - obligations.given_names(question.statement))
    return names + [node.name for node in walk(answer) if node.op == "entry"]


def empty(statement: Statement) -> Claim:
    """It fails at each point of the domain where the sides are defined."""
    return replace(statement, left=(statement.left - statement.right) * ZERO, right=ONE), ">="


def only_at(domain: Statement, point: Point) -> Claim:
    """No point of the domain is at any distance from this one."""
    names = (*size_parameters(domain), *obligations.plain_at(domain, point).variables)
    require(names, "there is no variable")
    return replace(domain, left=total((var(n) - point[n]) ** 2 for n in names), right=ZERO), "<="


def no_end(question: Question, start: Expr | None) -> Claim:
    """Every constant from `start` on holds. With no start, a better one never does harm."""
    statement, name = question.statement, str(question.constant)
    limits = (h for h in statement.hypotheses if name in free_variables(h))
    require(all(h.op in ("<", ">") for h in limits), "a hypothesis may give the constant an end")
    onwards: RelationOp = ">=" if question.sense == "largest" else "<="
    if start is not None:
        conditions = [compare(var(name), onwards, start)]
        conditions += [compare(var(name), ">", 0)] * obligations.assumed_positive(question)
        hypotheses = (*statement.hypotheses, *conditions)
        return replace(for_any_constant(question), hypotheses=hypotheses), str(question.relation)
    margin = obligations.gap(statement, question.relation)
    hidden = any(name in free_variables(d.value) for d in statement.definitions)
    require(not hidden and obligations.is_linear_in(margin, name), "the constant is not linear")
    slope = substitute(margin, {name: ONE}) - substitute(margin, {name: ZERO})
    return replace(without_conditions_on(statement, name), left=slope, right=ZERO), onwards
