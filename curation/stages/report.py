"""The whole build -> report.html, and the data of `dvc plots show`."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import ExitStack

from curation.ledger.files import LEDGER, in_order, read_ledger
from curation.ledger.history import History, load_history
from curation.records.params import Params
from curation.records.problems import FILTERED, SetAside
from curation.records.reviews import Case, Decision
from curation.records.stages import STAGES
from curation.release.report.listing import Entry
from curation.release.report.page import Build, report_page
from curation.release.report.tallies import TITLES, Tallies
from curation.review.queue import NEEDS, queue_file
from curation.runtime.incremental import Computed, Step, results
from curation.runtime.index import LineIndex, indexed
from curation.runtime.store import (
    LOSS_KINDS,
    PROCESSED,
    SKIPPED,
    WARNINGS,
    emptied,
    folder_of,
    load_rows,
)
from curation.statement.codec import from_json, to_json
from curation.support.jsonl import Row, dumps, loads, read_json, read_lines, replacing, write_json


def run(params: Params) -> None:
    metrics, tallies, released = read_json(PROCESSED / "funnel.json", "funnel"), Tallies(), set()
    for row in load_rows("review"):
        tallies.add(row)
        released.add(row["key"])
    build = Build(
        f"{params.release.name} {params.release.version}",
        metrics,
        tallies,
        WARNINGS.read_text("utf-8").splitlines()[1:],
        in_order(read_ledger(LEDGER)),
        SKIPPED.read_text("utf-8"),
    )
    step = Step("report", _typeset, __name__, "case")
    with ExitStack() as files, replacing(PROCESSED / "report.html") as file:
        listed = _listed(released, load_history(params), files)
        found = results(step, ((None, given) for given in listed), params.verify.jobs)
        file.writelines(report_page(build, (Entry(*loads(value)) for _, value in found)))
    plots = {chart: tallies.plot(chart) for chart in TITLES}
    plots["funnel"] = [{"label": name, "count": n["kept"]} for name, n in metrics["stages"].items()]
    folder = emptied(PROCESSED / "plots")
    for name, bars in plots.items():
        # DVC shows no plot at all if one of them is empty.
        write_json(folder / f"{name}.json", "plot", {"bars": bars or [{"label": "", "count": 0}]})


def _listed(released: Collection[str], history: History, files: ExitStack) -> Iterator[bytes]:
    """The arguments of each entry. What was lost comes first, since a curator can act on it."""
    ended, notes = (
        [
            files.enter_context(indexed(folder_of(stage) / f"{kind}.jsonl", _id_unless_filtered))
            for stage in STAGES[: STAGES.index("release")]
        ]
        for kind in LOSS_KINDS
    )
    shown: set[str] = set()
    for need in sorted(NEEDS, key=lambda need: need != "set_aside"):
        for case in read_lines(queue_file(need)):
            names = [problem["id"] for problem in case["problems"]]
            shown.update(names)
            keys = [item["key"] for item in case["items"] if item["key"] in released]
            losses = _rows(ended, names), _rows(notes, names)
            yield dumps([case, keys, *losses, to_json(history.about(names))])
    for indexes in (ended, notes):
        for index in indexes:
            rows = (row for name in index if name not in shown for row in index.rows(name))
            yield from (dumps([row, indexes is ended]) for row in rows)


def _id_unless_filtered(row: Row) -> str | None:
    """A mined corpus has such rows by the hundred thousand, so they are only counted."""
    return None if row["reason"] == FILTERED else str(row["id"])


def _rows(indexes: list[LineIndex], names: list[str]) -> list[Row]:
    return [row for name in names for index in indexes for row in index.rows(name)]


def _typeset(given: bytes) -> Computed:
    # It loads SymPy, which a run that typesets nothing can do without.
    from curation.release.report.entries import case_entry, loss_entry

    arguments = loads(given)
    if "ticket" not in arguments[0]:
        return Computed(dumps(list(loss_entry(*from_json(tuple[SetAside, bool], arguments)))))
    case, released, *losses, decisions = arguments
    ended, notes = (from_json(tuple[SetAside, ...], rows) for rows in losses)
    words = from_json(tuple[Decision, ...], decisions)
    return Computed(dumps(list(case_entry(from_json(Case, case), released, ended, notes, words))))
