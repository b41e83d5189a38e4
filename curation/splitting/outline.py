"""Outlines of items, with the little more that decides their splits."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from curation.items.surface import surface
from curation.records.items import Item
from curation.records.tags import Structure
from curation.runtime.index import LineIndex
from curation.runtime.outline import outline
from curation.statement.codec import from_json
from curation.support.jsonl import Row

_CHOSEN = ("id", "family", "split", "held_back", "supersedes", "erratum")


class Outlines:
    """The items of one file."""

    def __init__(self, index: LineIndex) -> None:
        self._index = index
        self._surfaces: dict[str, Mapping[str, str]] = {}
        self._with_a_faithful_item: set[str] = set()

    def __iter__(self) -> Iterator[Item]:
        return map(self._outline, self._index.scan(lambda row: row["key"]))

    def surface_of(self, item: Item) -> Mapping[str, str]:
        """It was taken before the outline lost its formulas."""
        return self._surfaces[item.key]

    def row(self, chosen: Item) -> Row:
        """The whole item's JSON, with what was chosen for its outline."""
        return self._index.rows(chosen.key)[-1] | {name: getattr(chosen, name) for name in _CHOSEN}

    def _outline(self, row: Row) -> Item:
        if row["type"] == "bound":
            certificate = row["certificate"] and {"constant": row["certificate"].get("constant")}
            structure = row["structure"] and from_json(Structure, row["structure"])
            item = outline(row, certificate=certificate, structure=structure)
        else:
            item = outline(row, question=row["question"])
            self._surfaces[item.key] = surface(item)
        problem = item.credits[0].problem_id
        if not item.distance:
            self._with_a_faithful_item.add(problem)
        elif problem in self._with_a_faithful_item:
            item.question.clear()  # The faithful item's stands for the family.
        return item
