"""The real pipeline files, the real DVC and the real Makefile."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from curation.records.params import Params
from curation.stages import publish as stage
from curation.support.errors import CannotRun
from curation.workspace.create import create
from tests.hub_server import TOKEN, Fault
from tests.publishing.support import PARAMS, PROBLEMS, REPO, configure, records, write_problems


@pytest.mark.parametrize("value", ["", "0", "false", "--allow-draft"])
def test_the_stage_needs_its_switch(monkeypatch, capsys, value):
    monkeypatch.setenv(stage.SWITCH, value)
    stage.run(Params())
    assert "skipped" in capsys.readouterr().out


def test_a_mistyped_flag_stops_the_stage(monkeypatch):
    monkeypatch.setenv(stage.SWITCH, "upload --dryrun")
    with pytest.raises(CannotRun, match="`--dryrun` is not one of"):
        stage.run(Params())


@pytest.mark.slow
def test_only_make_publish_uploads(hub, tmp_path):
    workspace = tmp_path / "workspace"
    create(workspace, examples=False)
    write_problems(workspace, PROBLEMS)
    configure(workspace, **PARAMS)
    programs = Path(sys.executable).parent
    environment = hub.environment(tmp_path / "home") | {"HF_TOKEN": TOKEN}
    environment = {k: v for k, v in environment.items() if not k.startswith("LABEL_STUDIO")}
    environment["PATH"] = f"{programs}{os.pathsep}{environment['PATH']}"

    def run(*command, fails=False):
        done = subprocess.run(
            command, cwd=workspace, env=environment, capture_output=True, text=True
        )
        output = done.stdout + done.stderr
        assert bool(done.returncode) == fails and TOKEN not in output, output
        return output

    assert "publish: skipped" not in run("dvc", "repro")
    assert "publish: skipped" in run("dvc", "repro", "-P")
    assert hub.requests == []
    run("git", "add", ".")
    run("git", "-c", "user.name=First", "-c", "user.email=first@example.org", "commit", "-m", "A")

    make = ("make", "publish")
    hub.faults.append(Fault("POST .*/tag/", 503))
    assert "committed, but not complete" in run(*make, fails=True)
    assert "Published v1.0.0" in run(*make)
    assert hub.tags(REPO) == {"v1.0.0": records(workspace)[0].commit}
    assert len(hub.history(REPO)) == 2
    manifest = json.loads(hub.files(REPO)["manifest.json"])
    assert manifest["git_commit"] == run("git", "rev-parse", "HEAD").strip()
    assert run("git", "ls-files", "-o", "--exclude-standard") == "raw/releases/v1.0.0.json\n"
    for lock in workspace.rglob("dvc.lock"):
        assert TOKEN not in lock.read_text() and stage.SWITCH not in lock.read_text()

    # The switch has not stayed on.
    hub.requests.clear()
    assert "publish: skipped" in run("dvc", "repro", "-P")
    assert hub.requests == [] and (workspace / "keys/v1.0.0/key.jsonl").is_file()
