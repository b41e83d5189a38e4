"""The steps that make a version public, each of which can be cut short and run again.

record (commit: null) -> commit -> tag -> read back -> key repository -> record (commit: ID)

The commit names its record by a mark in its description, so a later run finds it in the history
whatever became of the answer, and whoever committed since.
"""

from __future__ import annotations

import hashlib
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from curation.records.releases import Record, path_of, write_record
from curation.release.hub import keys
from curation.release.hub.build import SPLIT_FILES, Build, files_in, rows_fault
from curation.release.hub.client import Repository, State
from curation.release.hub.failures import HubFailure
from curation.release.manifest import MANIFEST
from curation.support.errors import CannotRun

_TITLE = "Publish "
_MARK = "Release-Id: "
_TAG = re.compile(r"v(\d+\.\d+\.\d+)")
# A gateway's answers: the Hub behind it may still be at work.
_GATEWAY = (502, 504)


class NotOurRows(CannotRun):
    """The Hub holds something else under the version's tag. No rerun mends that."""


def mark(record: Record) -> str:
    """Salted, so that nobody can try guesses at the key against it."""
    text = " ".join((record.salt, record.version, record.rows, record.key))
    return f"{_MARK}{hashlib.sha256(text.encode()).hexdigest()}"


def find_commit(state: State, record: Record) -> str | None:
    # The oldest, since a revert or a copy may quote the message.
    return next((c.id for c in reversed(state.commits) if mark(record) in c.description), None)


def last_release(state: State) -> str | None:
    """The newest commit that publishing made."""
    return next((c.id for c in state.commits if _MARK in c.description), None)


def versions_in(state: State) -> set[str]:
    """Those with a tag, and those that somebody committed and has not tagged yet."""
    titles = (c.title.removeprefix(_TITLE) for c in state.commits if c.title.startswith(_TITLE))
    return {found[1] for name in (*state.tags, *titles) if (found := _TAG.fullmatch(name))}


def stale_files(state: State | None, build: Build) -> list[str]:
    """Those of a split that the release no longer has."""
    there = state.files if state else frozenset()
    return sorted((there & SPLIT_FILES) - files_in(build.folder).keys())


def commit(repository: Repository, state: State, build: Build, record: Record) -> str:
    send = repository.prepare(files_in(build.folder), stale_files(state, build))
    # An earlier request that got no answer may yet take effect, so its record has to stay.
    first_try = not path_of(record.version).exists()
    write_record(record, path_of(record.version))
    try:
        keys.keep_key(record, build.key)
    except OSError:
        if first_try:
            withdraw(record)
        raise
    try:
        return send(state.head, f"{_TITLE}v{record.version}", mark(record))
    except HubFailure as failure:
        landed, certain = _outcome(repository, record, failure)
        if landed:
            print("The request to commit failed, but the Hub has the commit.")
            return landed
        if certain and first_try:
            withdraw(record)
            raise CannotRun(f"{failure} Nothing was published.") from None
        raise CannotRun(
            f"{failure} The commit may yet appear, so {path_of(record.version)} stays until then."
        ) from None


def _outcome(
    repository: Repository, record: Record, failure: HubFailure
) -> tuple[str | None, bool]:
    """The commit, if it was made after all, and whether that is the last word."""
    if failure.path and not failure.path.endswith("/commit/main"):
        return None, True
    refused = failure.status is not None and failure.status < 500
    try:
        state = repository.state()
    except HubFailure:
        return None, refused
    answered = failure.status is not None and failure.status not in _GATEWAY
    return find_commit(state, record) if state else None, answered


def withdraw(record: Record) -> None:
    """For an attempt that made nothing public: the version and its items are free again."""
    keys.forget_key(record)
    path_of(record.version).unlink()


def finish(
    repository: Repository,
    vault: Repository | None,
    record: Record,
    made: str,
    sent: Path | None = None,
) -> None:
    """`sent` is the folder that this run uploaded, if it did."""
    tag = f"v{record.version}"
    repository.tag(tag, made)
    read_back(repository, record, made, sent)
    if vault:
        keys.upload_key(vault, record)
    write_record(replace(record, commit=made), path_of(record.version))
    print(
        f"Published {tag} in {repository.name} as commit {made[:12]}, and read it back.",
        f'  Load it: datasets.load_dataset("{repository.name}", revision="{tag}")',
        f"  Back up its key, which git ignores: {keys.folder_of(record)}/",
        f"  Commit the record now, since later versions rest on it: git add {path_of(tag[1:])}",
        sep="\n",
    )


def read_back(repository: Repository, record: Record, made: str, sent: Path | None = None) -> None:
    tag = f"v{record.version}"
    if (tagged := repository.commit_of(tag)) != made:
        raise NotOurRows(
            f"The tag {tag} of {repository.name} is on commit {str(tagged)[:12]}, not on our "
            f"{made[:12]}. Have whoever set it put it right, or publish a later version."
        )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Not the owner's own files, which may be large.
        ours = {MANIFEST, *SPLIT_FILES, *(files_in(sent) if sent else ())}
        repository.download(made, folder, sorted(ours & repository.files_at(made)))
        fault = rows_fault(folder, record) or (_other_file(sent, folder) if sent else None)
    if fault:
        raise NotOurRows(
            f"{tag} of {repository.name} does not read back as it was sent: {fault}. "
            "Publish a later version."
        )


def _other_file(sent: Path, received: Path) -> str | None:
    for name, path in files_in(sent).items():
        if not (received / name).is_file() or (received / name).read_bytes() != path.read_bytes():
            return f"{name} is missing or differs"
    return None
