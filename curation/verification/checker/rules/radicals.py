"""Rules that remove denominators and radicals."""

from __future__ import annotations

from curation.statement.expr import call, compare, total
from curation.verification.checker.algebra import existence_conditions
from curation.verification.checker.errors import require
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.rules.continuity import require_open


def clear(goal: Goal, step: Step) -> list[Goal]:
    """Clear the denominators, and drop factors of known sign."""
    algebra = goal.algebra
    core = algebra.expr(algebra.core(goal.target, goal.strict))
    return [goal.showing(core, goal.strict).assuming(*existence_conditions(goal.target))]


def multiply(goal: Goal, step: Step) -> list[Goal]:
    """Show that `by` is > 0, and that the target times it has the sign.

    If `dense`, it is enough that `by` is >= 0 and not the zero polynomial.
    """
    factor, dense = goal.formula(step["by"]), bool(step["dense"])
    if dense:
        require_open(goal)
        top = goal.algebra.ratio(factor).top
        plain = not any(top.degrees()[k] > 0 for k in goal.algebra.atoms)
        require(plain and not top.is_zero(), "the multiplier may vanish on an open set")
    return [goal.showing(factor, not dense), goal.showing(factor * goal.target, goal.strict)]


def power(goal: Goal, step: Step) -> list[Goal]:
    """With the target as `larger` - b: show larger >= 0, and larger^k >= b^k where b >= 0."""
    larger, k = goal.formula(step["larger"]), int(step["exponent"])
    require(k > 0, "the exponent must be positive")
    smaller = goal.algebra.simplified(larger - goal.target)
    raised = goal.showing(larger**k - smaller**k, goal.strict)
    return [goal.showing(larger, False), raised.assuming(compare(smaller, ">=", 0))]


def holder(goal: Goal, step: Step) -> list[Goal]:
    """Replace a sum of `terms` t >= 0 by Hölder's bound with `weights` w >= 0.

    From below, (Σt)^k Σu >= (Σw)^(k+1), where t^k u = w^(k+1). From above, for a sum that is
    subtracted, (Σt)^k <= (Σw)^(k-1) Σu, where w^(k-1) u = t^k. Cauchy-Schwarz is k = 1 of the
    first and k = 2 of the second. `rest` is what remains of the target beside the sum.
    """
    algebra, k, below = goal.algebra, int(step["exponent"]), bool(step["from_below"])
    terms, weights = ([goal.formula(item) for item in step[key]] for key in ("terms", "weights"))
    require(k > 0 and terms and len(terms) == len(weights), "each term needs one weight")
    rest = goal.formula(step["rest"])
    whole = rest + (total(terms) if below else -total(terms))
    require(algebra.ratio(goal.target - whole).top.is_zero(), "the terms do not make up the target")

    partners = []
    for t, w in zip(terms, weights, strict=True):
        top, bottom = (w ** (k + 1), t**k) if below else (t**k, w ** (k - 1))
        u = algebra.simplified(top / bottom)
        algebra.require_defined(u)
        require(algebra.ratio(u * bottom - top).top.is_zero(), "a term's partner is wrong")
        require(all(algebra.shows(compare(x, ">=", 0)) for x in (t, w, u)), "one may be negative")
        partners.append(u)
    if below:
        bound = call("root", total(weights) ** (k + 1) / total(partners), k)
        return [goal.showing(total(partners), True), goal.showing(bound + rest, goal.strict)]
    bound = call("root", total(weights) ** (k - 1) * total(partners), k)
    return [goal.showing(rest - bound, goal.strict)]
