"""The rules of general goals: to apply a theorem, to sort a sequence, to pass to a plain goal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from curation.statement.expr import RELATIONS, Expr, compare, free_variables, number, total, var
from curation.statement.triangle import rotations
from curation.verification.checker import facts
from curation.verification.checker.algebra import Algebra, exponent_of
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.exact import Signs
from curation.verification.checker.general.scope import Scope, put
from curation.verification.checker.general.symmetry import ignores_order, says_distinct
from curation.verification.checker.goal import Goal, Step, read_formula
from curation.verification.checker.theorems import THEOREMS
from curation.verification.checker.theorems.use import Inequality, Use

# Where a step's `in` holds the side of the theorem that it replaces.
HOLE = "_"


def theorem(goal: Goal, step: Step) -> list[Goal]:
    """The theorem of this `name` gives larger >= smaller, and `in` is a formula K that rises.

    So K(larger) - K(smaller) >= 0, and what the target has beyond that, its `rest`, is left to
    show, after the theorem's side conditions. With a `cycle` of variables, this is done once for
    each of its turns. A `strict` step shows that the theorem's equality condition fails, in the way
    that `apart` says, and leaves a weak goal.
    """
    goal = goal.general()
    gains, needs = [], list[Expr | Goal]()
    for use, inequality, context in uses(goal, step):
        ends = (inequality.larger, inequality.smaller)
        wanted = facts.POSITIVE if use.strict else facts.NONNEGATIVE
        for end in ends:
            goal.algebra.require_defined(put(context, {HOLE: end}))
        for other in inequality.defined:
            other.algebra.require_defined(other.target)
        require(_change(context, ends, goal.algebra) <= wanted, "the formula may not rise")
        gains.append(gain(inequality, context))
        needs += inequality.needs
        if use.strict and inequality.equality is not None:
            require(step["apart"] in ("<", ">", "!="), "that does not rule out equality")
            needs.append(compare(inequality.equality, step["apart"], 0))
    rest = goal.formula(step["rest"])
    lost = goal.target - total(gains) - rest
    require(goal.algebra.sign(lost) <= facts.NULL, "the rest is not what remains of the target")
    sides = (
        need if isinstance(need, Goal) else goal.needing(need) for need in needs if _counts(need)
    )
    return [*dict.fromkeys(sides), goal.showing(rest, goal.strict and not step.get("strict"))]


def _counts(need: Expr | Goal) -> bool:
    """That a weight of 1 is positive goes without saying."""
    while isinstance(need, Expr) and need.op == "all":
        need = need.args[2]
    return need != compare(1, ">", 0) and need != compare(1, ">=", 0)


def uses(goal: Goal, step: Step) -> list[tuple[Use, Inequality, Expr]]:
    """For each turn of a step in a general goal: the inequality, and the formula that it is in."""
    cycle = step.get("cycle", [])
    require(set(cycle) <= goal.variables and HOLE not in goal.variables, "a letter is unknown")
    turns = [dict(zip(cycle, map(var, names), strict=True)) for names in rotations(cycle)]
    found = [Use(goal, step, turn) for turn in turns or [{}]]
    return [(u, THEOREMS[step["name"]](u), u.read(step.get("in", HOLE), HOLE)) for u in found]


def gain(inequality: Inequality, context: Expr) -> Expr:
    return put(context, {HOLE: inequality.larger}) - put(context, {HOLE: inequality.smaller})


def _change(context: Expr, ends: Sequence[Expr], algebra: Algebra) -> Signs:
    """The signs that K(u) - K(v) may have, where u and v are the ends, and u > v."""
    if HOLE not in free_variables(context):
        return facts.NULL
    if context.op == "var":
        return facts.POSITIVE
    changes = [_change(arg, ends, algebra) for arg in context.args]

    def signs(part: Expr) -> Signs:
        return frozenset().union(*(algebra.sign(put(part, {HOLE: end})) for end in ends))

    first, *others = context.args
    match context.op:
        case "add":
            return facts.plus(*changes)
        case "neg":
            return facts.times(facts.NEGATIVE, *changes)
        case "exp" | "ln":
            return changes[0]
        case "mul" | "div":  # The factors change one after another.
            sides = [signs(arg) for arg in context.args]
            if context.op == "div":
                sides[1] -= facts.NULL
                changes[1] = facts.times(facts.NEGATIVE, changes[1], sides[1], sides[1])
            steps = (facts.times(c, *sides[:k], *sides[k + 1 :]) for k, c in enumerate(changes))
            return facts.plus(*steps)
        case "pow" | "root" if changes[1] == facts.NULL:
            exponent = exponent_of(context)
            odd = exponent and exponent > 0 and exponent.numerator % 2 and exponent.denominator % 2
            if odd or -1 not in signs(first):
                return facts.times(changes[0], signs(others[0]))
        case "pow" if changes[0] == facts.NULL and signs(first) == facts.POSITIVE:
            return facts.times(changes[1], signs(first - 1))
    raise Rejected("the formula may not rise")


def letters(goal: Goal, step: Step) -> list[Goal]:
    """The goal is a case of a plain one, with this `target` and these `facts` for hypotheses.

    `letters` has a formula for each of its variables that is not one of the goal's.
    """
    goal = goal.general()
    values = {name: goal.read(value) for name, value in step["letters"].items()}
    known = []
    for relation, left, right in step["facts"]:
        require(relation in RELATIONS, "a fact is no comparison")
        known.append(compare(read_formula(left), relation, read_formula(right)))
    target = read_formula(step["target"])
    same = goal.algebra.sign(goal.target - put(target, values)) <= facts.NULL
    require(same, "the target is another")
    require(all(goal.algebra.shows(put(fact, values)) for fact in known), "a fact is not evident")
    return [Goal(tuple(known), target, goal.strict)]


def sort(goal: Goal, step: Step) -> list[Goal]:
    """Without loss of generality, the `sequence` rises: strictly, if its entries are distinct.

    Hypotheses that depend on the order of the entries are forgotten.
    """
    scope, name, index = goal.scope or Scope(), step["sequence"], var(goal.fresh(step["index"]))
    sequence = scope.sequence(name)
    alike = all((s.first, s.last) == (sequence.first, sequence.last) for s in scope.sequences)
    require(alike and ignores_order(goal.target, scope), "the order matters")
    distinct = any(says_distinct(hypothesis, name, scope) for hypothesis in goal.hypotheses)
    one, following = (Expr("entry", (i,), name) for i in (index, index + 1))
    rises = compare(one, "<" if distinct else "<=", following)
    order = Expr("all", (number(sequence.first), sequence.last - 1, rises), index.name)
    return [
        replace(goal, hypotheses=(*(h for h in goal.hypotheses if ignores_order(h, scope)), order))
    ]
