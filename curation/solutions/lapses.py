"""Two ways to argue that are no proof, where the text itself shows them: toy cases and rounding."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from curation.records.steps import Lapse
from curation.solutions import cues
from curation.solutions.arithmetic import ROUNDED, number_of
from curation.solutions.links import parts_of
from curation.solutions.prose import Prose, any_of
from curation.solutions.setting import Setting
from curation.solutions.values import is_false, sign, value_text
from curation.solutions.walk import Visit, Walk
from curation.statement.expr import Expr, free_variables, relation_of
from curation.statement.model import Question
from curation.verification.checker.errors import Rejected

_DECIMAL = re.compile(r"\s*-?(\d+\.\d+)\s*")
_ARGUMENT = any_of(r"derivative|convex\w*|concav\w+|\w+creasing|lagrang\w+|critical|induct\w+")
# Two points prove that no relation holds.
_NO_RELATION = re.compile(r"\(F\)|(?i:none of the above)")


def lapses(walk: Walk, visits: Sequence[Visit], questions: Sequence[Question]) -> tuple[Lapse, ...]:
    """At most one of each kind."""
    toy = _generalisation(walk, visits) or _only_trials(walk, visits, questions)
    return tuple(filter(None, (toy, next(_roundings(walk.prose, visits), None))))


def _generalisation(walk: Walk, visits: Sequence[Visit]) -> Lapse | None:
    """A refuted claim that holds at each point tried before it, with no theorem in between."""
    for step in (visit.step for visit in visits if visit.step.witness):
        tried = [(start, point) for start, point in walk.trials if start < step.start]
        if not tried or cues.THEOREM.search(walk.prose.words, tried[-1][0], step.start):
            continue
        if step.claim and all(_holds(step.claim, point) for _, point in tried):
            reason = f"It holds at the values that were tried, but not in general. {step.reason}"
            return Lapse("toy_case", step.text, reason)
    return None


def _holds(claim: Expr, point: Setting) -> bool:
    with suppress(Rejected, KeyError):
        left, right = point.spelled(claim).args
        known = not free_variables(left - right) and sign(left - right) is not None
        return known and not is_false(left, relation_of(claim), right)
    return False


def _only_trials(
    walk: Walk, visits: Sequence[Visit], questions: Sequence[Question]
) -> Lapse | None:
    words, text = walk.prose.words, walk.prose.text
    if not walk.trials or cues.THEOREM.search(words) or _ARGUMENT.search(words):
        return None
    if _NO_RELATION.search(text[-300:]):
        return None
    sides = {side for q in questions for side in (q.statement.left, q.statement.right)}
    for visit in visits:
        claim = visit.step.claim
        if visit.is_special or (claim and (set(claim.args) <= sides or not free_variables(claim))):
            continue
        if not claim or not free_variables(claim) & walk.context.constants:
            return None
    start, end = next(ends for ends in walk.prose.sentences if ends[1] > walk.trials[0][0])
    reason = "Special values are tried, and no step or theorem is about all values."
    return Lapse("toy_case", text[start:end].strip()[:200], reason)


def _roundings(prose: Prose, visits: Sequence[Visit]) -> Iterator[Lapse]:
    for step in (visit.step for visit in visits if visit.step.reason == ROUNDED):
        if step.claim and step.claim.op == "=":
            left, right = map(value_text, step.claim.args)
            yield Lapse("rounding", step.text, f"The sides differ: they are {left} and {right}.")
    text = prose.text
    for formula in prose.formulas:
        for before, part in pairwise(parts_of(text, formula.start, formula.end)):
            decimal = _DECIMAL.fullmatch(text, part.start, part.end)
            if part.before != "loose" or not decimal or not _is_reused(text, decimal):
                continue
            with suppress(Rejected):
                exact = number_of(text[before.start : before.end])
                if sign(exact - number_of(decimal[0])):
                    reason = f"It is {value_text(exact)}, yet {decimal[1]} is then used for it."
                    yield Lapse("rounding", text[before.start : part.end].strip(), reason)


def _is_reused(text: str, decimal: re.Match[str]) -> bool:
    """In a calculation or as the answer. To compare a rounded value may well be sound."""
    digits = rf"(?<![\d.]){re.escape(decimal[1])}(?!\d)"
    operator = r"(?:[+*/^]|\\cdot|\\times)"
    used = (
        rf"(?:{operator}|\d\s*-|\\frac\{{|\}}\{{|\bC\s*=)\s*{digits}|{digits}\s*(?:{operator}|- )"
    )
    return re.compile(used).search(text, decimal.end()) is not None
