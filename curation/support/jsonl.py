"""JSON Lines files whose every line is checked against a schema."""

from __future__ import annotations

import fcntl
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from curation.support.errors import CannotRun
from curation.support.validation import validate

Row = dict[str, Any]

_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False)


def json_bytes(value: object) -> bytes:
    """A value as it is spelled within a line of a file that leaves the pipeline."""
    # Half of a surrogate pair has no UTF-8, and this writes it as JSON's escape.
    return _ENCODER.encode(value).encode("utf-8", "backslashreplace")


def dumps(value: object) -> bytes:
    """Compact and ten times as quick, for caches and the files between stages."""
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:  # Half of a surrogate pair, as in a file name that is not UTF-8.
        return json_bytes(value)


def loads(data: bytes) -> Any:
    """Not with orjson, which would round a certificate's long integers."""
    try:
        return msgspec.json.decode(data)
    except ValueError:  # `json` takes half of a surrogate pair, and names a fault's place.
        return json.loads(data)


def encoded_line(
    schema: str, row: Row, where: str, spell: Callable[[Row], bytes] = json_bytes
) -> bytes:
    validate(schema, row, where)
    return spell(row) + b"\n"


@contextmanager
def line_writer(
    path: Path, schema: str, spell: Callable[[Row], bytes] = json_bytes
) -> Iterator[Callable[[Row], object]]:
    path.parent.mkdir(parents=True, exist_ok=True)
    numbers = count(1)
    with path.open("wb") as file:
        yield lambda row: file.write(encoded_line(schema, row, f"{path}:{next(numbers)}", spell))


def write_lines(path: Path, schema: str, rows: Iterable[dict[str, Any]]) -> None:
    with line_writer(path, schema) as write:
        for row in rows:
            write(row)


def append_lines(path: Path, schema: str, rows: Iterable[dict[str, Any]]) -> None:
    """All or none, whenever the process dies or the disk fills. Hold `locked` meanwhile."""
    new = b"".join(encoded_line(schema, row, f"A new line of {path}") for row in rows)
    if not new:
        return
    old = path.read_bytes() if path.exists() else b""
    replace_file(path, old + b"\n" * (old[-1:] not in (b"", b"\n")) + new)


def replace_file(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """The file is the old one or the new one, and never a part of either."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # git and DVC ignore this ending.
    draft = path.with_name(f"{path.name}.partial")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps other writers out. It leaves no file, and ends with the process."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def read_lines(path: Path, schema: str | None = None) -> Iterator[dict[str, Any]]:
    """Pass `schema` for a file that somebody else may have written."""
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                row = loads(line)
            except (ValueError, RecursionError) as error:
                raise CannotRun(f"{path}:{number} is not valid JSON: {error}") from None
            if schema:
                validate(schema, row, f"{path}:{number}")
            yield row


def read_json(path: Path, schema: str) -> dict[str, Any]:
    try:
        data: dict[str, Any] = loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise CannotRun(f"{path} is not valid JSON: {error}") from None
    validate(schema, data, str(path))
    return data


def write_json(path: Path, schema: str, data: dict[str, Any]) -> None:
    validate(schema, data, str(path))
    replace_file(path, (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode())
