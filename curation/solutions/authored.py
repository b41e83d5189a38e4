"""An author's solution -> its clean text, its language, and what keeps it from standing alone."""

from __future__ import annotations

from functools import lru_cache

from curation.records.solutions import Authored
from curation.solutions.cleaning import cleaned
from curation.solutions.endings import breaks_off, loose_end
from curation.solutions.language import language_of


@lru_cache(maxsize=16)  # Each of a problem's items asks.
def proofread(solution: str) -> Authored:
    """All that can be told without its mathematics."""
    text, faults = cleaned(solution)
    if end := loose_end(text):
        faults += (f"It relies on something that it does not contain: `{end}`.",)
    if how := breaks_off(text):
        faults += (f"It breaks off: {how}.",)
    return Authored(text, language_of(text), faults)
