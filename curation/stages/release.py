"""Reviewed items -> the release, the key, and the account of the whole run."""

from __future__ import annotations

from curation.items.records import Item
from curation.jsonl import write_json, write_lines
from curation.params import Params
from curation.release.files import write_release
from curation.release.funnel import funnel, funnel_text, losses_text, mix_warnings
from curation.stages import STAGES
from curation.stages.store import PROCESSED, emptied, load, load_counts, load_losses
from curation.statement.codec import to_json

_NEXT = """\
Where to look next
  processed/report.txt   each problem that was set aside, with its place and the reason
  processed/release/     the dataset: datasets.load_dataset("processed/release")
  processed/key/         the test answers: keep them private
  curate check FILE      how one file is read and judged"""


def run(params: Params) -> None:
    items = list(load("review", Item))
    write_release(items, params.release, emptied(PROCESSED / "release"), emptied(PROCESSED / "key"))

    metrics = funnel({stage: load_counts(stage) for stage in STAGES[:-1]}, items)
    write_json(PROCESSED / "funnel.json", "funnel", metrics)
    ended, notes = load_losses(STAGES[:-1], "set_aside"), load_losses(STAGES[:-1], "notes")
    write_lines(PROCESSED / "set_aside.jsonl", "set_aside", map(to_json, ended))
    summary = "\n".join([funnel_text(metrics), *mix_warnings(items, params.split.mix)])
    sections = (summary, losses_text("Set aside", ended), losses_text("Notes", notes))
    (PROCESSED / "report.txt").write_text("\n\n".join(sections) + "\n", "utf-8", newline="\n")
    print(f"\n{summary}\n\n{_NEXT}\n")
