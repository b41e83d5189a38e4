"""`curate recheck`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from curation.support.terminal import counted, plain_errors, printable

_RECHECKED = {
    "solver": "rechecked with the solver, which was run again",
    "numeric": "rechecked in part; the rest is a search, unproved",
    "unverified": "labelled as unverified, with no proof to recheck",
    "not rechecked": "not rechecked",
}


def recheck(
    release: Annotated[
        Path, typer.Argument(help="A release's folder, or verdicts: processed/stages/verify.")
    ],
    key: Annotated[
        Path | None, typer.Option(help="The release's key, to recheck the test answers too.")
    ] = None,
) -> None:
    """Replay a release's certificates against all that its rows claim, or a build's verdicts.

    Exits with 0 if none fails, 1 if any does, and 2 if it could not run.
    """
    with plain_errors():
        from curation.release.recheck import recheck_release
        from curation.release.verdicts import holds_verdicts, recheck_verdicts

        noun, replays = "verdict", recheck_verdicts(release)
        if key or not holds_verdicts(release):
            noun, replays = "item", recheck_release(release, key)
        tally: Counter[str | None] = Counter()
        for replay in replays:
            cause = replay.fault or replay.not_rechecked
            outcome = "failed" if replay.fault else "not rechecked"
            tally[outcome if cause else replay.evidence] += 1
            if cause:
                print(printable(f"{outcome.upper()} {replay.subject}: {cause}"), flush=True)
        print(f"{counted(tally['certificate'], noun)} rechecked in full.")
        for outcome, words in _RECHECKED.items():
            if tally[outcome]:
                print(f"{counted(tally[outcome], noun)} {words}.")
        print(f"{tally['failed']:,} failed.")
    raise typer.Exit(1 if tally["failed"] else 0)
