"""Complete a point on an equation that has no chart, by solving it for one last variable."""

from __future__ import annotations

import math

import sympy as sp
from flint import arb, ctx, fmpz_poly

from curation.records.verdicts import Point
from curation.statement.expr import Expr, free_variables, walk
from curation.verification.checker.algebra import exponent_of
from curation.verification.checker.errors import Rejected
from curation.verification.checker.exact import Valuation
from curation.verification.checker.shape import is_algebraic
from curation.verification.checker.symbolic import to_sympy
from curation.verification.search.constants import root_near

_HIGHEST_DEGREE = 16


def root_index(equation: Expr, name: str) -> int:
    """k such that the roots taken of this variable are rational wherever it is a k-th power."""
    roots = (n for n in walk(equation) if n.op in ("root", "pow") and n.args[0].name == name)
    return math.lcm(*((exponent_of(node) or 1).denominator for node in roots))


def solved_for(equation: Expr, name: str, others: Point, near: float) -> Expr | None:
    """The solution next to `near`, if the other values leave a polynomial over the rationals."""
    index, t = root_index(equation, name), sp.Symbol("t", positive=True)
    if name not in free_variables(equation) or not is_algebraic(equation):
        return None
    try:
        values = Valuation(others).values | {name: t**index}
        value = to_sympy(equation, values, lambda _: 1)
        if not all(power.exp.is_Integer for power in value.atoms(sp.Pow)):
            return None
        poly = sp.Poly(sp.numer(sp.together(value)), t, domain="QQ").clear_denoms()[1]
    except (Rejected, sp.PolynomialError, sp.polys.CoercionFailed):
        return None
    if not 0 < poly.degree() <= _HIGHEST_DEGREE:
        return None
    with ctx.workprec(256):
        x = arb(math.copysign(abs(near) ** (1 / index), near))
        factors = [f for f, _ in fmpz_poly([int(c) for c in poly.all_coeffs()[::-1]]).factor()[1]]
        root = root_near(min(factors, key=lambda f: abs(f(x) / f.derivative()(x)).mid()), x)
    return root**index if root and index > 1 else root
