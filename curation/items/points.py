"""Exact points, and the values of the sides there, in LaTeX."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product

import sympy as sp

from curation.deriving.constants import under_one_root
from curation.records.verdicts import PATH_PARAMETER, Point
from curation.solutions.writing.forms import simplest
from curation.statement.expr import (
    Expr,
    compare,
    free_variables,
    number,
    rational_value,
    rewrite,
    substitute,
    var,
    walk,
)
from curation.statement.ground import Plain, size_parameters
from curation.statement.latex import RELATION_SIGNS, latex, name_latex
from curation.statement.model import Question, Statement
from curation.verification.checker.algebra import Algebra
from curation.verification.checker.balls import as_fraction
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.exact import Valuation
from curation.verification.checker.facts import coefficients, used
from curation.verification.checker.obligations import (
    at_equal_entries,
    given_names,
    plain_at,
    sign_at,
)
from curation.verification.checker.paths import Path
from curation.verification.checker.proofs import malformed_is_rejected
from curation.verification.checker.symbolic import from_sympy

_LONGEST_EXACT = 56
_LARGEST_EXACT = 10**6
_PLAIN_VALUES = [
    *map(Fraction, ("1", "2", "1/2", "0", "3", "4", "1/4", "1/3", "6", "-1", "9", "12"))
]
_MOST_POINTS = 150
_ROOT_LETTERS = ("rho", "sigma", "tau", "xi", "zeta", "eta", "omega")


def point_latex(point: Point, statement: Statement) -> str:
    """Such as "$a = b = 1$, $c = 0$". A sequence's name stands for all of its entries."""
    point = {name: _simplified(value) for name, value in point.items()}
    roots = list(dict.fromkeys(n for v in point.values() for n in walk(v) if n.op == "algebraic"))
    spare = [letter for letter in _ROOT_LETTERS if letter not in point]
    names = spare if len(roots) <= len(spare) else [f"rho_{k + 1}" for k in range(len(roots))]
    letters = {root: var(name) for root, name in zip(roots, names, strict=False)}
    spelled = {
        s.name: rf"{name_latex(f'{s.name}_{s.first}')} = \cdots = "
        + latex(Expr("entry", (s.last,), s.name))
        for s in statement.sequences
    }
    integers = {variable.name for variable in statement.variables if variable.integer}
    sharing: dict[tuple[bool, str], list[str]] = {}
    for name, value in point.items():
        text = latex(rewrite(value, lambda node: letters.get(node, node)))
        sharing.setdefault((name in integers, text), []).append(
            spelled.get(name) or name_latex(name)
        )
    values = ", ".join(f"${_all_equal(names)} = {text}$" for (_, text), names in sharing.items())
    legend = [f"${latex(letter)} {_root(root)}$" for root, letter in letters.items()]
    return f"{values} (where {' and '.join(legend)})" if legend else values


def plainer(statement: Statement, point: Point) -> Point:
    """A point with short numbers where the sides compare alike, if this one's are long."""
    if _is_plain(point) or size_parameters(statement):
        return point
    with suppress(Rejected), malformed_is_rejected():
        plain, wanted = plain_at(statement, point), sign_at(statement, point)
        for other in islice(_plain_points(plain), _MOST_POINTS):
            with suppress(Rejected):
                if _is_plain(other) and sign_at(statement, other) == wanted:
                    return other
    return point


def _is_plain(point: Point) -> bool:
    nodes = [node for value in point.values() for node in walk(value)]
    return all(n.op != "algebraic" and (n.op != "num" or len(n.name) <= 2) for n in nodes)


def _plain_points(plain: Plain) -> Iterator[Point]:
    """The last unknown is a root of the condition, if there is one."""
    *free, last = plain.variables
    equations = [h.args[0] - h.args[1] for h in plain.hypotheses if h.op == "="]
    if len(free) > 3 or len(equations) > 1:
        return
    ranks = sorted(product(range(len(_PLAIN_VALUES)), repeat=len(free)), key=lambda r: (sum(r), r))
    # Under roots, the values are powers.
    indices = (rational_value(n.args[1]) for e in equations for n in walk(e) if n.op == "root")
    power, surds = math.lcm(*(int(index or 1) for index in indices)), []
    for rank in ranks[:_MOST_POINTS]:
        point = {n: number(_PLAIN_VALUES[k] ** power) for n, k in zip(free, rank, strict=True)}
        if not equations:
            yield from (point | {last: number(value)} for value in _PLAIN_VALUES[:5])
            continue
        with suppress(Rejected):
            zero = substitute(equations[0], point | {last: var(last) ** power})
            algebra = Algebra([compare(var(last), ">", 0)] * (power > 1), [zero, var(last)])
            top, k = algebra.ratio(zero).top, algebra.index(last)
            for factor, _ in top.factor()[1] if used(top) == [k] else ():
                c, b, *a = (as_fraction(x.leading_coefficient()) for x in coefficients(factor, k))
                if not a:
                    yield point | {last: number((-c / b) ** power)}
                elif len(a) == power == 1 and (square := b * b - 4 * a[0] * c) > 0:
                    roots = ((sp.sqrt(int(square)) * s - int(b)) / int(2 * a[0]) for s in (1, -1))
                    surds += [point | {last: from_sympy(root)} for root in roots]
    yield from surds


def _all_equal(names: list[str]) -> str:
    stem, _, first = names[0].partition("_")
    if len(names) > 4 and first.isdigit():
        run = [name_latex(f"{stem}_{int(first) + k}") for k in range(len(names))]
        names = [names[0], r"\cdots", names[-1]] if names == run else names
    return " = ".join(names)


def _simplified(value: Expr) -> Expr:
    """A path comes from search as a heap of substitutions."""
    if free_variables(value) == {PATH_PARAMETER}:
        with suppress(Rejected):
            exact = Path({"": value}).values[""]
            forms = [exact, *([sp.factor(exact), sp.expand(exact)] * (sp.count_ops(exact) < 40))]
            value = min(map(from_sympy, forms), key=lambda form: len(latex(form)))
    return under_one_root(value)


def _root(root: Expr) -> str:
    value = Valuation({}).value(root)
    weights = (Valuation({}).value(weight) for weight in root.args[1:])
    polynomial = sp.latex(sp.Add(*(w * sp.Symbol("t") ** k for k, w in enumerate(weights))))
    return rf"\approx {_decimal(value, 6)}$ is a root of ${polynomial}"


def sides_latex(statement: Statement, point: Point) -> tuple[str, str]:
    """Each side's value, exact if that is short, and with the digits that tell the two apart."""
    plain = plain_at(statement, point)
    first, second = (rational_value(substitute(side, point)) for side in (plain.left, plain.right))
    if first is not None and second is not None:  # As is usual, and SymPy is slow to see it.
        return _rational_sides(first, second)
    at = Valuation(point)
    return _sides(
        at.value(plain.left), at.value(plain.right), at.sign(plain.left - plain.right) == 0
    )


@lru_cache(maxsize=256)
def _rational_sides(left: Fraction, right: Fraction) -> tuple[str, str]:
    first, second = (sp.Rational(side.numerator, side.denominator) for side in (left, right))
    if all(side.q < 10 and abs(side.p) <= _LARGEST_EXACT for side in (first, second)):
        return _value(first, None), _value(second, None)
    return _sides(first, second, left == right)


def _sides(left: sp.Expr, right: sp.Expr, are_equal: bool) -> tuple[str, str]:
    if are_equal:
        shortest = min((left, right), key=lambda value: len(_exact(value) or " " * 999))
        return (_value(shortest, None),) * 2
    digits = next((d for d in (4, 8, 16, 32) if _decimal(left, d) != _decimal(right, d)), 64)
    return _value(left, digits), _value(right, digits)


def bound_at(bound: Question, point: Point) -> str | None:
    """What the inequality says of its constant at one point, such as "3 \\geq 2C", if short."""
    name, plain = str(bound.constant), plain_at(bound.statement, point)
    known = {letter: value for letter, value in point.items() if letter != name}

    def value(side: Expr) -> sp.Expr:
        if (plain_value := rational_value(substitute(side, known))) is not None:
            return sp.Rational(plain_value.numerator, plain_value.denominator)
        at = Valuation(point)
        at.values[name] = sp.Symbol(name)
        return at.value(side)

    left, right = (_exact(value(side)) for side in (plain.left, plain.right))
    return left and right and f"{left} {RELATION_SIGNS[str(bound.relation)]} {right}"


def general_bound_at(bound: Question, point: Point) -> str | None:
    """The same at a point that is a formula in the given variables, with constant sequences."""
    statement, given = bound.statement, given_names(bound.statement)
    names = {v.name for v in statement.variables} | {s.name for s in statement.sequences}
    with suppress(Rejected), malformed_is_rejected():
        require(point.keys() <= names | {bound.constant}, "a first entry is unlike the others")
        require(all(free_variables(value) <= given for value in point.values()), "it has an index")
        plain = at_equal_entries(statement, {k: v for k, v in point.items() if k not in given})
        sides = (plain.left, plain.right)
        algebra = Algebra(plain.hypotheses, sides)
        left, right = (latex(simplest(algebra, side)) for side in sides)
        if len(left + right) <= 2 * _LONGEST_EXACT:
            return f"{left} {RELATION_SIGNS[str(bound.relation)]} {right}"
    return None


def side_along(statement: Statement, side: str, path: Point) -> str | None:
    """The left or the right side as a formula in the path's parameter, if that is short."""
    with suppress(Rejected), malformed_is_rejected():
        value = substitute(getattr(plain_at(statement, path), side), path)
        algebra = Algebra([compare(var(PATH_PARAMETER), ">", 0)], [value])
        if len(text := latex(simplest(algebra, value))) <= _LONGEST_EXACT:
            return text
    return None


def _exact(value: sp.Expr) -> str | None:
    if value.is_Rational:
        small = max(abs(value.p), value.q) <= _LARGEST_EXACT
        return latex(from_sympy(value)) if small else None
    huge = any(max(abs(r.p), r.q) > _LARGEST_EXACT for r in value.atoms(sp.Rational))
    if huge or value.has(sp.CRootOf) or sp.count_ops(value) > 40:
        return None
    with suppress(Rejected):
        forms = dict.fromkeys((value, sp.expand(value)))
        text = min((latex(under_one_root(from_sympy(form))) for form in forms), key=len)
        return text if len(text) <= _LONGEST_EXACT else None
    return None


def _value(value: sp.Expr, digits: int | None) -> str:
    exact = _exact(value)
    if exact is None:
        return f"about ${_decimal(value, digits or 6)}$"
    plain = digits is None or (value.q < 10 if value.is_Rational else sp.expand(value).is_Integer)
    return f"${exact}$" if plain else rf"${exact} \approx {_decimal(value, digits or 6)}$"


@lru_cache(maxsize=256)
def _decimal(value: sp.Expr, digits: int) -> str:
    return str(sp.latex(value.evalf(digits), mul_symbol="times"))
