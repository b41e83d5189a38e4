"""Changes of variables. Each covers the domain, since new unknowns are functions of old ones."""

from __future__ import annotations

from itertools import permutations

from curation.statement.expr import (
    ONE,
    ZERO,
    call,
    compare,
    free_variables,
    number,
    operator,
    product,
    sqrt,
    var,
)
from curation.verification.checker import facts
from curation.verification.checker.balls import as_fraction
from curation.verification.checker.errors import require
from curation.verification.checker.exact import ALLOWED_SIGNS
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.shape import degree


def define(goal: Goal, step: Step) -> list[Goal]:
    """A new unknown, `name`, stands for `value` and has its sign."""
    new, value = var(goal.fresh(step["name"])), goal.formula(step["value"])
    sign = goal.algebra.sign(value)
    signs = [
        compare(new, operator(r), ZERO) for r, allowed in ALLOWED_SIGNS.items() if sign == allowed
    ]
    return [goal.assuming(*signs, compare(new, "=", value))]


def unroot(goal: Goal, step: Step) -> list[Goal]:
    """A `variable` that is >= 0 is the `index`-th power of a new one, `name`."""
    old, new, index = var(step["variable"]), var(goal.fresh(step["name"])), int(step["index"])
    require(index > 0 and goal.algebra.shows(compare(old, ">=", 0)), "it may be negative")
    return [goal.substituted({old.name: new**index}).assuming(compare(new, ">=", 0))]


def solve(goal: Goal, step: Step) -> list[Goal]:
    """Solve `equation` = 0 for `variable`: one goal for each solution."""
    algebra, name = goal.algebra, step["variable"]
    equation = goal.formula(step["equation"])
    require(algebra.sign(equation) == facts.NULL, "the equation is not known to hold")
    poly = algebra.ratio(equation).top
    layers = facts.coefficients(poly, algebra.index(name))
    require(len(layers) > 1 and 0 not in algebra.poly_sign(layers[-1]), "it may not be solvable")
    *lower, lead = terms = [algebra.expr(layer) for layer in layers]
    require(all(name not in free_variables(term) for term in terms), "it is under a radical")
    if len(lower) == 1:
        solutions = [-lower[0] / lead]
    elif all(layer.is_zero() for layer in layers[1:-1]):
        root = call("root", -lower[0] / lead, len(lower))
        solutions = [root] if len(lower) % 2 else [root, -root]
    else:
        require(len(lower) == 2, "the equation's degree is too high")
        b = lower[1]
        root = sqrt(algebra.expr(algebra.reduce(layers[1] ** 2 - 4 * layers[0] * layers[2])))
        solutions = [(root - b) / (lead * 2), (-root - b) / (lead * 2)]
    return [goal.substituted({name: solution}) for solution in solutions]


def homogenise(goal: Goal, step: Step) -> list[Goal]:
    """`unit` equals 1, so each variable may be divided by its `index`-th root.

    Done well, this turns the equation that made it 1 into an identity.
    """
    unit, index = goal.formula(step["unit"]), int(step["index"])
    require(index > 0 and goal.algebra.sign(unit - ONE) == facts.NULL, "it is not known to be 1")
    scale = unit if index == 1 else call("root", unit, index)
    scaled = goal.substituted({name: var(name) / scale for name in goal.variables})
    pairs = zip(goal.hypotheses, scaled.hypotheses, strict=True)
    kept = [new if degree(old) is None else old for old, new in pairs]
    return [Goal((*kept, compare(unit, ">", 0)), scaled.target, goal.strict)]


def normalise(goal: Goal, step: Step) -> list[Goal]:
    """The goal does not change with scale, so a positive `variable` may be taken as 1."""
    name = step["variable"]
    require(goal.algebra.shows(compare(var(name), ">", 0)), "the variable may not be positive")
    require(degree(goal.target) is not None, "the target is not homogeneous")
    kept = tuple(h for h in goal.hypotheses if degree(h) is not None)
    return [Goal(kept, goal.target, goal.strict).substituted({name: ONE})]


def orderings(goal: Goal, step: Step) -> list[Goal]:
    """Sort the `variables`' distances from their one end, and the number 1, in every way.

    In each order, the `ratios` of neighbours lie in [0, 1], and become the new unknowns.
    """
    names, ratios = step["variables"], [var(goal.fresh(name)) for name in step["ratios"]]
    require(len({*names, *step["ratios"]}) == 2 * len(names) == 2 * len(ratios) <= 8, "bad names")
    ranges = {name: goal.algebra.facts.ranges[goal.algebra.index(name)] for name in names}
    require(facts.Range() not in ranges.values(), "a variable has no end")
    goals = []
    for order in permutations([*names, None]):
        one, values = order.index(None), {}
        for position, name in enumerate(order):
            if name is not None:
                distance = product(ratios[one:position]) / product(ratios[position:one])
                low, high = ranges[name].low, ranges[name].high
                end = number(as_fraction(high if low is None else low))
                values[name] = end - distance if low is None else end + distance
        bounds = [compare(r, ">" if k < one else ">=", 0) for k, r in enumerate(ratios)]
        bounds += [compare(ratio, "<=", 1) for ratio in ratios]
        goals.append(goal.substituted(values).assuming(*bounds))
    return goals
