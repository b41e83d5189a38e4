"""Rules that take a goal apart."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from curation.statement.expr import ZERO, compare, total
from curation.verification.checker import facts
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.exact import ALLOWED_SIGNS, constant_sign
from curation.verification.checker.goal import Goal, Step


def evident(goal: Goal, step: Step) -> list[Goal]:
    """The signs of the factors and coefficients show it, or show that the domain is empty."""
    wanted = facts.POSITIVE if goal.strict else facts.NONNEGATIVE
    if not goal.scope and not goal.variables:
        with suppress(Rejected):  # A number may have a power that is too high for the algebra.
            if constant_sign(goal.target) in wanted:
                return []
    algebra = goal.algebra
    require(algebra.facts.contradictory or algebra.sign(goal.target) <= wanted, "it is not evident")
    return []


def cases(goal: Goal, step: Step) -> list[Goal]:
    """One goal for each of the `relations` between the formula `on` and 0."""
    formula = goal.formula(step["on"])
    covered = frozenset().union(*(ALLOWED_SIGNS[relation] for relation in step["relations"]))
    require(covered >= goal.algebra.sign(formula), "the cases do not cover the domain")
    return [goal.assuming(compare(formula, relation, ZERO)) for relation in step["relations"]]


def either(goal: Goal, step: Step) -> list[Goal]:
    """One goal for each branch of the first hypothesis that is an `or`."""
    choice = next((h for h in goal.hypotheses if h.op == "or"), None)
    if choice is None:
        raise Rejected("no hypothesis has branches")
    rest = replace(goal, hypotheses=tuple(h for h in goal.hypotheses if h != choice))
    return [rest.assuming(*(b.args if b.op == "and" else (b,))) for b in choice.args]


def lemma(goal: Goal, step: Step) -> list[Goal]:
    """First show that `formula` is >= 0 (> 0 if `strict`), then use it."""
    formula, strict = goal.formula(step["formula"]), bool(step["strict"])
    known = compare(formula, ">" if strict else ">=", ZERO)
    return [goal.showing(formula, strict), goal.assuming(known)]


def parts(goal: Goal, step: Step) -> list[Goal]:
    """Each of the `parts` is >= 0, and the target is at least their sum."""
    pieces = [goal.formula(part) for part in step["parts"]]
    rest = goal.showing(goal.target - total(pieces), goal.strict)
    return [*(goal.showing(piece, False) for piece in pieces), rest]


def margin(goal: Goal, step: Step) -> list[Goal]:
    """The target is at least `margin`, which is > 0."""
    least = goal.formula(step["margin"])
    return [goal.showing(least, True), goal.showing(goal.target - least, False)]


def keep(goal: Goal, step: Step) -> list[Goal]:
    """Forget all but the hypotheses at these `positions`."""
    return [replace(goal, hypotheses=tuple(goal.hypotheses[k] for k in step["positions"]))]
