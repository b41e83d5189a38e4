"""The `curate` command. May import `workspace` and the layers below it.

Each command imports what it needs when it runs, so that `--help` is quick and `recheck` works
where no search library is installed.
"""

import sys


def main() -> None:
    # A build starts ten stages, and Typer takes a fifth of a second to parse an argument.
    match sys.argv[1:]:
        case ["stage", name] if not name.startswith("-"):
            from curation.workspace.stage import run

            run(name)
        case _:
            from curation.cli.commands import app

            app()
