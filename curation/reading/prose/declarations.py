"""A formula or a list of names, together with the words that describe it on either side."""

from __future__ import annotations

from curation.reading.formulas.terms import Terms
from curation.reading.lexing.phrases import Phrase
from curation.reading.prose import geometry
from curation.reading.prose.conditions import (
    SEPARATOR,
    at_relation,
    formula,
    starts_list,
    term_list,
)
from curation.reading.prose.constructions import construction, named_permutation
from curation.reading.prose.facts import EVERY_LETTER, Cue, Fact, Item, is_name
from curation.reading.prose.nouns import (
    TERMS,
    Description,
    aggregated_as,
    counts,
    describe,
    description,
    several,
)
from curation.reading.prose.predicates import SOME, bounds_on, one_of, predicate
from curation.reading.prose.respective import respectively
from curation.reading.prose.roots import real_roots
from curation.statement.expr import Expr, Op

_COPULA = Phrase(
    "[,] [all | both | each] (be | are | is | being | denote(s) | represent(s)) [all | severally]"
)
_AND_MORE = Phrase(
    "[, | '('] [and | but | with | such that | where] [which | that | they | who]"
    " [(all | each | both) [of (which | them)]] [are | is | be | being] [all | also | both]"
)
_EVERYTHING = Phrase("all [of] [the] (variables | letters | numbers | unknowns) (are | be)")
_ONE_OF = Phrase("[at least] one of [the] [following] [numbers | expressions] [:]")
_NONE_OF = Phrase("(none | neither) of")
_DENIED: dict[Op, Op] = {"<": ">=", ">": "<=", "=": "!="}
_IS = Phrase("[,] is")
_TUPLE = Phrase("[a | any | all | every | each] [ordered] (pair(s) | triple(s) | quadruple(s))")
_OF = Phrase("of")
_THE_VARIABLES = Phrase("[of] [all] the variables")
_TOTAL_OF = Phrase(f"the (sum | product) of [[the] ({' | '.join(TERMS)}) of]")
_OWN_VERB = Phrase("exceed(s) | equals | (does | do) not exceed | never exceeds | add up to")
_NEXT_DESCRIPTION = Phrase("is | be (a | an) | a | an")


def declaration(terms: Terms, earlier: list[Item]) -> list[Fact]:
    cursor, start = terms.cursor, terms.cursor.position
    if cursor.accept(_EVERYTHING) and (found := description(terms)):
        facts = [Fact(cursor.span(start))]
        describe(terms, facts[0], found, [EVERY_LETTER])
        return facts
    for rule in (_at_least_one_of, _none_of, _total_of, real_roots):
        cursor.position = start
        if facts := rule(terms):
            return facts
    cursor.position = start
    if facts := named_permutation(terms, earlier):
        return facts
    cursor.position = start
    if found := description(terms):
        facts = _described_first(terms, found, earlier)
    elif cursor.accept(_TUPLE):
        facts = _tuple_of(terms, start)
    elif starts_list(terms):
        facts = _named_first(terms, earlier)
    else:
        return []
    if not facts:
        cursor.position = start
        return []
    _further_descriptions(terms, facts, earlier)
    facts[-1].span = (facts[-1].span[0], cursor.span(start)[1])
    return facts


def _at_least_one_of(terms: Terms) -> list[Fact]:
    cursor, start = terms.cursor, terms.cursor.position
    if not (cursor.accept(_ONE_OF) and terms.starts_term()):
        return []
    subjects = term_list(terms)
    while cursor.token.key != "is" and cursor.peek().key != "is" and cursor.accept(SEPARATOR):
        subjects += term_list(terms)
    cursor.accept(_IS)
    conditions = one_of(terms, subjects)
    return [Fact(cursor.span(start), conditions)] if conditions else []


def _none_of(terms: Terms) -> list[Fact]:
    """As in "none of the real numbers x, y, z is negative"."""
    cursor, start = terms.cursor, terms.cursor.position
    if not cursor.accept(_NONE_OF):
        return []
    found, fact = description(terms), Fact(cursor.span(), declares=True)
    if not (found and terms.starts_term()):
        return []
    describe(terms, fact, found, term_list(terms))
    cursor.accept(_IS)
    denied = bounds_on(terms, fact.subjects, start) or []
    if not denied or len(denied) != len(fact.subjects) or any(c.op not in _DENIED for c in denied):
        return []
    fact.conditions += [Expr(_DENIED[condition.op], condition.args) for condition in denied]
    fact.span, fact.restated = cursor.span(start), denied
    return [fact]


def _total_of(terms: Terms) -> list[Fact]:
    """As in "the sum of the squares of the positive numbers a, b, c is 3"."""
    cursor, start = terms.cursor, terms.cursor.position
    if not cursor.accept(_TOTAL_OF):
        return []
    words = cursor.keys[start : cursor.position]
    found = description(terms)
    if not terms.starts_term():
        return []
    subjects, facts = term_list(terms), []
    if found:
        facts.append(Fact(cursor.span(start), declares=True))
        describe(terms, facts[0], found, subjects)
    whole = aggregated_as(words, several(terms, subjects, start))
    if not (cursor.accept(_IS) or cursor.token.kind == "word"):
        return []
    conditions = bounds_on(terms, [whole], start)
    return (
        [*facts, Fact(cursor.span(start), conditions, declares=bool(found))] if conditions else []
    )


def _tuple_of(terms: Terms, start: int) -> list[Fact]:
    """The rest of "triples (a, b, c) of positive reals"."""
    cursor = terms.cursor
    bracketed = cursor.take("(")
    names = term_list(terms) if terms.starts_term() else []
    if (bracketed and not cursor.take(")")) or not cursor.accept(_OF):
        return []
    if not (found := description(terms)):
        return []
    fact = Fact(cursor.span(start), declares=True)
    describe(terms, fact, found, names)
    return [fact]


def _described_first(terms: Terms, found: Description, earlier: list[Item]) -> list[Fact]:
    """As in "positive reals a, b" and "an integer n > 1"."""
    cursor = terms.cursor
    if not starts_list(terms) or (cursor.token.kind == "symbol" and not _opens_names(terms)):
        cue = earlier[-1].kind if earlier and isinstance(earlier[-1], Cue) else None
        if not (cue in ("for", "for all") and found.plural):
            return []
        cursor.accept(_THE_VARIABLES)
        fact = Fact(cursor.span(found.start))
        describe(terms, fact, found, [EVERY_LETTER])
        return [fact]
    fact = formula(terms, most=_list_length(terms, found))
    subjects = fact.subjects
    if not found.plural and len(subjects) > 1 and found.integer and _is_ordering(fact):
        subjects = subjects[:1]  # "An integer k <= n" says nothing of n.
    if not all(map(is_name, subjects)):
        return []
    if found.integer and fact.conditions:
        _check_all_whole(terms, found, subjects)
    describe(terms, fact, found, subjects)
    fact.span, fact.declares = cursor.span(found.start), True
    facts = [fact]
    # "Real numbers x > 1 and y > 1": the plural covers them all.
    while found.plural and len(subjects) == 1 and subjects[0].op == "var" and not found.distinct:
        mark = cursor.position
        more = formula(terms) if cursor.accept(SEPARATOR) and terms.starts_term() else None
        if (
            not more
            or not more.simple
            or more.typed
            or len(more.subjects) != 1
            or (more.subjects == subjects or cursor.sees(_COPULA))
        ):
            cursor.position = mark
            break
        if found.integer:
            _check_all_whole(terms, found, subjects + more.subjects)
        describe(terms, more, found, more.subjects)
        facts.append(more)
    return facts


def _opens_names(terms: Terms) -> bool:
    cursor, start = terms.cursor, terms.cursor.position
    if not cursor.at("(", "\\{", "⟨"):
        return cursor.at("-", "frac")
    names = term_list(terms)
    cursor.position = start
    return all(map(is_name, names))


def _check_all_whole(terms: Terms, found: Description, subjects: list[Expr]) -> None:
    """In "integers n > 1 and x > 0", x is as likely to be real."""
    counting = [subject.op == "var" and subject.name in "ijklmnpqr" for subject in subjects]
    if any(counting[:1]) and not all(counting):
        problem = "may or may not make every letter an integer"
        advice = 'Describe each in turn, as in "an integer n > 1 and a real number x > 0".'
        raise terms.cursor.refuse("ambiguous", found.start, problem, advice)


def _is_ordering(fact: Fact) -> bool:
    return any(all(map(is_name, condition.args)) for condition in fact.conditions)


def _list_length(terms: Terms, found: Description) -> int | None:
    """Where the names that a description covers stop, if before the end of the list."""
    cursor, start = terms.cursor, terms.cursor.position
    items = term_list(terms)
    keys = cursor.keys[start : cursor.position]
    commas = [k for k, key in enumerate(keys) if key in (",", "and") and keys[k - 1] != ","]
    length: int | None = None
    if len(items) > 1 and cursor.sees(_NEXT_DESCRIPTION):
        length = len(commas)  # "Reals a, b and n an integer"
    elif len(items) > 1 and "and" in keys and (cursor.sees(_COPULA) or at_relation(terms)):
        before_and = sum(k <= keys.index("and") for k in commas)
        length = before_and if before_and < len(commas) else None  # "Reals a, b and m, n > 1"
    if len(items) > 1 and not found.plural and items[0].op == "var":
        others_differ = items[1].op != "var" or cursor.sees(_COPULA) or at_relation(terms)
        if found.article or (found.integer and others_differ):
            length = 1  # "An integer n, x, y > 0"
    cursor.position = start
    return length


def _named_first(terms: Terms, earlier: list[Item]) -> list[Fact]:
    """As in "a, b > 0", "a, b are positive" and "a, b, c be the sides of a triangle"."""
    start = terms.cursor.position
    fact = formula(terms)
    if length := _inserted_length(terms, fact):
        return [length, *_with_description(terms, fact, earlier, start)]
    return _with_description(terms, fact, earlier, start)


def _inserted_length(terms: Terms, fact: Fact) -> Fact | None:
    """The "n > 2" of "x_1, ..., x_n, n > 2, be positive", which may stand in brackets."""
    cursor, mark = terms.cursor, terms.cursor.position
    lasts = [subject.args[1] for subject in fact.subjects if subject.op == "each"]
    if lasts and cursor.token.key in (",", "(") and cursor.peek().kind == "letter":
        cursor.advance()
        length = formula(terms, most=1)
        closed = cursor.keys[mark] == "," or cursor.advance().key == ")"
        if closed and length.conditions and length.subjects == lasts[:1] and cursor.sees(_COPULA):
            length.declares = True
            return length
    cursor.position = mark
    return None


def _with_description(terms: Terms, fact: Fact, earlier: list[Item], start: int) -> list[Fact]:
    cursor, mark = terms.cursor, terms.cursor.position
    has_copula = cursor.accept(_COPULA)
    if has_copula and construction(terms, fact, earlier):
        return [fact]
    if terms.about_triangle and (has_copula or cursor.token.key != "with") and fact.subjects:
        could_name = has_copula or cursor.token.key in ("form", "can", "the", "its", "sides")
        if could_name and (notes := geometry.named_parts(terms, fact.subjects)):
            fact.triangle, fact.declares = notes, True
            if fact.subjects[0].op == "mul":
                fact.subjects = []  # "Let ABC be a triangle" names no angle.
            return [fact]
    if paired := respectively(terms, fact):
        return paired
    if cursor.peek(-1).key == "severally":
        problem, advice = "pairs two lists that do not match", "Describe each letter in turn."
        raise cursor.refuse("ambiguous", start, problem, advice)
    facts = [fact]
    count = _count(terms) if has_copula else None
    if found := description(terms):
        if terms.starts_term() and not has_copula:
            return _counted(terms, fact, found, mark, earlier)
        if fact.conditions and (joined := _with_earlier_chains(fact, earlier, count)):
            fact.subjects = joined
        if count:
            found.count = count.subjects[0]
            facts = [count, fact] if count.conditions else facts
        if found.article and not found.noun and cursor.sees(SEPARATOR):
            problem = "may share the words that describe the next letter"
            raise cursor.refuse("ambiguous", start, problem, "Describe each letter in full.")
        subjects = fact.subjects
        if found.article and len(subjects) > 1 and found.integer:
            if not _is_ordering(fact):
                problem = "has several letters but describes one number"
                raise cursor.refuse("ambiguous", start, problem, "Describe each letter in turn.")
            subjects = subjects[:1]
        if len(subjects) == 1 and subjects[0].op != "each" and found.plural:
            subjects = _with_earlier_subjects(subjects, earlier)
        describe(terms, fact, found, subjects)
        fact.declares |= found.noun
    elif count or not _said_of(terms, fact, has_copula=has_copula):
        cursor.position = mark
    return facts


def _said_of(terms: Terms, fact: Fact, *, has_copula: bool) -> bool:
    cursor, start = terms.cursor, terms.cursor.position
    if not (has_copula or cursor.sees(SOME) or cursor.sees(_OWN_VERB)):
        return False
    if fact.simple or fact.conditions or cursor.sees(SOME) or cursor.token.kind != "word":
        return predicate(terms, fact, fact.subjects)
    # "a + b is at least 1 and at most 2"
    if (conditions := bounds_on(terms, fact.subjects, start)) is None:
        cursor.position = start
        return predicate(terms, fact, fact.subjects)
    fact.conditions += conditions
    return True


def _with_earlier_chains(fact: Fact, earlier: list[Item], count: Fact | None) -> list[Expr]:
    """In "x_1 > ... > x_n, y_1 > ... > y_n are 2n reals", the count shows that both are meant."""
    before = earlier[-2] if len(earlier) > 1 else None
    if not (count and isinstance(before, Fact) and before.simple and not before.typed):
        return []
    both = before.subjects + fact.subjects
    return both if counts(count.subjects[0], both) else []


def _count(terms: Terms) -> Fact | None:
    """The "n" or "n > 2" of "be n > 2 positive numbers"."""
    if terms.cursor.token.kind not in ("letter", "digit"):
        return None
    count = formula(terms, most=1)
    return count if count.subjects else None


def _counted(
    terms: Terms, count: Fact, found: Description, mark: int, earlier: list[Item]
) -> list[Fact]:
    """As in "n positive numbers a_1, ..., a_n". Otherwise the description starts a new clause."""
    cursor, names = terms.cursor, terms.cursor.position
    single = len(count.subjects) == 1
    is_number = single and count.subjects[0].op in ("num", "mul", "add")
    if is_number or (single and any(item.op == "each" for item in term_list(terms))):
        cursor.position, found.count, found.plural = names, count.subjects[0], True
        facts = _described_first(terms, found, earlier)
        return [count, *facts] if count.conditions and facts else facts
    cursor.position = names
    if count.is_bare and found.noun | bool(found.bounds) and cursor.token.apart:
        # "For x real $x^2 \ge 0$".
        describe(terms, count, found, count.subjects)
    else:
        cursor.position = mark
    return [count]


def _with_earlier_subjects(subjects: list[Expr], earlier: list[Item]) -> list[Expr]:
    """In "a > 0, b > 0 and c > 0 are integers", the plural reaches back."""
    for item in reversed(earlier[-40:]):
        if isinstance(item, Cue) and item.kind in ("comma", "and"):
            continue
        if not (isinstance(item, Fact) and item.simple and not item.typed):
            break
        if len(item.subjects) != 1 or item.subjects[0].op != subjects[0].op:
            break
        subjects = [*(s for s in item.subjects if s not in subjects), *subjects]
    return subjects


def _further_descriptions(terms: Terms, facts: list[Fact], earlier: list[Item]) -> None:
    """As in ", all less than 1", "which are distinct" and "with sum 3"."""
    cursor, fact = terms.cursor, facts[-1]
    subjects = [
        subject for each in facts for subject in each.subjects if each.simple or each is fact
    ]
    if not (fact.simple or fact.is_bare or fact.triangle):
        return
    if len(facts) == 1 and len(subjects) == 1 and subjects[0].op != "each" and not fact.typed:
        together = _with_earlier_subjects(subjects, earlier)
    else:
        together = subjects
    while True:
        mark = cursor.position
        if cursor.keys[mark : mark + 2] in ([",", "with"], [",", "whose"]):
            cursor.advance()
        if not predicate(terms, fact, together if cursor.token.key == "with" else subjects):
            cursor.position = mark
            if not (any(s.op == "each" for s in subjects) and cursor.accept(_OF)):
                cursor.accept(_AND_MORE)
            plural = {"are", "all", "each", "both", "they"} & set(
                cursor.keys[mark : cursor.position]
            )
            if not predicate(terms, fact, together if plural else subjects):
                found = description(terms)
                if not found or cursor.token.kind in ("letter", "digit") or fact.triangle:
                    cursor.position = mark
                    return
                describe(terms, fact, found, together if plural or found.plural else subjects)
        if cursor.keys[mark] == "(" and cursor.token.key == ")":
            cursor.advance()
