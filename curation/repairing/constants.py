"""Edits of a constant or a coefficient. Its sharp value is solved for, in floats."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np

from curation.repairing.numbers import written
from curation.repairing.screening import NOISE, UNUSABLE, Cloud, margin_at
from curation.repairing.sites import Edit, Site
from curation.statement.bounds import is_constant
from curation.statement.expr import ONE, Expr, number, product, substitute, var
from curation.statement.ground import ground, size_parameters
from curation.statement.model import Question
from curation.verification.checker.obligations import gap
from curation.verification.search.descent import Landscape
from curation.verification.search.program import Floats, Program, to_float

_HOLE = var("#constant")
# No round number is a rung, so that a root shows as a change of sign.
_LADDER: Floats = np.geomspace(1.1e-5, 1.3e6, 120, dtype=np.float64)
_ROUNDS, _DESCENTS = 7, 3


def constants(site: Site, clouds: list[Cloud]) -> Iterator[Edit]:
    """`clouds` are points of the site's domain."""
    node = site.node
    if site.in_hypothesis or site.in_exponent or site.in_index or node.op == "neg":
        return
    holes: list[tuple[Callable[[Expr], Expr], float]] = []
    typed = 1.0
    if not is_constant(node):
        factors = node.args if node.op == "mul" else (node,)
        is_term = not site.parent or site.stands_in("add", "neg", "root")
        if is_term and not any(map(is_constant, factors)):
            holes.append((lambda c: product((c, *factors)), 2.5))
        if not site.parent:
            holes.append((lambda c: node + c, 4.0))
    elif not (site.parent and site.parent.op != "neg" and is_constant(site.parent)):
        holes.append((lambda c: c, 1.9))
        typed = abs(to_float(node)) or 1.0
    for filled, cost in holes:
        with suppress(*UNUSABLE):
            hole = _Hole(site.edit(filled(_HOLE), 0).question, clouds)
            # A descent is costly, and is kept for a constant that the author wrote outermost.
            outermost = is_constant(node) and len(site.links) < 2
            sharpest = hole.sharpest(typed, _DESCENTS * outermost)
            # Where the worst point is not among the clouds', the value is only near the sharp one.
            rough = [] if written(sharpest) else _round_numbers_near(sharpest)
            for value in hole.at_the_centre(typed), sharpest, *rough:
                if (found := written(value)) and (is_constant(node) or found[0] != ONE):
                    is_nested = found[0].op == "div" and site.stands_in("div")
                    yield site.edit(filled(found[0]), cost + found[1] + 2 * is_nested)


def _round_numbers_near(value: float) -> list[float]:
    near = (float(np.round(value * parts) / parts) for parts in (1, 4))
    return [x for x in dict.fromkeys(near) if abs(x - value) < 0.1 * value]


class _Hole:
    """A question with one unknown constant. A value that is not found is NaN."""

    def __init__(self, question: Question, clouds: list[Cloud]) -> None:
        self._clouds = list(clouds)
        self._margins = [margin_at(question, cloud.fixed) for cloud in clouds]
        self._programs = [
            Program([margin], [*cloud.domain.names, _HOLE.name])
            for margin, cloud in zip(self._margins, clouds, strict=True)
        ]

    def at_the_centre(self, near: float) -> float:
        """The value at which the sides meet where all letters are equal."""
        for k, cloud in reversed(list(enumerate(self._clouds))):
            for point in cloud.points[:, cloud.central & cloud.points.any(axis=0)].T[:1]:
                return self._meeting(k, point, near)
        return np.nan

    def sharpest(self, value: float, descents: int) -> float:
        """Make the sides meet at the worst point, until no point is bad (Dinkelbach's method)."""
        for _ in range(_ROUNDS + descents):
            height, k, point = min(self._lowest(value), key=lambda low: low[0])
            if height > -NOISE:
                if written(value) or not descents:
                    return value
                descents -= 1
                margin = substitute(self._margins[k], {_HOLE.name: number(Fraction(value))})
                point = Landscape(self._clouds[k].domain, margin).descend().points[:, 0]
            if np.isnan(value := self._meeting(k, point, value)):
                break
        return value

    def _lowest(self, value: float) -> Iterator[tuple[float, int, Floats]]:
        for k, (cloud, program) in enumerate(zip(self._clouds, self._programs, strict=True)):
            row = np.full((1, cloud.points.shape[1]), value)
            blur = np.concatenate([cloud.domain.blur(cloud.points), 0 * row])
            values, errors = program.values_and_errors(np.concatenate([cloud.points, row]), blur)
            with np.errstate(all="ignore"):
                heights = np.nan_to_num(values[0] + 4 * errors[0], nan=np.inf)
            yield float(heights.min()), k, cloud.points[:, heights.argmin()]

    def _meeting(self, k: int, point: Floats, near: float) -> float:
        def margins(values: Floats) -> Floats:
            points = np.vstack([np.tile(point[:, None], len(values)), values])
            return np.asarray(self._programs[k].values(points)[0])

        return _root(margins, near)


def _root(function: Callable[[Floats], Floats], near: float) -> float:
    """The positive zero that is nearest to `near`, or NaN."""
    xs = _LADDER
    with np.errstate(all="ignore"):
        for _ in range(4):
            ys = function(xs)
            changes = np.flatnonzero((ys[:-1] * ys[1:] <= 0) & (np.abs(np.diff(ys)) > 1e-15))
            if not len(changes):
                return np.nan
            k = changes[np.abs(np.log(xs[changes] / near)).argmin()]
            root = xs[k] - ys[k] * (xs[k + 1] - xs[k]) / (ys[k + 1] - ys[k])
            xs = np.linspace(xs[k], xs[k + 1], 40, dtype=np.float64)
    return float(root)


def on_the_diagonal(question: Question, form: Expr) -> Iterator[tuple[Expr, float]]:
    """The value of `form` where all letters are equal and the sides meet, and its cost."""
    if size_parameters(question.statement):
        return
    with suppress(*UNUSABLE):
        plain = ground(question.statement)
        formed = ground(replace(question.statement, left=form)).left
        program = Program([gap(plain, question.relation), formed], plain.variables)

        def values(letter: Floats) -> Floats:
            return program.values(np.tile(letter, (len(plain.variables), 1)))

        # Sides that meet all along the diagonal say nothing of the level, and 1 is the usual one.
        meet_at_1 = abs(values(np.ones(1))[0, 0]) < NOISE
        roots = (_root(lambda xs: values(xs)[0], near) for near in (1.0, _LADDER[0], _LADDER[-1]))
        for letter in [1.0] if meet_at_1 else dict.fromkeys(roots):
            if found := written(float(values(np.array([letter]))[1, 0])):
                yield found
