"""What a task holds, and reading tasks back from the server."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from label_studio_sdk import LabelStudio

from curation.records.reviews import Case, Ticket
from curation.statement.codec import from_json, to_json
from curation.statement.fingerprint import digest

# The one field of a task's data that a push may change: its view, or RETIRED.
QUEUE = "queue"
RETIRED = "retired"
# "yes" for a case that reviewers have had before, and that a fix or an objection brings back.
RETURNED = "returned"
PAGE_SIZE = 250
# The same names choose the fields of the annotations. A full listing takes four times as long.
_FIELDS = (
    "id,data,overlap,is_labeled,draft_exists,annotations,"
    "result,completed_by,updated_by,was_cancelled,created_at,updated_at"
)
_HASH = re.compile("[0-9a-f]{32}")


@dataclass(frozen=True, slots=True)
class Annotation:
    id: int
    # Accounts: whose name it bears, and who saved it last. An import has no editor.
    owner: int | None
    editor: int | None
    skipped: bool
    result: object
    created: str
    updated: str

    @property
    def identity(self) -> str:
        """Ids are used again, by this server and by its successor. With the time they are not."""
        return digest(self.id, self.created)[:16]

    @property
    def origin(self) -> str:
        return f"{self.identity}-{digest(self.updated, self.editor)[:8]}"


@dataclass(frozen=True, slots=True)
class Task:
    id: int
    key: str
    queue: str
    # None if it is not one of ours, or is damaged beyond reading.
    ticket: Ticket | None
    # Whether its data is what was pushed.
    intact: bool
    # How many annotations it takes.
    quota: int
    full: bool
    # Oldest first.
    annotations: tuple[Annotation, ...]
    # Somebody has unsubmitted work on it.
    drafted: bool = False


def key_of(case: Case, form_fields: Sequence[str]) -> str:
    """Cases with one key can share a task. A form that needs other fields needs other tasks."""
    return digest(case.version, _ticket_text(case.ticket), list(form_fields))


def task_data(case: Case, key: str, fields: dict[str, Any]) -> dict[str, Any]:
    names = {"problems": ", ".join(problem.id for problem in case.problems), "case": case.id}
    returned = case.alerts or any(decision.objects for decision in case.standing)
    raw = {**names, "version": case.version, "key": key, **fields}
    raw[RETURNED] = "yes" if returned else "no"
    # The server would store half of a surrogate pair, and then fail to list the project.
    data: dict[str, Any] = json.loads(
        json.dumps(raw, ensure_ascii=False).encode("utf-8", "replace")
    )
    data["ticket"] = _ticket_text(case.ticket)
    return sealed(data) | {QUEUE: case.need}


def sealed(data: dict[str, Any]) -> dict[str, Any]:
    """A task with this data is `intact` until somebody edits it."""
    return data | {"seal": _seal(data)}


def _ticket_text(ticket: Ticket) -> str:
    """Without the fields that are not set, so that a new one retires no task that lacks it."""
    return json.dumps({name: part for name, part in to_json(ticket).items() if part})


def _seal(data: dict[str, Any]) -> str:
    covered = {name: value for name, value in data.items() if name not in ("seal", QUEUE)}
    return hashlib.sha256(json.dumps(covered, sort_keys=True).encode()).hexdigest()[:32]


def condition(column: str, operator: str, kind: str, value: object) -> dict[str, Any]:
    return {"filter": f"filter:tasks:{column}", "operator": operator, "type": kind, "value": value}


def list_tasks(client: LabelStudio, project: int) -> list[Task]:
    return [_task(row) for row in _rows(client, project, _FIELDS, {})]


def stored_data(
    client: LabelStudio, project: int, ids: Sequence[int]
) -> Iterator[tuple[int, dict[str, Any]]]:
    for start in range(0, len(ids), 100):
        chosen = {"selectedItems": {"all": False, "included": ids[start : start + 100]}}
        yield from ((row.id, row.data) for row in _rows(client, project, "id,data", chosen))


def count_tasks(client: LabelStudio, project: int) -> int:
    return int(client.tasks.list(project=project, page_size=1, include="id").response.total)


def _rows(client: LabelStudio, project: int, fields: str, query: dict[str, Any]) -> Iterator[Any]:
    """Always the first page after the last id.

    Numbered pages shift when a task is deleted, and the SDK takes any 404 for their end.
    """
    last = 0
    while True:
        after = {"conjunction": "and", "items": [condition("id", "greater", "Number", last)]}
        page: Any = client.tasks.list(
            project=project,
            page_size=PAGE_SIZE,
            fields="all" if "annotations" in fields else "task_only",
            include=fields,
            resolve_uri=False,
            query=json.dumps(query | {"filters": after, "ordering": ["tasks:id"]}),
        )
        rows: list[Any] = page.items or []
        yield from rows
        if not rows or len(rows) >= page.response.total:
            return
        last = rows[-1].id


def _task(row: Any) -> Task:
    data = row.data if isinstance(row.data, dict) else {}
    annotations = (_annotation(dict(annotation)) for annotation in row.annotations or ())
    return Task(
        id=row.id,
        key=str(data.get("key", "")),
        queue=str(data.get(QUEUE, "")),
        ticket=_ticket(data.get("ticket")),
        intact=data.get("seal") == _seal(data),
        quota=row.overlap,
        full=row.is_labeled,
        annotations=tuple(sorted(annotations, key=lambda each: (each.created, each.id))),
        drafted=bool(row.draft_exists),
    )


def _ticket(text: Any) -> Ticket | None:
    try:
        ticket = from_json(Ticket, json.loads(text))
        hashes = (ticket.seen, *ticket.written, *(target.source for target in ticket.targets))
        named = all(isinstance(each.problem, str) and each.problem for each in ticket.targets)
        return ticket if ticket.targets and named and all(map(_HASH.fullmatch, hashes)) else None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None


def _annotation(row: dict[str, Any]) -> Annotation:
    return Annotation(
        id=row["id"],
        owner=_account(row["completed_by"]),
        editor=_account(row["updated_by"]),
        skipped=row["was_cancelled"],
        result=row["result"],
        created=_utc(row["created_at"]),
        updated=_utc(row["updated_at"]),
    )


def _account(value: Any) -> int | None:
    return value if value is None or isinstance(value, int) else int(dict(value)["id"])


def _utc(time: object) -> str:
    return datetime.fromisoformat(str(time)).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
