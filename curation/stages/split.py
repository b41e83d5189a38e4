"""Items and their variants -> one variant of each item, with its family and split."""

from __future__ import annotations

from curation.items.records import Item
from curation.params import Params
from curation.review.history import load_history
from curation.splitting.assignment import assign
from curation.splitting.families import families
from curation.splitting.frozen import PUBLISHED, Frozen, read_published
from curation.stages.store import load, store


def run(params: Params) -> None:
    frozen = Frozen(load_history(params), read_published(PUBLISHED))
    store("split", Item, assign(families(load("tag", Item)), params.split, frozen))
