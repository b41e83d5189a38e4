"""Who has, or had, an account on the server."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from label_studio_sdk import LabelStudio

from curation.ledger.people import NOBODY
from curation.review.studio.tasks import Task


@dataclass(frozen=True, slots=True)
class Member:
    email: str
    name: str = ""


def members(client: LabelStudio, tasks: Iterable[Task]) -> dict[int | None, Member]:
    """Ask after listing the tasks, so that whoever signed up meanwhile is known."""
    found: dict[int | None, Member] = {
        user.id: Member(user.email, f"{user.first_name or ''} {user.last_name or ''}".strip())
        for user in client.users.list()
        if user.email and user.email != NOBODY
    }
    signed = {a.owner: a.id for task in tasks for a in task.annotations if a.owner is not None}
    # The list hides who a removed member was. Their annotations still say "Name address, id".
    for account in signed.keys() - found.keys():
        signature = client.annotations.get(signed[account]).created_username or ""
        name, _, email = signature.rpartition(", ")[0].rpartition(" ")
        if "@" in email:
            found[account] = Member(email, name.strip())
    return found
