"""`curate export`. It imports what it needs when it runs, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from curation.support.terminal import plain_errors, printable


def export(
    release: Annotated[Path, typer.Argument(help="A release's folder, as processed/release.")],
    out: Annotated[Path, typer.Argument(help="A .parquet file, or .jsonl for trl and sft.")],
    layout: Annotated[
        Literal["trl", "verl", "sft"],
        typer.Option("--format", help="Prompts for TRL or verl, or chats with their solutions."),
    ],
    proved_only: Annotated[
        bool, typer.Option("--proved-only", help="Leave out items whose answer is not proved.")
    ] = False,
) -> None:
    """Write a release's train split in a trainer's layout."""
    with plain_errors():
        from curation.scoring.training.exporting import export_train

        for line in export_train(release, layout, out, proved_only).lines():
            print(printable(line))
