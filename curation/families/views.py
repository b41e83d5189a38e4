"""The substitutions that are not monomial, which `shapes` cannot see through by itself.

A view writes a statement's variables in new ones that use up some of its hypotheses.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, get_args

from curation.families.coordinates import centre, corner
from curation.statement.expr import (
    ONE,
    WEAK,
    Expr,
    call,
    free_variables,
    number,
    product,
    rational_value,
    sqrt,
    substitute,
    total,
    var,
)
from curation.statement.ground import Plain
from curation.statement.ring import Poly, Ratio, Ring, common_index, used

Letters = Mapping[str, Expr]
# The monomial substitutions that a view's keys see through. `powers` are all but scaling.
Freedom = Literal["any", "powers", "reciprocals"]
_MOST_ELIMINATED, _MOST_EQUATIONS, _HIGHEST_STEP = 4, 3, 4


@dataclass(frozen=True, slots=True)
class View:
    letters: Letters
    # What must still be 0, in the old variables.
    equations: tuple[Expr, ...] = ()
    # Where hypotheses are left out, scaling and powers would make another problem of it:
    # given a + b + c = 3, the sum of 1/(a + 1) tells nothing of that of 1/(a + 2).
    freedoms: tuple[Freedom, ...] = ("any",)
    # The hypotheses do not call for it, so a like numerator would be no more than an accident.
    uncalled_for: bool = False


def views(plain: Plain) -> Iterator[View]:
    """The new variables have the old ones' names."""
    names = plain.variables
    equations, bounds = (
        {(gap := _gap(h)): _polynomial(gap, names) for h in plain.hypotheses if h.op in relations}
        for relations in (("=",), WEAK)
    )
    limits = {gap: poly for gap, poly in bounds.items() if poly is None or len(poly) > 1}
    # Under abc >= 1, the case abc = 1 is the heart of the problem.
    ties = {gap: poly for gap, poly in limits.items() if _ties_the_scale(gap, poly)}
    held = equations or (ties if len(ties) == 1 else {})
    given = tuple(held)[:_MOST_EQUATIONS]

    if all(map(_survives_powers, equations.values())):
        yield View({}, freedoms=("reciprocals", "powers"))
    else:
        yield View({}, freedoms=("reciprocals",))
    if held or not limits:
        # The other problem may state the range that an elimination leaves.
        for view in _solved(View({}, given), names):
            eliminated = len(view.letters) == len(given) == 1
            yield replace(view, freedoms=get_args(Freedom)) if eliminated else view

    linear = [poly for poly in equations.values() if _is_linear(poly)]
    if letters := corner(names, linear, list(filter(_is_linear, bounds.values()))):
        yield from _solved(View(letters, tuple(g for g in given if not _is_linear(held[g]))), names)
    if not bounds and (letters := centre(names, _polynomial_parts(plain, given))):
        yield from _solved(View(letters, given), names)
    if len(names) == 3 and not equations and not limits:
        # Ravi's substitution, for a claim about triangles that is made of all positive numbers.
        yield View({name: _others(name, names) for name in names}, uncalled_for=True)


def _solved(view: View, names: Sequence[str]) -> Iterator[View]:
    yield view
    if not view.equations:
        return
    first, *rest = view.equations
    poly = _polynomial(substitute(first, view.letters), names)
    if not poly:
        return
    for letters in (*_eliminations(poly, names), *_parametrisations(poly, names)):
        composed = {**letters, **{n: substitute(v, letters) for n, v in view.letters.items()}}
        yield from _solved(View(composed, tuple(rest)), names)


def _eliminations(poly: Poly, names: Sequence[str]) -> Iterator[Letters]:
    """Each variable that the polynomial has in one power, solved for."""
    poly /= poly.term_content()
    for k in used(poly)[:_MOST_ELIMINATED]:
        _, *powers = sorted({int(monomial[k]) for monomial in poly.monoms()})
        if len(powers) == 1 and powers[0] <= _HIGHEST_STEP:
            rest = poly.subs({k: 0})
            value = _formula(-rest, names) / _formula((poly - rest).subs({k: 1}), names)
            yield {names[k]: _root(value, powers[0])}


def _parametrisations(poly: Poly, names: Sequence[str]) -> Iterator[Letters]:
    """Those that treat the variables alike. With two degrees, each ray meets the zeros once."""
    poly /= poly.term_content()
    degrees = sorted({int(sum(monomial)) for monomial in poly.monoms()})
    if len(degrees) == 2 and degrees[1] - degrees[0] <= _HIGHEST_STEP:
        top = poly.context().from_dict({m: c for m, c in poly.terms() if sum(m) == degrees[1]})
        ratio = _formula(top - poly, names) / _formula(top, names)
        yield {name: var(name) * _root(ratio, degrees[1] - degrees[0]) for name in names}
    if len(degrees) > 2 and 2 < len(names) <= _MOST_ELIMINATED:
        yield from _classical(poly, names)


def _classical(poly: Poly, names: Sequence[str]) -> Iterator[Letters]:
    """a = kx/(y + z), its reciprocal, and the cosines that meet a^2 + b^2 + c^2 + abc = 4."""
    shares = {name: var(name) / _others(name, names) for name in names}
    for scale in (Fraction(1), Fraction(2), Fraction(3), Fraction(1, 2)):
        for family in (shares, {name: ONE / share for name, share in shares.items()}):
            letters = {name: number(scale) * share for name, share in family.items()}
            rest = _polynomial(substitute(_formula(poly, names), letters), names)
            if rest is not None and rest.is_zero():
                yield letters
        if len(names) == 3:
            a, b, c = poly.context().gens()
            top, bottom = scale.as_integer_ratio()
            cosines = (a * a + b * b + c * c) * top * bottom**2 + 2 * a * b * c * bottom**3 - top**3
            if poly.gcd(cosines).total_degree() == poly.total_degree() == 3:
                yield {
                    name: number(scale) * sqrt(product(s for n, s in shares.items() if n != name))
                    for name in names
                }


def _others(name: str, names: Sequence[str]) -> Expr:
    return total(var(other) for other in names if other != name)


def _root(value: Expr, index: int) -> Expr:
    return value if index == 1 else call("root", value, index)


def _gap(condition: Expr) -> Expr:
    left, right = condition.args
    return right - left if condition.op in ("<", "<=") else left - right


def _is_linear(poly: Poly | None) -> bool:
    return poly is not None and poly.total_degree() == 1


def _survives_powers(poly: Poly | None) -> bool:
    """As abc = 1 does."""
    return poly is not None and len(poly) == 2 and not sum(poly.coeffs())


def _polynomial_parts(plain: Plain, equations: Sequence[Expr]) -> list[Poly]:
    """The largest parts of the claim and the equations that are polynomials."""

    def is_polynomial(expr: Expr) -> bool:
        if expr.op == "pow":
            return (
                expr.args[1].op == "num"
                and expr.args[1].name.isdecimal()
                and is_polynomial(expr.args[0])
            )
        if expr.op == "div":
            return rational_value(expr.args[1]) is not None and is_polynomial(expr.args[0])
        return expr.op in ("var", "num", "neg", "add", "mul") and all(map(is_polynomial, expr.args))

    def parts(expr: Expr) -> list[Expr]:
        return [expr] if is_polynomial(expr) else [p for arg in expr.args for p in parts(arg)]

    found = (part for formula in (plain.left - plain.right, *equations) for part in parts(formula))
    polys = (_polynomial(part, plain.variables) for part in dict.fromkeys(found))
    return [poly for poly in polys if poly and not poly.is_constant()]


def _ties_the_scale(gap: Expr, poly: Poly | None) -> bool:
    """One with roots or functions is taken to."""
    several_degrees = poly is None or len({sum(monomial) for monomial in poly.monoms()}) > 1
    return several_degrees and len(free_variables(gap)) > 1


def _polynomial(gap: Expr, names: Sequence[str]) -> Poly | None:
    """The numerator of a rational function."""
    if common_index([gap]) > 1 or not free_variables(gap) <= set(names):
        return None
    ring = Ring(len(names), 0, 1)
    letters = {name: Ratio(ring.generators[k], ring.one) for k, name in enumerate(names)}
    try:
        return ring.value(gap, letters).top
    except ArithmeticError:
        return None


def _formula(poly: Poly, names: Sequence[str]) -> Expr:
    return total(
        product([number(int(c)), *(var(n) ** int(e) for n, e in zip(names, m, strict=True) if e)])
        for m, c in poly.terms()
    )
