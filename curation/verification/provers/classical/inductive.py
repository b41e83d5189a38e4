"""Moves by induction, and those that put a hypothesis to use."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from curation.statement.expr import (
    ONE,
    RELATIONS,
    ZERO,
    Expr,
    compare,
    free_variables,
    number,
    rational_value,
    var,
    walk,
)
from curation.verification.checker import facts
from curation.verification.checker.algebra import exponent_of, is_number
from curation.verification.checker.general.scope import Scope, has_index, put
from curation.verification.checker.general.symmetry import says_distinct
from curation.verification.checker.symbolic import from_sympy
from curation.verification.checker.theorems.formulas import raised, times
from curation.verification.provers.classical.forms import (
    is_transcendental,
    outside_ranges,
    size,
    symbolic,
)
from curation.verification.provers.classical.moves import BLANK, Move, theorem
from curation.verification.provers.classical.position import Position
from curation.verification.search.samples import Samples

_MOST_SMALL_CASES = 4


def induction(position: Position) -> Iterator[Move]:
    goal, index = position.goal, position.fresh("jklpqrs")
    # A second one is for what is left of the first one's step, once its hypothesis is used.
    again = "induction" in position.path and position.path[-1] != "comparison"
    if position.is_plain or again or position.path.count("induction") > 1 or not goal.scope:
        return
    # With sequences it leaves long goals, and is seldom the way unless entries depend on others.
    linked = any(
        h.op == "all" and any(goal.scope.cyclic_offsets(h) or [1]) for h in goal.hypotheses
    )
    cost = 1 if "induction" in position.path or not goal.scope.sequences else 2 if linked else 3
    strictly = {"strict": True} if goal.strict else {}
    special = (
        n
        for n in outside_ranges(goal.target)
        if is_transcendental(n) or n.op in ("entry", "sum", "prod")
    )
    for name in sorted(goal.scope.whole & frozenset().union(*map(free_variables, special))):
        claim = put(goal.target, {name: var(index)})
        for first in _starts(position, var(name)):
            span = [index, first, var(name)]
            formulas = [(claim, strictly)]
            formulas += [(claim - tail, {}) for tail in _tails(claim, index)]
            for formula, fields in formulas:
                yield Move(theorem("induction", formula=formula, over=span, **fields), cost)
            if (
                (least := rational_value(first)) is not None
                and not goal.scope.sequences
                and any(_starts_later(formula, index, int(least)) for formula, _ in formulas)
            ):
                yield Move({"rule": "cases", "on": var(name) - first, "relations": ["=", ">"]}, 0)


def _starts(position: Position, n: Expr) -> list[Expr]:
    """Its greatest lower bound among the numbers, and those among the other whole variables."""
    numbers = [number(k) for k in range(12, -1, -1)]
    least = next(
        (
            k
            for k in numbers
            if position.samples.allow(n - k) and position.shows(compare(n, ">=", k))
        ),
        None,
    )
    below = [h.args[0] for h in position.goal.hypotheses if h.op == "<=" and h.args[1] == n]
    return [*filter(None, [least]), *(end for end in below if end.op == "var")]


def _along(formula: Expr, index: str, values: list[int]) -> Samples | None:
    if free_variables(formula) != {index} or any(n.op == "entry" for n in walk(formula)):
        return None
    return Samples({index: np.array(values, dtype=float)}, {}, len(values))


def _starts_later(formula: Expr, index: str, least: int) -> bool:
    """Whether it only rises from one of the next few values on, where it is >= 0."""
    step = put(formula, {index: var(index) + 1}) - formula
    for start in range(least, least + _MOST_SMALL_CASES + 1):
        samples = _along(formula, index, list(range(start, start + 25)))
        if samples and samples.allow(step) and samples.allow(formula):
            return start > least
    return False


def _tails(claim: Expr, index: str) -> Iterator[Expr]:
    """If the claim's margin falls to a limit: guesses at a little more than it has yet to fall."""
    j = var(index)
    samples = _along(claim, index, [10, 11, 12, 50, 100])
    if samples is None:
        return
    falls = samples.values(claim - put(claim, {index: j + 1}))
    if not (falls[:3] > 0).all():
        return
    if falls[1] < falls[0] / 8:  # as with factorials
        yield (claim - put(claim, {index: j + 1})) * 2
        return
    with np.errstate(all="ignore"):
        ratio = Fraction(falls[2] / falls[1]).limit_denominator(6)
        order = np.log2(falls[3] / falls[4]) - 1
    if 0 < ratio < Fraction(3, 4) and abs(falls[1] / falls[0] - ratio) < 0.02:
        scale = falls[2] / float(ratio**12 * (1 - ratio))
        for most in _simple_above(scale):
            yield times(number(most), number(ratio) ** j)
    elif np.isfinite(order) and (power := Fraction(round(2 * order), 2)) > 0:
        scale = falls[4] * 101 ** float(power + 1) / float(power)
        for most in _simple_above(scale * 0.98):
            for shift in (j, j + ONE / 2, j + 1):
                yield number(most) / raised(shift, number(power))


def _simple_above(value: float) -> list[Fraction]:
    found = (Fraction(int(np.ceil(value * d)), d) for d in (1, 2, 6, 20))
    return list(dict.fromkeys(found)) if np.isfinite(value) else []


def closed_forms(position: Position) -> Iterator[Move]:
    """A sum without entries telescopes, if Gosper's algorithm finds how."""
    from sympy.concrete.gosper import gosper_term

    target = position.goal.target
    sums = [n for n in outside_ranges(target) if n.op == "sum" and _is_hypergeometric(n)]
    for place in position.places(target, [n for n in sums if size(n) < 30]):
        family, sign = position.family_of(place.part), ONE if place.lower else -ONE
        term, index = symbolic(family.term), symbolic(var(family.fields["over"][0]))
        if (factor := gosper_term(term, index)) is not None:
            carry = times(sign, from_sympy((factor * term).factor()))
            step = theorem("telescoping", terms=times(sign, family.term), carry=carry)
            yield place.bound(step | family.fields, times(sign, BLANK), True)


def _is_hypergeometric(ranged: Expr) -> bool:
    """By its shape: arithmetic, and powers with a whole or a moving exponent."""
    nodes = list(walk(ranged.args[2]))
    roots = any(n.op == "pow" and (exponent_of(n) or 0).denominator > 1 for n in nodes)
    return not roots and {n.op for n in nodes} <= {"num", "var", "add", "neg", "mul", "div", "pow"}


def weierstrass(position: Position) -> Iterator[Move]:
    """Π (1 + u) >= 1 + Σ u, by induction."""
    target, index = position.goal.target, position.fresh("jklpqrs")
    for place in position.places(target, [n for n in outside_ranges(target) if n.op == "prod"]):
        first, last, body = place.part.args
        if place.lower and body.op == "add":
            linear = Expr("sum", (first, var(index), body - 1), place.part.name) + 1
            formula = place.part.with_args((first, var(index), body)) - linear
            step = theorem("induction", formula=formula, over=[index, first, last])
            yield place.bound(step, BLANK + put(linear, {index: last}))


def hypotheses(position: Position) -> Iterator[Move]:
    """Take away the multiple of a hypothesis that rids the target of a sum or a power."""
    goal = position.goal
    for condition in goal.hypotheses[::-1]:
        special = has_index(condition) or any(map(is_transcendental, walk(condition)))
        # As in C > 1 - 1/n: a bound on a real letter of a sum, which then is one in n alone.
        letter = condition.args[0]
        bounded = letter.op == "var" and not is_number(condition.args[1]) and has_index(goal.target)
        if condition.op not in RELATIONS - {"=", "!="} or not (special or bounded):
            continue
        if not special and goal.scope and letter.name in goal.scope.whole:
            continue
        known, writer = goal.needing(condition), position.scratch()
        algebra = writer.algebra
        ours, theirs = algebra.ratio(goal.target), algebra.ratio(known.target)
        for k in facts.used(theirs.top):
            layers = [facts.coefficients(r.top, k) for r in (ours, theirs)]
            atom = algebra.generator(k)
            wanted = k in algebra.atoms if special else atom == letter
            if not wanted or is_number(atom) or any(len(x) != 2 for x in layers):
                continue
            ratio = algebra.quotient(layers[0][1] * theirs.bottom, layers[1][1] * ours.bottom)
            step = theorem("comparison", larger=known.target, smaller=ZERO)
            if known.strict and goal.strict:
                step["strict"] = True
            yield Move(
                step | {"in": times(writer.factored(ratio), BLANK)},
                int("comparison" in position.path),
            )


def sorting(position: Position) -> Iterator[Move]:
    """Distinct whole numbers, once sorted, are at least as far apart as their indices."""
    goal, scope = position.goal, position.goal.scope or Scope()
    for sequence in scope.sequences:
        if sequence.integer and any(
            says_distinct(h, sequence.name, scope) for h in goal.hypotheses
        ):
            yield Move({"rule": "sort", "sequence": sequence.name, "index": position.fresh()}, 0)
