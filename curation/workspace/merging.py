"""What lets git merge two curators' branches, and keeps it from mixing their dvc.lock files."""

from __future__ import annotations

import hashlib
import shlex
import subprocess
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from curation.records.edits import EDITS
from curation.support.jsonl import replace_file
from curation.workspace.declaration import INPUTS
from curation.workspace.pipeline import INPUTS_FILE, TEMPLATE, VERSION_FILE

# They overrule .gitattributes, which names only drivers that git has built in: for a driver that
# a clone lacks, git would merge by line.
_ATTRIBUTES = (
    *(f"{name} merge=curate-built" for name in ("dvc.lock", VERSION_FILE, "processed/funnel.json")),
    f"{EDITS.as_posix()} merge=curate-edits",
)


def prepare_merges(folder: Path) -> None:
    """For the start of each build."""
    set_drivers(folder)
    _note_inputs(folder)


def set_drivers(folder: Path) -> None:
    """Git takes a driver only from a clone's own settings, never from a commit."""
    if not (folder / ".git").exists():
        return
    by_entry = f"{shlex.quote(sys.executable).replace('%', '%%')} -P -m curation.editing.merging"
    drivers = {
        # Leaves our side as it is. DVC then sees which of its inputs the merge has changed.
        "merge.curate-built.driver": "true",
        # Whatever stops ours, the conflict shows both sides.
        "merge.curate-edits.driver": f"{by_entry} %O %A %B || "
        "{ git merge-file -L ours -L base -L theirs %A %O %B; false; }",
    }
    try:
        settings = _git(folder, "config", "--local", "--list").splitlines()
        for name, command in drivers.items():
            if f"{name}={command}" not in settings:
                _git(folder, "config", "--local", name, command)
        path = folder / _git(folder, "rev-parse", "--git-path", "info/attributes")
        lines = path.read_text("utf-8").splitlines() if path.exists() else []
        if new := [line for line in _ATTRIBUTES if line not in lines]:
            replace_file(path, "\n".join([*lines, *new, ""]).encode())
    except (OSError, subprocess.CalledProcessError) as error:
        cause = getattr(error, "stderr", None) or error
        print(f"Warning: git's merge drivers are not set, so merges will conflict. {cause}")


def _git(folder: Path, *arguments: str) -> str:
    return subprocess.run(
        ["git", *arguments], cwd=folder, capture_output=True, errors="replace", check=True
    ).stdout.strip()


def _note_inputs(folder: Path) -> None:
    """Gives dvc.lock one line that changes with any input, so that no two locks merge by line.

    A host that ignores .gitattributes could otherwise join one side's inputs to the other's
    outputs, and DVC would call those current.
    """
    whole = hashlib.sha256()
    for name in sorted(_input_files(folder)):
        with (folder / name).open("rb") as file:
            whole.update(name.encode(errors="replace"))
            whole.update(hashlib.file_digest(file, "sha256").digest())
    replace_file(folder / INPUTS_FILE, f"{whole.hexdigest()}\n".encode())


def _input_files(folder: Path) -> Iterator[str]:
    litter = (TEMPLATE / "dvcignore").read_text("utf-8").splitlines()
    for top in (folder / name for name in (*INPUTS, VERSION_FILE)):
        for path in (top, *top.rglob("*")):
            name = path.relative_to(folder)
            if path.is_file() and not any(fnmatch(p, rule) for p in name.parts for rule in litter):
                yield name.as_posix()
