"""The differences between two versions, in the words that `curate diff` prints.

Titles and places are for whoever holds the key. A test item's answer or variant is never printed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from curation.records.releases import Published, Record
from curation.release.changes import Changes
from curation.statement.prose import RELATION_CLOSING

_LONGEST, _AROUND, _MOST_FRAGMENTS = 100, 2, 3
_INDENT = " " * 11


def described(changes: Changes, new: Record) -> Iterator[str]:
    """The gravest first, as in `Changes.lines`."""
    held = {item.data_id: f"now held back in {item.split}" for item in new.items if item.held_back}
    for item in sorted(changes.removed, key=_source):
        yield from _entry("removed", item, [_claim(item), held.get(item.data_id, "")])
    for pair in changes.superseded:
        details = [f"{pair.old.data_id} gives way to it", *differences(pair.old, pair.new)]
        yield from _entry("superseded", pair.new, details)
    rescored = {change.item.data_id for change in changes.rescored}
    for change in sorted(changes.changed, key=lambda change: change.item.data_id not in rescored):
        yield from _entry("changed", change.item, list(differences(change.old, change.item)))
    for item in sorted(changes.added, key=_source):
        yield from _entry("added", item, [_claim(item)])
    yield from changes.lines()[-1:] if changes.twins else ()


def differences(old: Published, new: Published) -> Iterator[str]:
    secret = "test" in (old.split, new.split)
    for name in ("split", "type", "answer", "variant"):
        before, after = getattr(old, name), getattr(new, name)
        if before != after and not (secret and name in ("answer", "variant")):
            yield f"{name}: {before} -> {after}"
        elif before != after and old.data_id == new.data_id:
            yield f"{name}: changed, and withheld"
    if old.problem != new.problem and old.type == new.type:
        yield f"problem: {_fragments(old.problem, new.problem)}"
    if old.row != new.row and old.data_id == new.data_id:
        parts = [part.partition(":")[0] for part in new.parts if part not in old.parts]
        if old.parts and parts:
            yield f"differs in: {', '.join(parts)}"
        elif (old.split, old.answer, old.problem) == (new.split, new.answer, new.problem):
            yield "differs in: other columns"


def _entry(verb: str, item: Published, details: list[str]) -> Iterator[str]:
    source = ", ".join(filter(None, (item.title, ", ".join(item.problems), item.place)))
    yield f"{verb:<11}{source}{' ' * bool(source)}({item.split} {item.type} item {item.data_id})"
    yield from (_INDENT + detail for detail in details if detail)


def _source(item: Published) -> tuple[tuple[str, ...], str]:
    return item.problems, item.type


def _claim(item: Published) -> str:
    """Its last formula, which tells it from others best."""
    formulas = re.findall(r"\$\$(.*?)\$\$", item.problem, re.DOTALL)
    return _brief(" ".join((formulas[-1] if formulas else item.problem).split()))


def _fragments(old: str, new: str) -> str:
    before, after = (text.removesuffix(RELATION_CLOSING).split() for text in (old, new))
    groups = list(SequenceMatcher(None, before, after, False).get_grouped_opcodes(_AROUND))
    pairs = [
        (before[group[0][1] : group[-1][2]], after[group[0][3] : group[-1][4]])
        for group in groups[:_MOST_FRAGMENTS]
    ]
    said = [" -> ".join(f"`{_brief(' '.join(words))}`" for words in pair) for pair in pairs]
    return "; ".join(said + ["and more"] * (len(groups) > len(pairs))) or "its spacing"


def _brief(text: str) -> str:
    return text if len(text) <= _LONGEST else text[: _LONGEST - 3] + "..."
