"""Which model answered which split, and what in its file was made for other items."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from curation.scoring.files import read_responses
from curation.scoring.leaderboard.benchmark import Benchmark, Scored, fits
from curation.scoring.matching import Matched, match
from curation.scoring.records import Response
from curation.support.errors import CannotRun
from curation.support.terminal import counted, printable

_SPLIT_IN_NAME = re.compile(r"(?i)^(?:dev|test)(?:[-_. ]|$)|[-_. ](?:dev|test)$")
_LONGEST_NAME = 200


@dataclass(frozen=True, slots=True)
class File:
    path: Path
    model: str
    rows: Sequence[Response]


@dataclass(frozen=True, slots=True)
class Entrant:
    """One model on one split."""

    model: str
    split: Scored
    path: Path
    # Without the responses to another text than the item's.
    matched: Matched
    # How many responses are to items that this version words otherwise, or does not have.
    stale: int
    # The items whose response is to another wording, or to the item that they supersede.
    outdated: frozenset[str]


def read_files(paths: Sequence[Path], names: Sequence[str]) -> list[File]:
    if names and len(names) != len(paths):
        raise CannotRun(
            f"Give --name once for each file, in their order: there are {len(names)} for "
            f"{counted(len(paths), 'file')}."
        )
    models = [printable(name) for name in names or map(_name_of, paths)]
    for path, model in zip(paths, models, strict=True):
        if not 0 < len(model) <= _LONGEST_NAME:
            raise CannotRun(f"{path}: give a --name of 1 to {_LONGEST_NAME} characters.")
    return [File(p, model, read_responses(p)) for p, model in zip(paths, models, strict=True)]


def _name_of(path: Path) -> str:
    """NAME.json, NAME-dev.json and NAME/dev.json are all by NAME."""
    return _SPLIT_IN_NAME.sub("", path.stem, count=1) or path.resolve().parent.name


def enter(files: Sequence[File], benchmark: Benchmark) -> tuple[list[Entrant], list[str]]:
    """In the order of their names, with warnings for the terminal."""
    entrants: dict[tuple[str, Scored], Entrant] = {}
    for entrant in (entrant for file in files for entrant in _entrants(file, benchmark)):
        first = entrants.setdefault((entrant.model, entrant.split), entrant)
        if first is not entrant:
            raise CannotRun(
                f"{first.path} and {entrant.path} both hold {first.split} responses of "
                f"`{first.model}`. Tell them apart with --name, once for each file."
            )
    ordered = [entrants[name] for name in sorted(entrants)]
    return ordered, [line for entrant in ordered for line in _warnings(entrant)]


def _entrants(file: File, benchmark: Benchmark) -> Iterator[Entrant]:
    matches = {
        split: match(file.rows, items)
        for split, items in benchmark.asked.items()
        if fits(file.rows, items)
    }
    if not matches:
        version = f" of version {benchmark.manifest['version']}" if benchmark.manifest else ""
        raise CannotRun(
            f"{file.path}: no row has the id and the text of a dev or test item{version}. "
            "Was it made for another version or split? Give its --release or --key."
        )
    unknown = set.intersection(*(set(matched.faults["unknown"]) for matched in matches.values()))
    unknown -= {str(row["data_id"]) for row in benchmark.train}
    successors = {str(row.get("supersedes")): str(row["data_id"]) for row in benchmark.dev}
    for split, matched in matches.items():
        differing = set(matched.faults["differing"])
        usable = {name: row for name, row in matched.responses.items() if name not in differing}
        outdated = differing | {successors[old] for old in unknown if old in successors}
        yield Entrant(
            file.model,
            split,
            file.path,
            Matched(usable, matched.faults),
            len(differing) + len(unknown),
            frozenset(outdated - set(usable)),
        )


def _warnings(entrant: Entrant) -> Iterator[str]:
    faults, item = entrant.matched.faults, f"{entrant.split} item"
    if count := len(faults["missing"]):
        yield f"{entrant.path}: no response to {counted(count, item)}, counted as wrong."
    if count := len(faults["repeated"]):
        yield f"{entrant.path}: several responses to {counted(count, item)}, wrong if they differ."
    if entrant.stale:
        yield (
            f"{entrant.path}: {counted(entrant.stale, 'response')} with an unknown id or another "
            "text, not scored. The site marks the model as run on another version."
        )
