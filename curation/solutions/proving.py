"""Proofs of a solution's steps: each from the earlier ones if it can be, or else on its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

from curation.records.verdicts import Budget
from curation.solutions.inferences import (
    Sides,
    by_adding,
    by_am_gm,
    by_holder,
    by_multiplying,
    is_evident,
    is_implied,
    quietly,
    sides_of,
    vanishes,
)
from curation.solutions.inverting import proposed_inverse
from curation.solutions.points import Cloud, clouds
from curation.solutions.setting import Setting
from curation.statement.expr import (
    BINDERS,
    WEAK,
    Expr,
    compare,
    free_variables,
    number,
    substitute,
    total,
    var,
    walk,
)
from curation.statement.model import Statement
from curation.statement.triangle import rotations
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.general.scope import put
from curation.verification.checker.goal import Goal
from curation.verification.checker.obligations import gap
from curation.verification.checker.openings import general_goal
from curation.verification.checker.proofs import malformed_is_rejected
from curation.verification.judging.validity import is_general
from curation.verification.provers import strategy
from curation.verification.search.instances import counted_variables

# Limits on work, not on time, so that a status is the same on every machine.
_MOST_QUICK_FAILURES, _MOST_SEARCH_FAILURES, _MOST_SEARCHES = 5, 2, 24
_RECENT, _MOST_LEMMAS = 4, 24


@dataclass(frozen=True)
class Obligation:
    """A step's comparison, with what is surely assumed there."""

    setting: Setting
    written: Expr
    # The conditions that the setting was made from.
    under: frozenset[Expr]
    # Some of them are values on trial.
    is_special: bool

    @cached_property
    def statement(self) -> Statement:
        statement = self.setting.statement(*self.setting.spelled(self.written).args)
        if not self.setting.values or self.setting.sequences:
            return statement
        # A substitution leaves hypotheses that say nothing, and only put the provers off.
        simple = tuple(h for h in statement.hypotheses if all(not side.args for side in h.args))
        plain = Goal(simple, total(var(v.name) for v in statement.variables))
        needed = (h for h in statement.hypotheses if h in simple or not is_implied(plain, h))
        return replace(statement, hypotheses=tuple(needed))

    @cached_property
    def is_general(self) -> bool:
        return is_general(self.statement) or bool(self.statement.sequences)

    @cached_property
    def has_sums(self) -> bool:
        nodes = (
            n for f in (*self.statement.hypotheses, gap(self.statement, ">=")) for n in walk(f)
        )
        return any(node.op in BINDERS or node.op == "entry" for node in nodes)

    @cached_property
    def is_searchable(self) -> bool:
        """The provers write sequences out for each choice of the integers in sizes and exponents.

        That work is not counted, and with two such integers it has no useful bound.
        """
        sizes = counted_variables(self.statement) if self.statement.sequences else ()
        return self.written.op != "!=" and len(sizes) <= 1

    def goal(self, relation: str) -> Goal:
        if self.has_sums:
            return general_goal(self.statement, relation)
        return Goal(self.statement.hypotheses, gap(self.statement, relation), "=" not in relation)

    @cached_property
    def symmetries(self) -> list[dict[str, Expr]]:
        """The turns of the unknowns that keep the domain."""
        statement = self.statement
        names = [variable.name for variable in statement.variables if not variable.integer]
        if statement.sequences or not 1 < len(names) <= 4:
            return []
        goal = Goal(statement.hypotheses, total(map(var, names)))
        turns = [dict(zip(names, map(var, turn), strict=True)) for turn in rotations(names)[1:]]
        kept = all(is_implied(goal, put(h, turns[0])) for h in statement.hypotheses)
        return turns if kept else []

    @cached_property
    def cloud(self) -> Cloud | None:
        return next(clouds(self.setting, self.written), None)

    def is_plausible(self) -> bool:
        """No point is known under a supposition that is to be refuted, and then all is.

        Values on trial that miss the domain would prove anything too, but are a mistake.
        """
        if not self.cloud or not self.cloud.columns.shape[1]:
            return not self.is_special
        return not self.cloud.failing(self.setting.spelled(self.written), self.cloud.columns).any()


def proved(obligations: Sequence[Obligation]) -> set[Obligation]:
    """Cheap arguments and short steps first. Each step that is proved may give others cheaply."""
    prover = _Prover()
    left = [one for one in dict.fromkeys(obligations) if quietly(one.is_plausible)]
    left = [one for one in left if not prover.follows(one)]
    for search in (prover.quickly, prover.by_search):
        for one in sorted(left, key=lambda one: sum(1 for _ in walk(one.written))):
            if not prover.follows(one) and search(one):
                # A goal is stated before the steps that reach it.
                left = [other for other in left[::-1] if not prover.follows(other)][::-1]
    for one in left[::-1]:
        prover.follows(one)
    return set(prover.known) & set(obligations)


def _directions(relation: str) -> tuple[str, ...]:
    return (">=", "<=") if relation == "=" else (relation,)


def _uses(lemma: Obligation, one: Obligation) -> Iterator[Expr]:
    """What a proved step says where `one` stands."""
    entries = [node for node in walk(lemma.written) if node.op == "entry"]
    indices = free_variables(lemma.written) & frozenset().union(*map(free_variables, entries))
    # An index is whole, and has the range of its sequence, though the text does not say so.
    ranges = {h for h in lemma.setting.hypotheses if free_variables(h) & indices}
    whole = {v.name for v in one.setting.variables if v.integer} | dict(one.setting.values).keys()
    inside = indices <= whole and {*map(one.setting.spelled, ranges)} <= {*one.setting.hypotheses}
    if lemma.under <= one.under and inside:
        yield lemma.written
    sequences = {sequence.name: sequence for sequence in lemma.setting.sequences}
    for entry in entries[:1]:
        index, sequence = entry.args[0], sequences[entry.name]
        ends = (number(sequence.first), sequence.last)
        bounds = {compare(index, ">=", ends[0]), compare(ends[0], "<=", index)}
        bounds |= {compare(index, "<=", ends[1])}
        about = {c for c in lemma.under | ranges if index.name in free_variables(c)}
        extents = {(sequences[e.name].first, sequences[e.name].last) for e in entries}
        is_whole = len(extents) == 1 and about <= bounds and lemma.under - about <= one.under
        if index.op == "var" and index.name in free_variables(lemma.written) and is_whole:
            left, right = (Expr("sum", (*ends, side), index.name) for side in lemma.written.args)
            yield compare(left, WEAK[lemma.written.op], right)


def _restated(one: Obligation, later: Obligation) -> Obligation | None:
    """`one` after a substitution, if each point of its domain comes from some new letters."""
    old = frozenset(v.name for v in one.setting.variables) | dict(one.setting.values).keys()
    added = later.under - one.under
    new = frozenset().union(*map(free_variables, added)) - old
    is_real = not any(v.integer and v.name in new for v in later.setting.variables)
    if not new or not is_real or later.setting.sequences or not any(c.op == "=" for c in added):
        return None
    with suppress(Rejected), malformed_is_rejected():
        goal, values = one.goal(one.written.op), proposed_inverse(added, new)
        needs = (c for c in later.under if c in added or free_variables(c) & new)
        if all(is_implied(goal, one.setting.spelled(substitute(c, values))) for c in needs):
            return replace(later, written=one.written)
    return None


class _Prover:
    def __init__(self) -> None:
        self.known: list[Obligation] = []
        self._quick_failures = self._search_failures = self._searches = 0
        self._restated: dict[tuple[Obligation, frozenset[Expr]], Obligation | None] = {}
        self._tried: dict[Obligation, int] = {}

    def _keeps(self, one: Obligation, found: bool) -> bool:
        self.known += [one] * found
        return found

    def follows(self, one: Obligation) -> bool:
        if one in self.known or self._tried.get(one) == len(self.known):
            return one in self.known
        self._tried[one] = len(self.known)
        return self._keeps(one, quietly(lambda: self._follows(one)))

    def _follows(self, one: Obligation) -> bool:
        relation = one.written.op
        if relation == "!=":
            return any(is_evident(one.goal(sign)) for sign in "<>")
        goals = [one.goal(sign) for sign in _directions(relation)]
        goal = goals[0]
        if ("=" in relation and vanishes(goal, goal.target)) or all(map(is_evident, goals)):
            return True
        if relation == "=":
            return False
        claim, cloud = sides_of(one.setting.spelled(one.written)), one.cloud
        lemmas = self._lemmas(one, goal)
        attempts: list[Callable[[], object]] = [
            lambda: by_holder(goal, claim),
            lambda: by_am_gm(goal, claim),
            lambda: lemmas and cloud and by_adding(goal, lemmas, cloud),
            lambda: lemmas and cloud and by_multiplying(goal, claim, lemmas, cloud),
            lambda: lemmas and is_evident(goal.assuming(*(x.condition for x in lemmas[-_RECENT:]))),
            lambda: self._after_a_substitution(one),
        ]
        return any(map(quietly, attempts))

    def _after_a_substitution(self, one: Obligation) -> bool:
        places = {other.under: other for other in self.known if one.under < other.under}
        for later in [*places.values()][:_RECENT]:
            if (key := (one, later.under)) not in self._restated:
                self._restated[key] = _restated(one, later)
            if (restated := self._restated[key]) and self.follows(restated):
                return True
        return False

    def _lemmas(self, one: Obligation, goal: Goal) -> list[Sides]:
        """The proved steps, also summed over their index, and with the letters turned.

        A plain one was shown only where it is defined, which must be wherever the goal is.
        """

        def is_usable(lemma: Expr, is_plain: bool) -> bool:
            require(free_variables(lemma) <= goal.variables, "It has other letters.")
            if is_plain or goal.scope is None:
                goal.algebra.require_defined(lemma.args[0] - lemma.args[1])
            return True

        found = []
        for other in (other for other in self.known if other.written.op not in ("=", "!=")):
            for written in _uses(other, one):
                with suppress(Rejected):
                    is_usable(lemma := one.setting.spelled(written), not other.has_sums)
                    found.append((lemma, not other.has_sums))
        found = found[-_MOST_LEMMAS:]
        turned = [(put(lemma, turn), plain) for turn in one.symmetries for lemma, plain in found]
        turned = [pair for pair in turned if quietly(partial(is_usable, *pair))]
        return [sides_of(lemma) for lemma, _ in (*turned, *found)]

    def quickly(self, one: Obligation) -> bool:
        if self._quick_failures >= _MOST_QUICK_FAILURES or not quietly(lambda: one.is_searchable):
            return False

        def attempt() -> bool:
            goals = [one.goal(sign) for sign in _directions(one.written.op)]
            if one.is_general and (goals[0].scope or not one.statement.sequences):
                return all(strategy.prove_general(g.general(), Budget(0.1)) for g in goals)
            return all(strategy.prove(g, [], Budget(0.6), quick=True).proof for g in goals)

        found = quietly(attempt)
        self._quick_failures += not found
        return self._keeps(one, found)

    def by_search(self, one: Obligation) -> bool:
        spent = self._search_failures >= _MOST_SEARCH_FAILURES or self._searches >= _MOST_SEARCHES
        if spent or not quietly(lambda: one.is_searchable):
            return False

        def attempt(relation: str) -> bool:
            goal = one.goal(relation)
            if not one.is_general and strategy.prove(goal, [], Budget(2), quick=True).proof:
                return True
            return bool(strategy.prove_by_theorems(one.statement, relation, [], Budget(0.15)))

        found = quietly(lambda: all(map(attempt, _directions(one.written.op))))
        self._searches += 1
        self._search_failures += not found
        return self._keeps(one, found)
