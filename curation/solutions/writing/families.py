"""The like terms of one side, which an estimate treats together."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from curation.solutions.writing.claims import Claim, Move, signed_terms, signed_total, spelled
from curation.solutions.writing.display import (
    chain,
    cleaned,
    inline,
    stated,
    tex,
    width,
)
from curation.solutions.writing.forms import factored, simplest
from curation.statement.expr import (
    ZERO,
    Expr,
    compare,
    free_variables,
    substitute,
    total,
    var,
)
from curation.statement.triangle import rotations
from curation.verification.provers.inspection import moving_atoms


@dataclass(frozen=True)
class Family:
    """The target is `sign` × (the sum of the `terms` - `other`)."""

    claim: Claim
    sign: int
    terms: list[Expr]
    other: Expr

    def is_cyclic(self, terms: list[Expr]) -> bool:
        algebra, turns = self.claim.algebra, turns_of(terms[0], self.claim.letters)
        own, turned = (sorted(str(algebra.ratio(t)) for t in row) for row in (terms, turns))
        return own == turned

    def total(self, terms: list[Expr]) -> Expr:
        letters = [var(name) for name in self.claim.letters]
        if len(letters) > 2 and width(total(terms)) > 34 and self.is_cyclic(terms):
            return Expr("cyc_sum", (terms[0], *letters))
        return cleaned(total(terms))

    def summed(self, terms: list[Expr]) -> Expr:
        algebra = self.claim.algebra
        if not algebra.ratio(spelled(total(terms))).bottom.is_one():
            return min(
                self.total(terms), simplest(algebra, total(terms)), key=lambda form: len(tex(form))
            )
        return min(simplest(algebra, total(terms)), self.total(terms), key=width)

    def bounded_by(self, bound: Expr) -> Claim:
        return self.claim.showing(*(bound, self.other)[:: self.sign])


def are_equal(claim: Claim, one: Expr, other: Expr) -> bool:
    return claim.algebra.ratio(one) == claim.algebra.ratio(other)


def turns_of(term: Expr, letters: list[str]) -> list[Expr]:
    return [
        substitute(term, dict(zip(letters, map(var, t), strict=True))) for t in rotations(letters)
    ]


def summands(expr: Expr) -> list[tuple[int, Expr]]:
    """A number in front of a bracket is multiplied in."""
    found = []
    for sign, term in signed_terms(cleaned(spelled(expr))):
        if (
            term.op == "mul"
            and len(term.args) == 2
            and term.args[1].op == "add"
            and not free_variables(term.args[0])
        ):
            found += [(sign * s, cleaned(term.args[0] * t)) for s, t in summands(term.args[1])]
        else:
            found.append((sign, term))
    return found


def families(claim: Claim) -> Iterator[Family]:
    """The fractions and roots of one side, or else all of its terms."""
    terms = summands(claim.larger) + [(-s, t) for s, t in summands(claim.smaller)]

    def is_hard(term: Expr) -> bool:
        ratio = claim.algebra.ratio(term)
        return not ratio.bottom.is_constant() or bool(moving_atoms(claim.goal, ratio.top))

    for sign in (1, -1):
        own = [t for s, t in terms if s == sign and free_variables(t)]
        own = [t for t in own if is_hard(t)] or own
        if 2 <= len(own) <= 6:
            rest = signed_total((-s * sign, t) for s, t in terms if s != sign or t not in own)
            side = claim.smaller if sign > 0 else claim.larger
            yield Family(claim, sign, own, side if are_equal(claim, rest, spelled(side)) else rest)


def concluded(idea: str, text: str, after: Claim, *before: str | Claim, power: int = 1) -> Move:
    """The text shows an estimate, perhaps of a `power` of a side. It leaves the claim `after`."""
    follows = "the required inequality follows" + " on taking roots" * (power > 1)
    sides = sorted(
        (after.larger, after.smaller),
        key=lambda side: (not free_variables(side), -text.rfind(tex(side))),
    )
    met = inline(compare(sides[0], "=", sides[1]))
    if after.algebra.ratio(after.goal.target).top.is_zero() and not after.goal.strict:
        end = f"So {follows}." if power > 1 else "This is the required inequality."
        if tex(after.larger) != tex(after.smaller):
            end = f"Since {met}, {follows}."
        return Move(idea, (*before, text + end))
    equations = [h for h in after.goal.hypotheses if h.op == "="]
    if len(equations) == 1 and not after.goal.strict and after.shows(after.goal.target, "="):
        algebra, (left, right) = after.algebra, equations[0].args
        ratio, zero = algebra.ratio(after.goal.target), algebra.ratio(left - right)
        end = f"By the condition, {met}, so {follows}."
        if not zero.bottom.is_one() and (ratio.top % zero.top).is_zero():
            factor = algebra.quotient(ratio.top / zero.top * zero.bottom, ratio.bottom)
            form = factored(algebra, factor) * (left - right)
            shown = chain(after.larger - after.smaller, "=", form, "=", ZERO)
            end = f"By the condition,{shown}So {follows}."
        return Move(idea, (*before, text + end))
    return Move(idea, (*before, f"{text}So it suffices to show that{stated(after)}", after))
