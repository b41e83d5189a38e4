"""What the curator says of single problems, in raw/edits.yaml."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from curation.records.items import ItemType
from curation.records.problems import Place, Problem, SetAside, Split
from curation.statement.fingerprint import digest

EDITS = Path("raw/edits.yaml")
# In the folder of the stage `ingest`: a line for each `Applied`.
APPLIED = "edits.jsonl"


@dataclass(frozen=True, slots=True)
class Edit:
    """One entry. schemas/edits.schema.json describes the fields."""

    problem: str
    # By key, the line that it stands on.
    lines: dict[str, int]
    was: str | None = None
    restate: str | None = None
    answer: str | None = None
    constant: str | None = None
    solution: str | None = None
    tags: tuple[str, ...] = ()
    split: Split | None = None
    show: ItemType | None = None
    variant: str | None = None
    keep: bool = False
    exclude: str | None = None

    def note(self, key: str, name: str, stage: str, reason: str, message: str) -> SetAside:
        """On the problem `name`, at the line of `key`."""
        place = Place(EDITS.as_posix(), self.lines[key])
        return SetAside(name, place, stage, f"edit_{reason}", message)


@dataclass(frozen=True, slots=True)
class Applied:
    """An entry, and the problem that it was found to be about."""

    edit: Edit
    id: str
    # Of the problem as its source has it.
    fingerprint: str
    place: Place
    # An excluded problem still links the variations on either side of it.
    varies: str | None = None
    # The source's own, which its solutions arrive at.
    answer: str | None = None


def fingerprint(problem: Problem) -> str:
    """What `was` holds. Curators' files depend on this recipe: never change it."""
    texts = (problem.text, problem.formal, problem.answer)
    return digest("edit", [(text or "").split() for text in texts])[:12]
