"""Tags that an author or a reviewer gives. They replace whatever was there before."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from curation.records.tags import Tag
from curation.tagging.catalogue import Catalogue
from curation.tagging.mentions import mentions
from curation.tagging.words import keys


def given_by(
    who: Literal["author", "reviewer"], names: Iterable[str], found: Sequence[Tag], book: Catalogue
) -> tuple[tuple[Tag, ...], list[str]]:
    """The tags, with any evidence that `found` has for them, and the names that are not known."""
    evidence = {tag.theorem: tag for tag in found}
    tags: dict[str, Tag] = {}
    unknown = []
    for name in names:
        if theorems := _theorems_called(name, book):
            for theorem in theorems:
                bare = Tag(theorem, category=book.theorems[theorem].category)
                tags[theorem] = replace(evidence.get(theorem, bare), basis=who)
        elif category := _category_called(name, book):
            tags[category] = Tag(None, category=category, basis=who)
        else:
            unknown.append(name)
    return tuple(tags.values()), unknown


def _theorems_called(name: str, book: Catalogue) -> list[str]:
    if name in book.theorems:
        return [name]
    if theorem := book.names.get(keys(name)) or book.names.get(keys(f"{name} inequality")):
        return [theorem]
    return [mention.theorem for mention in mentions(name, book)]


def _category_called(name: str, book: Catalogue) -> str | None:
    categories = (theorem.category for theorem in book.theorems.values())
    return next((category for category in categories if keys(category) == keys(name)), None)
