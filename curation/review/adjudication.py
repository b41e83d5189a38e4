"""The curator's word on a disagreement between reviewers."""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Literal

from curation.ledger.files import LEDGER, append, moment
from curation.ledger.history import load_history
from curation.records.params import load_params
from curation.records.reviews import Case, Entry
from curation.review.decisions import decide
from curation.review.queue import load_queue
from curation.support.errors import CannotRun


def adjudicate(case: str, decision: Literal["accept", "reject"], by: str, reason: str) -> str:
    """Record it, and say what follows. `case` is a family, or the id of one of its problems."""
    found = _find(case)
    if not (by.strip() and reason.strip()):
        raise CannotRun("A settlement needs a reason, and the address of whoever makes it.")
    history = load_history(load_params())
    # A fix, and a rejection that it would override, were made on an earlier screen.
    words = [*found.standing, *history.standing(found.ticket.seen)]
    if decision == "accept" and not found.items and all(w.decision != "reject" for w in words):
        why = found.losses[0].message
        raise CannotRun(f"{case} was set aside, and only a fix brings it back. {why}")
    if all(word.decision == decision for word in words):
        raise CannotRun(f"{case} has no decision in the ledger that this would overrule.")
    # It must come after the words that it overrules, even if the server's clock is ahead.
    now = max(datetime.now(UTC), *(moment(word) + timedelta(microseconds=1) for word in words))
    time = now.strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    word = replace(decide(found.ticket, Entry(decision, reason), by.strip(), time), settles=True)
    if decision == "accept" and history.people.wrote(word, (p.author for p in found.problems)):
        raise CannotRun(f"{by} wrote {case}, so somebody else must settle in its favour.")
    append(LEDGER, [word])
    return f"Recorded in {LEDGER}/: {decision} {found.id}. Run `dvc repro` to apply it."


def _find(name: str) -> Case:
    for case in load_queue():
        if name in (case.id, *(problem.id for problem in case.problems)):
            return case
    raise CannotRun(f"There is no family or problem `{name}`. See `curate review status`.")
