"""Decisions that were begun and never arrived, as after a Submit while the server was down."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from label_studio_sdk import LabelStudio

from curation.ledger.files import in_order, moment
from curation.records.reviews import Decision
from curation.review.decisions import Malformed
from curation.review.screen.entries import begun
from curation.review.studio.client import one_line
from curation.review.studio.tasks import Task


@dataclass(frozen=True, slots=True)
class Draft:
    task: Task
    reviewer: str
    time: datetime
    # As the form names it, and any text that was saved with it.
    decision: str
    words: str


def drafts_of(client: LabelStudio, tasks: Iterable[Task]) -> list[Draft]:
    """Those that hold a decision. A listing has only the asker's own, and the SDK no call."""
    found = []
    for task in (task for task in tasks if task.drafted and task.ticket):
        reply = client._client_wrapper.httpx_client.request(
            f"api/tasks/{task.id}/drafts", method="GET"
        )
        rows: list[dict[str, Any]] = reply.raise_for_status().json()
        for row in rows:
            # "Name address, id"
            reviewer = row["created_username"].rpartition(", ")[0].rpartition(" ")[2]
            time = datetime.fromisoformat(row["updated_at"])
            with suppress(Malformed):
                found.append(Draft(task, reviewer, time, *begun(row["result"])))
    return found


def unsubmitted(drafts: Iterable[Draft], ledger: Sequence[Decision]) -> Iterator[str]:
    """A line for each, until its reviewer decides on that problem after all."""
    decided = {(d.reviewer, d.problem): moment(d) for d in in_order(ledger) if d.decision != "void"}
    for draft in drafts:
        task = draft.task
        problems = [target.problem for target in task.ticket.targets] if task.ticket else []
        if any(decided.get((draft.reviewer, name), draft.time) > draft.time for name in problems):
            continue
        # An objection matters most when others have closed the task meanwhile.
        if task.full and draft.decision == "accept":
            continue
        fate = "The task is closed: ask them." if task.full else "They can still submit it."
        said = f" It said: {one_line(draft.words)}." if draft.words else ""
        yield (
            f"Task {task.id} ({one_line(problems[0])}), {one_line(draft.reviewer)}: "
            f"`{one_line(draft.decision)}` was chosen and never submitted.{said} {fate}"
        )
