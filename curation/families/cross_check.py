"""A second opinion on a normal form, by the checker's ball arithmetic on the statement as written.

It shares no algebra with the normal form, and objects only where the two certainly disagree.
"""

from __future__ import annotations

import random
from collections.abc import Mapping

from flint import arb, ctx

from curation.statement.expr import RELATIONS, WEAK, Expr, free_variables, operator, var
from curation.statement.ground import Plain
from curation.statement.normal import Form
from curation.statement.ring import Poly, Ratio, used
from curation.verification.checker.balls import ball

_POINTS = 2
_BITS = 128


def contradicts(form: Form, plain: Plain) -> bool:
    """Whether the domains, the gaps or their signs differ at one of a few seeded points."""
    draw = random.Random(0)
    with ctx.workprec(_BITS):
        for trial in range(_POINTS):
            # Points near the diagonal are inside most domains, a triangle's among them.
            least = 100 if trial else 1
            point = {
                k: arb(draw.randint(least, 199) * (1 if k in form.ring.signed else (-1) ** k))
                / (1 if k in form.integers else 211)
                for k in range(len(form.names))
            }
            if _differs(form, plain, point):
                return True
    return False


def _differs(form: Form, plain: Plain, point: dict[int, arb]) -> bool:
    scale = _ratio(form.scale, form, point)
    if not scale > 0:
        return False
    values = {
        name: point[k] if k == form.constant else point[k] / scale
        for k, name in enumerate(form.names)
    }
    inside = _all([_holds(c.relation, _poly(c.poly, form, point)) for c in form.conditions])
    constant = {form.names[k] for k in (form.constant,) if k is not None}
    stated = [h for h in plain.hypotheses if not constant or free_variables(h) != constant]
    as_written = _all([_met(hypothesis, values) for hypothesis in stated])
    if inside is False or as_written is False:
        return inside is True or as_written is True
    gap = ball(plain.left - plain.right, values)
    if abs(gap - _ratio(form.gap, form, point)) > 0:
        return True
    if inside is None or not form.telling or constant:
        return False
    return bool(gap * _poly(form.core, form, point) * _poly(form.gap.bottom, form, point) < 0)


def _all(answers: list[bool | None]) -> bool | None:
    return False if False in answers else None if None in answers else True


def _met(condition: Expr, values: Mapping[str, arb]) -> bool | None:
    if condition.op not in RELATIONS:
        return None
    gap = ball(condition.args[0] - condition.args[1], values)
    return _holds(condition.op, -gap if condition.op in ("<", "<=") else gap)


def _holds(relation: str, gap: arb) -> bool | None:
    """None where balls cannot tell. They never show that an equation holds."""
    if relation in WEAK:
        return True if gap > 0 else False if gap < 0 else None
    return relation == "!=" if relation in RELATIONS and abs(gap) > 0 else None


def _ratio(ratio: Ratio, form: Form, point: dict[int, arb]) -> arb:
    return _poly(ratio.top, form, point) / _poly(ratio.bottom, form, point)


def _poly(poly: Poly, form: Form, point: dict[int, arb]) -> arb:
    values = [(k, _generator(k, form, point)) for k in used(poly)]
    total = arb(0)
    for monomial, coefficient in poly.terms():
        term = arb(coefficient)
        for k, value in values:
            if monomial[k]:
                term *= value ** monomial[k]
        total += term
    return total


def _generator(place: int, form: Form, point: dict[int, arb]) -> arb:
    if place not in point:
        atom = form.ring.atoms[place]
        args = {str(k): _ratio(arg, form, point) for k, arg in enumerate(atom.args)}
        if atom.op == "radical":
            point[place] = args["0"].root(form.ring.index)
        elif atom.op.startswith("root") and atom.op != "root":
            point[place] = ball(Expr("root", (var("0"), Expr("num", name=atom.op[4:]))), args)
        elif atom.op in RELATIONS or atom.op in ("and", "or", "algebraic"):
            point[place] = arb.nan()
        else:
            point[place] = ball(Expr(operator(atom.op), tuple(map(var, args))), args)
    return point[place]
