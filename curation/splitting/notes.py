"""What the curator is told when an item, a family or a pin has to give way."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from curation.records.edits import Edit
from curation.records.items import Item
from curation.records.problems import Place, SetAside, Split
from curation.records.releases import Published, path_of
from curation.splitting.candidates import Stay
from curation.splitting.lineage import Past
from curation.splitting.relatives import Leak, Member, Ruling
from curation.splitting.succession import Succession

LEAK, MOVED, GONE = "leak", "moved", "published_item_gone"


def in_benchmark(items: Sequence[Item], rows: Sequence[str]) -> list[SetAside]:
    message = f"It is kept out of train, because the benchmark's {rows[0]} is of its family."
    return _for_each_problem(items, "in_benchmark", message)


def related_to_benchmark(items: Sequence[Item], row: str, published: bool) -> list[SetAside]:
    cause = f"the benchmark's {row} is among its relatives"
    if published:
        message = f"It stays in train, where it was published, although {cause}."
        return _for_each_problem(items, "related_to_benchmark", message)
    return _for_each_problem(items, "in_benchmark", f"It is kept out of train, because {cause}.")


def for_relatives(
    items: Sequence[Item], member: Member, ruling: Ruling, split: Split
) -> Iterator[SetAside]:
    pin = member.candidate.split if member.candidate and not member.published else None
    if pin not in (None, split):
        message = f"It is pinned to {pin}, but {ruling.cause}."
        yield from _for_each_problem(items, "pin_overruled", message)
    if ruling.follows and split != "train":
        message = f"It is held back in {split}, since it has relatives that are public."
        if ruling.leader and ruling.leader.published in (None, split):
            message = f"It is held back, since {split} shows its relative {ruling.leader.label}."
        yield from _for_each_problem(items, "relative_held_back", message)


def moved(items: Sequence[Item], stay: Stay, split: Split, cause: str | None) -> list[SetAside]:
    was = "approved" if stay.cause == "approved" else "built"
    cause = cause or "it must be where all its relatives are, and out of test if one is public"
    message = f"It was {was} in {stay.split}, and moves to {split}: {cause}."
    return _for_each_problem(items, MOVED, message)


def no_such_variant(name: str, edit: Edit, left: Sequence[str]) -> SetAside:
    cause = "It has no relation item."
    if left:
        cause = f"It can only be: {', '.join(left)}. A published item keeps its variant."
    message = f"`variant` is not obeyed for `{name}`. {cause}"
    return edit.note("variant", name, "split", "not_obeyed", message)


def orphaned(entry: Published, past: Past, losses: Mapping[str, SetAside]) -> SetAside:
    """`losses` say, by id, why problems were set aside."""
    name, version = entry.problems[0], past.version(entry)
    source = ", ".join(filter(None, (entry.title, f"`{name}`", entry.place)))
    cause = f"its source ({source}) has been deleted, or rewritten past recognition."
    if loss := losses.get(name):
        cause = f"`{name}`, at {loss.place}, is set aside ({loss.reason})."
    message = (
        f"The {entry.split} {entry.type} item {entry.data_id} of version {version} leaves the "
        f"release: {cause}"
    )
    # Not under its problem's id, which may be another's by now.
    return SetAside(entry.data_id, Place(path_of(version).as_posix(), 1), "split", GONE, message)


def leak_text(found: Leak) -> str:
    name = found.entry.data_id
    return (
        f"The published {found.entry.split} item {name} is given away by its relative, "
        f'{found.relative}. It stays. To retire it, add "{name}" to split.retired in params.yaml.'
    )


def leak(items: Sequence[Item], found: Leak) -> list[SetAside]:
    return _for_each_problem(items, LEAK, leak_text(found))


def retired_by_the_curator(items: Sequence[Item], succession: Succession) -> list[SetAside]:
    message = f"Its family was published in {succession.split}, and split.retired retires it."
    return _for_each_problem(items, "retired", message)


def misread(variant: Item, fault: str) -> list[SetAside]:
    message = f"Its variant `{variant.variant}` is left out. {fault}"
    return _for_each_problem([variant], "does_not_read_back", message)


def no_longer_secret(
    items: Sequence[Item], succession: Succession, public_rows: Sequence[str]
) -> list[SetAside]:
    """Empty unless the family was published in test and cannot stay there."""
    if succession.split != "test":
        return []
    if public_rows:
        cause = f"the public {public_rows[0]} is of the same family"
    elif succession.shown is None and any(not entry.held_back for entry in succession.gone):
        cause = "its relation item is no longer made, and has printed its bound item's answer"
    else:
        return []
    message = f"Its family was published in test, and is retired: {cause}."
    return _for_each_problem(items, "retired", message)


def departures(items: Sequence[Item], succession: Succession, past: Past) -> Iterator[SetAside]:
    for item, entry in succession.retired:
        message = (
            f"Its {entry.type} item {entry.data_id}, in {entry.split} in version "
            f"{past.version(entry)}, is retired: its family was also published in "
            f"{succession.split}."
        )
        yield from _for_each_problem([item], "retired", message)
    for item, entry in succession.withdrawn:
        message = (
            f"Its item {entry.data_id} of version {past.version(entry)} is now held back: "
            f"it is of one family with another item of {entry.split}."
        )
        yield from _for_each_problem([item], "published_item_held_back", message)
    credits = {credit.problem_id: credit for item in items for credit in item.credits}
    for entry in succession.gone:
        if past.is_in_the_latest(entry):
            credit = next((credits[p] for p in entry.problems if p in credits), items[0].credits[0])
            message = (
                f"The {entry.type} item {entry.data_id} of its family, in version "
                f"{past.version(entry)}, is no longer made."
            )
            yield SetAside(credit.problem_id, credit.place, "split", GONE, message)


def overruled_pins(
    items: Sequence[Item], split: Split | None, published: bool, public_rows: Sequence[str]
) -> Iterator[SetAside]:
    for credit in {c.problem_id: c for item in items for c in item.credits}.values():
        if credit.split in (None, split):
            continue
        if published:
            cause = f"its family was published in {split}."
            if split == "test":
                cause += " If this source is public, list it in split.public_corpora."
        elif public_rows and credit.split == "test":
            cause = f"the public {public_rows[0]} is of its family."
        else:
            cause = f"one of its family is pinned to {split}."
        message = f"It is pinned to {credit.split}, but {cause}"
        yield SetAside(credit.problem_id, credit.place, "split", "pin_overruled", message)


def _for_each_problem(items: Iterable[Item], reason: str, message: str) -> list[SetAside]:
    places = {credit.problem_id: credit.place for item in items for credit in item.credits}
    return [SetAside(problem, place, "split", reason, message) for problem, place in places.items()]
