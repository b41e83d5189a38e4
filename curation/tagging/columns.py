"""An item's tags as columns of the release."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from curation.records.tags import Structure, Tag
from curation.tagging.catalogue import Catalogue


def tag_columns(
    tags: Sequence[Tag], structure: Structure | None, book: Catalogue
) -> dict[str, Any]:
    """These hint at the answer, so a row whose answer is withheld gets none of them."""
    theorems = [book.theorems[tag.theorem] for tag in tags if tag.theorem]
    entries = {
        t.id: {"Nickname": [t.name], "Theorem": t.statement, "Theorem_Category": t.category}
        for t in theorems
    }
    return {
        # IneqMath's object, as JSON text: its keys vary by row, which Parquet cannot hold.
        "theorems": json.dumps(entries, ensure_ascii=False),
        "categories": list(dict.fromkeys(tag.category for tag in tags)),
        "tags": [
            {"theorem": t.theorem, "category": t.category, "basis": t.basis, "quote": t.quote}
            for t in tags
        ],
        "variables": structure and structure.variables,
        "shape": structure and structure.shape,
        "symmetry": structure and structure.symmetry,
        "homogeneous": structure and structure.homogeneous,
        "constraints": list(structure.constraints) if structure else [],
        "equality_case": structure and structure.equality_case,
    }
