"""Questions -> verdicts on each claim and on its two items."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial

from curation.items.records import Finding, Reading, Study
from curation.items.study import salvage, study, worst_first
from curation.items.twins import likely_twin_key, together
from curation.params import Params
from curation.records import SetAside
from curation.stages.store import load, store
from curation.terminal import progress
from curation.verification.phrases import point_text
from curation.verification.verdict import Budget
from curation.verification.workers import Limits, map_limited


def run(params: Params) -> None:
    verify = params.verify
    job = partial(study, budget=Budget(verify.effort))
    limits = Limits(verify.seconds, verify.memory_mb)
    keys = [likely_twin_key(reading) for reading in load("read", Reading)]
    jobs = together(load("read", Reading), keys)
    with closing(map_limited(job, jobs, limits, verify.jobs)) as outcomes:
        studies = (studied for pair in outcomes for studied in salvage(*pair))
        done = progress(studies, len(keys), "verify")
        store("verify", Study, (result for studied in done for result in _sorted_out(studied)))


def _sorted_out(studied: Study) -> Iterator[Study | SetAside]:
    problem = studied.problem
    for number, part in worst_first(studied):
        verdict = part.claim.verdict
        if verdict.verdict != "confirmed":
            label = f"Part {number}: " if len(studied.parts) > 1 else ""
            yield SetAside(
                problem.id,
                problem.place,
                "verify",
                f"{verdict.verdict}/{verdict.reason}",
                label + verdict.message,
                None if verdict.witness is None else point_text(verdict.witness),
            )
    parts = tuple(
        replace(
            part,
            claim=_portable(part.claim),
            relation=part.relation and _portable(part.relation),
            bound=part.bound and _portable(part.bound),
        )
        for part in studied.parts
        if part.claim.verdict.verdict == "confirmed"
    )
    if parts:
        yield Study(problem, parts)


def _portable(finding: Finding) -> Finding:
    """A float's last digits may differ between machines, and dvc.lock must not."""
    value = finding.verdict.value
    rounded = None if value is None else float(f"{value:.13g}")
    return replace(finding, verdict=replace(finding.verdict, value=rounded))
