"""Substitutions that turn triangles and angles into algebra."""

from __future__ import annotations

import math
from itertools import combinations

from curation.statement.expr import (
    TRIGONOMETRIC,
    ZERO,
    call,
    free_variables,
    rewrite,
    substitute,
    var,
    walk,
)
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.rules.trigonometry import multiples
from curation.verification.provers.attempt import Attempt


def trigonometry(goal: Goal, attempt: Attempt) -> Step | None:
    nodes = [node for formula in (goal.target, *goal.hypotheses) for node in walk(formula)]
    parts = [part for n in nodes if n.op in TRIGONOMETRIC for part in multiples(n.args[0]).items()]
    # A hypothesis on an angle of a triangle compares an arccosine.
    angles = [base for base, _ in parts] + [side for h in goal.hypotheses for side in h.args]
    if any(angle.op == "arccos" for angle in angles) and not attempt.within("arccosines"):
        return attempt.step(goal, "arccosines")
    names = sorted({base.name for base, _ in parts if base.op == "var"})
    if not names:
        return None
    for three in combinations(sorted(goal.variables), 3):
        sides = [attempt.fresh_name() for _ in three]
        for hint in (hint for hint in attempt.hints if hint.keys() >= set(three)):
            hint |= {s: call("sin", hint[a]) for s, a in zip(sides, three, strict=True)}
        if proof := attempt.step(goal, "triangle", angles=list(three), sides=sides):
            return proof
    outside = rewrite(goal.target, lambda node: ZERO if node.op in TRIGONOMETRIC else node)
    if names[0] in free_variables(outside):
        return None
    divisor = math.lcm(*(k.denominator for base, k in parts if base == var(names[0])))
    data = {"cosine": attempt.fresh_name(), "sine": attempt.fresh_name()}
    for hint in (hint for hint in attempt.hints if names[0] in hint):
        angle = substitute(var(names[0]) / divisor, hint)
        hint |= {data["cosine"]: call("cos", angle), data["sine"]: call("sin", angle)}
    return attempt.step(goal, "circle", None, variable=names[0], divisor=divisor, **data)
