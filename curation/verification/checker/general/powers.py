"""Powers and logarithms in a normal form, so that their laws are identities of polynomials.

A logarithm is a sum of logarithms of irreducible factors. b^e is exp(e ln b), and an exponential
is a product of exponentials of single terms. Each of those is an atom.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from fractions import Fraction
from typing import Self

from flint import fmpq

from curation.statement.expr import ONE, PI, Expr, call, number, var
from curation.verification.checker import facts as signs
from curation.verification.checker.algebra import Algebra, Atom, Ratio, exponent_of
from curation.verification.checker.balls import as_fraction
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.exact import Signs
from curation.verification.checker.facts import Facts, Poly
from curation.verification.checker.general.scope import Scope, own_needs

_UNDEFINED = "a formula may be undefined"
_MUTABLE = (dict, list, set, Facts)


class PowerAlgebra(Algebra):
    most_atoms = 28

    def __init__(self, hypotheses: Sequence[Expr], variables: Iterable[str], scope: Scope) -> None:
        self.scope = scope
        # The variables that run through a range, by name, each with the range's ends.
        self.indices: dict[str, tuple[Expr, Expr]] = {}
        # The argument of each atom that is an exponential or a logarithm.
        self.exponentials: dict[int, Ratio] = {}
        self.logarithms: dict[int, Ratio] = {}
        super().__init__(hypotheses, [var(name) for name in sorted(variables)])

    def __copy__(self) -> Self:
        other = object.__new__(type(self))
        vars(other).update(
            {k: copy(v) if isinstance(v, _MUTABLE) else v for k, v in vars(self).items()}
        )
        return other

    def is_whole(self, expr: Expr) -> bool:
        return self.scope.is_whole(expr, frozenset(self.indices))

    def require_defined(self, expr: Expr) -> None:
        self.ratio(expr)

    def sign(self, expr: Expr) -> Signs:
        self.require_defined(expr)
        return super().sign(expr)

    def formula(self, ratio: Ratio) -> Expr:
        top = self.expr(ratio.top)
        return top if ratio.bottom.is_one() else top / self.expr(ratio.bottom)

    def ratio_sign(self, ratio: Ratio) -> Signs:
        return signs.times(self.poly_sign(ratio.top), self.poly_sign(ratio.bottom) - signs.NULL)

    def constant(self, value: fmpq | int) -> Ratio:
        return Ratio(self.ring.constant(value), self.one)

    def _convert(self, expr: Expr) -> Ratio:
        require(all(map(self.shows, own_needs(expr))), _UNDEFINED)
        match expr.op:
            case "e":
                return self._exp(self.constant(1))
            case "exp":
                return self._exp(self.ratio(expr.args[0]))
            case "ln":
                return self._ln(self.ratio(expr.args[0]))
            case "log":
                return self.ratio(call("ln", expr.args[0]) / call("ln", expr.args[1]))
            case "pow" | "root" if exponent_of(expr) is None:
                return self._variable_power(*_as_power(expr))
            case "root" if self._is_product_of_powers(expr.args[0]):
                return self._variable_power(*_as_power(expr))
            case "tan" | "cot" | "sec" | "csc":
                sine, cosine = call("sin", *expr.args), call("cos", *expr.args)
                top = {"tan": sine, "cot": cosine}.get(expr.op, ONE)
                return self.ratio(top / (cosine if expr.op in ("tan", "sec") else sine))
            case "sin" | "cos" | "floor" | "ceil":
                return self._bounded(expr, super()._convert(expr))
        return super()._convert(expr)

    def _is_product_of_powers(self, expr: Expr) -> bool:
        top = self.ratio(expr).top
        several = len(top) == 1 and len(self.exponentials.keys() & set(signs.used(top))) > 1
        return several and self.sign(expr) == signs.POSITIVE

    def _bounded(self, expr: Expr, atom: Ratio) -> Ratio:
        (argument,) = expr.args
        if expr.op in ("floor", "ceil"):
            past = self._add(self.ratio(-argument), atom)
            above = past.top if expr.op == "ceil" else -past.top
            self.facts.learn(above, past.bottom, signs.NONNEGATIVE)
            self.facts.learn(past.bottom - above, past.bottom, signs.POSITIVE)
            return atom
        for end in (1 - atom.top, 1 + atom.top):
            self.facts.learn(end, self.one, signs.NONNEGATIVE)
        turned = argument if expr.op == "sin" else argument + PI / 2
        if -1 not in (side := self.sign(turned) | self.sign(PI - turned)):
            self.facts.learn(atom.top, self.one, side | signs.POSITIVE)
        return atom

    def _variable_power(self, base: Expr, exponent: Expr) -> Ratio:
        power, side = self.ratio(exponent), self.sign(base)
        if side <= signs.POSITIVE:
            return self._exp(self._multiply(power, self._ln(self.ratio(base))))
        growing = self.sign(exponent) <= signs.POSITIVE
        require(growing or 0 not in side, _UNDEFINED)
        if power.top.is_constant() and power.bottom.is_one():
            return self.ratio(base ** number(as_fraction(power.top.leading_coefficient())))
        require(-1 not in side or self.is_whole(exponent), _UNDEFINED)
        if side == signs.NULL:
            return self.constant(0)
        if (k := self._lone_atom(self.ratio(base))) is not None:
            base = self.generator(k)
        if base.op in ("pow", "root") and -1 not in self.sign(base.args[0]):
            inner, first = _as_power(base)
            if self.sign(first) <= signs.POSITIVE:
                return self.ratio(inner ** (first * exponent))
        atom = self._opaque(base**exponent, [self.ratio(base), power])
        if -1 not in side:
            self.facts.learn(atom, self.one, signs.NONNEGATIVE)
        return Ratio(atom, self.one)

    def _ln(self, ratio: Ratio) -> Ratio:
        """Of a ratio that is positive. The factors of unknown sign stay together."""
        (above, upper), (below, lower) = map(self.facts.factor, (ratio.top, ratio.bottom))
        lead = above / below
        result, rest = self.constant(0), self.constant(1 if lead > 0 else -1)
        primes = [(p, e) for p, e in abs(lead.p).factor_smooth()]
        primes += [(p, -e) for p, e in lead.q.factor_smooth()]
        factors = [(self.ring.constant(p), int(e)) for p, e in primes]
        for factor, exponent in factors + upper + [(f, -e) for f, e in lower]:
            side = self.poly_sign(factor) - signs.NULL
            if len(side) != 1:
                rest = self._multiply(rest, self._power(Ratio(factor, self.one), exponent))
                continue
            if side == signs.NEGATIVE:
                factor, rest = -factor, self._multiply(rest, self.constant((-1) ** abs(exponent)))
            part = self._ln_of_factor(Ratio(factor, self.one))
            result = self._add(result, self._multiply(part, self.constant(exponent)))
        return (
            result
            if rest.top.is_constant() and rest.bottom.is_one()
            else self._add(result, self._ln_of_factor(rest))
        )

    def _ln_of_factor(self, factor: Ratio) -> Ratio:
        k = self._lone_atom(factor)
        if k in self.exponentials:
            return self.exponentials[k]
        if k is not None and self.atoms[k].radicand is not None:
            whole = self._ln(Ratio(self.atoms[k].radicand, self.one))
            return self._multiply(whole, self.constant(fmpq(1, self.atoms[k].index)))
        side = self.ratio_sign(Ratio(factor.top - factor.bottom, factor.bottom))
        key = f"ln {factor.top} over {factor.bottom}"
        atom = self._atom(key, Atom(call("ln", self.formula(factor))), side)
        self.logarithms[self._atom_keys[key]] = factor
        return Ratio(atom, self.one)

    def _exp(self, ratio: Ratio) -> Ratio:
        result = self.constant(1)
        for zero, side in self.facts.known.values():  # With a + b = 1, x^(a + b) is x.
            if side == signs.NULL and not (ratio.bottom % zero).is_zero():
                other = self.quotient(ratio.top % zero, ratio.bottom % zero)
                ratio = min(ratio, other, key=lambda each: len(each.top) + len(each.bottom))
        for times, term in self._single_terms(ratio):
            if (k := self._lone_atom(term)) in self.logarithms:
                base = self.logarithms[k]
            else:
                key = f"exp {term.top} over {term.bottom}"
                atom = self._atom(key, Atom(call("exp", self.formula(term))), signs.POSITIVE)
                self.exponentials[self._atom_keys[key]] = term
                self.facts.learn(atom - 1, self.one, self.ratio_sign(term))
                base = Ratio(atom, self.one)
            root = self._root(base, times.denominator)
            result = self._multiply(result, self._power(root, times.numerator))
        return result

    def _single_terms(self, ratio: Ratio) -> Iterator[tuple[Fraction, Ratio]]:
        """Rational multiples that add up to the ratio, split alike however it was written."""
        logs = [k for k, atom in self.atoms.items() if atom.expr.op in ("ln", "sum")]
        for logarithm, coefficient in self.collected(ratio.top, logs):
            part = self.quotient(coefficient, ratio.bottom)
            for poly, bottom in zip(
                divmod(part.top, part.bottom), (self.one, part.bottom), strict=True
            ):
                for monomial, times in poly.terms():
                    term = self.quotient(logarithm * self.ring.from_dict({monomial: 1}), bottom)
                    lead = term.top.leading_coefficient()
                    yield as_fraction(times * lead), Ratio(term.top / lead, term.bottom)

    def collected(self, poly: Poly, generators: Iterable[int]) -> list[tuple[Poly, Poly]]:
        """As a polynomial in these generators: each monomial, with its coefficient."""
        chosen = set(generators)
        groups: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = defaultdict(dict)
        for monomial, coefficient in poly.terms():
            own = tuple(e if k in chosen else 0 for k, e in enumerate(monomial))
            groups[own][tuple(a - b for a, b in zip(monomial, own, strict=True))] = coefficient
        return [(self.ring.from_dict({m: 1}), self.ring.from_dict(c)) for m, c in groups.items()]

    def _lone_atom(self, ratio: Ratio) -> int | None:
        used = signs.used(ratio.top)
        lone = len(used) == 1 and ratio.bottom.is_one() and ratio.top == self.ring.gen(used[0])
        return used[0] if lone and used[0] in self.atoms else None

    def poly_sign(self, poly: Poly) -> Signs:
        found = super().poly_sign(poly)
        special = self.exponentials.keys() | self.logarithms.keys()
        if len(found) <= 1 or special.isdisjoint(signs.used(poly)):
            return found
        lead, factors = self.facts.factor(poly)
        parts = [signs.raised(self.facts.sign(f) & self._by_monotony(f), e) for f, e in factors]
        return found & signs.times(signs.sign_of(lead), *parts)

    def _by_monotony(self, poly: Poly) -> Signs:
        """u - v has the sign of ln u - ln v. So look at whichever of the two is the simpler."""
        used = set(signs.used(poly))
        if len(poly) == 2 and used & self.exponentials.keys():
            u, minus_v = (self.ring.from_dict({m: c}) for m, c in poly.terms())
            if self.facts.sign(u) == self.facts.sign(-minus_v) == signs.POSITIVE:
                return self.ratio_sign(self._ln(Ratio(u, -minus_v)))
        logs = used & self.logarithms.keys()
        linear = all(sum(monomial[k] for k in logs) == 1 for monomial in poly.monoms())
        if (
            len(logs) > 1
            and linear
            and len(self.atoms) < self.most_atoms // 2
            and all(abs(c.p) * c.q <= 12 for c in poly.coeffs())
        ):
            with suppress(Rejected):
                power = self._exp(Ratio(poly * poly.coeffs()[-1].q, self.one))
                # What is evident of it, without coming back here.
                return signs.times(
                    self.facts.sign(power.top - power.bottom),
                    self.facts.sign(power.bottom) - signs.NULL,
                )
        return signs.ANY


def _as_power(node: Expr) -> tuple[Expr, Expr]:
    base, second = node.args
    return base, second if node.op == "pow" else ONE / second
