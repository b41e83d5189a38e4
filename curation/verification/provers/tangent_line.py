"""The tangent-line argument, for sums over any number of variables."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice

import sympy as sp

from curation.records.verdicts import Budget, Point
from curation.statement.codec import to_json
from curation.statement.expr import ONE, ZERO, Expr, free_variables, number, substitute, total, var
from curation.statement.model import Statement
from curation.verification.checker.answers import check_holding
from curation.verification.checker.errors import Rejected
from curation.verification.checker.goal import Step
from curation.verification.checker.shape import degree
from curation.verification.checker.symbolic import from_sympy, to_sympy
from curation.verification.checker.termwise import Sums, entry_name, termwise_goals
from curation.verification.provers import strategy
from curation.verification.provers.attempt import least_share
from curation.verification.search.charts import solutions


def prove_termwise(
    statement: Statement, relation: str, tight: list[Point], budget: Budget
) -> strategy.Result:
    with suppress(Rejected):
        for lemmas in islice(_Tangents(Sums(statement, relation), tight).proposals(), 12):
            with suppress(Rejected):
                goals = termwise_goals(statement, relation, to_json(lemmas))
                if any(least_share(goal) < -1e-12 for goal in goals):
                    continue
                proofs = []
                for goal in goals:
                    proofs.append(strategy.prove(goal, [], budget).proof)
                    if proofs[-1] is None:
                        break
                else:
                    proof = {"rule": "termwise", "lemmas": to_json(lemmas), "then": proofs}
                    return strategy.Result(proof, check_holding(statement, relation, proof))
    return strategy.Result()


def _symbolic(expr: Expr) -> sp.Expr:
    return to_sympy(
        expr, {n: sp.Symbol(n, positive=True) for n in free_variables(expr)}, lambda _: 1
    )


def _slope(expr: Expr, name: str) -> Expr:
    return from_sympy(sp.diff(_symbolic(expr), sp.Symbol(name, positive=True)))


def _tidy(expr: Expr) -> Expr:
    return from_sympy(sp.factor(_symbolic(expr)))


class _Tangents:
    def __init__(self, sums: Sums, tight: list[Point]) -> None:
        self.sums, self.tight = sums, tight
        if len(sums.sequences) != 1:
            raise Rejected("tangents are tried for one sequence only")
        self.x, self.next = (entry_name(sums.sequences[0], k) for k in (0, 1))
        self.entries = {n for term in sums.terms.values() for n in free_variables(term) if "@" in n}
        self.in_target = [name for name in sums.terms if name in free_variables(sums.outer.target)]

    def _at(self, expr: Expr, t: Expr) -> Expr:
        return substitute(expr, dict.fromkeys(self.entries | {self.x, self.next}, t))

    def proposals(self) -> Iterator[list[Step]]:
        target = self.sums.outer.target
        slopes = {name: _tidy(_slope(target, name)) for name in self.in_target}
        for base, t in self._touching_points():
            weights = {n: w for n, w in slopes.items() if n != base}
            if not any(
                free_variables(w) & self.sums.terms.keys() - {base} for w in weights.values()
            ):
                yield from ([lemma] for lemma in self._lemmas(weights, base, t))
            for sign in (ONE, -ONE):
                each = [next(self._lemmas({name: sign}, base, t), None) for name in weights]
                if each and None not in each:
                    yield [lemma for lemma in each if lemma]

    def _touching_points(self) -> Iterator[tuple[str | None, Expr]]:
        """A sum or product to measure the others against, and the entry that makes all equal."""
        sums = self.sums
        fixed = {
            n
            for h in sums.outer.hypotheses
            if h.args[1] != ZERO or h.op == "="
            for n in free_variables(h)
        }
        for name in sums.factors.keys() & fixed:
            yield name, ONE
        for name, term in sorted(sums.terms.items(), key=lambda item: item[0] not in fixed):
            if free_variables(term) & self.entries == {self.x} and (
                name in fixed or term.op == "var"
            ):
                stated = (
                    h for h in sums.outer.hypotheses if h.op == "=" and h.args[0] == var(name)
                )
                value = next((h.args[1] for h in stated), var(name))
                for t in solutions(term - value / sums.count, self.x)[:1]:
                    yield name, _tidy(t)
        seen = [v for point in self.tight[-1:] for n, v in point.items() if "_" in n]
        yield None, seen[0] if seen else ONE

    def _lemmas(self, weights: dict[str, Expr], base: str | None, t: Expr) -> Iterator[Step]:
        sums = self.sums
        term = total(weight * sums.terms[name] for name, weight in weights.items())
        rise = self._at(_slope(self._at(term, var(self.x)), self.x), t)
        lemma: Step = {"weights": dict(weights)}
        if self.next in free_variables(term):
            # Hand the next entry's share of the slope on to the next term.
            shape = sums.terms.get(base or "", var(self.x) ** number(degree(term) or 1))
            share = self._at(_slope(term, self.next) / _slope(shape, self.x), t)
            lemma["carry"] = _tidy(share) * shape
        if base in sums.terms:
            own = sums.terms[base or ""]
            weight = lemma["weights"][base] = _tidy(-rise / self._at(_slope(own, self.x), t))
            term += weight * own
        lemma["constant"] = _tidy(-self._at(term, t))
        if base not in sums.factors:
            yield lemma
            return
        growth = self._at(_slope(sums.factors[base or ""], self.x), t)
        for power in map(Fraction, ("1", "-1", "1/2", "-1/2", "1/4", "-1/4")):
            spent = _tidy(rise / growth / number(power))
            yield lemma | {"product": base, "power": str(power), "spent": spent}
