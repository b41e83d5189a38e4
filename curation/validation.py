"""Checking records against the JSON Schemas in schemas/."""

from __future__ import annotations

import json
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

import jsonschema_rs

from curation.errors import CannotRun

# A wheel carries the folder inside the package; a checkout has it beside the package.
_PACKAGE = Path(__file__).parent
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
    newest = schema["properties"].get("format", {}).get("const")
    stored = data.get("format") if isinstance(data, dict) else None
    if newest and isinstance(stored, int) and stored > newest:
        raise CannotRun(
            f"{where} has format {stored}, and this version reads up to {newest}. Upgrade it."
        )
    error = best_match(Draft202012Validator(schema).iter_errors(data))
    if error is None:
        return
    message = error.message[:300]
    if error.validator == "additionalProperties" and isinstance(error.schema, dict):
        known = list(error.schema["properties"])
        unknown = next(str(key) for key in error.instance if key not in known)
        nearest = get_close_matches(unknown, known, n=1)
        advice = f"Did you mean `{nearest[0]}`?" if nearest else f"Known: {', '.join(known)}."
        message = f"There is no key `{unknown}`. {advice}"
    path = ".".join(map(str, error.absolute_path))
    raise CannotRun(": ".join(filter(None, (where, path, message))))
