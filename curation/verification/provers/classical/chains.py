"""The search for a chain of theorems, shortest first.

A move is taken only if what it leaves holds at every sample. The samples include the points of
equality, so that keeps just the steps that are tight there.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import tee
from typing import Any

from curation.statement.codec import to_json
from curation.statement.expr import ZERO, Expr, compare, total
from curation.verification.checker.errors import Rejected
from curation.verification.checker.general.scope import put
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.proofs import apply_rule, malformed_is_rejected
from curation.verification.checker.rules.classical import HOLE, gain, uses
from curation.verification.provers.attempt import Attempt, OutOfWork
from curation.verification.provers.classical import analysis, inductive, means, tangents
from curation.verification.provers.classical.forms import size
from curation.verification.provers.classical.letters import plain_forms
from curation.verification.provers.classical.position import Move, Position
from curation.verification.search.domain import terms_of
from curation.verification.search.samples import Samples

MOVES: tuple[Callable[[Position], Iterator[Move]], ...] = (
    inductive.hypotheses,
    analysis.signs,
    means.am_gm,
    means.holder,
    means.norms,
    tangents.jensen,
    means.order,
    analysis.standard_bounds,
    analysis.logarithms,
    analysis.logarithm_bounds,
    tangents.tangent_plane,
    tangents.shares,
    inductive.weierstrass,
    inductive.induction,
    analysis.monotony,
    means.squares,
)
_LONGEST_PATH = 12
_LARGEST_REST = 600
_EVIDENT: Step = {"rule": "evident"}

# A step that the checker accepts, its cost, and the goals that it leaves.
_Option = tuple[Step, int, list[Position]]


@dataclass
class Search:
    # Counts the work, and has the provers for the plain goals that a chain ends in.
    attempt: Attempt
    # What one of those goals may take.
    share: float
    _proofs: dict[Goal, Step | None] = field(default_factory=dict)
    _options: dict[Goal, Iterator[_Option]] = field(default_factory=dict)
    _failed: dict[Goal, int] = field(default_factory=dict)

    def run(self, goal: Goal, samples: Samples, longest: int, direct: bool = True) -> Step | None:
        """Without `direct`, the plain provers are known to fail on the goal as it is."""
        if not direct:
            self._proofs[goal] = None
        start = Position(goal, samples)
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
        # Each deeper round goes through the same options again.
        known = self._options.get(goal) or self._find_options(position)
        self._options[goal], options = tee(known)
        for step, cost, goals in options:
            if cost <= length and (proofs := self._all(goals, length - cost)):
                self._proofs[goal] = step | {"then": proofs}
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
        self.attempt.spend(4 + sum(map(size, (goal.target, *goal.hypotheses))) / 12)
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
                    return step | {"then": [proof]}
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

    def _find_options(self, position: Position) -> Iterator[_Option]:
        seen: list[Expr] = []
        for move in self._moves(position):
            try:
                with malformed_is_rejected():
                    found = self._checked(position, move, seen)
            except Rejected:
                continue
            if found:
                yield found

    def _moves(self, position: Position) -> Iterator[Move]:
        if any(h.op == "or" for h in position.goal.hypotheses):
            yield Move({"rule": "either"}, 0)
            return
        self.attempt.spend(10 + size(position.goal.target) / 2)
        for moves in MOVES:
            with suppress(Rejected):
                yield from moves(position)

    def _checked(self, position: Position, move: Move, seen: list[Expr]) -> _Option | None:
        step = dict(move.step)
        if step["rule"] == "theorem" and not self._complete(position, step, seen):
            return None
        written = to_json(step)
        path, points = (*position.path, step.get("name", step["rule"])), position.points + move.points
        goals = self._apply(position.goal, written)
        return written, move.cost, [replace(position.within(g), points=points, path=path) for g in goals]

    def _complete(self, position: Position, step: dict[str, Any], seen: list[Expr]) -> bool:
        """Give a theorem's step its `rest`, if the samples allow all that it would leave."""
        goal, samples, place = position.goal, position.samples, step.pop("place", None)
        found = uses(goal, to_json(step))
        taken = total(gain(inequality, context) for _, inequality, context in found)
        self.attempt.spend(0.5 + size(taken) / 100)
        rest = goal.target - taken
        if not samples.allow(rest) or not samples.allow(taken) or samples.vanishes(taken):
            return False
        if goal.strict and not step.get("strict") and not samples.allow(rest, strict=True):
            ways = (step | way for way in _strict_ways(step))
            if not (strict := next((way for way in ways if self._may_hold(position, way)), None)):
                return False
            step.update(strict)
        elif not self._may_hold(position, step):
            return False
        if "rest" not in step:
            if not samples.vanishes(rest):
                if any(samples.vanishes(rest - other) for other in seen):
                    return False
                seen.append(rest)
            self.attempt.spend(5 + size(rest) / 10)
            step["rest"] = _written_rest(position, rest, place, found[0][1])
        if step.get("in") == Expr("var", name=HOLE):
            del step["in"]
        return size(step["rest"]) < _LARGEST_REST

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
    rows = [ends[:1], ends[1:]] if step["name"] in ("termwise", "squares") else [ends]
    for chosen in rows:
        for apart in (">", "<"):
            yield {"strict": True, "at": chosen, "apart": apart}


def _written_rest(position: Position, rest: Expr, place: Any, inequality: Any) -> Expr:
    """The target with the bound in place of the part, if it is that; else in its normal form."""
    if position.samples.vanishes(rest):
        with suppress(Rejected):
            if position.tidy(rest) == ZERO:
                return ZERO
    if place:
        where, part, larger = place
        bound = put(part, {HOLE: inequality.smaller if larger else inequality.larger})
        kept = total(terms_of(put(where.around, {HOLE: position.tidy(bound)})))
        if position.samples.vanishes(rest - kept):
            return kept
    return position.tidy(rest)
