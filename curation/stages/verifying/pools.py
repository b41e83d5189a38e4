"""Where jobs run. Here or on a cluster, a thread watches over a worker process for each."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import partial
from typing import Protocol

from curation.deriving.study import Studies
from curation.runtime.workers import POLL_SECONDS, Limits, Stopped, Worker, available_cores
from curation.stages.verifying.jobs import Job, Order, run_job, work
from curation.stages.verifying.results import Result

# A cluster's machines are not told that a run is over, so a process without work is ended.
_IDLE_SECONDS = 5.0


class Pool(Protocol):
    def capacity(self) -> int:
        """How many jobs can run at once. Raises CannotRun if none ever will."""

    def submit(self, job: Job) -> Future[Result]: ...

    def result(self, job: Job, done: Future[Result]) -> Result: ...

    def close(self) -> None:
        """Also ends the jobs that are running."""


class WarmWorkers:
    """Worker processes that threads take turns with, since to start one costs a second."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: dict[Worker, threading.Timer] = {}

    def run(
        self, order: Order, limits: Limits, cancelled: Callable[[], bool]
    ) -> Result | Stopped[Studies]:
        worker = self._take(limits)
        try:
            worker.begin(order)
            while not worker.has_finished():
                if cancelled():
                    raise CancelledError
                worker.connection.poll(POLL_SECONDS)
        except BaseException:
            worker.kill()
            raise
        outcome: Result | Stopped[Studies] = worker.outcome
        self._put_back(worker)
        return outcome

    def close(self) -> None:
        for worker in list(self._idle):
            self._retire(worker)

    def _take(self, limits: Limits) -> Worker:
        with self._lock:
            for worker in reversed(self._idle):
                if worker.limits == limits:
                    self._idle.pop(worker).cancel()
                    return worker
        return Worker(work, limits)

    def _put_back(self, worker: Worker) -> None:
        if not worker.is_reusable():
            worker.kill()
            return
        timer = threading.Timer(_IDLE_SECONDS, self._retire, [worker])
        timer.daemon = True
        with self._lock:
            self._idle[worker] = timer
            timer.start()

    def _retire(self, worker: Worker) -> None:
        with self._lock:
            if timer := self._idle.pop(worker, None):
                timer.cancel()
                worker.kill()


class LocalPool:
    def __init__(self, processes: int) -> None:
        """0 means one for each core."""
        self._size = processes or available_cores()
        self._threads = ThreadPoolExecutor(self._size)
        self._workers = WarmWorkers()
        self._closed = threading.Event()

    def capacity(self) -> int:
        return self._size

    def submit(self, job: Job) -> Future[Result]:
        run = partial(self._workers.run, cancelled=self._closed.is_set)
        return self._threads.submit(run_job, job, run)

    def result(self, job: Job, done: Future[Result]) -> Result:
        return done.result()

    def close(self) -> None:
        self._closed.set()
        self._threads.shutdown(cancel_futures=True)
        self._workers.close()
