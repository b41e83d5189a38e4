"""Problems -> questions."""

from __future__ import annotations

from curation.items.records import Reading
from curation.items.understanding import Refusal, understand
from curation.params import Params
from curation.records import Problem
from curation.stages.store import load, load_counts, store
from curation.terminal import progress


def run(params: Params) -> None:
    problems = progress(load("ingest", Problem), load_counts("ingest")["kept"], "read")
    outcomes = map(understand, problems)
    store("read", Reading, (o.set_aside() if isinstance(o, Refusal) else o for o in outcomes))
