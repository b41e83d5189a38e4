"""A problem's text and answer -> its questions, or a refusal that an author can act on."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from curation.reading import FullReading, Unreadable, read_answer, read_in_full
from curation.reading.scope import is_no_inequality
from curation.records.items import Reading
from curation.records.problems import NOT_AN_INEQUALITY, Problem, SetAside, is_placeholder
from curation.statement.expr import Expr
from curation.statement.fingerprint import same_formula
from curation.statement.model import Answer, Question
from curation.support.errors import our_fault

# "B", "(B)" or "\textbf{(B) } 4", but not "C = 4".
_CHOICE = re.compile(r"[\s$]*(?:\\[a-z]+\{)*\(?([A-F])(?:\)|\.|(?=[\s$}]*$))[\s$}]*")
_OUT_OF_SCOPE = "It asks for no inequality, best constant or extreme value. If it is meant to: "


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
        full = read_in_full(text, default_domain=problem.default_domain)
        reading = Reading(problem, full.questions, account=full.account)
        if not (stated := _stated_answers(problem, full)):
            return reading
        text, about = stated[0], "In the answer: "
        if len(reading.questions) > 1:
            message = f"One answer is given for {len(reading.questions)} parts."
            advice = "Make each part a problem of its own, or leave the answer out."
            return Refusal(problem, "ambiguous_answer", message, text, suggestion=advice)
        answer, *others = (_answer(each, reading.questions[0]) for each in stated)
        if any(not _is_same(answer, other) for other in others):
            message = f"Two answers are given: {stated[0]} and {stated[-1]}."
            return Refusal(problem, "ambiguous_answer", message, text, suggestion="Keep one.")
    except Unreadable as error:
        reason: str = error.reason
        if not about and reason != "too_large" and is_no_inequality(text):
            reason, about = NOT_AN_INEQUALITY, _OUT_OF_SCOPE
        return Refusal(problem, reason, about + error.message, text, error.span, error.suggestion)
    except Exception as error:
        return Refusal(problem, "internal_error", our_fault(error), text)
    if isinstance(answer, Expr):
        return replace(reading, constant=answer)
    return replace(reading, option=answer)


def _stated_answers(problem: Problem, full: FullReading) -> list[str]:
    """The source's, with a choice's letter replaced by its value, and then the text's own."""
    given = problem.answer or ""
    if not given.strip(" .") or is_placeholder(given):
        given = ""
    stated = [given, full.answer]
    if full.options and (letter := _CHOICE.match(given)):
        stated[:1] = full.options.get(letter[1], "none"), given[letter.end() :].strip(" .$")
    return list(filter(None, stated))


def _is_same(first: Answer, second: Answer) -> bool:
    if isinstance(first, Expr) and isinstance(second, Expr):
        return same_formula(first, second)
    return first == second


def _answer(text: str, question: Question) -> Answer:
    if question.kind != "proof":
        return read_answer(text, question)
    # The author of a proof may state the answer of either item.
    try:
        return read_answer(text, question)
    except Unreadable:
        return read_answer(text, replace(question, kind="bound", constant="C", sense="largest"))
