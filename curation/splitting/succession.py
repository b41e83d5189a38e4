"""What the records settle for one family: its split, ids, variants, errata and shown item."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import count
from typing import get_args

from curation.records.items import Item
from curation.records.problems import Split
from curation.records.releases import Published
from curation.splitting.frozen import MOST_VARIED, Choices
from curation.splitting.lineage import Lineage, Past
from curation.splitting.sameness import likeness
from curation.statement.fingerprint import digest

MOST_PUBLIC_FIRST: tuple[Split, ...] = get_args(Split)


@dataclass(frozen=True, slots=True)
class Succession:
    choices: Choices
    # None for a family that was never published.
    split: Split | None
    # The key of the item that dev or test shows, if the records decide it.
    shown: str | None
    # Published items that cannot stay, since their family is now known to be more public.
    retired: list[tuple[Item, Published]]
    # Published items that nothing takes the place of.
    gone: list[Published]
    # Items that were shown, and whose family now shows another.
    withdrawn: list[tuple[Item, Published]]


def succeed(lineage: Lineage, past: Past) -> Succession:
    splits = {entry.split for entry in lineage.entries}
    split = next((split for split in MOST_PUBLIC_FIRST if split in splits), None)
    choices = _choices(lineage)
    kept = {k: lineage.kept[c[0].key] for k, c in enumerate(choices) if c[0].key in lineage.kept}
    replaced = _replaced(choices, kept, lineage.lost, past)
    origins = kept | replaced
    for k, entry in replaced.items():
        alike = [item for item in choices[k] if item.variant == entry.variant]
        choices[k] = (alike or choices[k])[:1]
    choices = [
        [_identified(item, kept.get(k), replaced.get(k), past) for item in variants]
        for k, variants in enumerate(choices)
    ]
    retired = {k: entry for k, entry in origins.items() if entry.split != split}
    # Of two that were shown, the relation item has printed the other's answer.
    shown = sorted(
        (k for k, entry in origins.items() if not entry.held_back and k not in retired),
        key=lambda k: (
            -past.last[origins[k].data_id],
            origins[k].type != "relation",
            past.seniority(origins[k]),
            origins[k].data_id,
        ),
    )
    return Succession(
        choices=[variants for k, variants in enumerate(choices) if k not in retired],
        split=split,
        shown=choices[shown[0]][0].key if shown else None,
        retired=[(choices[k][0], entry) for k, entry in retired.items()],
        gone=[entry for entry in lineage.lost if entry not in replaced.values()],
        withdrawn=[(choices[k][0], origins[k]) for k in shown[1:] if split != "train"],
    )


def _choices(lineage: Lineage) -> Choices:
    """Each list has the faithful item first. A published item has no alternatives."""
    ordered = sorted(lineage.items, key=lambda i: (i.source_key, i.distance, i.key))
    choices = [[item] for item in ordered if item.type == "bound"]
    relations: dict[str, list[Item]] = defaultdict(list)
    for item in ordered:
        if item.type == "relation":
            relations[item.source_key].append(item)
    for k, variants in enumerate(relations.values()):
        published = [[item] for item in variants if item.key in lineage.kept]
        choices += published or [variants if k < MOST_VARIED else variants[:1]]
    return choices


def _replaced(
    choices: Choices, kept: dict[int, Published], lost: list[Published], past: Past
) -> dict[int, Published]:
    """By choice, the published item that it supersedes."""
    replaced: dict[int, Published] = {}

    def pair(entry: Published, candidates: list[int]) -> None:
        free = [k for k in candidates if k not in replaced]
        free = [k for k in free if k not in kept or kept[k].split == entry.split]
        if free and entry not in replaced.values():
            texts = {k: [item.problem for item in choices[k]] for k in free}
            best = max(free, key=lambda k: max(likeness(entry.problem, t) for t in texts[k]))
            replaced[best] = entry

    new = [k for k in range(len(choices)) if k not in kept or kept[k].data_id in past.superseded]
    lost = sorted(lost, key=lambda entry: entry.held_back)
    shown = [entry for entry in lost if not entry.held_back]
    for entry in shown:
        pair(entry, [k for k in new if choices[k][0].type == entry.type])
    twins = [k for k, entry in kept.items() if entry.held_back]
    still_shown = len(twins) < len(kept) or bool(replaced)
    for entry in shown:
        # The old relation item printed the constant that its twin asks for.
        secret = entry.split == "test" and entry.type == "relation"
        usable = [k for k in twins if not (still_shown or (secret and kept[k].type == "bound"))]
        pair(entry, new + usable)
    for entry in lost:
        pair(entry, [k for k in new if choices[k][0].type == entry.type])
    return replaced


def _identified(item: Item, same: Published | None, old: Published | None, past: Past) -> Item:
    if same:
        item = replace(item, id=same.data_id, supersedes=same.supersedes, erratum=same.erratum)
    elif item.id in past.entries:
        # The same text with another answer. The id must not depend on that answer.
        ids = (digest(item.id, attempt)[:16] for attempt in count(1))
        item = replace(item, id=next(new for new in ids if new not in past.entries))
    if old is None:
        return item
    # An erratum is public, so it quotes no answer.
    if old.type != item.type:
        what = f"its problem no longer gives that {old.type} item"
    elif old.key == item.key or old.problem == item.problem:
        what = "the answer has changed"
    else:
        what = "the statement has changed"
    erratum = f"Supersedes {old.data_id} of version {past.version(old)}: {what}."
    earlier = f" {old.erratum}" if old.erratum else ""
    return replace(item, supersedes=old.data_id, erratum=erratum + earlier)
