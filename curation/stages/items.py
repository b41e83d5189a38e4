"""Verdicts -> worded items with their authors' checked solutions, and duplicates merged."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from tempfile import TemporaryFile

from curation.editing.applying import as_solved, load_applied
from curation.families.duplicates import merge_duplicates, merged
from curation.families.grouping import linked
from curation.records.items import Gap, Item, Study
from curation.records.params import PROBLEMS, Params
from curation.records.problems import Place, Problem, SetAside
from curation.records.releases import read_records
from curation.records.solutions import CHECKED, Authored
from curation.runtime.anonymous import Aliases
from curation.runtime.incremental import Computed, Step, results
from curation.runtime.index import LineIndex, indexed
from curation.runtime.store import (
    Encoded,
    checked,
    encoded,
    folder_of,
    kept_file,
    load_counts,
    load_rows,
    store,
)
from curation.runtime.workers import Limits
from curation.solutions.checking import check_each
from curation.solutions.flaws import flaw_notes
from curation.statement.codec import from_json, to_json
from curation.support.jsonl import Row, dumps, loads, replacing
from curation.support.terminal import progress

# A problem as its author wrote it, and its study as a reviewer or the curator changed it.
_Restated = tuple[Problem, Row]


@dataclass(frozen=True, slots=True)
class _Worded:
    """A problem whose items wait on disk."""

    id: str
    # It has nothing to merge with a problem that shares none of these.
    keys: list[str]
    # Its own items may have to be merged with each other.
    repeats: bool


def run(params: Params) -> None:
    count = load_counts("verify")["kept"]
    limits = Limits(params.verify.seconds, params.verify.memory_mb)
    # It has no name, so a killed run leaves nothing. The system's temporary folder may be memory.
    with TemporaryFile(dir=folder_of("items").parent) as file:
        store("items", Item, _with_flaws(LineIndex(file), count, limits, params.verify.jobs))


def _with_flaws(
    waiting: LineIndex, count: int, limits: Limits, jobs: int
) -> Iterator[Encoded | SetAside]:
    path, notes = folder_of("items") / CHECKED, list[SetAside]()
    with replacing(path) as file:
        for (problem, study), rows in check_each(_solved(count), limits, jobs):
            name, solutions = problem["id"], [from_json(Authored, row) for row in rows]
            if study:
                solutions = _after_restating(solutions, *study)
                rows = to_json(solutions)
            file.write(dumps({"id": name, "solutions": rows}) + b"\n")
            place, *elsewhere = (Place(**at) for at in (problem["place"], *problem["elsewhere"]))
            notes += flaw_notes(name, place, "items", solutions, PROBLEMS, elsewhere)
    with indexed(path, lambda row: row["id"]) as solved:
        yield from _items(_studies(solved), waiting, count, jobs)
    # Last, since a problem's first loss is taken for the reason that it was set aside.
    yield from notes


def _solved(count: int) -> Iterator[tuple[tuple[Row, _Restated | None], list[str], list[Row]]]:
    """A study lacks the parts that were not confirmed, so the questions are the reading's."""
    edits = load_applied()
    with (
        indexed(kept_file("read"), lambda row: row["problem"]["id"]) as readings,
        indexed(kept_file("ingest"), lambda row: row["id"]) as written,
    ):
        for study in progress(load_rows("verify"), count, "solutions"):
            if (problem := study["problem"])["solutions"]:
                versions = readings.rows(problem["id"])
                reading = next(r for r in versions if r["problem"]["fix"] == problem["fix"])
                restated, edit = None, edits.get(problem["id"])
                if problem["fix"] or edit:
                    ingested = from_json(Problem, written.rows(problem["id"])[-1])
                    restated = as_solved(ingested, edit), study
                yield (problem, restated), problem["solutions"], reading["questions"]


def _after_restating(solutions: list[Authored], former: Problem, study: Row) -> list[Authored]:
    """A solution that came with the new statement is taken like any other."""
    from curation.items.inherited import inherited

    studied = from_json(Study, study)
    return [
        inherited(solution, former, studied) if text in former.solutions else solution
        for text, solution in zip(studied.problem.solutions, solutions, strict=True)
    ]


def _items(
    studies: Iterator[tuple[Aliases, bytes]], waiting: LineIndex, count: int, jobs: int
) -> Iterator[Encoded | SetAside]:
    problems = []
    found = results(Step("items", _word, __name__, "item"), studies, jobs)
    for aliases, value in progress(found, count, "items"):
        (rows, losses, keys, repeats), (name, place) = loads(value), aliases.original()
        for row in rows:
            waiting.append(name, encoded(aliases.restore_item(row)).line)
        problems += [_Worded(name, keys, repeats)] if rows else []
        yield from (SetAside(name, place, "items", *loss) for loss in losses)

    groups: dict[str, list[_Worded]] = defaultdict(list)
    for problem, label in zip(problems, linked([one.keys for one in problems]), strict=True):
        groups[label].append(problem)
    to_merge = {label: group for label, group in groups.items() if group[1:] or group[0].repeats}
    step = Step("merging", _merge, __name__, "item")
    merges = results(step, _groups(list(to_merge.values()), waiting), jobs)
    for label, (first, *_) in groups.items():
        if label in to_merge:
            aliases, value = next(merges)
            yield from (encoded(aliases.restore_item(row)) for row in loads(value))
        else:
            yield from (Encoded(line, (first.id,)) for line in waiting.lines(first.id))
    next(merges, None)  # To its end, where it saves its cache.


def _studies(solved: LineIndex) -> Iterator[tuple[Aliases, bytes]]:
    for study in load_rows("verify"):
        aliases, found = Aliases(), solved.rows(study["problem"]["id"])
        aliases.hide_problem(study["problem"])
        yield aliases, dumps([study, found[0]["solutions"] if found else []])


def _word(given: bytes) -> Computed:
    """The items, the losses, and the fields of `_Worded` after the id."""
    # A run that finds everything in the cache needs no mathematics.
    from curation.items.wording import items_of

    studied, solutions = from_json(tuple[Study, tuple[Authored, ...]], loads(given))
    # Few variants are published, so split reads back those that it chooses.
    made = [
        made
        for part in studied.parts
        for made in items_of(studied.problem, part, solutions, read_variants=False)
    ]
    items = [merged([item]) for item in made if isinstance(item, Item)]
    gaps = [gap for gap in made if isinstance(gap, Gap)]
    losses = [(gap.reason, f"A {gap.type} item is missing. {gap.message}") for gap in gaps]
    keys = {key for item in items for key in (item.key, item.source_key, *item.family_keys)}
    repeats = len(studied.parts) > 1 or len({item.key for item in items}) < len(items)
    value = dumps([list(map(checked, items)), losses, sorted(keys), repeats])
    return Computed(value, lasting=all(gap.reason != "internal_error" for gap in gaps))


def _groups(groups: list[list[_Worded]], waiting: LineIndex) -> Iterator[tuple[Aliases, bytes]]:
    published = {entry.key for record in read_records() for entry in record.items}
    for group in groups:
        aliases = Aliases()
        rows = [aliases.hide_item(row) for problem in group for row in waiting.rows(problem.id)]
        yield aliases, dumps([rows, [row["key"] for row in rows if row["key"] in published]])


def _merge(given: bytes) -> Computed:
    from curation.families.equivalents import merge_equivalents

    rows, published = loads(given)
    items = merge_duplicates(from_json(Item, row) for row in rows)
    return Computed(dumps(list(map(checked, merge_equivalents(items, set(published))))))
