"""Items without their proofs, solutions and formulas, so that a whole corpus fits in memory."""

from __future__ import annotations

from functools import cache, lru_cache
from sys import intern
from typing import Any

from curation.records.items import Credit, Item, Solution, SolutionStatus
from curation.records.problems import Place
from curation.records.tags import Difficulty, Tag
from curation.support.jsonl import Row

_OWN = (
    *("id", "problem", "value", "key", "swapped", "doubt", "dull"),
    *("family", "split", "held_back", "supersedes", "erratum", "review_status", "placement"),
)
# Many items have the same value in these, and one copy is enough.
_SHARED = ("type", "answer", "evidence", "source_key", "change")
_difficulty = cache(Difficulty)
_CREDITED = ("problem_id", "title", "author", "source", "license", "split", "written")


def outline(row: Row, **more: Any) -> Item:
    """With `more` fields as given. Its solutions have no text, and its tags only categories."""
    fields: Row = {name: row[name] for name in _OWN}
    fields.update(
        {name: intern(row[name]) for name in _SHARED},
        assumptions=tuple(map(intern, row["assumptions"])),
        family_keys=tuple(map(intern, row["family_keys"])),
        credits=tuple(
            _credit(c["place"]["file"], c["place"]["line"], *map(c.get, _CREDITED))
            for c in row["credits"]
        ),
        solutions=tuple(
            _solution(s["status"], s["problem_id"] is None, s["language"]) for s in row["solutions"]
        ),
        tags=tuple(_tag(tag["category"]) for tag in row["tags"]),
        difficulty=(d := row["difficulty"])
        and _difficulty(d["level"], tuple(d["shortcuts"]), d["short_proof"]),
        question={},
        certificate=None,
    )
    return Item(**fields | more)


@lru_cache(maxsize=256)  # A problem's items stand together.
def _credit(file: str, line: int, *values: Any) -> Credit:
    return Credit(place=Place(file, line), **dict(zip(_CREDITED, values, strict=True)))


@cache
def _solution(status: SolutionStatus, by_program: bool, language: str) -> Solution:
    return Solution(None if by_program else "", None, status, language=language)


@cache
def _tag(category: str) -> Tag:
    return Tag(None, category=category)
