"""Where jobs run, and the scheduler that hands them over.

Here or on a cluster, a thread runs a task for each job, and the task runs the work in a worker.
"""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from functools import partial
from itertools import chain, islice, takewhile
from queue import SimpleQueue
from typing import Any, Protocol

from curation.runtime.workers import Job, Limits, Result, Runner, Stopped, Workers

Task = Callable[[Job, Runner], Result]

# Jobs handed over for each that can run, so that no worker waits for this process.
_WINDOW = 4
# How far each worker may run ahead of one slow job. It bounds the results held in memory.
_LOOKAHEAD = 1024
_WAIT_SECONDS = 1.0


class Pool(Protocol):
    def capacity(self) -> int:
        """How many jobs can run at once. Raises CannotRun if none ever will."""

    def submit(self, task: Task[Job, Result], job: Job) -> Future[Result]: ...

    def result(self, done: Future[Result]) -> Result | Stopped[Any]:
        """`Stopped` for a job that took down whatever ran its task."""

    def close(self) -> None:
        """Also ends the jobs that are running."""


def schedule(
    task: Task[Job, Result],
    jobs: Iterable[Job],
    open_pool: Callable[[], Pool],
    ordered: bool = True,
) -> Generator[tuple[Job, Result | Stopped[Any]], None, None]:
    """Each job with its result: in the order of `jobs`, or else as soon as it is there.

    The pool is opened only if there is a job.
    """
    waiting = iter(jobs)
    if not (first := list(islice(waiting, 1))):
        return
    held: dict[Future[Result], Job] = {}
    running: set[Future[Result]] = set()

    def due(seconds: float) -> Iterator[tuple[Job, Result | Stopped[Any]]]:
        wait(running, seconds, FIRST_COMPLETED)
        running.difference_update([future for future in running if future.done()])
        finished = (takewhile if ordered else filter)(lambda future: future not in running, held)
        for future in list(finished):
            yield held.pop(future), pool.result(future)

    with closing(open_pool()) as pool:
        for job in chain(first, waiting):
            held[future := pool.submit(task, job)] = job
            running.add(future)
            yield from due(0)
            while max(len(running) / _WINDOW, len(held) / _LOOKAHEAD) >= pool.capacity():
                yield from due(_WAIT_SECONDS)
        while held and pool.capacity():
            yield from due(_WAIT_SECONDS)


def map_limited(
    function: Callable[[Job, Callable[[Result], None]], Result],
    jobs: Iterable[Job],
    limits: Limits,
    processes: int = 0,
) -> Generator[tuple[Job, Result | Stopped[Result]], None, None]:
    """Each job with what a `Runner` makes of it on this machine, in the order of `jobs`."""
    return schedule(lambda job, run: run(function, job, limits), jobs, lambda: LocalPool(processes))


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class LocalPool:
    def __init__(self, processes: int) -> None:
        """0 means one for each core."""
        self._workers, self._closed = Workers(), threading.Event()
        self._queue: SimpleQueue[tuple[Future[Any], Task[Any, Any], Any] | None] = SimpleQueue()
        # Not a ThreadPoolExecutor, whose jobs Python would finish before it exits.
        self._threads = [
            threading.Thread(target=self._serve, daemon=True)
            for _ in range(processes or available_cores())
        ]
        for thread in self._threads:
            thread.start()

    def capacity(self) -> int:
        return len(self._threads)

    def submit(self, task: Task[Job, Result], job: Job) -> Future[Result]:
        future: Future[Result] = Future()
        self._queue.put((future, task, job))
        return future

    def result(self, done: Future[Result]) -> Result:
        return done.result()

    def close(self) -> None:
        if sys.is_finalizing():  # The threads are frozen, and the workers end with this process.
            return
        self._closed.set()
        for _ in self._threads:
            self._queue.put(None)
        for thread in self._threads:
            thread.join()
        self._workers.retire()

    def _serve(self) -> None:
        run = partial(self._workers.run, cancelled=self._closed.is_set)
        while (queued := self._queue.get()) and not self._closed.is_set():
            future, task, job = queued
            try:
                future.set_result(task(job, run))
            except Exception as error:
                future.set_exception(error)
