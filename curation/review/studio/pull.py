"""The server's annotations -> the ledger. Nothing on the server is changed."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from curation.ledger.files import append, read_ledger
from curation.records.reviews import Decision
from curation.review.studio.annotations import AnnotationReader, members
from curation.review.studio.client import connect, one_line
from curation.review.studio.connection import Connection
from curation.review.studio.project import tasks_titled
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
        reader = AnnotationReader(members(client), read_ledger(ledger_folder))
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
    total = sum(len(task.annotations) for task in tasks if task.ticket)
    return Pulled(tuple(new), total - len(new), tuple(notes))
