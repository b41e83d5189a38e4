"""A normal form spelled so that the names and the order of its unknowns do not matter.

The unknowns are put in order by how the form responds to each, modulo a prime. That is only a
guide: the spelling holds every coefficient, so a poor order can lose a match but not make one.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

from flint import nmod_mpoly_ctx

from curation.statement.fingerprint import digest
from curation.statement.normal import Form
from curation.statement.ring import UNORDERED, Poly, Ratio, used

# 2q + 1 for a prime q, so that a square has exactly one root of any index among the squares.
_PRIME = 4611686018427377339
_ORDER = _PRIME // 2
# Past this many unknowns, those that the form treats alike stay in the order of declaration.
_MOST_SINGLED_OUT = 16

Terms = dict[tuple[tuple[str, int, int], ...], int]


class Spelling:
    """`parts` is the core alone, or the two polynomials of which the core is any combination."""

    def __init__(self, form: Form, parts: Sequence[Poly], boundary: bool = False) -> None:
        self.form, self.parts, self.boundary = form, parts, boundary
        self.kinds = [self._kind(k) for k in range(len(form.names))]
        self.order = _order(self.kinds, _Probe(form, parts, boundary).response)
        self._names = {place: f"x{rank}" for rank, place in enumerate(self.order)}

    def _kind(self, place: int) -> int:
        form = self.form
        marks = (place in form.ring.signed, place in form.integers, place == form.constant)
        marks += (self.boundary and place in form.positive,)  # type: ignore[assignment]
        return sum(mark << k for k, mark in enumerate(marks))

    def domain(self) -> str:
        conditions = {
            digest(c.relation, self.unsigned(c.poly)[0])
            if c.relation in ("=", "!=")
            else digest(c.relation if self.boundary else c.relation[0], self.signed(c.poly))
            for c in self.form.conditions
        }
        edges = {self.unsigned(edge)[0] for edge in self.form.edges if self.boundary}
        return digest([self.kinds[k] for k in self.order], sorted(conditions), sorted(edges))

    def signed(self, poly: Poly) -> str:
        return _text(self._terms(poly))

    def unsigned(self, poly: Poly) -> tuple[str, int]:
        """The same for a polynomial and its multiples, and the sign of this one."""
        terms = self._terms(poly)
        lead = terms[min(terms)] if terms else 1
        return _text(terms, lead), 1 if lead > 0 else -1

    def span(self) -> str:
        """The reduced echelon basis of the two parts."""
        first, second = sorted(map(self._terms, self.parts), key=min)
        second = _eliminated(second, first)
        first = _eliminated(first, second)
        return digest(*(_text(row, row[min(row)]) for row in (first, second)))

    def _terms(self, poly: Poly) -> Terms:
        ring = self.form.ring
        places = sorted((self._name(k), k) for k in used(poly))
        index = {k: ring.index for k, atom in ring.atoms.items() if atom.op == "radical"}
        return {
            tuple(
                (name, *_lowest(int(monomial[k]), index.get(k, 1)))
                for name, k in places
                if monomial[k]
            ): int(coefficient)
            for monomial, coefficient in poly.terms()
        }

    def _name(self, place: int) -> str:
        if place not in self._names:
            atom = self.form.ring.atoms[place]
            args = list(map(self._ratio, atom.args))
            self._names[place] = digest(atom.op, sorted(args) if atom.op in UNORDERED else args)
        return self._names[place]

    def _ratio(self, ratio: Ratio) -> str:
        top, bottom = self._terms(ratio.top), self._terms(ratio.bottom)
        lead = bottom[min(bottom)]
        return digest([_text(part, lead) for part in (top, bottom)])


@lru_cache(maxsize=1024)
def _lowest(top: int, bottom: int) -> tuple[int, int]:
    common = math.gcd(top, bottom) * (1 if bottom > 0 else -1)
    return top // common, bottom // common


def _text(terms: Terms, divisor: int = 1) -> str:
    return digest(sorted((m, _lowest(c, divisor)) for m, c in terms.items()))


def _eliminated(row: Terms, by: Terms) -> Terms:
    pivot = min(by)
    own, other = by[pivot], row.get(pivot, 0)
    monomials = row.keys() | by.keys()
    return {m: c for m in monomials if (c := own * row.get(m, 0) - other * by.get(m, 0))}


def _order(kinds: list[int], response: Callable[[list[int]], int]) -> list[int]:
    """Split the unknowns into classes. Where some are alike, single one out and split again."""
    colours = [_mix(kind) for kind in kinds]
    while True:
        classes = 0
        while classes < (classes := len(set(colours))) < len(colours):
            colours = [
                _mix(colour, response([*colours[:k], _mix(colour, 1), *colours[k + 1 :]]))
                if colours.count(colour) > 1
                else colour
                for k, colour in enumerate(colours)
            ]
        alike = [colour for colour in colours if colours.count(colour) > 1]
        if not alike or len(colours) > _MOST_SINGLED_OUT:
            return sorted(range(len(colours)), key=colours.__getitem__)
        colours[colours.index(min(alike))] = _mix(min(alike), 2, len(alike))


def _mix(*numbers: int) -> int:
    mixed = 0x2545F4914F6CDD1D
    for number in numbers:
        mixed = (mixed ^ number) * 0x9E3779B97F4A7C15 % _PRIME
        mixed = (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9 % _PRIME
    return mixed


class _Probe:
    """The form modulo the prime."""

    def __init__(self, form: Form, parts: Sequence[Poly], boundary: bool) -> None:
        ring = form.ring
        self.size = len(ring.generators)
        self.root = pow(ring.index, -1, _ORDER)
        self.parts = list(map(_modular, parts))
        conditions = [(c.relation, c.poly) for c in form.conditions]
        conditions += [("!=", edge) for edge in form.edges if boundary]
        self.conditions = [(2 if r in ("=", "!=") else 1, _modular(p)) for r, p in conditions]
        self.atoms = [
            (
                place,
                atom.op,
                int(digest(atom.op)[:15], 16),
                [(_modular(arg.top), _modular(arg.bottom)) for arg in atom.args],
            )
            for place, atom in ring.atoms.items()
        ]

    def response(self, colours: list[int]) -> int:
        point = self._point(colours)
        domain = {pow(poly(point), power, _PRIME) for power, poly in self.conditions}
        if len(self.parts) == 1:
            return _mix(self.parts[0](point) ** 2 % _PRIME, *sorted(domain))
        # A cross-ratio is the same for any two combinations of the parts.
        points = [
            point,
            *(self._point([pow(c + k, 3, _PRIME) for c in colours]) for k in (1, 2, 3)),
        ]
        a, b, c, d = ([part(at) for part in self.parts] for at in points)
        top, bottom = _cross(a, b) * _cross(c, d), _cross(a, c) * _cross(b, d)
        return _mix(_divided(top, bottom), *sorted(domain))

    def _point(self, colours: list[int]) -> list[int]:
        point = colours + [0] * (self.size - len(colours))
        for place, op, seed, args in self.atoms:
            values = [_divided(top(point), bottom(point)) for top, bottom in args]
            value = _mix(seed, *(sorted(values) if op in UNORDERED else values))
            point[place] = pow(value, 2 * self.root, _PRIME) if op == "radical" else value
        return point


def _modular(poly: Poly) -> Callable[[list[int]], int]:
    """FLINT's time for a call grows with the number of generators, so drop the unused."""
    if not (places := used(poly)):
        constant = int(poly.leading_coefficient()) % _PRIME if poly else 0
        return lambda _: constant
    context = nmod_mpoly_ctx.get(("x", len(places)), ordering="lex", modulus=_PRIME)
    image = context.from_dict(
        {tuple([m[k] for k in places]): int(c) % _PRIME for m, c in poly.terms()}
    )
    return lambda point: int(image(*[point[k] for k in places]))


def _cross(first: list[int], second: list[int]) -> int:
    return first[0] * second[1] - first[1] * second[0]


def _divided(top: int, bottom: int) -> int:
    return top * pow(bottom, -1, _PRIME) % _PRIME if bottom % _PRIME else 0
