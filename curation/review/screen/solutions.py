"""The part of the screen that shows solutions: people's with their checked steps, then ours."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from curation.html.maths import typeset, typeset_message
from curation.html.steps import step_html
from curation.records.items import Item
from curation.records.problems import COMPOSER, Problem
from curation.records.reviews import Case
from curation.records.solutions import OUTDATED, Authored
from curation.records.steps import Step, StepStatus
from curation.review.screen.cards import card, div, folded, raw, row
from curation.review.tickets import solution_label

_STATUS: dict[StepStatus, str] = {"proved": "proved", "refuted": "false", "unchecked": "unchecked"}
# Past this many, only the false steps are in sight.
_MOST_STEPS = 12


def solutions_html(case: Case, items: Sequence[str]) -> str:
    """Each text once, then what each item adds to it. `items` are their labels."""
    endings = [
        card(f"How the solution of {label} ends", ending, aside=["generated"])
        for label, item in zip(items, case.items, strict=True)
        if (ending := _ending(item))
    ]
    written = [
        card(f"A proof of {label}", proofs, aside=["by the program; not part of this review"])
        for label, item in zip(items, case.items, strict=True)
        if (proofs := _proofs(item))
    ]
    return "".join(_solutions(case)) + row(endings) + row(written)


def _solutions(case: Case) -> Iterator[str]:
    for position, problem in enumerate(case.problems):
        checked = case.solutions[position] if case.solutions else ()
        for number, text in enumerate(problem.solutions):
            label = solution_label(number, position, len(case.problems))
            authored = checked[number] if len(checked) == len(problem.solutions) else None
            yield _solution(label, text, problem, authored)


def _solution(label: str, text: str, problem: Problem, authored: Authored | None) -> str:
    writer = "by the program" if problem.author == COMPOSER else "by its author"
    if text in problem.by_reviewers:
        writer = "written or corrected by a reviewer"
    body = div("", typeset(text) + raw(text))
    if authored is None:
        return card(label, body, aside=[writer])
    body = row([body, _steps(authored.steps)], wide=not authored.steps or "\\begin" in text)
    cautions = filter(None, (*authored.faults, authored.unchecked))
    body += "".join(div("rv-caution", typeset_message(caution)) for caution in cautions)
    if authored.refuted:
        return card(f"{label} has a false step, and is left out", body, "rv-flawed", [writer])
    if authored.outdated:
        why = div("rv-caution", f"{OUTDATED} Fix it to have it published.")
        return card(f"{label} is left out", why + body, "rv-flawed", [writer])
    return card(label, body, aside=[writer])


def _steps(steps: Sequence[Step]) -> str:
    if not steps:
        return div("rv-aside", "The checker found no step in it that it can read.")
    counts = Counter(step.status for step in steps)
    summary = "Steps: " + ", ".join(f"{counts[s]} {_STATUS[s]}" for s in _STATUS if counts[s])
    every = "".join(map(_step, steps))
    if len(steps) <= _MOST_STEPS:
        return div("rv-steps", div("rv-aside", summary) + every)
    false = "".join(_step(step) for step in steps if step.status == "refuted")
    return div("rv-steps", false + folded(summary, every))


def _step(step: Step) -> str:
    words = div("", step_html(step, "rv-aside"))
    return div(f"rv-step rv-{step.status}", f"<b>{_STATUS[step.status]}</b>{words}")


def _proofs(item: Item) -> str:
    texts = [s.text for s in item.solutions if s.text and s.writer == "program"]
    return "".join(folded(f"Proof {n}", typeset(text)) for n, text in enumerate(texts, 1))


def _ending(item: Item) -> str:
    links = dict.fromkeys(step for solution in item.solutions for step in solution.link)
    cautions = dict.fromkeys([item.unsolved, *(solution.note for solution in item.solutions)])
    notes = "".join(div("rv-caution", typeset_message(note)) for note in cautions if note)
    body = notes + "".join(map(typeset, links))
    if item.solutions and item.ending:
        # Folded, because the evidence says the same.
        body += folded("Closing steps", "".join(map(typeset, item.ending)))
    return body
