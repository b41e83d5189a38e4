"""Reading back the variants that were chosen. The items stage has read back all else."""

from __future__ import annotations

from collections.abc import Iterable

from curation.records.items import Item, asked
from curation.runtime.incremental import Computed, Step, results
from curation.splitting.outline import Outlines
from curation.statement.codec import from_json
from curation.statement.model import OPTION_SPELLINGS, Question
from curation.support.jsonl import dumps, loads


def misread(chosen: Iterable[Item], outlines: Outlines, jobs: int) -> dict[str, str]:
    """By key, what is wrong with each variant whose words do not say what was verified."""
    rows = (outlines.row(item) for item in chosen if item.distance)
    inputs = ((r["key"], dumps([r["problem"], r["answer"], r["question"]])) for r in rows)
    found = results(Step("variants", _fault, __name__, "item"), inputs, jobs)
    return {key: fault.decode() for key, fault in found if fault}


def _fault(given: bytes) -> Computed:
    # A run that finds everything in the cache needs no reader.
    from curation.items.read_back import misreading

    problem, answer, verified = loads(given)
    option = next(option for option, spelled in OPTION_SPELLINGS.items() if spelled == answer)
    fault = misreading(problem, answer, asked(from_json(Question, verified)), option)
    return Computed((fault or "").encode())
