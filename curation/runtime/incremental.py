"""A per-problem step over a stream: from the cache where it can be, and else on every core."""

from __future__ import annotations

import gc
import hashlib
import math
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from typing import TypeVar

from curation.runtime.cache import Cache
from curation.runtime.code_version import code_version
from curation.runtime.workers import Limits, Stopped, available_cores, map_limited
from curation.support.errors import CannotRun
from curation.support.validation import SCHEMAS

T = TypeVar("T")

# This process computes for so long first, its imports aside. Starting workers costs about as much.
_SECONDS_ALONE = 0.5
_BATCH = 8
# These steps bound their own work, and a limit would make their results depend on the machine.
_UNLIMITED = Limits(seconds=math.inf, memory_mb=sys.maxsize)
_LIBRARIES = ("math-core", "mpmath", "numpy", "python-flint", "sympy")


@dataclass(frozen=True, slots=True)
class Computed:
    value: bytes
    # False after an internal error, whose cause may be this run's: too little memory, say.
    lasting: bool = True


@dataclass(frozen=True, slots=True)
class Step:
    name: str
    # It must pickle, and depend on nothing but its argument and what the next fields cover.
    compute: Callable[[bytes], Computed]
    # The module that runs it, the schema of what it makes, and its settings and data.
    module: str
    schema: str
    settings: str = ""

    def version(self) -> str:
        schema = (SCHEMAS / f"{self.schema}.schema.json").read_bytes()
        parts = (_code_of(self.module), sys.version_info[:2], schema, self.settings)
        return hashlib.sha256(ascii(parts).encode()).hexdigest()


@lru_cache
def _code_of(module: str) -> str:
    return code_version([module], _LIBRARIES)


def results(step: Step, inputs: Iterable[tuple[T, bytes]], jobs: int) -> Iterator[tuple[T, bytes]]:
    """Each input's label with the step's value for it, in order. `jobs` 0 means all cores."""
    waiting, started, spent = iter(inputs), False, 0.0
    alone = (jobs or available_cores()) == 1
    with Cache(step.name, step.version()) as cache:
        for label, given in waiting:
            if (value := _recalled(cache, given)) is None:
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
    # Hits wait here in their batch, so that they keep their place without piling up.
    batches: dict[int, list[tuple[T, bytes, bytes | None]]] = {}

    def misses() -> Iterator[tuple[int, list[bytes]]]:
        for number, batch in enumerate(iter(lambda: list(islice(waiting, _BATCH)), [])):
            batches[number] = [(label, given, _recalled(cache, given)) for label, given in batch]
            yield number, [given for _, given, value in batches[number] if value is None]

    work = partial(_compute_batch, step.compute)
    with closing(map_limited(work, misses(), _UNLIMITED, jobs)) as outcomes:
        for (number, _), outcome in outcomes:
            if isinstance(outcome, Stopped):
                raise CannotRun(f"{step.name}: {outcome.message} Run again to resume.")
            computed = iter(outcome)
            for label, given, value in batches.pop(number):
                yield label, _remembered(cache, given, next(computed)) if value is None else value


def _compute_batch(
    compute: Callable[[bytes], Computed], job: tuple[int, list[bytes]], checkpoint: object
) -> list[Computed]:
    gc.set_threshold(20_000)  # The steps make few cycles, and to look for them often is costly.
    return [compute(given) for given in job[1]]


def _recalled(cache: Cache, given: bytes) -> bytes | None:
    packed = cache.get(given)
    return None if packed is None else zlib.decompress(packed)


def _remembered(cache: Cache, given: bytes, computed: Computed) -> bytes:
    if computed.lasting:
        cache.put(given, zlib.compress(computed.value, 1))
    return computed.value
