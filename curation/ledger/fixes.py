"""Reviewers' corrections, on their way back through the reader and the verifier.

A fix is only a proposal. The problem is read and verified as each fix has it and as its author
wrote it, and the newest version that stands goes on.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from curation.ledger.hashes import fix_id
from curation.ledger.history import History
from curation.records.items import Part, Study
from curation.records.problems import Problem, SetAside
from curation.statement.model import OPTION_RELATIONS

# The reason of the note on a fix that does not stand.
FAILED = "fix_failed"


def proposed(problem: Problem, history: History) -> Iterator[Problem]:
    """The problem as each fix has it, the newest first."""
    known, stated = set(), problem.formal or problem.text
    for decision in reversed(history.standing_about([problem.id])):
        fix = decision.fix
        if not (fix and decision.objects and fix.source == problem.statement_hash):
            continue
        if (name := fix_id(problem.id, fix)) not in known:
            known.add(name)
            yield replace(
                problem,
                formal=fix.statement or fix.item or problem.formal,
                answer=fix.answer or problem.answer,
                fix=name,
                former=problem.former or (stated if fix.statement else None),
            )


def failure(fixed: Problem, loss: SetAside) -> SetAside:
    typed = [f"the statement `{' '.join(fixed.formal.split())}`"] if fixed.formal else []
    typed += [f"the answer `{fixed.answer}`"] if fixed.answer else []
    message = f"A reviewer's fix does not stand. {loss.message} It has {' with '.join(typed)}."
    return replace(loss, reason=FAILED, message=message)


def came_out_as_typed(studied: Study) -> bool:
    """Whether the maker of the fix has seen the answers, because they typed them."""
    return all(_as_typed(part, studied.problem) for part in studied.parts)


def _as_typed(part: Part, problem: Problem) -> bool:
    question, verdict = part.claim.question, part.claim.verdict
    if part.loose_constant or verdict.assumptions or question.assumptions:
        return False
    if question.kind != "proof":
        return problem.answer is not None
    if problem.answer is not None:
        # Without the item that it is for, the answer was not compared with anything.
        return verdict.verdict == "undecided" or bool(part.bound and part.relation)
    return OPTION_RELATIONS.get(verdict.relation or "F") == question.relation
