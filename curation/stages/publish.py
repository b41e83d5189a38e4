"""The last build -> the Hub, if the environment says so."""

from __future__ import annotations

import os

from curation.records.params import Params
from curation.release.hub.options import Options
from curation.support.errors import CannotRun

# Not a parameter: a switch in a tracked file would stay on.
SWITCH = "CURATE_PUBLISH"
_FLAGS = ("--dry-run", "--allow-draft", "--allow-licence-faults")


def run(params: Params) -> None:
    word, *flags = os.environ.get(SWITCH, "").split() or [""]
    if word != "upload":
        print(f"publish: skipped. `make publish` uploads, by setting {SWITCH}=upload.")
        return
    for flag in flags:
        if flag not in _FLAGS:
            raise CannotRun(f"{SWITCH}: `{flag}` is not one of {', '.join(_FLAGS)}.")
    from curation.release.hub.publish import publish  # The Hub's client is slow to import.

    publish(params, Options(**{flag[2:].replace("-", "_"): True for flag in flags}))
