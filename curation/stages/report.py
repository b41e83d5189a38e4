"""The whole build -> report.html, and the data of `dvc plots show`."""

from __future__ import annotations

import json
from collections.abc import Iterator

from curation.cache import Cache
from curation.code_version import code_version
from curation.items.records import Item
from curation.jsonl import json_bytes, read_json, replacing, write_json
from curation.params import Params
from curation.records import SetAside
from curation.report.page import Entry, group_of, report_page
from curation.report.tallies import TITLES, Tallies
from curation.stages import STAGES
from curation.stages.index import LineIndex, indexed, loss_rows
from curation.stages.store import PROCESSED, emptied, folder_of, load_lines
from curation.statement.codec import from_json


def run(params: Params) -> None:
    metrics, tallies = read_json(PROCESSED / "funnel.json", "funnel"), Tallies()
    title = f"{params.release.name} {params.release.version}"
    version = code_version(["curation.stages.report"], ["math-core", "sympy"])
    with (
        Cache("report", version) as cache,
        indexed([folder_of("ingest") / "kept.jsonl"], lambda row: row["id"]) as problems,
        replacing(PROCESSED / "report.html") as file,
    ):
        file.writelines(report_page(title, metrics, _entries(problems, tallies, cache), tallies))
    plots = {chart: tallies.plot(chart) for chart in TITLES}
    plots["funnel"] = [{"label": name, "count": n["kept"]} for name, n in metrics["stages"].items()]
    folder = emptied(PROCESSED / "plots")
    for name, bars in plots.items():
        # DVC shows no plot at all if one of them is empty.
        write_json(folder / f"{name}.json", "plot", {"bars": bars or [{"label": "", "count": 0}]})


def _entries(problems: LineIndex, tallies: Tallies, cache: Cache) -> Iterator[Entry]:
    """What was lost comes first, since that is what a curator can act on."""
    yield from _losses("set aside", "set_aside", problems, cache)
    for line in load_lines("review"):
        row = json.loads(line)
        tallies.add(row)
        if (typeset := cache.get(line)) is None:
            # It loads SymPy, which a run that typesets nothing can do without.
            from curation.report.entries import item_entry

            cache.put(line, typeset := item_entry(from_json(Item, row)).line)
        yield Entry(group_of(row["held_back"], row["split"]), typeset)
    yield from _losses("note", "notes", problems, cache)


def _losses(group: str, kind: str, problems: LineIndex, cache: Cache) -> Iterator[Entry]:
    for row in loss_rows(STAGES[:-1], kind):
        text = next((problem["text"] for problem in problems.rows(row["id"])), "")
        given = json_bytes([group, row, text])
        if (typeset := cache.get(given)) is None:
            from curation.report.entries import loss_entry

            cache.put(given, typeset := loss_entry(group, from_json(SetAside, row), text).line)
        yield Entry(group, typeset)
