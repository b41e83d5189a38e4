"""Difference substitution: look for cuts of the orthant that leave no negative coefficient."""

from __future__ import annotations

import math
from fractions import Fraction
from itertools import combinations

import numpy as np
from flint import fmpq_poly

from curation.statement.expr import substitute
from curation.verification.checker.errors import Rejected
from curation.verification.checker.facts import Poly
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.rules.cones import Cone, first_cone
from curation.verification.provers.attempt import Attempt
from curation.verification.provers.inspection import (
    core,
    dimension,
    equations,
    moving_atoms,
    side_conditions,
)
from curation.verification.search.program import Floats, to_float

Ray = list[int]
_WORK, _DEEPEST = 120, 48


def difference_substitution(goal: Goal, attempt: Attempt) -> Step | None:
    if moving_atoms(goal, core(goal)) or (equations(goal) and not goal.strict):
        return None
    for conditions in (False, True) if side_conditions(goal) and not goal.strict else (False,):
        try:
            cone, generators = first_cone(goal, conditions)
        except Rejected:
            continue
        if not conditions and not side_conditions(goal) and _is_negative_somewhere(cone.target):
            continue
        size, zeros = len(generators), _zeros(goal, attempt, cone, generators)
        edges = np.eye(cone.target.context().nvars())
        if symmetric := size > 1 and cone.is_symmetric(size):
            cone = cone.sorted(size)
            edges[:size, :size] = np.triu(np.ones((size, size)))
            zeros = [np.array([*sorted(zero[:size], reverse=True), *zero[size:]]) for zero in zeros]
        # In two dimensions, `cells` will do whatever takes long here.
        work = _WORK * (1 if dimension(goal) <= 2 and not goal.strict else 2 * attempt.reach)
        if equations(goal):
            work //= 12  # it can only help where the equation hardly matters
        if (cuts := _cut(cone, edges, zeros, attempt, work)) is not None:
            return {"rule": "cones", "conditions": conditions, "sorted": symmetric, "cuts": cuts}
    return None


def _is_negative_somewhere(target: Poly) -> bool:
    logs = np.random.default_rng(0).normal(0, 1.5, (target.context().nvars(), 150))
    sizes = np.array(target.monoms(), dtype=float) @ logs
    largest = max(map(abs, target.coeffs()))
    terms = np.array([[float(c / largest)] for c in target.coeffs()]) * np.exp(
        sizes - sizes.max(axis=0)
    )
    return bool((terms.sum(axis=0) < -1e-9 * np.abs(terms).sum(axis=0)).any())


def _zeros(goal: Goal, attempt: Attempt, cone: Cone, generators: list[int]) -> list[Floats]:
    """The hinted points, in the cone's coordinates."""
    algebra, found = goal.algebra, []
    names = [algebra.names[k] for k in generators]
    for hint in (hint for hint in attempt.hints if hint.keys() >= set(names)):
        zero = []
        for k in generators:
            x, bounds = to_float(substitute(algebra.generator(k), hint)), algebra.facts.ranges[k]
            above = 1.0 if bounds.low is None else x - float(bounds.low)
            below = 1.0 if bounds.high is None else float(bounds.high) - x
            zero.append(below if bounds.low is None else above / below if below else np.nan)
        found.append(np.array([*zero, 1.0][: cone.target.context().nvars()]))
    return found


def _cut(
    cone: Cone, edges: Floats, zeros: list[Floats], attempt: Attempt, work: float
) -> list[Ray | int] | None:
    """`edges` has the cone's edges as columns, in the first coordinates."""
    cuts: list[Ray | int] = []
    pending = [(cone, edges, 0)]
    while pending:
        cone, edges, depth = pending.pop()
        size = len(cone.target) + sum(len(poly) for poly, _ in cone.conditions)
        if cone.is_proved():
            cuts.append(0)
            continue
        cost = 0.4 + size * (4 + int(cone.target.total_degree())) / 500
        attempt.spend(cost)
        work -= cost
        ray = _at_known_zero(edges, zeros) or _choose(cone, edges, depth)
        if ray is None or work < 0 or depth > _DEEPEST:
            return None
        cuts.append(ray)
        parts = []
        for k, part in zip(np.flatnonzero(ray), cone.split(ray), strict=True):
            moved = edges.copy()
            moved[:, k] = edges @ np.array(ray, dtype=float)
            parts.append((part, moved, depth + 1))
        pending += reversed(parts)
    return cuts


def _at_known_zero(edges: Floats, zeros: list[Floats]) -> Ray | None:
    """A zero can only be settled as an edge of the cones around it."""
    for zero in zeros:
        inside = np.linalg.lstsq(edges, np.nan_to_num(zero))[0]
        if inside.max() > 0 and (inside := inside / inside.max()).min() > -1e-9:
            shares = [Fraction(share).limit_denominator(500) for share in inside]
            if sum(map(bool, shares)) > 1 and np.allclose(np.array(shares, float), inside, 0, 1e-9):
                scale = math.lcm(*(share.denominator for share in shares))
                return [int(share * scale) for share in shares]
    return None


def _choose(cone: Cone, edges: Floats, depth: int) -> Ray | None:
    """Where to cut next; None if the goal fails at an edge."""
    monomials = np.array(cone.target.monoms(), dtype=int)
    negative = np.array([c < 0 for c in cone.target.coeffs()])
    n, top = len(edges), monomials[0].sum()
    corners = monomials.max(axis=1) == top
    if ((negative & corners).any() and not cone.conditions) or n == 1:
        return None
    if not negative.any():
        return None
    if depth == 0:
        return [1] * n
    for j, k in combinations(range(n), 2):
        along = monomials[:, j] + monomials[:, k] == top
        if (negative & along).any() and (ray := _zero_between(cone.target, j, k)):
            return ray
    # Near an edge where the target is 0, only its lowest-order terms matter. If one of those is
    # negative, cutting next to that edge cannot help: the other edges must come closer together.
    movable, active = np.ones(n, dtype=bool), np.ones(len(monomials), dtype=bool)
    for k in np.argsort(-monomials.max(axis=0), kind="stable"):
        lowest = active & (monomials[:, k] == monomials[active, k].max())
        if movable.sum() > 2 and (negative & lowest).any() and not (corners & lowest).any():
            movable[k], active = False, lowest
    blamed = monomials[negative & active] > 0
    sizes = edges.sum(axis=0)
    lengths = {
        (j, k): round(float(np.abs(edges[:, j] / sizes[j] - edges[:, k] / sizes[k]).sum()), 12)
        * (1 if (blamed[:, j] & blamed[:, k]).any() else 0.2)
        for j, k in combinations(np.flatnonzero(movable), 2)
    }
    j, k = max(lengths, key=lambda pair: lengths[pair])
    ray = [0] * n
    ray[j], ray[k] = (max(1, round(sizes[a] / sizes[b] / 1.5)) for a, b in ((k, j), (j, k)))
    return ray


def _zero_between(target: Poly, j: int, k: int) -> Ray | None:
    n = target.context().nvars()
    values = [0] * (int(target.total_degree()) + 1)
    for monomial, c in target.subs({i: 0 for i in range(n) if i not in (j, k)}).terms():
        values[monomial[j]] = c
    poly = fmpq_poly(values)
    for root, _ in poly.gcd(poly.derivative()).roots():
        if root > 0:
            return [int(root.p) if i == j else int(root.q) if i == k else 0 for i in range(n)]
    return None
