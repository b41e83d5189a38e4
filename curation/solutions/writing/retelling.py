"""The certificate's own steps as moves. The checker says what each leaves."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from curation.solutions.writing.claims import Claim, Move
from curation.solutions.writing.display import (
    cleaned,
    equations,
    inline,
    listed,
    stated,
)
from curation.solutions.writing.estimates import by_holder
from curation.solutions.writing.families import Family
from curation.solutions.writing.theorems import by_theorem
from curation.statement.codec import expr_from_json
from curation.statement.expr import free_variables
from curation.verification.checker.errors import require
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.proofs import apply_rule

_RETOLD = (
    "theorem",
    "holder",
    "keep",
    "letters",
    "cases",
    "either",
    "lemma",
    "parts",
    "margin",
    "sort",
)


def retold(claim: Claim) -> Iterator[Move]:
    step = claim.proof
    if not step or step["rule"] not in _RETOLD:
        return
    if step["rule"] == "holder":
        terms, weights = ([expr_from_json(x) for x in step[k]] for k in ("terms", "weights"))
        rest, sign = expr_from_json(step["rest"]), 1 if step["from_below"] else -1
        family = Family(claim, sign, terms, cleaned(-rest if sign > 0 else rest))
        yield by_holder(family, weights, int(step["exponent"]))
        return
    goals = apply_rule(claim.goal, step)
    left = [claim.following(g, proof) for g, proof in zip(goals, step["then"], strict=True)]
    for each in left:  # What the text passes over is checked all the same.
        if each.proof and each.proof["rule"] == "evident":
            apply_rule(each.goal, each.proof)
    if step["rule"] == "theorem":
        yield by_theorem(claim, step, left)
    elif step["rule"] == "keep":
        yield Move("", (replace(left[0], larger=claim.larger, smaller=claim.smaller),))
    elif step["rule"] == "letters":
        yield from _letters(claim, step, left[0])
    elif step["rule"] == "sort":
        order = inline(goals[0].hypotheses[-1])
        yield Move("order the terms", (f"Without loss of generality, {order}.", left[0]))
    elif step["rule"] in ("cases", "either"):
        require("=" not in step.get("relations", ()), "one of the cases is only a technicality")
        parts: list[str | Claim] = []
        for k, case in enumerate(left):
            new = [h for h in case.goal.hypotheses if h not in claim.goal.hypotheses]
            parts.append(f"**Case {k + 1}:** {listed(map(inline, new))}.")
            parts.append(replace(case, larger=claim.larger, smaller=claim.smaller))
        yield Move("distinguish cases", tuple(parts))
    else:
        yield _in_parts(claim, step, left)


def _letters(claim: Claim, step: Step, after: Claim) -> Iterator[Move]:
    letters = {name: expr_from_json(value) for name, value in step["letters"].items()}
    if step.get("name"):  # The search has these substitutions itself.
        return
    if not letters:
        yield Move("", (after,))
        return
    known = [h for h in after.goal.hypotheses if free_variables(h) & letters.keys()]
    then = f" Then {listed(map(inline, known))}." if known else ""
    text = f"Let {equations(letters)}.{then} It suffices to show that{stated(after)}"
    yield Move("", (text, after))


def _in_parts(claim: Claim, step: Step, left: list[Claim]) -> Move:
    """Inequalities that add up to the claim, or a lemma and then the claim."""
    if step["rule"] == "lemma":
        whole = replace(left[1], larger=claim.larger, smaller=claim.smaller)
        return Move(
            "", (f"We first show that{stated(left[0])}", left[0], "We return to the claim.", whole)
        )
    rest = left[-1]
    if step["rule"] == "margin" and rest.proof and rest.proof["rule"] == "parts":
        goals = apply_rule(rest.goal, rest.proof)
        inner = [claim.following(g, p) for g, p in zip(goals, rest.proof["then"], strict=True)]
        left = [*inner, left[0]]
    left = [c for c in left if c.goal.strict or not c.algebra.ratio(c.goal.target).top.is_zero()]
    parts: list[str | Claim] = []
    for k, part in enumerate(left):
        parts += [f"{'Next we' if k else 'We first'} show that{stated(part)}", part]
    return Move("", (*parts, "Adding these inequalities gives the claim."))


def plainly(claim: Claim) -> Iterator[Move]:
    """A general goal with no sums left is open to the other methods."""
    if claim.is_plain:
        goal = Goal(claim.goal.hypotheses, claim.goal.target, claim.goal.strict)
        yield Move("", (replace(claim, goal=goal, proof=None),))
