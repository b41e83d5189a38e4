"""Each version's test key and salt: in keys/, and in a private repository if there is one."""

from __future__ import annotations

import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from curation.records.releases import Record, write_record
from curation.release.hub.client import Repository, State
from curation.release.sealing import KEY, RECORD
from curation.support.errors import CannotRun
from curation.support.jsonl import replace_file

KEYS = Path("keys")


def folder_of(record: Record) -> Path:
    return KEYS / f"v{record.version}"


def keep_key(record: Record, key: Path) -> None:
    # Holds even in a workspace whose own .gitignore lacks the entry.
    replace_file(KEYS / ".gitignore", b"*\n")
    KEYS.chmod(0o700)
    # It holds the salt. Without the commit, it is the same before and after publishing.
    write_record(replace(record, commit=None), folder_of(record) / RECORD)
    replace_file(folder_of(record) / KEY, key.read_bytes())


def forget_key(record: Record) -> None:
    if not folder_of(record).is_dir():
        return
    for name in (KEY, RECORD):
        (folder_of(record) / name).unlink(missing_ok=True)
    with suppress(OSError):  # The curator may keep other things there.
        folder_of(record).rmdir()


def private_state(vault: Repository, *, create: bool) -> State | None:
    state = vault.state() or (vault.create(private=True) if create else None)
    if state and not state.private:
        raise CannotRun(
            f"publish.key_repo: {vault.name} is public, and the key holds the test answers. "
            "Make it private on the Hub, or name another."
        )
    return state


def upload_key(vault: Repository, record: Record) -> None:
    """Adds the version's folder, and never replaces or deletes a file."""
    state = private_state(vault, create=True)
    assert state
    folder = folder_of(record)
    files = {f"{folder.name}/{name}": folder / name for name in (KEY, RECORD)}
    there = state.files.issuperset(files)
    if not all(path.is_file() for path in files.values()):
        if not there:
            print(f"Warning: {folder}/ is missing, so that key did not go to {vault.name}.")
        return
    head = state.head
    if missing := {name: path for name, path in files.items() if name not in state.files}:
        head = vault.prepare(missing)(head, f"Add the key of {folder.name}", "")
    with tempfile.TemporaryDirectory() as copy:
        vault.download(head, Path(copy), files)
        for name, path in files.items():
            if (Path(copy) / name).read_bytes() != path.read_bytes():
                raise CannotRun(f"{name} in {vault.name} differs from {path}. It was left alone.")
    if not there:
        print(f"The key of {folder.name} is also in {vault.name}, which is private.")
