"""The repairs of many problems: in workers, under hard limits, and once each."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from curation.records.items import Reading
from curation.records.problems import Place, Problem, SetAside
from curation.records.repairs import Repair
from curation.records.verdicts import Budget
from curation.runtime.incremental import Computed, Step, results
from curation.runtime.workers import Limits, Stopped
from curation.statement.codec import from_json, to_json
from curation.support.jsonl import dumps, loads


def repairs_of(
    readings: Iterable[Reading], budget: Budget, limits: Limits, jobs: int
) -> tuple[dict[str, tuple[Repair, ...]], list[SetAside]]:
    """By id; and a note on each search that failed or was stopped at a limit, and so gave none."""
    inputs = ((reading.problem, dumps(to_json(_bare(reading)))) for reading in readings)
    step = Step(
        "repairs", partial(_search, budget), __name__, "case", str(budget), limits, _stopped
    )
    repairs, notes = {}, []
    for problem, value in results(step, inputs, jobs):
        if isinstance(found := loads(value), str):
            notes.append(SetAside(problem.id, problem.place, "review", "repairs_stopped", found))
        else:
            rows = (row | {"problem": problem.id} for row in found)
            repairs[problem.id] = tuple(from_json(Repair, row) for row in rows)
    return repairs, notes


def _bare(reading: Reading) -> Reading:
    """Without the id, place and wording, so that a problem that moves is not searched again."""
    problem = Problem("", Place("", 1), "", reading.problem.solutions)
    return replace(reading, problem=problem, account=())


def _search(budget: Budget, given: bytes) -> Computed:
    # A run that finds everything in the cache needs no mathematics.
    from curation.repairing.search import repairs

    return Computed(dumps(to_json(tuple(repairs(from_json(Reading, loads(given)), budget)))))


def _stopped(given: bytes, stopped: Stopped[None]) -> bytes:
    return dumps(f"The search for repairs was stopped. {stopped.message}")
