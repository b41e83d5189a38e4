"""What a solution assumes as it goes: the problem's hypotheses, new letters, cases and trials.

It is kept twice over. A proof may use only what is surely in force. A witness must satisfy all
that may be, so a condition of unclear reach is kept for it, and one that is not understood bars it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from curation.solutions import cues
from curation.solutions.conditions import Comparison, comparisons
from curation.solutions.discourse import Scope, Sentence, Supposition
from curation.solutions.prose import MATHS
from curation.solutions.setting import Setting, setting_of
from curation.solutions.terms import Function, Notation, read_term
from curation.statement import triangle
from curation.statement.expr import (
    PERMUTED,
    PI,
    TRIGONOMETRIC,
    Expr,
    compare,
    free_variables,
    operands,
    rewrite,
    var,
    walk,
    written_out,
)
from curation.statement.model import Question, Statement, Variable
from curation.verification.checker.errors import Rejected, require

_FUNCTION = re.compile(
    r"\s*([A-Za-z]|\\[a-z]+)\s*(?:\\left)?\((?:[a-z][,\s]*)+(?:\\right)?\)\s*&?\s*"
)
_LETTERS = re.compile(r"(?<![\\A-Za-z])[A-Za-z]+")
_EXTREME = re.compile(
    rf"\A\s*(?:that )?{MATHS}\s*(?:is|be) the (?:(?P<high>largest|greatest|maximum|biggest)"
    r"|smallest|least|minimum)(?: (?:number|variable|one|side))?"
    rf"(?: (?:of|among)(?: them| the \w+)?[ {MATHS}]*)?[ .,;\n]*\Z"
)
_LOCAL: tuple[Scope, ...] = ("sentence", "trial", "if")


@dataclass(frozen=True)
class Assumption:
    # None for one that is not understood.
    condition: Expr | None
    scope: Scope
    sure: bool = True
    # The letters that it brings in.
    letters: tuple[str, ...] = ()
    sentence: int = -1


def _written_out(formula: Expr) -> Expr:
    return rewrite(formula, lambda node: written_out(node) if node.op in PERMUTED else node)


def _conditions(statement: Statement) -> list[Expr]:
    found = [compare(var(d.name), "=", d.value) for d in statement.definitions]
    if statement.triangle:
        _, conditions, letters = triangle.spell_out(statement.triangle)
        found[:0] = [*conditions, *(compare(var(n), "=", value) for n, value in letters.items())]
    found += (part for h in statement.hypotheses for part in operands(h, "and"))
    return [_written_out(condition) for condition in found]


class Context:
    def __init__(self, questions: Sequence[Question]) -> None:
        statements = [question.statement for question in questions]
        each = [_conditions(statement) for statement in statements]
        every = dict.fromkeys(condition for conditions in each for condition in conditions)
        self.constants = {question.constant for question in questions if question.constant}
        self._variables = {v.name: v for statement in statements for v in statement.variables}
        for name in (name for condition in every for name in sorted(free_variables(condition))):
            self._variables.setdefault(name, Variable(name))
        self._variables = {n: v for n, v in self._variables.items() if n not in self.constants}
        # With several parts, a step may be under the hypotheses of any one.
        self._assumed = [
            Assumption(condition, "lasting", all(condition in conditions for conditions in each))
            for condition in every
        ]
        self._given = len(self._assumed)
        self._unsigned = {name for question in questions for name in question.assumed_real}
        self._sequences = {s.name: s for statement in statements for s in statement.sequences}
        self.notation = Notation(list(self._variables), self._sequences)
        # The present sentence, and the last that opened a case or a section.
        self._sentence, self._case, self._heading = 0, -1, -1
        self._is_normalising = self._dismissed = False
        # Letters that were given a meaning, even if it was not understood or has lapsed.
        self._tied: set[str] = set()
        if not questions:
            self.doubt("lasting")

    # Going from sentence to sentence

    def enter(self, sentence: Sentence) -> None:
        words, self._sentence = sentence.words, self._sentence + 1
        self._drop(lambda one: one.scope == "sentence")
        supposes = [m.clause.role for m in sentence.moves if isinstance(m, Supposition)]
        if self._dismissed:
            self._drop(lambda one: one.scope == "if" and one.sentence == self._sentence - 1)
            if not {"assume", "if", "let"} & set(supposes):
                self.doubt("case")
        self._dismissed = supposes[:1] == ["if"] and bool(cues.DISMISSED.search(words))
        self._heading = self._sentence if cues.HEADING.match(words) else self._heading
        if not cues.CONTINUES.match(words) and re.search("[A-Za-z]{2}", words):
            self._lapse(lambda one: one.scope == "trial")
        if cues.HEADING.match(words) or words.lstrip(" ").startswith("\n\n"):
            self._lapse(lambda one: one.scope in _LOCAL)
        if case := cues.CASE.match(words):
            first = (case[case.lastgroup or 0].strip("() °").lower()) in ("1", "i", "a", "first")
            since = self._sentence if first or self._case < 0 else self._case
            self._drop(lambda one: one.scope in _LOCAL or one.sentence >= since)
            self._case = self._sentence
        elif cues.CASES_OVER.search(words) and self._case >= 0:
            self._lapse(lambda one: one.sentence >= self._case)
        elif cues.THEOREM.search(words) or cues.IN_GENERAL.search(words):
            self._leave_trial()
        self._is_normalising = bool(re.search("(?i)homogen|normali|generality|wlog", words))
        if cues.RENAMING.search(words) and not re.search(r"(?i)similar|analog", words):
            self._lapse(lambda one: True)
            self.doubt("lasting")
        spoken = re.search(r"[^\W\d_]{2}|[^\x00-\u2000⇒⇔]", words) and sentence.moves
        chosen = cues.CHOICE.search(words) and not self._dismissed
        if (
            chosen
            or (cues.REDUCTION.search(words) and not supposes)
            or (spoken and not cues.ENGLISH.search(words))
        ):
            self.doubt("lasting")

    def _leave_trial(self) -> None:
        """A theorem is about all values again, unless only some of them were fixed."""
        try:
            fixed = not self.possible().variables
        except Rejected:
            fixed = False
        since = self._sentence - 1 if fixed else self._heading
        self._drop(lambda one: one.scope in _LOCAL and one.sentence < since)

    def _drop(self, ends: Callable[[Assumption], bool]) -> None:
        own = self._assumed[self._given :]
        self._assumed[self._given :] = [one for one in own if not ends(one)]
        self.notation.letters = self.letters

    def _lapse(self, ends: Callable[[Assumption], bool]) -> None:
        self._assumed = [replace(one, sure=False) if ends(one) else one for one in self._assumed]

    def doubt(self, scope: Scope) -> None:
        self._assumed.append(Assumption(None, scope, False, sentence=self._sentence))

    # Taking suppositions in

    def suppose(self, supposition: Supposition) -> None:
        clause, scope = supposition.clause, supposition.scope
        if clause.role == "assume" and (extreme := _EXTREME.match(clause.words)):
            self._suppose_extreme(clause.formulas, bool(extreme["high"]))
            return
        sign = cues.SIGN.search(clause.words)
        for formula in clause.formulas:
            try:
                found = list(comparisons(formula))
                if sign and formula not in clause.relations:
                    found += [(left, ">=" if sign["weak"] else ">", "0") for left, _, _ in found]
                elif formula not in clause.relations and not self._declares(supposition):
                    continue
                self._suppose_all(found, supposition)
            except Rejected:
                self._tied |= set("".join(_LETTERS.findall(formula)))
                if formula in clause.relations and self._restricts(formula, supposition):
                    self.doubt(self._reach(scope, clause.role))
        if supposition.unsaid:
            self._tied |= set("".join(_LETTERS.findall(" ".join(clause.formulas))))
        if supposition.unsaid and self._restricts(" ".join(clause.formulas), supposition):
            self.doubt(self._reach(scope, clause.role))

    @staticmethod
    def _declares(supposition: Supposition) -> bool:
        return bool(re.search(r"\b(?:all|any|every|each|real)\b", supposition.clause.words))

    def _reach(self, scope: Scope, role: str) -> Scope:
        """Unless it is assumed outright, what is put for the problem's own letters is a trial."""
        return (
            "trial" if scope == "lasting" and role == "set" and not self._is_normalising else scope
        )

    def _restricts(self, formula: str, supposition: Supposition) -> bool:
        """Whether it may say something of the known letters, and not only name a new thing."""
        first = _LETTERS.search(formula)
        if supposition.clause.role in ("assume", "if") or not first:
            return True
        return first[0][0] in {name[0] for name in (*self.letters, *self._sequences)}

    def _suppose_extreme(self, formulas: list[str], largest: bool) -> None:
        letter, *among = (name.strip() for name in ",".join(formulas).split(","))
        if not {letter, *among} <= set(self.letters):
            self.doubt("lasting")
            return
        for other in among or self._variables:
            relation = compare(var(letter), ">=" if largest else "<=", var(other))
            sure = bool(among) or len(self._variables) <= 4
            self._assumed.append(Assumption(relation, "lasting", sure, sentence=self._sentence))

    def _suppose_all(self, found: list[Comparison], supposition: Supposition) -> None:
        role, known = supposition.clause.role, {*self.letters, *self.constants}
        found = [one for one in found if not self.define(*one)]
        conditions = [self.comparison(*one) for one in found]
        about_known = [c for c in conditions if c.op == "=" and free_variables(c) & known]
        scope = supposition.scope
        fixes = scope == "lasting" or (scope == "if" and all(c.op == "=" for c in conditions))
        outright = role == "assume" or self._is_normalising
        if fixes and not outright and _specialises(about_known, known):
            scope = "trial"
        if scope == "sentence" and about_known and not _specialises(about_known, known):
            scope = "lasting"  # "where 3t + d = 4"
        touched = frozenset().union(*map(free_variables, conditions))
        self._make_room(scope, touched, about_known)
        for condition in conditions:
            if indices := self.notation.free_indices(condition):
                require(len(indices) == 1, "A range is not clear.")
                ends = self.notation.extent(condition)
                condition = Expr("all", (*ends, condition), min(indices))
            self._assume(condition, scope, supposition)

    def _make_room(self, scope: Scope, letters: frozenset[str], equations: list[Expr]) -> None:
        """A new trial ends the last, and a new "if" ends one about the same letters."""
        now = self._sentence
        if scope == "trial":
            self._drop(lambda one: one.scope == "trial" and one.sentence < now)
        if scope in ("if", "case"):
            self._lapse(lambda one: one.scope in _LOCAL and one.sentence < now)
            self._drop(
                lambda one: (
                    one.scope in _LOCAL
                    and one.sentence < now
                    and one.condition is not None
                    and free_variables(one.condition) == letters
                )
            )
        if self._is_normalising and any(
            free_variables(e) <= set(self._variables) for e in equations
        ):
            # Once homogenised, a claim may be normalised anew.
            self._assumed[: self._given] = [
                replace(one, sure=False) if _is_constraint(one.condition) else one
                for one in self._assumed[: self._given]
            ]

    def _assume(self, condition: Expr, scope: Scope, supposition: Supposition) -> None:
        new = sorted(free_variables(condition) - set(self.letters) - self.constants)
        sure = supposition.sure
        if supposition.unsaid and not _is_definition(condition, new):
            new = []  # "where k is a suitable constant"
        elif _is_definition(condition, new):
            # In S = R + r, nothing says what R and r are.
            named = next(side.name for side in condition.args if side.name in new)
            new, sure = [named] * (len(new) == 1), True
        elif supposition.clause.role == "with" and scope in _LOCAL and not new:
            sure &= bool(free_variables(condition) & self.constants) or condition.op != "="
        if condition.op != "=" or len(set(condition.args)) == 1:
            # A bound makes a letter free only after "for" or "if", and if nothing else ties it.
            free = supposition.clause.role != "with"
            new = [name for name in new if free and name not in self._tied]
        else:
            self._tied |= free_variables(condition)
        self._assumed.append(Assumption(condition, scope, sure, tuple(new), self._sentence))
        self.notation.letters = self.letters

    def define(self, left: str, relation: str, right: str) -> bool:
        """Takes f(x) = ..., or b_i = ... for a new b, as the definition that it is."""
        if relation != "=" or left == right:
            return False
        notation, head = self.notation, _FUNCTION.fullmatch(left)
        if head and (name := head[1].lstrip("\\")) not in self.letters and len(name) != 3:
            parameters = tuple(re.findall(r"(?<![\\a-z])[a-z](?![a-z])", left[head.end(1) :]))
            try:
                body = notation.read(right)
            except Rejected:
                return False
            old = notation.functions.get(name)
            if not set(parameters) & free_variables(body) or (old and old.parameters != parameters):
                return False
            notation.functions[name] = Function(parameters, body)
            return old is None
        entry = read_term(left)
        if entry is None or entry.op != "entry" or entry.name in self._sequences:
            return False
        index = entry.args[0]
        if not self._sequences or index.op != "var" or entry.name in notation.defined_sequences:
            return False
        try:
            notation.defined_sequences[entry.name] = Function((index.name,), notation.read(right))
        except Rejected:
            return False
        return True

    def abbreviate(self, claim: Expr) -> bool:
        """Takes "S = a + b", with S met for the first time, as its definition."""
        new = sorted(free_variables(claim) - set(self.letters))
        if len(new) != 1 or new[0] in self.constants or not _is_definition(claim, new):
            return False
        self._tied.add(new[0])
        local = [one.scope for one in self._assumed if one.scope in ("trial", "if")]
        scope = local[-1] if local else "lasting"
        self._assumed.append(Assumption(claim, scope, True, tuple(new), self._sentence))
        self.notation.letters = self.letters
        return True

    def pose(self, condition: Expr) -> None:
        """What does not hold in general, and is not claimed to, is in force for what follows."""
        self._assumed.append(Assumption(condition, "trial", False, sentence=self._sentence))

    # What is in force

    @property
    def letters(self) -> list[str]:
        brought = (name for one in self._assumed for name in one.letters)
        return list(dict.fromkeys((*self._variables, *brought)))

    @property
    def trial(self) -> tuple[Expr, ...]:
        found = (one for one in self._assumed if one.scope == "trial" and one.sure)
        return tuple(one.condition for one in found if one.condition)

    def comparison(self, left: str, relation: str, right: str) -> Expr:
        return Expr(relation, (self.notation.read(left), self.notation.read(right)))  # type: ignore[arg-type]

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

    @property
    def sure_conditions(self) -> list[Expr]:
        return [one.condition for one in self._assumed if one.sure and one.condition]

    def sure(self, claim: Expr) -> Setting:
        return self._setting(self.sure_conditions, claim)

    def possible(self, claim: Expr | None = None) -> Setting:
        known = set(self.letters)
        found = [one.condition for one in self._assumed if one.condition]
        conditions = [c for c in found if free_variables(c) <= known]
        # Authors leave it unsaid that a new letter is positive, and that a new angle is acute.
        unsigned = self._unsigned | known - set(self._variables)
        setting = self._setting(conditions, claim)
        free = [v.name for v in setting.variables if v.name in unsigned]
        functions = (n for c in conditions for n in walk(c) if n.op in TRIGONOMETRIC)
        angles = frozenset().union(*map(free_variables, functions)) - set(self._variables)
        signs = [compare(var(name), ">", 0) for name in free]
        signs += [compare(var(name), "<", PI / 2) for name in free if name in angles]
        for sequence in (s for s in setting.sequences if s.name in unsigned):
            entry = Expr("entry", (var("i0"),), sequence.name)
            ends = self.notation.extent(entry)
            signs.append(setting.spelled(Expr("all", (*ends, compare(entry, ">", 0)), "i0")))
        return replace(setting, hypotheses=(*signs, *setting.hypotheses))

    def _setting(self, found: list[Expr], claim: Expr | None) -> Setting:
        """Conditions on letters that have no tie to the problem or the claim are left out."""
        conditions = list(found)
        indices = self.notation.free_indices(claim) if claim else frozenset()
        for index in sorted(indices) if claim else ():
            first, last = self.notation.extent(claim)  # type: ignore[arg-type]
            conditions += [compare(var(index), ">=", first), compare(var(index), "<=", last)]
        tied = {*self._variables, *(free_variables(claim) if claim else ())}
        uses = [(condition, free_variables(condition)) for condition in conditions]
        while more := set().union(*(names for _, names in uses if names & tied)) - tied:
            tied |= more
        order = [name for name in self.letters if name in tied]
        variables = tuple(
            self._variables.get(name, Variable(name, integer=name in indices))
            for name in (*order, *sorted(tied - set(order)))
        )
        kept = tuple(condition for condition, names in uses if names <= tied)
        return setting_of(variables, tuple(self._sequences.values()), kept)


def _is_definition(condition: Expr, new: list[str]) -> bool:
    """A new letter stands alone, and on one side only."""
    return condition.op == "=" and any(
        side.op == "var" and side.name in new and side.name not in free_variables(other)
        for side, other in (condition.args, condition.args[::-1])
    )


def _is_constraint(condition: Expr | None) -> bool:
    return bool(condition and condition.op == "=" and all(a.op != "var" for a in condition.args))


def _specialises(equations: list[Expr], known: set[str]) -> bool:
    """A substitution brings in as many letters as it has equations. A special case has fewer."""
    new = frozenset().union(*map(free_variables, equations)) - known
    real = [equation for equation in equations if len(set(equation.args)) > 1]
    return len(new) < len(real)
