"""A statement at a few values of its parameters, each ready to be searched."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import islice, product

from curation.records.verdicts import Point
from curation.statement.expr import Expr, free_variables, number, rational_value, walk
from curation.statement.ground import GroundingError, Plain, ground, size_parameters
from curation.statement.indices import formulas
from curation.statement.model import Statement, Variable
from curation.verification.checker.errors import Rejected
from curation.verification.checker.exact import Valuation
from curation.verification.checker.obligations import gap, sign_at, with_values
from curation.verification.messages import value_text
from curation.verification.search.domain import Domain
from curation.verification.search.points import ExactPoints
from curation.verification.search.survey import Survey, relative

MOST_UNKNOWNS, MOST_NODES = 16, 6000
_WHOLE = (*range(13), 15, 20, 30, 50, 100, 2000, -1, -2, -3)
# Steps that reach the next admissible size, also past a condition on its remainder.
_NEXT = (*range(1, 13), 10**6)
_SCALES = tuple(map(Fraction, ["1", "0", "1/2", "3", "20", "1/20", "1e3", "1e-3", "1e6", "1e-6"]))
_AROUND = tuple(map(Fraction, ["1", "3", "1/3", "1.001", "0.999"]))
_REAL = tuple(map(Fraction, ["2", "3/2", "1/3", "5", "3/4", "7/2", "1/5", "12", "-1/2", "-3"]))


@dataclass(frozen=True)
class Instance:
    statement: Statement
    fixed: Point

    @cached_property
    def plain(self) -> Plain:
        return ground(with_values(self.statement, self.fixed))

    @cached_property
    def points(self) -> ExactPoints:
        return ExactPoints(Domain(self.plain))

    @property
    def is_searchable(self) -> bool:
        try:
            return _is_small(self.plain, spare=False)
        except GroundingError:
            return False

    def shortfall(self, relation: str, thorough: bool = False) -> Survey:
        """How far the sides get from `relation`: below 0 where it fails."""
        margin = gap(self.plain, relation)
        return Survey(self.points, relative(margin), smooth=margin, thorough=thorough)

    def checked(self, candidates: Iterable[Point], most: int = 12) -> Iterator[tuple[Point, int]]:
        """The candidates that the checker finds in the domain, with the sign of left - right."""
        for candidate in islice(candidates, most):
            point = {**self.fixed, **candidate}
            try:
                yield point, sign_at(self.statement, point)
            except Rejected:
                continue


def counted_variables(statement: Statement) -> tuple[str, ...]:
    """The integers that search cannot move smoothly: lengths, exponents and the like."""
    stiff = set(size_parameters(statement))
    for node in (node for formula in formulas(statement) for node in walk(formula)):
        if node.op in ("pow", "root", "factorial", "binom"):
            stiff.update(*map(free_variables, node.args[node.op in ("pow", "root") :]))
    return tuple(v.name for v in statement.variables if v.integer and v.name in stiff)


@lru_cache(maxsize=8)
def instances(statement: Statement, also: frozenset[str] = frozenset()) -> tuple[Instance, ...]:
    """Small admissible values of the counted variables, and a few values of those in `also`."""
    names = {*counted_variables(statement), *also}
    chosen = [v for v in statement.variables if v.name in names]
    conditions = [h for h in statement.hypotheses if _is_about(h, names)]
    choices = [_admissible(variable, conditions) for variable in chosen]
    alone = (
        not statement.sequences
        and not statement.triangle
        and len(chosen) == len(statement.variables)
    )
    if len(chosen) == 1 and not alone:
        choices = [choices[0][:4] + choices[0][6:7]]
    widest = 40 if len(choices) < 3 else 5
    ranks = islice(product(*(range(min(len(values), widest)) for values in choices)), 5000)
    found: list[Instance] = []
    for rank in sorted(ranks, key=lambda rank: (max(rank, default=0), rank)):
        fixed = {v.name: values[k] for v, values, k in zip(chosen, choices, rank, strict=True)}
        if len(found) < (40 if alone else 9) and _all_hold(conditions, fixed):
            instance = Instance(statement, fixed)
            with suppress(GroundingError):
                if _is_small(instance.plain, spare=len(found) >= 3):
                    found.append(instance)
    return tuple(found)


def nodes_and_walls(plain: Plain) -> tuple[int, int]:
    """What makes search costly besides the unknowns. A wall is a condition on several of them."""
    nodes = sum(1 for f in (plain.left, plain.right, *plain.hypotheses) for _ in walk(f))
    return nodes, sum(len(free_variables(h)) > 1 for h in plain.hypotheses)


def _is_small(plain: Plain, spare: bool) -> bool:
    """Enough to be searched. An instance that is only one more must be cheap as well."""
    nodes, walls = nodes_and_walls(plain)
    if spare:
        return len(plain.variables) + walls <= 11 and nodes <= 800
    return len(plain.variables) <= MOST_UNKNOWNS and nodes <= MOST_NODES


def _admissible(variable: Variable, conditions: list[Expr]) -> list[Expr]:
    """The usual values, then ones next to the numbers that the conditions mention."""
    stated = sorted({Fraction(n.name) for c in conditions for n in walk(c) if n.op == "num"})
    steps = (0, 1, 2, 3) if variable.integer else (Fraction(1, 7), Fraction(-1, 7), 1)
    usual = _WHOLE if variable.integer else _REAL
    values = dict.fromkeys((*usual, *(x + step for x in stated for step in steps)))
    numbers = [number(x) for x in values if not variable.integer or x.denominator == 1]
    own = [h for h in conditions if free_variables(h) == {variable.name}]
    return [x for x in numbers if _all_hold(own, {variable.name: x})]


def stated_numbers(statement: Statement, *more: Expr) -> list[Fraction]:
    """Each number that is written in it, 10^6 and 1/1000 included, in order of size."""
    written = (statement.left, statement.right, *statement.hypotheses, *more)
    values = {rational_value(node) for formula in written for node in walk(formula)}
    return sorted({abs(value) for value in values if value})


def other_values(statement: Statement, name: str, answer: Expr) -> list[Expr]:
    """Values from all over a variable's range: both signs, all scales, and past each number."""
    stated = stated_numbers(statement, answer)
    sizes = [*_SCALES, *(x * k for x in stated[:4] + stated[4:][-4:] for k in _AROUND)]
    if any(v.integer for v in statement.variables if v.name == name):
        whole = {round(size) for size in sizes} | {12, 13}
        if name in size_parameters(statement) and statement.sequences:
            # Search for the lowest point is not to be trusted among many integers.
            whole = set() if any(s.integer for s in statement.sequences) else {12, 13}
        counted = name in counted_variables(statement)
        sizes = [Fraction(n) for n in sorted(whole) if n <= max(_WHOLE) or not counted]
    values = dict.fromkeys(number(size * sign) for size in sizes for sign in (-1, 1))
    return [value for value in values if allows(statement, {name: value})]


def allows(statement: Statement, values: Point) -> bool:
    """Whether the hypotheses that are about these variables alone hold."""
    return _all_hold([h for h in statement.hypotheses if _is_about(h, set(values))], values)


def admits_larger(statement: Statement, point: Point) -> bool:
    """Whether one of the sizes may be larger than it is at the point."""
    sizes = {name: point[name] for name in size_parameters(statement)}
    return any(allows(statement, sizes | {name: sizes[name] + k}) for name in sizes for k in _NEXT)


def _is_about(condition: Expr, names: set[str]) -> bool:
    plain = all(node.op not in ("entry", "all", "sum", "prod") for node in walk(condition))
    return plain and bool(free_variables(condition)) and free_variables(condition) <= names


def _all_hold(conditions: list[Expr], point: Point) -> bool:
    try:
        return all(map(Valuation(point).holds, conditions))
    except Rejected:
        return False


def values_tried(found: Iterable[Instance]) -> str:
    """Such as "n = 2, 3, 4", or nothing where there is no parameter."""
    values: dict[str, list[Expr]] = {}
    for instance in found:
        for name, value in instance.fixed.items():
            values.setdefault(name, []).append(value)
    return "; ".join(
        f"{name} = {', '.join(dict.fromkeys(map(value_text, tried)))}"
        for name, tried in values.items()
    )
