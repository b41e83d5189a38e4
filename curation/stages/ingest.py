"""Files under raw/problems/ -> problems, with the curator's edits."""

from __future__ import annotations

from collections.abc import Iterator

from curation.editing.applying import edited
from curation.editing.file import load_edits
from curation.records.params import PARAMS, PROBLEMS, Params
from curation.records.problems import Place, Problem, SetAside
from curation.runtime.store import SKIPPED, Remark, folder_of, store
from curation.sources import SettingsError, check_patterns, load_folder, skipped_line
from curation.sources.arguments import source_settings
from curation.sources.source import brief
from curation.support.errors import CannotRun


def run(params: Params) -> None:
    settings = source_settings(params)
    if not PROBLEMS.is_dir():
        raise CannotRun(f"There is no folder {PROBLEMS}. Create it, and put the problems there.")
    try:
        check_patterns(PROBLEMS, settings)
    except SettingsError as error:
        raise CannotRun(f"{PARAMS}: {error}") from None
    records = _stopping_if_unavailable(load_folder(PROBLEMS, settings))
    store("ingest", Problem, _with_notes(edited(records, load_edits(), folder_of("ingest"))))


def _with_notes(
    records: Iterator[Problem | SetAside | Remark],
) -> Iterator[Problem | SetAside | Remark]:
    ids: set[str] = set()
    variations: list[tuple[str, Place, str]] = []
    for record in records:
        yield record
        if isinstance(record, Remark):
            continue
        ids.add(record.id)
        if isinstance(record, Problem):
            variations += [(record.id, record.place, record.varies)] if record.varies else []
            for note in record.notes:
                yield SetAside(record.id, record.place, "ingest", "source_note", note)
    for name, place, varied in variations:
        if varied == name or varied not in ids:
            message = (
                f"It varies `{brief(varied)}`, but no other problem has that id, so it may land "
                "in another split than its original. Correct `varies`, or add that problem."
            )
            yield SetAside(name, place, "ingest", "varies_unknown", message)
    # Here, so that `store` has emptied the folder and has not yet marked it whole.
    SKIPPED.write_text(skipped_line(PROBLEMS), "utf-8")


def _stopping_if_unavailable(
    records: Iterator[Problem | SetAside],
) -> Iterator[Problem | SetAside]:
    """DVC would cache a build that lacks the source, and not try again until an input changes."""
    for record in records:
        if isinstance(record, SetAside) and record.reason == "hub_unavailable":
            raise CannotRun(
                f"{record.place.file}: {record.message} No build is made without it: "
                f"run again when it can be read, or remove it from sources.hub in {PARAMS}."
            )
        if isinstance(record, SetAside) and record.reason == "pandoc_unavailable":
            raise CannotRun(
                f"{PROBLEMS / record.place.file}: {record.message} No build is made without this "
                "file: run again then, or move the file out."
            )
        yield record
