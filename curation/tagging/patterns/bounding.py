"""What most patterns share: a theorem bounds a part of one side, and that gives the other side."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from curation.tagging.steps import Step
from curation.tagging.terms import Term, Values, alike, is_constant, parts, summands, value_with

# The bounds that a theorem puts on a part: one for each way to apply it, always in the same order.
Rule = Callable[[Term], Iterable[Values]]
_MOST_TRIES = 60


def follows_by(rule: Rule, step: Step) -> bool:
    """The rule may be applied to one part, or to all at one depth, as in a cyclic sum."""
    greater, lesser = step.greater.value, step.lesser.value
    # A step that points the wrong way is no instance, and neither is an identity.
    if alike(greater, lesser) or not (abs(greater) >= abs(lesser)).all():
        return False
    # Dropping a term needs no theorem, though one may happen to give the same bound.
    if any(alike(term.value, lesser) for term in summands(step.greater)):
        return False
    return any(
        alike(abs(value_with(side, replaced)), abs(target)) and _all_towards(target, side, replaced)
        for side, target in ((step.greater, lesser), (step.lesser, greater))
        for replaced in islice(_applications(rule, side), _MOST_TRIES)
    )


def _all_towards(target: Values, side: Term, replaced: dict[Term, Values]) -> bool:
    """Lowering both the top and the bottom of a fraction bounds nothing."""
    size = abs(side.value)
    return all(
        ((abs(value_with(side, {part: bound})) - size) * (abs(target) - size) >= 0).all()
        for part, bound in replaced.items()
    )


def _applications(rule: Rule, side: Term) -> Iterator[dict[Term, Values]]:
    groups: defaultdict[tuple[int, int], dict[Term, Values]] = defaultdict(dict)
    for part, depth in parts(side):
        if part.args and not is_constant(part.value):
            for way, bound in enumerate(rule(part)):
                groups[depth, way][part] = bound
    yield from groups.values()
    for group in groups.values():
        if len(group) > 1:
            yield from ({part: bound} for part, bound in group.items())
