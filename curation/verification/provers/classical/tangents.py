"""Moves that bound a sum term by term: Jensen's inequality, tangents, and equal shares."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, combinations

import numpy as np

from curation.statement.codec import to_json
from curation.statement.expr import (
    ONE,
    PI,
    RELATIONS,
    TRIGONOMETRIC,
    ZERO,
    Expr,
    call,
    free_variables,
    number,
    total,
    var,
    walk,
)
from curation.verification.checker.algebra import is_number
from curation.verification.checker.errors import Rejected
from curation.verification.checker.general.scope import has_index, put
from curation.verification.checker.rules.classical import gain, uses
from curation.verification.checker.shape import degree
from curation.verification.checker.theorems.formulas import derivative, plus, raised, times
from curation.verification.provers.classical import analysis, means
from curation.verification.provers.classical.forms import (
    is_transcendental,
    negated,
    outside_ranges,
    replaced,
)
from curation.verification.provers.classical.moves import BLANK, Family, Move, Place, theorem
from curation.verification.provers.classical.position import Position
from curation.verification.search.charts import solutions
from curation.verification.search.constants import tidy

# In the formulas of one variable here: that variable.
_X = var("#x")
_POWERS = tuple(number(Fraction(p)) for p in ("1", "-1", "1/2", "-1/2"))


def _of(shape: Expr, value: Expr) -> Expr:
    return put(shape, {_X.name: value})


def _measures(position: Position, family: Family) -> Iterator[tuple[Expr, Expr]]:
    """Functions g whose mean the goal may know, each with its inverse."""
    shapes = []
    for term in position.partners(family):
        if len(movers := family.movers(term)) == 1:
            shapes.append(replaced(term, movers[0], _X))
    shapes.append(_X)
    formulas = (position.goal.target, *(h for h in position.goal.hypotheses if h.op == "="))
    if any(n.op == ("prod" if family.span else "mul") for f in formulas for n in walk(f)):
        shapes.append(call("ln", _X))
    for shape in dict.fromkeys(shapes):
        if shape.op == "ln" and shape.args[0] == _X:
            yield shape, call("exp", _X)
        elif not family.moves(_of(shape, ONE)):
            for inverse in solutions(shape - var("#y"), _X.name)[:1]:
                yield shape, put(inverse, {"#y": _X})


def _stated_ends(position: Position, mover: Expr) -> list[Expr]:
    conditions = (h.args[2] if h.op == "all" else h for h in position.goal.hypotheses)
    pairs = (c.args[::turn] for c in conditions if c.op in RELATIONS for turn in (1, -1))
    ends = (end for side, end in pairs if (side.op, side.name) == (mover.op, mover.name))
    return [e for e in ends if free_variables(e) <= position.goal.variables and e.op != mover.op]


def jensen(position: Position) -> Iterator[Move]:
    name = position.fresh("tuvw")
    for place, family in position.families:
        sign = ONE if place.lower else -ONE
        for function, term, terms, ends in _functions(position, family):
            if any(node.op in TRIGONOMETRIC for node in walk(function)):
                ends += [PI / 2, PI]
            whole = position.stated(family.total(term) if family.is_regular else total(terms))
            formula = _of(function if place.lower else negated(function), var(name))
            count = family.count
            rest = put(place.around, {BLANK.name: count * _of(function, whole / count)})
            if not position.samples.allow(rest):
                continue
            listed = family if family.is_regular else Family(tuple(terms))
            interval = position.interval(listed, term, [ZERO, ONE, *ends, whole, whole / 2])
            column = term if family.span else terms
            step = theorem("jensen", function=[name, formula], terms=column, interval=interval)
            yield place.bound(step | family.fields, times(sign, BLANK), True)


def _functions(
    position: Position, family: Family
) -> Iterator[tuple[Expr, Expr, list[Expr], list[Expr]]]:
    """Ways to see each term as f(t): f, the first t, each t, and ends that they may keep to."""
    first = family.term
    if first.op in ("pow", "root", "ln") and all(
        (term.op, term.args[1:]) == (first.op, first.args[1:]) for term in family.terms
    ):
        inner = [term.args[0] for term in family.terms]
        if not family.is_regular or not any(map(family.moves, first.args[1:])):
            yield first.with_args((_X, *first.args[1:])), inner[0], inner, []
    if not family.is_regular:
        return
    movers = family.movers(first) or [var(family.span[0])] * bool(family.span)  # type: ignore[index]
    # A sum that all terms share stands still.
    shared = [] if family.span else [family.total(movers[0])] * bool(movers)
    if len(movers) != 1 and not shared:
        return
    mover = movers[0]
    shape = replaced(first, mover, _X)
    if family.moves(shape):
        return
    for measure, inverse in _measures(position, family):
        term = _of(measure, mover)
        ends = [_of(measure, end) for end in _stated_ends(position, mover)]
        yield _of(shape, inverse), term, [term] if family.span else family.turns(term), ends


def tangent_plane(position: Position) -> Iterator[Move]:
    """Each term is on one side of its tangent where all entries are equal."""
    for place, family in position.families:
        movers = family.movers(family.term) if family.is_regular else []
        if not 0 < len(movers) <= 4:
            continue
        names = [f"#{k}" for k in range(len(movers))]
        shape = family.term
        for mover, name in zip(movers, names, strict=True):
            shape = replaced(shape, mover, var(name))
        try:
            slopes = [derivative(shape, name) for name in names]
        except Rejected:
            continue
        for points, measures in _touching_points(position, family, movers, shape):
            at = dict(zip(names, points, strict=True))
            for measure in measures:
                rise = derivative(measure, _X.name)
                tangent = plus(
                    put(shape, at),
                    *(
                        put(slope, at) / _of(rise, t) * (_of(measure, x) - _of(measure, t))
                        for slope, x, t in zip(slopes, movers, points, strict=True)
                    ),
                )
                yield _termwise(place, family, tangent, tuple(dict.fromkeys(points)))


def _termwise(place: Place, family: Family, bound: Expr, points: tuple[Expr, ...] = ()) -> Move:
    terms, others = (family.term, bound) if place.lower else (bound, family.term)
    columns = {"terms": family.column(terms), "others": family.column(others)}
    move = place.bound(theorem("termwise", **columns, **family.fields))
    return replace(move, points=tuple(point for point in points if not is_number(point)))


def _touching_points(
    position: Position, family: Family, movers: list[Expr], shape: Expr
) -> Iterator[tuple[list[Expr], list[Expr]]]:
    """A value for each entry, and the functions of an entry in which the tangent may be linear."""
    measures = list(_measures(position, family))
    order = None
    with suppress(Rejected):
        order = degree(shape) if free_variables(shape) <= {f"#{k}" for k in range(4)} else None
    natural = [raised(_X, number(order))] if order else []
    if order and order != 1:
        measures.append((natural[0], _X ** number(1 / order)))
    for measure, inverse in measures:
        sums = (position.stated(family.total(_of(measure, x))) for x in movers)
        means = (_of(inverse, whole / family.count) for whole in sums)
        with suppress(Rejected):
            points = [position.tidy(mean) for mean in means]
            powers = [*natural, *(raised(_X, p) for p in _POWERS)]
            yield points, list(dict.fromkeys(powers)) if measure.op == "ln" else [measure]
    for value in _tight_values(position, family, movers[0]):
        yield [value] * len(movers), [m for m, _ in measures if m.op != "ln"]


def _tight_values(position: Position, family: Family, mover: Expr) -> Iterator[Expr]:
    """The simple numbers that an entry is where the goal is tight, the commonest first."""
    inside = position.at_a_term(family).samples
    gap, size = inside.values_and_sizes(position.goal.target)
    values = inside.values(mover)[np.abs(gap) <= 1e-12 * size]
    simple = [Fraction(x).limit_denominator(12) for x in values if np.isfinite(x)]
    simple = [q for q, x in zip(simple, values, strict=False) if abs(q - x) < 1e-9]
    commonest = sorted(set(simple), key=lambda q: (-simple.count(q), q))[:3]
    yield from map(number, dict.fromkeys([*commonest, *map(Fraction, (1, -1, 0))]))


def shares(position: Position) -> Iterator[Move]:
    """Each term covers its share of all the rest: an equal one, or one by another sum's term."""
    for place, family in position.families:
        if not family.is_regular:
            continue
        start = put(place.around, {BLANK.name: ZERO})
        slope = put(place.around, {BLANK.name: ONE}) - start
        if not position.samples.vanishes(start + slope * place.part - position.goal.target):
            continue
        movers = family.movers(family.term)
        weights = [ONE, *position.partners(family), *movers[:1]]
        for weight in weights[1:] if len(movers) > 1 else ():
            if len(own := family.movers(weight)) == 1:
                weights.append(total(replaced(weight, own[0], mover) for mover in movers))
        for weight in dict.fromkeys(weights):
            share = -start / slope / family.total(weight)
            covered = (family.term - share * weight) * (1 if place.lower else -1)
            if position.at_a_term(family).samples.allow(covered):
                with suppress(Rejected):
                    yield _termwise(place, family, times(position.tidy(share), weight))


def extremes(position: Position) -> Iterator[Move]:
    """Put for each entry the least or the most that it can be."""
    target = position.goal.target
    for place in position.places(
        target, [n for n in outside_ranges(target) if n.op in ("sum", "prod")]
    ):
        family = position.family_of(place.part)
        if len(movers := family.movers(family.term)) != 1 or not family.span:
            continue
        index, first, last = family.span
        ends = [movers[0].with_args([end]) for end in (first, last)]
        ends += [
            var(index) - first + least
            for least in (1, 2)
            if position.goal.scope and position.goal.scope.is_whole(ends[0])
        ]
        for end in [*ends, *_stated_ends(position, movers[0])]:
            move = _termwise(place, family, replaced(family.term, movers[0], end))
            name = "termwise" if place.part.op == "sum" else "factorwise"
            yield replace(move, step=move.step | {"name": name})


def chords(position: Position) -> Iterator[Move]:
    """Between the ends of its entry's range, a convex term is below its chord."""
    for place, family in position.families:
        if family.span and len(movers := family.movers(family.term)) == 1:
            for low, high in combinations(_stated_ends(position, movers[0]), 2):
                start, end = (replaced(family.term, movers[0], x) for x in (low, high))
                yield _termwise(
                    place, family, start + (end - start) / (high - low) * (movers[0] - low)
                )


def within_terms(position: Position) -> Iterator[Move]:
    """Bound each term or factor over a range by a theorem of its own."""
    target = position.goal.target
    for place in position.places(
        target, [n for n in outside_ranges(target) if n.op in ("sum", "prod")]
    ):
        family = position.family_of(place.part)
        term = family.term if place.lower else -family.term
        inside = position.at_a_term(family)
        inside = Position(inside.goal.showing(term, False), inside.samples)
        for move in chain(analysis.standard_bounds(inside), means.am_gm(inside)):
            with suppress(Rejected):
                ((_, inequality, context),) = uses(inside.goal, to_json(move.step))
                bound = term - gain(inequality, context)
                if inside.samples.allow(term - bound):
                    outer = _termwise(place, family, inside.tidy(bound if place.lower else -bound))
                    name = "termwise" if place.part.op == "sum" else "factorwise"
                    yield replace(outer, step=outer.step | {"name": name})


def levels(position: Position) -> Iterator[Move]:
    """A part of the target that is at its least, or its most, where the goal is tight."""
    target = position.goal.target
    if position.path.count("comparison") > 1:
        return
    nodes = list(outside_ranges(target))
    bases = [n.args[0] for n in nodes if is_transcendental(n)]
    sums = [n for n in nodes if n.op == "add" and n != target and len(free_variables(n)) > 2]
    for place in position.places(target, [n for n in (*bases, *sums) if not has_index(n)]):
        names = free_variables(place.part)
        plain = len(names) > 1 and not any(map(is_transcendental, walk(place.part)))
        for point in [p for p in position.tight if plain and names <= p.keys()][-1:]:
            level = tidy(put(place.part, point))
            larger, smaller = (place.part, level) if place.lower else (level, place.part)
            yield place.bound(theorem("comparison", larger=larger, smaller=smaller))
