"""The queue -> the server. Each run compares the two afresh, so it can stop anywhere."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from label_studio_sdk import LabelStudio

from curation.ledger.files import LEDGER, read_ledger
from curation.records.reviews import Case, Need
from curation.review.queue import NEED_TITLES
from curation.review.screen.form import label_config, prefill
from curation.review.screen.page import task_fields
from curation.review.studio.accounts import members
from curation.review.studio.annotations import AnnotationReader
from curation.review.studio.client import FAILURES, cause, connect
from curation.review.studio.connection import Connection
from curation.review.studio.importing import import_tasks
from curation.review.studio.plan import Change, Plan, first_quota, plan
from curation.review.studio.project import REVIEWERS, prepare_project
from curation.review.studio.tasks import (
    QUEUE,
    RETIRED,
    count_tasks,
    key_of,
    list_tasks,
    stored_data,
    task_data,
)
from curation.support.jsonl import locked
from curation.tagging.catalogue import Catalogue, load_catalogue

# An import locks the server's database, and a reviewer's Submit waits for it.
BATCH_SIZE = 200


@dataclass(frozen=True, slots=True)
class Pushed:
    project_url: str
    queued: Mapping[Need, int]
    added: int
    # Moved to another view, or opened to more reviewers.
    changed: int
    retired: int
    notes: tuple[str, ...]

    def lines(self) -> list[str]:
        return [
            *self.notes,
            f"Pushed tasks: {self.added} new, {self.changed} changed, {self.retired} retired.",
            *(f"  {title}: {self.queued.get(need, 0)}" for need, title in NEED_TITLES.items()),
        ]


def push(
    connection: Connection, cases: Iterable[Case], title: str, ledger_folder: Path = LEDGER
) -> Pushed:
    """`cases` is the whole queue: a task that belongs to none of them is retired.

    The ledger is only read, to tell which annotations the queue cannot know of yet.
    """
    book = load_catalogue()
    config = label_config(book)
    form_fields = sorted(set(re.findall(r'value="\$(\w+)"', config)))
    wanted = {key_of(c, form_fields): c for c in cases if c.state in ("open", "optional")}
    ledger_folder.mkdir(parents=True, exist_ok=True)
    # Pushes from one workspace take turns. Those from two mend what they duplicate.
    with locked(ledger_folder), connect(connection) as client:
        project, notes = prepare_project(client, title, config)
        sender = _Sender(client, project, wanted, book, ledger_folder)
        added, changes = sender.run()
    retired = sum(change.queue == RETIRED for change in changes)
    return Pushed(
        f"{connection.url}/projects/{project}/data",
        Counter(case.need for case in wanted.values()),
        added,
        len(changes) - retired,
        retired,
        (*notes, *sender.notes),
    )


class _Sender:
    def __init__(
        self,
        client: LabelStudio,
        project: int,
        cases: Mapping[str, Case],
        book: Catalogue,
        ledger_folder: Path,
    ) -> None:
        self._client, self._project, self._cases, self._book = client, project, cases, book
        self._ledger = list(read_ledger(ledger_folder))
        # How many tasks the server has, unless somebody else adds some too.
        self._expected = 0
        self.notes: list[str] = []

    def run(self) -> tuple[int, Sequence[Change]]:
        todo = self._plan()
        missing, added = set(todo.missing), []
        for batch in self._rendered(todo.missing):
            keys = [key for key in batch if key in missing]
            if not keys:
                continue
            failure = self._import([batch[key] for key in keys])
            added += keys
            if failure or count_tasks(self._client, self._project) != self._expected:
                todo = self._plan()
                missing = set(todo.missing)
            if failure:
                # Sending it again could race with a request that the server is still working on.
                if missing.intersection(keys):
                    raise failure
                trouble = cause(failure).partition(". ")[0]
                self.notes.append(f"The server {trouble}, but it had stored the tasks.")
        # An import cannot set a task's own number of reviewers.
        if any(first_quota(self._cases[key]) > REVIEWERS for key in added):
            todo = self._plan()
        self._apply(todo.changes)
        return len(added), todo.changes

    def _plan(self) -> Plan:
        tasks = list_tasks(self._client, self._project)
        self._expected = len(tasks)
        reader = AnnotationReader(members(self._client, tasks), self._ledger)
        return plan(self._cases, tasks, reader)

    def _rendered(self, keys: Sequence[str]) -> Iterator[dict[str, dict[str, Any]]]:
        """Each batch is rendered while the server stores the one before."""
        with ThreadPoolExecutor(1) as pool:
            ahead: Future[dict[str, dict[str, Any]]] | None = None
            for start in range(0, len(keys), BATCH_SIZE):
                ready, ahead = ahead, pool.submit(self._render, keys[start : start + BATCH_SIZE])
                if ready:
                    yield ready.result()
            if ahead:
                yield ahead.result()

    def _render(self, keys: Sequence[str]) -> dict[str, dict[str, Any]]:
        tasks = {}
        for key in keys:
            case = self._cases[key]
            tasks[key] = {
                "data": task_data(case, key, task_fields(case)),
                "predictions": [{"result": prefill(case, self._book), "model_version": "curate"}],
            }
        return tasks

    def _import(self, tasks: list[Any]) -> Exception | None:
        """After a failure the tasks may be there all the same."""
        self._expected += len(tasks)
        try:
            import_tasks(self._client, self._project, tasks)
        except FAILURES as error:
            return error
        return None

    def _apply(self, changes: Sequence[Change]) -> None:
        by_id = {change.task.id: change for change in changes}
        # The server replaces a task's data whole, so what it shows is sent back as it is.
        for task, data in stored_data(self._client, self._project, list(by_id)):
            change = by_id[task]
            self._client.tasks.update(
                str(task),
                data=data | {QUEUE: change.queue},
                overlap=change.quota,
                is_labeled=change.full,
                # Spares the server the table's computed columns.
                request_options={"additional_query_parameters": {"review": True}},
            )
