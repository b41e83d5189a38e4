"""Sums and products over a range, in a normal form.

A sum is split by linearity into sums of single terms, which are atoms. Each starts where its
sequence does, and what a range has more or less than that is written out. A cyclic sum is shifted
to start at x_i, and one of f(i + 1) to be of f(i). A product of positive factors is the
exponential of a sum.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce

from flint import fmpq_poly

from curation.statement.expr import (
    BINDERS,
    ONE,
    Expr,
    call,
    compare,
    free_variables,
    number,
    product,
    total,
    var,
    walk,
)
from curation.statement.indices import affine
from curation.verification.checker import facts as signs
from curation.verification.checker.algebra import Atom, Ratio
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.exact import Signs
from curation.verification.checker.facts import Poly
from curation.verification.checker.general.entries import EntryAlgebra
from curation.verification.checker.general.scope import put, term_at
from curation.verification.checker.general.symmetry import ignores_order, renamed, sequences_in

_WRITTEN_OUT = 8  # the most terms that are


class SumAlgebra(EntryAlgebra):
    def _learn_domain(self, hypotheses: Sequence[Expr], formulas: Sequence[Expr]) -> None:
        # The term of each atom that is a sum, at the index that the atom binds.
        self.terms: dict[int, Ratio] = {}
        self._compared: list[tuple[Poly, Expr, Signs]] = []
        super()._learn_domain(hypotheses, formulas)

    def _convert(self, expr: Expr) -> Ratio:
        match expr.op:
            case "sum" | "prod" | "min_over" | "max_over":
                return self._ranged(expr)
            case "factorial":
                require(self.shows(compare(expr.args[0], ">=", 0)), "a factorial may be undefined")
                return self._ranged(Expr("prod", (ONE, expr.args[0], var("i")), "i"))
            case "binom":
                n, k, rest = (
                    call("factorial", x) for x in (*expr.args, expr.args[0] - expr.args[1])
                )
                return self.ratio(n / (k * rest))
        return super()._convert(expr)

    def _ranged(self, ranged: Expr) -> Ratio:
        first, last, body = ranged.args
        count = self.whole_poly(last) - self.whole_poly(first) + 1
        if (few := _few(count)) is not None:
            terms = [term_at(ranged, first + k) for k in range(few)]
            if ranged.op in ("sum", "prod"):
                return self.ratio(total(terms) if ranged.op == "sum" else product(terms))
        if ranged.op == "sum":
            require(-1 not in self.poly_sign(count), "a range may run backwards")
            return self._with_sign(ranged, self._pairs(ranged) or self._sum(ranged))
        if ranged.op == "prod":
            with suppress(Rejected):
                logs = Expr("sum", (first, last, call("ln", body)), ranged.name)
                return self._exp(self.ratio(logs))
        return self._unsplit(ranged)

    def _index_of(self, ranged: Expr, first: Expr, last: Expr) -> Expr:
        return self.running_index(first, last, free_variables(ranged))

    def _unsplit(self, ranged: Expr) -> Ratio:
        """A least or greatest term, or a product whose factors may not be positive."""
        first, last, _ = ranged.args
        index = self._index_of(ranged, first, last)
        term = self.ratio(term_at(ranged, index))
        if index.name not in free_variables(still := self.formula(term)):
            return self.ratio(still ** (last - first + 1)) if ranged.op == "prod" else term
        side = self.ratio_sign(term)
        if ranged.op == "prod" and -1 in side:
            side = signs.ANY
        key = f"{ranged.op} {index.name} {term.top} over {term.bottom}"
        atom = self._atom(key, Atom(ranged), side)
        if ranged.op != "prod" and self.first_time(key):
            beyond = signs.NONNEGATIVE if ranged.op == "max_over" else signs.NONPOSITIVE
            self._compare_with_terms(atom, ranged, beyond)
        return Ratio(atom, self.one)

    def _compare_with_terms(self, value: Poly, ranged: Expr, side: Signs) -> None:
        """Learn that value - term has this sign, at each k and k + 1 that lies in the range."""
        self._compared.append((value, ranged, side))
        sizes = frozenset().union(*(free_variables(s.last) for s in self.scope.sequences))
        own = [var(name) for name in sorted(self.scope.whole - sizes)]
        for index in (*own, *(k + 1 for k in own), *map(var, self.indices)):
            self._compare_at(index, value, ranged, side)

    def _on_new_index(self, index: Expr) -> None:
        for value, ranged, side in list(self._compared):
            # Only for part of a sum's range, or there would be a fact for each sum and index.
            if self.indices[index.name] != ranged.args[:2]:
                self._compare_at(index, value, ranged, side)

    def _compare_at(self, index: Expr, value: Poly, ranged: Expr, side: Signs) -> None:
        if self.lies_in(index, *ranged.args[:2]):
            with suppress(Rejected):
                gap = self._add(Ratio(value, self.one), self.ratio(-term_at(ranged, index)))
                self.facts.learn(gap.top, gap.bottom, side)

    def _with_sign(self, ranged: Expr, value: Ratio) -> Ratio:
        """Splitting hides that the terms of a sum are all of one sign."""
        first, last, _ = ranged.args
        if self.ratio_sign(value) >= signs.NONZERO or len(value.top) > 1:
            for empty, ends in enumerate(((first, last), (first, last + 1), (first - 1, last))):
                with suppress(Rejected):
                    side = self.sign(term_at(ranged, self._index_of(ranged, *ends)))
                    side = signs.plus(side, side) | (signs.NULL if empty else frozenset())
                    if side != signs.ANY:
                        self.facts.learn(value.top, value.bottom, side)
                    break
        return value

    def _pairs(self, outer: Expr) -> Ratio | None:
        """A symmetric term over i < j is half of that over all i and j, less that over i = j."""
        first, last, inner = outer.args
        if inner.op != "sum" or inner.args[0] not in (var(outer.name) + 1, ONE + var(outer.name)):
            return None
        end = inner.args[1]
        with suppress(Rejected):
            require(outer.name not in free_variables(end) | {inner.name}, "the ranges differ")
            require(_few(self.whole_poly(end - last)) in (0, 1), "the ranges differ")
            i = self._index_of(outer, first, end)
            j = self.running_index(first, end, free_variables(outer) | {i.name})

            def term(one: Expr, other: Expr) -> Expr:
                return put(inner.args[2], {outer.name: one, inner.name: other})

            require(self.ratio(term(i, j) - term(j, i)).top.is_zero(), "it is not symmetric")
            row = Expr("sum", (first, end, term(i, j)), j.name) - term(i, i)
            return self.ratio(Expr("sum", (first, end, row), i.name) / 2)
        return None

    def _sum(self, ranged: Expr) -> Ratio:
        first, last, _ = ranged.args
        for origin, usual in self._usual_ranges(ranged):
            with suppress(Rejected):
                upto, before = (self._prefix(ranged, origin, e, usual) for e in (last, first - 1))
                return self._add(upto, Ratio(-before.top, before.bottom))
        return self._split(first, last, ranged)

    def _usual_ranges(self, ranged: Expr) -> Iterator[tuple[Expr, Expr | None]]:
        """Where its sums should start, and an end to prefer. A term may be undefined out there."""
        entries = (n for n in walk(ranged.args[2]) if n.op == "entry")
        if entry := next((n for n in entries if ranged.name in free_variables(n)), None):
            sequence = self.scope.sequence(entry.name)
            yield number(sequence.first), sequence.last
        else:
            yield ONE, None
        yield ranged.args[0], None

    def _prefix(self, ranged: Expr, origin: Expr, end: Expr, usual: Expr | None) -> Ratio:
        """The terms from `origin` to `end`; if `end` comes first, minus those between the two."""
        poly = self.whole_poly(end)
        stops = [origin - 1, *filter(None, [usual]), self.expr(poly - _constant_term(poly))]
        stop = next((s for s in stops if _few(poly - self.whole_poly(s)) is not None), end)
        extra = _few(poly - self.whole_poly(stop)) or 0
        terms = [term_at(ranged, stop + k) for k in range(1, extra + 1)]
        terms += [-term_at(ranged, end + k) for k in range(1, 1 - extra)]
        written = self.ratio(total(terms))
        return (
            written if stop is stops[0] else self._add(self._split(origin, stop, ranged), written)
        )

    def _split(self, first: Expr, last: Expr, ranged: Expr) -> Ratio:
        index = self._index_of(ranged, first, last)
        return self._linear(index, term_at(ranged, index))

    def _linear(self, index: Expr, term: Expr) -> Ratio:
        """The sum of the term over the range of the index. Terms that are written apart stay so."""
        moves = [index.name in free_variables(arg) for arg in term.args]
        if term.op == "add":
            return reduce(self._add, (self._linear(index, arg) for arg in term.args))
        if (term.op in ("neg", "mul") and sum(moves) == 1) or (term.op, moves) == ("div", [1, 0]):
            scale = term.with_args(ONE if m else a for a, m in zip(term.args, moves, strict=True))
            return self._multiply(
                self.ratio(scale), self._linear(index, term.args[moves.index(True)])
            )

        ratio = self.ratio(term)
        used = signs.used(ratio.top * ratio.bottom)
        moving = {k for k in used if index.name in free_variables(self.generator(k))}
        below = self.one
        for factor, exponent in self.facts.factor(ratio.bottom)[1]:
            below *= 1 if moving.isdisjoint(signs.used(factor)) else factor**exponent
        result = self.constant(0)
        for monomial, coefficient in self.collected(ratio.top, moving):
            single = self._single(index, self.quotient(monomial, below))
            times = self.quotient(coefficient, ratio.bottom / below)
            result = self._add(result, self._multiply(times, single))
        if len(ratio.top) > 1 and not (side := self.ratio_sign(ratio)) >= signs.NONZERO:
            self.facts.learn(result.top, result.bottom, side)
        return result

    def _single(self, index: Expr, term: Ratio) -> Ratio:
        first, last = self.indices[index.name]
        k = self.index(index.name)
        if term.bottom.is_one() and set(signs.used(term.top)) <= {k}:
            degree = int(term.top.degrees()[k])
            antidifference = fmpq_poly.bernoulli_poly(degree + 1) / (degree + 1)
            ends = [_at(antidifference, self.whole_poly(end)) for end in (last + 1, first)]
            return Ratio((ends[0] - ends[1]) * term.top.leading_coefficient(), self.one)

        ranged = Expr("sum", (first, last, self.formula(term)), index.name)
        usual = self._index_of(ranged, first, last)
        shift = min(self.scope.cyclic_offsets(ranged) or [0])
        if usual != index or shift:
            return self._linear(usual, term_at(ranged, usual - shift if shift else usual))
        for copy, original in self.permuted.items():
            if sequences_in(ranged) == {copy} != {original} and ignores_order(ranged, self.scope):
                return self.ratio(renamed(ranged, copy, original))
        if self.scope.cyclic_offsets(ranged) is None and (shift := _shift(ranged)):
            moved = (first + shift, last + shift)
            return self.ratio(ranged.with_args((*moved, term_at(ranged, index - shift))))
        for atom, other in self.terms.items():
            # 1/√x and √x/x are one term.
            if self.atoms[atom].expr.name == index.name:
                ours, theirs = (
                    self._times(term.top, other.bottom),
                    self._times(other.top, term.bottom),
                )
                times = ours.leading_coefficient() / theirs.leading_coefficient()
                if ours == theirs * times:
                    return Ratio(self._sum_atom(atom) * times, self.one)
        key = f"sum {index.name} {term.top} over {term.bottom}"
        self._atom(key, Atom(ranged), signs.ANY)
        self.terms[self._atom_keys[key]] = term
        return Ratio(self._sum_atom(self._atom_keys[key]), self.one)

    def _sum_atom(self, k: int) -> Poly:
        value, ranged = self.value_of(k), self.atoms[k].expr
        side = self.ratio_sign(self.terms[k])
        if self.first_time(k, str(value), side) and not side >= signs.NONZERO:
            self.facts.learn(value, self.one, side)
            first, last, body = ranged.args
            nested = any(n.op in BINDERS and ranged.name in free_variables(n) for n in walk(body))
            if not nested and any(node.op == "entry" for node in walk(body)):
                others = side if self.shows(compare(last, ">", first)) else side | signs.NULL
                self._compare_with_terms(value, ranged, others)
        return value


def _few(count: Poly) -> int | None:
    """Its value, if it is a number near 0."""
    small = count.is_constant() and abs(count.leading_coefficient()) <= _WRITTEN_OUT
    return int(count.leading_coefficient()) if small else None


def _shift(ranged: Expr) -> int:
    """The c that makes a sum of f(i + c) one of f(i). Entries count for more than the rest."""
    term = ranged.args[2]
    if any(node.op in BINDERS and ranged.name in free_variables(node) for node in walk(term)):
        return 0
    entries = [c for n in walk(term) if n.op == "entry" for c in _shifts(n, ranged.name)]
    return min(entries or _shifts(term, ranged.name), key=abs, default=0)


def _shifts(term: Expr, index: str) -> Iterator[int]:
    """Each c with which the term mentions the index as i + c. In any other way, it counts as 0."""
    if (form := affine(term)) is not None and index in form:
        yield form.get("", 0) if form.keys() <= {index, ""} and form[index] == 1 else 0
    for arg in term.args if form is None else ():
        yield from _shifts(arg, index)


def _constant_term(poly: Poly) -> Poly:
    return poly.context().constant(poly[(0,) * poly.context().nvars()])


def _at(poly: fmpq_poly, value: Poly) -> Poly:
    return reduce(lambda so_far, c: so_far * value + c, poly.coeffs()[::-1], value * 0)
