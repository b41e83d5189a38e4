"""Label Studio in an environment of its own, in the user's cache, shared by all workspaces.

A new server's database is a copy of one that was migrated there once, which saves a minute.
"""

from __future__ import annotations

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from curation.review.studio.settings import DATABASE, command, environment, provide_secret_key
from curation.support.errors import CannotRun

REQUIREMENTS = Path(__file__).with_name("requirements.txt")


def cache_folder() -> Path:
    """Other pins or another Python get another folder, so a running server is never disturbed."""
    root = Path(os.environ.get("XDG_CACHE_HOME", ""))
    if not root.is_absolute():
        root = Path.home() / ".cache"
    python = f"{sys.base_prefix} {sys.version_info[:2]}".encode()
    key = hashlib.sha256(REQUIREMENTS.read_bytes() + python).hexdigest()[:12]
    return root / "inequality-curation" / f"label-studio-{key}"


def install() -> Path:
    """Returns the environment's Python."""
    folder = cache_folder()
    environment, finished = folder / "environment", folder / "installed"
    python = environment / "bin" / "python"
    if finished.exists() and python.exists():
        return python
    with exclusive(folder) as lock:
        if finished.exists() and python.exists():
            return python
        say(f"Installing Label Studio in {folder}. This takes a few minutes, once.")
        finished.unlink(missing_ok=True)
        shutil.rmtree(environment, ignore_errors=True)
        # With PYTHONPATH, pip would take packages that it finds there as installed.
        variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        pip = ("-m", "pip", "install", "--no-input", "--no-deps", "--no-compile", "--requirement")
        for step in ((sys.executable, "-m", "venv", environment), (python, *pip, REQUIREMENTS)):
            run_step("Installing Label Studio", step, variables, folder / "install.log", lock)
        finished.touch()
    return python


@contextmanager
def exclusive(folder: Path) -> Iterator[int]:
    """Yields the lock, for child processes to hold: they may outlive a parent that is killed."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"Waiting for another process that is working in {folder}.")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield lock
    finally:
        os.close(lock)


def run_step(
    what: str, command: Sequence[str | Path], variables: Mapping[str, str], log: Path, lock: int
) -> None:
    with log.open("wb") as file:
        failed = subprocess.call(
            command,
            cwd=log.parent,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
            pass_fds=[lock],
        )
    if failed:
        raise failure(f"{what} failed", log)


def failure(what: str, log: Path) -> CannotRun:
    lines = log.read_text("utf-8", "replace").strip().splitlines() or ["no output"]
    errors = [line for line in lines if "error" in line.lower()]
    return CannotRun(f"{what}: {(errors or lines)[-1].strip()[:300]} (see {log}).")


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def create_database(python: Path, data: Path) -> None:
    data.mkdir(exist_ok=True)
    draft = data / f"{DATABASE}.partial"
    shutil.copyfile(template(python), draft)
    draft.replace(data / DATABASE)


def template(python: Path) -> Path:
    """It holds no account, and the secret key that was made beside it is thrown away."""
    folder = cache_folder()
    path, scratch = folder / "template.sqlite3", folder / "migrating"
    if path.exists():
        return path
    with exclusive(folder) as lock:
        if path.exists():
            return path
        say("Preparing Label Studio's database. This takes a minute or two, once.")
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(mode=0o700)
        provide_secret_key(scratch)
        # Every command migrates first, and this one does nothing else.
        migrate, log = command(python, "version"), folder / "migrate.log"
        run_step("Preparing the database", migrate, environment(scratch), log, lock)
        (scratch / DATABASE).replace(path)
        shutil.rmtree(scratch)
    return path
