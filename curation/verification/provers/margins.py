"""Prove a strict goal by finding room in it: a positive formula that the target stays above."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from curation.statement.expr import ONE, Expr, number, product, total, var
from curation.verification.checker import facts
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.shape import degree
from curation.verification.provers.attempt import Attempt, domain_of
from curation.verification.provers.inspection import is_homogeneous
from curation.verification.search.descent import Landscape
from curation.verification.search.domain import terms_of

# After these steps, the same room has been or will be looked for in a plainer goal.
_TOO_LATE = ("margin", "solve", "homogenise", "holder", "power", "uvw")


def margin(goal: Goal, attempt: Attempt) -> Step | None:
    if not goal.strict or any(map(attempt.within, _TOO_LATE)):
        return None
    for shape in _shapes(goal):
        attempt.spend(80)
        lows = Landscape(domain_of(goal), goal.target / shape).descend().values
        if len(lows) and 1e-4 < lows[0] < 1e9:
            # A small share leaves the most room for the lossy steps that may follow.
            share = Fraction(1, 2 ** max(0, 4 - int(lows[0] * 2**20).bit_length() + 21))
            return attempt.step(goal, "margin", margin=number(share) * shape)
    return None


def _shapes(goal: Goal) -> Iterator[Expr]:
    algebra, terms = goal.algebra, terms_of(goal.target)
    homogeneous = is_homogeneous(goal)
    if not homogeneous or degree(goal.target) == 0:
        yield ONE
    sides = [
        [t for t in terms if -1 not in algebra.sign(t)],
        [-t for t in terms if 1 not in algebra.sign(t)],
    ]
    for side in sorted(filter(None, sides), key=len):
        if 1 in algebra.sign(total(side)):
            yield total(side)
    # Where the goal is tight towards the boundary, the room must vanish there.
    walls = [
        algebra.expr(poly if 1 in signs else -poly)
        for poly, signs in algebra.facts.known.values()
        if signs in (facts.POSITIVE, facts.NEGATIVE)
        and poly.total_degree() == 1
        and not any(k in algebra.atoms for k in facts.used(poly))
    ]
    if walls:
        size = total(
            [*(var(name) ** 2 for name in sorted(goal.variables)), *[ONE] * (not homogeneous)]
        )
        scale = (degree(goal.target) or 0) if homogeneous else 0
        for power in (1, 2):
            yield product(walls) ** power * size ** number(Fraction(scale - power * len(walls), 2))
