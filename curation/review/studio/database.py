"""A new server's database: a copy of one that was migrated once, which saves a minute."""

from __future__ import annotations

import shutil
from pathlib import Path

from curation.review.studio.install import cache_folder, exclusive, run_step, say
from curation.review.studio.settings import DATABASE, command, environment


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
        # Every command migrates first, and this one does nothing else.
        migrate, log = command(python, "version"), folder / "migrate.log"
        run_step("Preparing the database", migrate, environment(scratch), log, lock)
        (scratch / DATABASE).replace(path)
        shutil.rmtree(scratch)
    return path
