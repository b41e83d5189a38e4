"""The whole build -> report.html, and the data of `dvc plots show`."""

from __future__ import annotations

from collections.abc import Iterator

from curation.records.items import Item
from curation.records.params import Params
from curation.records.problems import SetAside
from curation.records.stages import STAGES
from curation.release.report.page import Entry, group_of, report_page
from curation.release.report.tallies import TITLES, Tallies
from curation.runtime.incremental import Computed, Step, results
from curation.runtime.index import LineIndex, indexed
from curation.runtime.store import PROCESSED, LossKind, emptied, kept_file, load_lines, loss_rows
from curation.statement.codec import from_json
from curation.support.jsonl import dumps, loads, read_json, replacing, write_json


def run(params: Params) -> None:
    metrics, tallies = read_json(PROCESSED / "funnel.json", "funnel"), Tallies()
    title = f"{params.release.name} {params.release.version}"
    with (
        indexed(kept_file("ingest"), lambda row: row["id"]) as problems,
        replacing(PROCESSED / "report.html") as file,
    ):
        entries = _entries(problems, tallies, params.verify.jobs)
        file.writelines(report_page(title, metrics, entries, tallies))
    plots = {chart: tallies.plot(chart) for chart in TITLES}
    plots["funnel"] = [{"label": name, "count": n["kept"]} for name, n in metrics["stages"].items()]
    folder = emptied(PROCESSED / "plots")
    for name, bars in plots.items():
        # DVC shows no plot at all if one of them is empty.
        write_json(folder / f"{name}.json", "plot", {"bars": bars or [{"label": "", "count": 0}]})


def _entries(problems: LineIndex, tallies: Tallies, jobs: int) -> Iterator[Entry]:
    step = Step("report", _typeset, __name__, "item")
    return (Entry(*pair) for pair in results(step, _listed(problems, tallies), jobs))


def _listed(problems: LineIndex, tallies: Tallies) -> Iterator[tuple[str, bytes]]:
    """What was lost comes first, since that is what a curator can act on."""
    yield from _losses("set aside", "set_aside", problems)
    for line in load_lines("review"):
        row = loads(line)
        tallies.add(row)
        yield group_of(row["held_back"], row["split"]), line
    yield from _losses("note", "notes", problems)


def _losses(group: str, kind: LossKind, problems: LineIndex) -> Iterator[tuple[str, bytes]]:
    for row in loss_rows(STAGES[:-1], kind):
        text = next((problem["text"] for problem in problems.rows(row["id"])), "")
        yield group, dumps([group, row, text])


def _typeset(given: bytes) -> Computed:
    # It loads SymPy, which a run that typesets nothing can do without.
    from curation.release.report.entries import item_entry, loss_entry

    record = loads(given)
    if isinstance(record, dict):
        return Computed(item_entry(from_json(Item, record)).line)
    group, loss, text = record
    return Computed(loss_entry(group, from_json(SetAside, loss), text).line)
