"""Items and the ledger -> items with their review status, and the queue for reviewers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import groupby

from curation.items.records import Item, Reading, Study
from curation.jsonl import line_writer
from curation.params import Params
from curation.records import Problem, SetAside
from curation.review.cases import Reviewer
from curation.review.fixes import came_out_as_typed
from curation.review.history import load_history
from curation.review.policy import Source
from curation.review.queue import NEEDS, queue_file
from curation.stages import STAGES
from curation.stages.store import load, load_losses, problem_ids, store
from curation.statement.codec import to_json
from curation.statement.prose import question_text
from curation.tagging.catalogue import load_catalogue


def run(params: Params) -> None:
    reviewer = Reviewer(load_history(params), params.review.approvals, load_catalogue())
    store("review", Item, _reviewed(reviewer))


def _reviewed(reviewer: Reviewer) -> Iterator[Item | SetAside]:
    sources = _sources()
    losses: dict[str, list[SetAside]] = defaultdict(list)
    before = STAGES[: STAGES.index("review")]
    for loss in (*load_losses(before, "set_aside"), *load_losses(before, "notes")):
        losses[loss.id].append(loss)
    with ExitStack() as files:
        queue = {n: files.enter_context(line_writer(queue_file(n), "case")) for n in NEEDS}
        for _, family in groupby(load("split", Item), key=lambda item: item.family):
            items = list(family)
            names = sorted({name for item in items for name in problem_ids(item)})
            notes = [loss for name in names for loss in losses.get(name, ())]
            case, outcomes = reviewer.family(items, [sources.pop(name) for name in names], notes)
            queue[case.need](to_json(case))
            yield from outcomes
        for name, source in sources.items():
            case = reviewer.set_aside(source, losses[name])
            queue[case.need](to_json(case))


def _sources() -> dict[str, Source]:
    fixed = {s.problem.id: s for s in load("verify", Study, lambda line: line["problem"]["fix"])}
    readings = {
        (reading.problem.id, reading.problem.fix): tuple(map(question_text, reading.questions))
        for reading in load("read", Reading)
    }
    sources = {}
    for problem in load("ingest", Problem):
        studied = fixed.get(problem.id)
        in_force = studied.problem if studied else problem
        texts = readings.get((problem.id, in_force.fix), ())
        whole = studied is not None and len(studied.parts) == len(texts)
        as_typed = studied is not None and whole and came_out_as_typed(studied)
        sources[problem.id] = Source(problem, in_force, texts, as_typed)
    return sources
