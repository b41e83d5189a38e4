"""Which problem each entry is about.

An id alone is weak evidence: row numbers shift, and authors rewrite. So an entry holds the
fingerprint of the statement that the curator saw, and is obeyed only for that statement.
"""

from __future__ import annotations

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from curation.records.edits import Edit, fingerprint
from curation.records.problems import Problem, SetAside
from curation.sources.source import brief
from curation.support.validation import nearest


@dataclass(slots=True)
class Matches:
    # By the id of the problem.
    edits: dict[str, Edit] = field(default_factory=dict)
    # Problems that stay out until the curator has looked at an entry, and why.
    waiting: dict[str, SetAside] = field(default_factory=dict)
    notes: list[SetAside] = field(default_factory=list)


class Matcher:
    """Show it every record of the sources, and then ask for its `matches`."""

    def __init__(self, edits: Sequence[Edit]) -> None:
        self._edits = edits
        self._names = {edit.problem for edit in edits}
        self._wanted = {edit.was for edit in edits}
        self._ids: list[str] = []
        self._by_id: dict[str, Problem | SetAside] = {}
        self._by_fingerprint: dict[str, list[Problem]] = defaultdict(list)

    def see(self, record: Problem | SetAside) -> None:
        self._ids.append(record.id)
        if record.id in self._names:
            self._by_id[record.id] = record
        if isinstance(record, Problem) and (found := fingerprint(record)) in self._wanted:
            self._by_fingerprint[found].append(record)

    def matches(self) -> Matches:
        found = Matches()
        for edit in self._edits:
            problem, note = self._match(edit)
            if problem and (first := found.edits.setdefault(problem.id, edit)) is not edit:
                message = (
                    f"Not obeyed: the entry on line {first.lines['problem']} is also about "
                    f"`{problem.id}`. Make them one."
                )
                note = _note(edit, problem.id, "repeated", message)
                problem = None
            if note:
                found.notes.append(note)
                # To publish what was meant to stay out, or secret, cannot be undone.
                if not problem and (edit.exclude or edit.split in ("dev", "test")):
                    found.waiting.setdefault(note.id, note)
        return found

    def _match(self, edit: Edit) -> tuple[Problem | None, SetAside | None]:
        name, named = edit.problem, self._by_id.get(edit.problem)
        if isinstance(named, Problem) and fingerprint(named) == edit.was:
            return named, None
        if len(moved := self._moved(edit)) == 1:
            (problem,) = moved
            message = (
                f"The statement of `{name}` now has the id `{problem.id}`, and the entry follows "
                f"it. To write that down, run `{_command(problem.id)}`."
            )
            return problem, _note(edit, problem.id, "moved", message)
        if isinstance(named, Problem):
            return _in_doubt(edit, named)
        if named:
            cause = f"`{name}` is no problem. {named.message}"
        elif moved:
            cause = f"there is no `{name}`, and {_listed(moved)} all have its statement. Name one."
        else:
            near = nearest(name, self._ids)
            cause = f"no problem has the id `{name}`." + (f" Is it `{near}`?" if near else "")
        return None, _note(edit, name, "unmatched", f"Not obeyed: {cause}")

    def _moved(self, edit: Edit) -> list[Problem]:
        """While its id is in use, a copy of the statement in another source is not the problem."""
        same = self._by_fingerprint.get(edit.was or "", [])
        near = [problem for problem in same if _series(problem.id) == _series(edit.problem)]
        return near or ([] if edit.problem in self._by_id else same)


def _in_doubt(edit: Edit, problem: Problem) -> tuple[Problem | None, SetAside]:
    name = problem.id
    advice = f"add `was: {fingerprint(problem)}`, or run `{_command(name)}`."
    if edit.was:
        message = (
            f"Not obeyed: `{name}`, at {problem.place}, is not the statement that the entry was "
            f"written for. It reads `{brief(problem.text, 100)}`. If the entry still "
            f"applies, run `{_command(name)}`. If not, remove it."
        )
        return None, _note(edit, name, "stale", message)
    file = PurePosixPath(problem.place.path)
    if re.fullmatch(rf"{re.escape(str(file).removesuffix(file.suffix))}-\d+(@.*)?", name):
        message = f"Not obeyed: `{name}` is a position, which may shift. For {problem.place}, "
        return None, _note(edit, name, "unanchored", message + advice)
    message = f"Obeyed, but a change to the statement of `{name}` would go unnoticed: "
    return problem, _note(edit, name, "unanchored", message + advice)


def _note(edit: Edit, name: str, reason: str, message: str) -> SetAside:
    return edit.note("problem", name, "ingest", reason, message)


def _command(name: str) -> str:
    return f"curate edit {shlex.quote(name)}"


def _series(name: str) -> str:
    return re.sub(r"\d+", "#", name)


def _listed(problems: Iterable[Problem]) -> str:
    return ", ".join(f"`{problem.id}`" for problem in problems)
