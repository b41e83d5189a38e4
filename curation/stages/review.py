"""Items and the ledger -> items with their review status, and the queue for reviewers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby

from curation.ledger.history import load_history
from curation.records.items import Item
from curation.records.params import Params
from curation.records.problems import SetAside
from curation.records.releases import read_records
from curation.records.tags import Tag
from curation.records.verdicts import Budget
from curation.repairing.suggesting import repairs_of
from curation.review.cases import Reviewer
from curation.review.queue import NEEDS, queue_file
from curation.review.sources import Sources
from curation.review.tickets import offering
from curation.review.waiting import headings, standing_in, write_waiting
from curation.runtime.outline import outline
from curation.runtime.store import (
    Encoded,
    Remark,
    encoded,
    folder_of,
    load_rows,
    problem_ids,
    store,
)
from curation.runtime.workers import Limits
from curation.statement.codec import from_json, to_json
from curation.support.jsonl import Row, dumps, line_writer
from curation.tagging.catalogue import load_catalogue


def run(params: Params) -> None:
    needed = params.review.approvals
    standing = standing_in(read_records() if needed.numeric else ())
    reviewer = Reviewer(load_history(params), needed, load_catalogue(), standing)
    limits = Limits(params.verify.seconds, params.verify.memory_mb)
    store(
        "review",
        Item,
        _reviewed(reviewer, limits, params.verify.jobs, Budget(params.verify.effort)),
    )


def _reviewed(
    reviewer: Reviewer, limits: Limits, jobs: int, budget: Budget
) -> Iterator[Encoded | SetAside | Remark]:
    with ExitStack() as files:
        sources = Sources(files, reviewer.history)
        repairs, stopped = repairs_of(sources.faulty(), budget, limits, jobs)
        yield from map(Remark, stopped)
        sources.check_unworded(limits, jobs)
        waiting: Counter[str] = Counter()
        queue = {n: files.enter_context(line_writer(queue_file(n), "case", dumps)) for n in NEEDS}
        for _, family in groupby(load_rows("split"), lambda row: row["family"]):
            rows = list(family)
            items = [_outline(row) for row in rows]
            names = sorted({name for row in rows for name in problem_ids(row)})
            notes = [loss for name in names for loss in sources.losses(name)]
            case, outcomes = reviewer.family(items, [sources.take(name) for name in names], notes)
            rows = _updated(rows, items, case.items)
            case = offering(case, [repair for name in names for repair in repairs.get(name, ())])
            queue[case.need](to_json(replace(case, items=())) | {"items": rows})
            waiting.update(headings(case.items, outcomes))
            by_key = {row["key"]: row for row in rows}
            # The rows were checked as part of their case.
            yield from (encoded(by_key[o.key]) if isinstance(o, Item) else o for o in outcomes)
        for name in sources.untaken():
            source = sources.take(name)
            losses = [*sources.losses(name), *sources.false_steps(source.original)]
            case = reviewer.set_aside(source, losses)
            queue[case.need](to_json(offering(case, repairs.get(name, ()))))
        write_waiting(waiting, folder_of("review"))


def _outline(row: Row) -> Item:
    """A reviewer's tags keep the evidence that the tagger found."""
    return outline(row, tags=tuple(from_json(Tag, tag) for tag in row["tags"]))


def _updated(rows: Sequence[Row], before: Sequence[Item], after: Sequence[Item]) -> list[Row]:
    return [
        row
        | {"review_status": new.review_status}
        | ({} if new.tags is old.tags else {"tags": to_json(new.tags)})
        for row, old, new in zip(rows, before, after, strict=True)
    ]
