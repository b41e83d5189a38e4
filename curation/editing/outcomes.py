"""What came of the edits, once the items are chosen. Each that was not obeyed gets a note."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from curation.records.edits import EDITS, Applied, Edit
from curation.records.items import Item
from curation.records.problems import SetAside
from curation.support.terminal import printable

# The keys that ask for something, and for some the reasons of the notes that say what stopped it.
_ASKING = ("restate", "answer", "constant", "solution", "tags", "split", "show", "variant", "keep")
_CAUSES = {
    "split": ("pin_overruled",),
    "tags": ("unknown_tag",),
    "show": ("relative_held_back",),
    "keep": ("moved",),
    "constant": ("constant_not_placed",),
}


def disobeyed(
    applied: Mapping[str, Applied], chosen: Iterable[Item], losses: Iterable[SetAside]
) -> Iterator[SetAside]:
    """`losses` are those of every stage so far, with the reasons for setting aside first."""
    items: dict[str, list[Item]] = defaultdict(list)
    for item in chosen:
        for name in {credit.problem_id for credit in item.credits} & applied.keys():
            items[name].append(item)
    lost: dict[str, list[SetAside]] = defaultdict(list)
    for loss in losses:
        if loss.id in applied:
            lost[loss.id].append(loss)
    for name, one in applied.items():
        keys = [key for key in _ASKING if getattr(one.edit, key)]
        if not keys or one.edit.exclude:
            continue
        if not items[name]:
            if (why := lost[name][0]).stage != "ingest":
                message = f"Not obeyed: `{name}` is set aside. {why.message}"
                yield one.edit.note(keys[0], name, "split", "not_obeyed", message)
            continue
        for key in keys:
            said = [loss.message for loss in lost[name] if loss.reason in _CAUSES.get(key, ())]
            if cause := " ".join(dict.fromkeys(said)) or _fault(key, one.edit, items[name]):
                message = f"`{key}` is not obeyed for `{name}`. {cause}"
                yield one.edit.note(key, name, "split", "not_obeyed", message)


def _fault(key: str, edit: Edit, items: Sequence[Item]) -> str | None:
    if key == "show" and items[0].split == "train":
        return "It is in train, which shows both types."
    if key == "show" and all(item.held_back or item.type != edit.show for item in items):
        return f"It has no {edit.show} item, or its family must show another."
    if key == "constant" and all(item.placement != "marked" for item in items):
        return "No best constant that is worth asking for was found in that place."
    if key == "solution" and edit.solution != "none":
        authored = any(s.writer == "author" for item in items for s in item.solutions)
        return None if authored else "No item can use that solution: see its notes in the report."
    return None


def edit_warnings(notes: Iterable[SetAside]) -> list[str]:
    """A line for each note on an entry, in the file's order."""
    ours = sorted(
        (n for n in notes if n.place.file == EDITS.as_posix()), key=lambda n: n.place.line
    )
    return [printable(f"{note.place}: {note.message}") for note in ours]
