"""An ordered map over worker processes, each job behind a hard limit on time and memory.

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
import time
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

import psutil

from curation.support.errors import our_fault

Job = TypeVar("Job")
Result = TypeVar("Result")
Cause = Literal["time_limit", "memory_limit", "worker_died", "internal_error"]

POLL_SECONDS = 0.2
_STARTUP_SECONDS = 120.0
# A death may be no fault of the job's, so it is given this many workers.
_LIVES = 3
# The first byte of a worker's message.
_CHECKPOINT, _RESULT, _ERROR = b"c", b"r", b"e"
# psutil finds children by reading every process on the machine, which Linux can spare us.
_LISTS_CHILDREN = Path("/proc/thread-self/children").exists()
# How far each worker may run ahead of one slow job. It bounds the results held in memory.
_LOOKAHEAD = 1024
_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # Libraries iterate over sets of names; results must not depend on the order.
    "PYTHONHASHSEED": "0",
}


@dataclass(frozen=True, slots=True)
class Limits:
    seconds: float = 60.0
    memory_mb: int = 2048


@dataclass(frozen=True, slots=True)
class Stopped(Generic[Result]):
    """A job that did not finish. `partial` is its last checkpoint, if it made one."""

    reason: Cause
    message: str
    partial: Result | None = None


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_limited(
    function: Callable[[Job, Callable[[Result], None]], Result],
    jobs: Iterable[Job],
    limits: Limits,
    processes: int = 0,
) -> Generator[tuple[Job, Result | Stopped[Result]], None, None]:
    """Yield each job with `function(job, checkpoint)`, in the order of `jobs`.

    A job of several steps calls `checkpoint(result so far)` between them, which restarts its
    clock. `function`, the jobs and the results must pickle. `processes` 0 means all cores.
    A job whose worker dies is run again, so it must be safe to repeat.
    """
    processes = processes or available_cores()
    waiting = enumerate(jobs)
    idle: list[Worker] = []
    busy: dict[Worker, tuple[int, Job]] = {}
    finished: dict[int, tuple[Job, Result | Stopped[Result]]] = {}
    due = 0
    try:
        while True:
            while len(busy) < processes and len(finished) < _LOOKAHEAD * processes:
                if (task := next(waiting, None)) is None:
                    break
                worker = idle.pop() if idle else Worker(function, limits)
                busy[worker] = task
                worker.begin(task[1])
            if due in finished:
                yield finished.pop(due)
                due += 1
            elif busy:
                wait([worker.connection for worker in busy], POLL_SECONDS)
            else:
                return
            for worker in [worker for worker in busy if worker.has_finished()]:
                position, job = busy.pop(worker)
                finished[position] = job, worker.outcome
                if worker.is_reusable():
                    idle.append(worker)
                else:
                    worker.kill()
    finally:
        for worker in (*idle, *busy):
            worker.kill()


class Worker:
    """The parent's handle on one worker process."""

    def __init__(self, function: object, limits: Limits) -> None:
        self.function, self.limits = function, limits
        self.outcome: Any = None
        self._start()

    def _start(self) -> None:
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
        self.deadline = self.next_weighing = 0.0
        self.used_mb = 0
        self._send(self.function)

    def begin(self, job: object, lives: int = _LIVES) -> None:
        self.job, self.lives = job, lives
        self.outcome = None
        # Most checkpoints are never needed, so they stay pickled.
        self.checkpoint = pickle.dumps(None)
        # The job's own clock starts when the worker reports that it has the job.
        self.deadline = time.monotonic() + _STARTUP_SECONDS
        self._send(job)

    def _send(self, value: object) -> None:
        with contextlib.suppress(OSError):  # `has_finished` reports a dead worker.
            self.connection.send(value)

    def has_finished(self) -> bool:
        """Take in the worker's messages and enforce the limits. If true, `outcome` is final."""
        try:
            while self.connection.poll():
                message = self.connection.recv_bytes()
                kind, value = message[:1], message[1:]
                if kind == _ERROR:
                    return self._stop("internal_error", pickle.loads(value))
                if kind == _RESULT:
                    self.outcome = pickle.loads(value)
                    return True
                self.checkpoint = value
                self.deadline = time.monotonic() + self.limits.seconds
            alive = self.process.poll() is None
        except (EOFError, OSError):
            alive = False
        now = time.monotonic()
        if not alive and self.lives > 1:
            self.kill()
            self._start()
            self.begin(self.job, self.lives - 1)
            return False
        if not alive:
            return self._stop("worker_died", "The worker process died.")
        if now > self.deadline:
            return self._stop("time_limit", f"Stopped at the limit of {self.limits.seconds:g} s.")
        if now > self.next_weighing:
            self.next_weighing, self.used_mb = now + POLL_SECONDS, self._weigh()
        if self.used_mb > self.limits.memory_mb:
            return self._stop(
                "memory_limit", f"Stopped at the limit of {self.limits.memory_mb} MB."
            )
        return False

    def _stop(self, reason: Cause, message: str) -> bool:
        self.outcome = Stopped(reason, message, pickle.loads(self.checkpoint))
        return True

    def is_reusable(self) -> bool:
        # Caches grow from job to job, and the next job must not be blamed for them.
        return not isinstance(self.outcome, Stopped) and self.used_mb < self.limits.memory_mb / 4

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
        if self.connection.closed:
            return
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
