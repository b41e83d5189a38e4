"""Items -> items with their family and split."""

from __future__ import annotations

from curation.items.records import Item
from curation.params import Params
from curation.splitting.assignment import assign
from curation.splitting.families import families
from curation.stages.store import load, store


def run(params: Params) -> None:
    grouped = families(load("tag", Item)).items()
    store("split", Item, (r for name, items in grouped for r in assign(name, items, params.split)))
