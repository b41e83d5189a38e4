"""Groups of relatives, from their keys. No pairs are compared, and no chain grows without end."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from curation.families.grouping import linked
from curation.statement.fingerprint import digest

# A key starts with what it says of those who share it. The first says most.
VARIATION, QUOTIENT, DIFFERENCE, NUMERATOR, CLAIM = "01234"
# Relatives of relatives are joined up to this many families.
MOST_CHAINED = 12


@dataclass(frozen=True, slots=True)
class Kinship:
    # Each family is in one of these, perhaps alone.
    groups: list[list[str]]
    # Relatives that are in several groups, which together would be too large.
    apart: list[list[str]]
    # By key, the families that have it, if they are more than one.
    holders: dict[str, list[str]]


def kinship(keys: Mapping[str, Iterable[str]], anchors: Collection[str] = ()) -> Kinship:
    """`keys` are by family. Some relatives are joined whatever the size.

    Those are a problem's variations, its substituted forms, and all relatives of the `anchors`.
    """
    holders: dict[str, list[str]] = defaultdict(list)
    for name in sorted(keys):
        for key in set(keys[name]):
            holders[key].append(name)
    shared = {key: names for key, names in holders.items() if len(names) > 1}
    loose = {k: k[0] > QUOTIENT and not any(n in anchors for n in shared[k]) for k in shared}
    groups = {name: [name] for name in sorted(keys)}
    apart: dict[tuple[str, ...], None] = {}
    for key in sorted(shared, key=lambda key: (loose[key], key[0], len(shared[key]), key)):
        parts = {groups[name][0]: groups[name] for name in shared[key]}.values()
        largest, *others = sorted(parts, key=len, reverse=True)
        if others and loose[key] and sum(map(len, parts)) > MOST_CHAINED:
            apart[tuple(shared[key])] = None
            continue
        for name in (name for part in others for name in part):
            largest.append(name)
            groups[name] = largest
    whole = {group[0]: group for group in groups.values()}.values()
    return Kinship(sorted(map(sorted, whole)), [list(names) for names in apart], shared)


def variation_keys(problems: Iterable[tuple[str, str | None]]) -> dict[str, list[str]]:
    """By id, given each problem's id and the one that it varies, which need not be among them."""
    pairs = [(name, varied) for name, varied in problems if varied]
    labels = linked([list(map(digest, pair)) for pair in pairs])
    return {n: [VARIATION + label] for pair, label in zip(pairs, labels, strict=True) for n in pair}
