"""The keys by which a problem finds its relatives: other inequalities that give it away.

Each view of a statement has keys for the quotient of its sides, which survives another constant,
squaring and inverting, and for their difference, which survives moving terms. No monomial
substitution changes them. The claim without its hypotheses has keys too, in its own variables.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce

from curation.families.keys import signed_parts
from curation.families.kinship import CLAIM, DIFFERENCE, NUMERATOR, QUOTIENT
from curation.families.shapes import Block
from curation.families.systems import System
from curation.families.views import View, views
from curation.statement.expr import ONE, ZERO, Expr, free_variables, substitute, total, walk
from curation.statement.fingerprint import spelled_out
from curation.statement.ground import Plain
from curation.statement.model import Answer, Question
from curation.statement.ring import Ratio, common_index, exponent_of

_SIZES, _MOST_UNKNOWNS, _HIGHEST_INDEX = (3, 4), 12, 36
_RATIONAL = ("var", "num", "neg", "add", "mul", "div")
# The least `Shape.relations` that tell one problem from many. Almost every easy inequality comes
# down to (a - b)^2, so the less of a problem a key keeps, the more it must have.
_OF_A_QUOTIENT, _OF_A_DIFFERENCE, _OF_A_NUMERATOR, _OF_A_CLAIM = 1, 2, 4, 2
_MORE_FOR_POWERS = 2


@dataclass(frozen=True, slots=True)
class _Claim:
    # The terms of the left side minus the right side, with their signs.
    terms: Sequence[Expr]
    on_the_left: int
    # Ways to part the terms into two sides. Without a second side, the first is set against 1.
    partings: Sequence[tuple[Sequence[int], Sequence[int]]]
    # Whether the constant is known, so that the difference is.
    complete: bool


def relative_keys(question: Question, answer: Answer | None = None) -> set[str]:
    """Problems that share one are relatives. A bound needs no answer, but has more keys with it."""
    keys: set[str] = set()
    for plain in spelled_out(question.statement, _SIZES):
        formulas = (plain.left, plain.right)
        letters = frozenset().union(*map(free_variables, formulas)) - {question.constant}
        if not letters or letters - {*plain.variables} or len(plain.variables) > _MOST_UNKNOWNS:
            continue
        claim = _claim(plain, question.constant, answer)
        stated = tuple(h for h in plain.hypotheses if free_variables(h) <= {*plain.variables})
        for view in views(replace(plain, hypotheses=stated, left=total(claim.terms), right=ZERO)):
            # What is too large, or divides by 0, has only the keys that were found before.
            with suppress(ArithmeticError):
                keys.update(_keys(claim, view, plain.variables))
    return keys


def _claim(plain: Plain, constant: str | None, answer: Answer | None) -> _Claim:
    left, right = (
        [(sign, term) for sign, term in signed_parts(side, sign) if term != ZERO]
        for side, sign in ((plain.left, 1), (plain.right, -1))
    )
    signs, terms = [sign for sign, _ in left + right], [t if s > 0 else -t for s, t in left + right]
    places, letters = range(len(terms)), list(map(free_variables, terms))
    known = isinstance(answer, Expr) and not free_variables(answer) and answer != ZERO
    if constant:
        value = answer if known and isinstance(answer, Expr) else ONE
        terms = [substitute(term, {constant: value}) for term in terms]
    varying = [k for k in places if letters[k] - {constant}]
    firsts = [
        list(range(len(left))),
        [k for k in places if signs[k] > 0],
        [k for k in places if constant not in letters[k]],
    ]
    partings = [(first, [k for k in places if k not in first]) for first in firsts]
    partings = [(one, other) for one, other in partings if one and other]
    if len(varying) < len(terms):
        partings.append((varying, []))
    # A side that is a number changes nothing.
    sides = (sorted(tuple(s) if {*s} & {*varying} else () for s in p)[::-1] for p in partings)
    distinct = dict.fromkeys((one, other) for one, other in sides if one)
    return _Claim(terms, len(left), list(distinct), known or not constant)


def _keys(claim: _Claim, view: View, names: Sequence[str]) -> Iterator[str]:
    formulas, letters = [*claim.terms, *view.equations], view.letters.values()
    index = common_index(formulas) * common_index(letters)
    if index > _HIGHEST_INDEX:
        return
    # Few generators are quicker, and a root makes up to four.
    atoms = {node for formula in (*formulas, *letters) for node in walk(formula) if _is_atom(node)}
    for factoring in (False, True):
        system = System(names, index, 4 * len(atoms), factoring)
        yield from _keys_in(system, claim, view)
        if not system.has_factors_under_roots():
            break


def _is_atom(node: Expr) -> bool:
    whole_power = (exponent := exponent_of(node)) is not None and exponent.denominator == 1
    return node.op not in _RATIONAL and not whole_power


def _keys_in(system: System, claim: _Claim, view: View) -> Iterator[str]:
    system.letters = {**system.letters, **{n: system.of(v) for n, v in view.letters.items()}}
    given = [[system.part("equation", system.lowest(system.of(e)).top)] for e in view.equations]
    for kind, blocks, least in _compared(system, claim, view):
        with suppress(ArithmeticError):
            shape = system.shape([*blocks, *given])
            if "any" in view.freedoms and kind != CLAIM and shape.relations >= least:
                yield kind + shape.key()
            if kind == QUOTIENT:
                least = _OF_A_CLAIM
            elif kind != CLAIM:
                continue
            if "reciprocals" in view.freedoms and shape.relations >= least:
                yield CLAIM + system.shape(blocks, fixed=True).key()
            if "powers" in view.freedoms and shape.relations >= least + _MORE_FOR_POWERS:
                yield CLAIM + shape.key(scaling=False)


def _compared(system: System, claim: _Claim, view: View) -> Iterator[tuple[str, list[Block], int]]:
    """Each kind of key, with its polynomials and the least relations that they must have."""
    values = list(map(system.of, claim.terms))

    def summed(terms: Sequence[Ratio], empty: int) -> Ratio:
        return reduce(Ratio.__add__, terms) if terms else system.whole(system.one * empty)

    for parting in claim.partings:
        with suppress(ArithmeticError):
            one, other = (summed([values[k] for k in places], 1) for places in parting)
            # Multiplying radicals out hides a square, but shows what a side's square comes to.
            lowest = system.lowest(ratio := one * other**-1)
            for form in (ratio,) if lowest == ratio else (ratio, lowest):
                yield QUOTIENT, [system.quotient(form)], _OF_A_QUOTIENT
    if not claim.complete:
        return
    left, right = summed(values[: claim.on_the_left], 0), -summed(values[claim.on_the_left :], 0)
    rooted = system.has_roots(left) or system.has_roots(right)
    for exponent in (1, *(k for k in (2, 3) if rooted and system.index % k == 0)):
        gap = system.lowest(left**exponent + -(right**exponent))
        top, bottom = system.part("top", gap.top), system.part("bottom", gap.bottom)
        if view.freedoms != ("any",):
            # a + 2b + 3c >= 14 is one problem's claim, and a + b + c >= 3 is anybody's.
            telling = len({abs(c) for c in gap.top.coeffs()}) > 2
            yield CLAIM, [[replace(top, scalable=True), bottom]], 0 if telling else 1
        if "any" in view.freedoms:
            yield DIFFERENCE, [[top], [bottom]], _OF_A_DIFFERENCE
            if not view.uncalled_for:
                yield NUMERATOR, [[system.part("top", system.split(gap.top)[1])]], _OF_A_NUMERATOR
