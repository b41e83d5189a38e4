"""The search for short arguments. Its work is counted, so that it ends alike on every machine."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from flint.utils.flint_exceptions import DomainError

from curation.solutions.writing import (
    estimates,
    extremes,
    means,
    reductions,
    retelling,
    signs,
    substitutions,
    sums,
    symmetry,
    tangents,
)
from curation.solutions.writing.claims import Claim, Method, Move
from curation.statement.expr import walk
from curation.verification.checker.errors import Rejected
from curation.verification.checker.proofs import malformed_is_rejected

# After one of these, a claim has lost the shape that estimates and substitutions look for.
_SHAPELESS = ("clear", "cancel", "homogenise", "raise_sides", "eliminate")
_ESTIMATES = ("am_gm", "tangent_line", "cauchy_schwarz", "of_the_factors", "of_the_terms")
# Each with how often it may be used on the way to one claim, and what it may not come after.
_PLAIN: tuple[tuple[Method, int, tuple[str, ...]], ...] = (
    (signs.by_the_condition, 1, ()),
    (signs.on_sight, 1, ()),
    (sums.sum_of_theorems, 1, ()),
    (estimates.am_gm, 1, (*_SHAPELESS, *_ESTIMATES)),
    (means.dot_product, 1, _SHAPELESS),
    (means.of_the_condition, 1, _SHAPELESS),
    (means.of_the_factors, 1, (*_SHAPELESS, *_ESTIMATES)),
    (means.of_the_terms, 1, (*_SHAPELESS, *_ESTIMATES)),
    (tangents.tangent_line, 1, (*_SHAPELESS, *_ESTIMATES)),
    (estimates.cauchy_schwarz, 1, (*_SHAPELESS, *_ESTIMATES)),
    (estimates.drop_bars, 1, _SHAPELESS),
    (substitutions.roots, 1, ("eliminate",)),
    (reductions.homogenise, 1, ("clear", "cancel", "eliminate", "shift", "ratios")),
    (reductions.raise_sides, 2, ()),
    (reductions.absolute_values, 2, ()),
    (reductions.cancel, 1, ("clear",)),
    (reductions.clear, 3, ()),
    (sums.with_conditions, 1, ()),
    (substitutions.ravi, 1, ("cancel", "homogenise", "eliminate")),
    (substitutions.ratios, 1, _SHAPELESS),
    (substitutions.shift, 1, _SHAPELESS),
    (substitutions.gaps, 1, _SHAPELESS),
    (symmetry.order, 1, ("eliminate",)),
    (symmetry.same_side, 1, ("eliminate",)),
    (symmetry.pqr, 1, ("eliminate",)),
    (substitutions.eliminate, 2, ("clear", "cancel", "homogenise")),
)
# These go before the plain moves in a second search, for claims that the first leaves.
_FURTHER: tuple[tuple[Method, int, tuple[str, ...]], ...] = (
    (substitutions.narrow, 2, ()),
    (extremes.uvw, 1, ("eliminate", "pair")),
    (reductions.cancel, 1, ("clear",)),
    (sums.sum_of_theorems, 1, ()),
    (extremes.multiplier, 1, ()),
    (tangents.root_bounds, 1, ("clear", "cancel", "raise_sides", *_ESTIMATES)),
    (extremes.pair, 1, ("eliminate", "uvw")),
    (extremes.endpoints, 3, ()),
    (extremes.discriminant, 2, ()),
    (substitutions.eliminate, 2, ("clear", "cancel", "homogenise")),
    (reductions.clear, 3, ()),
)
_FINISHING = 2
ROUTINE = (
    "square",
    "cube",
    "take fourth",
    "expand",
    "clear",
    "make",
    "factorise",
    "write the difference",
    "substitute",
    "shift",
)
_DEEPEST = 9
# Past this cost, a better argument is looked for.
_LABOURED = 1300
# In characters of LaTeX and prose, about one page; and of numbers with three digits or more.
_LONGEST, _MOST_LARGE_NUMBERS = 2400, 12


@dataclass(frozen=True)
class Argument:
    ideas: tuple[str, ...]
    paragraphs: tuple[str, ...]
    surcharge: int = 0

    @property
    def length(self) -> int:
        return sum(map(len, self.paragraphs))

    @property
    def cost(self) -> int:
        """Numbers that come from nowhere are harder on a reader than their length says."""
        numerals = set(re.findall(r"\d{2,}|\}\{\d+\}", "".join(self.paragraphs)))
        return self.length + self.surcharge + 15 * sum(map(len, numerals))

    @property
    def essence(self) -> frozenset[str]:
        """Two arguments that share this are one proof."""
        return frozenset(idea for idea in self.ideas if not idea.startswith(ROUTINE))


@dataclass
class Search:
    # How many claims may be looked at, for each way to begin. In all, twice as many.
    allowance: int
    _work: int = 0
    _is_second: bool = False
    # The methods that have no move for a claim.
    _barren: set[tuple[Method, Claim]] = field(default_factory=set)
    _known: dict[object, Argument | None] = field(default_factory=dict)

    def arguments(self, claim: Claim) -> list[Argument]:
        """One for each method that the claim yields to, shortest first."""
        found = self._round(claim)
        if not found or found[0].cost > _LABOURED:
            self._is_second, self._known = True, {}
            found += self._round(claim)
        return sorted(found, key=lambda argument: argument.cost)

    def _round(self, claim: Claim) -> list[Argument]:
        found: list[Argument] = []
        left = 2 * self.allowance
        for method in self._methods(claim):
            self._work = share = min(left, self.allowance // (4 if found else 1))
            found += filter(None, [self._by(method, claim)])
            left -= share - self._work
            if found and min(argument.cost for argument in found) < 330:
                break
        return sorted(found, key=lambda argument: argument.cost)

    def retold(self, claim: Claim) -> list[Argument]:
        """The one that begins as the certificate does."""
        self._work = self.allowance
        found = self._by(signs.on_sight, claim) or self._by(retelling.retold, claim)
        return [found] if found else []

    def _methods(self, claim: Claim) -> Iterator[Method]:
        if claim.goal.scope:
            yield from (signs.by_the_condition, signs.on_sight, retelling.retold, retelling.plainly)
            return
        further = _FURTHER if self._is_second else ()
        for method, most, barred in dict.fromkeys((*_PLAIN[:_FINISHING], *further, *_PLAIN)):
            if claim.path.count(method.__name__) < most and set(barred).isdisjoint(claim.path):
                yield method
        yield retelling.retold

    def _first(self, claim: Claim) -> Argument | None:
        key = (claim.goal, claim.larger, claim.taken, claim.proof is None)
        if key not in self._known and self._work > 0 and len(claim.path) <= _DEEPEST:
            self._work -= 1 + sum(1 for _ in walk(claim.goal.target)) // 150
            found = next(filter(None, (self._by(m, claim) for m in self._methods(claim))), None)
            if not found and self._work <= 0:
                return None
            self._known[key] = found
        return self._known.get(key)

    def _by(self, method: Method, claim: Claim) -> Argument | None:
        key = (method, replace(claim, path=()))
        if key in self._barren and claim.proof is None:
            return None
        self._barren.add(key)
        with suppress(Rejected, DomainError), malformed_is_rejected():
            for move in method(claim):
                self._barren.discard(key)
                if argument := self._completed(move, method.__name__):
                    return argument
        return None

    def _completed(self, move: Move, method: str) -> Argument | None:
        ideas, paragraphs, surcharge = [move.idea], [], move.surcharge
        for part in move.parts:
            if isinstance(part, str):
                paragraphs += [part] if part else []
            elif inner := self._first(replace(part, path=(*part.path, method))):
                ideas += inner.ideas
                surcharge += inner.surcharge
                paragraphs += inner.paragraphs
            else:
                return None
        argument = Argument(tuple(dict.fromkeys(filter(None, ideas))), tuple(paragraphs), surcharge)
        large = re.findall(r"\d{3,}", "".join(paragraphs))
        readable = argument.length <= _LONGEST and len(set(large)) <= _MOST_LARGE_NUMBERS
        return argument if readable and len(large) <= 2 * _MOST_LARGE_NUMBERS else None
