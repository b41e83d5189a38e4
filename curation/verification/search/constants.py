"""Guess the exact number behind many digits."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import sympy as sp
from flint import arb, fmpz_mat, fmpz_poly

from curation.statement.expr import PI, Expr, call, number, sqrt, walk
from curation.verification.checker.balls import ball
from curation.verification.checker.errors import Rejected
from curation.verification.checker.exact import Valuation
from curation.verification.checker.symbolic import from_sympy

_E = Expr("e")
_TRANSCENDENTAL = (PI, _E, _E**-1, PI**2, PI**-1, call("ln", 2), call("ln", 3), _E**2, sqrt(_E))


def recognise(x: arb, bits: int) -> Expr | None:
    """A rational or algebraic number, or a simple one with π or e, that fits `bits` bits of x."""
    x = x.mid()
    if not x.is_finite():
        return None
    if abs(x) < arb(2) ** -bits:
        return number(0)
    for degree in (1, 2, 3, 4, 6, 8):
        if relation := _relation([x**k for k in range(degree + 1)], bits):
            factors = [f for f, _ in fmpz_poly(relation).factor()[1]]
            return root_near(min(factors, key=lambda f: abs(f(x)).mid()), x)
    for constant in _TRANSCENDENTAL:
        if (relation := _relation([x, arb(1), ball(constant)], bits)) and relation[0]:
            own, one, other = relation
            return tidy(-(constant * other + one) / own)
    return None


def recognise_angle(x: arb, bits: int) -> Expr | None:
    """An angle between -π and π with an algebraic cosine."""
    if (cosine := recognise(x.cos(), bits)) is None or not abs(x) < arb.pi():
        return None
    return tidy(call("arccos", cosine) * (1 if x > 0 else -1))


def _relation(values: Sequence[arb], bits: int) -> list[int] | None:
    """Small integers that combine the values to 0: too small for the fit to be chance."""
    scale = arb(2) ** bits / max(abs(value).mid() for value in values)
    rows = [
        [*(int(j == k) for j in range(len(values))), (value * scale).mid().floor().unique_fmpz()]
        for k, value in enumerate(values)
    ]
    shortest = [int(c) for c in fmpz_mat(rows).lll().tolist()[0]]
    size = max(map(int.bit_length, shortest))
    lost = max(0, -min(float(abs(v * scale).log()) / 0.693 - bits for v in values))
    return shortest[:-1] if size * len(values) < 0.6 * (bits - lost) else None


def root_near(poly: fmpz_poly, x: arb) -> Expr | None:
    coefficients = [int(c) for c in poly.coeffs()]
    if poly.degree() == 1:
        return number(Fraction(-coefficients[0], coefficients[1]))
    inner, stride = poly.deflation()
    if stride > 1 and (power := root_near(inner, x**stride)) and has_closed_form(power):
        size = call("root", call("abs", power), int(stride))
        return tidy(size if x > 0 else -size)
    roots = sorted((z.real for z, _ in poly.complex_roots() if z.imag.is_zero()), key=arb.mid)
    if not roots:
        return None
    index = min(range(len(roots)), key=lambda k: abs(roots[k] - x).mid())
    if poly.degree() == 2:
        c, b, a = coefficients
        root = sqrt(b * b - 4 * a * c)
        return tidy(((root if index == (a > 0) else -root) - b) / (2 * a))
    return _in_radicals(coefficients, x) or call("algebraic", index, *coefficients)


def _in_radicals(coefficients: list[int], x: arb) -> Expr | None:
    """A shifted pure root, or a sum of square roots or of powers of a cube root."""
    degree = len(coefficients) - 1
    bases = {3: [[call("root", k, 3), call("root", k * k, 3)] for k in (2, 3, 5, 6)]}
    bases[4] = [
        [sqrt(j), sqrt(k), sqrt(j * k)] for j, k in ((2, 3), (2, 5), (3, 5), (2, 7), (3, 7))
    ]
    for basis in bases.get(degree, []):
        if (relation := _relation([x, arb(1), *map(ball, basis)], 200)) and relation[0]:
            own, combined, *rest = relation
            terms = number(combined)
            for weight, root in zip(rest, basis, strict=True):
                terms += root * weight
            return tidy(-terms / own)
    shift = sp.Rational(-coefficients[-2], degree * coefficients[-1])
    centred = (
        sp.Poly(coefficients[::-1], sp.Symbol("x"), domain="QQ").shift(shift).clear_denoms()[1]
    )
    inner = fmpz_poly([int(c) for c in centred.all_coeffs()[::-1]])
    if shift and inner.deflation()[1] > 1:
        pure = root_near(inner, x - arb(shift.p) / shift.q)
        if pure and has_closed_form(pure):
            return tidy(pure + from_sympy(shift))
    return None


def has_closed_form(constant: Expr) -> bool:
    return all(node.op != "algebraic" for node in walk(constant))


def tidy(constant: Expr) -> Expr:
    """The same number, spelled simply."""
    try:
        return from_sympy(sp.together(sp.expand(Valuation({}).value(constant))))
    except Rejected:
        return constant
