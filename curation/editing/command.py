"""`curate edit`: an entry for a problem as the last build saw it."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from curation.editing.applying import load_applied
from curation.editing.file import parse, read_text
from curation.editing.writing import with_entry
from curation.records.edits import EDITS, Edit, fingerprint
from curation.records.params import PROBLEMS, load_params
from curation.records.problems import Place, Problem
from curation.records.repairs import Repair
from curation.review.queue import load_queue
from curation.runtime.store import load, load_losses, load_rows, problem_ids
from curation.sources.source import brief
from curation.support.errors import CannotRun
from curation.support.jsonl import locked, replace_file
from curation.support.terminal import counted, printable
from curation.support.validation import nearest, validate

_QUOTED = 60


@dataclass(frozen=True, slots=True)
class _Known:
    id: str
    place: Place
    fingerprint: str
    # Empty for a problem that an entry keeps out.
    text: str = ""


def write_edit(name: str, fields: Mapping[str, Any], repair: int | None = None) -> Iterator[str]:
    """Says what it did. `name` is a problem's id, its file:line, or the id of one of its items."""
    load_params()
    known = _problems()
    problem = _find(name, known)
    fields = {key: _typed(value) for key, value in fields.items()}
    if repair is not None:
        chosen = _repair(problem, repair)
        fields["restate"] = _typed(chosen.statement)
        if chosen.answer:
            fields["answer"] = chosen.answer
        yield f"Repair {repair}: {chosen.change}"
    given = {k: list(v) if isinstance(v, tuple) else v for k, v in fields.items() if v is not None}
    validate("edits", {"edits": [{"problem": problem.id, **given}]}, "The new entry")
    with locked(EDITS.parent):
        text = read_text(EDITS) if EDITS.exists() else "format: 1\n"
        edits = parse(text)
        position = _position(edits, problem, known, confirming=not fields)
        if position is None and not given:
            raise CannotRun(f"{EDITS} has no entry for `{problem.id}`. See `curate edit --help`.")
        comment = printable(f"{problem.place} {brief(problem.text, _QUOTED)}")
        named = {"problem": problem.id, "was": problem.fingerprint}
        text = with_entry(text, position, named | fields, comment)
        replace_file(EDITS, text.encode())
    entry = parse(text)[-1 if position is None else position]
    yield f"Wrote {EDITS}:{entry.lines['problem']}, for `{problem.id}` at {comment}"
    if entry.exclude and "exclude" not in fields:
        yield "The entry still excludes it. To undo that, add `--unset exclude`."
    yield "Run `dvc repro` to apply it."


def _typed(value: Any) -> Any:
    """As the file would give it back."""
    if isinstance(value, list):
        return tuple(map(_typed, value))
    if not isinstance(value, str):
        return value
    text = unicodedata.normalize("NFC", value.replace("\xa0", " "))
    return "\n".join(line.rstrip() for line in text.strip().splitlines())


def _problems() -> dict[str, _Known]:
    known = {p.id: _Known(p.id, p.place, fingerprint(p), p.text) for p in load("ingest", Problem)}
    for name, one in load_applied().items():
        known[name] = _Known(
            name, one.place, one.fingerprint, known[name].text if name in known else ""
        )
    return known


def _find(name: str, known: Mapping[str, _Known]) -> _Known:
    if name in known:
        return known[name]
    if loss := next((o for o in load_losses(["ingest"], "set_aside") if o.id == name), None):
        raise CannotRun(f"`{name}` is no problem, so mend its source, {loss.place}. {loss.message}")
    place = name.removeprefix(f"{PROBLEMS}/")
    found = [one.id for one in known.values() if str(one.place) == place] or [
        problem for row in load_rows("split") if row["id"] == name for problem in problem_ids(row)
    ]
    if len(found) > 1:
        raise CannotRun(f"`{name}` stands for several problems. Name one: {', '.join(found)}.")
    if not found or found[0] not in known:
        near = nearest(name, known)
        advice = f"Is it `{near}`?" if near else "If it is new, run `dvc repro` first."
        raise CannotRun(f"The last build has no problem, place or item `{name}`. {advice}")
    return known[found[0]]


def _repair(problem: _Known, number: int) -> Repair:
    cases = (c for c in load_queue() if any(p.id == problem.id for p in c.problems))
    case = next(cases, None)
    if case and problem.text not in (p.text for p in case.problems):
        raise CannotRun("The last build did not finish. Run `dvc repro` first.")
    repairs = case.repairs_of(problem.id) if case else ()
    if not 1 <= number <= len(repairs):
        has = counted(len(repairs), "repair")
        raise CannotRun(f"The last build has {has} for `{problem.id}`, so no number {number}.")
    return repairs[number - 1]


def _position(
    edits: Sequence[Edit], problem: _Known, known: Mapping[str, _Known], confirming: bool
) -> int | None:
    """Of the problem's entry. One that has its id may have followed its statement elsewhere."""
    followed = {(o.edit.problem, o.edit.was): name for name, o in load_applied().items()}
    doubtful = None
    for position, edit in enumerate(edits):
        exact = edit.problem in known and known[edit.problem].fingerprint == edit.was
        about = edit.problem if exact else followed.get((edit.problem, edit.was))
        if about == problem.id and edit.was in (None, problem.fingerprint):
            return position
        if about in (None, problem.id) and edit.problem == problem.id and doubtful is None:
            doubtful = position
    # Nobody may have seen that the entry's other keys would come into force with the new one.
    if doubtful is not None and edits[doubtful].was and not confirming:
        raise CannotRun(
            f"{EDITS}:{edits[doubtful].lines['problem']} was written for another statement of "
            f"`{problem.id}`. Remove that entry, or confirm it with `curate edit` and the id alone."
        )
    return doubtful
