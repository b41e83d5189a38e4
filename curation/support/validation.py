"""Checking records against the JSON Schemas in schemas/."""

from __future__ import annotations

import json
from collections.abc import Iterable
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

import jsonschema_rs

from curation.support.errors import CannotRun

# A wheel carries the folder inside the package; a checkout has it beside the package.
_PACKAGE = Path(__file__).parents[1]
SCHEMAS = _PACKAGE / "schemas" if (_PACKAGE / "schemas").is_dir() else _PACKAGE.parent / "schemas"


@cache
def _schema(name: str) -> dict[str, Any]:
    schema: dict[str, Any] = json.loads((SCHEMAS / f"{name}.schema.json").read_text("utf-8"))
    return schema


@cache
def _compiled(name: str) -> jsonschema_rs.Draft202012Validator:
    return jsonschema_rs.Draft202012Validator(_schema(name))


def validate(name: str, data: Any, where: str) -> None:
    """Raise `CannotRun` unless `data` fits the schema `name`. `where` opens the message."""
    # The compiled validator is far quicker. `jsonschema` has the last word on what it does not
    # pass, since that takes any Python value and names faults better.
    with suppress(ValueError):
        if _compiled(name).is_valid(data):
            return
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    schema = _schema(name)
    if newest := schema["properties"].get("format", {}).get("const"):
        refuse_newer(data, newest, where)
    error = best_match(Draft202012Validator(schema).iter_errors(data))
    if error is not None:
        path = ".".join(map(str, error.absolute_path))
        raise CannotRun(": ".join(filter(None, (where, path, _explained(error)))))


def refuse_newer(data: Any, newest: int, where: str) -> None:
    stored = data.get("format") if isinstance(data, dict) else None
    if isinstance(stored, int) and stored > newest:
        raise CannotRun(
            f"{where} has format {stored}, and this version reads up to {newest}. "
            "Upgrade inequality-curation."
        )


def nearest(word: object, known: Iterable[str]) -> str | None:
    folded = {name.casefold(): name for name in known}
    close = get_close_matches(str(word).casefold(), folded, n=1)
    return folded[close[0]] if close else None


def _explained(error: Any) -> str:
    """A schema's `examples` say what a value should look like."""
    value, schema = error.instance, error.schema
    if error.validator == "additionalProperties":
        known = list(schema["properties"])
        unknown = next(str(key) for key in value if key not in known)
        return f"There is no key `{unknown}`. {_advice(unknown, known)}"
    if error.validator == "enum":
        return f"It cannot be `{str(value)[:60]}`. {_advice(value, map(str, schema['enum']))}"
    message: str = error.message[:300]
    if error.validator not in ("type", "pattern", "const") or not isinstance(schema, dict):
        return message
    numeric = schema.get("type") in ("number", "integer") or isinstance(schema.get("const"), int)
    if numeric and isinstance(value, str) and value.replace(".", "", 1).isdecimal():
        return f"It is a number: write {value[:60]} without quotes."
    if examples := schema.get("examples"):
        shown = "empty" if value is None else f"`{str(value)[:60]}`"
        return f"It cannot be {shown}. Write it as in `{examples[0]}`."
    if value is None:
        return f"It has no value. {message}."
    if schema.get("type") == "boolean":
        return f"It cannot be `{str(value)[:60]}`. {_advice(value, ('true', 'false'))}"
    return message


def _advice(word: object, known: Iterable[str]) -> str:
    known = list(known)
    near = nearest(word, known)
    return f"Did you mean `{near}`?" if near else f"Known: {', '.join(known)}."
