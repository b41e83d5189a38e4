"""Two ranges for one letter: "for x >= 1 and for x <= 0" means their union."""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction
from itertools import groupby, pairwise

from curation.reading.errors import Unreadable
from curation.reading.lexing.tokens import Cursor
from curation.reading.prose.facts import Fact, stem
from curation.reading.roles.placing import Placed, Task, refusal
from curation.statement.expr import MIRRORED, RELATIONS, Expr, RelationOp, rational_value, walk

_End = Fraction | float
_FAMILIES = {"for": "for", "for all": "for", "if": "if"}


def join_ranges(cursor: Cursor, task: Task) -> None:
    for earlier, later in pairwise(task.facts):
        cases = later.opener in ("for", "for all") or later.opening == ("when",)
        listed = later.joiner in ("and", "comma") and cases
        given = "claim" not in (earlier.role, later.role)
        if listed and given and earlier.clause == later.clause and _apart(earlier.fact, later.fact):
            raise _both_or_either(cursor, earlier, later)
    clauses = [list(run) for _, run in groupby(task.facts, lambda p: (p.clause, p.role == "claim"))]
    for first, second in reversed(list(pairwise(clauses))):
        if not _is_second_range(first, second):
            continue
        one, two = first[0].fact, second[0].fact
        alike = len(first) == len(second) == 1 and one.integer == two.integer
        options = two.conditions[0].args if _is_choice(two) else (_whole(two),)
        if not (alike and all(_apart(one, Fact(two.span, _parts(o))) for o in options)):
            raise _both_or_either(cursor, first[0], second[-1])
        either = Expr("or", (_whole(one), *options))
        first[0].fact = replace(one, span=(one.span[0], two.span[1]), conditions=[either])
        task.facts.remove(second[0])


def _is_second_range(first: list[Placed], second: list[Placed]) -> bool:
    """The same cue again, about no new letter."""
    one, two = first[0], second[0]
    family = _FAMILIES.get(two.opener or "")
    if not family or family != _FAMILIES.get(one.opener or "") or "claim" in (one.role, two.role):
        return False
    if two.lead not in ("and", ";") and not (two.lead == "," and _apart(one.fact, two.fact)):
        return False
    return bool(_letters(second)) and _letters(second) <= _letters(first)


def _letters(clause: list[Placed]) -> set[str]:
    names: set[str] = set()
    for fact in (placed.fact for placed in clause):
        nodes = (node for condition in fact.conditions for node in walk(condition))
        used = {node.name for node in nodes if node.op in ("var", "entry")}
        names |= set(map(stem, fact.subjects)) if fact.simple else used
    return names


def _is_choice(fact: Fact) -> bool:
    return [condition.op for condition in fact.conditions] == ["or"]


def _whole(fact: Fact) -> Expr:
    return fact.conditions[0] if len(fact.conditions) == 1 else Expr("and", tuple(fact.conditions))


def _parts(condition: Expr) -> list[Expr]:
    return list(condition.args) if condition.op == "and" else [condition]


def _interval(fact: Fact) -> tuple[set[Expr], _End, _End]:
    """The terms that a fact bounds by numbers, and the ends of their range."""
    terms = set()
    low: _End = -math.inf
    high: _End = math.inf
    for condition in fact.conditions:
        if condition.op not in RELATIONS or condition.op == "!=":
            continue
        term, end = condition.args
        relation: RelationOp = condition.op
        if rational_value(end) is None:
            term, end, relation = end, term, MIRRORED[relation]
        if (value := rational_value(end)) is not None:
            terms.add(term)
            low = low if relation[0] == "<" else max(low, value)
            high = high if relation[0] == ">" else min(high, value)
    return terms, low, high


def _apart(one: Fact, two: Fact) -> bool:
    """Whether they bound the same terms, to ranges that share at most a point."""
    (first, *ends), (second, *others) = _interval(one), _interval(two)
    return bool(first) and first == second and max(ends[0], others[0]) >= min(ends[1], others[1])


def _both_or_either(cursor: Cursor, first: Placed, last: Placed) -> Unreadable:
    span = first.fact.span[0], last.fact.span[1]
    problem = "may be two cases, or two conditions that hold together"
    return refusal(cursor, "ambiguous", span, problem, 'Write "either ... or ...", or one range.')
