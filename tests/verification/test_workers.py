import itertools
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from curation.runtime.pool import map_limited
from curation.runtime.workers import Limits, Stopped
from curation.verification.provers.child import in_child

ROOT = Path(__file__).parents[2]


def act(job, checkpoint):
    action, argument = job
    match action:
        case "die":
            os.kill(os.getpid(), signal.SIGKILL)
        case "die twice":
            with Path(argument).open("a") as tally:
                tally.write("x")
            if len(Path(argument).read_text()) <= 2:
                os.kill(os.getpid(), signal.SIGKILL)
        case "raise":
            raise ValueError(argument)
        case "grow":
            hoard = b"x" * (argument << 20)
            time.sleep(600)
            return len(hoard)
        case "child grows":
            if os.fork() == 0:
                act(("grow", argument), checkpoint)
            time.sleep(600)
        case "hang":
            if (child := os.fork()) == 0:
                time.sleep(600)
                os._exit(0)
            if argument:
                Path(f"{argument}.part").write_text(f"{os.getpid()} {child}")
                Path(f"{argument}.part").rename(argument)
            checkpoint([os.getpid(), child])
            sum(itertools.repeat(0))  # Holds the interpreter's lock for ever.
        case "steps":
            for step in range(argument):
                time.sleep(0.3)
                checkpoint(step)
        case "wait":
            wait_until(Path(argument).exists)
        case "touch":
            Path(argument).touch()
        case "environment":
            print("noise")
            return os.environ[argument]
    return argument


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def outcomes(jobs, processes=1, **limits):
    return [outcome for _, outcome in map_limited(act, jobs, Limits(**limits), processes)]


def test_a_slow_job_keeps_its_place_and_does_not_hold_up_the_others(tmp_path):
    flag = str(tmp_path / "flag")
    jobs = [("wait", flag), *(("echo", n) for n in range(200)), ("touch", flag)]
    assert outcomes(jobs, processes=2) == [flag, *range(200), flag]


@pytest.mark.parametrize(
    ("job", "limits", "reason"),
    [
        (("die", None), {}, "worker_died"),
        (("raise", "oops"), {}, "internal_error"),
        (("grow", 400), {"memory_mb": 300}, "memory_limit"),
        (("hang", None), {"seconds": 1}, "time_limit"),
    ],
)
def test_a_bad_job_costs_one_row(job, limits, reason):
    before, bad, after = outcomes([("echo", 1), job, ("echo", 2)], **limits)
    assert (before, bad.reason, after) == (1, reason, 2)


def test_a_job_is_run_again_when_its_worker_dies(tmp_path):
    tally = str(tmp_path / "tally")
    assert outcomes([("die twice", tally), ("echo", 1)]) == [tally, 1]


def test_the_memory_of_a_child_counts():
    (stopped,) = outcomes([("child grows", 400)], memory_mb=300)
    assert stopped.reason == "memory_limit"


def test_a_stopped_job_keeps_its_checkpoint_and_loses_its_children():
    (stopped,) = outcomes([("hang", None)], seconds=1)
    assert isinstance(stopped, Stopped)
    assert len(stopped.partial) == 2
    wait_until(lambda: all(map(gone, stopped.partial)))


def test_a_checkpoint_restarts_the_clock():
    assert outcomes([("steps", 7)], seconds=1.5) == [7]


def test_workers_use_one_thread_and_print_nothing(capfd):
    assert outcomes([("environment", "OPENBLAS_NUM_THREADS")]) == ["1"]
    assert capfd.readouterr().out == ""


def test_an_endless_source_streams_and_closing_ends_the_workers():
    before = set(psutil.Process().children())
    results = map_limited(act, (("echo", n) for n in itertools.count()), Limits(), 2)
    assert [outcome for _, outcome in itertools.islice(results, 3)] == [0, 1, 2]
    results.close()
    assert set(psutil.Process().children()) == before


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_its_parent(tmp_path, blow):
    pids = tmp_path / "pids"
    script = (
        "import signal, sys; from tests.verification.test_workers import outcomes\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "try: outcomes([('hang', sys.argv[1])])\n"
        "except KeyboardInterrupt: pass"
    )
    command = [sys.executable, "-c", script, pids]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE) as parent:
        wait_until(pids.exists)
        parent.send_signal(blow)
        assert parent.communicate(timeout=30)[1] == b""
    wait_until(lambda: all(gone(int(pid)) for pid in pids.read_text().split()))


def test_a_program_that_leaves_results_unread_still_ends():
    script = (
        "from tests.verification.test_workers import *\n"
        "results = map_limited(act, [('echo', 1), ('hang', None)], Limits(600), 1)\n"
        "print(next(results)[1])"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, timeout=60)
    assert (done.stdout, done.stderr) == (b"1\n", b"")


def test_a_prover_killed_from_outside_is_asked_again(tmp_path):
    def dies_once():
        if not (tmp_path / "tried").exists():
            (tmp_path / "tried").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return "proof"

    assert in_child(dies_once, 5) == "proof"
