"""The two substitutions that every solver knows, for a triangle and for a product of 1."""

from __future__ import annotations

from collections.abc import Iterator

from curation.statement.expr import ONE, Expr, compare, product, substitute, var
from curation.statement.triangle import rotations
from curation.verification.checker import facts
from curation.verification.checker.goal import Goal, Step
from curation.verification.provers.attempt import Attempt

# Its name, the new letters in the old ones, and the old in the new.
_Change = tuple[str, dict[str, Expr], dict[str, Expr]]


def substitution(goal: Goal, attempt: Attempt) -> Step | None:
    if (
        attempt.within("letters")
        or attempt.within("homogenise")
        or not 3 <= len(goal.variables) <= 4
    ):
        return None
    for name, letters, values in _changes(goal, attempt):
        if any(-1 in goal.algebra.sign(value) for value in letters.values()):
            continue
        signs = [
            compare(var(new), ">=" if 0 in goal.algebra.sign(value) else ">", 0)
            for new, value in letters.items()
        ]
        others = [substitute(h, values) for h in goal.hypotheses if h.op == "=" and name == "ravi"]
        fields: Step = {"letters": letters, "target": substitute(goal.target, values)}
        if proof := attempt.step(goal, "letters", name=name, facts=signs + others, **fields):
            return proof
    return None


def _changes(goal: Goal, attempt: Attempt) -> Iterator[_Change]:
    old = [var(name) for name in sorted(goal.variables)]
    new = [var(attempt.fresh_name()) for _ in old]
    if len(old) == 3:
        letters = {
            x.name: (b + c - a) / 2 for x, (a, b, c) in zip(new, rotations(old), strict=True)
        }
        yield (
            "ravi",
            letters,
            {a.name: y + z for a, (_, y, z) in zip(old, rotations(new), strict=True)},
        )
    if goal.algebra.sign(product(old) - ONE) == facts.NULL:
        turns = list(zip(old, rotations(new), strict=True))
        partial = {x.name: product(old[:k]) for k, x in enumerate(new)}
        yield "ratios", partial, {a.name: y / x for a, (x, y, *_) in turns}
        yield (
            "ratios",
            {n: ONE / v for n, v in partial.items()},
            {a.name: x / y for a, (x, y, *_) in turns},
        )
