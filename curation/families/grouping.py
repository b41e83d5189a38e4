"""Items that give each other away belong to one family."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from curation.records.items import Item


def families(items: Iterable[Item]) -> dict[str, list[Item]]:
    """Group the items that share a family key or a source problem, directly or through others."""
    items = list(items)
    first_key: dict[str, str] = {}
    keys = [
        [
            *item.family_keys,
            *(first_key.setdefault(c.problem_id, item.family_keys[0]) for c in item.credits),
        ]
        for item in items
    ]
    grouped: dict[str, list[Item]] = {}
    for item, name in zip(items, linked(keys), strict=True):
        grouped.setdefault(name, []).append(item)
    return grouped


def linked(members: Sequence[Collection[str]]) -> list[str]:
    """The family of each member, given its keys.

    A family is named after the least of its keys, so the order of the members does not matter.
    """
    parents: dict[str, str] = {}

    def root(key: str) -> str:
        while (parent := parents.setdefault(key, key)) != key:
            parents[key] = key = parents[parent]
        return key

    for keys in members:
        roots = set(map(root, keys))
        parents.update(dict.fromkeys(roots, min(roots)))
    return [root(min(keys))[:16] for keys in members]
