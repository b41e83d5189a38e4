"""A statement at fixed sizes, as floats: which points are admissible, and the gap at them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np

from curation.records.verdicts import Point
from curation.statement.expr import ZERO, Expr, Op, substitute, walk
from curation.statement.ground import Plain, ground
from curation.statement.model import Statement
from curation.verification.checker.obligations import gap, with_values
from curation.verification.search.charts import Chart, charts_of
from curation.verification.search.domain import Domain, Mask
from curation.verification.search.instances import MOST_NODES
from curation.verification.search.program import Floats, Program, to_float

_MOST_UNKNOWNS = 40


class Region:
    """The points that the hypotheses admit. Points are columns."""

    def __init__(self, names: tuple[str, ...], hypotheses: tuple[Expr, ...]) -> None:
        self.names = names
        self._plain = Plain(names, frozenset(), hypotheses, ZERO, ZERO)
        self._domain = Domain(self._plain)
        self._slacks = Program(list(self._domain.slacks.values()), names)
        self._equations = tuple(h for h in hypotheses if h.op == "=")

    @cached_property
    def surface(self) -> Domain:
        """The equations alone, which are far cheaper to solve than the whole domain."""
        return Domain(replace(self._plain, hypotheses=self._equations))

    @cached_property
    def charts(self) -> list[Chart]:
        return charts_of(self.surface)

    def admits(self, points: Floats) -> Mask:
        full = np.concatenate([points, self._slacks.values(points)])
        with np.errstate(all="ignore"):
            inside = self._domain.admits(full, np.full_like(full, 1e-13))
            if self._equations:
                inside &= (np.abs(self.surface.residuals(points)) < 1e-9).all(axis=0)
        return inside & np.isfinite(points).all(axis=0)


# Most problems have one of a few domains.
_region = lru_cache(maxsize=256)(Region)


@dataclass(frozen=True, slots=True)
class Samples:
    """One entry for each point."""

    gap: Floats
    rounding: Floats
    admitted: Mask
    # A row for each thing that must not be 0. Where one changes sign, a path left the domain.
    signs: Floats


class GapFunction:
    """The gap of `relation` over a region. `fixed` has the values that no path moves."""

    def __init__(self, statement: Statement, relation: str, fixed: Point, near: Point) -> None:
        if len(near) > _MOST_UNKNOWNS:
            raise ValueError("too many unknowns to draw")
        plain = ground(with_values(statement, fixed))
        difference = gap(plain, relation)
        nodes = [
            n for f in (difference, *plain.hypotheses) for n in islice(walk(f), MOST_NODES + 1)
        ]
        if len(nodes) > MOST_NODES:
            raise ValueError("too long to draw")
        hypotheses = tuple(_branch(condition, near) for condition in plain.hypotheses)
        self.region = _region(plain.variables, hypotheses)
        walls = [factor for n in nodes if n.op == "div" for factor in _factors(n.args[1])]
        walls += [n.args[0] for n in nodes if n.op == "pow" and n.args[1].op == "neg"]
        walls += [h.args[0] - h.args[1] for h in hypotheses if h.op == "!="]
        walls += [Expr(_POLES[n.op], n.args) for n in nodes if n.op in _POLES]
        self._program = Program([difference, *walls], plain.variables)

    def coordinates(self, point: Point) -> Floats:
        return np.array([to_float(point[name]) for name in self.region.names])

    def sample(self, points: Floats) -> Samples:
        values, errors = self._program.values_and_errors(points)
        admitted = self.region.admits(points) & np.isfinite(values).all(axis=0)
        admitted &= ~(np.abs(values[1:]) <= 100 * errors[1:]).any(axis=0)
        return Samples(values[0], np.nan_to_num(errors[0]), admitted, np.sign(values[1:]))


_POLES: dict[Op, Op] = {"tan": "cos", "sec": "cos", "cot": "sin", "csc": "sin"}


def _factors(expr: Expr) -> list[Expr]:
    """A square passes through 0 with no change of sign, but its base shows it."""
    if expr.op == "mul":
        return [factor for arg in expr.args for factor in _factors(arg)]
    return _factors(expr.args[0]) if expr.op in ("pow", "root", "abs", "neg") else [expr]


def _branch(condition: Expr, near: Point) -> Expr:
    """Of alternative equations, as for a right triangle, the one that holds at the point."""
    if condition.op != "or" or any(option.op != "=" for option in condition.args):
        return condition
    return min(condition.args, key=lambda e: abs(to_float(substitute(e.args[0] - e.args[1], near))))
