"""The commands on a release: `recheck`, `export`, `diff` and `publish`."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

import typer

from curation.release.hub.options import TIMEOUT_SECONDS, Options
from curation.support.errors import CannotRun
from curation.support.terminal import counted, printable

_VERSION = "A release's folder, or a version in raw/releases/."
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


def export(
    release: Annotated[Path, typer.Argument(help="A release's folder, as processed/release.")],
    out: Annotated[
        Path, typer.Argument(help="A .parquet file, .jsonl for trl and sft, a folder for ineqmath.")
    ],
    layout: Annotated[
        Literal["trl", "verl", "sft", "ineqmath"],
        typer.Option("--format", help="Prompts for TRL or verl, chats, or IneqMath's files."),
    ],
    proved_only: Annotated[
        bool, typer.Option("--proved-only", help="Leave out items whose answer is not proved.")
    ] = False,
    writer: Annotated[
        Literal["author", "reviewer", "program"] | None,
        typer.Option(help="For sft: whose solutions to take."),
    ] = None,
    language: Annotated[
        str | None,
        typer.Option(help="For sft: the solutions' language, as zh, or any. By default en."),
    ] = None,
) -> None:
    """Write a release's train split for a trainer, or every split in IneqMath's own format.

    For verl, dev goes beside OUT as the validation file, NAME.val.parquet.
    """
    from curation.scoring.training.choosing import Wanted
    from curation.scoring.training.exporting import export_train
    from curation.scoring.training.ineqmath import export_ineqmath
    from curation.solutions.language import ENGLISH

    wanted = Wanted(writer, (language or ENGLISH).lower()) if writer or language else None
    if wanted and layout != "sft":
        raise CannotRun(f"The {layout} format holds no solutions to choose from. Use it with sft.")
    if layout == "ineqmath":
        lines = export_ineqmath(release, out, proved_only)
    else:
        lines = export_train(release, layout, out, proved_only, wanted).lines()
    for line in lines:
        print(printable(line))


def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help=_VERSION)],
    new: Annotated[str, typer.Argument(metavar="NEW", help=_VERSION)],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object.")] = False,
) -> None:
    """List the items added, removed and changed, and the least version bump that they need.

    Exits with 0 if it could compare them, whatever it found, and 2 if it could not.
    """
    from curation.release.changes import compare, least_version, public_view
    from curation.release.describing import described
    from curation.release.versions import find_version

    versions = [find_version(old), find_version(new)]
    with_keys = all(version.with_key for version in versions)
    before, after = (v.record if with_keys else public_view(v.record) for v in versions)
    changes = compare(before, after)
    least = least_version(before, changes.least_bump)
    if as_json:
        heading = {"old": before.version, "new": after.version, "keys_compared": with_keys}
        print(json.dumps(heading | changes.as_json() | {"least_version": least}))
        return
    for line in described(changes, after):
        print(line if line.isprintable() else printable(line))
    print(f"From {before.version} to {after.version}: {changes.summary()}")
    print(f"Least version bump: {changes.least_bump}{f', to {least}' * bool(changes)}.")
    if not with_keys:
        print("Test answers were not compared, for want of a key. A changed one needs `minor`.")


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
    from curation.records.params import load_params
    from curation.release.hub.publish import publish as run

    run(load_params(), Options(dry_run, allow_draft, allow_licence_faults, timeout))
