"""How a solution's words change its context: what each supposition adds, and when it ends."""

from __future__ import annotations

import re

from curation.solutions import cues
from curation.solutions.conditions import Comparison, comparisons
from curation.solutions.context import GIVEN, Assumption, Context
from curation.solutions.discourse import Clause, Scope, Sentence, Supposition
from curation.solutions.terms import Function, read_term
from curation.statement.expr import Expr, compare, free_variables, var
from curation.verification.checker.errors import Rejected, require

_FUNCTION = re.compile(
    r"\s*([A-Za-z]|\\[a-z]+)\s*(?:\\left)?\((?:[a-z][,\s]*)+(?:\\right)?\)\s*&?\s*"
)
_LETTERS = re.compile(r"(?<![\\A-Za-z])[A-Za-z]+")
_LOCAL: tuple[Scope, ...] = ("sentence", "remark", "trial", "if")


class Supposer:
    def __init__(self, context: Context) -> None:
        self.context = context
        # The last sentences that opened a case and a section.
        self._case: int | None = None
        self._heading = 0
        self._is_normalising = self._dismissed = False
        # Letters that were given a meaning, even if it was not understood or has lapsed.
        self._tied: set[str] = set()

    def enter(self, sentence: Sentence) -> None:
        context, words = self.context, sentence.words
        context.sentence += 1
        roles = [move.clause.role for move in sentence.moves if isinstance(move, Supposition)]
        self._end_scopes(words)
        if self._dismissed:
            context.drop(lambda one: one.scope == "if" and one.sentence == context.sentence - 1)
            if not {"assume", "if", "let"} & set(roles):
                context.doubt("case")
        self._dismissed = roles[:1] == ["if"] and bool(cues.DISMISSED.search(words))
        self._is_normalising = bool(cues.NORMALISING.search(words))
        if renamed := cues.RENAMING.search(words) and not cues.LIKEWISE.search(words):
            context.lapse(lambda one: True)
        if sentence.takes_a_limit:
            context.doubt("if")
        extreme = any(isinstance(m, Supposition) and _extreme(m) for m in sentence.moves)
        chosen = cues.CHOICE.search(words) and not self._dismissed and not extreme
        foreign = sentence.moves and cues.WORD.search(words) and not cues.ENGLISH.search(words)
        if renamed or chosen or foreign or (cues.REDUCTION.search(words) and not roles):
            context.doubt("lasting")

    def _end_scopes(self, words: str) -> None:
        context, now, last_case = self.context, self.context.sentence, self._case
        context.drop(lambda one: one.scope == "sentence")
        if not cues.CONTINUES.match(words) and cues.WORD.search(words):
            context.lapse(lambda one: one.scope in ("remark", "trial"))
        if not cues.CONSEQUENCE.match(words) and cues.WORD.search(words):
            context.drop(lambda one: one.scope == "remark")
        if cues.HEADING.match(words):
            self._heading = now
            context.lapse(lambda one: one.scope in _LOCAL)
        if case := cues.CASE.match(words):
            first = case[case.lastgroup or 0].strip("() °").lower() in ("1", "i", "a", "first")
            since = now if first or last_case is None else last_case
            context.drop(lambda one: one.scope == "trial" or one.sentence >= since)
            context.lapse(lambda one: one.scope == "if" and not one.letters)
            self._case = now
        elif cues.CASES_OVER.search(words):
            context.lapse(lambda one: one.scope in _LOCAL or one.sentence >= (last_case or now))
        elif cues.THEOREM.search(words) or cues.IN_GENERAL.search(words):
            # That is about all values again, unless only some were fixed, and in this section.
            until = now - 1 if context.point() else self._heading
            context.drop(lambda one: one.scope in _LOCAL and one.sentence < until)

    def suppose(self, supposition: Supposition) -> None:
        clause = supposition.clause
        if extreme := _extreme(supposition):
            self._suppose_extreme(clause.formulas, bool(extreme["high"]))
            return
        found: list[Comparison] = []
        for formula in clause.formulas:
            try:
                found += self._comparisons(formula, clause)
            except Rejected:
                if formula in clause.relations:
                    self._give_up(formula, supposition)
        try:
            self._suppose_all(found, supposition)
        except Rejected:
            self._give_up(" ".join(clause.formulas), supposition)
        if supposition.unsaid:
            self._give_up(" ".join(clause.formulas), supposition)

    def _comparisons(self, formula: str, clause: Clause) -> list[Comparison]:
        """Each is seen to be readable, once the functions among them are defined."""
        notation, found = self.context.notation, list(comparisons(formula))
        if formula not in clause.relations:
            sign = cues.SIGN.search(clause.words)
            is_index = formula.strip() in ("i", "j", "k") and notation.sequences
            if is_index or not (sign or cues.DECLARING.search(clause.words)):
                return []
            if sign:
                found += [(left, ">=" if sign["weak"] else ">", "0") for left, _, _ in found]
        return [one for one in found if not self.define(*one) and notation.comparison(*one)]

    def _give_up(self, formula: str, supposition: Supposition) -> None:
        """A condition that is not understood does no harm if it only names a new thing."""
        context, role, scope = self.context, supposition.clause.role, supposition.scope
        letters = "".join(_LETTERS.findall(formula))
        self._tied |= set(letters)
        known = {name[0] for name in (*context.letters, *context.notation.sequences)}
        if role in ("assume", "if") or not letters or letters[0] in known:
            on_trial = scope == "lasting" and role == "set" and not self._is_normalising
            context.doubt("trial" if on_trial else scope)

    def _suppose_extreme(self, formulas: list[str], largest: bool) -> None:
        context = self.context
        letter, *among = (name.strip() for name in ",".join(formulas).split(","))
        if not {letter, *among} <= set(context.letters):
            context.doubt("lasting")
            return
        for other in among or context.variables:
            relation = compare(var(letter), ">=" if largest else "<=", var(other))
            context.assume(relation, "lasting", sure=bool(among) or len(context.variables) <= 4)

    def _suppose_all(self, found: list[Comparison], supposition: Supposition) -> None:
        notation, scope = self.context.notation, supposition.scope
        known = {*self.context.letters, *self.context.constants}
        conditions = [notation.comparison(*one) for one in found]
        equations = [c for c in conditions if c.op == "=" and free_variables(c) & known]
        fixes = scope == "lasting" or (scope == "if" and all(c.op == "=" for c in conditions))
        outright = supposition.clause.role == "assume" or self._is_normalising
        if _specialises(equations, known):
            scope = "trial" if fixes and not outright else scope
        elif scope == "sentence" and equations:
            scope = "lasting"  # "where 3t + d = 4"
        letters = frozenset().union(*map(free_variables, conditions))
        if scope == "sentence" and letters and not letters & known:
            scope = "if"  # A lemma's own letters are still meant in its proof.
        self._make_room(scope, letters, equations)
        for condition in conditions:
            if indices := notation.free_indices(condition):
                require(len(indices) == 1, "A range is not clear.")
                condition = Expr("all", (*notation.extent(condition), condition), min(indices))
            self._assume(condition, scope, supposition)

    def _make_room(self, scope: Scope, letters: frozenset[str], equations: list[Expr]) -> None:
        """A new trial ends the last, and a new "if" ends one about the same letters."""
        context = self.context

        def is_past(one: Assumption) -> bool:
            return one.scope in _LOCAL and one.sentence < context.sentence

        if scope == "trial":
            context.drop(lambda one: is_past(one) and one.scope == "trial")
        if scope in ("if", "case") and letters:
            context.lapse(is_past)
            context.drop(lambda one: is_past(one) and _letters(one.condition) == letters)
        if self._is_normalising and any(_letters(e) <= set(context.variables) for e in equations):
            # Once homogenised, a claim may be normalised anew.
            context.lapse(lambda one: one.sentence == GIVEN and _is_constraint(one.condition))

    def _assume(self, condition: Expr, scope: Scope, supposition: Supposition) -> None:
        context, role, sure = self.context, supposition.clause.role, supposition.sure
        new = sorted(free_variables(condition) - set(context.letters) - context.constants)
        if _is_definition(condition, new):
            # In S = R + r, nothing says what R and r are.
            new, sure = new if len(new) == 1 else [], True
        elif supposition.unsaid:
            new = []  # "where k is a suitable constant"
        elif role == "with" and scope in _LOCAL and condition.op == "=" and not new:
            # "by Schur's inequality with a = x" is about the theorem's letters.
            sure &= bool(free_variables(condition) & context.constants)
        if condition.op == "=" and len(set(condition.args)) > 1:
            self._tied |= free_variables(condition)
        else:  # A bound makes a letter free only after "for" or "if", and if nothing else ties it.
            new = [name for name in new if role != "with" and name not in self._tied]
        context.assume(condition, scope, sure=sure, letters=new)

    def define(self, left: str, relation: str, right: str) -> bool:
        """Takes f(x) = ..., or b_i = ... for a new b, as the definition that it is."""
        notation, head = self.context.notation, _FUNCTION.fullmatch(left)
        entry = None if head or not notation.sequences else read_term(left)
        if relation != "=" or left == right or not (head or (entry and entry.op == "entry")):
            return False
        try:
            body = notation.read(right)
        except Rejected:
            return False
        if head and (name := head[1].lstrip("\\")) not in notation.letters and len(name) != 3:
            parameters = tuple(re.findall(r"(?<![\\a-z])[a-z](?![a-z])", left[head.end(1) :]))
            old = notation.functions.get(name)
            if set(parameters) & free_variables(body) and (not old or old.parameters == parameters):
                notation.functions[name] = Function(parameters, body)
                return old is None
        taken = {*notation.sequences, *notation.defined_sequences}
        if entry and entry.args[0].op == "var" and entry.name not in taken:
            notation.defined_sequences[entry.name] = Function((entry.args[0].name,), body)
            return True
        return False

    def abbreviate(self, claim: Expr) -> bool:
        """Takes "S = a + b", with S met for the first time, as its definition."""
        context = self.context
        new = sorted(free_variables(claim) - set(context.letters))
        if len(new) != 1 or new[0] in context.constants or not _is_definition(claim, new):
            return False
        self._tied.add(new[0])
        local = [scope for scope in context.scopes if scope in ("remark", "trial", "if")]
        context.assume(claim, local[-1] if local else "lasting", sure=True, letters=new)
        return True


def _extreme(supposition: Supposition) -> re.Match[str] | None:
    clause = supposition.clause
    return cues.EXTREME.match(clause.words) if clause.role in ("assume", "let") else None


def _letters(condition: Expr | None) -> frozenset[str]:
    return free_variables(condition) if condition else frozenset("?")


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
    return len(new) < sum(len(set(equation.args)) > 1 for equation in equations)
