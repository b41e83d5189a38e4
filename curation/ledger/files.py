"""Reviewers' decisions: JSON Lines under raw/reviews/, only ever appended to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import fields
from datetime import datetime
from pathlib import Path
from typing import Any

from curation.records.reviews import Decision
from curation.statement.codec import from_json, to_json
from curation.support.errors import CannotRun
from curation.support.jsonl import append_lines, locked, read_lines

LEDGER = Path("raw/reviews")
_DEFAULTS = {field.name: field.default for field in fields(Decision)}


def read_ledger(folder: Path) -> Iterator[Decision]:
    """A line that cannot be read stops the run, because it may be a rejection.

    Two curators may pull one annotation and merge. It is read once.
    """
    seen: set[Decision | str] = set()
    for path in sorted(folder.rglob("*.jsonl")):
        for line in read_lines(path, "decision"):
            decision = from_json(Decision, line)
            try:
                moment(decision)
            except ValueError as error:
                raise CannotRun(f"{path}: `{decision.time}` is no time: {error}.") from None
            if (identity := decision.origin or decision) not in seen:
                seen.add(identity)
                yield decision


def append(folder: Path, decisions: Iterable[Decision]) -> list[Decision]:
    """Record those whose `origin` is new, all or none, and return them."""
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        known = {decision.origin or decision for decision in read_ledger(folder)}
        unique = {decision.origin or decision: decision for decision in decisions}
        new = [decision for identity, decision in unique.items() if identity not in known]
        append_lines(folder / "ledger.jsonl", "decision", map(_line, in_order(new)))
    return new


def moment(decision: Decision) -> datetime:
    return datetime.fromisoformat(decision.time)


def in_order(decisions: Iterable[Decision]) -> list[Decision]:
    """By time, however the lines were merged. In a tie, an objection is the later word."""
    return sorted(decisions, key=lambda d: (moment(d), d.decision, d.reviewer, d.origin))


def _line(decision: Decision) -> dict[str, Any]:
    """Without what is empty, so that a diff is easy to read."""
    line = {
        n: value for n, value in to_json(decision).items() if getattr(decision, n) != _DEFAULTS[n]
    }
    if decision.fix:
        line["fix"] = _given(line["fix"])
    first = ("format", "problem", "decision", "reason", "reviewer")
    return {name: line[name] for name in first if name in line} | line


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {n: _given(v) if isinstance(v, dict) else v for n, v in fields.items() if v is not None}
