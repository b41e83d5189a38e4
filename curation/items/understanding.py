"""A problem's text and answer -> its questions, or a refusal that an author can act on."""

from __future__ import annotations

from dataclasses import dataclass, replace

from curation.errors import our_fault
from curation.items.records import Reading
from curation.reading import Unreadable, read, read_answer
from curation.records import Problem, SetAside, is_placeholder
from curation.statement.expr import Expr
from curation.statement.model import Answer, Question


@dataclass(frozen=True, slots=True)
class Refusal:
    problem: Problem
    reason: str
    message: str
    # The text that `span` points into: the problem, its formal statement or its answer.
    text: str
    span: tuple[int, int] | None = None
    suggestion: str | None = None

    @property
    def quote(self) -> str:
        return " ".join(self.text[slice(*self.span)].split()) if self.span else ""

    def set_aside(self) -> SetAside:
        quote = self.quote if len(self.quote) <= 80 else self.quote[:77] + "..."
        at = f"At: `{quote}`." if quote and quote not in self.message else None
        message = " ".join(filter(None, (self.message, at, self.suggestion)))
        return SetAside(self.problem.id, self.problem.place, "read", self.reason, message)


def understand(problem: Problem) -> Reading | Refusal:
    text, about = problem.formal or problem.text, ""
    try:
        reading = Reading(problem, read(text, default_domain=problem.default_domain))
        if not (problem.answer or "").strip(" .") or is_placeholder(problem.answer or ""):
            return reading
        text, about = problem.answer or "", "In the answer: "
        if len(reading.questions) > 1:
            message = f"One answer is given for {len(reading.questions)} parts."
            advice = "Make each part a problem of its own, or leave the answer out."
            return Refusal(problem, "ambiguous_answer", message, text, suggestion=advice)
        answer = _answer(text, reading.questions[0])
    except Unreadable as error:
        return Refusal(
            problem, error.reason, about + error.message, text, error.span, error.suggestion
        )
    except Exception as error:
        return Refusal(problem, "internal_error", our_fault(error), text)
    if isinstance(answer, Expr):
        return replace(reading, constant=answer)
    return replace(reading, option=answer)


def _answer(text: str, question: Question) -> Answer:
    if question.kind != "proof":
        return read_answer(text, question)
    # The author of a proof may state the answer of either item.
    try:
        return read_answer(text, question)
    except Unreadable:
        return read_answer(text, replace(question, kind="bound", constant="C", sense="largest"))
