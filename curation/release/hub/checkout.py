"""What DVC and git say about the workspace."""

from __future__ import annotations

import subprocess

from dvc.exceptions import DvcException  # type: ignore[import-untyped]
from dvc.repo import Repo  # type: ignore[import-untyped]

from curation.support.errors import CannotRun


def changed_paths() -> set[str]:
    """The inputs, code and outputs that are not as they were when the release was built."""
    try:
        with Repo() as repo:
            status = repo.status(targets=["dvc.yaml:release"], with_deps=True)
    except DvcException as error:
        raise CannotRun(f"DVC cannot tell whether the build is up to date: {error}") from None
    changed: set[str] = set()
    for entries in status.values():
        for entry in entries:
            # Either {"changed deps": {path: how}}, or a phrase such as "changed command".
            changed.update(*entry.values() if isinstance(entry, dict) else [["dvc.yaml"]])
    return changed


def git_commit() -> str | None:
    """None outside git, and before its first commit."""
    head = _git("rev-parse", "--verify", "HEAD")
    # A run of DVC rewrites its lock files and metrics, and publishing writes the record.
    outputs = (":!*dvc.lock", ":!processed", ":!raw/releases")
    if head is None:
        print("Warning: there is no git commit for the manifest to name.")
    elif _git("status", "--porcelain", "--", ".", *outputs):
        print(f"Warning: the manifest names git commit {head[:12]}, but files changed since.")
    return head


def _git(*arguments: str) -> str | None:
    command = ["git", "--no-optional-locks", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    return None if done.returncode else done.stdout.strip()
