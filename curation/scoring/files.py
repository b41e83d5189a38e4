"""Reads files of responses, and keys."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from curation.records.tags import LEVELS, Level
from curation.scoring.reasoning import with_opening_tag
from curation.scoring.records import Response
from curation.support.errors import CannotRun
from curation.support.jsonl import Row
from curation.support.validation import refuse_newer

_KEY_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Asked:
    """An item that a model is asked. A release's test rows have no answer."""

    data_id: str
    problem: str
    type: Literal["bound", "relation"]
    answer: str | None
    categories: tuple[str, ...] = ()
    withheld: bool = False
    difficulty: Level | None = None


def read_responses(path: Path | str) -> list[Response]:
    """A JSON array or JSON Lines. A response that is not text is read as empty."""
    return [
        Response(
            _id(row, where),
            _text(row.get("problem")),
            _type(row, where),
            _text(row.get("prompt")),
            with_opening_tag(_text(row.get("prompt")), _text(row.get("response"))),
            _answer(row),
            row,
        )
        for where, row in _response_rows(Path(path))
    ]


def _response_rows(path: Path) -> Iterator[tuple[str, Row]]:
    for where, row in rows_in(path):
        if "response" in row:
            yield where, row
        elif "filtered_resps" in row:
            yield where, _from_harness(row, where)
        else:
            raise CannotRun(f"{where}: `response` is missing.")


def _from_harness(sample: Row, where: str) -> Row:
    """A line that lm-evaluation-harness writes with --log_samples."""
    match sample:
        case {
            "doc": dict(doc),
            "arguments": {"gen_args_0": {"arg_0": prompt}},
            "filtered_resps": [str(response)],
        }:
            return doc | {"prompt": prompt, "response": response}
    raise CannotRun(f"{where}: this is no sample of a harness task that generates one response.")


def read_key(path: Path, split: str | None = None) -> list[Asked]:
    """A key, a folder that holds one, a release (its dev split), or any file of answered rows."""
    if (path / "key.jsonl").is_file():
        path /= "key.jsonl"
    elif path.is_dir():
        path = split_file(path, split or "dev")
    items = read_items(path, split)
    if unanswered := [item.data_id for item in items if item.answer is None]:
        raise CannotRun(
            f"{path}: the item `{unanswered[0]}` has no answer. A release's test answers are in "
            "its key; without that, use --validate."
        )
    return items


def split_file(release: Path, split: str) -> Path:
    # The last is where an export in IneqMath's format has it.
    for name in (f"json/{split}.json", f"data/{split}.parquet", f"{split}.json"):
        if (path := release / name).is_file():
            return path
    raise CannotRun(f"{release} holds neither key.jsonl nor a release's `{split}` split.")


def read_items(path: Path, split: str | None = None) -> list[Asked]:
    """Twins that a key holds back were never asked, and are left out."""
    items: dict[str, Asked] = {}
    for where, row in rows_in(path, "problem"):
        refuse_newer(row, _KEY_FORMAT, where)
        if row.get("published") is False or (split and row.get("data_split", split) != split):
            continue
        item = asked_of(row, where)
        if items.setdefault(item.data_id, item) is not item:
            raise CannotRun(f"{where}: the id `{item.data_id}` is there twice.")
    if not items:
        raise CannotRun(f"{path} has no published items{f' in `{split}`' * bool(split)}.")
    return list(items.values())


def asked_of(row: Row, where: str) -> Asked:
    categories = row.get("categories")
    return Asked(
        _id(row, where),
        _text(row.get("problem")),
        _type(row, where),
        _answer(row),
        tuple(dict.fromkeys(map(str, categories))) if isinstance(categories, list) else (),
        withheld=is_withheld(row),
        difficulty=next((level for level in LEVELS if level == row.get("difficulty")), None),
    )


def is_withheld(row: Row) -> bool:
    """A row of a key, or of a test split."""
    return "published" in row or row.get("data_split") == "test"


def rows_in(path: Path, *needed: str) -> Iterator[tuple[str, Row]]:
    """The rows of a Parquet, JSON or JSON Lines file, each with its place for a message."""
    if not path.is_file():
        raise CannotRun(f"{path} is a folder." if path.is_dir() else f"There is no file `{path}`.")
    rows: Iterable[object]
    if path.suffix == ".parquet":
        # It loads pyarrow, which a file of JSON does without.
        from curation.release.rows import read_rows

        rows = read_rows(path)
    else:
        rows = _json(path)
    count = 0
    for count, row in enumerate(rows, 1):
        where = f"{path}, row {count}"
        if not isinstance(row, dict):
            raise CannotRun(f"{where}: a row must be a JSON object.")
        if missing := [name for name in needed if name not in row]:
            raise CannotRun(f"{where}: `{missing[0]}` is missing.")
        yield where, row
    if not count:
        raise CannotRun(f"{path} has no rows.")


def _json(path: Path) -> list[Any]:
    content = path.read_bytes()
    line = 0
    try:
        text = content.decode(json.detect_encoding(content), "surrogatepass")
        if text.lstrip().startswith("["):
            return list(json.loads(text, strict=False))
        rows = []
        for line, row in enumerate(text.split("\n")):  # noqa: B007 (the error names the line)
            rows += [json.loads(row, strict=False)] if row.strip() else []
        return rows
    except json.JSONDecodeError as error:
        place = f"{path}, line {line + error.lineno}"
        raise CannotRun(f"{place}: not a JSON array or JSON Lines ({error.msg}).") from None
    except UnicodeDecodeError as error:
        raise CannotRun(f"{path}: byte {error.start} is not UTF-8.") from None
    except (RecursionError, ValueError):
        raise CannotRun(f"{path}: the JSON nests too deeply, or a number is too long.") from None


def _id(row: Row, where: str) -> str:
    value = row.get("data_id")
    if type(value) not in (str, int) or value == "":
        raise CannotRun(f"{where}: `data_id` must be a string or a whole number.")
    return str(value)


def _type(row: Row, where: str) -> Literal["bound", "relation"]:
    if row.get("type") not in ("bound", "relation"):
        raise CannotRun(f"{where}: `type` must be `bound` or `relation`.")
    return "bound" if row["type"] == "bound" else "relation"


def _answer(row: Row) -> str | None:
    value = row.get("answer")
    return (str(value) if type(value) in (int, float) else _text(value)).strip() or None


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
