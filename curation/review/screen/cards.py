"""The boxes that the screen is made of. A title and its remarks are text; a body is HTML."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

from curation.html.maths import typeset_inline


def card(title: str, body: str, kind: str = "", aside: Iterable[str | None] = ()) -> str:
    remarks = "".join(f" · {typeset_inline(remark)}" for remark in aside if remark)
    heading = div("rv-title", f'{escape(title)}<span class="rv-aside">{remarks}</span>')
    return div(f"rv-card {kind}".strip(), heading + body)


def row(cards: Iterable[str], wide: bool = False) -> str:
    """Side by side where there is room, unless each needs the whole width."""
    return div("" if wide else "rv-row", "".join(cards))


def listed(entries: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{entry}</li>' for entry in entries)}</ul>"


def folded(summary: str, body: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{body}</details>"


def raw(*texts: str | None) -> str:
    return folded("LaTeX", "".join(f"<pre>{escape(text)}</pre>" for text in texts if text))


def div(classes: str, body: str) -> str:
    return f'<div class="{classes}">{body}</div>' if classes else f"<div>{body}</div>"
