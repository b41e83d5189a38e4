"""An item as a published row: IneqMath's columns first, then ours."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.json as pj
import pyarrow.parquet as pq

from curation.records.items import Item, Solution
from curation.solutions.endings import steps_of
from curation.statement.fingerprint import digest
from curation.statement.model import OPTION_SPELLINGS
from curation.support.errors import CannotRun
from curation.tagging.catalogue import Catalogue
from curation.tagging.columns import tag_columns

Row = dict[str, Any]
JSON_END = b"\n]\n"

_TEXT, _TEXTS = pa.string(), pa.list_(pa.string())
_CREDIT_FIELDS = ("problem_id", "title", "author", "source", "license")
_STEPS = pa.list_(pa.struct({"text": _TEXT, "origin": _TEXT}))
_SOLUTION = pa.struct(
    dict.fromkeys(("text", "problem_id", "status", "note"), _TEXT)
    | {"steps": _STEPS, "writer": _TEXT, "language": _TEXT, "reviewed": pa.bool_()}
)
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
        "solution_ending": _TEXT,
        "solutions": pa.list_(_SOLUTION),
        "credits": pa.list_(pa.struct(dict.fromkeys(_CREDIT_FIELDS, _TEXT))),
        "variant": _TEXT,
        "variant_note": _TEXT,
        "categories": _TEXTS,
        "tags": pa.list_(
            pa.struct(dict.fromkeys(("theorem", "category", "basis", "quote"), _TEXT))
        ),
        "variables": pa.int32(),
        "shape": _TEXT,
        "symmetry": _TEXT,
        "homogeneous": pa.bool_(),
        "constraints": _TEXTS,
        "equality_case": _TEXT,
        "difficulty": _TEXT,
        "supersedes": _TEXT,
        "erratum": _TEXT,
        "solution_writer": _TEXT,
        "solution_language": _TEXT,
        "solution_reviewed": pa.bool_(),
        "shortcuts": _TEXTS,
    }
)
# A new column is withheld from test until somebody adds it here. Even `supersedes` is: two
# forms of one problem, known to differ in their answers, give each other away.
PUBLIC_IN_TEST = ("data_id", "problem", "type", "data_split", "choices", "license", "review_status")
# Each solution has these, and the first one's are also columns. Earlier releases have neither.
ABOUT_A_SOLUTION = ("writer", "language", "reviewed")
_PARTS = {
    "solutions": ("solution", "solutions", "solution_note"),
    "tags": ("tags",),
    "credits": ("credits",),
    "evidence": ("evidence", "assumptions"),
    "review": ("review_status",),
    "difficulty": ("difficulty", "shortcuts"),
    "family": ("family",),
}


def full_row(item: Item, book: Catalogue) -> Row:
    solutions = [_solution(item, solution) for solution in item.solutions]
    first = solutions[0] if solutions else {}
    row = tag_columns(item.tags, item.structure, book) | {
        "data_id": item.id,
        "problem": item.problem,
        "type": item.type,
        "data_split": item.split,
        "answer": item.answer,
        "solution": whole_text(first) if first else "",
        "choices": list(OPTION_SPELLINGS.values()) if item.type == "relation" else None,
        "value": item.value,
        "evidence": item.evidence,
        "assumptions": list(item.assumptions),
        "family": item.family,
        "source": joined(credit.source for credit in item.credits),
        "license": joined(credit.license for credit in item.credits),
        "review_status": item.review_status,
        "solution_status": item.solution_status,
        "solution_note": item.solution_note,
        "solution_ending": " ".join(item.ending),
        "solutions": solutions,
        "credits": [{name: getattr(c, name) for name in _CREDIT_FIELDS} for c in item.credits],
        "variant": item.variant,
        "variant_note": item.variant_note,
        "difficulty": item.difficulty and item.difficulty.level,
        "shortcuts": list(item.shortcuts),
        "supersedes": item.supersedes,
        "erratum": item.erratum,
        **{f"solution_{name}": first.get(name) for name in ABOUT_A_SOLUTION},
    }
    return {name: row[name] for name in COLUMNS.names}


def parts_of(row: Row) -> tuple[str, ...]:
    """A short hash of each group of columns, so that a comparison can name the one that changed."""
    return tuple(
        f"{name}:{digest([row.get(c) for c in columns])[:6]}" for name, columns in _PARTS.items()
    )


def public(row: Row) -> Row:
    if row["data_split"] == "test":
        return dict.fromkeys(row) | {name: row[name] for name in PUBLIC_IN_TEST}
    return row


def json_row(row: Row) -> Row:
    """As in IneqMath's JSON files, where `theorems` is an object and a solution is text."""
    kept = {name: value for name, value in row.items() if name != "solutions"}
    return kept | {"theorems": row["theorems"] and json.loads(row["theorems"])}


def json_piece(row: Row, position: int) -> bytes:
    """A row's part of a JSON file. `JSON_END` follows the last."""
    opening = b",\n" if position else b"[\n"
    return opening + json.dumps(json_row(row), ensure_ascii=False).encode()


def table_of(lines: bytes) -> pa.Table:
    """From rows as JSON lines. Given Python's own values, Arrow would first import pandas."""
    at_once = pj.ReadOptions(use_threads=False, block_size=len(lines) + 1)
    columns = pj.ParseOptions(explicit_schema=COLUMNS, unexpected_field_behavior="error")
    return pj.read_json(pa.BufferReader(lines), at_once, columns)


def read_rows(path: Path) -> Iterator[Row]:
    try:
        with pq.ParquetFile(path) as file:
            for batch in file.iter_batches(batch_size=500):
                yield from batch.to_pylist()
    except (OSError, pa.ArrowException) as error:
        raise CannotRun(f"{path} cannot be read: {error}") from None


def hashed_form(row: Row) -> bytes:
    return json.dumps(row, sort_keys=True).encode() + b"\n"


def rows_hash(rows: Iterable[Row]) -> str:
    """Identifies rows whatever wrote the file: Parquet's bytes change with the library."""
    hashed = hashlib.sha256()
    for row in rows:
        hashed.update(hashed_form(row))
    return hashed.hexdigest()


def whole_text(solution: Row) -> str:
    """One of a row's `solutions`: its text, between the steps that were generated around it."""
    steps, text = [step["text"] for step in solution["steps"]], solution["text"]
    origins = [step["origin"] for step in solution["steps"]]
    if own := [place for place, origin in enumerate(origins) if origin != "generated"]:
        start, end = own[0], own[-1] + 1
    else:
        start, end = 0, len(steps_of(text or ""))
    return "\n\n".join(filter(None, (*steps[:start], text, " ".join(steps[end:]))))


def _solution(item: Item, solution: Solution) -> Row:
    by_person = solution.writer != "program"
    origin = solution.writer if by_person else "generated"
    steps = [(solution.opening, "generated")] if solution.opening else []
    steps += [(step, origin) for step in steps_of(solution.text or "")]
    steps += [(step, "generated") for step in (*solution.link, *item.ending)]
    return {
        "text": solution.text,
        "problem_id": solution.problem_id,
        "status": solution.status,
        "note": solution.note,
        "steps": [{"text": text, "origin": origin} for text, origin in steps],
        "writer": solution.writer,
        "language": solution.language,
        # An approval is tied to people's texts, and to nothing that the program writes.
        "reviewed": by_person and item.review_status in ("approved", "approved_unverified"),
    }


def joined(values: Iterable[str | None]) -> str | None:
    return "; ".join(dict.fromkeys(filter(None, values))) or None
