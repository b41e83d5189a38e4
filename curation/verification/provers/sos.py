"""Sums of squares from `triples`, if it is installed. This is the only module that imports it.

Its answer is rewritten as steps of our own, so it counts only if the checker accepts it.
"""

from __future__ import annotations

import warnings
from functools import cache, partial
from typing import Any

import sympy as sp

from curation.statement.expr import ONE, ZERO, Expr, free_variables, product, substitute, total
from curation.verification.checker import facts
from curation.verification.checker.errors import require
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.symbolic import from_sympy
from curation.verification.provers.attempt import Attempt, any_prover
from curation.verification.provers.child import in_child
from curation.verification.provers.decomposition import in_interior
from curation.verification.provers.inspection import core, equations
from curation.verification.provers.signs import evident

_CPU_SECONDS = 0.6


@cache
def _library() -> Any:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            import triples
    except ImportError:
        return None
    return triples


def sum_of_squares(goal: Goal, attempt: Attempt) -> Step | None:
    target = core(goal)
    atoms = any(k in goal.algebra.atoms for k in facts.used(target))
    if goal.strict or atoms or len(target) > 600 or _library() is None:
        return None
    attempt.spend(attempt.work / 3 + 300)
    found = in_child(lambda: _decompose(goal, target), _CPU_SECONDS * attempt.reach)
    if found is None:
        return None
    top, bottom = found

    def identity(goal: Goal, attempt: Attempt) -> Step | None:
        return attempt.step(goal, "parts", evident, parts=[top])

    def multiply(goal: Goal, attempt: Attempt, dense: bool = False) -> Step | None:
        return attempt.step(goal, "multiply", [any_prover, identity], by=bottom, dense=dense)

    def cleared(goal: Goal, attempt: Attempt) -> Step | None:
        dense = not equations(goal) and free_variables(bottom)
        proof = in_interior(goal, attempt, partial(multiply, dense=True)) if dense else None
        return proof or multiply(goal, attempt)

    return attempt.step(goal, "clear", cleared)


def _decompose(goal: Goal, target: facts.Poly) -> tuple[Expr, Expr] | None:
    algebra = goal.algebra
    symbols = [sp.Symbol(f"x{k}") for k in range(len(algebra.names))]
    meanings = {str(symbols[k]): algebra.generator(k) for k, n in enumerate(algebra.names) if n}

    def convert(poly: facts.Poly) -> Any:
        terms = {tuple(map(int, m)): sp.Rational(int(c.p), int(c.q)) for m, c in poly.terms()}
        return sp.Poly.from_dict(terms, *symbols).as_expr()

    at_least_zero: dict[Any, Any] = {}
    zero: dict[Any, Any] = {}
    for position, (poly, signs) in enumerate(algebra.facts.known.values()):
        if signs != facts.NONZERO and not any(k in algebra.atoms for k in facts.used(poly)):
            name = sp.Symbol(f"h{position}")
            signed = -poly if -1 in signs else poly
            (zero if signs == facts.NULL else at_least_zero)[convert(signed)] = name
            meanings[str(name)] = ZERO if signs == facts.NULL else algebra.expr(signed)
    solution = _library().sum_of_squares(convert(target), at_least_zero, zero)
    if solution is None:
        return None
    value = solution.solution.doit().subs(dict.fromkeys(zero.values(), 0))
    top, bottom = _as_fraction(value)
    return substitute(top, meanings), substitute(bottom, meanings)


def _as_fraction(value: Any) -> tuple[Expr, Expr]:
    """One numerator and one denominator, with no square multiplied out."""
    if value.is_Add or value.is_Mul:
        parts = [_as_fraction(arg) for arg in value.args]
        if value.is_Mul:
            return product(t for t, _ in parts), product(b for _, b in parts if b != ONE)
        bottoms = list(dict.fromkeys(b for _, b in parts if b != ONE))
        tops = (product([t, *(other for other in bottoms if other != b)]) for t, b in parts)
        return total(tops), product(bottoms)
    if value.is_Pow and value.exp.is_Integer:
        top, bottom = _as_fraction(value.base)[:: 1 if value.exp > 0 else -1]
        power = abs(int(value.exp))
        return top**power, ONE if bottom == ONE else bottom**power
    require(value.is_Symbol or value.is_number, "triples used a function that we cannot check")
    return from_sympy(value), ONE
