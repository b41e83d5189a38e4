"""Worker processes, which run each job behind a hard limit on time and memory.

The pools of the standard library cannot kill one job, and their workers outlive a parent that
is killed. Here each worker is a fresh interpreter that leads its own process group, so it dies
together with whatever it forked, and the terminal's Ctrl-C reaches the parent alone.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any, Generic, Literal, Protocol, TypeVar

import psutil

from curation.support.errors import our_fault

Job = TypeVar("Job")
Result = TypeVar("Result")
Partial = TypeVar("Partial")
Cause = Literal["time_limit", "memory_limit", "worker_died", "internal_error"]

_POLL_SECONDS = 0.2
_STARTUP_SECONDS = 120.0
# A death may be no fault of the job's, so it is given this many workers.
_LIVES = 3
# The first byte of a worker's message.
_CHECKPOINT, _RESULT, _ERROR = b"c", b"r", b"e"
# psutil finds children by reading every process on the machine, which Linux can spare us.
_LISTS_CHILDREN = Path("/proc/thread-self/children").exists()
_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # Libraries iterate over sets of names; results must not depend on the order.
    "PYTHONHASHSEED": "0",
    # With AVX-512, NumPy has an exp and a log of its own, whose last bits steer the search.
    "NPY_ENABLE_CPU_FEATURES": "",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512F AVX512CD AVX512_KNL AVX512_KNM AVX512_SKX "
    "AVX512_CLX AVX512_CNL AVX512_ICL AVX512_SPR",
}


@dataclass(frozen=True, slots=True)
class Limits:
    seconds: float = 60.0
    memory_mb: int = 2048


@dataclass(frozen=True, slots=True)
class Stopped(Generic[Partial]):
    """A job that did not finish. `partial` is its last checkpoint, if it made one."""

    reason: Cause
    message: str
    partial: Partial | None = None


class Runner(Protocol):
    """Calls `function(job, checkpoint)` in a worker. All three must pickle, and the result too.

    A job of several steps calls `checkpoint(result so far)` between them, which restarts its
    clock. A job whose worker dies is run again, so it must be safe to repeat.
    """

    def __call__(
        self, function: Callable[[Job, Callable[[Partial], None]], Result], job: Job, limits: Limits
    ) -> Result | Stopped[Partial]: ...


class Workers:
    """Worker processes that threads take turns with, since to start one costs a second."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle_since: dict[_Worker, float] = {}

    def run(
        self, function: object, job: object, limits: Limits, *, cancelled: Callable[[], bool]
    ) -> Any:
        """With `cancelled` given, this is a `Runner`."""
        for _ in range(_LIVES):
            worker = self._take(function)
            try:
                outcome = worker.run(job, limits, cancelled)
            except BaseException:
                worker.kill()
                raise
            # Caches grow from job to job, and the next job must not be blamed for them.
            if isinstance(outcome, Stopped) or worker.used_mb >= limits.memory_mb / 4:
                worker.kill()
            else:
                with self._lock:
                    self._idle_since[worker] = time.monotonic()
            if not (isinstance(outcome, Stopped) and outcome.reason == "worker_died"):
                break
        return outcome

    def retire(self, idle_seconds: float = 0) -> None:
        with self._lock:
            for worker, since in list(self._idle_since.items()):
                if time.monotonic() - since >= idle_seconds:
                    del self._idle_since[worker]
                    worker.kill()

    def _take(self, function: object) -> _Worker:
        with self._lock:
            for worker in reversed(self._idle_since):
                if worker.function == function:
                    del self._idle_since[worker]
                    return worker
        return _Worker(function)


class _Worker:
    """The parent's handle on one worker process."""

    def __init__(self, function: object) -> None:
        self.function, self.used_mb, self._next_weighing = function, 0, 0.0
        self._unsent = [function]
        self.connection, far_end = Pipe()
        with far_end:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(far_end.fileno())],
                # Never written to: it closes when this process ends, however that happens.
                stdin=subprocess.PIPE,
                # What libraries print must not mix with the caller's output.
                stdout=subprocess.DEVNULL,
                pass_fds=[far_end.fileno()],
                start_new_session=True,
                env=os.environ | _ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(sys.path)},
            )

    def run(self, job: object, limits: Limits, cancelled: Callable[[], bool]) -> Any:
        # Most checkpoints are never needed, so they stay pickled.
        checkpoint = pickle.dumps(None)
        # The job's own clock starts when the worker reports that it has the job.
        deadline = time.monotonic() + _STARTUP_SECONDS

        def stopped(reason: Cause, message: str) -> Stopped[Any]:
            return Stopped(reason, message, pickle.loads(checkpoint))

        with contextlib.suppress(EOFError, OSError):
            self._unsent.append(job)
            while self._unsent:
                self.connection.send(self._unsent.pop(0))
            while self.connection.poll(_POLL_SECONDS) or self.process.poll() is None:
                while self.connection.poll():
                    message = self.connection.recv_bytes()
                    kind, value = message[:1], message[1:]
                    if kind == _ERROR:
                        return stopped("internal_error", pickle.loads(value))
                    if kind == _RESULT:
                        return pickle.loads(value)
                    checkpoint, deadline = value, time.monotonic() + limits.seconds
                if cancelled():
                    raise CancelledError
                if (now := time.monotonic()) > deadline:
                    return stopped("time_limit", f"Stopped at the limit of {limits.seconds:g} s.")
                if now > self._next_weighing:
                    self._next_weighing, self.used_mb = now + _POLL_SECONDS, self._weigh()
                if self.used_mb > (most := limits.memory_mb):
                    return stopped("memory_limit", f"Stopped at the limit of {most} MB.")
        return stopped("worker_died", "The worker process died.")

    def _descendants(self) -> list[psutil.Process]:
        """The worker and every process below it."""
        found, waiting = [], [self.process.pid]
        while waiting:
            with contextlib.suppress(psutil.Error, OSError):
                found.append(psutil.Process(waiting.pop()))
                waiting += _children(found[-1])
        return found

    def _weigh(self) -> int:
        used = 0
        for process in self._descendants():
            with contextlib.suppress(psutil.Error):
                used += process.memory_info().rss
        return used >> 20

    def kill(self) -> None:
        # A child may have left the group. Once the worker is reaped, its id may be another's.
        for process in self._descendants() if self.process.returncode is None else ():
            with contextlib.suppress(psutil.Error):
                process.kill()
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.connection.close()
        self.process.communicate()


def _children(process: psutil.Process) -> list[int]:
    if not _LISTS_CHILDREN:
        return [child.pid for child in process.children()]
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [int(pid) for listed in lists for pid in listed.read_bytes().split()]


def _serve(connection: Connection[Any, Any]) -> None:
    if os.fork() == 0:
        # A process, not a thread: it must act even while the worker is stuck in C code.
        connection.close()
        os.read(0, 1)
        os.killpg(0, signal.SIGKILL)

    def checkpoint(partial: object) -> None:
        connection.send_bytes(_CHECKPOINT + pickle.dumps(partial))

    function = connection.recv()
    while True:
        job = connection.recv()
        checkpoint(None)
        try:
            connection.send_bytes(_RESULT + pickle.dumps(function(job, checkpoint)))
        except Exception as error:
            connection.send_bytes(_ERROR + pickle.dumps(our_fault(error)))


if __name__ == "__main__":
    with contextlib.suppress(EOFError, ConnectionError):  # The parent has gone.
        _serve(Connection(int(sys.argv[1])))
