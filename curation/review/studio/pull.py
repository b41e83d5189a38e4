"""The server's annotations -> the ledger. Nothing on the server is changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from curation.ledger.files import append, read_ledger
from curation.records.reviews import Decision
from curation.review.studio.accounts import members
from curation.review.studio.annotations import AnnotationReader
from curation.review.studio.client import connect, one_line
from curation.review.studio.connection import Connection
from curation.review.studio.drafts import drafts_of, unsubmitted
from curation.review.studio.project import tasks_titled
from curation.review.studio.tasks import Task
from curation.support.errors import CannotRun


class NoProject(CannotRun):
    """It was deleted or never made. A push mends either."""


@dataclass(frozen=True, slots=True)
class Pulled:
    new: tuple[Decision, ...]
    # Annotations that the ledger held already.
    known: int
    notes: tuple[str, ...]

    def lines(self) -> list[str]:
        kinds = Counter(decision.decision for decision in self.new)
        counts = ", ".join(f"{count} {kind}" for kind, count in sorted(kinds.items()))
        new = f"{len(self.new)} new ({counts})" if self.new else "none new"
        return [*self.notes, f"Pulled decisions: {new}, {self.known} already in the ledger."]


def pull(connection: Connection, title: str, ledger_folder: Path) -> Pulled:
    """All or nothing: the ledger is written once, after the last page has arrived."""
    with connect(connection) as client:
        if (tasks := tasks_titled(client, title)) is None:
            raise NoProject(
                f"{connection.url} has no review project `{title}`: it was deleted, renamed or "
                "never made. The ledger is unchanged, and `curate review push` makes a new one."
            )
        ledger = list(read_ledger(ledger_folder))
        reader = AnnotationReader(members(client, tasks), ledger)
        drafts = drafts_of(client, tasks)
    found = {
        decision.origin: (task.id, decision)
        for task in tasks
        if not all(map(reader.is_recorded, task.annotations))
        for _, decision in reader.decisions(task)
    }
    new = append(ledger_folder, (decision for _, decision in found.values()))
    notes = [
        f"Task {found[d.origin][0]}, {one_line(d.reviewer)}: not counted. {one_line(d.reason)}."
        for d in new
        if d.decision == "void"
    ]
    notes += [
        f"Task {task.id}: not recorded. It did not come from a push, or its ticket is damaged."
        for task in tasks
        if task.annotations and task.ticket is None
    ]
    notes += _crowded(tasks, {found[decision.origin][0] for decision in new})
    notes += unsubmitted(drafts, [*ledger, *new])
    total = sum(len(task.annotations) for task in tasks if task.ticket)
    return Pulled(tuple(new), total - len(new), tuple(notes))


def _crowded(tasks: Iterable[Task], with_news: Container[int]) -> Iterator[str]:
    for task in (task for task in tasks if task.id in with_news):
        people = {each.owner for each in task.annotations if each.editor and not each.skipped}
        if 0 < task.quota < len(people):
            yield (
                f"Task {task.id}: {len(people)} reviewers took it, and {task.quota} were asked. "
                "All count. Only Label All Tasks reserves a task."
            )
