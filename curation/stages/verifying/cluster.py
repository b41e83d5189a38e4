"""Jobs on a Dask cluster. Dask queues them, and runs again those of a machine that is lost."""

from __future__ import annotations

import logging
import threading
import time
import uuid
import warnings
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from typing import Any

import distributed

from curation.stages.verifying.jobs import Job, lost
from curation.stages.verifying.remote import check_version, verify_job
from curation.stages.verifying.results import Result
from curation.support.errors import CannotRun

_CONNECT_SECONDS = 10
# Workers may be on their way up, or be restarting.
_WITHOUT_WORKERS_SECONDS = 30
_COUNT_EVERY_SECONDS = 2
_ADVICE = "Install the same versions as here on every machine, and restart Dask"


class DaskPool:
    def __init__(self, address: str, version: str) -> None:
        self._address = address
        self._run = uuid.uuid4().hex
        _silence_dask()
        with self._reported("The scheduler cannot be reached"):
            self._client = _connected(address)
        self._executor = self._client.get_executor(pure=False)
        self._threads, self._counted, self._last_staffed = 0, 0.0, time.monotonic()
        try:
            while not self._count_threads():
                time.sleep(0.2)
            self._check_versions(version)
        except BaseException:
            self.close()
            raise

    def capacity(self) -> int:
        if time.monotonic() - self._counted > _COUNT_EVERY_SECONDS:
            self._count_threads()
        return max(self._threads, 1)

    def submit(self, job: Job) -> Future[Result]:
        with self._reported("The scheduler was lost"):
            future: Future[Result] = self._executor.submit(verify_job, job, self._run)
        return future

    def result(self, job: Job, done: Future[Result]) -> Result:
        if done.cancelled():
            raise self._fault("The scheduler was lost, or has cancelled the run")
        error = done.exception()
        if isinstance(error, distributed.KilledWorker):
            return lost(job, "The worker process died.")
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

    def _check_versions(self, version: str) -> None:
        with self._reported("The workers cannot be asked for their version"):
            replies = self._client.run(check_version, version, self._run, on_error="return")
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
