"""Checks a file of responses against a release's public rows. It needs no key."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from curation.scoring.answers import score_answer
from curation.scoring.files import Asked
from curation.scoring.matching import match
from curation.scoring.records import Response

# Whether an answer is stated, and readable, does not depend on the gold one.
_ANY_GOLD = {"bound": "0", "relation": "A"}


def validation(name: str, responses: Sequence[Response], items: Sequence[Asked]) -> dict[str, Any]:
    """Responses with no readable answer are listed. They are the model's fault, not the file's."""
    matched = match(responses, items)
    statuses = {
        data_id: score_answer(row.problem, row.type, _ANY_GOLD[row.type], row.response).status
        for data_id, row in matched.responses.items()
    }
    return {
        "file": name,
        "valid": not any(matched.faults.values()),
        "total": len(items),
        **matched.faults,
        **{
            status: [data_id for data_id, found in statuses.items() if found == status]
            for status in ("no_answer", "unreadable")
        },
    }
