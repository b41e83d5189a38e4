"""What provers want to know about a goal."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import product as combinations_of

from curation.statement.expr import Expr, free_variables, product, total, walk
from curation.verification.checker import facts
from curation.verification.checker.algebra import exponent_of
from curation.verification.checker.exact import Signs
from curation.verification.checker.facts import Poly
from curation.verification.checker.goal import Goal
from curation.verification.checker.shape import degree
from curation.verification.search.domain import terms_of


def core(goal: Goal) -> Poly:
    return goal.algebra.core(goal.target, goal.strict)


def moving_atoms(goal: Goal, poly: Poly) -> list[int]:
    """The radicals and other atoms of a polynomial that are not plain numbers."""
    atoms = goal.algebra.atoms
    return [k for k in facts.used(poly) if k in atoms and free_variables(atoms[k].expr)]


def equations(goal: Goal) -> list[Poly]:
    found = [poly for poly, signs in goal.algebra.facts.known.values() if signs == facts.NULL]
    return sorted(found, key=lambda poly: (poly.total_degree(), len(poly)))


def side_conditions(goal: Goal) -> list[tuple[Poly, Signs]]:
    """The inequalities that are more than bounds on a variable, simplest first."""
    found = [
        (poly, signs)
        for poly, signs in goal.algebra.facts.beyond_ranges()
        if signs not in (facts.NULL, facts.NONZERO)
        and not goal.algebra.facts.by_coefficients(poly) <= signs | facts.NULL
        and free_variables(goal.algebra.expr(poly, True))
    ]
    return sorted(found, key=lambda fact: (fact[0].total_degree(), len(fact[0])))


def is_homogeneous(goal: Goal) -> bool:
    return all(degree(formula) is not None for formula in (goal.target, *goal.hypotheses))


def dimension(goal: Goal) -> int:
    return len(goal.variables) - len(equations(goal)) - is_homogeneous(goal)


def has_radical(expr: Expr) -> bool:
    powers = (node for node in walk(expr) if node.op in ("root", "pow"))
    return any((exponent_of(p) or 0).denominator > 1 and free_variables(p) for p in powers)


def summands(expr: Expr) -> list[Expr]:
    """The terms, after multiplying out any sums that hold radicals."""
    found: list[Expr] = []
    for term in terms_of(expr):
        body = term.args[0] if term.op == "neg" else term
        parts = [body]
        if body.op == "mul":
            factors = [summands(arg) if has_radical(arg) else [arg] for arg in body.args]
            if math.prod(map(len, factors)) <= 6:
                parts = [product(choice) for choice in combinations_of(*factors)]
        elif body.op == "div" and has_radical(body.args[0]):
            parts = [part / body.args[1] for part in summands(body.args[0])]
        found += [-part for part in parts] if term.op == "neg" else parts
    return found


def radical_groups(goal: Goal, terms: Iterable[Expr]) -> list[tuple[Expr, int]]:
    """Terms with the same radicals added up, each with the power that makes it rational (or 0)."""
    algebra = goal.algebra
    groups: dict[object, list[Expr]] = {}
    for term in terms:
        ratio = algebra.ratio(term)
        atoms = moving_atoms(goal, ratio.top * ratio.bottom)
        tops, bottoms = (
            {tuple(m[k] for k in atoms) for m in poly.monoms()}
            for poly in (ratio.top, ratio.bottom)
        )
        indices = [algebra.atoms[k].index for k in atoms]
        key: object = (0, len(groups))
        if len(tops) == len(bottoms) == 1 and all(indices):
            rows = zip(atoms, tops.pop(), bottoms.pop(), indices, strict=True)
            powers = [(k, int(up - down) % index, index) for k, up, down, index in rows]
            exponent = math.lcm(*(index // math.gcd(e, index) for _, e, index in powers))
            key = (exponent, tuple(power for power in powers if power[1]))
        groups.setdefault(key, []).append(term)
    return [(total(group), key[0]) for key, group in groups.items() if isinstance(key, tuple)]
