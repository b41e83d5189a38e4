"""The cases of the last build, in order of need."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from curation.records.reviews import Case, Need
from curation.runtime.store import folder_of, load_counts
from curation.statement.codec import from_json
from curation.support.jsonl import read_lines

NEEDS: tuple[Need, ...] = get_args(Need)
NEED_TITLES: dict[Need, str] = {
    "dev_and_test": "Dev and test",
    "weak_evidence": "Unproved or assumed",
    "set_aside": "Refuted or unreadable",
    "rest": "The rest",
}


def queue_file(need: Need) -> Path:
    return folder_of("review") / "queue" / f"{need}.jsonl"


def load_queue() -> Iterator[Case]:
    load_counts("review")
    return (from_json(Case, line) for need in NEEDS for line in read_lines(queue_file(need)))
