"""Items that give each other away belong to one family."""

from __future__ import annotations

from collections.abc import Iterable

from curation.items.records import Item


def families(items: Iterable[Item]) -> dict[str, list[Item]]:
    """Group the items that share a family key or a source problem, directly or through others.

    A family is named after the least of its keys, so the order of the sources does not matter.
    """
    items = list(items)
    parents: dict[str, str] = {}

    def root(key: str) -> str:
        while (parent := parents.setdefault(key, key)) != key:
            parents[key] = key = parents[parent]
        return key

    first_key: dict[str, str] = {}
    for item in items:
        own = item.family_keys[0]
        linked = [first_key.setdefault(credit.problem_id, own) for credit in item.credits]
        roots = {root(key) for key in (*item.family_keys, *linked)}
        parents.update(dict.fromkeys(roots, min(roots)))

    grouped: dict[str, list[Item]] = {}
    for item in items:
        grouped.setdefault(root(item.family_keys[0])[:16], []).append(item)
    return grouped
