"""Formulas as the systems of polynomials that `shapes` compares."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from curation.families.shapes import PRIME, Block, Part, Shape, logarithm, residue
from curation.statement.expr import Expr
from curation.statement.ring import UNORDERED, Poly, Ratio, Ring, factored, power, times, used

_ROOM = 24
_Powers = list[tuple[Poly, Fraction]]


class System(Ring):
    """Every unknown counts as positive, and is a power high enough to have all its roots."""

    def __init__(self, names: Sequence[str], index: int, atoms: int, factoring: bool) -> None:
        super().__init__(len(names), min(atoms, _ROOM), index)
        self._factoring = factoring
        self.signed.update(range(len(names)))
        self.letters: Mapping[str, Ratio] = {
            name: self.whole(self.generators[k] ** index) for k, name in enumerate(names)
        }

    def of(self, expr: Expr) -> Ratio:
        return self.value(expr, self.letters)

    def raised(self, base: Ratio, exponent: Fraction) -> Ratio:
        """Without `factoring`, a radicand stays whole: a^3 + b^3 has factors, and a + b none."""
        if exponent.denominator == 1 or base.top.is_zero():
            return base**exponent.numerator
        sides = [self._square_free(poly) for poly in (base.top, base.bottom)]
        if self._factoring:
            sides = [
                [(f, count * n) for poly, count in s for f, n in _factors(poly)] for s in sides
            ]
        if (base.top.leading_coefficient() < 0) != (base.bottom.leading_coefficient() < 0):
            odd = (
                (s, k) for s in sides for k, (f, n) in enumerate(s) if n % 2 and not self.sign(f)
            )
            side, k = next(odd, (sides[0], 0))
            side[k] = (-side[k][0], side[k][1])
        top, bottom = (self._root(side, self.index // exponent.denominator) for side in sides)
        return Ratio.of(top, bottom) ** exponent.numerator

    def _square_free(self, poly: Poly) -> list[tuple[Poly, int]]:
        """Its content, its generators, and one factor for each multiplicity."""
        content, factors = poly.factor_squarefree()
        by_count: dict[int, Poly] = defaultdict(lambda: self.one)
        for factor, count in factors:
            if len(factor) > 1:
                by_count[int(count)] *= factor
        degrees = poly.term_content().degrees()
        return [
            (self.one * abs(content), 1),
            *((self.generators[k], int(degree)) for k, degree in enumerate(degrees) if degree),
            *((factor, count) for count, factor in by_count.items()),
        ]

    def has_roots(self, ratio: Ratio) -> bool:
        """Other than those of numbers and of monomials."""
        places = (k for poly in (ratio.top, ratio.bottom) for k in used(poly) if k in self.atoms)
        return any(self.atoms[k].op == "radical" and not self._number(k) for k in places)

    def has_factors_under_roots(self) -> bool:
        radicands = (atom.args[0].top for atom in self.atoms.values() if atom.op == "radical")
        return any(len(_factors(poly)) > 1 for poly in radicands)

    def lowest(self, ratio: Ratio) -> Ratio:
        """With whole powers of radicals multiplied out."""
        return Ratio.of(self.reduced(ratio.top), self.reduced(ratio.bottom))

    def part(self, role: str, poly: Poly, shift: Sequence[int] = ()) -> Part:
        """The root of a number is a coefficient here, and no generator."""
        if poly.is_zero():
            raise ZeroDivisionError
        numbers = {k: value for k in used(poly) if (value := self._number(k))}
        terms = []
        for monomial, coefficient in poly.terms():
            exponents, size = list(map(int, monomial)), logarithm(abs(int(coefficient)))
            for k, number in numbers.items():
                size += logarithm(number) * residue(Fraction(exponents[k], self.index))
                exponents[k] = 0
            for k, step in enumerate(shift):
                exponents[k] += 0 if self._number(k) else step
            terms.append((exponents, size % PRIME, coefficient > 0))
        return Part(role, terms)

    def _number(self, place: int) -> int | None:
        atom = self.atoms.get(place)
        if atom and atom.op == "radical" and atom.args[0].top.is_constant():
            return abs(int(atom.args[0].top.leading_coefficient()))
        return None

    def quotient(self, ratio: Ratio) -> Block:
        """The same for its multiples, its powers and its reciprocal."""
        powers = self._powers(ratio)
        exponents = [exponent for factor, exponent in powers if len(factor) > 1]
        unit = Fraction(
            math.gcd(*(e.numerator for e in exponents)) or 1,
            math.lcm(*(e.denominator for e in exponents)),
        )
        top, bottom, shift = self.one, self.one, [0] * len(self.generators)
        for factor, exponent in powers:
            if len(factor) == 1:
                shift[used(factor)[0]] += residue(exponent / unit)
            elif exponent > 0:
                top = times(top, power(factor, int(exponent / unit)))
            else:
                bottom = times(bottom, power(factor, int(-exponent / unit)))
        parts = (
            self.part("side", self.reduced(top), shift),
            self.part("side", self.reduced(bottom)),
        )
        return [replace(part, scalable=True) for part in parts]

    def _powers(self, ratio: Ratio) -> _Powers:
        """Coprime factors with their exponents, also from inside roots and absolute values."""
        waiting = [
            (factor, Fraction(sign * count))
            for sign, poly in ((1, ratio.top), (-1, ratio.bottom))
            for factor, count in self._square_free(poly)
        ]
        powers: _Powers = []
        while waiting:
            factor, exponent = waiting.pop()
            if factor.is_constant() or not exponent:
                continue
            atom = self.atoms.get(used(factor)[0]) if len(factor) == 1 else None
            if atom and atom.op == "radical":
                inner = self._square_free(atom.args[0].top)
                waiting += [(f, exponent * count / self.index) for f, count in inner]
                continue
            if atom and atom.op == "max" and len(atom.args) == 2 and atom.args[0] == -atom.args[1]:
                waiting += [(f, exponent * n) for f, n in self._powers(atom.args[0])]
                continue
            for k, (other, others) in enumerate(powers):
                if not (common := factor.gcd(other)).is_constant():
                    del powers[k]
                    waiting += [(common, exponent + others), (other / common, others)]
                    waiting.append((factor / common, exponent))
                    break
            else:
                powers.append((factor, exponent))
        return powers

    def shape(self, blocks: Sequence[Block], fixed: bool = False) -> Shape:
        """With what defines their atoms. `fixed` unknowns may only be renamed and inverted."""
        blocks = list(blocks)
        for place in reversed(self.atoms):
            if _mention(blocks, place):
                blocks += self._definition(place)
        if fixed:
            unknowns = [k for k in range(self.unknowns) if _mention(blocks, k)]
            blocks += [self._anchor("unknown", k, (self.index, -self.index)) for k in unknowns]
        return Shape(blocks)

    def _definition(self, place: int) -> list[Block]:
        atom, generator = self.atoms[place], self.generators[place]
        if atom.op == "radical":
            radicand = self.reduced(atom.args[0].top)
            return [[self.part("root", generator**self.index), self.part("radicand", radicand)]]
        blocks = [self._anchor(atom.op, place, (1,))]
        for k, argument in enumerate(map(self.lowest, atom.args)):
            role = f"{atom.op} {0 if atom.op in UNORDERED else k}"
            tops = [] if argument.top.is_zero() else [self.part(role, argument.top)]
            blocks.append([*tops, self.part("under", argument.bottom * generator)])
        return blocks

    def _anchor(self, role: str, place: int, exponents: Iterable[int]) -> Block:
        """It keeps a generator from being scaled, or mixed with the others."""
        places = range(len(self.generators))
        terms = [([exponent * (k == place) for k in places], 0, True) for exponent in exponents]
        return [Part(role, terms), self.part("one", self.one)]


def _factors(poly: Poly) -> list[tuple[Poly, int]]:
    """Of a primitive polynomial, without its sign. A number stays as it is."""
    return [(poly, 1)] if poly.is_constant() else factored(poly)[1]


def _mention(blocks: Sequence[Block], place: int) -> bool:
    return any(term[0][place] for block in blocks for part in block for term in part.terms)
