"""Theorems that are recognised in a step that does not name them. One module a pattern."""

from __future__ import annotations

from collections.abc import Callable

from curation.tagging.patterns import am_gm, cauchy_schwarz, engel, holder, means, nesbitt, schur
from curation.tagging.steps import Step

# A step may fit several. The first wins, so the plainer theorem comes first.
PATTERNS: tuple[tuple[str, Callable[[Step], bool]], ...] = (
    ("schur", schur.matches),
    ("nesbitt", nesbitt.matches),
    ("am-hm", means.matches_am_hm),
    ("am-gm", am_gm.matches),
    ("qm-am", means.matches_qm_am),
    ("cauchy-schwarz", cauchy_schwarz.matches),
    ("engel-form", engel.matches),
    ("generalised-holder", holder.matches),
)


def recognise(step: Step) -> str | None:
    return next((theorem for theorem, matches in PATTERNS if matches(step)), None)
