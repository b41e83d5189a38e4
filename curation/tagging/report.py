"""What `curate tag` says about a row."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from curation.records.problems import Problem, SetAside
from curation.statement.codec import to_json
from curation.support.terminal import printable
from curation.tagging.catalogue import Catalogue
from curation.tagging.methods import SIGNATURES
from curation.tagging.tagger import find_tags

_LONGEST_QUOTE = 100


def tag_row(row: Problem | SetAside, book: Catalogue) -> dict[str, Any]:
    """From the problem and its solutions alone. The row's own `theorems` play no part."""
    tags = find_tags(row.text, row.solutions, book, row.id) if isinstance(row, Problem) else ()
    categories = list(dict.fromkeys(tag.category for tag in tags))
    # IneqMath tags what a solution names, and seldom a step that only uses a theorem.
    named = (tag for tag in tags if tag.basis == "name" or tag.theorem in SIGNATURES)
    theirs = (book.ineqmath_categories.get(tag.category) for tag in named)
    return {
        "id": row.id,
        "theorems": [tag.theorem for tag in tags],
        "categories": categories,
        "ineqmath_categories": list(dict.fromkeys(filter(None, theirs))),
        "evidence": to_json(tags),
        "error": f"{row.place}: {row.message}" if isinstance(row, SetAside) else None,
    }


def lines(result: dict[str, Any], book: Catalogue) -> Iterator[str]:
    summary = result["error"] or "; ".join(result["categories"]) or "no theorem found"
    yield printable(f"{result['id']}: {summary}")
    for tag in result["evidence"]:
        quote = printable(tag["quote"])
        quote = quote if len(quote) <= _LONGEST_QUOTE else quote[: _LONGEST_QUOTE - 3] + "..."
        how = "named" if tag["basis"] == "name" else "used in the step"
        yield f"  {printable(book.theorems[tag['theorem']].name)}, {how}: {quote}"
