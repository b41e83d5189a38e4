"""`curate stage NAME`: one stage, as a workspace's dvc.yaml runs it."""

from pathlib import Path

from curation.records.params import load_params
from curation.stages.__main__ import run_stage
from curation.support.terminal import plain_errors
from curation.workspace import version
from curation.workspace.create import remember_environment
from curation.workspace.merging import prepare_merges


def run(name: str) -> None:
    with plain_errors():
        if name == "version":
            version.refresh(Path())
            remember_environment(Path())
            prepare_merges(Path())
            load_params()  # A mistake in a key that no stage lists would otherwise go unseen.
        else:
            version.require_current(Path(), name)
            run_stage(name)
