"""Reviewers' corrections, on their way back through the reader and the verifier.

A fix is only a proposal. The problem is read and verified as each fix has it and as its author
wrote it, and the newest version that stands goes on.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from curation.ledger.hashes import fix_id
from curation.ledger.history import History
from curation.records.problems import Problem, SetAside

# The reason of the note on a fix that does not stand.
FAILED = "fix_failed"


def proposed(problem: Problem, history: History) -> Iterator[Problem]:
    """The problem as each fix has it, the newest first."""
    known, stated = set(), problem.formal or problem.text
    for decision in reversed(history.standing_about([problem.id])):
        fix = decision.fix
        if not (fix and fix.restates and fix.source == problem.statement_hash):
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
