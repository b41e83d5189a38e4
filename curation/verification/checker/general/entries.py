"""The hypotheses of a general goal, and what they say of each entry of a sequence that is met."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, permutations

from curation.statement.expr import (
    MIRRORED,
    RELATIONS,
    ZERO,
    Expr,
    call,
    compare,
    free_variables,
    number,
    var,
    walk,
)
from curation.statement.indices import affine, from_affine
from curation.verification.checker import facts as signs
from curation.verification.checker.algebra import Atom, Ratio, complexity, exponent_of
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.exact import ALLOWED_SIGNS
from curation.verification.checker.facts import Poly
from curation.verification.checker.general.powers import PowerAlgebra
from curation.verification.checker.general.scope import has_index, term_at
from curation.verification.checker.general.symmetry import carried_over, permutations_in


class EntryAlgebra(PowerAlgebra):
    """A hypothesis that cannot be used is passed over, which only enlarges the domain."""

    def _learn_domain(self, hypotheses: Sequence[Expr], formulas: Sequence[Expr]) -> None:
        # The generators that an equation gives a value, and that value stands in for from then on.
        self.solved: dict[int, Poly] = {}
        self._bounds: list[tuple[Poly, bool]] = []  # each compares two letters, strictly or not
        self._told: set[object] = set()
        self._instantiating = False
        # A sequence that permutes another, with that other.
        self.permuted = dict(islice(permutations_in(hypotheses, self.scope), 1))
        ordered = sorted(
            dict.fromkeys((*hypotheses, *carried_over(hypotheses, self.scope))), key=_simplest_first
        )
        self._universal = [h for h in ordered if h.op == "all" and h.args[2].op in RELATIONS]
        comparisons = [h for h in ordered if h.op in RELATIONS]
        before = -1
        for _ in range(3):
            solved = len(self.solved)
            learned = [self._assume(condition) for condition in comparisons]
            self._tighten([k for k, name in enumerate(self.names) if name] * 2)
            progress = (sum(learned), len(self.solved)) != (before, solved)
            if (
                self.facts.contradictory
                or not progress
                or (all(learned) and solved == len(self.solved))
            ):
                break
            before = sum(learned)
            self._ratios.clear()
            self._told.clear()

    def _tighten(self, generators: Sequence[int]) -> None:
        if any(len(signs.used(poly)) > 1 for poly, _ in self.facts.known.values()):
            for k in generators:
                self.facts.tighten(k)

    def _assume(self, condition: Expr) -> bool:
        (left, right), side = condition.args, ALLOWED_SIGNS[condition.op]
        try:
            gap = self.ratio(left - right)
            self.facts.learn(gap.top, gap.bottom, side)
            if side == signs.NULL:
                self._solve(gap.top)
            elif side != signs.NONZERO and gap.bottom.is_one():
                bound, strict = gap.top if 1 in side else -gap.top, 0 not in side
                whole = self.is_whole(left - right)
                self._learn_bound(bound - int(strict and whole), strict and not whole)
            if any(map(_is_exponential, walk(condition))) and right != ZERO:
                with suppress(Rejected):
                    logs = self.ratio(call("ln", left) - call("ln", right))
                    self.facts.learn(logs.top, logs.bottom, side)
                    if side == signs.NULL:
                        self._solve(logs.top)
        except Rejected:
            return False
        return True

    def _learn_bound(self, bound: Poly, strict: bool = False) -> None:
        """Also what it says together with each earlier one, as a <= b and b <= c say a <= c."""
        self.facts.learn(bound, self.one, signs.POSITIVE if strict else signs.NONNEGATIVE)
        own = set(signs.used(bound))
        if bound.total_degree() == 1 and len(own) == 2 and (bound, strict) not in self._bounds:
            for other, sharp in self._bounds:
                if len(used := signs.used(both := bound + other)) <= 2 and own - set(used):
                    side = signs.POSITIVE if strict or sharp else signs.NONNEGATIVE
                    self.facts.learn(both, self.one, side)
            self._bounds.append((bound, strict))

    def _solve(self, zero: Poly) -> None:
        """For its newest generator, if that is a sum, or a whole variable that equals a number."""
        if zero.is_constant():
            return
        k, *others = signs.used(zero)
        rest, lead, *higher = signs.coefficients(zero, k)
        moving = any(free_variables(self.generator(j)) & self.indices.keys() for j in (k, *others))
        pinned = self.names[k] in self.scope.whole and not others
        if (
            (self.generator(k).op == "sum" or pinned)
            and lead.is_constant()
            and not (higher or moving)
        ):
            value = -rest / lead
            values = [value if j == k else g for j, g in enumerate(self.ring.gens())]
            self.solved = {j: v.compose(*values) for j, v in self.solved.items()} | {k: value}

    def value_of(self, k: int) -> Poly:
        return self.solved.get(k, self.ring.gen(k))

    def first_time(self, *what: object) -> bool:
        new = what not in self._told
        self._told.add(what)
        return new

    def whole_poly(self, expr: Expr) -> Poly:
        ratio = self.ratio(expr)
        require(self.is_whole(expr) and ratio.bottom.is_one(), "an index may not be whole")
        return ratio.top

    def lies_in(self, index: Expr, first: Expr, last: Expr) -> bool:
        return self.shows(compare(index, ">=", first)) and self.shows(compare(index, "<=", last))

    def running_index(self, first: Expr, last: Expr, beside: frozenset[str]) -> Expr:
        """A variable that stands for any index of the range, unrelated to those of `beside`.

        What is learned of it holds at every index. The range must not be empty, or that would be
        nothing to go by.
        """
        low, high = self.whole_poly(first), self.whole_poly(last)
        require(-1 not in self.poly_sign(high - low), "a range may be empty")
        taken = set(beside)
        for name, ends in reversed(self.indices.items()):
            taken |= free_variables(ends[0] - ends[1]) if name in taken else set()
        count = 0
        while (k := self._atom_keys.get(key := f"index {low} to {high}, {count}")) is not None:
            if self.names[k] not in taken:
                return var(self.names[k])
            count += 1
        index = var(f"#{len(self.indices)}")
        generator = self._atom(key, Atom(index), signs.ANY)
        self.names[self._atom_keys[key]] = index.name
        self.indices[index.name] = (self.expr(low), self.expr(high))
        self._learn_bound(generator - low)
        self._learn_bound(high - generator)
        self._tighten([self._atom_keys[key]])
        self._on_new_index(index)
        return index

    def _on_new_index(self, index: Expr) -> None:
        """For the next layer, which knows more that holds at every index."""

    def _convert(self, expr: Expr) -> Ratio:
        if expr.op == "var":
            return Ratio(self.value_of(self.index(expr.name)), self.one)
        return self._entry(expr) if expr.op == "entry" else super()._convert(expr)

    def _entry(self, entry: Expr) -> Ratio:
        sequence = self.scope.sequence(entry.name)
        index = self.whole_poly(entry.args[0])
        period = self.whole_poly(sequence.last - number(sequence.first - 1))
        require(self.poly_sign(period) <= signs.POSITIVE, "a sequence may be empty")
        turns = (index - sequence.first) // period
        place = index
        if turns.is_constant():
            place -= period * turns.leading_coefficient().floor()
        key, written = f"entry {entry.name} {place}", entry.with_args([self.expr(index)])
        atom = self._atom(key, Atom(written), signs.ANY)
        if self._universal and self.first_time(key, str(index), self._instantiating):
            for hypothesis in self._universal:
                self._instantiate(hypothesis, written, self.expr(period))
                if not self._instantiating:
                    self._place_in_order(hypothesis, written)
            self._tighten([self._atom_keys[key]])
        return Ratio(atom, self.one)

    def _instantiate(self, hypothesis: Expr, entry: Expr, period: Expr) -> None:
        """Assume it at each index where it speaks of this entry."""
        name, (first, last, body) = hypothesis.name, hypothesis.args
        moving = [n for n in walk(body) if n.op == "entry" and name in free_variables(n)]
        if self._instantiating and len({node.args[0] for node in moving}) > 1:
            return  # Else x_i <= x_(i+1) would lead from each entry to the next without end.
        everywhere = bool(self.scope.cyclic_offsets(hypothesis))
        for node in dict.fromkeys(node for node in moving if node.name == entry.name):
            form = affine(node.args[0]) or {}
            if form.pop(name, 0) != 1:
                continue
            index = entry.args[0] - from_affine(form)
            places = (index, index - period, index + period)
            place = next((p for p in places if everywhere or self.lies_in(p, first, last)), None)
            if place and self.first_time(hypothesis, str(self.whole_poly(place))):
                before, self._instantiating = self._instantiating, True
                self._assume(term_at(hypothesis, place))
                self._instantiating = before

    def _place_in_order(self, hypothesis: Expr, entry: Expr) -> None:
        """If it says that x_i <= x_(i+1), or the like, then compare the entry with the others.

        Whole numbers in strict order are at least as far apart as their indices.
        """
        name, (first, last, body) = hypothesis.name, hypothesis.args
        forms = [affine(side.args[0]) if side.op == "entry" else None for side in body.args]
        if body.op in ("=", "!=") or any(side.name != entry.name for side in body.args):
            return
        if forms not in ([{name: 1}, {name: 1, "": 1}], [{name: 1, "": 1}, {name: 1}]):
            return
        relation = body.op if forms[0] == {name: 1} else MIRRORED[body.op]
        met = [
            a.expr.args[0]
            for a in self.atoms.values()
            if (a.expr.op, a.expr.name) == ("entry", entry.name)
        ]
        self._instantiating = True
        for other in dict.fromkeys((first, self.expr(self.whole_poly(last + 1)), *met)):
            for i, j in permutations((entry.args[0], other)):
                side = self.sign(j - i)
                if (
                    1 in side
                    and -1 not in side
                    and self.lies_in(i, first, j)
                    and self.lies_in(j, i, last + 1)
                ):
                    earlier, later = entry.with_args([i]), entry.with_args([j])
                    rise = later - earlier if "<" in relation else earlier - later
                    stepping = "=" not in relation and self.is_whole(entry)
                    strictly = "=" not in relation and 0 not in side
                    self._assume(compare(rise, ">" if strictly else ">=", 0))
                    if stepping:
                        self._assume(compare(rise, ">=", j - i))
        self._instantiating = False


def _simplest_first(condition: Expr) -> tuple[bool, bool, tuple[bool, int]]:
    # n = 3 goes first, so that all that follows is learned of 3.
    pinning = (
        condition.op == "=" and len(affine(condition.args[0] - condition.args[1]) or "xyz") < 3
    )
    return has_index(condition), not pinning, complexity(condition)


def _is_exponential(node: Expr) -> bool:
    return node.op in ("prod", "exp") or (node.op in ("pow", "root") and exponent_of(node) is None)
