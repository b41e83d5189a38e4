"""A sample -> the server, and its annotations -> labels. Both are safe to run again."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from curation.review.decisions import Malformed
from curation.review.studio.accounts import Member, members
from curation.review.studio.client import connect, one_line
from curation.review.studio.connection import Connection
from curation.review.studio.importing import import_tasks
from curation.review.studio.project import UNFINISHED, Purpose, prepare_project, tasks_titled
from curation.review.studio.tasks import Annotation, Task, list_tasks, sealed
from curation.scoring.calibration.labels import Label, append_labels
from curation.scoring.calibration.sample import Judged
from curation.scoring.calibration.screen import FORM_MARK, faults_of, label_config, page
from curation.support.errors import CannotRun
from curation.support.jsonl import locked
from curation.support.terminal import counted

CALIBRATION = Purpose(
    command="curate calibrate push",
    title_setting="with --project",
    form_mark=FORM_MARK,
    views={"To label": [UNFINISHED]},
)
# An import locks the server's database, and a response can be long.
_BATCH_SIZE = 50


def push(connection: Connection, sample: Sequence[Judged], title: str, folder: Path) -> list[str]:
    """Add the responses that have no task yet. Returns what to tell the curator."""
    folder.mkdir(parents=True, exist_ok=True)
    # Pushes from one workspace take turns.
    with locked(folder), connect(connection) as client:
        project, notes = prepare_project(client, title, label_config(), CALIBRATION)
        present = {task.key for task in list_tasks(client, project) if task.intact}
        missing = [judged for judged in sample if judged.key not in present]
        for start in range(0, len(missing), _BATCH_SIZE):
            tasks: list[Any] = [
                {"data": sealed({"key": each.key, "page": page(each.problem, each.response)})}
                for each in missing[start : start + _BATCH_SIZE]
            ]
            import_tasks(client, project, tasks)
    return [
        *notes,
        f"Sampled {counted(len(sample), 'response')}: {len(missing)} new, "
        f"{len(sample) - len(missing)} already on the server.",
        f"Reviewers press Label All Tasks at {connection.url}/projects/{project}/data",
    ]


def pull(connection: Connection, title: str, folder: Path) -> list[str]:
    """All or nothing, and the server is not changed. Returns what to tell the curator."""
    with connect(connection) as client:
        if (tasks := tasks_titled(client, title, CALIBRATION)) is None:
            raise CannotRun(
                f"{connection.url} has no calibration project `{title}`. "
                f"`{CALIBRATION.command}` makes one."
            )
        accounts = members(client, tasks)
    found = list(_labels(tasks, accounts))
    labels = [each for each in found if isinstance(each, Label)]
    notes = [each for each in found if isinstance(each, str)]
    new = len(append_labels(folder, labels))
    counts = f"{new} new, {len(labels) - new} already in {folder}, {len(notes)} not counted"
    return [*notes, f"Pulled labels: {counts}."]


def _labels(tasks: Sequence[Task], accounts: Mapping[int | None, Member]) -> Iterator[Label | str]:
    """For each annotation, its label or why it has none. A draft is not an annotation."""
    # By response and not by task, since two workspaces that push at once can make two tasks.
    spoken: set[tuple[str, str]] = set()
    pairs = ((task, annotation) for task in tasks for annotation in task.annotations)
    for task, annotation in sorted(pairs, key=lambda pair: (pair[1].created, pair[1].id)):
        who = accounts.get(annotation.owner, Member(f"account {annotation.owner}")).email
        try:
            _require_genuine(task, annotation, accounts)
            faults = faults_of(annotation.result)
            if (task.key, who) in spoken:
                raise Malformed("It is this reviewer's second annotation. Edit the first instead.")
        except Malformed as cause:
            yield f"Task {task.id}, {one_line(who)}: not counted. {one_line(cause)}."
        else:
            spoken.add((task.key, who))
            yield Label(task.key, who, faults, annotation.updated, annotation.origin)


def _require_genuine(
    task: Task, annotation: Annotation, accounts: Mapping[int | None, Member]
) -> None:
    if annotation.skipped:
        raise Malformed("It was skipped.")
    if not task.intact:
        raise Malformed("Its task did not come from a push, or was edited on the server.")
    if annotation.editor is None:
        raise Malformed("It was imported or copied, not submitted by its reviewer.")
    if annotation.editor != annotation.owner:
        raise Malformed("Somebody else saved over it, or saved it in this name.")
    if annotation.owner not in accounts:
        raise Malformed("Its account is no longer on the server.")
