"""The relative keys of a build's problems and of other rows, through the cache."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from sys import intern
from typing import TypeVar

from curation.families.kinship import variation_keys
from curation.records.edits import Applied
from curation.records.items import Reading
from curation.records.releases import Published
from curation.runtime.incremental import Computed, Step, results
from curation.runtime.store import load_counts, load_rows
from curation.splitting.relatives import RelativeKeys
from curation.splitting.sameness import reading_of
from curation.statement.codec import from_json, to_json
from curation.statement.expr import Expr
from curation.statement.model import Question
from curation.support.jsonl import dumps, loads
from curation.support.terminal import progress

T = TypeVar("T")
# A row of another dataset, and how a message names it.
Labelled = tuple[str, Reading]


def load_relative_keys(
    benchmarks: Sequence[Labelled], public: Sequence[Labelled], jobs: int, edited: Iterable[Applied]
) -> RelativeKeys:
    # From the sources, since the problem that links two variations may have been set aside.
    varied = {row["id"]: row["varies"] for row in load_rows("ingest")}
    varied |= {one.id: one.varies for one in edited}
    by_problem = defaultdict(list, variation_keys(varied.items()))
    for name, keys in _keyed(_claims(), jobs):
        by_problem[name] += keys
    outside = (_first_rows(rows, jobs) for rows in (benchmarks, public))
    return RelativeKeys(by_problem, partial(_of_published, jobs=jobs), *outside)


def _claims() -> Iterator[tuple[str, bytes]]:
    for study in progress(load_rows("verify"), load_counts("verify")["kept"], "relatives"):
        for claim in (part["claim"] for part in study["parts"]):
            yield study["problem"]["id"], dumps([claim["question"], claim["verdict"]["constant"]])


def _first_rows(rows: Sequence[Labelled], jobs: int) -> dict[str, str]:
    claims = ((label, _claim(q, r.constant)) for label, r in rows for q in r.questions)
    first: dict[str, str] = {}
    for label, keys in _keyed(claims, jobs) if rows else ():
        for key in keys:
            first.setdefault(key, label)
    return first


def _of_published(entries: Sequence[Published], jobs: int) -> list[list[str]]:
    readings = ((k, reading_of(entry.problem, entry.answer)) for k, entry in enumerate(entries))
    found = dict(_keyed(((k, _claim(*r)) for k, r in readings if r), jobs)) if entries else {}
    return [found.get(k, []) for k in range(len(entries))]


def _claim(question: Question, answer: object) -> bytes:
    return dumps(to_json([question, answer if isinstance(answer, Expr) else None]))


def _keyed(claims: Iterable[tuple[T, bytes]], jobs: int) -> Iterator[tuple[T, list[str]]]:
    for label, value in results(Step("relatives", _keys, __name__, "reading"), claims, jobs):
        yield label, list(map(intern, loads(value)))


def _keys(given: bytes) -> Computed:
    # A run that finds everything in the cache needs no mathematics.
    from curation.families.relatives import relative_keys

    question, constant = from_json(tuple[Question, Expr | None], loads(given))
    return Computed(dumps(sorted(relative_keys(question, constant))))
