"""Points of a general goal's domain, of several sizes, on which a formula is evaluated at once."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from curation.records.verdicts import Point
from curation.statement.expr import RANGED, ZERO, Expr, free_variables, number, var
from curation.statement.ground import size_parameters
from curation.statement.model import Statement, Variable
from curation.verification.checker.algebra import exponent_of
from curation.verification.checker.general.scope import Scope
from curation.verification.checker.goal import Goal
from curation.verification.search.domain import REACH, Domain, Mask
from curation.verification.search.instances import Instance, allows, instances
from curation.verification.search.program import (
    Floats,
    Program,
    on_arrays,
    rational_power,
    to_float,
)

_POINTS = 240
_LONG, _LARGEST_SIZE = 14, 30
_FARTHEST = 7.0  # in logarithms: further out, rounding hides the sign
_FOLDS = {"sum": (np.add, 0), "prod": (np.multiply, 1)}
_FOLDS |= {"min_over": (np.minimum, np.inf), "max_over": (np.maximum, -np.inf)}  # type: ignore[dict-item]
_float = lru_cache(maxsize=512)(to_float)


@dataclass(frozen=True)
class Samples:
    """Each array has a value for each point, along its last axis."""

    variables: Mapping[str, Floats]
    # For each sequence: its first index, its length, and its entries, padded to one length.
    sequences: Mapping[str, tuple[int, Floats, Floats]]
    count: int

    @staticmethod
    def of_statement(statement: Statement, tight: Sequence[Point]) -> Samples:
        sizes, cases = size_parameters(statement), []
        for case in instances(statement):
            fixed = {name: _float(value) for name, value in case.fixed.items()}
            if all(abs(fixed[n]) <= (_LARGEST_SIZE if n in sizes else 100) for n in fixed):
                cases.append((case, fixed))
        if cases and len(sizes) == len(statement.sequences) == 1:
            longer = Instance(statement, cases[-1][0].fixed | {sizes[0]: number(_LONG)})
            if allows(statement, longer.fixed) and longer.is_searchable:
                cases.append((longer, cases[-1][1] | {sizes[0]: _LONG}))
        columns: list[dict[str, float]] = []
        for case, fixed in cases:
            hints = [p for p in tight if all(p.get(n) == v for n, v in case.fixed.items())]
            columns += [
                fixed | p for p in _points(case.points.domain, hints, _POINTS // len(cases))
            ]
            if case.plain.integers:  # Few random points are whole, and fewer are small.
                grid = case.points.grid[:, : _POINTS // len(cases)]
                columns += [
                    fixed | dict(zip(case.plain.variables, p, strict=False)) for p in grid.T
                ]
        return _gathered(columns, statement)

    @staticmethod
    def of_goal(goal: Goal) -> Samples:
        scope = goal.scope or Scope()
        variables = tuple(Variable(name, name in scope.whole) for name in sorted(goal.variables))
        statement = Statement(goal.target, ZERO, variables, goal.hypotheses, scope.sequences)
        return Samples.of_statement(statement, [])

    def where(self, kept: Mask) -> Samples:
        return Samples(
            {name: values[kept] for name, values in self.variables.items()},
            {n: (first, k[kept], rows[:, kept]) for n, (first, k, rows) in self.sequences.items()},
            int(kept.sum()),
        )

    def narrowed(self, wider: Goal, goal: Goal) -> Samples:
        """Points of a goal that adds hypotheses, and perhaps variables, to the one of these."""
        samples, rng = self, np.random.default_rng(len(goal.hypotheses))
        added = [h for h in goal.hypotheses if h not in wider.hypotheses and h.op != "all"]
        names = [side.name for h in added for side in h.args if side.op == "var"]
        for name in dict.fromkeys((*names, *sorted(goal.variables))):
            if name not in wider.variables and name in goal.variables:
                whole = bool(goal.scope and name in goal.scope.whole)
                samples = samples._with(name, whole, added, rng)
        for condition in added:
            samples = samples.where(samples.holds(condition))
        return samples

    def _with(
        self, name: str, whole: bool, conditions: Iterable[Expr], rng: np.random.Generator
    ) -> Samples:
        ends = {h.op[0]: self.values(h.args[1]) for h in conditions if h.args[0] == var(name)}
        low, high, share = ends.get(">"), ends.get("<"), rng.random(self.count)
        distance = np.exp(rng.normal(0, 2, self.count))
        if low is None:
            values = distance * np.sign(share - 0.5) if high is None else high - distance
        elif high is None:
            values = low + distance
        else:
            values = low + share * (high - low + whole)
        return replace(
            self, variables={**self.variables, name: np.floor(values) if whole else values}
        )

    def values(self, expr: Expr) -> Floats:
        return self.values_and_sizes(expr)[0]

    def values_and_sizes(self, expr: Expr) -> tuple[Floats, Floats]:
        """A size is what the value would be if nothing in it cancelled."""
        with np.errstate(all="ignore"):
            value, size = self._evaluate(expr, self.variables, 0)
        return np.broadcast_to(value, self.count), np.broadcast_to(size, self.count)

    def holds(self, condition: Expr) -> Mask:
        """Up to rounding."""
        if condition.op in ("and", "or"):
            parts = np.array([self.holds(arg) for arg in condition.args])
            return np.asarray(parts.all(axis=0) if condition.op == "and" else parts.any(axis=0))
        gap, size = self.values_and_sizes(condition.args[0] - condition.args[1])
        sides = {
            "<": gap < -1e-12 * size,
            "=": np.abs(gap) <= 1e-12 * size,
            ">": gap > 1e-12 * size,
        }
        wanted = "<>" if condition.op == "!=" else condition.op
        return np.asarray(np.any([sides[symbol] for symbol in wanted], axis=0))

    def allow(self, target: Expr, strict: bool = False) -> bool:
        """Whether it may be >= 0 (> 0 if strict). A few values may have overflowed."""
        value, size = self.values_and_sizes(target)
        known = np.isfinite(value) & np.isfinite(size)
        failing = value < -1e-9 * size
        if strict:
            failing |= value <= 2e-15 * size
        return not (failing & known).any() and known.sum() >= 0.7 * self.count

    def vanishes(self, expr: Expr) -> bool:
        value, size = self.values_and_sizes(expr)
        return not (np.abs(value) > 1e-9 * size).any() and bool(np.isfinite(value).any())

    def _evaluate(self, expr: Expr, env: Mapping[str, Floats], depth: int) -> tuple[Floats, Floats]:
        """Each range adds an axis in front."""
        op = expr.op
        if op in RANGED:
            first, last = (self._evaluate(end, env, depth)[0] for end in expr.args[:2])
            steps = np.arange(min(np.max(last - first, initial=0), 4 * _LARGEST_SIZE) + 1)
            index = first + steps.reshape(-1, *[1] * (depth + 1))
            fold, neutral = _FOLDS[op]
            terms = self._evaluate(expr.args[2], {**env, expr.name: index}, depth + 1)
            value, size = (fold.reduce(np.where(index <= last, x, neutral)) for x in terms)
            return value, np.abs(size)
        if op == "var":
            value = env[expr.name]
        elif op in ("num", "pi", "e", "algebraic"):
            value = np.float64(_float(expr))
        elif op == "entry":
            start, length, rows = self.sequences[expr.name]
            place = np.mod(self._evaluate(expr.args[0], env, depth)[0] - start, length)
            value = rows[np.nan_to_num(place).astype(int), np.arange(self.count)]
        else:
            args, sizes = zip(*(self._evaluate(arg, env, depth) for arg in expr.args), strict=True)
            exponent = exponent_of(expr) if op in ("pow", "root") else None
            function = on_arrays(op) if exponent is None else rational_power(exponent)
            value = function(*args)
            if op in ("add", "mul") or (exponent is not None and exponent > 0):
                return value, function(*sizes)
            if op in ("neg", "abs"):
                return value, sizes[0]
            if op == "div":
                return value, sizes[0] * sizes[1] / args[1] ** 2
            if op in ("ln", "sin", "cos"):
                return value, np.abs(value) + 1
        return value, np.abs(value)


def _points(domain: Domain, tight: Sequence[Point], count: int) -> list[dict[str, float]]:
    """The tight points and the centre, points around them, and points all over the domain."""
    names, rng = domain.plain.variables, np.random.default_rng(0)
    if not names:
        return [{}] * min(count, 8)
    hints = [[to_float(p[n]) for n in names] for p in tight if _is_exact(p, names)][:4]
    exact = np.array(hints).reshape(-1, len(names)).T
    exact = np.concatenate([exact, Program([*domain.slacks.values()], names).values(exact)])
    centre, fine = domain.project(np.zeros((len(domain.axes), 1)), 24)
    centres = np.concatenate([domain.logarithms(exact), centre[:, fine]], axis=1)
    around = np.tile(np.clip(centres, -4, 4), count // 3 // max(centres.shape[1], 1))
    around += rng.normal(0, 1, around.shape) * np.exp(rng.uniform(-3, 0, around.shape[1]))
    nearby, fine = domain.project(around, 12)
    found = np.concatenate([nearby[:, fine], domain.sample(rng, count)], axis=1)
    moderate = ((np.abs(found) <= _FARTHEST) | (np.abs(found) == REACH)).all(axis=0)
    points = domain.points(np.concatenate([centres, found[:, moderate]], axis=1))
    points[:, : exact.shape[1]] = exact
    return [dict(zip(names, column, strict=False)) for column in points.T]


def _is_exact(point: Point, names: Sequence[str]) -> bool:
    return all(name in point and not free_variables(point[name]) for name in names)


def _gathered(columns: Sequence[Mapping[str, float]], statement: Statement) -> Samples:
    shared = [name for name in (columns[0] if columns else ()) if all(name in c for c in columns)]
    samples = Samples({n: np.array([c[n] for c in columns]) for n in shared}, {}, len(columns))
    sequences = {}
    for sequence in statement.sequences if columns else ():
        lengths = samples.values(sequence.last) - sequence.first + 1
        names = [f"{sequence.name}_{sequence.first + k}" for k in range(int(lengths.max()) or 1)]
        rows = np.array([[column.get(name, np.nan) for column in columns] for name in names])
        sequences[sequence.name] = (sequence.first, lengths, rows)
    return replace(samples, sequences=sequences)
