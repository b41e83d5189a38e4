"""Brings the cache up to date: runs each job whose result is missing or could be bettered."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait

from curation.runtime.cache import Cache
from curation.stages.verifying.jobs import Job
from curation.stages.verifying.pools import Pool
from curation.stages.verifying.results import Attempt, Result, decoded

# The mathematics of the readings that are studied together, in order.
Twins = tuple[bytes, ...]
# Jobs handed over for each that can run, so that no worker waits for this process.
_WINDOW = 4
_WAIT_SECONDS = 1.0
# Under this and a reading's mathematics stands the key of the last twins that it was among.
_AMONG = b"among "


class Backlog:
    def __init__(
        self, cache: Cache, version: str, budget: Attempt, validate: Callable[[Result], None]
    ) -> None:
        """`validate` sees each new result before it is kept."""
        self._validate = validate
        self._cache, self._version, self._budget = cache, version, budget
        # Results that hold for this run alone.
        self._accidents: dict[Twins, Result] = {}
        self._running: dict[Future[Result], Job] = {}
        self._begun: set[Twins] = set()

    def result(self, twins: Twins) -> Result | None:
        """None if the job is still to run."""
        result = self._accidents.get(twins) or self._stored(_key(twins))
        stands = result and (result.is_accident or result.stands(self._version, self._budget))
        return result if stands else None

    def clear(
        self, jobs: Iterable[Twins], open_pool: Callable[[], Pool]
    ) -> Generator[Twins, None, None]:
        """Yield each job once it is dealt with. The pool is opened only if there is work."""
        pool = None
        try:
            for twins in jobs:
                if twins in self._begun or self.result(twins):
                    yield twins
                else:
                    pool = pool or open_pool()
                    while len(self._running) >= _WINDOW * pool.capacity():
                        yield from self._collect(pool, _WAIT_SECONDS)
                    job = self._job(twins)
                    self._running[pool.submit(job)] = job
                    self._begun.add(twins)
                if pool and self._running:
                    yield from self._collect(pool, 0)
            while pool and self._running and pool.capacity():
                yield from self._collect(pool, _WAIT_SECONDS)
        finally:
            if pool:
                pool.close()

    def _collect(self, pool: Pool, seconds: float) -> Iterator[Twins]:
        if seconds:
            wait(self._running, seconds, FIRST_COMPLETED)
        for future in [future for future in self._running if future.done()]:
            job = self._running.pop(future)
            result = pool.result(job, future)
            self._begun.remove(job.twins)
            self._keep(job.twins, result)
            yield job.twins

    def _keep(self, twins: Twins, result: Result) -> None:
        self._validate(result)
        if result.is_accident:
            self._accidents[twins] = result
            return
        self._cache.put(_key(twins), result.encoded())
        for twin in twins if len(twins) > 1 else ():
            self._cache.put(_AMONG + twin, _key(twins))
        self._cache.save()

    def _job(self, twins: Twins) -> Job:
        before = self._stored(_key(twins))
        if before and before.version == self._version:
            return Job(twins, self._version, self._budget, before)
        others = [*twins, *filter(None, (self._cache.get(_AMONG + twin) for twin in twins))]
        related = filter(None, map(self._stored, dict.fromkeys([_key(twins), *others])))
        return Job(twins, self._version, self._budget, related=tuple(related))

    def _stored(self, key: bytes) -> Result | None:
        entry = self._cache.get(key)
        return None if entry is None else decoded(entry)


def _key(twins: Twins) -> bytes:
    return b"\n".join(twins)
