"""Coordinates that are the same for a problem and for its shifted or linearly changed forms."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, islice

from flint import fmpz_mat

from curation.families.grouping import linked
from curation.statement.expr import ONE, Expr, number, total, var
from curation.statement.ring import Poly, used

_MOST_TRIED = 200
# A linear form's coefficients, and then its constant.
_Form = tuple[int, ...]


def corner(
    names: Sequence[str], equations: Sequence[Poly], bounds: Sequence[Poly]
) -> dict[str, Expr]:
    """The distances to the domain's faces, for each set of variables that fill a simplex or cone.

    In these, the linear hypotheses only say that all are positive. For a triangle that is Ravi's
    substitution, for a > 1 a shift, and a + b = 1 and 0 < x < 1 get the same ones.
    """
    polys = [*equations, *bounds]
    sets = linked([[str(k)] for k in range(len(names))] + [list(map(str, used(p))) for p in polys])
    letters: dict[str, Expr] = {}
    for label in dict.fromkeys(sets):
        places = [k for k in range(len(names)) if sets[k] == label]
        zero, positive = (
            [_form(poly, places) for poly in group if used(poly)[0] in places]
            for group in (equations, bounds)
        )
        if zero or any(sum(map(bool, form)) > 1 for form in positive):
            letters |= _coordinates([names[k] for k in places], zero, positive)
    return letters


def centre(names: Sequence[str], polys: Sequence[Poly]) -> dict[str, Expr]:
    """The shift that makes the second-highest terms least, as completing a square does."""
    rows = []
    for poly in (poly.primitive()[1] for poly in polys):
        parts = [p.to_dict() for p in (*map(poly.derivative, range(len(names))), -poly)]
        monomials = {m for part in parts for m in part if sum(m) == poly.total_degree() - 1}
        rows += [[part.get(monomial, 0) for part in parts] for monomial in monomials]
    if not rows:
        return {}
    normal = (fmpz_mat(rows).transpose() * fmpz_mat(rows)).tolist()[:-1]
    echelon, bottom, rank = fmpz_mat(normal).rref()
    letters = {}
    for row in echelon.tolist()[:rank]:
        name = next(name for name, entry in zip(names, row, strict=False) if entry)
        if row[-1]:
            letters[name] = var(name) + number(Fraction(int(row[-1]), int(bottom)))
    return letters


def _form(poly: Poly, places: Sequence[int]) -> _Form:
    terms = {m.index(1) if any(m) else None: int(c) for m, c in poly.primitive()[1].terms()}
    return tuple(terms.get(k, 0) for k in (*places, None))


def _coordinates(names: Sequence[str], zero: list[_Form], positive: list[_Form]) -> dict[str, Expr]:
    size = len(names) + 1
    *axes, unit = (tuple(int(j == k) for j in range(size)) for k in range(size))
    # A claim for all reals is a relative of the one for positive numbers.
    free = [axis for k, axis in enumerate(axes) if not any(form[k] for form in positive)]
    forms = list(dict.fromkeys([unit, *positive, *free]))
    for faces in islice(combinations(forms, max(size - len(zero), 1)), _MOST_TRIED):
        matrix = fmpz_mat([*faces, *zero])
        if matrix.nrows() != size or not matrix.det():
            continue
        inverse = matrix.inv()
        if any(w < 0 for row in (fmpz_mat(forms) * inverse).tolist() for w in row[: len(faces)]):
            continue
        # Only the ratios of the distances matter, so the first is 1.
        distances = [ONE, *map(var, names)][: len(faces)]
        *tops, bottom = (
            total(
                number(Fraction(int(weight.p), int(weight.q))) * distance
                for weight, distance in zip(row, distances, strict=False)
            )
            for row in inverse.tolist()
        )
        return {name: top / bottom for name, top in zip(names, tops, strict=True)}
    return {}
