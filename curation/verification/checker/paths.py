"""Paths: points that move as a parameter falls to 0 from above."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

import sympy as sp
from flint import arb, ctx

from curation.records.verdicts import PATH_PARAMETER
from curation.statement.expr import Expr
from curation.verification.checker import exact
from curation.verification.checker.balls import ball, ball_sign
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.symbolic import from_sympy

_T = sp.Symbol(PATH_PARAMETER, positive=True)


class Path(exact.Valuation):
    """Signs and conditions are those that hold for all small enough values of the parameter."""

    def __init__(self, point: Mapping[str, Expr]) -> None:
        super().__init__(point, {PATH_PARAMETER: _T}, _eventual_sign)

    def tends_to_zero(self, expr: Expr) -> bool:
        coefficient, order = _leading_term(self.value(expr))
        return coefficient == 0 or exact.sign(order) > 0


def _eventual_sign(value: sp.Expr) -> int:
    return exact.sign(_leading_term(value)[0])


@lru_cache(maxsize=1024)
def _leading_term(value: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """(c, k) such that value / (c t^k) tends to 1; c is 0 only if the value is identically 0."""
    if not value.has(_T):
        return (value if exact.sign(value) else sp.S.Zero), sp.S.Zero
    if value.is_rational_function(_T):
        return _of_quotient(value)
    with ctx.workprec(16384):
        tiny = arb(2) ** -240
        nearby = ball(from_sympy(value), {PATH_PARAMETER: tiny})
        if not ball_sign(nearby):
            require(sp.expand(sp.numer(sp.together(value))) == 0, "cannot settle a path's sign")
            return sp.S.Zero, sp.S.Zero
        try:
            coefficient, order = value.leadterm(_T)
        except (ValueError, NotImplementedError, sp.PoleError) as error:
            raise Rejected("cannot expand a formula along the path") from error
        require(not coefficient.has(_T) and order.is_number, "the path has no leading power")
        # SymPy's series are large code to trust, so its answer must also fit a tiny value.
        expected = ball(from_sympy(coefficient)) * tiny ** ball(from_sympy(order))
        require(abs(nearby / expected - 1) < arb(2) ** -10, "a leading term does not fit")
    return coefficient, order


def _of_quotient(value: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    lowest = []
    for part in sp.together(value).as_numer_denom():
        terms = ((c, k) for (k,), c in reversed(sp.Poly(part, _T).terms()) if exact.sign(c))
        lowest.append(next(terms, (sp.S.Zero, 0)))
    (top, up), (bottom, down) = lowest
    return top / bottom, sp.Integer(up - down)
