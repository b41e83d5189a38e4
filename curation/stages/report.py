"""The whole build -> report.html, and the data of `dvc plots show`."""

from __future__ import annotations

from collections.abc import Iterator

from curation.items.records import Item
from curation.jsonl import read_json, replacing, write_json
from curation.params import Params
from curation.records import Problem
from curation.report.entries import Entry, item_entry, loss_entry
from curation.report.page import report_page
from curation.report.tallies import TITLES, Tallies
from curation.stages import STAGES
from curation.stages.store import PROCESSED, emptied, load, load_losses


def run(params: Params) -> None:
    metrics, tallies = read_json(PROCESSED / "funnel.json", "funnel"), Tallies()
    title = f"{params.release.name} {params.release.version}"
    with replacing(PROCESSED / "report.html") as file:
        for piece in report_page(title, metrics, _entries(tallies), tallies):
            file.write(piece.encode("utf-8", "replace"))
    plots = {chart: tallies.plot(chart) for chart in TITLES}
    plots["funnel"] = [{"label": name, "count": n["kept"]} for name, n in metrics["stages"].items()]
    folder = emptied(PROCESSED / "plots")
    for name, bars in plots.items():
        # DVC shows no plot at all if one of them is empty.
        write_json(folder / f"{name}.json", "plot", {"bars": bars or [{"label": "", "count": 0}]})


def _entries(tallies: Tallies) -> Iterator[Entry]:
    """What was lost comes first, since that is what a curator can act on."""
    ended, notes = load_losses(STAGES[:-1], "set_aside"), load_losses(STAGES[:-1], "notes")
    names = {loss.id for loss in (*ended, *notes)}
    texts = {p.id: p.text for p in load("ingest", Problem, lambda line: line["id"] in names)}
    yield from (loss_entry("set aside", loss, texts.get(loss.id, "")) for loss in ended)
    for item in load("review", Item):
        tallies.add(item)
        yield item_entry(item)
    yield from (loss_entry("note", loss, texts.get(loss.id, "")) for loss in notes)
