"""A problem's own variables, and a few simple points that meet its hypotheses exactly.

The verifier's search costs tens of milliseconds a problem and needs SymPy. A slip in a step
nearly always shows at small fractions, so only those are tried.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice

from curation.reading import Unreadable, read
from curation.solutions.values import SIGNS, fraction, sign
from curation.statement.expr import Expr, free_variables, is_met, number, substitute, walk
from curation.statement.ground import GroundingError, Plain, ground, size_parameters

Point = dict[str, Fraction]

# All positive, since authors often leave that hypothesis unsaid.
_VALUES = tuple(map(Fraction, ["1", "2", "1/2", "3", "1/3", "1/4", "3/2", "5", "1/10", "10"]))
_MOST_POINTS, _MOST_TRIES, _MOST_VARIABLES, _MOST_NODES = 16, 80, 6, 400


def at(term: Expr, point: Point) -> Expr:
    return substitute(term, {name: number(value) for name, value in point.items()})


@dataclass(frozen=True)
class Domain:
    plain: Plain

    @cached_property
    def points(self) -> list[Point]:
        unique = {tuple(point.values()): None for point in self._candidates()}
        points = (dict(zip(self.plain.variables, values, strict=True)) for values in unique)
        return list(islice(filter(self._admits, points), _MOST_POINTS))

    def _candidates(self) -> Iterator[Point]:
        names, choices = self.plain.variables, random.Random(0)
        equations = [h.args[0] - h.args[1] for h in self.plain.hypotheses if h.op == "="]
        seeds = [dict.fromkeys(names, value) for value in _VALUES[:6]]
        seeds += [{name: choices.choice(_VALUES) for name in names} for _ in range(_MOST_TRIES)]
        if not equations:
            yield from seeds
            return
        solved = _solutions(equations[0], seeds)
        yield from islice((p for p in solved if min(p.values()) > 0), 2 * _MOST_POINTS)
        # A quadric that has one rational point has another on each line through it.
        for base in (seed for seed in seeds[:6] if sign(at(equations[0], seed)) == 0):
            for seed in seeds[6:30]:
                if point := _second_crossing(equations[0], base, seed):
                    yield point

    def _admits(self, point: Point) -> bool:
        return (
            min(point.values()) > 0
            and all(point[name].denominator == 1 for name in self.plain.integers)
            and all(is_met(at(hypothesis, point), _holds) for hypothesis in self.plain.hypotheses)
        )


def domain_of(problem: str) -> Domain | None:
    """None unless the problem is read in full, and has a few variables and one domain."""
    try:
        statements = [question.statement for question in read(problem)]
        if any(s.triangle or s.sequences or size_parameters(s) for s in statements):
            return None
        plain, *others = map(ground, statements)
    except (Unreadable, GroundingError):
        return None
    if any((p.variables, p.hypotheses) != (plain.variables, plain.hypotheses) for p in others):
        return None
    conditions = Expr("and", plain.hypotheses)
    small = 0 < len(plain.variables) <= _MOST_VARIABLES
    small &= sum(1 for _ in walk(conditions)) <= _MOST_NODES
    return Domain(plain) if small and free_variables(conditions) <= set(plain.variables) else None


def _holds(condition: Expr) -> bool:
    return sign(condition.args[0] - condition.args[1]) in SIGNS[condition.op]


def _solutions(equation: Expr, seeds: list[Point]) -> Iterator[Point]:
    """Each seed with its last variable solved for, where that can be done."""
    if (name := max(free_variables(equation), default=None)) is None:
        return
    known: dict[tuple[Fraction, ...], Point | None] = {}
    for seed in seeds:
        others = tuple(value for other, value in seed.items() if other != name)
        if others not in known:
            known[others] = _solved(equation, name, seed)
        yield from filter(None, [known[others]])


def _solved(equation: Expr, name: str, seed: Point) -> Point | None:
    """Only if the equation is linear in that variable or in its reciprocal."""
    one, two = (fraction(at(equation, seed | {name: Fraction(k)})) for k in (1, 2))
    if one is None or two is None or one == two:
        return None
    step = one / (one - two)
    for value in (1 + step, 1 / (1 - step / 2) if step != 2 else step):
        if _is_simple(value) and fraction(at(equation, seed | {name: value})) == 0:
            return seed | {name: value}
    return None


def _second_crossing(equation: Expr, base: Point, direction: Point) -> Point | None:
    def moved(step: Fraction) -> Point:
        return {n: x + step * (direction[n] - 2) for n, x in base.items()}

    ahead, behind = (fraction(at(equation, moved(Fraction(k)))) for k in (1, -1))
    if ahead is None or behind is None or ahead + behind == 0:
        return None
    point = moved((behind - ahead) / (ahead + behind))
    return point if all(map(_is_simple, point.values())) else None


def _is_simple(value: Fraction) -> bool:
    return abs(value.numerator) < 10_000 and value.denominator < 10_000
