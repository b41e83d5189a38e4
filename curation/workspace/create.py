"""`curate init`: a new workspace."""

from __future__ import annotations

import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from curation.composing.seeds import own_seed
from curation.support.errors import CannotRun
from curation.workspace import version
from curation.workspace.merging import set_drivers
from curation.workspace.pipeline import TEMPLATE, workspace_files

# By their names in a workspace. Under those, git and DVC would apply them to the package itself.
RULES = {".gitignore": "gitignore", ".dvcignore": "dvcignore", ".gitattributes": "gitattributes"}
_COPIED = {
    **RULES,
    ".dvc/config": "dvc-config",
    ".dvc/.gitignore": "dvc-gitignore",
    "params.yaml": "params.yaml",
    "README.md": "README.md",
    "raw/edits.yaml": "edits.yaml",
}
_MAY_BE_THERE = {".git", ".venv", "venv", ".DS_Store", "Thumbs.db"}


def create(folder: Path, examples: bool = True) -> None:
    """The folder must be new, or hold no more than a git repository and an environment."""
    _check(folder)
    files, installed = _files(examples), version.installed()
    before = set(folder.iterdir()) if folder.exists() else set()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        if folder / ".git" not in before:
            _git_init(folder)
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, "utf-8")
        version.note(folder, installed)
        own_seed(folder)
        remember_environment(folder)
        set_drivers(folder)
    except BaseException:  # Half a workspace would stand in the way of a second try.
        for made in set(folder.iterdir()) - before:
            shutil.rmtree(made) if made.is_dir() else made.unlink()
        raise


def remember_environment(folder: Path) -> None:
    """A link that git ignores, by which `make` finds an environment that is not activated."""
    link, program = folder / ".cache/curate", Path(sys.executable).with_name("curate")
    if program.is_file() and link.resolve() != program.resolve():
        with suppress(OSError):  # Not every file system has links.
            link.parent.mkdir(exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(program)


def _check(folder: Path) -> None:
    if shutil.which("git") is None:
        raise CannotRun("A workspace needs git, which is not on PATH. Install it, and try again.")
    if folder.exists() and not folder.is_dir():
        raise CannotRun(f"{folder} is a file. Name a new or empty folder.")
    there = {entry.name for entry in folder.iterdir()} if folder.exists() else set()
    if {"dvc.yaml", "params.yaml"} <= there:
        raise CannotRun(f"{folder} is a workspace already. `curate upgrade` brings it up to date.")
    if others := sorted(there - _MAY_BE_THERE):
        raise CannotRun(
            f"{folder} is not empty: it holds `{others[0]}`. Name a new or empty folder, and then "
            "move your problems into its raw/problems/."
        )
    outer = next((p for p in folder.resolve().parents if (p / ".git").exists()), None)
    if outer and ".git" not in there:
        raise CannotRun(
            f"{folder} is inside the git repository {outer}, and a workspace needs one of its own. "
            "Name a folder outside it, or run `git init` in this one first."
        )


def _git_init(folder: Path) -> None:
    done = subprocess.run(["git", "init", "--quiet"], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise CannotRun(f"`git init` failed in {folder}: {done.stderr}")


def _files(examples: bool) -> dict[str, str]:
    files = {name: (TEMPLATE / source).read_text("utf-8") for name, source in _COPIED.items()}
    # Git keeps no empty folder, and DVC stops at a missing one.
    files["raw/reviews/ledger.jsonl"] = ""
    files |= {
        f"raw/{name}/.gitkeep": "" for name in ("problems", "theorems", "overlap", "releases")
    }
    for path in (TEMPLATE / "examples").glob("*.md") if examples else ():
        files[f"raw/problems/examples/{path.name}"] = path.read_text("utf-8")
    return files | workspace_files()
