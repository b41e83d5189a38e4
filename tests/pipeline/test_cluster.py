"""A real Dask scheduler and real workers, all on loopback."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys

import pytest

from curation.runtime import cluster as dask_pool
from curation.support.errors import CannotRun
from tests.pipeline.support import ROOT, run_stages
from tests.pipeline.verifying import OUTPUT, easy, files, prepare, saved, verified, verifiers
from tests.verification.test_workers import gone, wait_until

pytestmark = pytest.mark.slow
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def start(self, *command, cwd=None, code=ROOT, **streams):
        environment = os.environ | {"PYTHONPATH": str(code)}
        streams = streams or {"stderr": subprocess.DEVNULL}
        process = subprocess.Popen(
            [sys.executable, "-m", *command],
            cwd=cwd or self.folder,
            env=environment,
            start_new_session=True,
            **streams,
        )
        self.processes.append(process)
        return process

    def start_scheduler(self):
        file = self.folder / "scheduler.json"
        command = ("dask", "scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", file)
        self.scheduler = self.start(*command)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def start_worker(self, nanny="--no-nanny", code=ROOT):
        options = ("--nthreads", "1", "--local-directory", self.folder, nanny)
        return self.start("dask", "worker", self.address, *LOOPBACK, *options, code=code)

    def start_verify(self, workspace):
        (workspace / "params.yaml").write_text(f"verify: {{scheduler: '{self.address}'}}")
        return self.start(
            "curation.stages", "verify", cwd=workspace, stderr=subprocess.PIPE, text=True
        )


@pytest.fixture
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("dask"))
    try:
        cluster.start_scheduler()
        yield cluster
    finally:
        for process in cluster.processes:
            with process:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)


def test_a_worker_is_killed_and_the_release_equals_the_local_one(cluster, tmp_path):
    local, remote = tmp_path / "local", tmp_path / "remote"
    # Behind a nanny, a Dask worker is a daemonic process.
    victim, survivor = cluster.start_worker(), cluster.start_worker("--nanny")
    for workspace in (local, remote):
        prepare(workspace, map(easy, range(2, 62)))
    stage = cluster.start_verify(remote)
    wait_until(lambda: saved(remote) >= 2 and verifiers(victim.pid))
    orphans = verifiers(victim.pid)
    victim.kill()
    assert saved(remote) < 60
    wait_until(lambda: all(gone(process.pid) for process in orphans))
    assert stage.wait(120) == 0, stage.stderr.read()
    wait_until(lambda: not verifiers(survivor.pid))

    verified(local, jobs=2)
    assert files(remote / OUTPUT) == files(local / OUTPUT)
    for workspace in (local, remote):
        (workspace / "params.yaml").write_text("{}")
        run_stages(workspace, "items")
    assert files(remote / "processed/release") == files(local / "processed/release") != {}


@pytest.mark.parametrize(
    ("limit", "reason"), [({"seconds": 0.01}, b"time_limit"), ({"memory_mb": 20}, b"memory_limit")]
)
def test_the_limits_hold(cluster, tmp_path, limit, reason):
    worker = cluster.start_worker("--nanny")
    prepare(tmp_path, [easy(2)])
    assert reason in verified(tmp_path, scheduler=cluster.address, **limit)["kept.jsonl"]
    wait_until(lambda: not verifiers(worker.pid))


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_a_cancelled_run(cluster, tmp_path, blow):
    worker = cluster.start_worker()
    prepare(tmp_path, map(easy, range(2, 62)))
    stage = cluster.start_verify(tmp_path)
    wait_until(lambda: verifiers(worker.pid))
    # It is now a job that would run until its limit of 60 s.
    verifiers(worker.pid)[0].suspend()
    stage.send_signal(blow)
    assert stage.communicate(timeout=30)[1] == ("Interrupted.\n" if blow == signal.SIGINT else "")
    wait_until(lambda: not verifiers(worker.pid))


def test_a_lost_scheduler_gives_one_line(cluster, tmp_path):
    cluster.start_worker()
    prepare(tmp_path, map(easy, range(2, 62)))
    stage = cluster.start_verify(tmp_path)
    wait_until(lambda: saved(tmp_path))
    cluster.scheduler.kill()
    lines = stage.communicate(timeout=90)[1].splitlines()
    (error,) = (line for line in lines if not line.startswith("verify: "))
    assert (stage.returncode, "The scheduler was lost" in error) == (2, True)


def test_a_worker_with_other_code_is_refused(cluster, tmp_path):
    code = tmp_path / "code"
    shutil.copytree(ROOT / "curation", code / "curation")
    with (code / "curation/verification/verify.py").open("a") as file:
        file.write("# Another version.\n")
    cluster.start_worker(code=code)
    prepare(tmp_path, [easy(2)])
    with pytest.raises(CannotRun, match=r"The worker tcp://127\S+ has another version"):
        verified(tmp_path, scheduler=cluster.address)


def test_a_scheduler_without_workers_is_named(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(dask_pool, "_WITHOUT_WORKERS_SECONDS", 2)
    prepare(tmp_path, [easy(2)])
    with pytest.raises(CannotRun, match="has had no workers"):
        verified(tmp_path, scheduler=cluster.address)


@pytest.mark.parametrize("listens", [False, True])
def test_an_address_without_a_scheduler_is_named(tmp_path, monkeypatch, listens):
    monkeypatch.setattr(dask_pool, "_CONNECT_SECONDS", 1)
    prepare(tmp_path, [easy(2)])
    with socket.socket() as silent, pytest.raises(CannotRun, match="cannot be reached"):
        silent.bind(("127.0.0.1", 0))
        if listens:
            silent.listen()
        verified(tmp_path, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
