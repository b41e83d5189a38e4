"""Undoing a substitution, so that what was shown in new letters counts in the old ones."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from curation.statement.expr import ONE, Expr, call, free_variables, substitute, var
from curation.statement.latex import latex
from curation.verification.checker import facts
from curation.verification.checker.algebra import Algebra

_MOST_LETTERS = 6


def proposed_inverse(conditions: Collection[Expr], new: frozenset[str]) -> dict[str, Expr]:
    """Values of the new letters in the old ones. The caller checks that they meet the conditions.

    A letter that the equations leave free, as in a = x/y, b = y/z, c = z/x, is taken to be 1.
    """
    equations = sorted((c.args[0] - c.args[1] for c in conditions if c.op == "="), key=latex)
    values: dict[str, Expr] = {}
    for equation in equations if len(new) <= _MOST_LETTERS else ():
        for name, value in _solutions(substitute(equation, values), new):
            values = {n: substitute(v, {name: value}) for n, v in values.items()} | {name: value}
            break
    free = dict.fromkeys(new - values.keys(), ONE)
    return {name: substitute(value, free) for name, value in values.items()} | free


def _solutions(zero: Expr, new: frozenset[str]) -> Iterator[tuple[str, Expr]]:
    """For each new letter of which just one power occurs."""
    algebra = Algebra([], [zero])
    top = algebra.ratio(zero).top
    own = sorted(free_variables(zero) & new)
    # With an equation such as x(1 - abc) = 0, nothing is left to solve for.
    if len(own) == 1 and (top % algebra.ratio(var(own[0])).top).is_zero():
        return
    for name in own:
        layers = facts.coefficients(top, algebra.index(name))
        if len(layers) > 1 and all(layer.is_zero() for layer in layers[1:-1]):
            power = algebra.simplified(algebra.expr(-layers[0]) / algebra.expr(layers[-1]))
            if name not in free_variables(power):
                yield name, call("root", power, len(layers) - 1) if layers[2:] else power
