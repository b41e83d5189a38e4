"""Inequalities that come of the sign of a first or second derivative."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from curation.statement.expr import ONE, PI, Expr, call, compare, number, operator, var
from curation.verification.checker.errors import require
from curation.verification.checker.general.scope import put
from curation.verification.checker.goal import Goal
from curation.verification.checker.theorems.formulas import derivative, times
from curation.verification.checker.theorems.use import Inequality, Use


@dataclass(frozen=True)
class _Function:
    """A step's `function`: a new variable, and a formula in it."""

    use: Use
    name: str
    formula: Expr

    @staticmethod
    def of(use: Use) -> _Function:
        name, formula = use.step["function"]
        return _Function(use, use.goal.fresh(name), use.read(formula, name))

    def __call__(self, argument: Expr) -> Expr:
        return put(self.formula, {self.name: argument})

    def derivative(self) -> _Function:
        return _Function(self.use, self.name, derivative(self.formula, self.name))

    def rises(self, order: int, ends: Sequence[tuple[str, Expr]]) -> tuple[Goal, list[Goal]]:
        """That this derivative is >= 0 inside an interval; and what must be defined there.

        The function is so on all of the interval, and with it continuous.
        """
        x, goal, first = var(self.name), self.use.goal, self.derivative()
        closed = goal.assuming(*(compare(x, operator(r), end) for r, end in ends))
        inside = goal.assuming(*(compare(x, operator(r[0]), end) for r, end in ends))
        highest = first if order == 1 else first.derivative()
        defined = [closed.showing(self.formula, False), inside.showing(first.formula, False)]
        return inside.showing(highest.formula, self.use.strict), defined[:order]


def _interval(use: Use) -> list[tuple[str, Expr]]:
    """The step's `interval`: for each end that it has, a relation and that end."""
    ends = [(relation, use.read(end)) for relation, end in use.step["interval"]]
    require(all(relation in ("<", "<=", ">=", ">") for relation, _ in ends), "it is no interval")
    return ends


def _within(ends: Sequence[tuple[str, Expr]]) -> list[Callable[..., Expr]]:
    return [lambda *row, r=r, end=end: compare(row[-1], operator(r), end) for r, end in ends]


def jensen(use: Use) -> Inequality:
    """Σ w f(t) >= W f(Σ w t / W), for `terms` in an `interval` where the `function` is convex."""
    f, ends, table = _Function.of(use), _interval(use), use.table("weights", "terms")
    whole = table.total(lambda w, _: w)
    convex, defined = f.rises(2, ends)
    needs: list[Expr | Goal] = [
        *table.each(lambda w, _: compare(w, ">", 0), *_within(ends)),
        convex,
    ]
    larger, smaller = (
        table.total(lambda w, t: times(w, f(t))),
        whole * f(table.total(times) / whole),
    )
    equality = table.at_chosen(lambda _, t, __, other: t - other)
    return Inequality(larger, smaller, needs, equality, defined)


def tangent_line(use: Use) -> Inequality:
    """f(t) >= f(p) + f'(p)(t - p), for a `term` and a `point` in an `interval` of convexity."""
    f, ends, t, p = _Function.of(use), _interval(use), use.formula("term"), use.formula("point")
    convex, defined = f.rises(2, ends)
    needs: list[Expr | Goal] = [*(inside(x) for inside in _within(ends) for x in (t, p)), convex]
    return Inequality(f(t), f(p) + f.derivative()(p) * (t - p), needs, t - p, defined)


def increasing(use: Use) -> Inequality:
    """f(b) >= f(a), for `ends` a <= b between which the derivative of the `function` is >= 0."""
    f, (a, b) = _Function.of(use), map(use.read, use.step["ends"])
    rising, defined = f.rises(1, [(">=", a), ("<=", b)])
    return Inequality(f(b), f(a), [compare(b, use.above, a), rising], defined=defined)


def logarithms(use: Use) -> Inequality:
    """`larger` >= `smaller`, since their logarithms are defined, and compare so."""
    larger, smaller = use.formula("larger"), use.formula("smaller")
    return Inequality(
        larger, smaller, [compare(call("ln", larger), use.above, call("ln", smaller))]
    )


def bernoulli(use: Use) -> Inequality:
    """t^r >= 1 + r(t - 1), for a `term` t > 0 and an `exponent` r outside (0, 1).

    If `reversed`, it is the other way round, for r in [0, 1].
    """
    t, r, backwards = use.formula("term"), use.formula("exponent"), use.step.get("reversed")
    sides = (t**r, ONE + r * (t - 1))
    larger, smaller = sides[::-1] if backwards else sides
    needs = [compare(t, ">", 0), compare(r * (r - 1), "<=" if backwards else ">=", 0)]
    return Inequality(larger, smaller, needs, r * (r - 1) * (t - 1))


def standard_bound(use: Use) -> Inequality:
    """The bound on exp, ln, sin, cos or tan that `form` names, at a `term`."""
    return standard_bounds(use.formula("term"))[use.step["form"]]


def standard_bounds(t: Expr) -> dict[str, Inequality]:
    log, sine, two = call("ln", t), call("sin", t), number(2)
    positive, past_one, from_zero = (
        [compare(t, ">", 0)],
        [compare(t, ">=", 1)],
        [compare(t, ">=", 0)],
    )
    acute = [*from_zero, compare(t, "<", PI / 2)]
    return {
        "exp": Inequality(call("exp", t), t + 1, [], t),
        "ln_above": Inequality(t - 1, log, positive, t - 1),
        "ln_below": Inequality(log, ONE - ONE / t, positive, t - 1),
        "ln_above_past_1": Inequality((t - ONE / t) / 2, log, past_one, t - 1),
        "ln_below_past_1": Inequality(log, two * (t - 1) / (t + 1), past_one, t - 1),
        "sin_above": Inequality(t, sine, from_zero, t),
        "sin_below": Inequality(sine, t - t**3 / 6, from_zero, t),
        "jordan": Inequality(
            sine, two * t / PI, [*from_zero, compare(t, "<=", PI / 2)], t * (two * t - PI)
        ),
        "cos_below": Inequality(call("cos", t), ONE - t**2 / 2, [], t),
        "tan_below": Inequality(call("tan", t), t, acute, t),
    }
