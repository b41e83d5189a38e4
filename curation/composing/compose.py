"""Proposals -> problems. The seed alone fixes the order of the proposals, and so which are kept."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import cycle, islice
from random import Random
from typing import Any

from curation.composing.constructions import CONSTRUCTIONS, RARE
from curation.composing.looks import clutter, is_presentable
from curation.composing.proposals import Construction, Proposal
from curation.composing.screening import BUDGET, Fault, Screened, is_guessed, screen
from curation.composing.varying import VARIATIONS, Variation, can_vary, proposed
from curation.families.keys import family_keys
from curation.families.relatives import relative_keys
from curation.reading import read
from curation.records.items import Reading
from curation.records.problems import COMPOSER
from curation.runtime.pool import map_limited
from curation.runtime.workers import Limits, Stopped
from curation.statement.fingerprint import digest
from curation.statement.model import Answer, Question

# Of this many presentable proposals, only the tidiest goes on. The tidiest are few, so the first
# have the most rivals, and a small set is the better for it.
_RIVALS = (24, 20, 16, 12, 8, 4)
# A construction is spent when this many tries, or this many proposals, give nothing new or good.
_MOST_TRIES, _MOST_REPEATS = 100_000, 25
# Few variations of a problem turn out well, so more of those may fail in a row.
_MOST_VARIATIONS = 100
# The largest shares of one construction and of one constant.
_ONE_CONSTRUCTION, _ONE_CONSTANT = 5, 25


# A construction's name, and what it made.
_Job = tuple[str, Proposal | Variation]


@dataclass(frozen=True)
class Composed:
    construction: str
    screened: Screened

    @property
    def row(self) -> dict[str, Any]:
        """Nothing in it tells of the seed, or of its place among the proposals."""
        proposal = self.screened.proposal
        return {
            "id": f"composed-{digest(proposal.problem)[:10]}",
            "problem": proposal.problem,
            "solution": proposal.solution,
            "construction": self.construction,
            "author": COMPOSER,
            **({"varies": proposal.varies} if proposal.varies else {"license": "CC0-1.0"}),
        }


@dataclass
class Composer:
    seed: str
    # The curator's problems to vary, and those to stay clear of, with their relatives.
    originals: Sequence[Reading] = ()
    avoided: Sequence[Reading] = ()
    # The names of the constructions to use. By default, all.
    only: Collection[str] = ()
    processes: int = 0
    thrown_away: Counter[str] = field(default_factory=Counter)

    def compose(self, count: int) -> Iterator[Composed]:
        """Fewer than `count` if the constructions have no more to give."""
        streams = self._streams()
        most = count if self.only else max(count // _ONE_CONSTRUCTION, 1)
        by_construction: Counter[str] = Counter()
        by_constant: Counter[str] = Counter()
        failures: Counter[str] = Counter()
        taken, done = _keys(family_keys, [*self.originals, *self.avoided]), set[str]()
        taken |= _lone_squares()
        shunned = _keys(relative_keys, self.avoided)
        outcomes = map_limited(_screen, _in_turn(streams, done), Limits(), self.processes)
        with closing(outcomes):
            # Workers run ahead, so what they bring of a construction that is done must not count.
            for name, outcome in ((n, found) for (n, _), found in outcomes if n not in done):
                failures[name] += 1
                if not isinstance(outcome, Screened):
                    fault = outcome.reason if isinstance(outcome, Stopped) else outcome
                    self.thrown_away[fault] += 1
                elif taken & outcome.keys or (
                    shunned & outcome.relatives and name in CONSTRUCTIONS
                ):
                    self.thrown_away["known"] += 1
                elif by_constant[outcome.constant] >= max(count // _ONE_CONSTANT, 1):
                    self.thrown_away["common_constant"] += 1
                else:
                    taken |= outcome.keys
                    failures[name] = 0
                    by_construction[name] += 1
                    by_constant[outcome.constant] += 1
                    yield Composed(name, outcome)
                if by_construction.total() == count:
                    return
                patience = _MOST_REPEATS if name in CONSTRUCTIONS else _MOST_VARIATIONS
                if by_construction[name] == most or failures[name] == patience:
                    done.add(name)

    def _streams(self) -> dict[str, Iterator[Proposal | Variation]]:
        """Each construction has random numbers of its own, so that one never moves another."""
        questions = [(r.problem.id, q) for r in self.originals for q in r.questions if can_vary(q)]
        streams: dict[str, Iterator[Proposal | Variation]] = {
            name: _proposals(construction, Random(digest(self.seed, name)))
            for name, construction in CONSTRUCTIONS.items()
        }
        for name, vary in VARIATIONS.items() if questions else ():
            streams[name] = _variations(vary, questions, Random(digest(self.seed, name)))
        return {name: s for name, s in streams.items() if name in self.only or not self.only}


def _keys(
    keys: Callable[[Question, Answer | None], set[str]], readings: Sequence[Reading]
) -> set[str]:
    return {key for one in readings for q in one.questions for key in keys(q, one.answer)}


def _lone_squares() -> set[str]:
    """The families of (pa - qb)² times a positive factor, which every textbook has."""
    pairs = ((p, q) for q in range(1, 7) for p in range(1, q + 1) if math.gcd(p, q) == 1)
    claims = (rf"${p * p}a^2 + {q * q}b^2 \ge {2 * p * q}ab$" for p, q in pairs)
    questions = (read(f"Let $a, b > 0$. Prove that {claim}.")[0] for claim in claims)
    return {key for question in questions for key in family_keys(question)}


def _proposals(construction: Construction, choices: Random) -> Iterator[Proposal]:
    seen: set[str] = set()
    repeats = given = 0
    while repeats < _MOST_REPEATS:
        wanted = _RIVALS[min(given // 2, len(_RIVALS) - 1)]
        made = filter(None, (construction(choices) for _ in range(_MOST_TRIES)))
        rivals = sorted(islice(filter(is_presentable, made), wanted), key=clutter)
        if not rivals:
            return
        repeats += 1
        for proposal in rivals:
            (question,) = read(proposal.problem)
            # Renamed letters give the same problem, which is not worth verifying twice.
            if not seen & (keys := family_keys(question)) and not is_guessed(question):
                seen |= keys
                repeats, given = 0, given + 1
                yield proposal
                break


def _variations(
    vary: Callable[[Question, Random], Question | None],
    questions: Sequence[tuple[str, Question]],
    choices: Random,
) -> Iterator[Variation]:
    seen: set[Question | None] = {None}
    repeats = 0
    while repeats < _MOST_VARIATIONS:
        name, question = choices.choice(questions)
        repeats += 1
        if (bound := vary(question, choices)) not in seen and bound:
            seen.add(bound)
            repeats = 0
            yield Variation(name, bound)


def _in_turn(streams: dict[str, Iterator[Proposal | Variation]], done: set[str]) -> Iterator[_Job]:
    spent: set[str] = set()
    for resting in cycle([frozenset[str](), RARE]):
        if not streams.keys() - done - spent:
            return
        for name in (name for name in streams if name not in done | spent | resting):
            if given := next(streams[name], None):
                yield name, given
            else:
                spent.add(name)


def _screen(job: _Job, _checkpoint: object) -> Screened | Fault:
    _, given = job
    if isinstance(given, Proposal):
        return screen(given)
    if not isinstance(proposal := proposed(given, BUDGET), Proposal):
        return proposal
    return screen(proposal) if is_presentable(proposal) else "untidy"
