"""Solve a domain's equations in closed form, so that exact points of it can be written down."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

from curation.statement.expr import (
    ONE,
    ZERO,
    Expr,
    Op,
    call,
    free_variables,
    sqrt,
    substitute,
    var,
    walk,
)
from curation.verification.checker.algebra import Algebra, exponent_of
from curation.verification.checker.errors import Rejected
from curation.verification.checker.facts import coefficients
from curation.verification.search.domain import Domain
from curation.verification.search.program import Program

_MOST_CHARTS, _LARGEST = 14, 600


@dataclass(frozen=True)
class Chart:
    """Every coordinate as a formula in the free ones."""

    free: tuple[str, ...]
    formulas: dict[str, Expr]

    @cached_property
    def program(self) -> Program:
        return Program(list(self.formulas.values()), self.free)


def charts_of(domain: Domain) -> list[Chart]:
    """The first have only the domain's own variables free, and no radical that can be avoided."""
    whole = frozenset(axis.name for axis in domain.axes if axis.integer)
    return _charts(
        tuple(domain.names), tuple(domain.equations), tuple(domain.slacks.items()), whole
    )


@lru_cache(maxsize=16)
def _charts(
    names: tuple[str, ...],
    equations: tuple[Expr, ...],
    slacks: tuple[tuple[str, Expr], ...],
    whole: frozenset[str],
) -> list[Chart]:
    everything = {name: var(name) for name in names}
    own = [e for e in equations if not free_variables(e) & dict(slacks).keys()]
    found = list(
        islice(_solve(own, everything | dict(slacks), whole, Counter()), _MOST_CHARTS // 2)
    )
    if slacks:
        found += islice(_solve(list(equations), everything, whole, Counter()), _MOST_CHARTS)
    charts: list[Chart] = []
    for formulas in found:
        free = tuple(name for name in names if formulas[name] == var(name))
        if all(chart.formulas != formulas for chart in charts):
            charts.append(Chart(free, formulas))
    return charts[:_MOST_CHARTS]


def _solve(
    equations: list[Expr], formulas: dict[str, Expr], whole: frozenset[str], seen: Counter[object]
) -> Iterator[dict[str, Expr]]:
    """`seen` counts the sets of variables solved for, since their order makes no difference."""
    if not equations:
        yield formulas
        return
    first, *rest = equations
    if sum(1 for _ in islice(walk(first), _LARGEST + 1)) > _LARGEST:
        return
    solved = frozenset(name for name, formula in formulas.items() if formula != var(name))
    names = [name for name in reversed(formulas) if name in free_variables(first) - whole]
    options = [(name, solutions(first, name)) for name in names if seen[solved | {name}] < 2]
    for name, found in sorted(options, key=lambda option: len(option[1])):
        seen[solved | {name}] += 1 if any(node.op == "root" for node in walk(first)) else 2
        for solution in found:
            value = {name: solution}
            known = {key: substitute(formula, value) for key, formula in formulas.items()}
            yield from _solve([substitute(e, value) for e in rest], known, whole, seen)


def solutions(equation: Expr, name: str) -> list[Expr]:
    """Formulas for `name` that may make `equation` 0."""
    if (isolated := _isolate(equation, ZERO, name)) is not None:
        return isolated
    if any(
        node.op in ("root", "abs", "min", "max") and name in free_variables(node)
        for node in walk(equation)
    ):
        return []
    try:
        algebra = Algebra([], [equation])
        layers = coefficients(algebra.ratio(equation).top, algebra.index(name))
    except Rejected:
        return []
    terms = [algebra.expr(layer) for layer in layers]
    if any(name in free_variables(term) for term in terms) or len(terms) not in (2, 3):
        return []
    if len(terms) == 2:
        return [-terms[0] / terms[1]]
    c, b, a = terms
    root = sqrt(b**2 - a * c * 4)
    return [(root - b) / (a * 2), (-root - b) / (a * 2)]


def _isolate(side: Expr, value: Expr, name: str) -> list[Expr] | None:
    """Undo one operation after another, for a variable that occurs once in `side` = `value`."""
    if side.op == "var":
        return [value]
    holders = [k for k, arg in enumerate(side.args) if name in free_variables(arg)]
    if len(holders) != 1:
        return None
    inner, others = side.args[holders[0]], [a for k, a in enumerate(side.args) if k != holders[0]]
    if side.op in ("add", "mul"):
        for other in others:
            value = value - other if side.op == "add" else value / other
        values = [value]
    elif side.op == "div":
        values = [others[0] / value if holders[0] else value * others[0]]
    elif side.op in ("pow", "root") and not holders[0] and (exponent := exponent_of(side)):
        base = value**exponent.denominator if exponent > 0 else ONE / value**exponent.denominator
        root = call("root", base, abs(exponent.numerator)) if abs(exponent.numerator) > 1 else base
        values = [root] if exponent.numerator % 2 else [root, -root]
    elif side.op in ("neg", "abs"):
        values = [-value] if side.op == "neg" else [value, -value]
    elif side.op in _INVERSES:
        values = [call(_INVERSES[side.op], value)]
    else:
        return None
    found = [_isolate(inner, candidate, name) for candidate in values]
    return None if None in found else [x for some in found for x in some or ()]


_INVERSES: dict[Op, Op] = {
    "sin": "arcsin",
    "cos": "arccos",
    "tan": "arctan",
    "exp": "ln",
    "ln": "exp",
}
