"""An item as a published row: IneqMath's columns first, then ours."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from typing import Any

import pyarrow as pa

from curation.items.records import Credit, Item
from curation.statement.model import OPTION_SPELLINGS
from curation.tagging.catalogue import catalogue

Row = dict[str, Any]

_TEXT, _TEXTS = pa.string(), pa.list_(pa.string())
_CREDIT_FIELDS = ("problem_id", "title", "author", "source", "license")
_SOLUTION_FIELDS = ("text", "problem_id", "status", "note")
# One schema for every split: a withheld value is a typed null.
COLUMNS = pa.schema(
    {
        "data_id": _TEXT,
        "problem": _TEXT,
        "type": _TEXT,
        "data_split": _TEXT,
        "answer": _TEXT,
        "solution": _TEXT,
        "theorems": _TEXT,
        "choices": _TEXTS,
        "value": pa.float64(),
        "evidence": _TEXT,
        "assumptions": _TEXTS,
        "family": _TEXT,
        "source": _TEXT,
        "license": _TEXT,
        "review_status": _TEXT,
        "solution_status": _TEXT,
        "solution_note": _TEXT,
        "solutions": pa.list_(pa.struct(dict.fromkeys(_SOLUTION_FIELDS, _TEXT))),
        "credits": pa.list_(pa.struct(dict.fromkeys(_CREDIT_FIELDS, _TEXT))),
    }
)
# A new column is withheld from test until somebody adds it here.
PUBLIC_IN_TEST = ("data_id", "problem", "type", "data_split", "choices", "license", "review_status")


def full_row(item: Item) -> Row:
    solutions = _solutions(item.credits)
    first = solutions[0] if solutions else {"text": "", "status": "none", "note": None}
    return {
        "data_id": item.id,
        "problem": item.problem,
        "type": item.type,
        "data_split": item.split,
        "answer": item.answer,
        "solution": first["text"],
        "theorems": _theorems(item),
        "choices": list(OPTION_SPELLINGS.values()) if item.type == "relation" else None,
        "value": item.value,
        "evidence": item.evidence,
        "assumptions": list(item.assumptions),
        "family": item.family,
        "source": _joined(credit.source for credit in item.credits),
        "license": _joined(credit.license for credit in item.credits),
        "review_status": item.review_status,
        "solution_status": first["status"],
        "solution_note": first["note"],
        "solutions": solutions,
        "credits": [{name: getattr(c, name) for name in _CREDIT_FIELDS} for c in item.credits],
    }


def public_row(item: Item) -> Row:
    row = full_row(item)
    if item.split == "test":
        return dict.fromkeys(row) | {name: row[name] for name in PUBLIC_IN_TEST}
    return row


def rows_hash(rows: Iterable[Row]) -> str:
    """Identifies rows whatever wrote the file: Parquet's bytes change with the library."""
    hashed = hashlib.sha256()
    for row in rows:
        hashed.update(json.dumps(row, sort_keys=True).encode() + b"\n")
    return hashed.hexdigest()


def _solutions(credits: Iterable[Credit]) -> list[Row]:
    """Each distinct solution, those that prove the item first."""
    solutions: dict[str, Row] = {}
    for credit in sorted(credits, key=lambda credit: credit.shortfall is not None):
        status = "partial" if credit.shortfall else "complete"
        for text in credit.solutions:
            values = (text, credit.problem_id, status, credit.shortfall)
            solutions.setdefault(text, dict(zip(_SOLUTION_FIELDS, values, strict=True)))
    return list(solutions.values())


def _theorems(item: Item) -> str:
    """IneqMath's object, as JSON text: its keys vary by row, which Parquet cannot hold."""
    tagged = (catalogue()[tag.theorem] for tag in item.tags)
    entries = {
        t.id: {"Nickname": [t.name], "Theorem": t.statement, "Theorem_Category": t.category}
        for t in tagged
    }
    return json.dumps(entries, ensure_ascii=False)


def _joined(values: Iterable[str | None]) -> str | None:
    return "; ".join(dict.fromkeys(filter(None, values))) or None
