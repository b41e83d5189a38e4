"""Difference substitution: cut the orthant into cones on which no coefficient is negative."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from flint import fmpq_mpoly_ctx

from curation.verification.checker import facts
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.exact import Signs
from curation.verification.checker.facts import Poly
from curation.verification.checker.goal import Goal, Step

_MOST_FACES = 1 << 7


@dataclass(frozen=True)
class Cone:
    """A homogeneous target, and conditions, in coordinates that are all >= 0."""

    target: Poly
    conditions: tuple[tuple[Poly, Signs], ...]
    strict: bool

    def split(self, ray: list[int]) -> list[Cone]:
        """Cut at a ray: each cone has it in place of one of the old edges that it lies between."""
        x = self.target.context().gens()
        whole = all(type(r) is int and r >= 0 for r in ray)
        require(whole and any(ray) and len(ray) == len(x), "the ray is not in the cone")
        return [
            self.moved([r * x[k] if j == k else x[j] + r * x[k] for j, r in enumerate(ray)])
            for k in range(len(x))
            if ray[k]
        ]

    def moved(self, images: list[Poly]) -> Cone:
        conditions = tuple((poly.compose(*images), signs) for poly, signs in self.conditions)
        return Cone(self.target.compose(*images), conditions, self.strict)

    def is_symmetric(self, size: int) -> bool:
        """In its first `size` coordinates."""
        x = list(self.target.context().gens())
        mine = {(str(poly), signs) for poly, signs in self.conditions}
        for j, k in pairwise(range(size)):
            other = self.moved([*x[:j], x[k], x[j], *x[k + 1 :]])
            if other.target != self.target or {(str(p), s) for p, s in other.conditions} != mine:
                return False
        return True

    def sorted(self, size: int) -> Cone:
        """The part where the first `size` coordinates fall."""
        x = list(self.target.context().gens())
        return self.moved([sum(x[k:size]) for k in range(size)] + x[size:])

    def is_proved(self) -> bool:
        """On each open face, the target's coefficients have the right sign or a condition fails."""
        if not self.strict and all(c > 0 for c in self.target.coeffs()):
            return True
        faces = range(1 << self.target.context().nvars())
        if (not self.conditions and not self.strict) or len(faces) > _MOST_FACES:
            return False
        wanted = facts.POSITIVE if self.strict else facts.NONNEGATIVE
        conditions = [(_supports(poly), signs) for poly, signs in self.conditions]
        target = _supports(self.target)
        return all(
            _sign_on(face, target) <= wanted
            or any(not _sign_on(face, supports) & signs for supports, signs in conditions)
            for face in reversed(faces)
        )


def _supports(poly: Poly) -> set[tuple[int, int]]:
    return {
        (sum(1 << k for k, e in enumerate(monomial) if e), 1 if c > 0 else -1)
        for monomial, c in poly.terms()
    }


def _sign_on(face: int, supports: set[tuple[int, int]]) -> Signs:
    signs = frozenset(sign for support, sign in supports if support & ~face == 0)
    return facts.ANY if len(signs) > 1 else signs or facts.NULL


def first_cone(goal: Goal, use_conditions: bool) -> tuple[Cone, list[int]]:
    """The goal on the orthant, and which generators its coordinates are.

    A last coordinate, which is positive, is added where one is needed to make all homogeneous.
    """
    known = goal.algebra.facts
    core = goal.algebra.core(goal.target, goal.strict)
    target = known.to_orthant(core)
    if target is None:
        raise Rejected("the variables do not range over an orthant")
    generators = facts.used(core)
    require(generators, "the target is constant")
    conditions: list[tuple[Poly, Signs]] = []
    if use_conditions or goal.strict:
        for k in generators:
            low, high = known.ranges[k].low, known.ranges[k].high
            closed = low is not None and high is not None and known.reaches(k, high)
            require(not closed, "an upper end lies at infinity in these coordinates")
        for poly, signs in known.known.values():
            if set(facts.used(poly)) <= set(generators):
                moved = known.to_orthant(poly)
                if moved is not None and not moved.is_constant():
                    conditions.append((moved, signs))

    polys = [target, *(poly for poly, _ in conditions)]
    extra = any(len({sum(m) for m in poly.monoms()}) > 1 for poly in polys)
    ring = fmpq_mpoly_ctx.get(("w", len(generators) + extra), "lex")

    def lifted(poly: Poly) -> Poly:
        top = poly.total_degree()
        return ring.from_dict(
            {(*(m[k] for k in generators), *[top - sum(m)] * extra): c for m, c in poly.terms()}
        )

    homogeneous = [(lifted(poly), signs) for poly, signs in conditions]
    if extra and (use_conditions or goal.strict):
        homogeneous.append((ring.gen(len(generators)), facts.POSITIVE))
    return Cone(lifted(target), tuple(homogeneous), goal.strict), generators


def cones(goal: Goal, step: Step) -> list[Goal]:
    """`cuts` lists, depth first, the ray at which each cone is cut, or 0 where it is settled."""
    cone, generators = first_cone(goal, bool(step["conditions"]))
    if step["sorted"]:
        require(cone.is_symmetric(len(generators)), "the goal is not symmetric")
        cone = cone.sorted(len(generators))
    pending = [cone]
    for cut in step["cuts"]:
        require(pending, "there are more cuts than cones")
        cone = pending.pop()
        if cut:
            pending += reversed(cone.split(cut))
        else:
            require(cone.is_proved(), "a cone still has a negative coefficient")
    require(not pending, "a cone is left over")
    return []
