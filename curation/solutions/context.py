"""What is assumed at one place of a solution: the problem's hypotheses, and what the text adds.

A proof may use only what is surely in force. A witness must satisfy all that may be: a condition
of unclear reach is kept for it, and one that is not understood bars any witness.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby

from curation.solutions.discourse import Scope
from curation.solutions.setting import Setting, setting_of
from curation.solutions.terms import Notation
from curation.statement import triangle
from curation.statement.expr import (
    PI,
    TRIGONOMETRIC,
    Expr,
    compare,
    free_variables,
    operands,
    var,
    walk,
    without_cycles,
)
from curation.statement.model import Question, Statement, Variable
from curation.verification.checker.errors import Rejected

# The place of the problem's own hypotheses, among the numbers of the solution's sentences.
GIVEN = -1


@dataclass(frozen=True)
class Assumption:
    # None for one that is not understood.
    condition: Expr | None
    scope: Scope
    sure: bool
    sentence: int
    # The letters that it brings in.
    letters: tuple[str, ...] = ()


class Context:
    def __init__(self, questions: Sequence[Question]) -> None:
        statements = [question.statement for question in questions]
        each = [_conditions(statement) for statement in statements]
        every = dict.fromkeys(condition for conditions in each for condition in conditions)
        self.constants = {question.constant for question in questions if question.constant}
        declared = {v.name: v for statement in statements for v in statement.variables}
        named = (name for condition in every for name in sorted(free_variables(condition)))
        self.variables = {
            name: declared.get(name, Variable(name))
            for name in (*declared, *named)
            if name not in self.constants
        }
        sequences = {s.name: s for statement in statements for s in statement.sequences}
        self.notation = Notation(list(self.variables), sequences, [list(self.variables)])
        self.sentence = 0
        self._unsigned = {name for question in questions for name in question.assumed_real}
        # With several parts, a step may be under the hypotheses of any one.
        self._assumed = [
            Assumption(condition, "lasting", all(condition in own for own in each), GIVEN)
            for condition in every
        ] or ([] if questions else [Assumption(None, "lasting", False, GIVEN)])

    def assume(
        self, condition: Expr | None, scope: Scope, *, sure: bool, letters: Sequence[str] = ()
    ) -> None:
        self._keep([*self._assumed, Assumption(condition, scope, sure, self.sentence, (*letters,))])

    def doubt(self, scope: Scope) -> None:
        self.assume(None, scope, sure=False)

    def drop(self, ends: Callable[[Assumption], bool]) -> None:
        self._keep([one for one in self._assumed if one.sentence == GIVEN or not ends(one)])

    def lapse(self, ends: Callable[[Assumption], bool]) -> None:
        """They may be in force still."""
        self._keep([replace(one, sure=False) if ends(one) else one for one in self._assumed])

    def _keep(self, assumed: list[Assumption]) -> None:
        self._assumed = assumed
        brought = (name for one in assumed for name in one.letters)
        self.notation.letters = list(dict.fromkeys((*self.variables, *brought)))
        sentences = groupby((one for one in assumed if one.letters), lambda one: one.sentence)
        later = ([name for one in group for name in one.letters] for _, group in sentences)
        self.notation.groups = [list(self.variables), *later]

    @property
    def letters(self) -> list[str]:
        return self.notation.letters

    @property
    def scopes(self) -> list[Scope]:
        return [one.scope for one in self._assumed]

    @property
    def is_special(self) -> bool:
        return bool({"remark", "trial"} & set(self.scopes))

    @property
    def sure_conditions(self) -> list[Expr]:
        return [one.condition for one in self._assumed if one.sure and one.condition]

    def point(self) -> Setting | None:
        """The setting, if a trial may have given each variable a number."""
        with suppress(Rejected):
            if self.is_special and (setting := self.possible()).values:
                return None if setting.variables or setting.sequences else setting
        return None

    def bar(self, claim: Expr) -> str | None:
        """Why no witness can be trusted for this claim."""
        if any(one.condition is None for one in self._assumed):
            return "What is assumed here is not understood."
        indices = self.notation.free_indices(claim)
        shifts = {n.args[0] for n in walk(claim) if n.op == "entry" and indices & free_variables(n)}
        known = {*self.letters, *(indices & set("ijk") if len(shifts) == 1 else ())}
        if unknown := free_variables(claim) - known:
            return f"It is not clear what {min(unknown)} stands for."
        return None

    def sure(self, claim: Expr) -> Setting:
        return self._setting(self.sure_conditions, claim)

    def possible(self, claim: Expr | None = None, *, tacit: bool = True) -> Setting:
        known = set(self.letters)
        found = [one.condition for one in self._assumed if one.condition]
        conditions = [condition for condition in found if free_variables(condition) <= known]
        # Whatever else is said of an index, it names an entry.
        for entry in (node for node in walk(claim or PI) if node.op == "entry"):
            if entry.args[0].op == "var" and entry.args[0].name in free_variables(claim or PI):
                (index,), (first, last) = entry.args, self.notation.extent(entry)
                conditions += [compare(index, ">=", first), compare(index, "<=", last)]
        setting = self._setting(conditions, claim)
        # Authors leave it unsaid that a new letter is positive, and that a new angle is acute.
        unsigned = self._unsigned | (known - set(self.variables) if tacit else set())
        free = [v.name for v in setting.variables if v.name in unsigned]
        functions = (n for c in conditions for n in walk(c) if n.op in TRIGONOMETRIC)
        angles = frozenset().union(*map(free_variables, functions)) - set(self.variables)
        signs = [compare(var(name), ">", 0) for name in free]
        signs += [compare(var(name), "<", PI / 2) for name in free if name in angles]
        for sequence in (s for s in setting.sequences if s.name in unsigned):
            entry = Expr("entry", (var("i0"),), sequence.name)
            ends = self.notation.extent(entry)
            signs.append(setting.spelled(Expr("all", (*ends, compare(entry, ">", 0)), "i0")))
        return replace(setting, hypotheses=(*signs, *setting.hypotheses))

    def _setting(self, conditions: list[Expr], claim: Expr | None) -> Setting:
        """Conditions on letters that have no tie to the problem or the claim are left out."""
        indices, tied = frozenset[str](), set(self.variables)
        if claim:
            indices, tied = self.notation.free_indices(claim), tied | free_variables(claim)
            for index in map(var, sorted(indices)):
                first, last = self.notation.extent(claim)
                conditions = [*conditions, compare(index, ">=", first), compare(index, "<=", last)]
        uses = [(condition, free_variables(condition)) for condition in conditions]
        while more := set().union(*(names for _, names in uses if names & tied)) - tied:
            tied |= more
        formulas = (*conditions, *filter(None, [claim]))
        entries = (node for formula in formulas for node in walk(formula) if node.op == "entry")
        whole = indices.union(*map(free_variables, entries))
        order = [name for name in self.letters if name in tied]
        variables = tuple(
            self.variables.get(name, Variable(name, integer=name in whole))
            for name in (*order, *sorted(tied - set(order)))
        )
        kept = tuple(condition for condition, names in uses if names <= tied)
        return setting_of(variables, tuple(self.notation.sequences.values()), kept)


def _conditions(statement: Statement) -> list[Expr]:
    found = [compare(var(d.name), "=", d.value) for d in statement.definitions]
    if statement.triangle:
        _, conditions, letters = triangle.spell_out(statement.triangle)
        found[:0] = [*conditions, *(compare(var(n), "=", value) for n, value in letters.items())]
    found += (part for h in statement.hypotheses for part in operands(h, "and"))
    return list(map(without_cycles, found))
