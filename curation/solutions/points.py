"""Points of a setting: floats that suggest, and the exact witness that refutes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, islice, product

import numpy as np

from curation.records.verdicts import Point
from curation.solutions.setting import Setting
from curation.solutions.values import is_false, value_text
from curation.statement.expr import (
    WEAK,
    ZERO,
    Expr,
    free_variables,
    number,
    relation_of,
    substitute,
    walk,
)
from curation.statement.ground import GroundingError, Plain, ground, size_parameters
from curation.statement.indices import affine
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.exact import Valuation
from curation.verification.checker.obligations import with_values
from curation.verification.messages import point_text
from curation.verification.search.domain import Domain, Mask, moderate_first
from curation.verification.search.instances import MOST_UNKNOWNS, allows
from curation.verification.search.points import ExactPoints
from curation.verification.search.program import Floats, Program

_SIZES, _MOST_SIZES, _SAMPLES, _MOST_CANDIDATES = (3, 4, 2, 5, 6, 1, 7, 8), 2, 160, 4
# Beyond this, a sample is far out, where an author's tacit conditions may not hold.
_MODERATE = 8.0


@dataclass(frozen=True)
class Witness:
    # Each letter of the step and of the problem, as plain text.
    values: dict[str, str]
    left: str
    right: str


@dataclass(frozen=True)
class Cloud:
    """A setting at fixed sizes, with many of its points."""

    setting: Setting
    sizes: tuple[tuple[str, int], ...]

    def ground(self, formula: Expr) -> Expr:
        return self._plain(formula).left

    def _plain(self, formula: Expr, hypotheses: tuple[Expr, ...] = ()) -> Plain:
        statement = replace(self.setting.statement(formula), hypotheses=hypotheses)
        try:
            return ground(with_values(statement, {n: number(k) for n, k in self.sizes}))
        except GroundingError as error:
            raise Rejected(str(error)) from error

    @cached_property
    def plain(self) -> Plain:
        return self._plain(ZERO, self.setting.hypotheses)

    @cached_property
    def exact(self) -> ExactPoints:
        return _exact_points(self.plain)

    @cached_property
    def columns(self) -> Floats:
        """Simple points, then random ones."""
        domain = self.exact.domain
        if not domain.axes:
            return self.exact.grid
        sample = domain.sample(np.random.default_rng(0), _SAMPLES)
        sample = sample[:, np.abs(sample).max(axis=0) < _MODERATE]
        return np.concatenate([self.exact.grid, domain.points(moderate_first(sample))], axis=1)

    def values(self, formulas: Sequence[Expr], points: Floats) -> tuple[Floats, Floats]:
        """With their rounding errors."""
        domain = self.exact.domain
        program = Program([self.ground(formula) for formula in formulas], domain.names)
        return program.values_and_errors(points, domain.blur(points))

    def failing(self, claim: Expr, points: Floats) -> Mask:
        """Where it fails by a margin. A > that should be ≥ is a slip of notation, and does not."""
        (gap,), (error,) = self.values([claim.args[0] - claim.args[1]], points)
        margin = 100 * error + 1e-9
        above, below = gap > margin, gap < -margin
        return np.asarray(above * (">" not in claim.op) | below * ("<" not in claim.op))

    def witness(self, written: Expr) -> Witness | None:
        claim, exact = self.setting.spelled(written), self.exact
        failing, simple = self.failing(claim, self.columns), exact.grid.shape[1]
        rounded = (
            point
            for column in self.columns[:, simple:][:, failing[simple:]].T[:2]
            for point in islice(exact.near(column, lambda at: self.failing(claim, at)), 2)
        )
        # A point with a 0 or a negative value is the likelier to be ruled out in passing.
        positive = (exact.grid[: len(self.plain.variables)] > 0).all(axis=0)
        simplest = (exact.from_grid(failing[:simple] & kind, 2) for kind in (positive, ~positive))
        for point in islice(chain(next(simplest), rounded, next(simplest)), _MOST_CANDIDATES):
            with suppress(Rejected):
                return self._checked(written, point)
        return None

    def _checked(self, written: Expr, point: Point) -> Witness:
        plain, claim = self.plain, self.setting.spelled(written)
        left, right = (substitute(self.ground(side), point) for side in claim.args)
        require(is_false(left, WEAK.get(claim.op, relation_of(claim)), right), "It may hold.")
        Valuation(point).require_inside(plain.variables, plain.integers, plain.hypotheses)
        given = {name: substitute(self.ground(value), point) for name, value in self.setting.values}
        Valuation(given)  # Each must have a value.
        shown = free_variables(written) | frozenset().union(*map(free_variables, plain.hypotheses))
        simple = {n: v for n, v in given.items() if n in shown or not _is_long(v)}
        values = point_text({n: number(k) for n, k in self.sizes} | point | simple)
        return Witness(values, value_text(left), value_text(right))


def _is_long(value: Expr) -> bool:
    return any(node.op in ("root", "arccos") for node in walk(value))


@lru_cache(maxsize=32)
def _exact_points(plain: Plain) -> ExactPoints:
    """An equation that follows from those before it is left out: search cannot solve it again."""
    require(len(plain.variables) <= MOST_UNKNOWNS, "It has too many unknowns.")
    equations = [h for h in plain.hypotheses if h.op == "="]
    if equations and free_variables(last := equations[-1]):
        others = tuple(h for h in plain.hypotheses if h != last)
        known = _exact_points(replace(plain, hypotheses=others))
        program = Program([last.args[0] - last.args[1]], known.domain.names)
        (gap,), (error,) = program.values_and_errors(known.grid, known.domain.blur(known.grid))
        if gap.size and not (np.abs(gap) > 100 * error + 1e-9).any():
            return known
    return ExactPoints(Domain(plain))


def clouds(setting: Setting, claim: Expr) -> Iterator[Cloud]:
    """At a few sizes, where the claim or the setting has a sum over a range."""
    statement = setting.statement(*setting.spelled(claim).args)
    names = size_parameters(statement)
    require(len(names) <= 3, "It has too many sizes.")
    choices = (dict(zip(names, sizes, strict=True)) for sizes in product(_SIZES, repeat=len(names)))
    allowed = (c for c in choices if allows(statement, {n: number(k) for n, k in c.items()}))
    for sizes in islice(allowed, _MOST_SIZES):
        yield _cloud(setting, tuple(sizes.items()))


_cloud = lru_cache(maxsize=32)(Cloud)


def wraps_around(setting: Setting, claim: Expr) -> bool:
    """a_(n+1) may be a_1, or one more number, as in an induction."""
    ends = {s.name: s for s in setting.sequences}

    def beyond(node: Expr, highest: dict[str, Expr]) -> bool:
        if node.op == "entry":
            past = affine(substitute(node.args[0], highest) - ends[node.name].last) or {}
            before = affine(node.args[0]) or {}
            early = before.keys() <= {""} and before.get("", 0) < ends[node.name].first
            return early or (past.get("", 0) > 0 and bool(before.keys() - {""}))
        if node.style == "cyclic_dots":
            return False
        inner = highest | {node.name: node.args[1]} if node.op in ("sum", "prod") else highest
        return any(beyond(arg, inner) for arg in node.args)

    return beyond(claim, {})
