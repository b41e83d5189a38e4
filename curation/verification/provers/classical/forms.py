"""Formulas in the shapes that moves look for, and that a reader expects."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache

import sympy as sp

from curation.statement.expr import (
    BINDERS,
    ONE,
    ZERO,
    Expr,
    call,
    free_variables,
    number,
    rational_value,
    total,
    var,
    walk,
)
from curation.verification.checker import facts
from curation.verification.checker.algebra import Ratio, exponent_of, is_number
from curation.verification.checker.balls import as_fraction
from curation.verification.checker.facts import Poly
from curation.verification.checker.general.scope import put
from curation.verification.checker.general.sums import SumAlgebra
from curation.verification.checker.symbolic import from_sympy, to_sympy
from curation.verification.checker.theorems.formulas import over, raised, times

Powers = dict[Expr, sp.Expr]


def size(expr: Expr) -> int:
    return sum(1 for _ in walk(expr))


def is_transcendental(node: Expr) -> bool:
    """Whether the plain provers can make nothing of this node."""
    variable_power = node.op in ("pow", "root") and exponent_of(node) is None
    special = variable_power or node.op in ("ln", "log", "exp", "factorial", "binom")
    return special and not is_number(node)


def outside_ranges(expr: Expr) -> Iterator[Expr]:
    """Every node that no index is bound around."""
    yield expr
    for arg in () if expr.op in BINDERS else expr.args:
        yield from outside_ranges(arg)


def replaced(expr: Expr, old: Expr, new: Expr) -> Expr:
    """Except under a range that binds a letter of `old`."""
    if expr == old:
        return new
    if not expr.args or (expr.op in BINDERS and expr.name in free_variables(old)):
        return expr
    return expr.with_args([replaced(arg, old, new) for arg in expr.args])


def negated(expr: Expr) -> Expr:
    return expr.args[0] if expr.op == "neg" else -expr


@lru_cache(maxsize=512)
def symbolic(expr: Expr) -> sp.Expr:
    """Only ever for a guess: it takes every letter to be positive."""
    return to_sympy(
        expr, {n: sp.Symbol(n, positive=True) for n in free_variables(expr)}, lambda _: 1
    )


def powers_of(term: Expr, moves: Callable[[Expr], bool]) -> tuple[Expr, Powers]:
    """The factor that stands still, and the exponent of each one that moves."""
    still, powers = [], Powers()

    def take(node: Expr, exponent: sp.Expr) -> None:
        plain = node.op in ("pow", "root") and not any(
            n.op == "entry" or n.op in BINDERS for n in walk(node.args[1])
        )
        if not moves(node):
            still.append(raised(node, from_sympy(exponent)))
        elif node.op in ("mul", "div"):
            for k, arg in enumerate(node.args):
                take(arg, -exponent if node.op == "div" and k else exponent)
        elif node.op == "neg":
            take(-ONE, exponent)
            take(node.args[0], exponent)
        elif plain and not moves(node.args[1]):
            own = symbolic(node.args[1])
            take(node.args[0], exponent * own if node.op == "pow" else exponent / own)
        else:
            powers[node] = powers.get(node, 0) + exponent

    take(term, sp.S.One)
    return times(*still), {base: e for base, e in powers.items() if e != 0}


def monomial(powers: Powers) -> Expr:
    signed = [(base, e, e.could_extract_minus_sign()) for base, e in powers.items() if e != 0]
    top = times(*(raised(base, from_sympy(e)) for base, e, below in signed if not below))
    return over(top, times(*(raised(base, from_sympy(-e)) for base, e, below in signed if below)))


def combined(*parts: tuple[Powers, sp.Expr | int]) -> Powers:
    """The product of these, each raised to the power beside it."""
    result = Powers()
    for powers, exponent in parts:
        for base, e in powers.items():
            result[base] = sp.expand(result.get(base, 0) + e * exponent)
    return {base: e for base, e in result.items() if e != 0}


class Writer:
    """Writes an algebra's normal forms as a person would."""

    def __init__(self, algebra: SumAlgebra) -> None:
        self.algebra = algebra
        self._generators: dict[int, Expr] = {}

    def tidy(self, expr: Expr) -> Expr:
        """A sum of sums, logarithms and powers, each with its coefficient in factors."""
        algebra, ratio = self.algebra, self.algebra.ratio(expr)
        below = set(facts.used(ratio.bottom))
        special = [
            k
            for k, atom in algebra.atoms.items()
            if atom.expr.op in ("ln", "exp", *BINDERS) and k not in below
        ]
        return total(
            self.factored(algebra.quotient(part * coefficient, ratio.bottom))
            for part, coefficient in algebra.collected(ratio.top, special)
        )

    def factored(self, ratio: Ratio) -> Expr:
        if ratio.bottom.is_one() and ratio.top.total_degree() == len(ratio.top) == 1:
            return self.polynomial(ratio.top)
        lead, sides = Fraction(1), list[list[Expr]]()
        for poly, exponent in ((ratio.top, 1), (ratio.bottom, -1)):
            content, factors = poly.factor()
            lead *= as_fraction(content) ** exponent
            sides.append([])
            for factor, e in factors:
                if self.algebra.facts.sign(factor) <= facts.NONPOSITIVE:
                    factor, lead = -factor, lead * (-1) ** int(e)
                sides[-1].append(raised(self.polynomial(factor), number(int(e))))
        top = times(number(abs(lead.numerator)), *sides[0])
        whole = over(top, times(number(lead.denominator), *sides[1]))
        return ZERO if not lead else whole if lead > 0 else -whole

    def polynomial(self, poly: Poly, generator: Callable[[int], Expr] | None = None) -> Expr:
        terms, generator = [], generator or self.generator
        for exponents, coefficient in sorted(poly.terms(), key=lambda term: term[1] < 0):
            factors = (raised(generator(k), number(int(e))) for k, e in enumerate(exponents) if e)
            term = times(number(abs(as_fraction(coefficient))), *factors)
            terms.append(term if coefficient > 0 else -term)
        return total(terms)

    def generator(self, k: int) -> Expr:
        if k not in self._generators:
            self._generators[k] = self._atom(k)
        return self._generators[k]

    def _atom(self, k: int) -> Expr:
        algebra, expr = self.algebra, self.algebra.generator(k)
        if k in algebra.terms:
            return self._ranged("sum", k, self.factored(algebra.terms[k]))
        if k in algebra.logarithms:
            return call("ln", self.factored(algebra.logarithms[k]))
        if k in algebra.exponentials:
            return self._exponential(algebra.exponentials[k])
        if k in algebra.atoms and (radicand := algebra.atoms[k].radicand) is not None:
            return call("root", self.polynomial(radicand), algebra.atoms[k].index)
        return expr

    def _ranged(self, op: str, k: int, term: Expr) -> Expr:
        ranged = self.algebra.generator(k)
        taken = {node.name for node in walk(term)} | set(self.algebra.names)
        name = next(name for name in "ijklpqrs" if name not in taken)
        body = put(term, {ranged.name: var(name)})
        return Expr("sum" if op == "sum" else "prod", (*ranged.args[:2], body), name)

    def _exponential(self, argument: Ratio) -> Expr:
        algebra = self.algebra
        for k in facts.used(argument.top):
            log = self.generator(k)
            rest = algebra.quotient(argument.top, argument.bottom * algebra.ring.gen(k))
            if k in facts.used(rest.top):
                continue
            if log.op == "ln":
                return raised(log.args[0], self.factored(rest))
            if log.op == "sum" and log.args[2].op == "ln":
                factors = Expr("prod", (*log.args[:2], log.args[2].args[0]), log.name)
                return raised(factors, self.factored(rest))
        exponent = self.factored(argument)
        return Expr("e") if rational_value(exponent) == 1 else call("exp", exponent)
