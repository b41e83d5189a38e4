"""`curate publish`. It imports what it needs when it runs, so that `--help` is quick."""

from typing import Annotated

import typer

from curation.release.hub.options import TIMEOUT_SECONDS, Options
from curation.support.terminal import plain_errors


def publish(
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would change, and write nothing.")
    ] = False,
    allow_draft: Annotated[
        bool, typer.Option("--allow-draft", help="Even if items await review. The card says so.")
    ] = False,
    allow_licence_faults: Annotated[
        bool,
        typer.Option("--allow-licence-faults", help="Even if licences are missing or conflict."),
    ] = False,
    timeout: Annotated[
        float, typer.Option(min=0.1, max=86400, help="Seconds that the Hub may stay silent.")
    ] = TIMEOUT_SECONDS,
) -> None:
    """Publish the last build on the Hugging Face Hub, as the version in params.yaml.

    Exits with 0 if that version is published, and 2 if it was refused or failed. After a failure,
    run it again.
    """
    with plain_errors():
        from curation.records.params import load_params
        from curation.release.hub.publish import publish as run

        run(load_params(), Options(dry_run, allow_draft, allow_licence_faults, timeout))
