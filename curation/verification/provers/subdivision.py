"""Interval branch and bound, for goals with room to spare."""

from __future__ import annotations

import math

from curation.statement.expr import ONE, compare, free_variables, total, var, walk
from curation.verification.checker import facts
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.intervals import Box
from curation.verification.checker.rules.boxes import SETTLED, Subdivision
from curation.verification.provers.attempt import Attempt, DeadEnd, any_prover, least_share
from curation.verification.provers.inspection import equations, is_homogeneous, summands
from curation.verification.provers.signs import evident

_LEAST_ROOM, _DEEPEST, _MOST_CHARTS = 5e-4, 44, 24


def needs_room(goal: Goal, attempt: Attempt) -> Step | None:
    """Gives up at once on a goal that is tight somewhere."""
    if attempt.at_start and (attempt.hints or least_share(goal) < _LEAST_ROOM):
        raise DeadEnd
    return None


def subdivide(goal: Goal, attempt: Attempt) -> Step | None:
    """First bring the domain into bounded boxes in which no term is 0/0."""
    algebra, names = goal.algebra, sorted(goal.variables)
    if equations(goal) or len(names) > 4:
        return None
    ranges = {name: algebra.facts.ranges[algebra.index(name)] for name in names}
    unsigned = [name for name in names if ranges[name] == facts.Range()]
    endless = [name for name in names if ranges[name].low is None or ranges[name].high is None]
    if 2 ** len(unsigned) * math.factorial(len(endless) + 1 - is_homogeneous(goal)) > _MOST_CHARTS:
        return None
    if unsigned:
        return attempt.step(goal, "cases", on=var(unsigned[0]), relations=[">=", "<="])
    if names and is_homogeneous(goal) and ranges[names[0]].low == 0:
        if algebra.shows(compare(var(names[0]), ">", 0)):
            return attempt.step(goal, "normalise", variable=names[0])
        return attempt.step(goal, "cases", any_prover, on=var(names[0]), relations=[">", "="])
    if not endless:
        return _tidied(goal, attempt)
    ratios = [attempt.fresh_name() for _ in endless]
    return attempt.step(goal, "orderings", _tidied, variables=endless, ratios=ratios)


def _tidied(goal: Goal, attempt: Attempt) -> Step | None:
    """Cancel within each term, after dividing by the lesser side if that is plainly positive."""
    algebra, terms = goal.algebra, summands(goal.target)
    if algebra.facts.contradictory:
        return evident(goal, attempt)
    sides = [
        [t for t in terms if 1 not in algebra.sign(t)],
        [t for t in terms if -1 not in algebra.sign(t)],
    ]
    scale = ONE
    for side in (side for side in sides if len(side) == 1 and free_variables(side[0])):
        if 0 not in (sign := algebra.sign(side[0])):
            scale = ONE / (side[0] if 1 in sign else -side[0])
    tidy = total(algebra.simplified(term * scale) for term in terms)

    def rewritten(goal: Goal, attempt: Attempt) -> Step | None:
        return attempt.step(goal, "margin", [_boxes, evident], margin=tidy)

    return attempt.step(goal, "multiply", [evident, rewritten], by=scale, dense=False)


def _boxes(goal: Goal, attempt: Attempt) -> Step | None:
    division = Subdivision(goal)
    cost = sum(1 for f in (goal.target, *goal.hypotheses) for _ in walk(f)) / 700
    cuts, pending = [], [(division.whole, 0)]
    while pending:
        box, depth = pending.pop()
        attempt.spend(cost)
        if division.is_proved(box):
            cuts.append(SETTLED)
            continue
        if depth > _DEEPEST or not box:
            return None
        axis = _best_axis(division, box)
        cuts.append(str(axis))
        pending += [(half, depth + 1) for half in division.halves(box, axis)]
    return {"rule": "boxes", "cuts": "".join(cuts)}


def _best_axis(division: Subdivision, box: Box) -> int:
    """The one whose width costs the lower bound most, unless it is already far the thinnest."""
    widths = [
        (high - low) / ((top - bottom) or 1)
        for (low, high), (bottom, top) in zip(box, division.whole, strict=True)
    ]

    def gain(k: int) -> tuple[float, float]:
        middle = box[k][0] / 2 + box[k][1] / 2
        least = division.target([*box[:k], (middle, middle), *box[k + 1 :]])[0]
        return (least if widths[k] > max(widths) / 64 else -math.inf), widths[k]

    return max(range(len(box)), key=gain)
