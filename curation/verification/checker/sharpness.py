"""That a constant is the best for every value of the given variables, or as a size grows."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from curation.records.verdicts import Point
from curation.statement.expr import (
    BINDERS,
    Expr,
    compare,
    free_variables,
    number,
    operator,
    total,
    var,
)
from curation.statement.indices import affine
from curation.statement.model import Question
from curation.verification.checker import obligations
from curation.verification.checker.errors import require
from curation.verification.checker.general.scope import Scope, has_index, put, term_at
from curation.verification.checker.goal import Goal, read_formula
from curation.verification.checker.openings import spelled

# In the formula for a sequence's entries: the index.
INDEX = "index"


def sharpness_goals(question: Question, constant: Expr, sharp: dict[str, Any]) -> list[Goal]:
    """What a certificate's `sharp` has proofs of."""
    point = {name: read_formula(value) for name, value in sharp["point"].items()}
    if not sharp.get("general"):
        return obligations.sharpness_goals(question, constant, point)
    return _general_goals(question, constant, point, obligations.given_names(question.statement))


def growth_goals(question: Question, constant: Expr, growth: dict[str, Any]) -> list[Goal]:
    """That each constant which is better by more than `scale` / n^`power` fails at the n-th point.

    Here n is the `size`, from `start` on, and the `point` is a formula in it.
    """
    name, scale, power = growth["size"], Fraction(growth["scale"]), Fraction(growth["power"])
    statement = question.statement
    whole = {v.name for v in statement.variables if v.integer}
    require(name in whole and not obligations.given_names(statement), "it is no size that may grow")
    require(power > 0 and int(growth["start"]) > 0, "the distance does not fall to 0")
    distance = number(scale) / var(name) ** number(power)
    near = constant + distance if question.sense == "largest" else constant - distance
    point = {key: read_formula(value) for key, value in growth["point"].items()}
    large = compare(var(name), ">=", int(growth["start"]))
    return _general_goals(question, constant, point, frozenset({name}), near, large)


def _general_goals(
    question: Question,
    constant: Expr,
    point: Point,
    free: frozenset[str],
    near: Expr | None = None,
    *known: Expr,
) -> list[Goal]:
    """For all values of the `free` variables: the point is inside, and better constants fail.

    The hypotheses must allow the constant itself. With `near`, only those past that must fail.
    Without it, the values are all that the hypotheses allow, and the sides meet at the point.
    """
    obligations.require_fixed_domain(question)
    tight = near is None
    statement, letter = question.statement, str(question.constant)
    hypotheses, margin = spelled(statement, str(question.relation))
    fixed = [h for h in hypotheses if tight and free_variables(h) <= free and not has_index(h)]
    scope = Scope(frozenset(v.name for v in statement.variables if v.integer) & free)
    at = _Point(question, point, free, scope)
    margin = at.value(margin)
    conditions = [at.value(h) for h in hypotheses if h not in fixed]
    better = [h for h in conditions if letter in free_variables(h)]
    better += [compare(var(letter), ">", 0)] * obligations.assumed_positive(question)
    needed = [*at.conditions, *(h for h in conditions if h not in better)]
    at_constant = [*better, *[compare(margin, "=", 0)] * tight]
    needed += [put(h, {letter: constant}) for h in at_constant]
    start = Goal((*fixed, *known), total(map(var, sorted(free))), scope=scope)
    past = compare(var(letter), ">" if question.sense == "largest" else "<", near or constant)
    failing = start.assuming(past, *better).showing(-margin, True)
    inequalities = (
        part for condition in dict.fromkeys(needed) for part in _inequalities(condition)
    )
    return [failing, start.showing(constant - constant, False), *map(start.needing, inequalities)]


def _inequalities(condition: Expr) -> Iterator[Expr]:
    if condition.op == "all":
        yield from (
            condition.with_args((*condition.args[:2], c)) for c in _inequalities(condition.args[2])
        )
    elif condition.op == "and":
        yield from (part for arg in condition.args for part in _inequalities(arg))
    elif condition.op == "=":
        yield from (
            compare(condition.args[0], operator(r), condition.args[1]) for r in ("<=", ">=")
        )
    else:
        yield condition


class _Point:
    """A sequence's name stands for its entries, and x_1 for a first entry that is not like them."""

    def __init__(
        self, question: Question, point: Point, free: frozenset[str], scope: Scope
    ) -> None:
        statement = question.statement
        self.sequences = {s.name: s for s in statement.sequences}
        self.heads = {
            s.name: point[n] for s in statement.sequences if (n := f"{s.name}_{s.first}") in point
        }
        self.tails = {name: point[name] for name in self.sequences}
        self.values = {name: point[name] for name in point.keys() - free - {question.constant}}
        self._allowed = free | {str(question.constant)}
        require(INDEX not in self._allowed, "a name is reserved")
        whole = {v.name for v in statement.variables if v.integer}
        whole |= {
            n for s in statement.sequences if s.integer for n in (s.name, f"{s.name}_{s.first}")
        }
        for name, value in self.values.items():
            own = {INDEX} if name in self.tails else set()
            require(free_variables(value) <= free | own, "the point is not fixed")
            require(name not in whole or scope.is_whole(value, frozenset(own)), "it is not whole")
        # What it takes for the point to exist, and for its entries to be the ones that are put in.
        self.conditions = [
            compare(v, "<=", v) for n, v in self.values.items() if n not in self.tails
        ]
        for name, sequence in self.sequences.items():
            first, last, tail = (
                number(sequence.first),
                put(sequence.last, self.values),
                self.tails[name],
            )
            self.conditions += [
                compare(last, ">=", first),
                Expr("all", (first, last, compare(tail, "<=", tail)), INDEX),
            ]

    def value(self, expr: Expr) -> Expr:
        found = self._with_entries(put(expr, self.values), ())
        require(free_variables(found) <= self._allowed, "a variable has no value")
        return found

    def _with_entries(self, expr: Expr, around: tuple[Expr, ...]) -> Expr:
        if expr.op == "entry":
            return self._entry(expr, around)
        if expr.op not in BINDERS:
            return expr.with_args([self._with_entries(arg, around) for arg in expr.args])
        require(expr.name not in self._allowed, "an index hides a variable")
        first, last, body = expr.args
        if any(affine(first - self.sequences[name].first) == {} for name in self.heads):
            self._require(compare(last, ">=", first), around)
            parts = (term_at(expr, first), expr.with_args((first + 1, last, body)))
            join = {"sum": "add", "prod": "mul", "all": "and"}[expr.op]
            return Expr(operator(join), tuple(self._with_entries(part, around) for part in parts))
        ends = [self._with_entries(end, around) for end in (first, last)]
        return expr.with_args(
            (*ends, self._with_entries(body, (expr.with_args((*ends, body)), *around)))
        )

    def _entry(self, entry: Expr, around: tuple[Expr, ...]) -> Expr:
        sequence, tail, head = (
            self.sequences[entry.name],
            self.tails[entry.name],
            self.heads.get(entry.name),
        )
        (index,) = entry.args
        require(affine(index) is not None, "an index may not be whole")
        if head and affine(index - sequence.first) == {}:
            return head
        if head or INDEX in free_variables(tail):
            self._require(compare(index, ">=", sequence.first + bool(head)), around)
            self._require(compare(index, "<=", put(sequence.last, self.values)), around)
        return put(tail, {INDEX: index})

    def _require(self, condition: Expr, around: tuple[Expr, ...]) -> None:
        for ranged in around:
            condition = Expr("all", (*ranged.args[:2], condition), ranged.name)
        self.conditions.append(condition)
