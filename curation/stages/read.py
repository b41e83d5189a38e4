"""Problems -> questions. A problem with fixes gives a reading for each, and then its own."""

from __future__ import annotations

import json
from collections.abc import Iterator

from curation.ledger import fixes
from curation.ledger.history import History, load_history
from curation.reading.problems import understand
from curation.records.items import Reading
from curation.records.params import Params
from curation.records.problems import Problem, SetAside
from curation.runtime.anonymous import Names
from curation.runtime.incremental import Computed, Step, results
from curation.runtime.store import Encoded, encode, load_counts, load_lines, store
from curation.statement.codec import from_json
from curation.support.jsonl import json_bytes
from curation.support.terminal import progress


def run(params: Params) -> None:
    step = Step("read", _read, __name__, "reading")
    found = results(step, _inputs(load_history(params)), params.verify.jobs)
    found = progress(found, load_counts("ingest")["kept"], "read")
    store("read", Reading, (o for label, value in found for o in _readings(*label, value)))


def _inputs(history: History) -> Iterator[tuple[tuple[Names, list[Problem]], bytes]]:
    for line in load_lines("ingest"):
        problem, names = from_json(Problem, json.loads(line)), Names()
        fixed = list(fixes.proposed(problem, history))
        lines = [*(encode(version).line for version in fixed), line]
        yield (names, [*fixed, problem]), b"".join(map(names.hide_problem, lines))


def _read(versions: bytes) -> Computed:
    """A line for each version: its reading, or a list of the reason and message of its refusal."""
    lines, lasting = [], True
    for line in versions.splitlines():
        outcome = understand(from_json(Problem, json.loads(line)))
        if isinstance(outcome, Reading):
            lines.append(encode(outcome).line)
        else:
            lines.append(json_bytes([outcome.reason, outcome.set_aside().message]) + b"\n")
            lasting &= outcome.reason != "internal_error"
    return Computed(b"".join(lines), lasting)


def _readings(names: Names, versions: list[Problem], value: bytes) -> Iterator[Encoded | SetAside]:
    problem = versions[-1]
    outcomes = [
        SetAside(problem.id, problem.place, "read", *json.loads(line))
        if line.startswith(b"[")
        else Encoded(names.restore_problem(line), (problem.id,))
        for line in value.splitlines(keepends=True)
    ]
    yield from (outcome for outcome in outcomes if isinstance(outcome, Encoded))
    if isinstance(outcomes[-1], SetAside):
        yield outcomes[-1]
    for version, outcome in zip(versions[:-1], outcomes, strict=False):
        if isinstance(outcome, Encoded):
            break  # It replaces the fixes before it.
        yield fixes.failure(version, outcome)
