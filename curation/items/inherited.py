"""What becomes of a solution when its problem is restated, or its answer corrected.

That no step is refuted does not do here: a proof of the old claim may reach it in words, or by
steps that cannot be checked.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from curation.deriving.placement import with_constant
from curation.reading import meaning
from curation.reading.problems import understand
from curation.records.items import Finding, Reading, Study
from curation.records.problems import Problem
from curation.records.solutions import Authored
from curation.records.steps import Step
from curation.statement.expr import ZERO, Expr
from curation.statement.fingerprint import same_formula
from curation.statement.model import OPTION_RELATIONS, Question

_UNREAD = "It was written for another wording of the problem, which could not be read."
_DIRECTION = {">=": 1, ">": 1, "=": 0, "<=": -1, "<": -1}


def inherited(solution: Authored, former: Problem, studied: Study) -> Authored:
    """`solution` was written for `former`, and its steps were checked for `studied`."""
    quotes_the_old = _numbers(solution.text) & (_stated(former) - _stated(studied.problem))
    if not quotes_the_old and all(_shows(solution.steps, part.claim) for part in studied.parts):
        return solution
    before, now = understand(former), understand(studied.problem)
    if not isinstance(before, Reading):
        return replace(solution, faults=(*solution.faults, _UNREAD))
    if isinstance(now, Reading) and _asks_no_more(now, before):
        return solution
    return replace(solution, outdated=True)


def _numbers(text: str) -> set[str]:
    return set(re.findall(r"\d+", text))


def _stated(problem: Problem) -> set[str]:
    """Without the numbers that any solution has."""
    return _numbers(f"{problem.formal or problem.text} {problem.answer or ''}") - {"0", "1", "2"}


def _asks_no_more(now: Reading, before: Reading) -> bool:
    """The same claims, at most under further hypotheses, such as a forgotten "positive"."""
    if before.answer not in (None, now.answer):
        return False
    return all(
        any(_narrows(meaning(new), meaning(old)) for old in before.questions)
        for new in now.questions
    )


def _narrows(new: Question, old: Question) -> bool:
    wider = replace(new, statement=replace(new.statement, hypotheses=old.statement.hypotheses))
    return wider == old and set(old.statement.hypotheses) <= set(new.statement.hypotheses)


def _shows(steps: Sequence[Step], claim: Finding) -> bool:
    question, verdict = claim.question, claim.verdict
    relation = question.relation or (verdict.relation and OPTION_RELATIONS.get(verdict.relation))
    if relation not in _DIRECTION or (question.constant and not verdict.constant):
        return False
    statement = question.statement
    if question.constant and verdict.constant:
        statement = with_constant(question, verdict.constant)
    left, right, wanted = statement.left, statement.right, _DIRECTION[relation]
    forms = [(left, wanted, right), (left - right, wanted, ZERO), (ZERO, wanted, right - left)]
    forms += [(last, -direction, first) for first, direction, last in forms]
    return any(
        way == direction and same_formula(start, first) and same_formula(end, last)
        for start, way, end in _chains(steps)
        for first, direction, last in forms
    )


def _chains(steps: Sequence[Step]) -> Iterator[tuple[Expr, int, Expr]]:
    """The ends and the direction of each run of proved steps, as in A = B >= C."""
    runs: list[tuple[Expr, int, Expr]] = []
    for step in steps:
        if step.status != "proved" or not step.claim or step.claim.op not in _DIRECTION:
            runs = []
            continue
        (left, right), turn = step.claim.args, _DIRECTION[step.claim.op]
        runs = [(a, way or turn, right) for a, way, b in runs if b == left and way * turn >= 0]
        runs.append((left, turn, right))
        yield from runs
