"""The uvw reduction: a symmetric inequality in three variables is decided on two thin sets."""

from __future__ import annotations

from flint import fmpq_mpoly_ctx

from curation.statement.expr import ZERO, compare, free_variables, var
from curation.verification.checker import facts
from curation.verification.checker.algebra import Algebra
from curation.verification.checker.errors import require
from curation.verification.checker.facts import Poly
from curation.verification.checker.goal import Goal, Step


def uvw(goal: Goal, step: Step) -> list[Goal]:
    """Of a+b+c, ab+bc+ca and abc (1, 2 and 3), hold all still but the `free` ones.

    Three distinct, non-zero roots of a cubic survive any small change of its coefficients. So
    along a line of coefficients, the ends are where two of the `variables` are equal, or one is
    0, and a concave target is least there. The line is one free coefficient's, or else that of
    an equation that is linear in the last two. Other conditions that would move are forgotten.
    """
    algebra, names, free = goal.algebra, step["variables"], list(step["free"])
    require(len(set(names)) == len(names) == 3, "it needs three variables")
    require(free in ([1], [2], [3], [2, 3]), "these cannot be free")
    a, b, c = map(var, names)
    positive, nonnegative = (
        all(algebra.shows(compare(x, relation, 0)) for x in (a, b, c)) for relation in (">", ">=")
    )
    require(positive or free == [3] or (nonnegative and 2 in free), "the line may be endless")

    core = algebra.core(goal.target, goal.strict)
    layers = _layers(algebra, core, names, free)
    require(0 < len(layers) <= 4 - len(free), "the target is not symmetric, or of too high degree")
    kept, lines = [], len(free) - 1
    for poly, signs in list(algebra.facts.known.values()):
        size = len(_layers(algebra, poly, names, free))
        if size == 1 or (size == 2 and signs == facts.NULL and lines):
            kept.append(algebra.condition(poly, signs))
            lines -= size - 1
    # The product stays positive unless it moves.
    open_orthant = positive and 3 not in free
    if nonnegative:
        kept += [compare(x, ">" if open_orthant else ">=", 0) for x in (a, b, c)]
    reduced = Goal(tuple(kept), algebra.expr(core), goal.strict)
    goals = [goal.showing(algebra.expr(-lead), False) for lead in layers[2:]]
    goals.append(reduced.substituted({c.name: b}))
    if nonnegative and not open_orthant:
        goals.append(reduced.substituted({c.name: ZERO}))
    return goals


def _layers(algebra: Algebra, poly: Poly, names: list[str], free: list[int]) -> list[Poly]:
    """Its coefficients by degree in the free functions; none if it is not symmetric."""
    atoms = (algebra.atoms[k].expr for k in facts.used(poly) if k in algebra.atoms)
    if any(free_variables(atom) & set(names) for atom in atoms):
        return []
    positions = [algebra.index(name) for name in names]
    old = algebra.ring.gens()
    a, b, c, p, q, r, *others = fmpq_mpoly_ctx.get(("s", 6 + len(old)), "lex").gens()
    moved = dict(zip(positions, (a, b, c), strict=True))
    poly = poly.compose(*(moved.get(k, other) for k, other in enumerate(others)))
    poly %= a + b + c - p
    poly %= b * b + b * c + c * c - p * (b + c) + q
    poly %= c**3 - p * c * c + q * c - r
    if any(degree > 0 for degree in poly.degrees()[:3]):
        return []
    x, y, z = (old[k] for k in positions)
    back = (x, y, z, x + y + z, x * y + y * z + z * x, x * y * z, *old)
    if len(free) == 2:  # count powers of both, by way of the unused first generator
        poly = poly.compose(a, b, c, p, a * q, a * r, *others)
    layers = facts.coefficients(poly, 0 if len(free) == 2 else 2 + free[0])
    return [layer.compose(*back) for layer in layers]
