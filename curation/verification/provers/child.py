"""Run a library call that has no dependable limit of its own."""

from __future__ import annotations

import os
import pickle
import signal
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def in_child(function: Callable[[], T], cpu_seconds: float) -> T | None:
    """None if it fails or runs out. The limit is on processor time, which load does not change."""
    status, data = _run(function, cpu_seconds)
    # Killed from outside, which says nothing about the question, and must not be cached as if so.
    if os.waitstatus_to_exitcode(status) == -signal.SIGKILL:
        status, data = _run(function, cpu_seconds)
    result: T | None = pickle.loads(data) if status == 0 else None
    return result


def _run(function: Callable[[], object], cpu_seconds: float) -> tuple[int, bytes]:
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.close(reader)
            signal.signal(signal.SIGPROF, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
            silence = os.open(os.devnull, os.O_WRONLY)
            os.dup2(silence, 1)
            os.dup2(silence, 2)
            with os.fdopen(writer, "wb") as pipe:
                pipe.write(pickle.dumps(function()))
            os._exit(0)
        finally:
            os._exit(1)
    os.close(writer)
    try:
        with os.fdopen(reader, "rb") as pipe:
            data = pipe.read()
    except BaseException:
        os.kill(child, signal.SIGKILL)
        raise
    finally:
        status = os.waitpid(child, 0)[1]
    return status, data
