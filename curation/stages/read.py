"""Problems -> questions. A problem with fixes gives a reading for each, and then its own."""

from __future__ import annotations

from collections.abc import Iterator

from curation.editing.applying import load_applied
from curation.editing.constant import NotPlaced, with_mark
from curation.ledger import fixes
from curation.ledger.history import History, load_history
from curation.ledger.rewrites import rewritten
from curation.reading.problems import understand
from curation.records.items import Reading
from curation.records.params import Params
from curation.records.problems import Problem, SetAside
from curation.runtime.anonymous import Aliases
from curation.runtime.incremental import Computed, Step, results
from curation.runtime.store import Encoded, checked, encoded, load_counts, load_rows, store
from curation.statement.codec import from_json, to_json
from curation.support.jsonl import dumps, loads
from curation.support.terminal import progress


def run(params: Params) -> None:
    step = Step("read", _read, __name__, "reading")
    found = results(step, _inputs(load_history(params)), params.verify.jobs)
    found = progress(found, load_counts("ingest")["kept"], "read")
    store("read", Reading, (o for label, value in found for o in _readings(*label, value)))


def _inputs(history: History) -> Iterator[tuple[tuple[Aliases, list[Problem]], bytes]]:
    constants = {name: one.edit.constant for name, one in load_applied().items()}
    for row in load_rows("ingest"):
        problem, aliases = from_json(Problem, row), Aliases()
        fixed = list(fixes.proposed(problem, history))
        versions = (rewritten(version, problem, history)[0] for version in (*fixed, problem))
        hidden = [aliases.hide_problem(to_json(version)) for version in versions]
        yield (aliases, fixed), dumps([hidden, constants.get(problem.id)])


def _read(given: bytes) -> Computed:
    """For each version its reading, or a list of the reason and message of its refusal.

    And why the curator's constant has no place in the problem, if it has none.
    """
    versions, constant = loads(given)
    outcomes = [understand(from_json(Problem, row)) for row in versions]
    unplaced = None
    for k, outcome in enumerate(outcomes):
        if constant and isinstance(outcome, Reading):
            try:
                outcomes[k] = with_mark(outcome, constant)
            except NotPlaced as cause:
                unplaced = str(cause)
    rows = [
        checked(outcome)
        if isinstance(outcome, Reading)
        else [outcome.reason, outcome.set_aside().message]
        for outcome in outcomes
    ]
    lasting = all(isinstance(o, Reading) or o.reason != "internal_error" for o in outcomes)
    return Computed(dumps([rows, unplaced]), lasting)


def _readings(aliases: Aliases, fixed: list[Problem], value: bytes) -> Iterator[Encoded | SetAside]:
    rows, unplaced = loads(value)
    outcomes = [
        SetAside(*aliases.original(), "read", *row)
        if isinstance(row, list)
        else encoded(row | {"problem": aliases.restore_problem(row["problem"])})
        for row in rows
    ]
    yield from (outcome for outcome in outcomes if isinstance(outcome, Encoded))
    if isinstance(outcomes[-1], SetAside):
        yield outcomes[-1]
    for version, outcome in zip(fixed, outcomes, strict=False):
        if isinstance(outcome, Encoded):
            break  # It replaces the fixes before it.
        yield fixes.failure(version, outcome)
    if unplaced:
        yield SetAside(*aliases.original(), "read", "constant_not_placed", unplaced)
