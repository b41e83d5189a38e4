"""Rules that cut the domain where a sign can change, and test one exact point of each piece."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations

from flint import arb, ctx, fmpq, fmpq_poly

from curation.statement.expr import Expr, call, number
from curation.verification.checker import facts, roots
from curation.verification.checker.algebra import Algebra, existence_conditions
from curation.verification.checker.balls import as_fraction, ball, ball_sign
from curation.verification.checker.errors import Undefined, require
from curation.verification.checker.exact import ALLOWED_SIGNS, Valuation
from curation.verification.checker.facts import Poly
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.rules.continuity import require_open
from curation.verification.checker.shape import is_algebraic


def sturm(goal: Goal, step: Step) -> list[Goal]:
    """A polynomial in one variable has no root inside the variable's range, and is positive."""
    known = goal.algebra.facts
    core = goal.algebra.core(goal.target, goal.strict)
    require(len(facts.used(core)) == 1, "the target is not a polynomial in one variable")
    (k,) = facts.used(core)
    poly, low, high = univariate(core, k), known.ranges[k].low, known.ranges[k].high
    inside = roots.separating_points([], low, high)
    require(inside and not roots.sturm_count(poly, low, high), "it has a root in the range")
    require(poly(inside[0]) > 0, "it is negative")
    for end in (low, high):
        require(not goal.strict or end is None or not known.reaches(k, end) or poly(end), "it is 0")
    return []


def line(goal: Goal, step: Step) -> list[Goal]:
    """In one variable: test every point where a sign can change, and one between each two."""
    require(len(goal.variables) == 1, "there must be one variable")
    (name,) = goal.variables
    k = goal.algebra.index(name)
    polys = [univariate(poly, k) for poly in boundaries(goal, step["degree"])]
    values = [number(as_fraction(x)) for x in roots.separating_points(polys, None, None)]
    values += [root for poly in polys for root in real_roots(poly, facts.Range())]
    for value in values:
        require_holds_at(goal, {name: value})
    return []


def cells(goal: Goal, step: Step) -> list[Goal]:
    """Test each open cell of a cylindrical decomposition, with the variables in this `order`.

    Where leading coefficients, discriminants and resultants keep clear of 0, the roots in the
    last variable move continuously and never meet. So each cell of the variables before it needs
    only one line of samples. `degree` caps the work, and has no part in the argument.
    """
    _check_cells(goal.hypotheses, goal.target, goal.strict, tuple(step["order"]), step["degree"])
    return []


@lru_cache(maxsize=64)  # the prover's trial and the replay that follows it are the same work
def _check_cells(
    hypotheses: tuple[Expr, ...], target: Expr, strict: bool, names: tuple[str, ...], most: int
) -> None:
    goal = Goal(hypotheses, target, strict)
    require_open(goal)
    require(sorted(names) == sorted(goal.variables), "the order must list each variable once")
    order = [goal.algebra.index(name) for name in names]
    for point in samples(goal, order, most, len(order)):
        require_holds_at(
            goal, {goal.algebra.names[k]: number(as_fraction(x)) for k, x in point.items()}
        )


def samples(goal: Goal, order: list[int], most: int, depth: int) -> Iterator[dict[int, fmpq]]:
    """A point of each open cell in the first `depth` variables."""
    algebra, levels, polys = goal.algebra, [], boundaries(goal, most)
    for k in reversed(order):
        here = [poly for poly in polys if poly.degrees()[k] and may_vanish(algebra, poly)]
        polys = [poly for poly in polys if not poly.degrees()[k]]
        levels.append(here)
        if k != order[0]:
            bounds = algebra.facts.ranges[k]
            ends = [algebra.ring.gen(k) - e for e in (bounds.low, bounds.high) if e is not None]
            polys = irreducible([*polys, *_project(irreducible(here + ends), k, most)])

    def lift(point: dict[int, fmpq]) -> Iterator[dict[int, fmpq]]:
        if len(point) == depth:
            yield point
            return
        k = order[len(point)]
        fibre = [univariate(poly.subs(point), k) for poly in levels[-1 - len(point)]]
        bounds = algebra.facts.ranges[k]
        for x in roots.separating_points(fibre, bounds.low, bounds.high):
            yield from lift({**point, k: x})

    return lift({})


def real_roots(poly: fmpq_poly, within: facts.Range) -> Iterator[Expr]:
    """Those strictly inside the range."""
    for factor, _ in poly.numer().factor()[1]:
        below = (
            0
            if within.low is None
            else len(roots.separating_points([fmpq_poly(factor)], None, within.low)) - 1
        )
        below += within.low is not None and factor(within.low) == 0
        inside = len(roots.separating_points([fmpq_poly(factor)], within.low, within.high)) - 1
        for index in range(below, below + inside):
            yield call("algebraic", index, *map(int, factor.coeffs()))


def may_vanish(algebra: Algebra, poly: Poly) -> bool:
    """Strictly inside the box of the ranges, where one-signed coefficients keep it from 0."""
    moved = algebra.facts.to_orthant(poly)
    bounded = all(algebra.facts.ranges[k] != facts.Range() for k in facts.used(poly))
    return not bounded or moved is None or len({c > 0 for c in moved.coeffs()}) != 1


def _project(polys: list[Poly], k: int, most: int) -> Iterator[Poly]:
    def size(a: Poly, b: Poly) -> int:
        others = [j for j in {*facts.used(a), *facts.used(b)} if j != k]
        da, db = a.degrees(), b.degrees()
        work = 1
        for j in others:
            work *= int(min(da[k] * db[j] + da[j] * db[k], a.total_degree() * b.total_degree())) + 1
        return work

    pairs = list(combinations(polys, 2))
    own = [(poly, poly.derivative(k)) for poly in polys if poly.degrees()[k] > 1]
    require(sum(size(a, b) for a, b in pairs + own) <= most, "the degree is too high")
    yield from (facts.coefficients(poly, k)[-1] for poly in polys)
    yield from (a.resultant(b, k) for a, b in pairs + own)


def boundaries(goal: Goal, most: int) -> list[Poly]:
    """Polynomials in the variables alone, off whose zeros no sign that matters can change."""
    algebra = goal.algebra
    require(all(h.op in ALLOWED_SIGNS for h in goal.hypotheses), "a hypothesis has branches")
    formulas = [goal.target, *(h.args[0] - h.args[1] for h in goal.hypotheses)]
    require(all(map(is_algebraic, formulas)), "a formula is not algebraic")
    formulas += [c.args[0] for formula in formulas for c in existence_conditions(formula)]
    ratios = [algebra.ratio(formula) for formula in formulas]
    polys = [part for ratio in ratios for part in (ratio.top, ratio.bottom)]
    # Those normal forms lean on the known facts, so these are boundaries too.
    polys += [poly for poly, _ in algebra.facts.known.values()]
    polys += [atom.radicand for atom in algebra.atoms.values()]
    return norms(algebra, [poly for poly in polys if not poly.is_zero()], most)


def norms(algebra: Algebra, polys: list[Poly], most: int) -> list[Poly]:
    """Irreducible polynomials without radicals, of which one is 0 wherever one of `polys` is."""
    polys = irreducible(polys)
    for k in sorted(algebra.atoms):
        atom = algebra.atoms[k]
        relation = algebra.ring.gen(k) ** atom.index - atom.radicand
        freed = []
        for poly in polys:
            if poly.degrees()[k]:
                require(len(poly) ** 0.5 * atom.index <= most**0.5 * 3, "the degree is too high")
                poly = algebra.reduce(poly.resultant(relation, k))
            freed.append(poly)
        polys = irreducible(freed)
    require(all(poly.total_degree() <= most for poly in polys), "the degree is too high")
    return polys


def irreducible(polys: Iterable[Poly]) -> list[Poly]:
    found: dict[str, Poly] = {}
    for poly in polys:
        require(not poly.is_zero(), "a boundary vanishes identically")
        found |= {str(f): f for f, _ in poly.factor()[1]}
    return list(found.values())


def univariate(poly: Poly, k: int) -> fmpq_poly:
    values = [0] * (int(poly.degrees()[k]) + 1)
    for monomial, coefficient in poly.terms():
        values[monomial[k]] = coefficient
    return fmpq_poly(values)


def require_holds_at(goal: Goal, point: dict[str, Expr]) -> None:
    with ctx.workprec(512):
        values: dict[str, arb] = {name: ball(value) for name, value in point.items()}
        if ball(goal.target, values) > 0:
            return
        for h in goal.hypotheses:
            side = ball_sign(ball(h.args[0] - h.args[1], values))
            if side is not None and side not in ALLOWED_SIGNS[h.op]:
                return
    at = Valuation(point)
    try:
        fine = not all(map(at.holds, goal.hypotheses)) or at.sign(goal.target) >= int(goal.strict)
    except Undefined:
        return
    require(fine, "the target is negative at a sample point")
