"""A per-problem step over a stream: from the cache where it can be, and else on every core."""

from __future__ import annotations

import gc
import math
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from curation.runtime.cache import Cache
from curation.runtime.code_version import code_version, short_hash
from curation.runtime.pool import LocalPool, available_cores, schedule
from curation.runtime.workers import Limits, Runner, Stopped
from curation.support.errors import CannotRun
from curation.support.validation import SCHEMAS

T = TypeVar("T")
# Labels and inputs, each with its value if the cache has one.
_Batch = list[tuple[T, bytes, bytes | None]]

# This process computes for so long first, its imports aside. Starting workers costs about as much.
_SECONDS_ALONE = 0.5
_BATCH = 8
# These steps bound their own work, and a limit would make their results depend on the machine.
_UNLIMITED = Limits(seconds=math.inf, memory_mb=sys.maxsize)


@dataclass(frozen=True, slots=True)
class Computed:
    value: bytes
    # False after an internal error, whose cause may be this run's: too little memory, say.
    lasting: bool = True
    # Such a value stands only until the limits change.
    stopped_under: Limits | None = None


@dataclass(frozen=True, slots=True)
class Step:
    name: str
    # It must pickle, and depend on nothing but its argument and what the next fields cover.
    compute: Callable[[bytes], Computed]
    # The module that runs it, the schema of what it makes, and its settings and data.
    module: str
    schema: str
    settings: str = ""
    # For work that may not end by itself. Then each input runs in a worker, even with one core,
    # and `if_stopped` gives the value of one that a limit stopped.
    limits: Limits | None = None
    if_stopped: Callable[[bytes, Stopped[None]], bytes] | None = None

    def version(self) -> str:
        code = code_version([self.module], [SCHEMAS / f"{self.schema}.schema.json"])
        return ascii((code, sys.version_info[:2], short_hash(ascii(self.settings).encode())))


def results(step: Step, inputs: Iterable[tuple[T, bytes]], jobs: int) -> Iterator[tuple[T, bytes]]:
    """Each input's label with the step's value for it, in order. `jobs` 0 means all cores."""
    waiting, started, spent = iter(inputs), False, 0.0
    alone = (jobs or available_cores()) == 1
    with Cache(step.name, step.version()) as cache:
        for label, given in waiting:
            if (value := _recalled(step, cache, given)) is None:
                if step.limits:
                    waiting = chain([(label, given)], waiting)
                    break
                start = time.monotonic()
                value = _remembered(cache, given, step.compute(given))
                spent = time.monotonic() - start + spent if started else 0.0
                started = True
            yield label, value
            if started and spent >= _SECONDS_ALONE and not alone:
                break
        yield from _from_workers(step, waiting, jobs, cache)


def _from_workers(
    step: Step, waiting: Iterator[tuple[T, bytes]], jobs: int, cache: Cache
) -> Iterator[tuple[T, bytes]]:
    work = partial(_compute_batch, step.compute)

    # Hits wait in their batch, so that they keep their place without piling up.
    def task(batch: _Batch[T], run: Runner) -> list[Computed] | Stopped[None]:
        misses = [given for _, given, value in batch if value is None]
        if step.limits:
            return [_or_stopped(step, given, run(work, [given], step.limits)) for given in misses]
        return run(work, misses, _UNLIMITED) if misses else []

    looked_up = ((label, given, _recalled(step, cache, given)) for label, given in waiting)
    batches = iter(lambda: list(islice(looked_up, _BATCH)), [])
    with closing(schedule(task, batches, partial(LocalPool, jobs))) as outcomes:
        for batch, outcome in outcomes:
            if isinstance(outcome, Stopped):
                raise CannotRun(f"{step.name}: {outcome.message} Run again to resume.")
            computed = iter(outcome)
            for label, given, value in batch:
                yield label, _remembered(cache, given, next(computed)) if value is None else value


def _compute_batch(
    compute: Callable[[bytes], Computed], inputs: list[bytes], checkpoint: object
) -> list[Computed]:
    gc.set_threshold(20_000)  # The steps make few cycles, and to look for them often is costly.
    return [compute(given) for given in inputs]


def _or_stopped(step: Step, given: bytes, outcome: list[Computed] | Stopped[None]) -> Computed:
    if not isinstance(outcome, Stopped):
        return outcome[0]
    assert step.if_stopped
    at_a_limit = outcome.reason in ("time_limit", "memory_limit")
    return Computed(step.if_stopped(given, outcome), at_a_limit, step.limits)


def _key(given: bytes, stopped_under: Limits | None) -> bytes:
    return f"{stopped_under} ".encode() + given if stopped_under else given


def _recalled(step: Step, cache: Cache, given: bytes) -> bytes | None:
    packed = cache.get(given)
    if packed is None and step.limits:
        packed = cache.get(_key(given, step.limits))
    return None if packed is None else zlib.decompress(packed)


def _remembered(cache: Cache, given: bytes, computed: Computed) -> bytes:
    if computed.lasting:
        cache.put(_key(given, computed.stopped_under), zlib.compress(computed.value, 1))
    return computed.value
