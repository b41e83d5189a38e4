"""What comes back from the form: an annotation's result -> what its reviewer filled in."""

from __future__ import annotations

import json
import re
from collections.abc import Container
from typing import Any, Literal

from curation.records.reviews import Entry
from curation.review.decisions import Malformed
from curation.review.screen.offers import REPAIR

# One control's part of an annotation or a prediction.
Result = dict[str, Any]

# Each kind of fix is a choice of its own, so that the form can require what that kind needs.
_DECISIONS: dict[str, Literal["accept", "fix", "reject"]] = {
    "accept": "accept",
    "fix_answer": "fix",
    "fix_statement": "fix",
    "reject": "reject",
    "fix_solution": "fix",
    "drop_solution": "fix",
}
# Each control's type, and the key of its value. Stored annotations depend on these names.
_CONTROLS = {
    "decision": ("choices", "choices"),
    "answer_target": ("choices", "choices"),
    "answer": ("textarea", "text"),
    "statement_target": ("choices", "choices"),
    "statement": ("textarea", "text"),
    "statement_answer": ("textarea", "text"),
    "solution_target": ("choices", "choices"),
    "solution": ("textarea", "text"),
    "reason": ("textarea", "text"),
    "tags": ("taxonomy", "taxonomy"),
    # Out of sight. An emptied control is absent from a result, so only this copy of the
    # pre-filled tags tells a reviewer who removed them all from one who was shown none.
    "shown_tags": ("textarea", "text"),
}


def filled(control: str, values: list[Any]) -> Result:
    """One control as Label Studio stores it, such as `filled("decision", ["accept"])`."""
    kind, key = _CONTROLS[control]
    return {"from_name": control, "to_name": "page", "type": kind, "value": {key: values}}


def entry_of(result: object) -> Entry:
    """An annotation's `result`, which the server does not validate. Raises `Malformed`.

    The result itself tells which tags were pre-filled, so nothing else is needed.
    """
    parts = by_control(result, _CONTROLS)
    choice = _one(parts, "decision")
    if choice is None:
        raise Malformed("It has no decision.")
    repair = re.fullmatch(f"{REPAIR}([0-9]{{1,2}})", choice)
    if not repair and choice not in _DECISIONS:
        raise Malformed(f"Its decision {choice[:40]!r} is not one of the form's.")
    if parts["decision"].get("origin") == "prediction":
        raise Malformed("Its decision was filled in beforehand, not by the reviewer.")
    if repair:
        return Entry("fix", repair=int(repair[1]), tags=_changed_tags(parts))
    if choice in ("fix_solution", "drop_solution"):
        text = _text(parts, "solution") if choice == "fix_solution" else ""
        if text is None:
            raise Malformed("It fixes a solution, and gives none.")
        which = _one(parts, "solution_target")
        return Entry("fix", target=which, solution=text, tags=_changed_tags(parts))
    statement = _text(parts, "statement")
    answer = _text(parts, "statement_answer" if choice == "fix_statement" else "answer")
    if choice == "fix_statement" and not statement:
        raise Malformed("It fixes the statement, and gives none.")
    if choice == "fix_answer" and not answer:
        raise Malformed("It fixes an answer, and gives none.")
    if choice == "fix_answer" and statement:
        raise Malformed("It fixes an answer, and yet gives a statement.")
    target = {"fix_answer": "answer_target", "fix_statement": "statement_target"}.get(choice)
    return Entry(
        _DECISIONS[choice],
        reason=_text(parts, "reason") or "",
        target=_one(parts, target) if target else None,
        statement=statement,
        answer=answer,
        tags=_changed_tags(parts),
    )


def begun(result: object) -> tuple[str, str]:
    """A draft's decision, and the text that was saved with it. Raises `Malformed`."""
    parts = by_control(result, _CONTROLS)
    if (choice := _one(parts, "decision")) is None:
        raise Malformed("It has no decision.")
    texts = (_text(parts, box) for box in ("statement", "answer", "solution", "reason"))
    return choice, " ".join(filter(None, texts))


def by_control(result: object, controls: Container[str]) -> dict[str, Result]:
    if not isinstance(result, list) or not all(isinstance(part, dict) for part in result):
        raise Malformed("Its result is not a list of the form's fields.")
    parts: dict[str, Result] = {}
    for part in result:
        name = part.get("from_name")
        if not isinstance(name, str) or name not in controls:
            raise Malformed(f"It has a field {str(name)[:40]!r}, which is not on the form.")
        if name in parts:
            raise Malformed(f"It has the field `{name}` twice.")
        parts[name] = part
    return parts


def _values(parts: dict[str, Result], control: str) -> list[Any]:
    if control not in parts:
        return []
    value = parts[control].get("value")
    values = value.get(_CONTROLS[control][1]) if isinstance(value, dict) else None
    if not isinstance(values, list):
        raise Malformed(f"Its field `{control}` does not hold a list.")
    return values


def _strings(values: object, control: str) -> list[str]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise Malformed(f"Its field `{control}` holds something other than text.")
    return values


def _one(parts: dict[str, Result], control: str) -> str | None:
    values = [value for value in _strings(_values(parts, control), control) if value.strip()]
    if len(values) > 1:
        raise Malformed(f"Its field `{control}` holds {len(values)} values, not one.")
    return values[0] if values else None


def _text(parts: dict[str, Result], control: str) -> str | None:
    if control == "reason":
        return "\n".join(_strings(_values(parts, control), control)).strip()
    return (_one(parts, control) or "").strip() or None


def _changed_tags(parts: dict[str, Result]) -> tuple[str, ...] | None:
    paths = [_strings(path, "tags") for path in _values(parts, "tags")]
    tags = tuple(dict.fromkeys(path[-1] for path in paths if path))
    if (shown := _one(parts, "shown_tags")) is None:
        return tags if tags and parts["tags"].get("origin") != "prediction" else None
    try:
        before = _strings(json.loads(shown), "shown_tags")
    except (ValueError, RecursionError):
        raise Malformed("Its copy of the pre-filled tags is damaged.") from None
    return None if set(tags) == set(before) else tags
