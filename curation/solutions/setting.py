"""What is assumed at one place of a solution, as a domain in as few unknowns as will do."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

from curation.statement.expr import ZERO, Expr, compare, free_variables, rational_value, walk
from curation.statement.model import Sequence, Statement, Variable
from curation.verification.checker.errors import require
from curation.verification.checker.general.scope import put

_MOST_NODES = 4000


@dataclass(frozen=True)
class Setting:
    variables: tuple[Variable, ...]
    sequences: tuple[Sequence, ...]
    hypotheses: tuple[Expr, ...]
    # The letters that an equation gives outright, in the remaining unknowns.
    values: tuple[tuple[str, Expr], ...] = ()

    def spelled(self, formula: Expr) -> Expr:
        result = put(formula, dict(self.values))
        require(sum(1 for _ in walk(result)) < _MOST_NODES, "It is too long once written out.")
        return result

    def statement(self, left: Expr = ZERO, right: Expr = ZERO) -> Statement:
        return Statement(left, right, self.variables, self.hypotheses, self.sequences)


@lru_cache(maxsize=128)
def setting_of(
    variables: tuple[Variable, ...], sequences: tuple[Sequence, ...], conditions: tuple[Expr, ...]
) -> Setting:
    """Of two letters that are said to be equal, the later among the `variables` goes."""
    setting = Setting(variables, sequences, ())
    for condition in map(_without_extremes, conditions):
        for part in condition:
            setting = _assuming(setting, part)
    return setting


def _assuming(setting: Setting, condition: Expr) -> Setting:
    spelled = setting.spelled(condition)
    for variable in reversed(setting.variables if spelled.op == "=" else ()):
        for letter, value in (spelled.args, spelled.args[::-1]):
            if (letter.op, letter.name) != ("var", variable.name):
                continue
            whole = (known := rational_value(value)) is not None and known.denominator == 1
            if variable.name not in free_variables(value) and (whole or not variable.integer):
                return _given(setting, variable.name, value)
    if spelled in setting.hypotheses or (spelled.op == "=" and len(set(spelled.args)) == 1):
        return setting
    return replace(setting, hypotheses=(*setting.hypotheses, spelled))


def _given(setting: Setting, name: str, value: Expr) -> Setting:
    change = {name: value}
    return Setting(
        tuple(variable for variable in setting.variables if variable.name != name),
        tuple(replace(s, last=put(s.last, change)) for s in setting.sequences),
        tuple(put(hypothesis, change) for hypothesis in setting.hypotheses),
        (*((other, put(old, change)) for other, old in setting.values), (name, value)),
    )


def _without_extremes(condition: Expr) -> list[Expr]:
    """a = max(a, b, c) is two inequalities, which search and the provers take better."""
    if condition.op == "=":
        for letter, extreme in (condition.args, condition.args[::-1]):
            if extreme.op in ("min", "max") and letter in extreme.args:
                others = (x for x in extreme.args if x != letter)
                return [compare(letter, ">=" if extreme.op == "max" else "<=", x) for x in others]
    return [condition]
