"""Pairs a file's responses with the items that were asked, and lists what does not fit."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from unicodedata import normalize

from curation.scoring.files import Asked
from curation.scoring.records import Response
from curation.support.errors import CannotRun

FAULTS = {
    "missing": "missing, and counted as wrong",
    "repeated": "repeated, and counted as wrong if the responses differ",
    "unknown": "unknown, and not scored",
    "differing": "given with another problem or type than the item's",
}


@dataclass(frozen=True, slots=True)
class Matched:
    # By id, each with the item's own problem and type.
    responses: dict[str, Response]
    # Ids, under the names in FAULTS.
    faults: dict[str, list[str]]


def match(responses: Sequence[Response], items: Sequence[Asked]) -> Matched:
    given: defaultdict[str, list[Response]] = defaultdict(list)
    for response in responses:
        given[response.data_id].append(response)
    usable: dict[str, Response] = {}
    faults: dict[str, list[str]] = {name: [] for name in FAULTS}
    for item in items:
        rows = given.pop(item.data_id, [])
        if len(rows) != 1:
            faults["repeated" if rows else "missing"].append(item.data_id)
        if any(_differs(row, item) for row in rows):
            faults["differing"].append(item.data_id)
        # Taking one of several would let a file try every option.
        if len({row.response for row in rows}) == 1:
            usable[item.data_id] = replace(rows[0], problem=item.problem, type=item.type)
    faults["unknown"] = list(given)
    return Matched(usable, faults)


def own_key(responses: Sequence[Response], name: str) -> list[Asked]:
    items: dict[str, Asked] = {}
    for row in responses:
        if row.answer is None:
            raise CannotRun(f"{name}: the row `{row.data_id}` has no `answer`. Give --key.")
        items.setdefault(row.data_id, Asked(row.data_id, row.problem, row.type, row.answer))
    return list(items.values())


def _differs(row: Response, item: Asked) -> bool:
    words, own = (normalize("NFC", one.problem).split() for one in (row, item))
    return row.type != item.type or (bool(words) and words != own)
