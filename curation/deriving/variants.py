"""Further relation questions from one confirmed part. This runs inside a worker.

A claim that cannot be proved costs many seconds, so no variant sets the provers a new hard one.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from curation.deriving.caching_verifier import CachingVerifier
from curation.deriving.constants import into_fraction
from curation.deriving.nearby import nearby, nearest
from curation.deriving.placement import MOST_PLACEMENTS, candidates, with_constant
from curation.deriving.variant_verdicts import MIRRORED_OPTIONS, loosened, swapped, swapped_question
from curation.deriving.worth import dullness, shows_both_sides
from curation.records.items import Bridge, Dullness, Finding, Part, Variant
from curation.records.verdicts import Verdict
from curation.statement.expr import WEAK, Expr, free_variables, operator, rational_value, walk
from curation.statement.fingerprint import digest
from curation.statement.model import OPTION_RELATIONS, Question
from curation.verification.checker.errors import Rejected
from curation.verification.judging.validity import counterexamples

_NOT_IN_THE_SOURCE = ("new_factor", "zero_side")


@dataclass(frozen=True, slots=True)
class _Place:
    """Where a constant may be changed."""

    bound: Question
    # The source's value there, and the value to push past.
    old: Expr
    best: Expr
    # The source has no number there, or only a side that is 0.
    is_added: bool


def variants(part: Part, ask: CachingVerifier) -> Iterator[Variant]:
    """The faithful question swapped, then each change of its constant, as it is and swapped."""
    if part.relation is None:
        return
    if part.relation.verdict.relation != "C":
        yield from _swapped(Variant(part.relation), ask)
    for variant in _changed(part, part.relation, ask):
        yield variant
        yield from _swapped(variant, ask)


def _changed(part: Part, faithful: Finding, ask: CachingVerifier) -> Iterator[Variant]:
    option = faithful.verdict.relation
    if option is None or option == "F":
        return
    # Blind to letters and order, so that a renaming keeps a published variant.
    sides = (faithful.question.statement.left, faithful.question.statement.right)
    seed = digest(sorted(n.name if n.op == "num" else n.op for side in sides for n in walk(side)))
    places: list[_Place] = []
    best = part.bound.verdict.constant if part.bound else None
    if part.bound and best:
        added = part.placement in _NOT_IN_THE_SOURCE
        places.append(_Place(part.bound.question, part.loose_constant or best, best, added))
    relation = WEAK.get(OPTION_RELATIONS[option], ">=")
    for one in islice(candidates(faithful.question, relation), MOST_PLACEMENTS // 2):
        if one.original is not None and all(one.question != known.bound for known in places):
            added = one.placement in _NOT_IN_THE_SOURCE
            places.append(_Place(one.question, one.original, one.original, added))
    # 0 has no neighbour that looks like it.
    places.sort(key=lambda place: rational_value(place.best) == 0)
    own = [place for place in places if not place.is_added]

    yield from _first_and_worthy(
        (v for place in places[:2] for v in _pushed(place, seed, ask)),
        (v for place in own[:2] for v in _pushed(place, seed, ask, worthy=True)),
    )
    if part.bound and best and part.loose_constant and _is_proved(part.bound.verdict):
        finding = ask(_relation_at(part.bound.question, best))
        if _is_proved(finding.verdict):
            yield Variant(finding, "sharpened", old=part.loose_constant, new=best)
    if option in "AB":
        # A factor leaves the sides equal where it multiplies 0. Then another place may do.
        yield from _first_and_worthy(
            (v for place in places for v in _loosened(faithful, place, seed, ask)),
            (v for place in own for v in _loosened(faithful, place, seed, ask)),
        )


def _first_and_worthy(natural: Iterator[Variant], worthy: Iterator[Variant]) -> Iterator[Variant]:
    """The most natural variant is made even if it is dull, since a release may hold it."""
    for first in islice(natural, 1):
        yield first
        yield from islice(worthy, 1 if first.dull else 0)


def _is_proved(verdict: Verdict) -> bool:
    proved_in_full = verdict.verdict == "confirmed" and verdict.certificate is not None
    return proved_in_full and verdict.evidence != "numeric"


def _relation_at(bound: Question, value: Expr) -> Question:
    statement = with_constant(bound, value)
    left, right = (into_fraction(side, value) for side in (statement.left, statement.right))
    return Question(
        "relation", replace(statement, left=left, right=right), assumptions=bound.assumptions
    )


def _pushed(
    place: _Place, seed: str, ask: CachingVerifier, worthy: bool = False
) -> Iterator[Variant]:
    bound, best = place.bound, place.best
    values = nearby(best, bound.sense == "largest", seed)[:8]
    if worthy:
        like = with_constant(bound, best)
        values = [v for v in values if not shows_both_sides(with_constant(bound, v), like)]
    # Pushed too far, the inequality only turns round. Then the nearest value may still do.
    for new in dict.fromkeys([*values[:2], *nearest(best, values)[:1]]):
        question = _relation_at(bound, new)
        if all(next(counterexamples(question.statement, r), None) for r in (">=", "<=")):
            finding = ask(question)
            if _is_proved(finding.verdict) and finding.verdict.relation == "F":
                dull = "scaled_side" if place.is_added else dullness(finding)
                yield Variant(finding, "pushed", old=place.old, new=new, dull=dull)


def _loosened(
    faithful: Finding, place: _Place, seed: str, ask: CachingVerifier
) -> Iterator[Variant]:
    bound, old = place.bound, place.old
    dull: Dullness | None = "scaled_side" if place.is_added else None
    statement, name = bound.statement, str(bound.constant)
    on_left, on_right = (name in free_variables(s) for s in (statement.left, statement.right))
    if on_left == on_right or any(name in free_variables(d.value) for d in statement.definitions):
        return
    before, relation = with_constant(bound, old), str(bound.relation)
    for new in nearby(old, bound.sense != "largest", seed)[:1]:
        question = _relation_at(bound, new)
        after = question.statement
        # The step runs the way of the inequality: L' > L >= R, or L >= R > R'.
        step = Expr(
            operator(relation[0]),
            (after.left, before.left) if on_left else (before.right, after.right),
        )
        with suppress(Rejected):
            finding = loosened(faithful, question, step, ask.budget)
            bridge = Bridge(Expr(operator(relation), (before.left, before.right)), step)
            yield Variant(finding, "loosened", old=old, new=new, bridge=bridge, dull=dull)


def _swapped(variant: Variant, ask: CachingVerifier) -> Iterator[Variant]:
    source = variant.finding
    try:
        finding = swapped(source, ask.budget)
    except Rejected:
        finding = ask(swapped_question(source.question))
    found, option = finding.verdict, source.verdict.relation
    if option and (found.verdict, found.relation) == (
        "confirmed",
        MIRRORED_OPTIONS[option],
    ):
        yield replace(variant, finding=finding, swapped=True)
