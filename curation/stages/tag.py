"""Items -> items with the theorems that their authors list or their solutions name."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from curation.items.records import Item, Tag
from curation.params import Params
from curation.records import SetAside
from curation.stages.store import load, store
from curation.tagging.tagger import named_in, theorem_called


def run(params: Params) -> None:
    store("tag", Item, _tagged())


def _tagged() -> Iterator[Item | SetAside]:
    unknown: dict[SetAside, None] = {}
    for item in load("items", Item):
        tags: dict[str, Tag] = {}
        for credit in item.credits:
            for name in credit.theorems:
                if theorem := theorem_called(name):
                    tags[theorem] = Tag(theorem)
                else:
                    message = f"The tag `{name}` is not in the theorem catalogue."
                    note = SetAside(credit.problem_id, credit.place, "tag", "unknown_tag", message)
                    unknown[note] = None
            for tag in (tag for solution in credit.solutions for tag in named_in(solution)):
                tags.setdefault(tag.theorem, tag)
        yield replace(item, tags=tuple(tags.values()))
    yield from unknown
