"""The theorems that a problem's solutions use, each with its evidence."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from curation.records.steps import Step as CheckedStep
from curation.records.tags import Basis, Tag
from curation.tagging.catalogue import Catalogue
from curation.tagging.mentions import Mention, mentions
from curation.tagging.methods import methods
from curation.tagging.patterns import recognise
from curation.tagging.stance import is_used
from curation.tagging.steps import Step, checked_steps, steps
from curation.tagging.terms import alike, is_positive_multiple

_SENTENCE_END = re.compile(r"[.。](?:\s|\$|$)|。")
_NEARBY = 4


def find_tags(
    problem: str,
    solutions: Sequence[str],
    book: Catalogue,
    problem_id: str | None = None,
    checked: Sequence[Sequence[CheckedStep]] = (),
) -> tuple[Tag, ...]:
    """One tag a theorem, with its first evidence. A name is better evidence than a step.

    `checked` has each solution's steps from the step checker, if it has run.
    """
    tags: dict[str, Tag] = {}

    def add(found: Mention, basis: Basis, text: str, solution: int | None) -> None:
        theorem, start, end = found
        category = book.theorems[theorem].category
        tag = Tag(theorem, text[start:end], category, basis, problem_id, solution, (start, end))
        tags.setdefault(theorem, tag)

    named = [mentions(solution, book) for solution in solutions]
    for k, solution in enumerate(solutions):
        for mention in _used(solution, named[k]):
            add(mention, "name", solution, k)
    for mention in _used(problem, mentions(problem, book)):
        add(mention, "name", problem, None)
    with np.errstate(all="ignore"):
        claims = list(steps(problem)) if solutions else []
        for k, solution in enumerate(solutions):
            found = chain(steps(solution), checked_steps(checked[k] if checked else ()))
            for instance in _instances(solution, found, named[k], claims):
                add(instance, "step", solution, k)
    return tuple(tags.values())


def _used(text: str, named: list[Mention]) -> Iterator[Mention]:
    seen = set()
    for k, mention in enumerate(named):
        nearby = named[max(0, k - _NEARBY) : k + _NEARBY]
        if mention.theorem not in seen and is_used(text, mention, nearby):
            seen.add(mention.theorem)
            yield mention


def _instances(
    text: str, found: Iterable[Step], named: list[Mention], claims: list[Step]
) -> Iterator[Mention]:
    for step in found:
        if _is_explained(text, step, named) or any(_restates(step, claim) for claim in claims):
            continue
        if theorem := recognise(step):
            yield Mention(theorem, step.start, step.end)
    yield from methods(text)


def _is_explained(text: str, step: Step, named: list[Mention]) -> bool:
    """Whether its sentence names a theorem. Then the author's word for it stands, or denial."""
    before = max((m.end for m in named if m.end <= step.start), default=None)
    after = min((m.start for m in named if m.start >= step.end), default=None)
    return (before is not None and not _SENTENCE_END.search(text, before, step.start)) or (
        after is not None
        and after - step.end < 60
        and not _SENTENCE_END.search(text, step.end, after)
    )


def _restates(step: Step, claim: Step) -> bool:
    """A solution that ends on the claim has proved it, not used it."""
    gap, claimed = (s.greater.value - s.lesser.value for s in (step, claim))
    return alike(gap, claimed) or is_positive_multiple(gap, claimed)
