"""One job: a study behind the hard limits, joined with what earlier runs have proved."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

from curation.deriving.study import Studies, salvage, study
from curation.records.items import Finding, Part, Reading
from curation.records.problems import Place, Problem
from curation.records.verdicts import Budget
from curation.runtime.code_version import code_version
from curation.runtime.workers import Limits, Runner, Stopped
from curation.stages.verifying.results import Attempt, Result, result_of
from curation.stages.verifying.strength import better, proved_in, still_certified
from curation.statement.codec import from_json, to_json
from curation.statement.prose import WHERE_DEFINED
from curation.support.jsonl import loads

# These are imported for one sentence, and for the types of an item's tags.
_WITHOUT_EFFECT = ("curation.statement.prose", "curation.records.tags")


@dataclass(frozen=True, slots=True)
class Job:
    # For each duplicate, the JSON of a `Reading` without its problem and account.
    duplicates: tuple[bytes, ...]
    version: str
    budget: Attempt
    # What this very job came to under other budgets.
    before: Result | None = None
    # What its readings came to under other code, or beside other duplicates.
    related: tuple[Result, ...] = ()


@dataclass(frozen=True, slots=True)
class Order:
    """What a worker process is sent."""

    duplicates: tuple[bytes, ...]
    version: str
    budget: Attempt
    known: tuple[Result, ...]


def verifier_version() -> str:
    return f"{code_version([__name__], ignoring=_WITHOUT_EFFECT)} {WHERE_DEFINED}"


def reading_of(mathematics: bytes) -> Reading:
    """With a blank problem, so that no result can depend on its text, place or author."""
    blank = Problem(hashlib.sha256(mathematics).hexdigest(), Place("", 1), "")
    return from_json(Reading, loads(mathematics) | {"problem": to_json(blank)})


def run_job(job: Job, run: Runner) -> Result:
    """Usually one attempt. A second takes up older proofs that the first did not find again."""
    result = _attempt(job, job.before, (), run)
    if job.related and result.is_open:
        proved = {finding.question for finding in _proved([result])}
        if any(finding.question not in proved for finding in _proved(job.related)):
            return _attempt(job, result, job.related, run)
    return result


def lost(job: Job, stopped: Stopped[Studies]) -> Result:
    """For a job that took down whatever was running `run_job`."""
    return _joined(job, job.before, stopped)


def work(order: Order, checkpoint: Callable[[Studies], None]) -> Result:
    """This runs inside a worker, and leaves its parent nothing to encode."""
    duplicates = [reading_of(duplicate) for duplicate in order.duplicates]
    older = _proved(result for result in order.known if result.version != order.version)
    current = _proved(result for result in order.known if result.version == order.version)
    proved = list(current)
    for finding in older:
        if still_certified(finding):
            proved.append(finding)
        checkpoint(())
    studies = study(duplicates, checkpoint, Budget(order.budget.effort), proved=proved)
    return result_of(duplicates, [each.parts for each in studies], order.version, (order.budget,))


def _attempt(job: Job, before: Result | None, related: tuple[Result, ...], run: Runner) -> Result:
    order = Order(
        job.duplicates, job.version, job.budget, (*related, before) if before else related
    )
    return _joined(job, before, run(work, order, Limits(job.budget.seconds, job.budget.memory_mb)))


def _joined(job: Job, before: Result | None, outcome: Result | Stopped[Studies]) -> Result:
    if isinstance(outcome, Result) and before is None:
        return outcome
    duplicates = [reading_of(duplicate) for duplicate in job.duplicates]
    attempt = job.budget
    if isinstance(outcome, Stopped):
        attempt = replace(attempt, stopped_by=outcome.reason)
        found = [each.parts for each in salvage(duplicates, outcome)]
    else:
        found = list(outcome.parts())
    if before is None:
        return result_of(duplicates, found, job.version, (attempt,))
    finished = attempt.stopped_by is None
    best = [
        tuple(better(*pair, finished) for pair in zip(old, new, strict=True))
        for old, new in zip(before.parts(), found, strict=True)
    ]
    attempts = () if before.is_accident else before.attempts
    return result_of(duplicates, best, job.version, (*attempts, attempt))


def _proved(results: Iterable[Result]) -> list[Finding]:
    parts: list[Part] = []
    for result in results:
        # Other code may have stored records that this code cannot read.
        with suppress(ValueError, TypeError, AttributeError):
            parts += chain.from_iterable(result.parts())
    return proved_in(parts)
