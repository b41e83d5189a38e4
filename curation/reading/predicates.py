"""What is said of numbers after their names: "less than 1", "not all zero", "with sum 3"."""

from __future__ import annotations

from curation.reading.conditions import term_list
from curation.reading.facts import Fact, related
from curation.reading.nouns import (
    AND,
    COUNTS,
    SIGNS,
    TERMS,
    aggregated,
    aggregated_as,
    description,
    for_pairs,
    not_all_equal,
    not_all_zero,
    several,
    unclear_subjects,
    zero_test,
)
from curation.reading.phrases import Phrase
from curation.reading.sets import number_set, starts_set
from curation.reading.terms import Terms
from curation.statement.expr import ZERO, Expr, call, number
from curation.statement.triangle import rotations

_NOT = "(not | no | never | (cannot | can not | can never) be)"
# The weak comparisons go first, since they start like the strict ones.
_COMPARISONS = [
    (
        Phrase(f"at least | {_NOT} (less | smaller) than | (greater | larger) [than] or equal to"),
        ">=",
    ),
    (
        Phrase(
            f"at most | {_NOT} (greater | larger | bigger | more) than | not exceeding"
            "| ((do | does | can) not | cannot) exceed | never exceed(s)"
            "| (less | smaller) [than] or equal to"
        ),
        "<=",
    ),
    (Phrase("[strictly] (greater | larger | bigger | more) than | exceed(s) | exceeding"), ">"),
    (Phrase("[strictly] (less | smaller) than"), "<"),
    (Phrase("(distinct | different) from | other than | not equal to"), "!="),
    (Phrase("equal(s) [to]"), "="),
]
_WORD_NUMBERS = {"zero": 0, "one": 1, "unity": 1, **COUNTS}
_WORD_NUMBER = Phrase(" | ".join(_WORD_NUMBERS))
_COUNTED = Phrase("of | is | are | being | not | greater | less | equal")
_IN = Phrase(
    "[lie(s) | lying | chosen | taken] (in | from | within | on | (belong(s) | belonging) to)"
    " [the] [closed | open] [interval | range | segment | set]"
)
_BETWEEN = Phrase("[lie(s) | lying] [strictly] between")
_INCLUSIVE = Phrase("[, | '('] (inclusive | inclusively) [')']")
_IS = "[is | of | equal(s) [to] | is equal to | be]"
_POWERS = f"({' | '.join(TERMS)})"
_AGGREGATE = Phrase(
    f"""(with | whose | having | have | their) [a | the] (sum | product) [of {_POWERS}] {_IS}
    | of (sum | product) [equal to]
    | the (sum | product) of (which | (whose | their) {_POWERS}) {_IS}
    | [whose {_POWERS}] ((add | adding) up to | (sum | summing) [up] to)"""
)
_ZERO = Phrase("[equal to] zero")
_NO_TWO = Phrase("(no two | at most one) [of (which | them | whom)] (are | is) [simultaneously]")
_NONE = Phrase("(none | neither) [of (which | them)] (are | is)")
_NONE_OF = Phrase("(none | neither) of (which | them) [are | is]")
_OPPOSITE = {">": "<=", "<": ">=", "=": "!="}
_NOT_ALL_OF = Phrase("not (all | both) [of (which | them)] [are] [simultaneously]")
_EQUAL = Phrase("equal | the same")
_EXTREME = Phrase(
    "the (largest | greatest | maximum | smallest | least | minimum) (of | among) [the numbers]"
)
_SAME_SIGN = Phrase("(of | with | have | having) the same sign")
_OPPOSITE_SIGNS = Phrase("(of | with | have | having) (opposite | different) sign(s)")
_SIZE = Phrase("(of | with | have | having | whose) (absolute value(s) | modulus) [is | are]")
_SOME = Phrase("at least one [of (which | them)] (is | being)")
_TRIANGLE_INEQUALITY = Phrase("(satisfy | satisfying) the triangle (inequality | inequalities)")


def predicate(terms: Terms, fact: Fact, subjects: list[Expr]) -> bool:
    """Read one thing said of the subjects after their name, and add it to the fact."""
    cursor, start = terms.cursor, terms.cursor.position
    for rule in _RULES:
        if (conditions := rule(terms, fact, subjects)) is not None:
            if not subjects:
                raise unclear_subjects(terms, start)
            fact.conditions += conditions
            return True
        cursor.position = start
    return False


def _value(terms: Terms) -> Expr | None:
    if terms.cursor.accept(_WORD_NUMBER):
        value = number(_WORD_NUMBERS[terms.cursor.peek(-1).text])
        # "At least one positive" counts the numbers, and bounds none of them.
        return None if terms.cursor.sees(_COUNTED) or description(terms) else value
    return terms.sum() if terms.starts_term() else None


def _comparison(terms: Terms, _: Fact, subjects: list[Expr]) -> list[Expr] | None:
    for phrase, relation in _COMPARISONS:
        if terms.cursor.accept(phrase):
            if (bound := _value(terms)) is None:
                return None
            return [related(subject, relation, bound) for subject in subjects]
    return None


def _interval(terms: Terms, fact: Fact, subjects: list[Expr]) -> list[Expr] | None:
    if not (terms.cursor.accept(_IN) and starts_set(terms)):
        return None
    found = number_set(terms)
    fact.integer |= found.integer
    fact.typed |= fact.simple
    return [condition for subject in subjects for condition in found.conditions(subject)]


def _between(terms: Terms, _: Fact, subjects: list[Expr]) -> list[Expr] | None:
    cursor, start = terms.cursor, terms.cursor.position
    if not cursor.accept(_BETWEEN):
        return None
    strict = cursor.peek(-2).text == "strictly"
    if not ((low := _value(terms)) and cursor.accept(AND) and (high := _value(terms))):
        return None
    if strict == cursor.accept(_INCLUSIVE) or {low.op, high.op} & {"var", "entry"}:
        problem = "does not say whether the ends are included, or which is the lower"
        raise cursor.refuse("ambiguous", start, problem, "Write an interval, such as [0, 1].")
    above, below = (">", "<") if strict else (">=", "<=")
    return [c for s in subjects for c in (related(s, above, low), related(s, below, high))]


def _aggregate(terms: Terms, _: Fact, subjects: list[Expr]) -> list[Expr] | None:
    cursor, start = terms.cursor, terms.cursor.position
    if not cursor.accept(_AGGREGATE):
        return None
    words = cursor.keys[start : cursor.position]
    value: Expr | None = ZERO
    if not (relation := next((r for p, r in SIGNS if cursor.accept(p)), None)):
        relation = next((r for p, r in _COMPARISONS if cursor.accept(p)), "=")
        cursor.take("=")
        value = _value(terms)
    if value is None:
        return None
    return [related(aggregated_as(words, several(terms, subjects, start)), relation, value)]


def _none_beyond(terms: Terms, _: Fact, subjects: list[Expr]) -> list[Expr] | None:
    """As in "none of which exceeds 1"."""
    if not terms.cursor.accept(_NONE_OF):
        return None
    relation = next((r for phrase, r in _COMPARISONS if terms.cursor.accept(phrase)), "")
    if relation not in _OPPOSITE or (bound := _value(terms)) is None:
        return None
    return [related(subject, _OPPOSITE[relation], bound) for subject in subjects]


def _takes_zero(terms: Terms) -> bool:
    cursor = terms.cursor
    if cursor.token.text == "0" and cursor.token.kind == "digit":
        return terms.sum() == ZERO
    return cursor.accept(_ZERO)


def _zeros(terms: Terms, fact: Fact, subjects: list[Expr]) -> list[Expr] | None:
    cursor, start = terms.cursor, terms.cursor.position
    if cursor.accept(_NO_TWO):
        size = zero_test(subjects, fact)
        if _takes_zero(terms):
            return for_pairs(
                terms, subjects, start, lambda a, b: related(size(a) + size(b), ">", ZERO)
            )
        if cursor.keys[start] == "no" and cursor.accept(_EQUAL):
            return for_pairs(terms, subjects, start, lambda a, b: related(a, "!=", b))
    elif cursor.accept(_NONE) and _takes_zero(terms):
        return [related(subject, "!=", ZERO) for subject in subjects]
    elif cursor.accept(_NOT_ALL_OF):
        if _takes_zero(terms):
            return not_all_zero(terms, several(terms, subjects, start), fact)
        if cursor.accept(_EQUAL):
            return not_all_equal(terms, several(terms, subjects, start), fact)
    return None


def _extreme(terms: Terms, _: Fact, subjects: list[Expr]) -> list[Expr] | None:
    cursor, start = terms.cursor, terms.cursor.position
    if len(subjects) != 1 or not cursor.accept(_EXTREME) or not terms.starts_term():
        return None
    op = "max" if cursor.keys[start + 1] in ("largest", "greatest", "maximum") else "min"
    return [related(subjects[0], "=", aggregated(op, several(terms, term_list(terms), start)))]


def _triangular(terms: Terms, _: Fact, subjects: list[Expr]) -> list[Expr] | None:
    if len(subjects) != 3 or not terms.cursor.accept(_TRIANGLE_INEQUALITY):
        return None
    return [related(b + c, ">", a) for a, b, c in rotations(subjects)]


def _same_sign(terms: Terms, _: Fact, subjects: list[Expr]) -> list[Expr] | None:
    start = terms.cursor.position
    if not terms.cursor.accept(_SAME_SIGN):
        return None
    terms.cursor.assume("Numbers of the same sign are not zero.")
    return for_pairs(terms, subjects, start, lambda a, b: related(a * b, ">", ZERO))


def _opposite_signs(terms: Terms, _: Fact, subjects: list[Expr]) -> list[Expr] | None:
    if [subject.op for subject in subjects] != ["var", "var"]:
        return None
    if not terms.cursor.accept(_OPPOSITE_SIGNS):
        return None
    terms.cursor.assume("Numbers of opposite signs are not zero.")
    return [related(subjects[0] * subjects[1], "<", ZERO)]


def _size(terms: Terms, fact: Fact, subjects: list[Expr]) -> list[Expr] | None:
    if not terms.cursor.accept(_SIZE):
        return None
    sizes = [
        s.with_args((*s.args[:2], call("abs", s.args[2]))) if s.op == "each" else call("abs", s)
        for s in subjects
    ]
    return _comparison(terms, fact, sizes)


def _at_least_one(terms: Terms, _: Fact, subjects: list[Expr]) -> list[Expr] | None:
    return one_of(terms, subjects) if terms.cursor.accept(_SOME) else None


def one_of(terms: Terms, subjects: list[Expr]) -> list[Expr] | None:
    """One of them is above a bound exactly if the largest is."""
    cursor, start = terms.cursor, terms.cursor.position
    bound: Expr | None = ZERO
    relation = next((r for phrase, r in SIGNS if cursor.accept(phrase)), None)
    if relation is None:
        relation = next((r for phrase, r in _COMPARISONS if cursor.accept(phrase)), None)
        bound = _value(terms) if relation else None
    if relation is None or bound is None or relation[0] not in "<>":
        return None
    extreme = aggregated("max" if relation[0] == ">" else "min", several(terms, subjects, start))
    return [related(extreme, relation, bound)]


_RULES = (
    *(_zeros, _none_beyond, _at_least_one, _comparison, _interval, _between, _aggregate),
    *(_extreme, _triangular, _same_sign, _opposite_signs, _size),
)
