"""A goal as the moves see it: its samples, its normal form, and the parts that can be bounded."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from curation.records.verdicts import Point
from curation.statement.expr import (
    ZERO,
    Expr,
    compare,
    free_variables,
    operator,
    total,
    var,
    walk,
)
from curation.verification.checker.algebra import is_number
from curation.verification.checker.errors import Rejected
from curation.verification.checker.general.scope import has_index, put, term_at
from curation.verification.checker.general.sums import SumAlgebra
from curation.verification.checker.goal import Goal
from curation.verification.checker.rules.classical import HOLE
from curation.verification.checker.theorems.formulas import plus
from curation.verification.provers.classical.forms import (
    Writer,
    is_transcendental,
    negated,
    outside_ranges,
)
from curation.verification.provers.classical.moves import BLANK, Family, Place
from curation.verification.search.domain import terms_of
from curation.verification.search.samples import Samples


@dataclass(frozen=True)
class Position:
    goal: Goal
    samples: Samples
    points: tuple[Expr, ...] = ()
    # The theorems on the way here.
    path: tuple[str, ...] = ()
    # Exact points of equality.
    tight: Sequence[Point] = ()
    _seen: dict[object, Any] = field(default_factory=dict, compare=False)

    @cached_property
    def algebra(self) -> SumAlgebra:
        algebra = replace(self.goal).algebra
        assert isinstance(algebra, SumAlgebra)
        return algebra

    def scratch(self) -> Writer:
        """An algebra fills up with the atoms of all that is tried."""
        if len(self.algebra.atoms) > self.algebra.most_atoms // 2:
            del vars(self)["algebra"]
        return Writer(self.algebra)

    def tidy(self, expr: Expr) -> Expr:
        return self.scratch().tidy(expr)

    def shows(self, condition: Expr) -> bool:
        with suppress(Rejected):
            return self.scratch().algebra.shows(condition)
        return False

    def within(self, goal: Goal) -> Position:
        """The position of a goal that a step leaves."""
        return Position(
            goal, self.samples.narrowed(self.goal, goal), self.points, self.path, self.tight
        )

    def fresh(self, names: str = "ijklpqrs") -> str:
        taken = self.goal.variables | {node.name for node in walk(self.goal.target)}
        return next(
            name for name in (*names, *(f"{names[0]}{k}" for k in range(99))) if name not in taken
        )

    def at_a_term(self, family: Family) -> Position:
        if family.span and family.span not in self._seen:
            self._seen[family.span] = self.within(self.goal.at_index(*family.span))
        return self._seen.get(family.span, self)  # type: ignore[no-any-return]

    @cached_property
    def is_plain(self) -> bool:
        return not has_index(self.goal.target) and not any(
            map(is_transcendental, walk(self.goal.target))
        )

    @cached_property
    def cycle(self) -> Family | None:
        """The turns of all its variables, if the target and the samples are the same after each."""
        names, target = tuple(sorted(self.goal.variables)), self.goal.target
        names = tuple(name for name in names if name not in _exponent_letters(target)) or names
        if has_index(target) or not 3 <= len(names) <= 6:
            return None
        family = Family((target,) * len(names), cycle=names)
        return family if self.samples.vanishes(target - family.turns(target)[1]) else None

    def stated(self, formula: Expr) -> Expr:
        """The value that a hypothesis gives it, or else the formula itself."""
        equations = (h.args for h in self.goal.hypotheses if h.op == "=" and is_number(h.args[1]))
        return next((v for side, v in equations if self.samples.vanishes(side - formula)), formula)

    @cached_property
    def normal(self) -> Expr:
        return self.tidy(self.goal.target)

    @cached_property
    def ranged(self) -> list[Expr]:
        """The sums and products that the goal speaks of."""
        formulas = [self.goal.target]
        for h in self.goal.hypotheses:
            formulas += (
                [] if h.op == "all" or (h.args[1] == ZERO != h.args[0] and h.op != "=") else [h]
            )
        nodes = (node for formula in formulas for node in walk(formula))
        closed = (
            n for n in nodes if n.op in ("sum", "prod") and free_variables(n) <= self.goal.variables
        )
        return list(dict.fromkeys(closed))

    def places(self, target: Expr, parts: Sequence[Expr]) -> Iterator[Place]:
        """Each of the parts wherever it stands, and then where it stands in one term alone."""
        terms = terms_of(target)
        for part in dict.fromkeys(parts):
            blanked = [_blanked(term, part) for term in terms]
            holders = [k for k, term in enumerate(terms) if blanked[k] != term]
            for chosen in [holders] + [[k] for k in holders if len(holders) > 1]:
                around = total(blanked[k] if k in chosen else t for k, t in enumerate(terms))
                yield from (Place(part, around, lower) for lower in self._directions(around, part))

    def _directions(self, around: Expr, part: Expr) -> list[bool]:
        value = np.nan_to_num(self.samples.values(part), nan=np.nan, posinf=np.nan, neginf=np.nan)
        low, high = (
            replace(self.samples, variables={**self.samples.variables, HOLE: x}).values(around)
            for x in (value, value + 1e-5 * np.abs(value))
        )
        with np.errstate(all="ignore"):
            slope = np.where(np.abs(high - low) > 1e-11 * np.abs(low), high - low, 0)
        return [lower for lower in (True, False) if (slope > 0 if lower else slope < 0).any()]

    @cached_property
    def families(self) -> list[tuple[Place, Family]]:
        found: list[tuple[Place, Family]] = []
        for target in self._views():
            nodes = list(outside_ranges(target))
            for place in self.places(target, [node for node in nodes if node.op == "sum"]):
                found.append((place, self.family_of(place.part)))
            if not any(node.op in ("sum", "prod") for node in nodes):
                found += self._lists(target, nodes)
        known: list[tuple[Place, Family]] = []
        for place, family in found:
            if not any(self._is_same(place, other) for other, f in known if f.span == family.span):
                known.append((place, family))
        return known

    def _is_same(self, one: Place, other: Place) -> bool:
        moved = [put(place.around, {HOLE: place.part * 2}) for place in (one, other)]
        alike = one.lower == other.lower and self.samples.vanishes(one.part - other.part)
        return alike and self.samples.vanishes(moved[0] - moved[1])

    def family_of(self, ranged: Expr) -> Family:
        index = var(self._index)
        return Family((term_at(ranged, index),), (index.name, ranged.args[0], ranged.args[1]))

    @cached_property
    def _index(self) -> str:
        return self.fresh()

    def _views(self) -> Iterator[Expr]:
        """The target as written; with its sums gathered into one; and in its normal form."""
        if not any(node.op == "abs" for node in outside_ranges(self.goal.target)) or self.is_plain:
            yield self.goal.target
        if not self.is_plain:
            for target in (self.goal.target, self.normal):
                if gathered := self._gathered(target):
                    yield gathered
            yield self.normal

    def _gathered(self, target: Expr) -> Expr | None:
        inside, outside, ends = [], [], None
        for term in terms_of(target):
            sums = [n for n in _factors(term) if n.op == "sum" and ends in (None, n.args[:2])]
            if sums:
                ends, body = sums[-1].args[:2], term_at(sums[-1], var(self._index))
                inside.append(_blanked(term, sums[-1], body, once=True))
            else:
                outside.append(term)
        if ends is None or len(inside) < 2:
            return None
        return plus(Expr("sum", (*ends, total(inside)), self._index), total(outside))

    def _lists(self, target: Expr, nodes: Sequence[Expr]) -> Iterator[tuple[Place, Family]]:
        """The terms of one sign in the target itself, and the sums that stand inside it."""
        terms = terms_of(target)
        for lower in (True, False):
            chosen = [t for t in terms if (t.op == "neg") != lower and not is_number(t)]
            others = [t for t in terms if t not in chosen]
            for family, used in self._split([t if lower else negated(t) for t in chosen], chosen):
                rest = [*others, *(t for t in chosen if t not in used)]
                around = total([BLANK if lower else -BLANK, *rest])
                yield Place(total(family.terms), around, lower), family
        inner = [n for t in terms for n in outside_ranges(t) if n.op == "add" and not is_number(n)]
        for place in self.places(target, self._one_of_each_turn(inner)[:5]):
            parts = terms_of(place.part)
            for family, used in self._split(parts, parts):
                if len(used) == len(parts):
                    yield place, family

    def _one_of_each_turn(self, parts: Sequence[Expr]) -> list[Expr]:
        chosen: list[Expr] = []
        for part in dict.fromkeys(parts):
            turns = self.cycle.turns(part) if self.cycle else [part]
            if not any(self.samples.vanishes(turn - other) for turn in turns for other in chosen):
                chosen.append(part)
        return chosen

    def _split(self, terms: list[Expr], written: list[Expr]) -> Iterator[tuple[Family, list[Expr]]]:
        """Each cycle among the terms, and all of them, with the terms as they are `written`."""
        if len(terms) < 2:
            return
        real = self.goal.variables - (self.goal.scope.whole if self.goal.scope else set())
        names = tuple(n for n in sorted(real) if not all(n in _exponent_letters(t) for t in terms))
        values, whole = [self.samples.values(t) for t in terms], False
        for length in (len(names), len(names) // 2)[
            : 1 + (len(names) in (4, 6) and len(terms) % len(names) > 0)
        ]:
            left = set(range(len(terms)))
            while left and 2 <= length <= min(len(left), 6):
                first = terms[min(left)]
                turns = Family((first,) * length, cycle=names).turns(first)
                matches = [
                    next(
                        (k for k in sorted(left) if np.allclose(values[k], turn, 1e-9, 0, True)), -1
                    )
                    for turn in map(self.samples.values, turns)
                ]
                if -1 not in matches and len(set(matches)) == length:
                    whole |= length == len(terms)
                    yield Family(tuple(turns), cycle=names), [written[k] for k in matches]
                left -= {min(left), *matches}
        if not whole and len(terms) <= 6:
            yield Family(tuple(terms)), written

    def partners(self, family: Family) -> list[Expr]:
        """The terms of the goal's other sums of the same kind."""
        if family.span:
            sums = (n for n in self.ranged if n.op == "sum" and n.args[:2] == family.span[1:])
            terms = [term_at(n, var(family.span[0])) for n in sums]
        else:
            terms = [f.term for _, f in self.families if f.cycle == family.cycle]
            for h in self.goal.hypotheses:
                if h.op in ("=", "<=", ">=") and h.args[1] != ZERO and not has_index(h):
                    parts = terms_of(h.args[0])
                    terms += [
                        f.term for f, _ in self._split(parts, parts) if f.cycle == family.cycle
                    ]
        terms += self._balances(family)
        return [term for term in dict.fromkeys(terms) if term != family.term]

    def _balances(self, family: Family) -> Iterator[Expr]:
        """f - g, for each hypothesis that compares Σ f with Σ g."""
        for h in self.goal.hypotheses:
            if h.op not in ("=", "<=", ">=") or any(map(is_number, h.args)):
                continue
            if family.span and all(n.op == "sum" and n.args[:2] == family.span[1:] for n in h.args):
                left, right = (term_at(side, var(family.span[0])) for side in h.args)
                yield left - right
            elif family.cycle:
                gap = h.args[0] - h.args[1]
                own = total(t for t in terms_of(gap) if free_variables(t) == {family.cycle[0]})
                if self.samples.vanishes(gap - family.total(own)):
                    yield own

    def interval(self, family: Family, term: Expr, ends: Sequence[Expr]) -> list[tuple[str, Expr]]:
        """The closest of these `ends` that each term evidently keeps to, from below and above."""
        inside, found = self.at_a_term(family), list[tuple[str, Expr]]()
        terms = [term] if family.span else family.turns(term) if family.cycle else family.terms
        for relation, direction in ((">", 1), ("<", -1)):
            likely = [
                e for e in ends if all(inside.samples.allow((t - e) * direction) for t in terms)
            ]
            likely.sort(key=lambda e: -direction * np.nanmedian(inside.samples.values(e)))
            options = ((operator(r), end) for end in likely for r in (relation, f"{relation}="))
            shown = (o for o in options if all(inside.shows(compare(t, *o)) for t in terms))
            found += islice(shown, 1)
        return found


def _exponent_letters(term: Expr) -> frozenset[str]:
    exponents = (n.args[1] for n in walk(term) if n.op in ("pow", "root"))
    return frozenset().union(*map(free_variables, exponents))


def _factors(term: Expr) -> list[Expr]:
    """Those that the term is linear in."""
    if term.op in ("neg", "mul", "div"):
        return [
            f for arg in (term.args[:1] if term.op == "div" else term.args) for f in _factors(arg)
        ]
    return [term]


def _blanked(term: Expr, part: Expr, blank: Expr = BLANK, once: bool = False) -> Expr:
    if term == part:
        return blank
    if term.op in ("sum", "prod"):
        return term
    args = list(term.args)
    for k, arg in enumerate(args):
        if not once or part in _factors(arg):
            args[k] = _blanked(arg, part, blank, once)
            if once:
                break
    return term.with_args(args)
