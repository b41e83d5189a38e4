"""A case -> the HTML that its reviewer reads. Every text is escaped or typeset on its way in."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import escape
from typing import Any

from curation.html.changes import compared
from curation.html.evidence import evidence_html
from curation.html.maths import typeset, typeset_bare, typeset_inline, typeset_message
from curation.html.plot import gap_plot
from curation.records.items import Item
from curation.records.problems import Problem, SetAside
from curation.records.repairs import Repair
from curation.records.reviews import Case
from curation.review.screen.cards import card, div, folded, listed, raw, row
from curation.review.screen.offers import form_fields
from curation.review.screen.solutions import solutions_html
from curation.solutions.flaws import FLAWED, UNCHECKED
from curation.support.delimiters import formulas_in

# How every relation item ends.
_INSTRUCTION = re.compile(r"^(?:Determine the correct |Options:$).*", re.MULTILINE | re.DOTALL)
_VERDICTS = {
    "wrong": "Set aside: it is false as it was read",
    "ill_posed": "Set aside: it has no unique answer",
    "undecided": "Set aside: it was neither proved nor refuted",
}
# Characters of LaTeX. A longer formula is easier to read with the whole width.
_WIDE = 130


def task_fields(case: Case) -> dict[str, Any]:
    """The fields of a task that `form.label_config` uses."""
    return {"page": page_html(case), **form_fields(case)}


def page_html(case: Case) -> str:
    sources = [target.label for target in case.ticket.targets if not target.item]
    items = [target.label for target in case.ticket.targets if target.item]
    parts = []
    if case.alerts:
        parts.append(card("Back for review", listed(map(typeset_message, case.alerts)), "rv-alert"))
    if not case.items and case.losses:
        parts.append(_set_aside(case.losses[0]))
    for label, problem, readings in zip(sources, case.problems, case.readings, strict=True):
        read = _reading(readings, case.former_readings.get(problem.id, ()))
        cards = [_source(label, problem, case.earlier.get(problem.id)), *read]
        parts.append(row(cards, _is_wide(problem.text, *readings)))
    parts += [_repair(number, repair, case) for number, repair in enumerate(case.repairs, 1)]
    wide = _is_wide(*(item.problem for item in case.items))
    parts.append(row((_item(*pair) for pair in zip(items, case.items, strict=True)), wide))
    parts.append(solutions_html(case, items))
    # What is known of a solution stands beside it.
    notes = [
        n
        for n in case.losses[not case.items :]
        if n.reason not in (FLAWED, UNCHECKED, "outdated_solution")
    ]
    if notes:
        parts.append(card("Notes", listed(map(_loss, notes))))
    return div("rv", "".join(parts))


def _is_wide(*texts: str) -> bool:
    formulas = (formula.latex for text in texts for formula in formulas_in(text))
    # One in an environment cannot wrap.
    return any(len(latex) > _WIDE or "\\begin" in latex for latex in formulas)


def _set_aside(loss: SetAside) -> str:
    title = "Set aside: it could not be read" if loss.stage == "read" else "Set aside"
    return card(_VERDICTS.get(loss.reason.partition("/")[0], title), _loss(loss), "rv-alert")


def _loss(loss: SetAside) -> str:
    point = ", ".join(f"{name} = {value}" for name, value in (loss.witness or {}).items())
    counterexample = f" <b>Counterexample: {escape(point)}.</b>" if point else ""
    return typeset_message(loss.message) + counterexample


def _source(label: str, problem: Problem, earlier: str | None) -> str:
    """`earlier` is the statement as reviewers once saw it."""
    stated, state = problem.formal or problem.text, "as written"
    if problem.former:
        state = "restated by a reviewer" if problem.fix else "restated by the curator"
        body = _change(problem.former, stated, "Before")
    elif problem.formal:
        by = "A reviewer's fix, read in its place" if problem.fix else "Restated by its author"
        body = typeset(problem.text) + div("rv-caution", f"<b>{by}:</b> {typeset(stated)}")
    else:
        body = "" if earlier else typeset(stated)
    if earlier and earlier.split() != (problem.former or "").split():
        state = "edited since a review" if state == "as written" else state
        body += _change(earlier, stated, "Reviewed")
    if problem.answer:
        by = "Its answer, with a reviewer's fix in force" if problem.fix else "Its author's answer"
        body += div("", f"<b>{by}:</b> {typeset_bare(problem.answer)}")
    body += raw(problem.text, problem.formal)
    return card(f"{label}, {state}", body, aside=[problem.title, str(problem.place)])


def _change(before: str, after: str, then: str) -> str:
    old, new = compared(before, after)
    return div("rv-change", f"<b>{then}</b>{div('', old)}<b>Now</b>{div('', new)}")


def _reading(readings: tuple[str, ...], former: tuple[str, ...]) -> Iterator[str]:
    """Readings share their wording, so between two of them only the mathematics differs."""
    parts = [typeset(reading) for reading in readings]
    if len(former) == len(readings) and former != readings:
        parts = [_change(*pair, "Before") for pair in zip(former, readings, strict=True)]
    if parts:
        yield card("How it was read", listed(parts) if parts[1:] else parts[0])


def _repair(number: int, repair: Repair, case: Case) -> str:
    problem, readings = next(
        pair
        for pair in zip(case.problems, case.readings, strict=True)
        if repair.problem in (None, pair[0].id)
    )
    # It is worded as its source is, or as that was read.
    versions = (problem.formal or problem.text, *readings)
    new = min((compared(text, repair.statement)[1] for text in versions), key=len)
    new += f" <b>Answer:</b> {typeset_bare(repair.answer)}" if repair.answer else ""
    support = f' <span class="rv-aside">{typeset_inline(repair.support or "")}</span>'
    body = div("", f"<b>{typeset_inline(repair.change)}</b>{support}") + div("", new)
    return card(f"Repair {number}", body, "rv-repair", ["proved"])


def _item(label: str, item: Item) -> str:
    body = _question(item) + div("rv-answer", f"<b>Answer:</b> {typeset_inline(item.answer)}")
    if item.evidence == "unverified":
        warning = (
            "Not verified. This is only its author's answer: accept it only if you checked it."
        )
        body += div("rv-card rv-alert", f"<b>{warning}</b>")
    plot = gap_plot(item)
    doubtful = item.assumptions or item.evidence == "numeric"
    words = div("rv-words rv-caution" if doubtful else "rv-words", evidence_html(item, brief=True))
    body += div("rv-evidence", words + (div("rv-plot", plot) if plot else ""))
    fate = "held back: in the answer key only" if item.held_back else item.split
    return card(f"{label}, {item.type}", body, aside=[fate])


def _question(item: Item) -> str:
    """As it is published, with the words that all relation items share folded."""
    if not (usual := _INSTRUCTION.search(item.problem)):
        return typeset(item.problem)
    options = folded("The usual instruction and options", div("rv-options", typeset(usual[0])))
    return typeset(item.problem[: usual.start()]) + options
