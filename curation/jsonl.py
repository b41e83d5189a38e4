"""JSON Lines files whose every line is checked against a schema."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from curation.errors import CannotRun
from curation.validation import validate


def write_lines(path: Path, schema: str, rows: Iterable[dict[str, Any]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for number, row in enumerate(rows, 1):
            validate(schema, row, f"{path}:{number}")
            file.write(json.dumps(row, ensure_ascii=False, allow_nan=False) + "\n")


def read_lines(path: Path, schema: str | None = None) -> Iterator[dict[str, Any]]:
    """Pass `schema` for a file that somebody else may have written."""
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                row = json.loads(line)
            except (ValueError, RecursionError) as error:
                raise CannotRun(f"{path}:{number} is not valid JSON: {error}") from None
            if schema:
                validate(schema, row, f"{path}:{number}")
            yield row


def write_json(path: Path, schema: str, data: dict[str, Any]) -> None:
    validate(schema, data, str(path))
    path.write_text(json.dumps(data, indent=2, ensure_ascii=False) + "\n", "utf-8", newline="\n")
