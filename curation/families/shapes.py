r"""A key for a system of polynomials that no monomial change of variables alters.

Reciprocals, powers, roots, a = x/y and homogenising act linearly on the terms' exponents, so they
keep the space that the columns of exponents span, and the projection onto it. Scaling a variable
adds a vector of that space to the logarithms of the coefficients, so it keeps their residual. The
key is a hash of the projection and the residual, whatever the order of the terms.

All of it is whole numbers modulo a prime. Like any hash it may group, but no label rests on it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np
from flint import fmpz
from numpy.typing import NDArray

from curation.statement.fingerprint import digest
from curation.statement.ring import TooLarge

# The product of two residues fits in 64 bits.
PRIME = 2**31 - 1
_MOST_TERMS = 400
_MOST_FACTORED_BITS = 64
_ROUNDS = 2
_Words = NDArray[np.uint64]
# Orthogonal vectors, each also divided by its squared length.
_Basis = list[tuple[_Words, _Words]]


@dataclass(frozen=True, slots=True)
class Part:
    """A polynomial up to its sign: for each term its exponents, `logarithm` and sign."""

    role: str
    terms: Sequence[tuple[Sequence[int], int, bool]]
    # It may be multiplied by a number, apart from the rest of its block.
    scalable: bool = False


# Parts that may be multiplied by one monomial together, such as a numerator and its denominator.
Block = Sequence[Part]


def residue(number: Fraction) -> int:
    return number.numerator * pow(number.denominator, -1, PRIME) % PRIME


@lru_cache(maxsize=4096)
def logarithm(number: int) -> int:
    """A hash of a positive number that turns products into sums."""
    small = number.bit_length() <= _MOST_FACTORED_BITS
    factors = fmpz(number).factor() if small else [(number, 1)]
    return sum(_code(hex(int(prime))) * int(count) for prime, count in factors) % PRIME


class Shape:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self._parts = [part for block in blocks for part in block]
        owners = (b for b, block in enumerate(blocks) for _ in block)
        rows = [
            (b, p, *term)
            for p, (b, part) in enumerate(zip(owners, self._parts, strict=True))
            for term in part.terms
        ]
        if len(rows) > _MOST_TERMS:
            raise TooLarge
        columns = map(np.array, zip(*rows, strict=True))
        self._block, self._part, exponents, self._logarithms, self._signs = columns
        self._factors = np.equal.outer(range(len(blocks)), self._block)
        variables = exponents.T[exponents.any(axis=0)] % PRIME
        self._basis = _orthogonal([], np.vstack([self._factors, variables]))
        # The number of independent relations among the exponents. a + b + c has none, since a
        # substitution turns it into almost any three terms.
        self.relations = len({(b, *powers) for b, _, powers, *_ in rows}) - len(self._basis)

    def key(self, scaling: bool = True) -> str:
        """Without `scaling`, a variable times a number makes another shape."""
        scalable = np.equal.outer([p for p, x in enumerate(self._parts) if x.scalable], self._part)
        free = _orthogonal(self._basis, scalable)
        # Scaling turns x + 1/x into any px + q/x, so only the coefficients tell them apart.
        if not (scaling := scaling and len(free) < len(self._part)):
            free = _orthogonal([], np.vstack([self._factors, scalable]))
        residual = _without(free, self._logarithms[None, :].astype(np.uint64))[0]

        vectors, duals = map(np.array, zip(*self._basis, strict=True))
        in_block, in_part, alike = (
            np.equal.outer(x, x) for x in (self._block, self._part, self._signs)
        )
        links = (in_block + 2 * in_part + 4 * (in_part & alike)).astype(np.uint64)
        edges = _mixed(_product(vectors.T, duals) * 8 + links)
        roles = np.array([_code(part.role) for part in self._parts], np.uint64)[self._part]
        colours = _mixed(_mixed(roles) + residual)
        for _ in range(_ROUNDS):
            colours = _mixed(colours) + _mixed(edges + colours).sum(axis=1)
        return digest(scaling, sorted(colours.tolist()))


def _orthogonal(basis: _Basis, more: NDArray[np.generic]) -> _Basis:
    """The basis, extended by Gram-Schmidt to span the rows of `more` too."""
    basis, rest = list(basis), _without(basis, more.astype(np.uint64))
    while len(rest := rest[rest.any(axis=1)]):
        vector = rest[0]
        if not (norm := int((vector * vector % PRIME).sum()) % PRIME):
            raise ZeroDivisionError
        basis.append((vector, vector * pow(norm, -1, PRIME) % PRIME))
        rest = _without(basis[-1:], rest[1:])
    return basis


def _without(basis: _Basis, rows: _Words) -> _Words:
    """What is left of each row, orthogonal to the basis."""
    for vector, dual in basis:
        weights = (rows * dual % PRIME).sum(axis=1, keepdims=True) % PRIME
        rows = (rows + (PRIME - weights) * vector) % PRIME
    return rows


def _product(first: _Words, second: _Words) -> _Words:
    """In halves of 16 bits, so that no sum overflows."""
    high, low = first @ (second >> 16) % PRIME, first @ (second & 0xFFFF)
    return np.asarray(((high << 16) + low) % PRIME, np.uint64)


def _mixed(words: _Words) -> _Words:
    words = (words ^ words >> np.uint64(31)) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    return (words ^ words >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)


@lru_cache(maxsize=4096)
def _code(name: str) -> int:
    return int(digest(name), 16) % PRIME
