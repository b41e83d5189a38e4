"""Questions -> verdicts on each claim and on its two items."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial

from curation.items.records import Finding, Reading, Study
from curation.items.study import salvage, study, worst_first
from curation.items.twins import likely_twin_key, together
from curation.items.unverified import as_claimed
from curation.params import Params
from curation.records import SetAside
from curation.review import fixes
from curation.stages.store import load, store
from curation.terminal import progress
from curation.verification.phrases import point_text
from curation.verification.verdict import Budget
from curation.verification.workers import Limits, map_limited

# The parts that go on, and why the others do not.
_Sorted = tuple[Study, list[SetAside]]


def run(params: Params) -> None:
    verify = params.verify
    job = partial(study, budget=Budget(verify.effort))
    limits = Limits(verify.seconds, verify.memory_mb)
    keys, versions = [], defaultdict[str, list[str | None]](list)
    for reading in load("read", Reading):
        keys.append(likely_twin_key(reading))
        versions[reading.problem.id].append(reading.problem.fix)
    jobs = together(load("read", Reading), keys)
    with closing(map_limited(job, jobs, limits, verify.jobs)) as outcomes:
        pairs = (pair for o in outcomes for pair in zip(o[0], salvage(*o), strict=True))
        store("verify", Study, _results(progress(pairs, len(keys), "verify"), versions))


def _results(
    pairs: Iterable[tuple[Reading, Study]], versions: Mapping[str, list[str | None]]
) -> Iterator[Study | SetAside]:
    """A problem's results, once all its versions are in. `versions` has the newest fix first."""
    waiting: dict[str, dict[str | None, _Sorted]] = defaultdict(dict)
    for reading, studied in pairs:
        name = reading.problem.id
        waiting[name][reading.problem.fix] = _sorted_out(reading, studied)
        if len(waiting[name]) == len(versions[name]):
            done = waiting.pop(name)
            yield from _newest_that_stands([done[fix] for fix in versions[name]])


def _newest_that_stands(versions: list[_Sorted]) -> Iterator[Study | SetAside]:
    failures = []
    for studied, losses in versions:
        if studied.problem.fix and losses:
            failures.append(fixes.failure(studied.problem, losses[0]))
            continue
        yield from losses
        if studied.parts:
            yield studied
        break
    yield from failures


def _sorted_out(reading: Reading, studied: Study) -> _Sorted:
    problem = studied.problem
    kept, losses = {}, []
    for number, part in worst_first(studied):
        verdict = part.claim.verdict
        if verdict.verdict == "confirmed":
            kept[number] = replace(
                part,
                claim=_portable(part.claim),
                relation=part.relation and _portable(part.relation),
                bound=part.bound and _portable(part.bound),
            )
        elif claimed := as_claimed(reading, part):
            kept[number] = claimed
        else:
            label = f"Part {number}: " if len(studied.parts) > 1 else ""
            reason = f"{verdict.verdict}/{verdict.reason}"
            witness = None if verdict.witness is None else point_text(verdict.witness)
            message = label + verdict.message
            losses.append(SetAside(problem.id, problem.place, "verify", reason, message, witness))
    return Study(problem, tuple(kept[number] for number in sorted(kept))), losses


def _portable(finding: Finding) -> Finding:
    """A float's last digits may differ between machines, and dvc.lock must not."""
    value = finding.verdict.value
    rounded = None if value is None else float(f"{value:.13g}")
    return replace(finding, verdict=replace(finding.verdict, value=rounded))
