"""Importing tasks, whether the server stores them at once or in the background."""

from __future__ import annotations

import time
from typing import Any

from label_studio_sdk import LabelStudio

from curation.review.studio.client import one_line
from curation.support.errors import CannotRun
from curation.support.terminal import counted

POLL_SECONDS = 1.0
PATIENCE_SECONDS = 600.0


def import_tasks(client: LabelStudio, project: int, tasks: list[Any]) -> None:
    """Returns once they are stored. The paid editions answer with the number of a job."""
    job = client.projects.import_tasks(project, request=tasks).import_
    if job is None:
        return
    deadline, what = time.monotonic() + PATIENCE_SECONDS, counted(len(tasks), "task")
    while (found := client.tasks.create_many_status(project, job)).status != "completed":
        if found.status == "failed":
            why = one_line(found.error or "no reason given")
            raise CannotRun(f"The server failed to import {what}: {why}. It is safe to push again.")
        if time.monotonic() > deadline:
            raise CannotRun(
                f"After {PATIENCE_SECONDS:g} s the server is still importing {what} "
                f"(import {job}). Push again when it has finished."
            )
        time.sleep(POLL_SECONDS)
