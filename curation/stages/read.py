"""Problems -> questions. A problem with fixes gives a reading for each, and then its own."""

from __future__ import annotations

from collections.abc import Iterator

from curation.items.records import Reading
from curation.items.understanding import Refusal, understand
from curation.params import Params
from curation.records import Problem, SetAside
from curation.review import fixes
from curation.review.history import History, load_history
from curation.stages.store import load, load_counts, store
from curation.terminal import progress


def run(params: Params) -> None:
    history = load_history(params)
    problems = progress(load("ingest", Problem), load_counts("ingest")["kept"], "read")
    store("read", Reading, (o for problem in problems for o in _readings(problem, history)))


def _readings(problem: Problem, history: History) -> Iterator[Reading | SetAside]:
    outcomes = [understand(version) for version in (*fixes.proposed(problem, history), problem)]
    readings = [outcome for outcome in outcomes if isinstance(outcome, Reading)]
    yield from readings
    if isinstance(outcomes[-1], Refusal):
        yield outcomes[-1].set_aside()
    for outcome in outcomes[:-1]:
        if isinstance(outcome, Reading):
            break  # It replaces the fixes before it.
        yield fixes.failure(outcome.problem, outcome.set_aside())
