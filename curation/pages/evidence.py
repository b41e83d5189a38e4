"""Why an item's answer is believed, in plain words."""

from __future__ import annotations

from curation.items.records import Item
from curation.pages.maths import typeset_inline


def evidence_html(item: Item) -> str:
    lines = ["Proved." if item.is_proved else "Not proved.", *item.ending, *item.assumptions]
    return "".join(f"<p>{typeset_inline(line)}</p>" for line in lines)
