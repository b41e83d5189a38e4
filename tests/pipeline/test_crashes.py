"""Real runs of `dvc repro`, really killed."""

import json
import resource
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from os import killpg

import psutil
import pytest

from curation.records.stages import STAGES
from curation.workspace.create import create
from tests.pipeline.support import environment_with, run

EVERY_STAGE = (*STAGES, "report")
DECISION = {"format": 1, "problem": "gone", "seen": "0" * 32, "reviewer": "first@example.org"}
DECISION |= {"decision": "accept", "time": "2026-01-02T03:04:05Z"}


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def outcome(workspace):
    return [contents(workspace / name) for name in ("raw", "processed/release", "processed/key")]


def build(workspace):
    done = run("dvc", "repro", cwd=workspace)
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def unbuilt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crashes") / "unbuilt"
    create(folder)
    (folder / "raw/reviews/ledger.jsonl").write_text(json.dumps(DECISION) + "\n")
    return folder


@pytest.fixture(scope="module")
def undisturbed(unbuilt):
    workspace = shutil.copytree(unbuilt, unbuilt.with_name("undisturbed"), symlinks=True)
    build(workspace)
    return outcome(workspace)


@pytest.fixture
def workspace(unbuilt, tmp_path):
    return shutil.copytree(unbuilt, tmp_path / "workspace", symlinks=True)


@contextmanager
def repro(workspace):
    """Yields DVC, and a function that lists the processes below it, and remembers them."""
    with (workspace.parent / "log").open("w") as log:
        dvc = psutil.Popen(
            ["dvc", "repro"],
            cwd=workspace,
            env=environment_with(),
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    seen = {dvc}

    def below():
        seen.update(found := dvc.children(recursive=True))
        return found

    try:
        yield dvc, below
        dvc.wait(120)
        until(lambda: not any(map(is_alive, seen)), seconds=10)
    finally:
        for process in filter(is_alive, seen):
            process.kill()


def is_alive(process):
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def command_of(process):
    with suppress(psutil.Error):
        return " ".join(process.cmdline())
    return ""


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.002)
    return found


def busy_worker(below):
    def is_busy(process):
        with suppress(psutil.Error):
            return "workers" in command_of(process) and process.cpu_times().user > 1.0

    return until(lambda: next(filter(is_busy, below()), None))


def in_the_middle_of(stage, workspace, below):
    """Returns once the stage has begun to write. A quick one may get further than that."""
    process = until(lambda: next((p for p in below() if command_of(p).endswith(f" {stage}")), None))
    begun = {"release": "release*", "report": "report.html*"}.get(stage, f"stages/{stage}/*")
    if stage == "verify":
        busy_worker(below)
    until(lambda: any((workspace / "processed").glob(begun)) or not is_alive(process))
    below()


def interrupt(dvc):
    killpg(dvc.pid, signal.SIGINT)


def kill_all(dvc):
    killpg(dvc.pid, signal.SIGKILL)


def kill_dvc_alone(dvc):
    dvc.kill()


@pytest.mark.slow
@pytest.mark.parametrize("stop", [interrupt, kill_all, kill_dvc_alone])
def test_a_run_stopped_in_every_stage_resumes_to_the_same_release(workspace, undisturbed, stop):
    for stage in EVERY_STAGE:
        with repro(workspace) as (dvc, below):
            in_the_middle_of(stage, workspace, below)
            stop(dvc)
        assert dvc.returncode != 0
        # Until `split` has run, there is no built.jsonl.
        built = {name: text for name, text in undisturbed[0].items() if name.name == "built.jsonl"}
        assert built | contents(workspace / "raw") == undisturbed[0]
        assert contents(workspace / "processed/release") in ({}, undisturbed[1])
    build(workspace)
    assert outcome(workspace) == undisturbed


@pytest.mark.slow
@pytest.mark.parametrize("moment", ["at its start", "with a stuck worker"])
def test_nothing_outlives_a_killed_dvc(workspace, moment):
    with repro(workspace) as (dvc, below):
        until(lambda: any(command_of(p).endswith(" verify") for p in below()))
        if moment == "with a stuck worker":
            busy_worker(below).suspend()
        dvc.kill()
    assert not (workspace / "processed/stages/verify/counts.json").exists()


@pytest.mark.slow
def test_a_killed_worker_changes_nothing(workspace, undisturbed):
    with repro(workspace) as (dvc, below):
        busy_worker(below).kill()
    assert (dvc.returncode, outcome(workspace)) == (0, undisturbed)


@pytest.mark.slow
def test_a_stage_that_cannot_write_says_so_and_the_next_run_resumes(workspace, undisturbed):
    """A limit on the size of files stands in for a full disk, which would take root to make."""

    def limited():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048))

    for stage in EVERY_STAGE:
        command = ["sh", "pipelines/curate", "stage", stage]
        options = {"cwd": workspace, "env": environment_with(), "capture_output": True}
        done = subprocess.run(command, preexec_fn=limited, text=True, **options)
        assert done.returncode == 2, done.stderr
        assert done.stderr.startswith("Error: ") and "Traceback" not in done.stderr
        assert contents(workspace / "processed/release") in ({}, undisturbed[1])
        assert run("dvc", "repro", stage, cwd=workspace).returncode == 0
    assert outcome(workspace) == undisturbed
