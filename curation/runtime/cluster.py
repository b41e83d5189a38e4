"""The pool on a Dask cluster. Dask queues jobs, and runs again those of a machine that is lost."""

from __future__ import annotations

import logging
import threading
import time
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any

import distributed

from curation.runtime.code_version import reread_code
from curation.runtime.pool import Task
from curation.runtime.workers import Job, Result, Stopped, Workers
from curation.support.errors import CannotRun

_CONNECT_SECONDS = 10
# Workers may be on their way up, or be restarting.
_WITHOUT_WORKERS_SECONDS = 30
_COUNT_EVERY_SECONDS = 2
_ADVICE = "Install the same versions as here on every machine, and restart Dask"
# A cluster's machines are not told that a run is over, so a process without work is ended.
_IDLE_SECONDS = 5.0
_WORKERS = Workers()


@dataclass(frozen=True, slots=True)
class _Run:
    id: str
    version: str
    version_of: Callable[[], str]


class DaskPool:
    def __init__(self, address: str, version_of: Callable[[], str]) -> None:
        """Each machine calls `version_of`, and must get the same code version as this one."""
        self._address = address
        self._run = _Run(uuid.uuid4().hex, version_of(), version_of)
        _silence_dask()
        with self._reported("The scheduler cannot be reached"):
            self._client = _connected(address)
        self._executor = self._client.get_executor(pure=False)
        self._threads, self._counted, self._last_staffed = 0, 0.0, time.monotonic()
        try:
            while not self._count_threads():
                time.sleep(0.2)
            self._check_versions()
        except BaseException:
            self.close()
            raise

    def capacity(self) -> int:
        if time.monotonic() - self._counted > _COUNT_EVERY_SECONDS:
            self._count_threads()
        return max(self._threads, 1)

    def submit(self, task: Task[Job, Result], job: Job) -> Future[Result]:
        with self._reported("The scheduler was lost"):
            future: Future[Result] = self._executor.submit(_on_the_cluster, task, job, self._run)
        return future

    def result(self, done: Future[Result]) -> Result | Stopped[Any]:
        if done.cancelled():
            raise self._fault("The scheduler was lost, or has cancelled the run")
        error = done.exception()
        if isinstance(error, distributed.KilledWorker):
            return Stopped("worker_died", "The worker process died.")
        if isinstance(error, CannotRun):
            raise self._fault(f"{error}. {_ADVICE}")
        with self._reported("The cluster could not run a job"):
            return done.result()

    def close(self) -> None:
        # The scheduler then cancels our tasks, as it does when this process is killed.
        with suppress(OSError):
            self._client.close(timeout=_CONNECT_SECONDS)

    def _count_threads(self) -> int:
        with self._reported("The scheduler was lost"):
            threads = self._client.sync(
                self._client.scheduler.ncores, callback_timeout=_WITHOUT_WORKERS_SECONDS
            )
        self._threads, self._counted = sum(threads.values()), time.monotonic()
        if self._threads:
            self._last_staffed = self._counted
        elif self._counted - self._last_staffed > _WITHOUT_WORKERS_SECONDS:
            raise self._fault(
                f"The scheduler has had no workers for {_WITHOUT_WORKERS_SECONDS} s. "
                f"Start some with `dask worker {self._address}`"
            )
        return self._threads

    def _check_versions(self) -> None:
        with self._reported("The workers cannot be asked for their version"):
            replies = self._client.run(_check_version, self._run, on_error="return")
        for worker, error in sorted(replies.items()):
            # Dask does without a worker that has just died.
            if error is not None and not isinstance(error, OSError):
                fault = error if isinstance(error, CannotRun) else f"cannot verify: {error}"
                raise self._fault(f"The worker {worker} {fault}. {_ADVICE}")

    @contextmanager
    def _reported(self, what: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Dask passes on whatever a transport or a worker raised.
            cause = str(error).rstrip(".")[:300] or type(error).__name__
            raise self._fault(f"{what}: {cause}") from None

    def _fault(self, sentence: str) -> CannotRun:
        return CannotRun(f"params.yaml: verify.scheduler: {self._address}: {sentence}.")


def _on_the_cluster(task: Task[Job, Result], job: Job, run: _Run) -> Result:
    worker = distributed.get_worker()
    try:
        _check_version(run)  # A worker may have joined since the run began.
    except CannotRun as error:
        raise CannotRun(f"The worker {worker.address} {error}") from None
    current = worker.state.tasks[worker.get_current_task()]
    try:
        # Dask cannot interrupt a thread. It only marks a task that nobody waits for any more.
        return task(job, partial(_WORKERS.run, cancelled=lambda: current.state == "cancelled"))
    finally:
        timer = threading.Timer(_IDLE_SECONDS, _WORKERS.retire, [_IDLE_SECONDS])
        timer.daemon = True
        timer.start()


@lru_cache(maxsize=8)
def _check_version(run: _Run) -> None:
    """An upgrade changes the files, but not what this process has imported. Both must agree."""
    imported = _first_version(run.version_of)
    reread_code()
    if not run.version == imported == run.version_of():
        raise CannotRun("has another version of the verifier or of its libraries")


@cache
def _first_version(version_of: Callable[[], str]) -> str:
    return version_of()


def _silence_dask() -> None:
    """Each fault is reported in one line, which Dask would bury under tracebacks."""
    for name in list(logging.root.manager.loggerDict):
        if name.partition(".")[0] in ("distributed", "tornado", "asyncio"):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    warnings.filterwarnings("ignore", module="distributed")


def _connected(address: str) -> Any:
    """Dask's own time-out does not cover a port that accepts a connection and says nothing."""
    client: Future[Any] = Future()

    def connect() -> None:
        dask: Any = distributed
        try:
            client.set_result(dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False))
        except Exception as error:
            client.set_exception(error)

    threading.Thread(target=connect, daemon=True).start()
    if not wait([client], 2 * _CONNECT_SECONDS).done:
        raise TimeoutError("what listens there does not answer as Dask does")
    return client.result()
