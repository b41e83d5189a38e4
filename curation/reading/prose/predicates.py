"""What is said of numbers after their names: "less than 1", "not all zero", "with sum 3"."""

from __future__ import annotations

from curation.reading.formulas.terms import Terms
from curation.reading.lexing.phrases import Phrase
from curation.reading.prose.conditions import term_list
from curation.reading.prose.facts import Fact, related
from curation.reading.prose.nouns import (
    AND,
    COUNTS,
    SIGNS,
    TERMS,
    aggregated,
    aggregated_as,
    describe,
    description,
    for_pairs,
    not_all_equal,
    not_all_zero,
    several,
    unclear_subjects,
    zero_test,
)
from curation.reading.prose.sets import number_set, starts_set
from curation.statement.expr import PI, ZERO, Expr, call, number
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
    (
        Phrase(
            "[strictly] ((greater | larger | bigger | more) than | above) | exceed(s) | exceeding"
        ),
        ">",
    ),
    (Phrase("[strictly] ((less | smaller) than | below)"), "<"),
    (Phrase("(distinct | different) from | other than | not equal to"), "!="),
    (Phrase("equal(s) [to]"), "="),
]
_WORD_NUMBERS = {"zero": 0, "one": 1, "unity": 1, **COUNTS}
_WORD_NUMBER = Phrase(" | ".join(_WORD_NUMBERS))
_COUNTED = Phrase("of | is | are | being | not | greater | less | equal")
_IN = Phrase(
    "[lie(s) | lying | chosen | taken] (in | from | within | on | (belong(s) | belonging) to)"
    " [the] [closed | open] [interval(s) | range | segment | set]"
)
_BETWEEN = Phrase("[lie(s) | lying] [strictly] between")
_INCLUSIVE = Phrase("[, | '('] (inclusive | inclusively) [')']")
_IS = "[is | of | equal(s) [to] | is equal to | be]"
_POWERS = f"({' | '.join(TERMS)})"
_AGGREGATE = Phrase(
    f"""(with | whose | having | have | their) [a | the] (sum | product) [of {_POWERS}] {_IS}
    | of (sum | product) [equal to]
    | the (sum | product) of (which | (whose | their) {_POWERS}) {_IS}
    | [whose {_POWERS}] ((add(s) | adding) up to | (sum | summing) [up] to)"""
)
_BARE_AGGREGATE = Phrase(f"[a | the] (sum | product) [of {_POWERS}] [is | equal(s) [to]]")
_AND_ALSO = Phrase("(, | [,] (and | but | yet)) [is] [also]")
_ZERO = Phrase("[equal to] (zero | zeros | zeroes) [at the same time | simultaneously]")
_NO_TWO = Phrase(
    "(no two | at most one) [of (which | them | whom)] [are | is | being] [simultaneously | both]"
)
_NONE = Phrase("(none | neither) [of (which | them)] [are | is | being]")
_NONE_OF = Phrase("(none | neither) of (which | them) [are | is]")
_OPPOSITE = {">": "<=", "<": ">=", "=": "!="}
_NOT_ALL_OF = Phrase("not (all | both) [of (which | them)] [are] [simultaneously]")
_EQUAL = Phrase("equal | the same")
_EXTREME = Phrase(
    "the (largest | greatest | maximum | smallest | least | minimum) (of | among) [the [numbers]]"
)
_SAME_SIGN = Phrase("(of | with | have | having) the same sign")
_OPPOSITE_SIGNS = Phrase("(of | with | have | having) (opposite | different) sign(s)")
_SIZE = Phrase(
    "(of | with | have | has | having | whose) (absolute value(s) | modulus | moduli) [is | are]"
)
SOME = Phrase("[,] at least one [of (which | them)] (is | being)")
_ANGLE = Phrase("[a | an] (acute | obtuse | right) [angle(s)]")
_NEXT_TO_TRIANGLE = Phrase("[angled] triangle(s) | angled")
_TRIANGLE_INEQUALITY = Phrase("(satisfy | satisfying) the triangle (inequality | inequalities)")


def predicate(terms: Terms, fact: Fact, subjects: list[Expr]) -> bool:
    """Read one thing said of the subjects after their name, and add it to the fact."""
    cursor, start = terms.cursor, terms.cursor.position
    for rule in _RULES:
        if (conditions := rule(terms, fact, subjects)) is not None:
            if not subjects:
                raise unclear_subjects(terms, start)
            end = cursor.position
            fact.conditions += conditions
            if rule in _ON_OTHERS and cursor.accept(_AND_ALSO):
                if _comparison(terms, fact, subjects) is not None:
                    raise unclear_subjects(terms, start)
                cursor.position = end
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
    fact.complex |= found.complex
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
    # "With sum 3 and product 1"
    follows = cursor.peek(-1).key in ("and", "with", "having")
    if not (cursor.accept(_AGGREGATE) or (follows and cursor.accept(_BARE_AGGREGATE))):
        return None
    if any(token.kind == "symbol" for token in cursor.tokens[start : cursor.position]):
        return None  # A sum sign, and not the word.
    words = cursor.keys[start : cursor.position]
    return bounds_on(terms, [aggregated_as(words, several(terms, subjects, start))], start)


def bounds_on(terms: Terms, formulas: list[Expr], start: int) -> list[Expr] | None:
    """As in "3", "positive" and "at least 1 but less than 2", said of formulas, not of letters."""
    cursor, conditions = terms.cursor, _bound(terms, formulas)
    if conditions is None:
        cursor.take("=")
        if (value := _value(terms)) is None:
            return None
        conditions = [related(formula, "=", value) for formula in formulas]
    while True:
        mark = cursor.position
        more = None if not cursor.accept(_AND_ALSO) else _comparison(terms, Fact((0, 0)), formulas)
        if more is None:
            cursor.position = mark
            return conditions
        if any(condition.op == "=" for condition in conditions):
            raise unclear_subjects(terms, start)
        conditions += more


def _bound(terms: Terms, formulas: list[Expr]) -> list[Expr] | None:
    cursor, start = terms.cursor, terms.cursor.position
    if relation := next((r for phrase, r in SIGNS if cursor.accept(phrase)), None):
        return [related(formula, relation, ZERO) for formula in formulas]
    for rule in (_comparison, _interval, _between):
        scratch = Fact((0, 0))
        if (conditions := rule(terms, scratch, formulas)) is not None and not scratch.integer:
            return conditions
        cursor.position = start
    return None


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


def _extreme(terms: Terms, fact: Fact, subjects: list[Expr]) -> list[Expr] | None:
    cursor, start = terms.cursor, terms.cursor.position
    if len(subjects) != 1 or not cursor.accept(_EXTREME):
        return None
    found = description(terms)
    if not terms.starts_term():
        return None
    numbers = several(terms, term_list(terms), start)
    if found:
        describe(terms, fact, found, numbers)
    op = "max" if cursor.keys[start + 1] in ("largest", "greatest", "maximum") else "min"
    return [related(subjects[0], "=", aggregated(op, numbers))]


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


def _size(terms: Terms, _: Fact, subjects: list[Expr]) -> list[Expr] | None:
    start = terms.cursor.position
    if not terms.cursor.accept(_SIZE):
        return None
    sizes = [
        s.with_args((*s.args[:2], call("abs", s.args[2]))) if s.op == "each" else call("abs", s)
        for s in subjects
    ]
    return bounds_on(terms, sizes, start)


def _kind_of_angle(terms: Terms, _: Fact, subjects: list[Expr]) -> list[Expr] | None:
    cursor, start = terms.cursor, terms.cursor.position
    if not cursor.accept(_ANGLE) or cursor.sees(_NEXT_TO_TRIANGLE) or terms.starts_term():
        return None
    if any(subject.op == "mul" for subject in subjects):
        return None  # "ABC is acute"
    words = cursor.keys[start : cursor.position]
    ends = [("=", PI / 2)] if "right" in words else [(">", ZERO), ("<", PI / 2)]
    ends = [(">", PI / 2), ("<", PI)] if "obtuse" in words else ends
    return [related(subject, relation, end) for subject in subjects for relation, end in ends]


def _at_least_one(terms: Terms, _: Fact, subjects: list[Expr]) -> list[Expr] | None:
    return one_of(terms, subjects) if terms.cursor.accept(SOME) else None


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
    *(_extreme, _triangular, _same_sign, _opposite_signs, _size, _kind_of_angle),
)
# After these, "and less than 2" may be about the numbers, or about one of them.
_ON_OTHERS = (_at_least_one, _none_beyond)
