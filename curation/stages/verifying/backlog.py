"""Brings the cache up to date: runs each job whose result is missing or could be bettered."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import closing

from curation.runtime.cache import Cache
from curation.runtime.pool import Pool, schedule
from curation.runtime.workers import Stopped
from curation.stages.verifying.jobs import Job, lost, run_job
from curation.stages.verifying.results import Attempt, Result, decoded
from curation.support.terminal import progress

# The mathematics of the readings that are studied together, in order.
Duplicates = tuple[bytes, ...]
# Under this and a reading's mathematics stands the key of the last duplicates that it was among.
_AMONG = b"among "


class Backlog:
    def __init__(
        self, cache: Cache, version: str, budget: Attempt, validate: Callable[[Result], None]
    ) -> None:
        """`validate` sees each new result before it is kept."""
        self._validate = validate
        self._cache, self._version, self._budget = cache, version, budget
        # Results that hold for this run alone.
        self._accidents: dict[Duplicates, Result] = {}

    def result(self, duplicates: Duplicates) -> Result | None:
        """None if the job is still to run."""
        result = self._accidents.get(duplicates) or self._stored(_key(duplicates))
        stands = result and (result.is_accident or result.stands(self._version, self._budget))
        return result if stands else None

    def clear(self, wanted: Iterable[Duplicates], open_pool: Callable[[], Pool]) -> None:
        missing = dict.fromkeys(duplicates for duplicates in wanted if not self.result(duplicates))
        # In any order, so that a result behind a slow job is saved at once.
        with closing(schedule(run_job, map(self._job, missing), open_pool, ordered=False)) as done:
            for job, outcome in progress(done, len(missing), "verify"):
                result = lost(job, outcome) if isinstance(outcome, Stopped) else outcome
                self._keep(job.duplicates, result)

    def _keep(self, duplicates: Duplicates, result: Result) -> None:
        self._validate(result)
        if result.is_accident:
            self._accidents[duplicates] = result
            return
        self._cache.put(_key(duplicates), result.encoded())
        for duplicate in duplicates if len(duplicates) > 1 else ():
            self._cache.put(_AMONG + duplicate, _key(duplicates))
        self._cache.save()

    def _job(self, duplicates: Duplicates) -> Job:
        before = self._stored(_key(duplicates))
        if before and before.version == self._version:
            return Job(duplicates, self._version, self._budget, before)
        among = filter(None, (self._cache.get(_AMONG + one) for one in duplicates))
        keys = dict.fromkeys([_key(duplicates), *duplicates, *among])
        related = filter(None, map(self._stored, keys))
        return Job(duplicates, self._version, self._budget, related=tuple(related))

    def _stored(self, key: bytes) -> Result | None:
        entry = self._cache.get(key)
        return None if entry is None else decoded(entry)


def _key(duplicates: Duplicates) -> bytes:
    return b"\n".join(duplicates)
