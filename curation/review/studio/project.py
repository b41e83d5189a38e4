"""The project on the server, its form and its views."""

from __future__ import annotations

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any

from label_studio_sdk import LabelStudio

from curation.review.queue import NEED_TITLES
from curation.review.studio.tasks import QUEUE, RETIRED, RETURNED, Task, condition, list_tasks
from curation.support.errors import CannotRun

REVIEWERS = 2
UNFINISHED = condition("completed_at", "empty", "Datetime", True)
_HIDDEN_DATA = (
    *("page", "decisions", "answer_targets", "statement_targets", "solution_targets"),
    *("statement_draft", "solution_draft", "ticket", "version", "key", "seal"),
)
# Results would show one reviewer what another has decided.
_HIDDEN_COLUMNS = (
    *(f"data.{name}" for name in (*_HIDDEN_DATA, QUEUE, RETURNED)),
    *("annotations_results", "annotations_ids", "predictions_results", "predictions_score"),
    *("predictions_model_versions", "total_predictions", "file_upload", "storage_filename"),
    *("inner_id", "created_at", "updated_at", "updated_by", "avg_lead_time"),
)
_HIDDEN = [f"tasks:{column}" for column in _HIDDEN_COLUMNS]
_MODES = ("explore", "labeling")


@dataclass(frozen=True, slots=True)
class Purpose:
    """What a project is for. No command touches a project of another purpose."""

    command: str
    # Where the curator chooses the title.
    title_setting: str
    # In every version of the form. Either this or the description marks a project as ours.
    form_mark: str
    # Each view's title and conditions.
    views: Mapping[str, list[dict[str, Any]]]

    @property
    def description(self) -> str:
        return f"Kept by `{self.command}`."


REVIEW = Purpose(
    command="curate review push",
    title_setting="in params.yaml",
    form_mark='className="rv-screen"',
    views={
        title: [condition(f"data.{QUEUE}", "equal", "String", need), UNFINISHED]
        for need, title in NEED_TITLES.items()
    }
    | {
        "Back for review": [
            condition(f"data.{RETURNED}", "equal", "String", "yes"),
            condition(f"data.{QUEUE}", "not_equal", "String", RETIRED),
            UNFINISHED,
        ],
        "Reviewed": [condition("total_annotations", "greater", "Number", 0)],
    },
)


@dataclass(frozen=True, slots=True)
class Project:
    id: int
    config: str
    ours: bool


def _titled(client: LabelStudio, title: str, purpose: Purpose) -> list[Project]:
    """Oldest first. Titles are not unique."""
    found = []
    fields = "id,title,description,label_config"
    pages: Any = client.projects.list(title=title, include=fields, page_size=100)
    for page in pages.iter_pages():
        for project in page.items or ():
            if project.title == title.strip():
                config = project.label_config or ""
                ours = project.description == purpose.description or purpose.form_mark in config
                found.append(Project(project.id, config, ours))
        if not page.response.next:
            break
    return sorted(found, key=lambda project: project.id)


def tasks_titled(client: LabelStudio, title: str, purpose: Purpose = REVIEW) -> list[Task] | None:
    """Those of all our projects with this title. None if there is no such project."""
    ours = [project for project in _titled(client, title, purpose) if project.ours]
    return [task for project in ours for task in list_tasks(client, project.id)] if ours else None


def prepare_project(
    client: LabelStudio, title: str, config: str, purpose: Purpose = REVIEW
) -> tuple[int, list[str]]:
    """Find or make it, and bring its form and views up to date. Returns its id, and notes."""
    notes = []
    found = _titled(client, title, purpose)
    if not found:
        found = _create(client, title, config, purpose)
        notes.append(f"Made the project `{title}`.")
    ours = [project for project in found if project.ours]
    if not ours:
        raise CannotRun(
            f"The server's project `{title}` was not made by `{purpose.command}`, and is left "
            f"alone. Rename it, or choose another title {purpose.title_setting}."
        )
    project, *others = ours
    if others:
        notes.append(
            f"{len(ours)} projects are titled `{title}`. Push keeps the oldest, number "
            f"{project.id}, and pull reads them all."
        )
    if project.config.strip() != config.strip():
        client.projects.update(project.id, label_config=config)
        _hide_columns(client, project.id, purpose.views)
        notes.append("Updated the form.")
    _prepare_views(client, project.id, purpose.views)
    return project.id, notes


def _create(client: LabelStudio, title: str, config: str, purpose: Purpose) -> list[Project]:
    made = client.projects.create(
        title=title,
        description=purpose.description,
        label_config=config,
        maximum_annotations=REVIEWERS,
        skip_queue="REQUEUE_FOR_OTHERS",
        enable_empty_annotation=False,
    )
    found = _titled(client, title, purpose)
    if made.id and any(project.ours and project.id < made.id for project in found):
        # Another push was first, and every push fills the oldest.
        client.projects.delete(made.id)
        return [project for project in found if project.id != made.id]
    return found


def _prepare_views(
    client: LabelStudio, project: int, wanted: Mapping[str, list[dict[str, Any]]]
) -> None:
    """People's own views, and their changes to ours, stay."""
    present = _views(client, project)
    missing = [title for title in wanted if title not in present.values()]
    for title in missing:
        data: dict[str, Any] = {
            "title": title,
            "type": "list",
            "target": "tasks",
            "filters": {"conjunction": "and", "items": wanted[title]},
            "hiddenColumns": dict.fromkeys(_MODES, _HIDDEN),
        }
        client.views.create(project=project, data=data)
    if missing:
        present = _views(client, project)
    # Two pushes at once make two of each.
    for title in wanted:
        for view in sorted(view for view in present if present[view] == title)[1:]:
            client.views.delete(str(view))


def _hide_columns(client: LabelStudio, project: int, ours: Container[str]) -> None:
    """A new form brings new fields, which the views of an earlier one would show raw."""
    for view in client.views.list(project=project):
        data: dict[str, Any] = view.data or {}
        if data.get("title") in ours:
            before = data.get("hiddenColumns") or {}
            hidden = {mode: sorted({*before.get(mode, ()), *_HIDDEN}) for mode in _MODES}
            changed: Any = data | {"hiddenColumns": hidden}
            client.views.update(str(view.id), project=project, data=changed)


def _views(client: LabelStudio, project: int) -> dict[int, object]:
    return {view.id: (view.data or {}).get("title") for view in client.views.list(project=project)}
