"""The search for short arguments. Its work is counted, so that it ends alike on every machine."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from curation.solutions.writing import reductions, signs, sums
from curation.solutions.writing.claims import Claim, Method, Move
from curation.verification.checker.errors import Rejected
from curation.verification.checker.proofs import malformed_is_rejected

# Each with how often it may be used on the way to one claim.
_PLAIN: tuple[tuple[Method, int], ...] = (
    (signs.on_sight, 1),
    (sums.sum_of_theorems, 1),
    (reductions.homogenise, 1),
    (reductions.raise_sides, 2),
    (reductions.absolute_values, 2),
    (reductions.cancel, 1),
    (reductions.clear, 3),
)
_DEEPEST = 9
# In characters of LaTeX and prose: about one page.
LONGEST = 2600


@dataclass(frozen=True)
class Argument:
    ideas: tuple[str, ...]
    paragraphs: tuple[str, ...]

    @property
    def length(self) -> int:
        return sum(map(len, self.paragraphs))


@dataclass
class Search:
    # How many claims may be looked at, for each way to begin.
    allowance: int
    _work: int = 0
    _known: dict[object, Argument | None] = field(default_factory=dict)

    def arguments(self, claim: Claim) -> list[Argument]:
        """One for each method that the claim yields to, shortest first."""
        found: list[Argument] = []
        for method in self._methods(claim):
            self._work = self.allowance // (3 if found else 1)
            found += filter(None, [self._by(method, claim)])
            if found and found[0].length < 250:
                break
        return sorted(found, key=lambda argument: argument.length)

    def _methods(self, claim: Claim) -> Iterator[Method]:
        if claim.is_plain:
            yield from (m for m, most in _PLAIN if claim.path.count(m.__name__) < most)

    def _first(self, claim: Claim) -> Argument | None:
        key = (claim.goal, claim.larger, claim.taken, claim.proof is None)
        if key not in self._known and self._work > 0 and len(claim.path) <= _DEEPEST:
            self._work -= 1
            found = next(filter(None, (self._by(m, claim) for m in self._methods(claim))), None)
            if not found and self._work <= 0:
                return None
            self._known[key] = found
        return self._known.get(key)

    def _by(self, method: Method, claim: Claim) -> Argument | None:
        with suppress(Rejected), malformed_is_rejected():
            for move in method(claim):
                if argument := self._completed(move, method.__name__):
                    return argument
        return None

    def _completed(self, move: Move, method: str) -> Argument | None:
        ideas, paragraphs = [move.idea], []
        for part in move.parts:
            if isinstance(part, str):
                paragraphs.append(part)
            elif inner := self._first(replace(part, path=(*part.path, method))):
                ideas += inner.ideas
                paragraphs += inner.paragraphs
            else:
                return None
        argument = Argument(tuple(dict.fromkeys(filter(None, ideas))), tuple(paragraphs))
        return argument if argument.length <= LONGEST else None
