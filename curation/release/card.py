"""The dataset card, generated from the rows. It counts nothing that a test answer decides."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import yaml

from curation.items.records import ITEM_EVIDENCE, Item
from curation.release.rows import rows_hash

_BODY = """\
# {name}

Version {version}. {status}

Inequality problems in the format of IneqMath (arXiv 2506.07927). A `bound` item asks for the
best constant. A `relation` item asks for the strongest relation that holds on the whole domain.
Test rows carry no answer, solution or tag. A family of related items lives in one split.

{counts}

## Evidence in train and dev

`certificate`: rechecked exactly from the data in `certificates/`, as `curate recheck` does again.
`solver`: proved, in part by an exact decision procedure.
`numeric`: not proved; a search found no counterexample.
`unverified`: not checked; it is the author's answer, which reviewers approved.
Answers are checked this way. The authors' solutions are not.

{evidence}

## Variants, solutions and tags

A relation item may be a verified variant of its source, with the sides swapped or the constant
changed, chosen so that the answers are balanced. `variant` says which.
A solution is an author's text followed by a generated ending, and each of its steps says which.
`solution_status` is `complete`, `partial` or `none`. `difficulty` is a heuristic.

## Sources and licences

{credits}
"""


def card(manifest: dict[str, Any], items: list[Item]) -> str:
    splits = manifest["splits"]
    config = {
        "config_name": "default",
        # `datasets` keys its cache on this header, not on the files: new rows must change it.
        "description": f"rows {rows_hash([splits])}",
        "data_files": [{"split": split, "path": f"data/{split}.parquet"} for split in splits],
    }
    header = {
        "pretty_name": manifest["name"],
        "license": manifest["license"],
        "language": ["en"],
        "task_categories": ["question-answering"],
        "tags": ["math", "inequalities"],
        "configs": [config],
    }
    types = Counter((item.split, item.type) for item in items)
    evidence = Counter(item.evidence for item in items if item.split != "test")
    credits = Counter(
        credit
        for item in items
        for credit in {
            (c.source or "not stated", c.author or "not stated", c.license or "not stated")
            for c in item.credits
        }
    )
    awaiting = sum(item.review_status == "awaiting_review" for item in items)
    body = _BODY.format(
        name=_escaped(manifest["name"]),
        version=manifest["version"],
        status=f"**Draft:** {awaiting} of {len(items)} items await review."
        if manifest["draft"]
        else "No item awaits review.",
        counts=_table(
            ("split", "bound", "relation"),
            ((split, types[split, "bound"], types[split, "relation"]) for split in splits),
        ),
        evidence=_table(("evidence", "items"), ((e, evidence[e]) for e in ITEM_EVIDENCE)),
        credits=_table(
            ("source", "author", "licence", "items"),
            ((*credit, count) for credit, count in sorted(credits.items())),
        ),
    )
    return f"---\n{yaml.safe_dump(header, sort_keys=False, allow_unicode=True)}---\n\n{body}"


def _table(heads: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> str:
    lines = [heads, ("---",) * len(heads), *rows]
    return "\n".join(f"| {' | '.join(_escaped(str(cell)) for cell in line)} |" for line in lines)


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$])", r"\\\1", " ".join(text.split()))
