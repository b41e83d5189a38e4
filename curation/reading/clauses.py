"""The grammar of prose. A text is a row of clauses, and each must be taken by some rule.

A new wording is one more alternative in a phrase, or one more rule in `_Clauses.rules`.
"""

from __future__ import annotations

from difflib import get_close_matches
from itertools import pairwise, takewhile

from curation.reading import asides, geometry, limits
from curation.reading.asks import ask
from curation.reading.atoms import RULES
from curation.reading.conditions import SEPARATOR, formula, term_list
from curation.reading.cues import FINITE_VERBS, longest_cue
from curation.reading.declarations import declaration
from curation.reading.errors import RESTATE, Unreadable
from curation.reading.facts import Cue, CueKind, Fact, Item, Remarks, is_name
from curation.reading.nouns import describe, description
from curation.reading.phrases import VOCABULARY, Phrase
from curation.reading.terms import Terms
from curation.reading.tokens import Cursor
from curation.statement.expr import Expr

_EITHER, _OR = Phrase("either"), Phrase("[,] or")
_MOREOVER = Phrase("moreover | furthermore | in addition | additionally")
_VERBS = frozenset({"prove", "show", "then", "find", "determine"})
_USUAL_NOTATION = Phrase("(with | in | using) [the] (usual | standard) notation(s)")
_ARE_GIVEN = Phrase("(is | are) given")
_FUNCTION = Phrase("[a | the] function")
_EXISTS = Phrase("there (exists | is)")
_VARIES = Phrase("as")
_RANGES_OVER = Phrase("(varies | vary | range(s)) over")
_SUMS = Phrase(
    """[the | all [the] | each | every] [cyclic | symmetric]
        (sum(s) [and product(s)] | product(s) | summation(s))
        ((is | are) [taken] [cyclic | cyclical | cyclically | symmetric] | run(s) [cyclically])"""
)
_SIGN_MEANS = Phrase(
    "(sum | prod) (denotes | is | means | be) (a | the) (cyclic | symmetric) (sum | product)"
)
_OVER = Phrase("over [all [the] permutations of] | in | with respect to")
_IN_STEP = Phrase("[,] (and | together) in step over")
_WRAPS = Phrase(
    "[the | all] (indices | subscripts) [are] [taken | considered | read]"
    " (modulo | mod | cyclic | cyclically)"
)
_DEPENDS = Phrase("[which] (may depend | depending [only]) on | in terms of | as a function of")
_INDEPENDENT = Phrase("[which is] independent of | not depending on")


def clauses(cursor: Cursor) -> tuple[list[Item], Remarks]:
    reader = _Clauses(cursor)
    while cursor.token.kind != "end":
        start = cursor.position
        if len(reader.items) > limits.MOST_CLAUSES:
            raise limits.too_large("number of clauses", limits.MOST_CLAUSES, cursor.span())
        for rule in reader.rules:
            if rule():
                break
            cursor.position = start
        else:
            raise _not_understood(cursor)
    terms = reader.terms
    if terms.dot_products and terms.decimals:
        cursor.position = terms.decimals[0]
        terms.number()
        raise terms.dot_or_decimal(terms.decimals[0])
    return reader.items, reader.remarks


class _Clauses:
    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self.terms = Terms(cursor, RULES)
        self.items: list[Item] = []
        self.remarks = Remarks()
        self.rules = (
            self.skippable,
            self.notation,
            self.request,
            self.existence,
            self.cue,
            self.triangle,
            self.alternatives,
            self.dotted_conditions,
            self.declaration,
        )

    def _add(self, kind: CueKind, start: int) -> bool:
        self.items.append(Cue(kind, self.cursor.span(start)))
        return True

    def _last_cue(self) -> CueKind | None:
        return self.items[-1].kind if self.items and isinstance(self.items[-1], Cue) else None

    def skippable(self) -> bool:
        cursor, start = self.cursor, self.cursor.position
        opens = not self.items or self._last_cue() in ("stop", "part")
        closes = cursor.token.key in ("(", "[") and cursor.token.apart
        if (opens or closes) and asides.label(cursor):
            return True
        if asides.method(cursor, after_verb=self._last_cue() == "prove"):
            return True
        if self.items and isinstance(self.items[-1], Fact) and self.items[-1].declares:
            if cursor.accept(_ARE_GIVEN) and cursor.at(".", ","):
                return True
            cursor.position = start
        if cursor.accept(_FUNCTION) and cursor.token.text in self.terms.functions:
            return True
        cursor.position = start
        if self.items and asides.postscript(cursor, after_sentence=opens or cursor.token.apart):
            return True
        # Only before the verb is it certain that more is given, and not claimed.
        if cursor.accept(_MOREOVER):
            verb = next((k for k, key in enumerate(cursor.keys) if key in _VERBS), 0)
            return verb > start
        if self.terms.about_triangle and cursor.accept(_USUAL_NOTATION):
            return True
        riders = (asides.equality_rider, asides.relation_rider, asides.definedness_rider)
        if any(rider(cursor) for rider in riders):
            return self._add("comma", start)
        return False

    def cue(self) -> bool:
        cursor, start = self.cursor, self.cursor.position
        token = cursor.token
        if token.kind in ("part", "aside"):
            cursor.advance()
            kind: CueKind = (
                "part" if token.kind == "part" else "where" if token.key == "(" else "comma"
            )
            return self._add(kind, start)
        if token.key == "(" and cursor.peek().kind == "digit" and cursor.peek(2).key == ")":
            cursor.position += 3  # A formula's number, or a part's.
            return token.apart and self._add("part", start)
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
        finite = cursor.keys[start] in FINITE_VERBS
        self.items.append(Cue("always" if always else kind, cursor.span(start), finite))
        return True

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
        cursor, start, remarks = self.cursor, self.cursor.position, self.remarks
        if cursor.accept(_SUMS) or cursor.accept(_SIGN_MEANS):
            words = " ".join(cursor.keys[start : cursor.position])
            if "cyclic" not in words and "symmetric" not in words:
                return False
            remarks.bare_sums = "cyc" if "cyclic" in words else "sym"
            more = cursor.accept(_OVER)
            while more and self.terms.starts_term():
                remarks.moving.append(tuple(self._names(start)))
                more = cursor.accept(_IN_STEP)
        elif cursor.accept(_WRAPS):
            remarks.wraps = True
            if cursor.peek(-1).text.startswith("mod"):
                remarks.modulus = self.terms.sum()
        elif cursor.accept(_DEPENDS) and self.terms.starts_term():
            remarks.depends_on += map(geometry.name_of, self._names(start))
        elif cursor.accept(_INDEPENDENT) and self.terms.starts_term():
            remarks.independent_of += map(geometry.name_of, self._names(start))
        else:
            return False
        if self._last_cue() == "where":
            self.items.pop()
        return True

    def _names(self, start: int) -> list[Expr]:
        names = term_list(self.terms)
        if not all(is_name(name) and name.op != "each" for name in names):
            raise self.cursor.refuse("unsupported", start, "should list letters", RESTATE)
        return names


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
