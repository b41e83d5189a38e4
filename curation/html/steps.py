"""What the step checker found, for the review screen and the leaderboard."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from html import escape

from curation.html.maths import typeset, typeset_bare, typeset_inline, typeset_message
from curation.records.steps import Step
from curation.statement.latex import latex
from curation.support.delimiters import formulas_in


def step_html(step: Step, aside: str) -> str:
    """As it was read, since a link of a chain lacks its left side as it was written.

    Its reason follows, with the class `aside`.
    """
    quote = step.text.replace("&", " ").replace("\\\\", " ")
    shown = typeset_inline(f"${latex(step.claim)}$") if step.claim else typeset_bare(quote)
    why = f' <span class="{aside}">{typeset_message(step.reason)}</span>' if step.reason else ""
    return shown + why


def marked_html(text: str, refuted: Sequence[Step]) -> str:
    """The whole text. Lines with a refuted step are a `<div class="refuted">`, which says why."""
    pieces, done = [], 0
    for start, end, steps in _passages(text, refuted):
        notes = "".join(map(_refutation, steps))
        pieces += [typeset(text[done:start]), f'<div class="refuted">{typeset(text[start:end])}']
        pieces.append(f"{notes}</div>")
        done = end
    return "".join(pieces) + typeset(text[done:])


def _refutation(step: Step) -> str:
    point = ", ".join(f"{name} = {value}" for name, value in (step.witness or {}).items())
    html, witness = step_html(step, "why"), f'<b class="witness">{escape(point)}</b>'
    if point:  # As a rule, the reason names it already.
        html = html.replace(escape(point), witness, 1) if escape(point) in html else html + witness
    return f'<div class="refutation"><b>Refuted</b> {html}</div>'


def _passages(text: str, steps: Sequence[Step]) -> Iterator[tuple[int, int, list[Step]]]:
    """Whole lines that cut no formula, each with the steps that start in it."""
    flat = list(text)
    for formula in formulas_in(text):
        flat[formula.start : formula.end] = " " * (formula.end - formula.start)
    lines = "".join(flat) + "\n"
    waiting = sorted(steps, key=lambda step: step.start, reverse=True)
    while waiting:
        start = end = lines.rfind("\n", 0, waiting[-1].start) + 1
        inside: list[Step] = []
        while waiting and (not inside or waiting[-1].start <= end):
            inside.append(step := waiting.pop())
            end = max(end, lines.index("\n", min(step.start + len(step.text), len(text))))
        yield start, end, inside
