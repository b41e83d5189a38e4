"""The steps of a solution that are asserted and exactly false."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from curation.records.steps import Step
from curation.solutions.domain import Domain, at, domain_of
from curation.solutions.links import Link, formulas, links
from curation.solutions.stance import Stance
from curation.solutions.terms import read_term
from curation.solutions.values import is_false, value_text
from curation.statement.expr import WEAK, free_variables
from curation.statement.model import Question
from curation.statement.prose import question_text

# Limits on work, not on time, so that a verdict is the same on every machine.
MOST_CHARACTERS, MOST_LINKS, MOST_GENERAL_LINKS = 200_000, 4000, 200
_NOT_LETTERS = re.compile(r"\\[A-Za-z]+|sqrt")

_DOT = re.compile(r"(?<=[1-9])\.(?=[1-9])|(?<=\d0)\.(?=[1-9])")


class TooLong(Exception):
    """The text is past a limit, so not all of it was checked."""


@dataclass(frozen=True, slots=True)
class FalseStep:
    kind: Literal["arithmetic", "general"]
    # Exactly as the text has it, from `start` on.
    quote: str
    start: int
    reason: str


def false_steps(text: str, problem: str) -> Iterator[FalseStep]:
    """Arithmetic first, then inequalities over the problem's variables. May raise `TooLong`."""
    if len(text) > MOST_CHARACTERS:
        raise TooLong(f"The text has more than {MOST_CHARACTERS:,} characters.")
    solution, general = _Solution(text, problem), []
    for count, link in enumerate(links(text, solution.formulas)):
        if count == MOST_LINKS:
            raise TooLong(f"The text has more than {MOST_LINKS:,} steps.")
        if not re.search("[A-Za-z]", _NOT_LETTERS.sub("", f"{link.left} {link.right}")):
            yield from solution.arithmetic(link)
        elif link.relation in WEAK and solution.stance.cites_a_reason(link):
            general.append(link)
    for link in general[:MOST_GENERAL_LINKS]:
        yield from solution.general(link)
    if len(general) > MOST_GENERAL_LINKS:
        raise TooLong(f"The text derives more than {MOST_GENERAL_LINKS} inequalities.")


def _holds_with_dots_as_products(link: Link) -> bool:
    """Some authors write 8.18 = 144."""
    left, right = (read_term(_DOT.sub(r"\\cdot ", side)) for side in (link.left, link.right))
    if left is None or right is None or link.relation != "=":
        return False
    return not is_false(left, "=", right)


class _Solution:
    def __init__(self, text: str, problem: str) -> None:
        self.text, self.problem = text, problem
        self.formulas = formulas(text)
        self.stance = Stance(text, self.formulas)

    @cached_property
    def domain(self) -> Domain | None:
        return domain_of(self.problem)

    def arithmetic(self, link: Link) -> Iterator[FalseStep]:
        left, right = read_term(link.left), read_term(link.right)
        if left is None or right is None or free_variables(left - right):
            return
        false = is_false(left, link.relation, right) and not _holds_with_dots_as_products(link)
        if false and self.stance.asserts(link):
            reason = (
                f"The left side is {value_text(left)} and the right side is {value_text(right)}."
            )
            yield self._step("arithmetic", link, reason)

    def general(self, link: Link) -> Iterator[FalseStep]:
        left, right = read_term(link.left), read_term(link.right)
        if left is None or right is None or self.domain is None:
            return
        plain, used = self.domain.plain, free_variables(left - right)
        letters = frozenset(plain.variables)
        restated = any(free_variables(s) and s in (left, right) for s in (plain.left, plain.right))
        if restated or not used <= letters or not self.stance.asserts_in_general(link, letters):
            return
        for point in self.domain.points:
            first, second = at(left, point), at(right, point)
            # A > that should be ≥ is a slip of notation, not of computation.
            if is_false(first, WEAK[link.relation], second):
                values = ", ".join(f"{name} = {value}" for name, value in point.items())
                reason = (
                    f"At {values}, which meets the problem's hypotheses, the left side is "
                    f"{value_text(first)} and the right side is {value_text(second)}."
                )
                yield self._step("general", link, reason)
                return

    def _step(self, kind: Literal["arithmetic", "general"], link: Link, reason: str) -> FalseStep:
        written = self.text[link.start : link.end]
        start = link.end - len(written.lstrip(" \t\r\n&"))
        return FalseStep(kind, self.text[start : link.end].rstrip(), start, reason)


def check_steps(text: str, questions: Sequence[Question]) -> tuple[Step, ...]:
    """Each relation of a solution to the problem that asks these questions."""
    problem = question_text(questions[0]) if questions else ""
    return tuple(Step(s.quote, s.start, "refuted", s.reason) for s in false_steps(text, problem))
