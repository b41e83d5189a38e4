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
    """Hold two of a+b+c, ab+bc+ca and abc still, and let the `free` one (1, 2 or 3) move.

    Three distinct, non-zero roots of a cubic survive any small change of one coefficient. So
    the free one is extreme only where two of the `variables` are equal, or one is 0. A target
    that is concave in it is least there. Conditions that would move with it are forgotten.
    """
    algebra, names, free = goal.algebra, step["variables"], int(step["free"])
    require(len(set(names)) == len(names) == 3 and 1 <= free <= 3, "it needs three variables")
    a, b, c = map(var, names)
    positive, nonnegative = (
        all(algebra.shows(compare(x, relation, 0)) for x in (a, b, c)) for relation in (">", ">=")
    )
    require(positive or free == 3 or (nonnegative and free == 2), "the free one may be unbounded")

    core = algebra.core(goal.target, goal.strict)
    layers = _layers(algebra, core, names, free)
    require(0 < len(layers) <= 3, "the target is not symmetric, or its degree is too high")
    kept = [
        algebra.condition(poly, signs)
        for poly, signs in list(algebra.facts.known.values())
        if len(_layers(algebra, poly, names, free)) == 1
    ]
    # The product stays positive unless it is the one that moves.
    open_orthant = positive and free != 3
    if nonnegative:
        kept += [compare(x, ">" if open_orthant else ">=", 0) for x in (a, b, c)]
    reduced = Goal(tuple(kept), algebra.expr(core), goal.strict)
    goals = [goal.showing(algebra.expr(-lead), False) for lead in layers[2:]]
    goals.append(reduced.substituted({c.name: b}))
    if nonnegative and not open_orthant:
        goals.append(reduced.substituted({c.name: ZERO}))
    return goals


def _layers(algebra: Algebra, poly: Poly, names: list[str], free: int) -> list[Poly]:
    """The coefficients of the powers of the free elementary function; none if not symmetric."""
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
    return [layer.compose(*back) for layer in facts.coefficients(poly, 2 + free)]
