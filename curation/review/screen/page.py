"""A case -> the HTML that its reviewer reads. Every text is escaped or typeset on its way in."""

from __future__ import annotations

import re
from collections.abc import Iterable
from html import escape
from typing import Any

from curation.html.evidence import evidence_html
from curation.html.maths import typeset, typeset_inline
from curation.html.plot import gap_plot
from curation.records.items import Item
from curation.records.problems import Problem, SetAside
from curation.records.reviews import Case
from curation.review.screen.form import target_choices
from curation.solutions.flaws import FLAWED
from curation.support.delimiters import DELIMITERS

_OPTIONS = re.compile(r"^Options:$.*", re.MULTILINE | re.DOTALL)
_VERDICTS = {
    "wrong": "Set aside: it is false as it was read",
    "ill_posed": "Set aside: it has no unique answer",
    "undecided": "Set aside: it was neither proved nor refuted",
}
_MEANINGS = (
    "<b>Fix</b> the statement or the answer, and it is read and verified again. "
    "<b>Reject</b>, and it stays out; its author gets your reason. "
    "<b>Accept</b> does not bring it in: no approval overrides a counterexample or a refusal."
)


def task_fields(case: Case) -> dict[str, Any]:
    """The fields of a task that `form.label_config` uses."""
    return {"page": page_html(case), **target_choices(case)}


def page_html(case: Case) -> str:
    sources = [target.label for target in case.ticket.targets if not target.item]
    items = [target.label for target in case.ticket.targets if target.item]
    labels = {problem.id: label for problem, label in zip(case.problems, sources, strict=True)}
    notes = case.losses if case.items else case.losses[1:]
    flaws = [loss for loss in notes if loss.reason == FLAWED]
    notes = tuple(loss for loss in notes if loss.reason != FLAWED)
    parts = []
    if case.alerts:
        parts.append(_card("Back for review", _list(map(escape, case.alerts)), "rv-alert"))
    if not case.items and case.losses:
        parts.append(_set_aside(case.losses[0]))
    for label, problem, readings in zip(sources, case.problems, case.readings, strict=True):
        parts.append(_row([_source(label, problem), _reading(readings)]))
    parts.append(_row(_item(*pair) for pair in zip(items, case.items, strict=True)))
    if flaws:
        found = (f"{escape(labels[f.id])}, {escape(str(f.place))}: {_loss(f)}" for f in flaws)
        parts.append(_card("A solution has a false step", _list(found), "rv-alert"))
    parts += _solutions(case, labels, items)
    if notes:
        parts.append(_card("Notes", _list(map(_loss, notes))))
    return f'<div class="rv">{"".join(parts)}</div>'


def _set_aside(loss: SetAside) -> str:
    title = "Set aside: it could not be read" if loss.stage == "read" else "Set aside"
    title = _VERDICTS.get(loss.reason.partition("/")[0], title)
    return _card(title, _div("", _loss(loss)) + _div("rv-aside", _MEANINGS), "rv-alert")


def _loss(loss: SetAside) -> str:
    # Messages quote the text that could not be read, so they are shown as they are.
    point = ", ".join(f"{name} = {value}" for name, value in (loss.witness or {}).items())
    return escape(loss.message) + (f" <b>Counterexample: {escape(point)}.</b>" if point else "")


def _source(label: str, problem: Problem) -> str:
    body = typeset(problem.text)
    if problem.formal:
        by = "A reviewer's fix, read in its place" if problem.fix else "Restated by its author"
        body += _div("rv-caution", f"<b>{by}:</b> {typeset(problem.formal)}")
    if problem.answer:
        by = "Its answer, with a reviewer's fix in force" if problem.fix else "Its author's answer"
        body += _div("", f"<b>{by}:</b> {_answer(problem.answer)}")
    body += _raw(problem.text, problem.formal)
    return _card(f"{label}, as written", body, aside=[problem.title, str(problem.place)])


def _answer(text: str) -> str:
    """Authors give an answer with or without dollar signs."""
    is_bare = "\\" in text and not any(mark in text for mark in DELIMITERS)
    return typeset_inline(f"${text}$" if is_bare else text)


def _reading(readings: tuple[str, ...]) -> str:
    parts = [typeset(reading) for reading in readings] or ["It was not read."]
    return _card("How it was read", parts[0] if len(parts) == 1 else _list(parts))


def _item(label: str, item: Item) -> str:
    body = _question(item) + _div("rv-answer", f"<b>Answer:</b> {typeset_inline(item.answer)}")
    if item.evidence == "unverified":
        warning = (
            "Not verified. This is only its author's answer: accept it only if you checked it."
        )
        body += _div("rv-card rv-alert", f"<b>{warning}</b>")
    plot = gap_plot(item)
    words = _div("rv-words rv-caution" if item.assumptions else "rv-words", evidence_html(item))
    body += _div("rv-evidence", words + (_div("rv-plot", plot) if plot else ""))
    fate = "held back: in the answer key only" if item.held_back else item.split
    return _card(f"{label}, {item.type}", body, aside=[fate])


def _question(item: Item) -> str:
    """As it is published, but with the options on one line."""
    if not (options := _OPTIONS.search(item.problem)):
        return typeset(item.problem)
    return typeset(item.problem[: options.start()]) + _div("rv-options", typeset(options[0]))


def _solutions(case: Case, labels: dict[str, str], items: list[str]) -> list[str]:
    """Each author's text once, then what each item adds to it."""
    cards = [
        _card(f"Solution {number} of {labels[problem.id]}", typeset(text) + _raw(text))
        for problem in case.problems
        for number, text in enumerate(problem.solutions, 1)
    ]
    endings = [
        _card(f"How the solution of {label} ends", ending, aside=["generated"])
        for label, item in zip(items, case.items, strict=True)
        if (ending := _ending(item))
    ]
    written = [
        _card(
            f"A proof of {label}", _folded(texts), aside=["by the program; not part of this review"]
        )
        for label, item in zip(items, case.items, strict=True)
        if (texts := [s.text for s in item.solutions if s.text and s.writer == "program"])
    ]
    return [*cards, _row(endings), _row(written)]


def _folded(texts: list[str]) -> str:
    return "".join(
        f"<details><summary>Proof {number}</summary>{typeset(text)}</details>"
        for number, text in enumerate(texts, 1)
    )


def _ending(item: Item) -> str:
    links = dict.fromkeys(step for solution in item.solutions for step in solution.link)
    cautions = dict.fromkeys([item.unsolved, *(solution.note for solution in item.solutions)])
    notes = "".join(_div("rv-caution", typeset(note)) for note in cautions if note)
    body = notes + "".join(map(typeset, links))
    if item.solutions and item.ending:
        # Folded, because the evidence says the same.
        steps = "".join(map(typeset, item.ending))
        body += f"<details><summary>Closing steps</summary>{steps}</details>"
    return body


def _raw(*texts: str | None) -> str:
    blocks = "".join(f"<pre>{escape(text)}</pre>" for text in texts if text)
    return f"<details><summary>LaTeX</summary>{blocks}</details>"


def _card(title: str, body: str, kind: str = "", aside: Iterable[str | None] = ()) -> str:
    remarks = "".join(f" · {escape(remark)}" for remark in aside if remark)
    heading = _div("rv-title", f'{escape(title)}<span class="rv-aside">{remarks}</span>')
    return _div(f"rv-card {kind}".strip(), heading + body)


def _row(cards: Iterable[str]) -> str:
    return _div("rv-row", "".join(cards))


def _list(entries: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{entry}</li>' for entry in entries)}</ul>"


def _div(classes: str, body: str) -> str:
    return f'<div class="{classes}">{body}</div>' if classes else f"<div>{body}</div>"
