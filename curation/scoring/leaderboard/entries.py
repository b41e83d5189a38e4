"""A public item as an entry of a list: with its solution, or with the models' responses."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from textwrap import shorten
from typing import NamedTuple

from curation.html.maths import typeset, typeset_bare, typeset_message
from curation.html.steps import marked_html, step_html
from curation.scoring.leaderboard.results import Attempt, Result
from curation.support.jsonl import Row
from curation.support.terminal import counted

# In characters. The rest of a longer response is scored and checked, but not shown.
_LONGEST_SHOWN = 60_000
_STATUS = {
    "correct": "Right",
    "wrong": "Wrong",
    "no_answer": "No final answer",
    "unreadable": "Unreadable answer",
    "timed_out": "Answer could not be compared",
    "gold_unreadable": "The item's answer is unreadable",
    "missing": "Missing",
    "repeated": "Several responses",
    "outdated": "Made for another version",
}
_EVIDENCE = {
    "certificate": "proved",
    "solver": "proved, with a solver",
    "numeric": "not proved: a search found no counterexample",
    "unverified": "not checked",
}
_WRITERS = {"author": "its author", "program": "the program", "reviewer": "a reviewer"}
# A facet and one of its values.
Tag = tuple[str, str]


class Entry(NamedTuple):
    data_id: str
    tags: list[Tag]
    # What a search looks in.
    words: str
    html: str


def item_entry(row: Row, split: str, has_responses: bool) -> Entry:
    tags, body = [("split", split), *_tags(row)], ""
    if solution := _text(row, "solution"):
        writer = _WRITERS.get(_text(row, "solution_writer"))
        remarks = [writer and f"by {writer}", _text(row, "solution_status")]
        about = escape(", ".join(filter(None, remarks)))
        note = f'<p class="aside">{typeset_message(_text(row, "solution_note"))}</p>'
        body = f"<details><summary>Solution <small>{about}</small></summary>"
        body += f"{note}{typeset(solution)}</details>"
    if has_responses:
        body += f'<p><a data-item="{_id(row)}" href="responses.html">The models’ responses</a></p>'
    return _entry(row, tags, body)


def responses_entry(row: Row, results: Sequence[Result]) -> Entry:
    attempts = [result.attempts[str(row["data_id"])] for result in results]
    right = sum(attempt.status == "correct" for attempt in attempts)
    outcomes = ["all right" if right == len(attempts) else "some right" if right else "none right"]
    if flawed := [attempt for attempt in attempts if attempt.checked.refuted]:
        outcomes.append("a refuted step")
    if any(attempt.status == "correct" for attempt in flawed):
        outcomes.append("right, with a refuted step")
    cards = "".join(
        _card(number, result.standing.name, attempt)
        for number, (result, attempt) in enumerate(zip(results, attempts, strict=True))
    )
    tags = [*(("outcome", outcome) for outcome in outcomes), *_tags(row)]
    return _entry(row, tags, f'<div class="responses">{cards}</div>')


def _entry(row: Row, tags: list[Tag], body: str) -> Entry:
    chips = "".join(
        f'<button class="chip" data-facet="{facet}" title="{facet}">{escape(value)}</button>'
        for facet, value in tags
        if facet not in ("outcome", "licence")
    )
    problem, answer, credit = _text(row, "problem"), _text(row, "answer"), _credit(row)
    evidence = _EVIDENCE.get(_text(row, "evidence"), "")
    erratum = f"<br>{typeset_message(words)}" if (words := _text(row, "erratum")) else ""
    html = (
        f'<header><a class="id" data-item="{_id(row)}" href="">{_id(row)}</a>{chips}</header>'
        f'{_problem(problem)}<p class="answer"><b>Answer</b> '
        f"{typeset_bare(answer.replace('$$', '$'))} <small>{evidence}</small></p>"
        f"{body}<footer>{escape(credit)}{erratum}</footer>"
    )
    # The instructions of a relation item are the same in all, and would match every search.
    words = " ".join([str(row["data_id"]), problem.partition("Determine the correct")[0], credit])
    return Entry(str(row["data_id"]), tags, " ".join(words.split()), html)


def _problem(text: str) -> str:
    """The six options share a line."""
    question, heading, options = text.rpartition("\nOptions:")
    if not heading:
        return typeset(text)
    listed = "".join(map(typeset, options.splitlines()))
    return f'{typeset(question)}<div class="options">{listed}</div>'


def _card(number: int, model: str, attempt: Attempt) -> str:
    checked, text = attempt.checked, attempt.response[:_LONGEST_SHOWN]
    counts = Counter(step.status for step in checked.steps)
    steps = ", ".join(f"{counts[s]} {s}" for s in ("proved", "unchecked") if counts[s])
    if checked.failure:
        steps = f"Steps not checked. {escape(checked.failure)}"
    elif text:
        steps = f"Steps: {steps}" if checked.steps else "No steps found"
    if checked.refuted:
        steps += "," * (len(checked.refuted) < len(checked.steps))
        steps += f' <button class="jump">{len(checked.refuted)} refuted ↓</button>'
    body = marked_html(text, [step for step in checked.refuted if step.start < len(text)])
    if rest := len(attempt.response) - len(text):
        body += f'<p class="caution">{counted(rest, "more character")} not shown.</p>'
        body += "".join(
            f'<div class="refuted">{step_html(step, "why")}</div>'
            for step in checked.refuted
            if step.start >= len(text)
        )
    if not attempt.response.strip():
        body = '<p class="aside">There is no response to score. It counts as wrong.</p>'
    verdict = "right" if attempt.status == "correct" else "wrong"
    return (
        f'<section class="response" data-model="{number}"><header><h3><bdi>{escape(model)}</bdi>'
        f'</h3><div><b class="verdict {verdict}">{_STATUS[attempt.status]}</b> '
        f"{_stated(attempt.stated)}</div><small>{steps}</small></header>"
        f'<div class="text" tabindex="0">{body}</div></section>'
    )


def _stated(answer: str | None) -> str:
    short = shorten(answer or "", 200)
    return typeset_bare(f"${short}$" if re.fullmatch(r"\w ?=[-\d ./]+", short) else short)


def _tags(row: Row) -> Iterator[Tag]:
    yield from ((facet, row[facet]) for facet in ("type", "difficulty") if _text(row, facet))
    if isinstance(categories := row.get("categories"), list):
        yield from (("category", name) for name in dict.fromkeys(map(str, categories)))
    if isinstance(theorems := row.get("theorems"), dict):
        names = (one.get("Nickname") for one in theorems.values() if isinstance(one, dict))
        firsts = (str(nicknames[0]) for nicknames in names if nicknames and type(nicknames) is list)
        yield from (("theorem", name) for name in dict.fromkeys(firsts))
    if licence := _text(row, "license"):
        yield "licence", licence


def _credit(row: Row) -> str:
    listed = row.get("credits")
    credits = [one for one in listed if isinstance(one, dict)] if type(listed) is list else []
    lines = (
        " · ".join(
            [
                *filter(None, (_text(one, name) for name in ("title", "author", "source"))),
                f"Licence: {_text(one, 'license') or 'not stated'}",
            ]
        )
        for one in credits or [row]
    )
    return "; ".join(dict.fromkeys(lines))


def _id(row: Row) -> str:
    return escape(str(row["data_id"]))


def _text(row: Row, name: str) -> str:
    """A file that is no release may have anything in a column."""
    return value if isinstance(value := row.get(name), str) else ""
