"""The sources' problems -> the problems as the curator has them.

An edit only sets fields that a source could have set, so everything is read and verified as ever.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile

from curation.editing.matching import Matcher
from curation.records.edits import APPLIED, EDITS, Applied, Edit, fingerprint
from curation.records.problems import Problem, SetAside
from curation.runtime.store import Remark, folder_of
from curation.statement.codec import from_json, to_json
from curation.support.jsonl import dumps, loads, read_lines, replace_file
from curation.support.terminal import counted

EXCLUDED = "excluded"


def edited(
    records: Iterable[Problem | SetAside], edits: Sequence[Edit], folder: Path
) -> Iterator[Problem | SetAside | Remark]:
    """What was applied is written into `folder`, for the later stages."""
    if not edits:
        yield from records
        return
    matcher, applied = Matcher(edits), []
    # An entry's problem may have moved to any later row, and the corpus may not fit in memory.
    with TemporaryFile(dir=folder) as file:
        for record in records:
            matcher.see(record)
            file.write(dumps([isinstance(record, Problem), to_json(record)]) + b"\n")
        found = matcher.matches()
        file.seek(0)
        for is_problem, row in map(loads, file):
            if not is_problem:
                yield from_json(SetAside, row)
                continue
            problem = from_json(Problem, row)
            edit, doubt = found.edits.get(problem.id), found.waiting.get(problem.id)
            if doubt:
                # It stays known to `curate edit`, by which the entry is confirmed.
                edit = edit or Edit(problem.id, {"problem": doubt.place.line})
                message = f"It stays out until the entry at {doubt.place} is mended or removed."
                yield SetAside(problem.id, problem.place, "ingest", "edit_in_doubt", message)
            else:
                yield from _obeyed(problem, edit) if edit else [problem]
            if edit:
                seen = fingerprint(problem), problem.place, problem.varies, problem.answer
                applied.append(Applied(edit, problem.id, *seen))
    yield from map(Remark, found.notes)
    replace_file(folder / APPLIED, b"".join(dumps(to_json(one)) + b"\n" for one in applied))


def load_applied() -> dict[str, Applied]:
    """Those of the last build, by the ids of their problems."""
    path = folder_of("ingest") / APPLIED
    rows = read_lines(path) if path.exists() else ()
    return {row["id"]: from_json(Applied, row) for row in rows}


def as_solved(problem: Problem, applied: Applied | None) -> Problem:
    """An edited problem with the statement and answer that its solutions were written for.

    A solution that the entry names is for the problem as the entry has it.
    """
    if applied is None or applied.edit.solution:
        return problem
    return replace(problem, formal=problem.former or problem.formal, answer=applied.answer)


def _obeyed(problem: Problem, edit: Edit) -> Iterator[Problem | SetAside | Remark]:
    if edit.exclude:
        message = f"Excluded by the curator ({EDITS}:{edit.lines['exclude']}): {edit.exclude}"
        yield SetAside(problem.id, problem.place, "ingest", EXCLUDED, message)
        return
    stated = problem.formal or problem.text
    if edit.restate and edit.restate.split() != stated.split():
        problem = replace(problem, formal=edit.restate, former=stated)
    solutions = _solutions(problem.solutions, edit.solution)
    yield replace(
        problem,
        answer=edit.answer or problem.answer,
        solutions=problem.solutions if solutions is None else solutions,
        by_reviewers=tuple(text for text in solutions or () if text not in problem.solutions),
        theorems=edit.tags or problem.theorems,
        split=edit.split or problem.split,
    )
    if solutions is None:
        message = f"Not obeyed: `{problem.id}` has {counted(len(problem.solutions), 'solution')}."
        yield Remark(edit.note("solution", problem.id, "ingest", "not_obeyed", message))


def _solutions(own: tuple[str, ...], wanted: str | None) -> tuple[str, ...] | None:
    """None if there is none with that number."""
    if wanted is None:
        return own
    if re.fullmatch(r"[0-9]{1,9}", wanted):
        return (own[int(wanted) - 1],) if 1 <= int(wanted) <= len(own) else None
    return () if wanted.casefold() == "none" else (wanted,)
