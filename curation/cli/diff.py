"""`curate diff`."""

import json
from typing import Annotated

import typer

from curation.support.terminal import plain_errors, printable

_VERSION = "A release's folder, or a version in raw/releases/."


def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help=_VERSION)],
    new: Annotated[str, typer.Argument(metavar="NEW", help=_VERSION)],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object.")] = False,
) -> None:
    """List the items added, removed and changed, and the least version bump that they need.

    Exits with 0 if it could compare them, whatever it found, and 2 if it could not.
    """
    with plain_errors():
        from curation.release.changes import compare, least_version, public_view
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
        for line in changes.lines():
            print(line if line.isprintable() else printable(line))
        print(f"From {before.version} to {after.version}: {changes.summary()}")
        print(f"Least version bump: {changes.least_bump}{f', to {least}' * bool(changes)}.")
        if not with_keys:
            print("Test answers were not compared, for want of a key. A changed one needs `minor`.")
