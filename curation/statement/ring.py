"""Formulas as quotients of integer polynomials.

A generator is an unknown or an atom. An atom is a root of an irreducible polynomial, so that
sqrt(4ab) and 2 sqrt(a) sqrt(b) are one quotient, or any other function of quotients.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

from flint import fmpz, fmpz_mat, fmpz_mpoly_ctx

from curation.statement.expr import Expr, rational_value, walk

Poly: TypeAlias = Any  # FLINT's fmpz_mpoly

# These bound the work, and never the time, so that every machine finds the same keys.
_MOST_PRODUCTS = 100_000
_MOST_TERMS = 1000
_MOST_FACTORED_TERMS = 600
_MOST_FACTORED_DEGREE = 60
_HIGHEST_POWER, _HIGHEST_ROOT = 24, 30
_MOST_FACTORED_BITS = 64
_MOST_POWER_BITS = 1 << 16

# Atoms whose arguments have no order.
UNORDERED = frozenset({"min", "max", "sides", "and", "or"})


class TooLarge(ArithmeticError):
    """The formula has too many terms when it is multiplied out."""


class OutOfAtoms(TooLarge):
    """A ring with more room may do."""


@dataclass(frozen=True, slots=True)
class Ratio:
    top: Poly
    bottom: Poly

    @staticmethod
    def of(top: Poly, bottom: Poly) -> Ratio:
        """In lowest terms."""
        if bottom.is_zero():
            raise ZeroDivisionError
        if bottom.is_one():
            return Ratio(top, bottom)
        common = top.gcd(bottom) * (1 if bottom.leading_coefficient() > 0 else -1)
        return Ratio(top / common, bottom / common)

    def __add__(self, other: Ratio) -> Ratio:
        common = self.bottom.gcd(other.bottom)
        own, others = self.bottom / common, other.bottom / common
        return Ratio.of(times(self.top, others) + times(other.top, own), times(self.bottom, others))

    def __neg__(self) -> Ratio:
        return Ratio(-self.top, self.bottom)

    def __mul__(self, other: Ratio) -> Ratio:
        return Ratio.of(times(self.top, other.top), times(self.bottom, other.bottom))

    def __pow__(self, exponent: int) -> Ratio:
        top, bottom = power(self.top, abs(exponent)), power(self.bottom, abs(exponent))
        return Ratio(top, bottom) if exponent >= 0 else Ratio.of(bottom, top)


def times(first: Poly, second: Poly) -> Poly:
    if len(first) * len(second) > _MOST_PRODUCTS:
        raise TooLarge
    product = first * second
    if len(product) > _MOST_TERMS:
        raise TooLarge
    return product


def power(base: Poly, exponent: int) -> Poly:
    if len(base) <= 1 or not exponent:
        return base**exponent
    return reduce(times, [base] * exponent)


@dataclass(frozen=True, slots=True)
class Atom:
    op: str
    args: tuple[Ratio, ...]


class Ring:
    """The first generators are the unknowns. Every atom "radical" is an `index`-th root."""

    def __init__(self, unknowns: int, room: int, index: int) -> None:
        self.context = fmpz_mpoly_ctx.get(("x", unknowns + room), "lex")
        self.generators: tuple[Poly, ...] = self.context.gens()
        self.one: Poly = self.context.constant(1)
        self.unknowns, self.index = unknowns, index
        self.atoms: dict[int, Atom] = {}
        # What is known to be at least 0 on the domain: generators, and other polynomials.
        self.signed: set[int] = set()
        self.assumed: list[Poly] = []

    def whole(self, poly: Poly) -> Ratio:
        return Ratio(poly, self.one)

    def value(self, expr: Expr, letters: Mapping[str, Ratio]) -> Ratio:
        if expr.op == "var":
            return letters[expr.name]
        if expr.op == "num":
            number = Fraction(expr.name)
            return Ratio(self.one * number.numerator, self.one * number.denominator)
        if (exponent := exponent_of(expr)) is not None:
            return self.raised(self.value(expr.args[0], letters), exponent)
        args = [self.value(arg, letters) for arg in expr.args]
        match expr.op:
            case "neg":
                return -args[0]
            case "add":
                return reduce(Ratio.__add__, args)
            case "mul":
                return reduce(Ratio.__mul__, args)
            case "div":
                return args[0] * args[1] ** -1
            case "abs":
                return self._extreme("max", [args[0], -args[0]], signed=True)
            case "min" | "max":
                return self._extreme(expr.op, args, signed=False)
        signed = expr.op in ("pi", "e", "exp") or (expr.op == "pow" and self._signed(args[0]))
        return self.whole(self.atom(expr.op, args, signed))

    def atom(self, op: str, args: Iterable[Ratio], signed: bool = False) -> Poly:
        new = Atom(op, tuple(sorted(args, key=repr) if op in UNORDERED else args))
        place = next((k for k, atom in self.atoms.items() if atom == new), None)
        if place is None:
            place = self.unknowns + len(self.atoms)
            if place == len(self.generators):
                raise OutOfAtoms
            self.atoms[place] = new
        if signed:
            self.signed.add(place)
        return self.generators[place]

    def raised(self, base: Ratio, exponent: Fraction) -> Ratio:
        if exponent.denominator == 1 or base.top.is_zero():
            return base**exponent.numerator
        steps = self.index // exponent.denominator
        (above, top), (below, bottom) = self.split(base.top), self.split(base.bottom)
        rest = Ratio.of(top, bottom)
        root = Ratio.of(self._root(above, steps), self._root(below, steps))
        if rest.bottom.is_one() and exponent.denominator % 2 == 0:
            # Where an even root is defined, what is left under it is not negative either.
            root *= self.whole(self._root([] if rest.top.is_one() else [(rest.top, 1)], steps))
        elif rest.top != rest.bottom:
            root *= self.whole(self.atom(f"root{exponent.denominator}", [rest]))
        return root**exponent.numerator

    def _root(self, factors: list[tuple[Poly, int]], steps: int) -> Poly:
        root = self.one
        for factor, count in factors:
            bases = [(factor, 1)]
            if factor.is_constant() and (n := fmpz(factor.leading_coefficient())) > 0:
                small = n.bit_length() <= _MOST_FACTORED_BITS
                bases = [(self.one * p, k) for p, k in n.factor()] if small else bases
            for base, k in bases:
                outside, inside = divmod(count * k * steps, self.index)
                root = times(root, power(base, outside))
                if inside:
                    root *= self.atom("radical", [self.whole(base)], signed=True) ** inside
        return root

    def _extreme(self, op: str, args: list[Ratio], signed: bool) -> Ratio:
        """A common positive factor stands outside a maximum."""
        top = reduce(lambda a, b: a.gcd(b), (arg.top for arg in args))
        bottom = reduce(lambda a, b: times(a, b / a.gcd(b)), (arg.bottom for arg in args))
        if top.is_zero():
            return args[0]
        common = Ratio.of(top / self.split(top)[1], bottom / self.split(bottom)[1])
        signed = signed or all(map(self._signed, args))
        return common * self.whole(self.atom(op, [arg * common**-1 for arg in args], signed))

    def _signed(self, ratio: Ratio) -> bool:
        return self.sign(ratio.top) * self.sign(ratio.bottom) > 0

    def split(self, poly: Poly) -> tuple[list[tuple[Poly, int]], Poly]:
        """The factors that are evidently not negative, with their powers, and what is left."""
        if poly.is_zero():
            return [], poly
        content, factors = factored(poly)
        positive = [(self.one * abs(content), 1)]
        rest = self.one if content > 0 else -self.one
        for factor, count in factors:
            if sign := self.sign(factor):
                positive.append((factor * sign, count))
                rest *= sign**count
            else:
                rest *= factor**count
        return positive, rest

    def sign(self, poly: Poly) -> int:
        """1 or -1 if the polynomial evidently keeps that sign on the domain, and otherwise 0."""
        signs = {coefficient > 0 for coefficient in poly.coeffs()}
        if len(signs) == 1:
            free = [k for k in used(poly) if k not in self.signed]
            if not free or not any(monomial[k] % 2 for monomial in poly.monoms() for k in free):
                return 1 if True in signs else -1
        for sign in (1, -1):
            if poly * sign in self.assumed or _definite(poly * sign):
                return sign
        return 0

    def reduced(self, poly: Poly) -> Poly:
        """With each radical's `index`-th power replaced by its radicand."""
        for place, atom in reversed(self.atoms.items()):
            if atom.op == "radical" and poly.degrees()[place] >= self.index:
                high, low = divmod(poly, self.generators[place] ** self.index)
                while not high.is_zero():
                    poly = low + times(high, atom.args[0].top)
                    high, low = divmod(poly, self.generators[place] ** self.index)
        return poly

    def without_radical_factors(self, poly: Poly) -> Poly:
        """a + b sqrt(a) becomes sqrt(a) + b."""
        for place, atom in reversed(self.atoms.items()):
            root = self.generators[place]
            while atom.op == "radical" and poly.degrees()[place] > 0:
                high, low = divmod(poly, root)
                quotient, remainder = divmod(low, atom.args[0].top)
                if not remainder.is_zero() or atom.args[0].top == -self.one:
                    break
                poly = high + quotient * root ** (self.index - 1)
        return poly


def identical(first: Expr, second: Expr) -> bool:
    """Whether the two are one quotient, with each letter, root and function as a generator."""
    nodes = walk(first - second)
    ring = Ring(
        0, len({n for n in nodes if n.op not in ("num", "neg", "add", "mul", "div")}) + 1, 1
    )

    def value(expr: Expr) -> Ratio:
        if (number := rational_value(expr)) is not None:
            return Ratio(ring.one * number.numerator, ring.one * number.denominator)
        args = [value(arg) for arg in expr.args]
        match expr.op:
            case "neg":
                return -args[0]
            case "add" | "mul":
                return reduce(Ratio.__add__ if expr.op == "add" else Ratio.__mul__, args)
            case "div":
                return args[0] * args[1] ** -1
            case "pow" if (exponent := rational_value(expr.args[1])) is not None:
                base = args[0]
                if exponent.denominator > 1:
                    index = ring.whole(ring.one * exponent.denominator)
                    base = ring.whole(ring.atom("root", [base, index]))
                bits = max(c.bit_length() for c in (*base.top.coeffs(), *base.bottom.coeffs()))
                if bits * abs(exponent.numerator) <= _MOST_POWER_BITS:
                    return base**exponent.numerator
        return ring.whole(ring.atom(f"{expr.op}:{expr.name}" if expr.name else expr.op, args))

    try:
        return value(first) == value(second)
    except ArithmeticError:
        return False


def exponent_of(expr: Expr) -> Fraction | None:
    """The exponent of a power or root that is multiplied out. Any other is an atom."""
    if expr.op not in ("pow", "root") or not (value := rational_value(expr.args[1])):
        return None
    exponent = value if expr.op == "pow" else 1 / value
    small = abs(exponent.numerator) <= _HIGHEST_POWER and exponent.denominator <= _HIGHEST_ROOT
    return exponent if small else None


def used(poly: Poly) -> list[int]:
    return [k for k, degree in enumerate(poly.degrees()) if degree > 0]


def factored(poly: Poly) -> tuple[int, list[tuple[Poly, int]]]:
    if len(poly) <= _MOST_FACTORED_TERMS and poly.total_degree() <= _MOST_FACTORED_DEGREE:
        content, factors = poly.factor()
    else:
        content, factors = poly.factor_squarefree()
    return int(content), [(factor, int(count)) for factor, count in factors]


def _definite(poly: Poly) -> bool:
    """Sylvester's test of a quadratic, such as x^2 - x + 1 or a^2 - ab + b^2."""
    if poly.total_degree() != 2 or poly.leading_coefficient() < 0:
        return False
    entries: dict[tuple[int, int], int] = {}
    for monomial, coefficient in poly.terms():
        i, j = [*(k for k, e in enumerate(monomial) for _ in range(e)), -1, -1][:2]
        entries[i, j] = entries[j, i] = int(coefficient) * (2 if i == j else 1)
    rows = sorted({i for i, _ in entries})
    return all(
        fmpz_mat([[entries.get((i, j), 0) for j in rows[:size]] for i in rows[:size]]).det() > 0
        for size in range(1, len(rows) + 1)
    )


def common_index(formulas: Iterable[Expr]) -> int:
    """An index of which every root in the formulas is a power."""

    def index(expr: Expr) -> int:
        inner = math.lcm(*map(index, expr.args))
        return inner * (exponent.denominator if (exponent := exponent_of(expr)) else 1)

    return math.lcm(*map(index, formulas))
