"""A curator's problem, changed in one place. The verifier then finds the constant that fits."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from random import Random

from curation.composing.proposals import Move, Proposal
from curation.composing.screening import Fault
from curation.deriving.constants import free_letter
from curation.deriving.placement import candidates, with_constant
from curation.records.items import Finding
from curation.records.verdicts import Budget
from curation.statement.expr import (
    WEAK,
    Expr,
    compare,
    free_variables,
    number,
    product,
    total,
    var,
    walk,
    without_cycles,
)
from curation.statement.latex import RELATION_SIGNS, latex
from curation.statement.model import Question, Statement
from curation.statement.prose import domain_text


@dataclass(frozen=True)
class Variation:
    # The id of the curator's problem.
    varies: str
    bound: Question


def can_vary(question: Question) -> bool:
    statement = question.statement
    few = 2 <= len(statement.variables) <= 4 or statement.triangle is not None
    plain = not statement.sequences and not any(v.integer or v.given for v in statement.variables)
    return few and plain and question.relation in WEAK


def _bound(question: Question, statement: Statement) -> Question | None:
    """With the constant where the curator's problem has it, or would."""
    changed = replace(question, statement=statement, assumptions=(), assumed_real=())
    if question.constant:
        return replace(changed, kind="bound", relation=WEAK[question.relation or ">="])
    return next((c.question for c in candidates(changed, WEAK[question.relation or ">="])), None)


def _spelled(statement: Statement) -> Statement:
    return replace(
        statement, left=without_cycles(statement.left), right=without_cycles(statement.right)
    )


def _weighted(term: Expr, k: int) -> Expr:
    if term.op == "div":
        return _weighted(term.args[0], k) / term.args[1]
    if term.op == "neg":
        return -_weighted(term.args[0], k)
    first, *rest = term.args if term.op == "mul" else (term,)
    if first.op == "num" and first.name.isdigit():
        return product([number(int(first.name) * k), *rest])
    return product([number(k), first, *rest])


def _reweighted(formula: Expr, choices: Random) -> Expr:
    """One term keeps its weight and another does not, or the sum would only be scaled."""
    more = choices.choices((1, 1, 2, 3, 4), k=len(formula.args) - 2)
    weights = choices.sample([1, choices.choice((2, 3, 4)), *more], len(formula.args))
    pairs = zip(formula.args, weights, strict=True)
    return formula.with_args(_weighted(term, k) if k > 1 else term for term, k in pairs)


def other_weights(question: Question, choices: Random) -> Question | None:
    """On the terms of a side, or of an equation."""
    statement = _spelled(question.statement)
    equations = (h for h in statement.hypotheses if h.op == "=")
    sides = [statement.left, statement.right, *(h.args[0] for h in equations)]
    if not (sums := [side for side in sides if side.op == "add"]):
        return None
    old = choices.choice(sums)
    return _bound(question, _replaced(statement, {old: _reweighted(old, choices)}))


def new_constraint(question: Question, choices: Random) -> Question | None:
    """One that rules out equal values, so that the extreme moves to its edge."""
    statement = question.statement
    first, *others = (
        var(name)
        for name in choices.sample(_letters(statement), 2 + (len(_letters(statement)) > 2))
    )
    others = others[: choices.randint(1, len(others))]
    k = choices.choice((2, 3, 4) if len(others) == 1 else (1, 2, 3))
    size = total(sorted(others, key=lambda letter: letter.name))
    condition = compare(first, ">=", size if k == 1 else number(k) * size)
    return _bound(question, replace(statement, hypotheses=(*statement.hypotheses, condition)))


def sharper_form(question: Question, choices: Random) -> Question | None:
    """How much of a square the gap between the sides has room for."""
    if question.constant or not question.relation:
        return None
    statement, names = question.statement, _letters(question.statement)
    x, y = (var(name) for name in choices.choice(list(combinations(names, 2))))
    whole, constant = total(map(var, names)), free_letter(statement)
    square = var(constant) * (x - y) ** 2
    room = choices.choice([square, square * whole, square / whole, square / whole**2])
    larger, smaller = statement.left, statement.right
    if "<" in question.relation:
        larger, smaller = smaller, larger
    terms = smaller.args if smaller.op == "add" else (smaller,) * (smaller != number(0))
    sharper = replace(statement, left=larger, right=total([*terms, room]))
    return Question("bound", sharper, ">=", constant, "largest")


def inner_coefficient(question: Question, choices: Random) -> Question | None:
    """Another member of a family, as a/(b + 2c) is for a/(b + c). All like terms change alike."""
    statement, k = _spelled(question.statement), choices.choice((2, 3, 4, 5))
    inner = list(_inner_sums(statement.left - statement.right))
    if not inner:
        return None
    size = len(choices.choice(inner).args)
    place = choices.randrange(size)
    changes = {
        old: old.with_args(_weighted(t, k) if n == place else t for n, t in enumerate(old.args))
        for old in inner
        if len(old.args) == size
    }
    return _bound(question, _replaced(statement, changes, hypotheses=False))


def _inner_sums(formula: Expr) -> Iterator[Expr]:
    for node in (node for node in walk(formula) if node.op in ("div", "root", "pow")):
        part = node.args[node.op == "div"]
        if part.op == "add" and free_variables(part):
            yield part


def _letters(statement: Statement) -> list[str]:
    corners = statement.triangle and (statement.triangle.sides or statement.triangle.angles)
    return list(corners or (variable.name for variable in statement.variables))


def _replaced(
    statement: Statement, changes: dict[Expr, Expr], hypotheses: bool = True
) -> Statement:
    def changed(formula: Expr) -> Expr:
        return changes.get(formula) or formula.with_args(map(changed, formula.args))

    conditions = tuple(map(changed, statement.hypotheses)) if hypotheses else statement.hypotheses
    left, right = changed(statement.left), changed(statement.right)
    return replace(statement, left=left, right=right, hypotheses=conditions)


VARIATIONS: dict[str, Callable[[Question, Random], Question | None]] = {
    "other_weights": other_weights,
    "new_constraint": new_constraint,
    "sharper_form": sharper_form,
    "inner_coefficient": inner_coefficient,
}


def proposed(variation: Variation, budget: Budget) -> Proposal | Fault:
    """With the best constant, and a proof written from its certificate. This needs a worker."""
    from curation.solutions.writing import written_proofs
    from curation.verification.verify import verify

    bound = variation.bound
    verdict = verify(bound, None, budget)
    if (verdict.verdict, verdict.evidence) != ("confirmed", "certificate") or not verdict.constant:
        return "not_certified"
    if not (proofs := written_proofs(Finding(bound, verdict), budget)):
        return "no_solution"
    statement = with_constant(bound, verdict.constant)
    return Proposal(
        domain_text(statement),
        latex(statement.left),
        RELATION_SIGNS[bound.relation or ">="],
        latex(statement.right),
        latex(verdict.constant),
        (Move(None, proofs[0]),),
        varies=variation.varies,
    )
