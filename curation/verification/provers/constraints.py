"""Remove side conditions, by normalising them away or by parametrising them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from curation.statement.expr import Expr, free_variables, number, substitute, total, var
from curation.verification.checker import facts
from curation.verification.checker.facts import Poly
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.rules.continuity import is_linear
from curation.verification.checker.shape import degree
from curation.verification.provers.attempt import Attempt, Prover, any_prover
from curation.verification.provers.inspection import (
    core,
    dimension,
    equations,
    moving_atoms,
    side_conditions,
)
from curation.verification.search.domain import terms_of


def replacing(
    goal: Goal, attempt: Attempt, old: str, value: Expr, then: Prover | None = None
) -> Step | None:
    """Make `value` a new variable, in place of `old`."""
    new = attempt.fresh_name()
    for hint in attempt.hints:
        if free_variables(value) <= hint.keys():
            hint[new] = substitute(value, hint)

    def solve(defined: Goal, attempt: Attempt) -> Step | None:
        return attempt.step(defined, "solve", then, equation=var(new) - value, variable=old)

    return attempt.step(goal, "define", solve, name=new, value=value)


def bystanders(goal: Goal, attempt: Attempt) -> Step | None:
    """Get rid of variables that have one value, or that nothing ties to the target."""
    for poly in equations(goal):
        k, *others = facts.used(poly)
        if not others and poly.total_degree() == 1 and k not in goal.algebra.atoms:
            equation, name = goal.algebra.expr(poly), goal.algebra.names[k]
            return attempt.commit(goal, "solve", equation=equation, variable=name)
    tied, letters = free_variables(goal.target), [free_variables(h) for h in goal.hypotheses]
    for _ in goal.variables:
        tied = tied.union(*(names for names in letters if names & tied))
    if not tied or tied == goal.variables:
        return None
    return attempt.commit(goal, "keep", positions=[k for k, n in enumerate(letters) if n <= tied])


def roots_of_variables(goal: Goal, attempt: Attempt) -> Step | None:
    algebra = goal.algebra
    indices: dict[str, int] = {}
    polys = [core(goal), *(poly for poly, _ in algebra.facts.known.values() if len(poly) > 1)]
    atoms = {k for poly in polys for k in moving_atoms(goal, poly)}
    for atom in (algebra.atoms[k] for k in sorted(atoms)):
        if atom.index and (base := atom.expr.args[0]).op == "var":
            indices[base.name] = math.lcm(indices.get(base.name, 1), atom.index)
    for name, index in indices.items():
        if -1 not in algebra.sign(var(name)):
            new = attempt.fresh_name()
            for hint in attempt.hints:
                if name in hint:
                    hint[new] = hint[name] ** number(Fraction(1, index))
            return attempt.commit(goal, "unroot", variable=name, name=new, index=index)
    return None


def slack_variables(goal: Goal, attempt: Attempt) -> Step | None:
    """Take a side condition's slack as a variable. For a triangle, this is Ravi's substitution."""
    algebra = goal.algebra
    for slack, name, rest, lead in _linear_in_a_variable(goal, attempt):
        # The old variable's own bound comes for free if it is the slack plus something.
        free = algebra.poly_sign(lead) == facts.POSITIVE and 1 not in algebra.poly_sign(rest)
        if free and (is_linear(algebra, slack) or not equations(goal)):
            return replacing(goal, attempt, name, algebra.expr(slack))
    for slack, name, _, _ in _linear_in_a_variable(goal, attempt):
        cone = is_linear(algebra, slack) and degree(algebra.expr(slack)) is not None
        if cone and not attempt.is_new(name) and len(side_conditions(goal)) > 1:
            return replacing(goal, attempt, name, algebra.expr(slack))
    return None


def shares(goal: Goal, attempt: Attempt) -> Step | None:
    """Where 0 <= x <= u for some formula u in the other variables, take x / u as a variable."""
    algebra = goal.algebra
    if equations(goal) or (dimension(goal) <= 2 and not goal.strict):
        return None
    for _, name, rest, lead in _linear_in_a_variable(goal, attempt):
        room, x = algebra.expr(rest) / algebra.expr(-lead), var(name)
        if (
            algebra.facts.ranges[algebra.index(name)].low == 0
            and algebra.poly_sign(lead) == facts.NEGATIVE
        ):

            def replace(
                goal: Goal, attempt: Attempt, x: Expr = x, room: Expr = room
            ) -> Step | None:
                return replacing(goal, attempt, x.name, x / room)

            if algebra.sign(room) == facts.POSITIVE:
                return replace(goal, attempt)
            return attempt.step(
                goal, "cases", [replace, any_prover], on=room, relations=[">", "<="]
            )
    return None


def _linear_in_a_variable(goal: Goal, attempt: Attempt) -> Iterator[tuple[Poly, str, Poly, Poly]]:
    """Each side condition as slack = rest + lead x >= 0, with the name of x."""
    algebra = goal.algebra
    for poly, signs in side_conditions(goal) if attempt.within("define") < 6 else ():
        slack = poly if 1 in signs else -poly
        for k in facts.used(slack) if not moving_atoms(goal, slack) else ():
            layers = facts.coefficients(slack, k)
            if (
                k not in algebra.atoms
                and len(layers) == 2
                and 0 not in algebra.poly_sign(layers[1])
            ):
                yield slack, algebra.names[k], layers[0], layers[1]


def _units(goal: Goal, poly: Poly) -> Iterator[tuple[Expr, Fraction]]:
    """Where poly = 0 says that a homogeneous formula is 1: that formula, and its degree."""
    by_degree: dict[Fraction | None, list[Expr]] = {}
    for term in terms_of(goal.algebra.expr(poly)):
        by_degree.setdefault(degree(term), []).append(term)
    if len(by_degree) == 2 and None not in by_degree:
        low, high = sorted(d for d in by_degree if d is not None)
        yield total(by_degree[high]) / -total(by_degree[low]), high - low


def homogenise(goal: Goal, attempt: Attempt) -> Step | None:
    if attempt.within("homogenise") or len(goal.variables) < 3:
        return None
    for poly in equations(goal)[:1]:
        for unit, power in _units(goal, poly):
            whole = unit**power.denominator if power.denominator > 1 else unit
            return attempt.step(goal, "homogenise", unit=whole, index=power.numerator)
    return None


def worst_scale(goal: Goal, attempt: Attempt) -> Step | None:
    """Under a condition such as abc >= 1, compare with the goal's homogeneous form."""
    if equations(goal) or not attempt.at_start:
        return None
    terms = [(term, degree(term)) for term in terms_of(goal.target)]
    degrees = {d for _, d in terms}
    for poly, _ in side_conditions(goal) if None not in degrees and len(degrees) > 1 else ():
        for unit, power in _units(goal, poly):
            for kept in sorted(d for d in degrees if d is not None):
                level = total(
                    term if d == kept else term * unit ** number((kept - (d or 0)) / power)
                    for term, d in terms
                )
                wanted = (goal.showing(goal.target - level, False), goal.showing(level, False))
                if all(map(attempt.is_plausible, wanted)):
                    order = [_without_scaled_conditions, any_prover]
                    return attempt.step(goal, "parts", order, parts=[level])
    return None


def _without_scaled_conditions(goal: Goal, attempt: Attempt) -> Step | None:
    positions = [k for k, h in enumerate(goal.hypotheses) if degree(h) is not None]
    return attempt.step(goal, "keep", positions=positions)


def solve_equation(goal: Goal, attempt: Attempt) -> Step | None:
    algebra, options = goal.algebra, []
    monomials = core(goal).monoms() if equations(goal) else []
    for position, poly in enumerate(equations(goal)):
        trapped = [free_variables(algebra.atoms[k].expr) for k in moving_atoms(goal, poly)]
        for k in facts.used(poly):
            if k not in algebra.atoms and not any(algebra.names[k] in names for names in trapped):
                *lower, lead = facts.coefficients(poly, k)
                if len(lower) <= 2 or all(layer.is_zero() for layer in lower[1:]):
                    unsure = 0 in algebra.poly_sign(lead)
                    bounded = algebra.facts.ranges[k] != facts.Range()
                    # A pure power leaves no radical behind if the target has only that power.
                    pure = all(layer.is_zero() for layer in lower[1:])
                    clean = pure and all(m[k] % len(lower) == 0 for m in monomials)
                    rank = (not clean, unsure, len(lower), position, bounded, len(lead), -k)
                    options.append((rank, poly, lead, algebra.names[k]))
    if not options:
        return None
    (_, unsure, *_), poly, lead, name = min(options, key=lambda option: option[0])

    def solve(goal: Goal, attempt: Attempt) -> Step | None:
        return attempt.step(goal, "solve", equation=algebra.expr(poly), variable=name)

    if not unsure:
        return solve(goal, attempt)
    if algebra.poly_sign(lead) == facts.NULL:
        return None
    order = [solve, any_prover]
    return attempt.step(goal, "cases", order, on=algebra.expr(lead), relations=["!=", "="])
