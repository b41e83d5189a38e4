"""The grammar of formulas: chains of relations, whose members may be lists.

The work is in the commas. "a, b > 0" shares a bound, "a > 0, b > 0" is two formulas, and
"0 < a, b < 1" could be either.
"""

from __future__ import annotations

from itertools import pairwise

from curation.reading.formulas.ellipsis import DOTS
from curation.reading.formulas.operators import FIRST, LAST
from curation.reading.formulas.terms import Terms
from curation.reading.lexing.phrases import Phrase
from curation.reading.prose.facts import BLANK, Fact, is_name, related
from curation.reading.prose.nouns import counts
from curation.reading.prose.sets import (
    NumberSet,
    enumeration,
    number_set,
    outside,
    power_of_set,
    starts_set,
)
from curation.statement.bounds import is_constant
from curation.statement.expr import RELATIONS, Expr, free_variables, number, var
from curation.statement.indices import at_index, shifted

SEPARATOR = Phrase(", | ; | [,] and")
_COMMA = Phrase(", | ;")
_MEMBER = Phrase("∈ | [is | are | be | lie(s) | lying] in")
_OUTSIDE = Phrase("∉ | [is | are | be | lie(s) | lying] (outside [of] | not in) [the interval]")
_SINGULAR = Phrase("is | be (a | an) | a | an")
_TUPLE_IN = (["∈"], ["in"])
_LONGEST_TUPLE = 60
_LIST_BRACKETS = {"(": ")", "\\{": "\\}", "⟨": "⟩"}
_IN_A_LIST = frozenset({"", "_", "{", "}", ",", "dots"})
_TO_INFINITY = Phrase("^ (infinity | { [+] infinity })")
_RISING = ("<", "<=")


def at_relation(terms: Terms) -> bool:
    return terms.cursor.at(*RELATIONS, "blank", "∈")


def formula(terms: Terms, *, most: int | None = None) -> Fact:
    """A list of terms, with the relations or the set that follow it, if any."""
    cursor, start = terms.cursor, terms.cursor.position
    terms.related = False
    if _at_tuple(terms):
        return _tuple(terms)
    if _at_subset(terms):
        cursor.advance()
        heads = terms.listed("\\}")
        cursor.advance()
        return _membership(terms, heads, number_set(terms), start)
    heads = term_list(terms, most)
    mark = cursor.position
    if cursor.accept(_OUTSIDE) and starts_set(terms):
        conditions = outside(terms).conditions
        found = [condition for head in heads for condition in conditions(head)]
        return Fact(cursor.span(start), found, heads, simple=all(map(is_name, heads)))
    cursor.position = mark
    paired = len(heads) > 1 and "respectively" in terms.words and not cursor.at("∈")
    if not paired and cursor.accept(_MEMBER) and (starts_set(terms) or cursor.peek(-1).key == "∈"):
        return _membership(terms, heads, number_set(terms), start)
    cursor.position = mark
    if not at_relation(terms):
        return Fact(cursor.span(start), subjects=heads, simple=all(map(is_name, heads)))
    if all(head.op == "var" for head in heads) and (values := _listed_values(terms, start)):
        return _membership(terms, heads, values, start)
    return _chain(terms, heads, start)


def _at_subset(terms: Terms) -> bool:
    keys = terms.cursor.keys[terms.cursor.position : terms.cursor.position + _LONGEST_TUPLE]
    return keys[0] == "\\{" and next(
        (pair for pair in pairwise(keys) if pair[0] == "\\}"), None
    ) == ("\\}", "subset")


def _at_tuple(terms: Terms) -> bool:
    cursor = terms.cursor
    if not cursor.at("(") or cursor.peek().kind != "letter":
        return False
    keys = cursor.keys[cursor.position + 1 : cursor.position + _LONGEST_TUPLE]
    end = keys.index(")") if ")" in keys else 0
    return "," in keys[:end] and "(" not in keys[:end] and keys[end + 1 : end + 2] in _TUPLE_IN


def _tuple(terms: Terms) -> Fact:
    """As in "(x, y) in R^2" and "(a_1, ..., a_n) in [0, 1]^n"."""
    cursor, start = terms.cursor, terms.cursor.position
    cursor.advance()
    heads = terms.listed(")")
    cursor.advance()
    found, power = power_of_set(terms)
    if power is None or not counts(power, heads):
        problem = "does not have as many entries as its set has dimensions"
        raise cursor.refuse("garbled", start, problem, 'Write "x, y in R", with no brackets.')
    return _membership(terms, heads, found, start)


def term_list(terms: Terms, most: int | None = None) -> list[Expr]:
    cursor, start = terms.cursor, terms.cursor.position
    if whole := _bracketed_lists(terms):
        return whole
    items = [terms.sum()]
    seen, names_only = set(items), is_name(items[0])
    while len(items) != most:
        mark = cursor.position
        separated = cursor.accept(SEPARATOR)
        if (separated or items[-1].op == "entry") and cursor.take("dots"):
            items.append(DOTS)
            continue
        if not (separated or (items[-1] == DOTS and not cursor.token.apart)):
            break
        item = terms.sum() if terms.starts_term() else None
        # "For all x, y, x + y > 0" and "for all x, y, x > y - 1": the formula starts here.
        # So does the "n > 1" after "x_1, ..., x_n".
        is_length = DOTS in items and items[-1].args[:1] == (item,) and at_relation(terms)
        if item is None or is_length or (names_only and (not is_name(item) or item in seen)):
            cursor.position = mark
            break
        items.append(item)
        seen.add(item)
    return _with_runs(terms, items, start)


def starts_list(terms: Terms) -> bool:
    return terms.starts_term() or terms.cursor.at("⟨")


def _bracketed_lists(terms: Terms) -> list[Expr]:
    """As in "(a_1, ..., a_n) and (b_1, ..., b_n)", and the sequence "{a_n}"."""
    cursor, items = terms.cursor, list[Expr]()
    while True:
        mark = cursor.position
        found = _bracketed_list(terms) if not items or cursor.accept(SEPARATOR) else []
        # "(a, b) = 1" is about a common divisor.
        if (
            not found
            or at_relation(terms)
            or cursor.at("+", "-", "*", "/", "^")
            or terms.multiplies()
        ):
            cursor.position = mark
            return items
        items += found


def _bracketed_list(terms: Terms) -> list[Expr]:
    cursor = terms.cursor
    closing = _LIST_BRACKETS.get(cursor.token.key)
    keys = cursor.keys[cursor.position + 1 : cursor.position + _LONGEST_TUPLE]
    if cursor.token.kind != "symbol" or closing not in keys or cursor.peek().kind != "letter":
        return []
    inside = keys[: keys.index(closing)]
    is_sequence = "_" in inside and {"sequence", "sequences", "series"} & terms.words
    if not set(inside) <= _IN_A_LIST or not ("," in inside or is_sequence):
        return []
    cursor.advance()
    items = terms.listed(closing)
    if len(items) > 1 or items[0].op == "each":
        return items if all(map(is_name, items)) else []
    if items[0].op != "entry" or items[0].args[0].op != "var":
        return []
    first = FIRST
    if cursor.keys[cursor.position : cursor.position + 3] == ["_", "{", ""]:
        cursor.position += 3
        if not cursor.take(">=", "="):
            return []
        first = terms.enclosed()
        cursor.expect("}")
        cursor.accept(_TO_INFINITY)
    return [_endless(terms, items[0].name, first)]


def _endless(terms: Terms, name: str, first: Expr) -> Expr:
    index = terms.new_index()
    return Expr("each", (first, LAST, Expr("entry", (index,), name)), index.name)


def _with_runs(terms: Terms, items: list[Expr], start: int) -> list[Expr]:
    if items[-1] == DOTS:
        head = items[0]
        if head.op == "entry" and head.args[0].name.isdigit() and len(items) > 2:
            first = int(head.args[0].name)
            shown = items[: items.index(DOTS)]
            counted = [head.with_args([number(first + k)]) for k in range(len(shown))]
            if shown == counted and all(i == DOTS or i.name == head.name for i in items):
                terms.cursor.take(",")
                return [_endless(terms, head.name, head.args[0])]
        advice = "Give it a last term, as in a_1, ..., a_n."
        raise terms.cursor.refuse("unsupported", start, "is a list without an end", advice)
    return terms.collapse(items, "each", start)


def _membership(terms: Terms, heads: list[Expr], found: NumberSet, start: int) -> Fact:
    conditions = [condition for head in heads for condition in found.conditions(head)]
    named = all(map(is_name, heads))
    if (found.integer or found.complex) and not named:
        advice = "Only a variable can be required to be an integer, or complex."
        raise terms.cursor.refuse(
            "unsupported", start, "says what kind of number a formula is", advice
        )
    span = terms.cursor.span(start)
    real = named and not (found.integer or found.complex)
    return Fact(span, conditions, heads, named, named, found.integer, real, found.complex)


def _listed_values(terms: Terms, start: int) -> NumberSet | None:
    r"""As in "i = 1, 2, ..., n" and "i = \overline{1, n}"."""
    cursor, mark = terms.cursor, terms.cursor.position
    if not cursor.take("="):
        return None
    if cursor.take("overline"):
        cursor.expect("{")
        ends = terms.listed("}")
        if len(ends) == 2:
            return NumberSet([(">=", ends[0]), ("<=", ends[1])], integer=True)
    elif cursor.token.kind == "digit" and cursor.peek().key in (",", "dots"):
        found = enumeration(terms, [terms.number()], start)
        if found.integer:
            return found
    cursor.position = mark
    return None


def _chain(terms: Terms, heads: list[Expr], start: int) -> Fact:
    cursor = terms.cursor
    _check_shared_sign(terms, heads, start)
    members: list[list[Expr]] = [heads]
    relations: list[str] = []
    while sign := cursor.take(*RELATIONS, "blank"):
        terms.related = True
        if cursor.token.apart and cursor.peek(-1).key == cursor.token.key:
            cursor.advance()  # A sign repeated after a line break.
        relations.append(BLANK if sign == "blank" else sign)
        members.append([DOTS if cursor.take("dots") else terms.sum()])
        if len(members) == 2 and len(heads) == 1 and is_constant(heads[0]) and sign != "=":
            members[1] = _sharing_a_bound(terms, members[1][0], sign, start)
    _check_no_shared_middle(terms, members, relations, start)
    conditions, subjects = _links(terms, members, relations, start)
    operands = [item for member in members for item in member if item != DOTS]
    simple = bool(subjects) and not {"=", BLANK} & set(relations)
    simple &= all(is_name(item) or is_constant(item) for item in operands)
    if "!=" in relations and len(relations) > 1:
        advice = 'Say "distinct", or compare two at a time.'
        raise cursor.refuse("ambiguous", start, "may or may not compare its two ends", advice)
    return Fact(cursor.span(start), conditions, subjects, simple=simple)


def _check_no_shared_middle(
    terms: Terms, members: list[list[Expr]], relations: list[str], start: int
) -> None:
    """In "a >= b, c >= 0", both b and c may lie between a and 0."""
    cursor = terms.cursor
    comma, name, sign, bound = (cursor.peek(k) for k in range(4))
    letters = [[item.op for item in member] for member in members] == [["var"], ["var"]]
    goes_on = comma.key == "," and name.kind == "letter" and not (name.apart or comma.apart)
    goes_on &= sign.key[:1] == relations[0][0] in "<>" and bound.kind == "digit"
    if letters and goes_on and [var(name.text)] not in members:
        cursor.position += 4
        problem = "may be one chain with shared bounds, or separate conditions"
        raise cursor.refuse("ambiguous", start, problem, 'Join the conditions with "and".')


def _check_shared_sign(terms: Terms, heads: list[Expr], start: int) -> None:
    cursor = terms.cursor
    if len(heads) < 2:
        return
    written = cursor.tokens[start : cursor.position]
    for before, comma, after in zip(written, written[1:], written[2:], strict=False):
        tight = not (comma.spaced or after.spaced or after.apart)
        if comma.key == "," and before.kind == after.kind == "digit" and tight:
            problem = "has a comma that may be part of a number"
            raise cursor.refuse("ambiguous", start, problem, "Write 1.5 or 1500, with no comma.")
    if len(heads) == 2 and any(token.key == "and" for token in written):
        cursor.assume(f"The bound after {cursor.quote(cursor.span(start))} applies to both.")


def _sharing_a_bound(terms: Terms, first: Expr, sign: str, start: int) -> list[Expr]:
    """After "0 < a", the rest of the list in "0 < a, b, c < 1" or "0 < a, b, c"."""
    cursor, mark = terms.cursor, terms.cursor.position
    if not is_name(first):
        return [first]
    items, end = [first], mark
    while cursor.accept(_COMMA) and (cursor.token.kind == "letter" or cursor.at("dots")):
        item = DOTS if cursor.take("dots") else terms.sum()
        if item in items[:1] or not (item == DOTS or is_name(item)) or cursor.sees(_SINGULAR):
            break
        if at_relation(terms):
            if _continues_chain(terms, sign, [*items, item], start):
                return _with_runs(terms, [*items, item], start)
            break
        items.append(item)
        end = cursor.position
    cursor.position = end
    return _with_runs(terms, items, start)


def _continues_chain(terms: Terms, sign: str, names: list[Expr], start: int) -> bool:
    cursor, mark = terms.cursor, terms.cursor.position
    following = cursor.advance().text
    onward = following in ("<", "<=", ">", ">=") and (following in _RISING) == (sign in _RISING)
    if not onward and len(names) == 2:
        return False
    bound = terms.sum() if onward else None
    indices = all(name.name in "ijkl" for name in names)
    closed = bound is not None and not at_relation(terms)
    if bound is None or not closed or not (len(names) > 2 or is_constant(bound) or indices):
        problem = "may be one chain with shared bounds, or separate conditions"
        advice = 'Write each condition in full, as in "0 < a < c and 0 < b < c".'
        raise cursor.refuse("ambiguous", start, problem, advice)
    if len(names) == 2 and not indices:
        cursor.assume(f"In {cursor.quote(cursor.span(start))}, both bounds apply to both letters.")
    cursor.position = mark
    return True


def _links(
    terms: Terms, members: list[list[Expr]], relations: list[str], start: int
) -> tuple[list[Expr], list[Expr]]:
    """The comparisons that a chain makes, and the names in it."""
    if [DOTS] not in members:
        links = [
            related(left, relation, right)
            for relation, (lefts, rights) in zip(relations, pairwise(members), strict=True)
            for left in lefts
            for right in rights
        ]
        return links, _names(members)
    place = members.index([DOTS])
    if any(len(member) > 1 for member in members):
        raise terms.no_pattern(start)
    flat = [member[0] for member in members]
    run = terms.progression(flat[:place], flat[place + 1 :], start)
    low, high = place - run.before, place + run.after
    if len(set(relations[low:high])) > 1 or run.wraps:
        raise terms.no_pattern(start)
    step = related(run.body, relations[low], at_index(run.body, run.index, var(run.index) + 1))
    before, named = _links(terms, members[: low + 1], relations[:low], start)
    after, later = _links(terms, members[high:], relations[high:], start)
    ordered = Expr("all", (run.first, shifted(run.last, -1), step), run.index)
    subjects = [*named, run.node("each"), *later]
    ends = (flat[low], flat[high])
    return [*before, ordered, *after], [s for s in subjects if is_name(s) and s not in ends]


def _names(members: list[list[Expr]]) -> list[Expr]:
    names = [item for member in members for item in member if is_name(item)]
    # "x > e" does not declare e, but "e > 0" and "d > e" do.
    letters = frozenset().union(*map(free_variables, names))
    if [var("e")] in members[1:] and "d" not in letters:
        names.remove(var("e"))
    return names
