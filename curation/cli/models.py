"""`curate models`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from curation.support.terminal import counted, printable

app = typer.Typer(
    help="Work with runs of `inspect eval` on a release. Needs the extra `models`.",
    no_args_is_help=True,
)


@app.command()
def export(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A log of `inspect eval`.")],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The JSON file to write.")],
    epoch: Annotated[
        int | None, typer.Option(min=1, help="Only this epoch. Otherwise each gets a file.")
    ] = None,
) -> None:
    """Write a log's responses in IneqMath's leaderboard format.

    Exits with 0 if every sample has a response, 1 if some have none, and 2 if it could not run.
    """
    from curation.scoring.models.settings import require_inspect

    require_inspect()
    from curation.scoring.models.export import export_log

    exported = export_log(log, out, epoch)
    for path, rows in exported.files.items():
        print(f"Wrote {counted(rows, 'row')} to {path}.")
    for line in (*exported.notes, *exported.losses):
        print(printable(line), file=sys.stderr)
    raise typer.Exit(1 if exported.losses else 0)
