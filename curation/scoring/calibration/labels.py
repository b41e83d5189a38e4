"""People's labels: JSON Lines under raw/calibration/, only ever appended to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from curation.scoring.records import JudgeName
from curation.support.jsonl import append_lines, locked, read_lines

LABELS = Path("raw/calibration")
FORMAT = 1
_SCHEMA = "calibration_label"


@dataclass(frozen=True, slots=True)
class Label:
    # The `key` of the problem and response that the reviewer saw.
    response: str
    reviewer: str
    # Whether each fault is present.
    faults: Mapping[JudgeName, bool]
    # In UTC and of fixed width, so that it sorts as text.
    time: str
    # One saved state of one annotation.
    origin: str


def read_labels(folder: Path) -> list[Label]:
    """Oldest first, however the lines were merged."""
    labels = (
        Label(line["response"], line["reviewer"], line["faults"], line["time"], line["origin"])
        for path in sorted(folder.rglob("*.jsonl"))
        for line in read_lines(path, _SCHEMA)
    )
    return sorted(labels, key=lambda label: (label.time, label.origin))


def append_labels(folder: Path, labels: Iterable[Label]) -> list[Label]:
    """Record those that are new, all or none, and return them."""
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        known = {label.origin for label in read_labels(folder)}
        new = [label for label in labels if label.origin not in known]
        lines = ({"format": FORMAT} | asdict(label) for label in new)
        append_lines(folder / "labels.jsonl", _SCHEMA, lines)
    return new
