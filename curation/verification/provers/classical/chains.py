"""The search for a chain of theorems, shortest first.

A move is taken only if what it leaves holds at every sample. The samples include the points of
equality, so that keeps just the steps that are tight there.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from curation.statement.codec import to_json
from curation.statement.expr import ZERO, Expr, compare, total
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.general.scope import put
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.proofs import apply_rule, malformed_is_rejected
from curation.verification.checker.rules.classical import HOLE, gain, uses
from curation.verification.provers.attempt import Attempt, OutOfWork
from curation.verification.provers.classical import analysis, inductive, means, tangents
from curation.verification.provers.classical.forms import size
from curation.verification.provers.classical.letters import plain_forms
from curation.verification.provers.classical.moves import Family, Move
from curation.verification.provers.classical.position import Position
from curation.verification.search.domain import terms_of
from curation.verification.search.samples import Samples

Moves = Callable[[Position], Iterator[Move]]
# These may cost nothing, and so are tried even at the end of a chain.
_FREE: tuple[Moves, ...] = (
    inductive.hypotheses,
    inductive.sorting,
    analysis.signs,
    analysis.logarithm_bounds,
)
_THEOREMS: tuple[Moves, ...] = (
    means.am_gm,
    means.holder,
    means.norms,
    means.product_of_sums,
    tangents.jensen,
    means.order,
    analysis.standard_bounds,
    analysis.logarithms,
    analysis.logarithm_products,
    tangents.levels,
    tangents.extremes,
    tangents.tangent_plane,
    tangents.chords,
    tangents.shares,
    tangents.within_terms,
    inductive.closed_forms,
    inductive.weierstrass,
    inductive.induction,
    analysis.monotony,
    means.squares,
)
_LONGEST_PATH = 12
_LARGEST_REST = 600
_EVIDENT: Step = {"rule": "evident"}


@dataclass
class _Option:
    """A move that the samples allow. It is put to the checker only when its turn comes."""

    move: Move
    # What a theorem leaves of the target, as it comes, and as it may be written instead.
    rest: Expr = ZERO
    written: tuple[Expr, Expr] | None = None
    step: Step | None = None
    goals: list[Position] | None = None


@dataclass
class Search:
    # Counts the work, and has the provers for the plain goals that a chain ends in.
    attempt: Attempt
    # What one of those goals may take.
    share: float
    # Whether those provers have already failed on the first goal as it is.
    tried: bool = False
    _proofs: dict[Goal, Step | None] = field(default_factory=dict)
    _options: dict[tuple[Goal, bool], list[_Option]] = field(default_factory=dict)
    _failed: dict[Goal, int] = field(default_factory=dict)

    def run(self, goal: Goal, samples: Samples, longest: int) -> Step | None:
        if self.tried:
            self._proofs[goal] = None
        start = Position(goal, samples, tight=self.attempt.hints)
        with suppress(OutOfWork):
            for length in range(1, longest + 1) if samples.count else ():
                if proof := self._prove(start, length):
                    return proof
        return None

    def _prove(self, position: Position, length: int) -> Step | None:
        goal = position.goal
        if goal not in self._proofs:
            self._proofs[goal] = self._directly(position)
        if self._proofs[goal] or length <= self._failed.get(goal, -1):
            return self._proofs[goal]
        self._failed[goal] = length
        if len(position.path) > _LONGEST_PATH or not position.samples.count:
            return None
        for option in self._viable(position, length):
            goals = self._goals(position, option) if option.move.cost <= length else []
            if goals and option.step and (proofs := self._all(goals, length - option.move.cost)):
                self._proofs[goal] = option.step | {"then": proofs}
                break
        return self._proofs[goal]

    def _all(self, positions: list[Position], length: int) -> list[Step] | None:
        proofs = []
        for position in reversed(positions):  # The rest of the target is the likeliest to fail.
            if not (proof := self._prove(position, length)):
                return None
            proofs.append(proof)
        return proofs[::-1]

    def _apply(self, goal: Goal, step: Step) -> list[Goal]:
        self.attempt.spend(6 + size(goal.target) / 4 + sum(map(size, goal.hypotheses)) / 12)
        return apply_rule(goal, step)

    def _directly(self, position: Position) -> Step | None:
        goal = position.goal
        with suppress(Rejected):
            self._apply(goal, _EVIDENT)
            return dict(_EVIDENT)
        if any(h.op == "or" for h in goal.hypotheses):
            return None
        for step in map(to_json, plain_forms(position)):
            with suppress(Rejected):
                (plain,) = self._apply(goal, step)
                if self.attempt.is_plausible(plain) and (proof := self._plainly(plain)):
                    return {**step, "then": [proof]}
        return None

    def _plainly(self, goal: Goal) -> Step | None:
        whole = self.attempt
        work = min(self.share, whole.work)
        attempt = Attempt(whole.provers, work, whole.reach, [dict(hint) for hint in whole.hints])
        proof = None
        with suppress(OutOfWork):
            proof = attempt.prove(goal)
        whole.work -= work - max(attempt.work, 0)
        return proof

    def _viable(self, position: Position, length: int) -> Iterator[_Option]:
        goal = position.goal
        if any(h.op == "or" for h in goal.hypotheses):
            yield _Option(Move({"rule": "either"}, 0))
            return
        for free in (True, False) if length else (True,):
            if (goal, free) not in self._options:
                self.attempt.spend(2 if free else 20 + size(goal.target))
                self._options[goal, free] = self._sift(position, _FREE if free else _THEOREMS)
            yield from self._options[goal, free]

    def _sift(self, position: Position, sources: Sequence[Moves]) -> list[_Option]:
        """The options that leave nothing come first. Of those that leave the same, two will do."""
        finishing: list[_Option] = []
        others: list[_Option] = []
        for source in sources:
            with suppress(Rejected), malformed_is_rejected():
                for move in source(position):
                    with suppress(Rejected), malformed_is_rejected():
                        if option := self._sampled(position, move):
                            done = move.step["rule"] == "theorem" and position.samples.vanishes(
                                option.rest
                            )
                            same = (position.samples.vanishes(option.rest - o.rest) for o in others)
                            if done:
                                finishing.append(option)
                            elif option.rest == ZERO or sum(same) < 2:
                                others.append(option)
        return finishing + others

    def _goals(self, position: Position, option: _Option) -> list[Position]:
        if option.goals is None:
            option.goals, step = [], dict(option.move.step)
            with suppress(Rejected), malformed_is_rejected():
                if step["rule"] == "theorem" and "rest" not in step:
                    self.attempt.spend(5 + size(option.rest) / 6)
                    step["rest"] = _written_rest(position, option)
                    require(size(step["rest"]) < _LARGEST_REST, "it has grown too long")
                option.step = to_json(step)
                path = (*position.path, step.get("name", step["rule"]))
                points = position.points + option.move.points
                goals = self._apply(position.goal, option.step)
                if step["rule"] == "sort":  # The samples are in no order.
                    position = replace(position, goal=goals[0], samples=Samples.of_goal(goals[0]))
                option.goals = [
                    replace(position.within(goal), path=path, points=points) for goal in goals
                ]
        return option.goals

    def _sampled(self, position: Position, move: Move) -> _Option | None:
        """The move, made strict if need be, if the samples allow all that it would leave."""
        goal, samples, step = position.goal, position.samples, dict(move.step)
        if step["rule"] != "theorem":
            return _Option(move)
        found = uses(goal, to_json(step))
        taken = total(gain(inequality, context) for _, inequality, context in found)
        self.attempt.spend(1 + size(taken) / 40)
        if (cycle := position.cycle) and not samples.vanishes(taken - cycle.turns(taken)[1]):
            step["cycle"], taken = cycle.cycle, cycle.total(taken)
        rest = goal.target - taken
        # A step that loses nothing is of use only if it closes a sum, or proves an identity.
        idle = (
            samples.vanishes(taken) and step["name"] != "telescoping" and not samples.vanishes(rest)
        )
        if idle or not samples.allow(rest) or not samples.allow(taken):
            return None
        ways = [step]
        if goal.strict and not step.get("strict") and not samples.allow(rest, strict=True):
            ways = [step | way for way in _strict_ways(step)]
        if not (step := next((way for way in ways if self._may_hold(position, way)), {})):
            return None
        option = _Option(replace(move, step=step), rest)
        if move.replacing:
            around, part, larger = move.replacing
            other = found[0][1].smaller if larger else found[0][1].larger
            option.written = (around, put(part, {HOLE: other}))
        return option

    def _may_hold(self, position: Position, step: dict[str, Any]) -> bool:
        goal = position.goal
        try:
            found = uses(goal, to_json(step))
        except Rejected:
            return False
        for use, inequality, _ in found:
            needs = list(inequality.needs)
            if use.strict and inequality.equality is not None:
                needs.append(compare(inequality.equality, step["apart"], 0))
            for need in needs:
                side = need if isinstance(need, Goal) else goal.needing(need)
                self.attempt.spend(0.5 + size(side.target) / 100)
                if not position.samples.narrowed(goal, side).allow(side.target, side.strict):
                    return False
        return True


def _strict_ways(step: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The rows and the direction by which the equality condition may fail."""
    ends = list(step["over"][1:]) if "over" in step else [0, -1]
    rows = [ends[:1], ends[1:]] if step["name"] in ("termwise", "factorwise", "squares") else [ends]
    for chosen in rows:
        for apart in (">", "<"):
            yield {"strict": True, "at": chosen, "apart": apart}


def _written_rest(position: Position, option: _Option) -> Expr:
    """The target with the bound in place of the part, if it is that; else in its normal form."""
    if option.written and not position.samples.vanishes(option.rest):
        around, bound = option.written
        kept = total(terms_of(put(around, {HOLE: _tidy(position, bound)})))
        if (cycle := position.cycle) and "cycle" in option.move.step:
            kept = _in_each_turn(position, cycle, kept)
        if position.samples.vanishes(option.rest - kept):
            return kept
    return position.tidy(option.rest)


def _in_each_turn(position: Position, cycle: Family, changed: Expr) -> Expr:
    """The target, with the change to one of its terms made in those that the term turns into."""
    old, new = terms_of(position.goal.target), terms_of(changed)
    gone = [turn for term in old if term not in new for turn in cycle.turns(term)]
    kept = [t for t in old if not any(position.samples.vanishes(t - other) for other in gone)]
    return total([*(turn for term in new if term not in old for turn in cycle.turns(term)), *kept])


def _tidy(position: Position, bound: Expr) -> Expr:
    """As a whole, or sum by sum, whichever is the shorter."""

    def by_sums(expr: Expr) -> Expr:
        whole = expr.op in ("add", "sum", "prod")
        return position.tidy(expr) if whole else expr.with_args(map(by_sums, expr.args))

    return min(position.tidy(bound), by_sums(bound), key=size)
