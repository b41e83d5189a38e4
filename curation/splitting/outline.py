"""Items with only what decides their places, so that a whole corpus fits in memory."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from sys import intern
from typing import Any, BinaryIO

from curation.items.surface import surface
from curation.records.items import Credit, Item, Solution, SolutionStatus
from curation.records.problems import Place
from curation.records.tags import Profile, Tag
from curation.statement.codec import from_json

_CHOSEN = ("id", "family", "split", "held_back", "supersedes", "erratum")


class Outlines:
    """The items of one file. Proofs, solutions and most formulas stay on disk."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._offsets: dict[str, int] = {}
        self._surfaces: dict[str, Mapping[str, str]] = {}
        self._with_a_faithful_item: set[str] = set()
        self._last: tuple[object, tuple[Credit, ...]] = (None, ())

    def __iter__(self) -> Iterator[Item]:
        offset = 0
        for line in self._file:
            item = self._outline(json.loads(line))
            self._offsets[item.key] = offset
            offset += len(line)
            yield item

    def surface_of(self, item: Item) -> Mapping[str, str]:
        """It was taken before the outline lost its formulas."""
        return self._surfaces[item.key]

    def row(self, chosen: Item) -> dict[str, Any]:
        """The whole item's JSON, with what was chosen for its outline."""
        self._file.seek(self._offsets[chosen.key])
        row: dict[str, Any] = json.loads(self._file.readline())
        return row | {name: getattr(chosen, name) for name in _CHOSEN}

    def _outline(self, row: dict[str, Any]) -> Item:
        """The general decoder would take most of the stage's time."""
        item = Item(
            id=row["id"],
            type=_shared(row["type"]),
            problem=row["problem"],
            answer=intern(row["answer"]),
            value=row["value"],
            evidence=_shared(row["evidence"]),
            assumptions=tuple(map(intern, row["assumptions"])),
            placement=row["placement"],
            credits=self._credits(row["credits"]),
            key=row["key"],
            source_key=intern(row["source_key"]),
            family_keys=tuple(map(intern, row["family_keys"])),
            question=row["question"],
            certificate=None,
            change=_shared(row["change"]),
            swapped=row["swapped"],
            solutions=_solutions(row["solutions"][0]["status"]) if row["solutions"] else (),
            doubt=row["doubt"],
            tags=tuple(_tag(tag["category"]) for tag in row["tags"]),
        )
        problem = item.credits[0].problem_id
        stands_for_its_family = not item.distance or problem not in self._with_a_faithful_item
        if not item.distance:
            self._with_a_faithful_item.add(problem)
        if item.type == "bound":
            return self._bound(item, row)
        self._surfaces[item.key] = surface(item)
        if not stands_for_its_family:
            item.question.clear()
        return item

    def _bound(self, item: Item, row: dict[str, Any]) -> Item:
        certificate = row["certificate"] and {"constant": row["certificate"].get("constant")}
        item = replace(
            item,
            certificate=certificate,
            by_equal_variables=row["by_equal_variables"],
            profile=from_json(Profile, row["profile"]) if row["profile"] else None,
        )
        item.question.clear()
        return item

    def _credits(self, rows: list[dict[str, Any]]) -> tuple[Credit, ...]:
        """A problem's items stand together, and share one copy."""
        if rows != self._last[0]:
            credits = (
                Credit(c["problem_id"], Place(**c["place"]), split=c["split"], written=c["written"])
                for c in rows
            )
            self._last = rows, tuple(credits)
        return self._last[1]


def _shared(word: str) -> Any:
    return intern(word)


@cache
def _solutions(status: SolutionStatus) -> tuple[Solution, ...]:
    return (Solution(None, None, status),)


@cache
def _tag(category: str) -> Tag:
    return Tag(None, category=category)
