"""Descriptions of numbers: "three distinct positive reals", "an integer"."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import combinations, pairwise

from curation.reading import limits
from curation.reading.errors import RESTATE, Unreadable
from curation.reading.formulas.operators import LAST
from curation.reading.formulas.terms import Terms
from curation.reading.lexing.phrases import Phrase
from curation.reading.prose.facts import Fact, is_name, related
from curation.reading.prose.sets import NATURALS_START_AT_ONE
from curation.statement.expr import ONE, PI, ZERO, Expr, call, number, operator, product, total, var
from curation.statement.indices import affine, at_index, combine, shifted

COUNTS = dict(
    zip(("two", "three", "four", "five", "six", "seven", "eight"), range(2, 9), strict=True)
)
TERMS: dict[str, Callable[[Expr], Expr]] = {
    "squares": lambda subject: subject**2,
    "cubes": lambda subject: subject**3,
    "reciprocals": lambda subject: ONE / subject,
}
AND = Phrase("and")
_COUNT = Phrase(" | ".join(COUNTS))
_ARTICLE = Phrase("a | an | one")
_DETERMINER = Phrase(
    "the | any | all | every | each | some | both | arbitrary | arbitrarily (chosen | taken)"
    "| finite | infinite | [finite] (pair(s) | triple(s) | list(s) | choice(s) | value(s)) of"
)
_FIXED = Phrase("given | fixed")
SIGNS = [
    (Phrase("[strictly] positive"), ">"),
    (Phrase("[strictly] negative"), "<"),
    (Phrase("nonnegative | (non | not) negative"), ">="),
    (Phrase("nonpositive | non positive"), "<="),
    (Phrase("nonzero | (non | not) zero"), "!="),
]
_DISTINCT = Phrase("[pairwise | mutually] (distinct | different | unequal)")
_DIFFERENT_FROM = Phrase("(distinct | different) from")
_REAL = Phrase("real(s)")
_INTEGER = Phrase("integer(s) | integral")
_NATURAL = Phrase("natural(s)")
_NOUN = Phrase("number(s) | constant(s) | variable(s) | parameter(s) | quantities | value(s)")
_VALUES_OF = Phrase("value(s) of")
_ACUTE = Phrase("acute angle(s)")
_COMPLEX = Phrase("complex")
_PARITY = Phrase("odd | even")
_SEQUENCE = Phrase("(sequence(s) | series) [of]")
_ANGLE = Phrase("angle(s)")
_ORDERS = [
    (Phrase("(nondecreasing | non decreasing) [monotonous | monotonic]"), "<="),
    (Phrase("(nonincreasing | non increasing) [monotonous | monotonic]"), ">="),
    (Phrase("strictly increasing"), "<"),
    (Phrase("strictly decreasing"), ">"),
]
_NOT_ALL = Phrase("not all (zero | equal)")


@dataclass(slots=True)
class Description:
    start: int
    bounds: list[tuple[str, Expr]] = field(default_factory=list)
    integer: bool = False
    real: bool = False
    complex: bool = False
    parity: str = ""
    # How each number compares with the next.
    order: str = ""
    distinct: bool = False
    fixed: bool = False
    noun: bool = False
    plural: bool = False
    article: bool = False
    constant: bool = False
    not_all: str = ""
    count: Expr | None = None


def description(terms: Terms) -> Description | None:
    cursor = terms.cursor
    found = Description(cursor.position)
    end = None
    while True:
        if _describing_word(terms, found):
            end = cursor.position
            found.plural |= cursor.peek(-1).text.endswith("s")
            mark = cursor.position
            # "Positive, real numbers" and "distinct and positive reals" go on.
            if not found.noun and (cursor.take(",") or cursor.accept(AND)):
                goes_on = _describing_word(terms, Description(mark))
                cursor.position = mark + goes_on
        elif end is not None or not _determiner(terms, found):
            break
    if end is None and found.fixed and cursor.token.kind == "letter":
        end = cursor.position  # "For a given n > 2"
    cursor.position = found.start if end is None else end
    return None if end is None else found


def _determiner(terms: Terms, found: Description) -> bool:
    cursor = terms.cursor
    if cursor.accept(_COUNT):
        found.count = number(COUNTS[cursor.peek(-1).text])
    elif cursor.accept(_ARTICLE):
        found.article = True
    elif cursor.accept(_FIXED):
        found.fixed = True
    elif cursor.accept(_DETERMINER):
        if cursor.peek(-1).text == "of":
            # "Two lists of" counts lists, and "a pair of" is plural.
            found.count, found.article = None, False
    else:
        return False
    return True


def _describing_word(terms: Terms, found: Description) -> bool:
    cursor = terms.cursor
    for phrase, relation in SIGNS:
        if cursor.accept(phrase):
            found.bounds.append((relation, ZERO))
            return True
    for phrase, relation in _ORDERS:
        if cursor.accept(phrase):
            found.order = relation
            return True
    if not cursor.sees(_DIFFERENT_FROM) and cursor.accept(_DISTINCT):
        found.distinct = True
    elif not found.noun and cursor.accept(_NOT_ALL):
        found.not_all = cursor.peek(-1).text
    elif cursor.accept(_ACUTE):
        found.bounds += [(">", ZERO), ("<", PI / 2)]
        found.noun = True
    elif cursor.accept(_NATURAL):
        found.integer = found.noun = True
        if (">=", ZERO) not in found.bounds:
            found.bounds.append((">", ZERO))
            cursor.assume(NATURALS_START_AT_ONE)
    elif cursor.accept(_INTEGER):
        found.integer = found.noun = True
    elif cursor.accept(_COMPLEX):
        found.complex = found.noun = True
    elif not found.parity and cursor.accept(_PARITY):
        found.integer, found.parity = True, cursor.peek(-1).text
    elif cursor.accept(_SEQUENCE):
        # "Two sequences of" counts sequences, and "a sequence" is of several numbers.
        found.count, found.article, found.plural = None, False, True
        found.noun |= cursor.peek(-1).text != "of"
    elif not terms.about_triangle and cursor.accept(_ANGLE):
        found.noun = found.real = True
    elif (found.noun or found.bounds) and cursor.accept(_VALUES_OF):
        found.noun = True
        found.plural |= cursor.peek(-2).text == "values"
    elif cursor.accept(_REAL) or cursor.accept(_NOUN):
        found.noun = True
        found.real |= cursor.peek(-1).text.startswith("real")
        found.fixed |= cursor.peek(-1).text.startswith(("constant", "parameter"))
        found.constant |= cursor.peek(-1).text.startswith("constant")
    else:
        return False
    return True


def describe(terms: Terms, fact: Fact, found: Description, subjects: list[Expr]) -> None:
    """Add to the fact what the description says of these subjects."""
    cursor = terms.cursor
    named = all(map(is_name, subjects))
    # "Let a b c be positive numbers" has lost its commas, and is not about their product.
    kind = found.integer or found.complex
    if not subjects or (not named and (kind or (found.plural and len(subjects) == 1))):
        problem = "describes something other than a variable"
        raise cursor.refuse("unsupported", found.start, problem, RESTATE)
    if found.count is not None and not counts(found.count, subjects):
        problem = "does not list as many numbers as it says"
        raise cursor.refuse("garbled", found.start, problem, "Correct the count or the list.")
    fact.conditions += [related(s, sign, bound) for s in subjects for sign, bound in found.bounds]
    if found.parity:
        fact.conditions += [_with_parity(subject, found.parity) for subject in subjects]
    if any(_has_opposites(subject, fact.conditions) for subject in subjects):
        problem = "says opposite things, and may mean either of them, or one for each letter"
        raise cursor.refuse("ambiguous", found.start, problem, "Describe each letter in turn.")
    if found.order:
        fact.conditions += _ordered(several(terms, subjects, found.start), found.order)
    if found.distinct:
        fact.conditions += for_pairs(terms, subjects, found.start, lambda a, b: related(a, "!=", b))
    if found.not_all:
        rule = not_all_zero if found.not_all == "zero" else not_all_equal
        fact.conditions += rule(terms, several(terms, subjects, found.start), fact)
    fact.subjects = subjects
    fact.typed |= named and bool(found.noun or found.bounds or found.parity)
    fact.complex |= found.complex
    fact.real |= named and found.real
    fact.simple = named
    fact.integer |= found.integer
    fact.fixed |= found.fixed


def _with_parity(subject: Expr, parity: str) -> Expr:
    if subject.op == "each":
        return Expr("all", (*subject.args[:2], _with_parity(subject.args[2], parity)), subject.name)
    return Expr("=", ((-ONE) ** subject, -ONE if parity == "odd" else ONE), style=parity)


def _has_opposites(subject: Expr, conditions: list[Expr]) -> bool:
    signs = {
        sign[0] for sign in ("<", "<=", ">", ">=") if related(subject, sign, ZERO) in conditions
    }
    return len(signs) > 1 or all(_with_parity(subject, p) in conditions for p in ("odd", "even"))


def _ordered(subjects: list[Expr], relation: str) -> list[Expr]:
    run = subjects[0]
    if run.op != "each":
        return [related(a, relation, b) for a, b in pairwise(subjects)]
    first, last, entry = run.args
    step = related(entry, relation, at_index(entry, run.name, var(run.name) + 1))
    return [Expr("all", (first, last if last == LAST else shifted(last, -1), step), run.name)]


def counts(count: Expr, subjects: list[Expr]) -> bool:
    lengths = [affine(s.args[1] - s.args[0] + 1) if s.op == "each" else {"": 1} for s in subjects]
    whole: dict[str, int] = {}
    for length in lengths:
        whole = combine(whole, length or {}, 1)
    indexed = any(s.op == "entry" and s.args[0].op == "var" for s in subjects)
    return indexed or affine(count) == whole


def several(terms: Terms, subjects: list[Expr], start: int) -> list[Expr]:
    if len(subjects) > limits.MOST_VARIABLES:
        raise limits.too_large("number of variables", limits.MOST_VARIABLES, terms.cursor.span())
    runs = sum(subject.op == "each" for subject in subjects)
    if (runs and len(subjects) > 1) or (not runs and len(subjects) < 2):
        raise unclear_subjects(terms, start)
    return subjects


def unclear_subjects(terms: Terms, start: int) -> Unreadable:
    problem = "does not show which numbers it speaks of"
    return terms.cursor.refuse("ambiguous", start, problem, "Write the condition as a formula.")


def for_pairs(
    terms: Terms, subjects: list[Expr], start: int, condition: Callable[[Expr, Expr], Expr]
) -> list[Expr]:
    run = several(terms, subjects, start)[0]
    if run.op != "each":
        return [condition(a, b) for a, b in combinations(subjects, 2)]
    (first, last, entry), other = run.args, terms.new_index()
    pair = condition(entry, at_index(entry, run.name, other))
    later = Expr("all", (Expr("var", name=run.name) + 1, last, pair), other.name)
    return [Expr("all", (first, shifted(last, -1), later), run.name)]


def aggregated(op: str, subjects: list[Expr], term: Callable[[Expr], Expr] = lambda s: s) -> Expr:
    """The sum, product, min or max of a term over the subjects."""
    run = subjects[0]
    if run.op == "each":
        ranged = op if op in ("sum", "prod") else f"{op}_over"
        return Expr(operator(ranged), (*run.args[:2], term(run.args[2])), run.name, "dots")
    values = [term(subject) for subject in subjects]
    if op in ("sum", "prod"):
        return total(values) if op == "sum" else product(values)
    return call(operator(op), *values)


def aggregated_as(words: list[str], subjects: list[Expr]) -> Expr:
    """What words such as "the sum of the squares" make of the subjects."""
    term = next((TERMS[word] for word in words if word in TERMS), lambda subject: subject)
    return aggregated("prod" if "product" in words else "sum", subjects, term)


def zero_test(subjects: list[Expr], fact: Fact) -> Callable[[Expr], Expr]:
    """A term that is zero where its subject is, and otherwise positive."""
    signed = all(related(subject, ">=", ZERO) in fact.conditions for subject in subjects)
    return (lambda subject: subject) if signed else (lambda subject: subject**2)


def not_all_zero(_: Terms, subjects: list[Expr], fact: Fact) -> list[Expr]:
    return [related(aggregated("sum", subjects, zero_test(subjects, fact)), ">", ZERO)]


def not_all_equal(_: Terms, subjects: list[Expr], __: Fact) -> list[Expr]:
    if subjects[0].op == "each":
        return [related(aggregated("max", subjects), ">", aggregated("min", subjects))]
    return [related(total((a - b) ** 2 for a, b in combinations(subjects, 2)), ">", ZERO)]
