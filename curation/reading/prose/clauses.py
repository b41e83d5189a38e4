"""The grammar of prose. A text is a row of clauses, and each must be taken by some rule.

A new wording is one more alternative in a phrase, or one more rule in `_Clauses.rules`.
"""

from __future__ import annotations

from collections.abc import Callable
from difflib import get_close_matches
from itertools import pairwise, takewhile

from curation.reading import limits
from curation.reading.errors import RESTATE, Unreadable
from curation.reading.formulas.atoms import RULES
from curation.reading.formulas.terms import Terms
from curation.reading.lexing.phrases import VOCABULARY, Phrase
from curation.reading.lexing.tokens import Cursor
from curation.reading.prose import asides, geometry, labels
from curation.reading.prose.choices import offered_values
from curation.reading.prose.conditions import SEPARATOR, formula, term_list
from curation.reading.prose.cues import longest_cue
from curation.reading.prose.declarations import declaration
from curation.reading.prose.facts import (
    BLANK,
    Ask,
    Clause,
    ClauseKind,
    Cue,
    CueKind,
    Fact,
    Item,
    Remarks,
)
from curation.reading.prose.notation import notation
from curation.reading.prose.nouns import describe, description
from curation.reading.prose.requests import ask
from curation.statement.expr import Expr

_EITHER, _OR = Phrase("either"), Phrase("[,] or")
_MOREOVER = Phrase("moreover | furthermore | in addition | additionally")
_VERBS = frozenset({"prove", "show", "then", "find", "determine"})
_USUAL_NOTATION = Phrase("(with | in | using) [the] (usual | standard) notation(s)")
_ARE_GIVEN = Phrase("(is | are) given | are | may be")
_FUNCTION = Phrase("[a | the] function")
_ANSWER_IS = Phrase(
    "(show | prove) that (it | the answer) (is | equals) | the [final] answer is [:]"
)
_IS_TRUE = Phrase("[,] which is [obviously | clearly] (true | obvious)")
_COMPARE = Phrase("[we] compare")
_WITH = Phrase("and | with | to")
_IN_SIZE = Phrase(", size")
_EXCEPT = Phrase("except [for | when | if] | unless | excluding")
_EXCEPTED = Phrase("excepted")
_THE_ANGLE = Phrase("[the] angle [at]")
_ALSO = Phrase("also | further")
_SUCH = Phrase("such | admissible | permissible | possible")
_RESPECTIVELY = Phrase("respectively")
_EXISTS = Phrase("there (exists | is)")
_VARIES = Phrase("as")
_RANGES_OVER = Phrase("(varies | vary | range(s)) over")


def parse(cursor: Cursor) -> tuple[list[Item], Remarks, list[Clause]]:
    reader, clauses = _Clauses(cursor), []
    while cursor.token.kind != "end":
        start = cursor.position
        if len(reader.items) > limits.MOST_CLAUSES:
            raise limits.too_large("number of clauses", limits.MOST_CLAUSES, cursor.span())
        for kind, rule in reader.rules:
            if rule():
                clauses.append(Clause(range(start, cursor.position), kind))
                break
            cursor.position = start
        else:
            raise _not_understood(cursor)
    terms = reader.terms
    if terms.dot_products and terms.decimals:
        cursor.position = terms.decimals[0]
        terms.number()
        raise terms.dot_or_decimal(terms.decimals[0])
    return reader.items, reader.remarks, clauses


class _Clauses:
    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self.terms = Terms(cursor, RULES)
        self.items: list[Item] = []
        self.remarks = Remarks()
        self.rules: list[tuple[ClauseKind, Callable[[], bool]]] = [
            ("options", self.options),
            ("label", self.label),
            ("method", lambda: labels.method(cursor, after_verb=self._last_cue() == "prove")),
            ("link", self.filler),
            ("remark", self.remark),
            ("hint", lambda: bool(self.items) and self._rider(asides.hint)),
            ("equality", lambda: self._rider(asides.equality_rider)),
            ("equality", lambda: self.remarks.answer is None and self._equality_case()),
            ("options", lambda: self._rider(asides.relation_options)),
            ("instruction", lambda: self._rider(asides.instruction)),
            ("notation", self.notation),
            ("answer", self.answer),
            ("statement", self.comparison),
            ("statement", self.exception),
            ("statement", self.request),
            ("statement", self.existence),
            ("label", self.formula_number),
            ("link", self.cue),
            ("statement", self.triangle),
            ("statement", self.alternatives),
            ("statement", self.dotted_conditions),
            ("statement", self.declaration),
        ]

    def _add(self, kind: CueKind, start: int) -> bool:
        words = tuple(self.cursor.keys[start : self.cursor.position])
        self.items.append(Cue(kind, self.cursor.span(start), words))
        return True

    def _last_cue(self) -> CueKind | None:
        return self.items[-1].kind if self.items and isinstance(self.items[-1], Cue) else None

    def _rider(self, rule: Callable[[Cursor], bool]) -> bool:
        start = self.cursor.position
        return rule(self.cursor) and self._add("comma", start)

    def _opens_sentence(self) -> bool:
        return not self.items or self._last_cue() in ("stop", "part")

    def options(self) -> bool:
        if found := offered_values(self.terms, self.items):
            self.remarks.options = found
        return bool(found)

    def label(self) -> bool:
        token = self.cursor.token
        closes = token.key in ("(", "[") and token.apart
        return (self._opens_sentence() or closes) and labels.label(self.cursor)

    def remark(self) -> bool:
        if self.items and isinstance(self.items[-1], Fact) and self.cursor.accept(_IS_TRUE):
            return self.cursor.token.kind == "end" or self.cursor.at(".", "!")
        after_sentence = self._opens_sentence() or self.cursor.token.apart
        return bool(self.items) and labels.remark(self.cursor, after_sentence=after_sentence)

    def _equality_case(self) -> bool:
        asked = any(isinstance(item, Ask) for item in self.items)
        return not asked and "equality" in self.terms.words and asides.equality_case(self.cursor)

    def answer(self) -> bool:
        """As in "Find the minimum. Show that it is 4"."""
        cursor = self.cursor
        if self.remarks.answer or not (self._opens_sentence() and cursor.accept(_ANSWER_IS)):
            return False
        ask = next((item for item in self.items if isinstance(item, Ask)), None)
        if ask is None or not self.terms.starts_term():
            return False
        start = cursor.position
        if self.terms.sum() == ask.target and cursor.take("="):
            self.terms.sum()
        self.remarks.answer = cursor.span(start)
        cursor.assume(f"{cursor.quote(self.remarks.answer)} is the author's answer.")
        cursor.take(".")
        return cursor.token.kind == "end"

    def comparison(self) -> bool:
        """As in "compare A and B"."""
        cursor, start = self.cursor, self.cursor.position
        if not (cursor.accept(_COMPARE) and self.terms.starts_term()):
            return False
        left = self.terms.sum()
        if not (cursor.take("blank") or cursor.accept(_WITH)) or not self.terms.starts_term():
            return False
        link = Expr(BLANK, (left, self.terms.sum()))
        cursor.accept(_IN_SIZE)
        self._add("then", start)
        self.items.append(Fact(cursor.span(start), [link]))
        return True

    def exception(self) -> bool:
        """As in "except for n = 3" and "unless x = y"."""
        cursor, start = self.cursor, self.cursor.position
        if not (cursor.accept(_EXCEPT) and self.terms.starts_term()):
            return False
        equations = formula(self.terms).conditions
        cursor.accept(_EXCEPTED)
        if len(equations) != 1 or equations[0].op != "=" or cursor.token.key in ("and", "or"):
            return False
        if cursor.at(",") and cursor.peek().kind == "digit":
            return False
        self._add("where", start)
        differing = [Expr("!=", equations[0].args)]
        self.items.append(Fact(cursor.span(start), differing, declares=True, restated=equations))
        return True

    def filler(self) -> bool:
        cursor, start = self.cursor, self.cursor.position
        last = next((item for item in reversed(self.items) if isinstance(item, Fact)), None)
        if last and last is self.items[-1] and last.declares:
            if cursor.accept(_ARE_GIVEN) and cursor.at(".", ","):
                return True
            cursor.position = start
        if cursor.accept(_FUNCTION) and cursor.token.text in self.terms.functions:
            return True
        cursor.position = start
        if self.terms.about_triangle and cursor.accept(_THE_ANGLE):
            return cursor.token.kind == "letter" and cursor.peek().key not in (",", "and")
        if self._last_cue() == "if" and cursor.accept(_ALSO):
            return True
        if self._last_cue() == "for all" and cursor.accept(_SUCH):
            return cursor.token.kind == "letter"
        # Anywhere else it pairs two lists, which only a rule that reads both lists can do.
        if cursor.accept(_RESPECTIVELY):
            return bool(last and last.triangle)
        # Only before the verb is it certain that more is given, and not claimed.
        if cursor.accept(_MOREOVER):
            verb = next((k for k, key in enumerate(cursor.keys) if key in _VERBS), 0)
            return verb > start or self._last_cue() in ("if", "let")
        return self.terms.about_triangle and cursor.accept(_USUAL_NOTATION)

    def formula_number(self) -> bool:
        """A formula's number, or a part's."""
        cursor, start = self.cursor, self.cursor.position
        if cursor.keys[start : start + 3] != ["(", "", ")"] or cursor.peek().kind != "digit":
            return False
        cursor.position += 3
        return cursor.tokens[start].apart and self._add("part", start)

    def cue(self) -> bool:
        cursor, start = self.cursor, self.cursor.position
        token = cursor.token
        if token.kind in ("part", "aside"):
            cursor.advance()
            kind: CueKind = (
                "part" if token.kind == "part" else "where" if token.key == "(" else "comma"
            )
            return self._add(kind, start)
        if token.kind not in ("word", "symbol"):
            return False
        end, kind = longest_cue(cursor.keys, start)
        if not end:
            return token.key == "that" and self._late_that()
        cursor.position = end
        if cursor.keys[start:end] == ["in"] and not geometry.triangle(self.terms):
            return False
        cursor.position = end
        always = kind == "holds" and "always" in cursor.keys[start:end]
        return self._add("always" if always else kind, start)

    def _late_that(self) -> bool:
        """As in "it is known about x and y that", and "prove for all x > 0 that"."""
        cursor, start = self.cursor, self.cursor.position
        sentence = list(takewhile(lambda key: key != ".", reversed(cursor.keys[:start])))
        cursor.advance()
        if any(verb in ("prove", "show") and word == "for" for word, verb in pairwise(sentence)):
            return self._add("prove", start)
        return "about" in sentence and self._add("where", start)

    def request(self) -> bool:
        found = ask(self.terms)
        self.items += found
        return bool(found)

    def triangle(self) -> bool:
        fact = self.terms.about_triangle and geometry.triangle_clause(self.terms)
        self.items += [fact] if fact else []
        return bool(fact)

    def declaration(self) -> bool:
        cursor, start = self.cursor, self.cursor.position
        if cursor.accept(_VARIES):
            return self._varying(start)
        facts = declaration(self.terms, self.items)
        self.items += facts
        if facts and cursor.sees(_OR):
            if len(self.items) > 1 and getattr(self.items[-2], "kind", "") == "and":
                raise self._and_with_or(start)
            self._more_alternatives(facts[-1], start, bracketed=False)
        return bool(facts)

    def _varying(self, start: int) -> bool:
        """As in "as x varies over all positive numbers"."""
        cursor = self.cursor
        names = term_list(self.terms) if self.terms.starts_term() else []
        if not (cursor.accept(_RANGES_OVER) and (found := description(self.terms))):
            return False
        fact = Fact(cursor.span(start), declares=True)
        describe(self.terms, fact, found, names)
        self._add("for all", start)
        self.items.append(fact)
        return True

    def alternatives(self) -> bool:
        start = self.cursor.position
        if not (self.cursor.accept(_EITHER) and self.terms.starts_term()):
            return False
        self.items.append(fact := formula(self.terms))
        self._more_alternatives(fact, start, bracketed=True)
        return True

    def _more_alternatives(self, fact: Fact, start: int, *, bracketed: bool) -> None:
        cursor, options = self.cursor, [fact]
        while cursor.accept(_OR):
            options.append(formula(self.terms))
        if len(options) < 2 or any(option.typed or not option.conditions for option in options):
            raise cursor.refuse("unsupported", start, "offers a choice of domains", RESTATE)
        if not bracketed and cursor.token.key == "and":
            raise self._and_with_or(start)
        parts = [
            o.conditions[0] if len(o.conditions) == 1 else Expr("and", tuple(o.conditions))
            for o in options
        ]
        fact.conditions, fact.span = [Expr("or", tuple(parts))], cursor.span(start)
        fact.simple = all(option.simple and option.subjects == fact.subjects for option in options)

    def _and_with_or(self, start: int) -> Unreadable:
        problem = 'mixes "and" with "or" without showing which binds first'
        return self.cursor.refuse("ambiguous", start, problem, 'Write "either ... or ...".')

    def dotted_conditions(self) -> bool:
        """The rest of "x_1 > 0, x_2 > 0, ..., x_n > 0"."""
        cursor, start = self.cursor, self.cursor.position
        if not cursor.take("dots"):
            return False
        cursor.accept(SEPARATOR)
        earlier: list[Fact] = []
        for comma, fact in zip(self.items[:-12:-2], self.items[-2:-13:-2], strict=False):
            if not (isinstance(comma, Cue) and comma.kind == "comma" and isinstance(fact, Fact)):
                break
            earlier.insert(0, fact)
        if not earlier or not self.terms.starts_term():
            return False
        last = formula(self.terms)
        before = [Expr("and", tuple(fact.conditions)) for fact in earlier]
        run = self.terms.progression(before, [Expr("and", tuple(last.conditions))], start)
        if last.simple:
            names = [[s for s in fact.subjects if s.op == "entry"] for fact in (*earlier, last)]
            last.subjects = [
                self.terms.progression(
                    [n[k] for n in names[-1 - run.before : -1]], [name], start
                ).node("each")
                for k, name in enumerate(names[-1])
                if all(len(n) > k for n in names[-1 - run.before :])
            ]
        node = run.node("all")
        last.conditions = [node.with_args((run.first, run.last, part)) for part in run.body.args]
        last.span = earlier[-run.before].span[0], last.span[1]
        self.items[-2 * run.before :] = [last]
        return True

    def existence(self) -> bool:
        """Only as the start of "there is a constant C such that ... Find its least value"."""
        cursor, start = self.cursor, self.cursor.position
        if not cursor.accept(_EXISTS):
            return False
        found = description(self.terms)
        if not (found and found.constant and cursor.token.kind == "letter"):
            advice = "Only a claim about all values can be read."
            raise cursor.refuse("unsupported", start, "claims that something exists", advice)
        fact = formula(self.terms, most=1)
        describe(self.terms, fact, found, fact.subjects)
        fact.span = cursor.span(start)
        self.remarks.constants.append(fact)
        return self._add("comma", start)

    def notation(self) -> bool:
        start, at_least = self.cursor.position, self.remarks.at_least
        if not notation(self.terms, self.remarks):
            return False
        if self.remarks.at_least != at_least:
            return self._add("then", start)
        if self._last_cue() == "where":
            self.items.pop()
        return True


def _not_understood(cursor: Cursor) -> Unreadable:
    start = cursor.position
    if cursor.token.kind != "word":
        if cursor.token.kind in ("letter", "digit"):
            cursor.advance()
            return cursor.refuse("unknown_words", start, "was not expected here", RESTATE)
        return cursor.bad_formula("the symbol was not expected")
    while cursor.token.kind == "word":
        cursor.advance()
    words = [token.text for token in cursor.tokens[start : cursor.position]]
    advice = 'Say it in formulas, as in "Let a, b > 0 with ab = 1. Prove that a + b >= 2."'
    unknown = next((word for word in words if word not in VOCABULARY), "")
    if 3 < len(unknown) < 20 and (close := get_close_matches(unknown, sorted(VOCABULARY), 1, 0.8)):
        advice = f'If "{unknown}" is a slip for "{close[0]}", correct it. Otherwise: {advice}'
    return cursor.refuse("unknown_words", start, "is not understood", advice)
