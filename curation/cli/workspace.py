"""The commands that make and run a workspace."""

import os
import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from curation.support.terminal import printable


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    examples: Annotated[bool, typer.Option(help="Start with a few problems.")] = True,
) -> None:
    """Make a workspace: git, DVC, the pipeline, its settings and examples."""
    from curation.workspace.create import create

    create(folder, examples)
    build = "dvc repro" if shutil.which("dvc") else "make"
    print("Made a workspace. Problems go under raw/problems/. To build a release:")
    print(f"  cd {printable(shlex.quote(str(folder)))} && {build}")


def upgrade() -> None:
    """Bring this workspace's pipeline files up to the installed version."""
    from curation.workspace.upgrade import upgrade

    print("\n".join(upgrade(Path())) or "The workspace is up to date.")


def dvc(context: typer.Context) -> None:
    """Run the DVC that was installed with this package, as in `curate dvc repro`."""
    from curation.workspace import version
    from curation.workspace.upgrade import is_workspace

    # Given a target, DVC would leave out the stage that does this.
    if context.args[:1] == ["repro"] and context.args[1:] and is_workspace(Path()):
        version.refresh(Path())
    sys.stdout.flush()
    os.execv(sys.executable, [sys.executable, "-P", "-m", "dvc", *context.args])


def stage(name: str) -> None:
    """Run one stage, as a workspace's dvc.yaml does."""
    from curation.workspace.stage import run

    run(name)
