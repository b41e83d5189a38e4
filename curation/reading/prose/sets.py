"""What can follow "in": a set of numbers, an interval, or a list of values."""

from __future__ import annotations

from dataclasses import dataclass, field

from curation.reading.errors import RESTATE
from curation.reading.formulas.ellipsis import DOTS
from curation.reading.formulas.terms import Terms
from curation.reading.lexing.phrases import Phrase
from curation.reading.lexing.tokens import OPEN_END
from curation.reading.prose.facts import related
from curation.statement.expr import ONE, ZERO, Expr, call
from curation.statement.indices import affine, shifted

NATURALS_START_AT_ONE = "Natural numbers start at 1."


@dataclass(slots=True)
class NumberSet:
    bounds: list[tuple[str, Expr]] = field(default_factory=list)
    integer: bool = False
    # A finite set of values that are not consecutive.
    values: list[Expr] = field(default_factory=list)
    # The intervals of a union.
    pieces: list[NumberSet] = field(default_factory=list)
    complex: bool = False

    def conditions(self, subject: Expr) -> list[Expr]:
        found = [related(subject, relation, bound) for relation, bound in self.bounds]
        inner = subject.args[2] if subject.op == "each" else subject
        options = [[related(inner, "=", value)] for value in self.values]
        if options := options + [piece.conditions(inner) for piece in self.pieces]:
            choice = Expr("or", tuple(o[0] if len(o) == 1 else call("and", *o) for o in options))
            choice = choice if len(options) > 1 else choice.args[0]
            each = subject.op == "each"
            found.append(Expr("all", (*subject.args[:2], choice), subject.name) if each else choice)
        return found


_BEYOND = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}
_INFINITY = Phrase("[+ | -] infinity | [+ | -] (inf | oo)")
_MARKS = {
    "": [],
    "+": [(">", ZERO)],
    ">0": [(">", ZERO)],
    "*+": [(">", ZERO)],
    "+*": [(">", ZERO)],
    "++": [(">", ZERO)],
    "-": [("<", ZERO)],
    "<0": [("<", ZERO)],
    "*": [("!=", ZERO)],
    ">=0": [(">=", ZERO)],
    "0+": [(">=", ZERO)],
    "+0": [(">=", ZERO)],
    ">=1": [(">=", ONE)],
}


def starts_set(terms: Terms) -> bool:
    token = terms.cursor.token
    return token.text in ("R", "N", "Z", "C", "(", "[", "]", "\\{", "{") and token.kind != "word"


def number_set(terms: Terms) -> NumberSet:
    cursor, start = terms.cursor, terms.cursor.position
    if not starts_set(terms):
        cursor.advance()
        raise cursor.refuse("unsupported", start, "is not a set that is understood", RESTATE)
    if cursor.at("(", "[", "]"):
        pieces = [_interval(terms)]
        while cursor.take("union") and cursor.at("(", "[", "]"):
            pieces.append(_interval(terms))
        found = pieces[0] if len(pieces) == 1 else NumberSet(pieces=pieces)
        if cursor.peek(-1).key == "union" or not all(p.bounds for p in found.pieces):
            raise cursor.refuse("unsupported", start, "is not a set that is understood", RESTATE)
    elif opening := cursor.take("\\{", "{"):
        found = enumeration(terms, [terms.enclosed()], start)
        cursor.expect("}" if opening == "{" else "\\}")
    else:
        found = _named_set(terms)
    if cursor.at("setminus", "-") and cursor.peek().key == "\\{":
        cursor.position += 2
        found.bounds += [("!=", value) for value in terms.listed("\\}")]
    return found


def outside(terms: Terms) -> NumberSet:
    """All that an interval, or a list of values, leaves out."""
    start, found = terms.cursor.position, number_set(terms)
    if found.values and not found.bounds:
        return NumberSet([("!=", value) for value in found.values])
    if found.integer or not 0 < len(found.bounds) <= 2 or {r for r, _ in found.bounds} - {*_BEYOND}:
        raise terms.cursor.refuse("unsupported", start, "is not an interval", RESTATE)
    return NumberSet(pieces=[NumberSet([(_BEYOND[r], end)]) for r, end in found.bounds])


def power_of_set(terms: Terms) -> tuple[NumberSet, Expr | None]:
    """The set and the exponent of R^2, R_+^n, (R^+)^3 or [0, 1]^3."""
    cursor = terms.cursor
    bracketed = cursor.at("(") and cursor.peek().text in ("R", "N", "Z")
    if bracketed:
        cursor.advance()
    if cursor.token.text in ("R", "N", "Z"):
        found = _named_set(terms, powers=True)
    else:
        found = number_set(terms)
    if bracketed:
        cursor.expect(")")
    power = terms.script() if cursor.take("^") else None
    return found, power


def _interval(terms: Terms) -> NumberSet:
    cursor = terms.cursor
    opening = cursor.advance().text
    low = None if cursor.accept(_INFINITY) else terms.enclosed()
    if not cursor.take(",", ";"):
        raise cursor.bad_formula("an interval needs two ends")
    high = None if cursor.accept(_INFINITY) else terms.enclosed()
    if not (closing := cursor.take(")", "]", OPEN_END)):
        raise cursor.bad_formula("the interval is not closed")
    ends = [(">=" if opening == "[" else ">", low), ("<=" if closing == "]" else "<", high)]
    return NumberSet([(relation, end) for relation, end in ends if end is not None])


def _at_power(terms: Terms) -> bool:
    cursor = terms.cursor
    first = cursor.peek(2 if cursor.peek().key == "{" else 1)
    return cursor.at("^") and first.kind in ("digit", "letter") and first.text != "0"


def _named_set(terms: Terms, *, powers: bool = False) -> NumberSet:
    cursor, start = terms.cursor, terms.cursor.position
    name, marks = cursor.advance().text, ""
    while not (powers and _at_power(terms)) and cursor.take("^", "_"):
        if not cursor.take("{"):
            marks += cursor.advance().text
            continue
        while not cursor.take("}") and cursor.token.kind != "end":
            marks += cursor.advance().text
    if cursor.at("+", "*") and not (cursor.token.spaced or cursor.token.apart):
        marks += cursor.advance().text
    if name == "N" and marks == "0":
        marks = ">=0"
    if marks not in _MARKS or (name == "C" and marks not in ("", "*")):
        raise cursor.refuse("unsupported", start, "is not a set that is understood", RESTATE)
    if name == "N" and not marks:
        cursor.assume(NATURALS_START_AT_ONE)
    bounds = [(">", ZERO)] if name == "N" and marks in ("", "*") else _MARKS[marks]
    return NumberSet(list(bounds), integer=name in "NZ", complex=name == "C")


def enumeration(terms: Terms, values: list[Expr], start: int) -> NumberSet:
    """The rest of "1, 2, ..., n", "2, 3, ..." or "1, 2, 3", after its first value."""
    cursor = terms.cursor
    while cursor.at(",", "dots") or (values[-1] == DOTS and terms.multiplies()):
        mark = cursor.position
        cursor.take(",")
        if cursor.take("dots"):
            values.append(DOTS)
            continue
        wanted = cursor.token.kind == "digit" or cursor.at("-") or values[-1] == DOTS
        value = terms.sum() if wanted and terms.starts_term() else None
        if value is None or cursor.at("<", "<=", "=", ">=", ">", "∈", "!="):
            cursor.position = mark
            break
        values.append(value)
    heads = values[: values.index(DOTS)] if DOTS in values else values
    tails = values[len(heads) + 1 :]
    consecutive = all(shifted(heads[0], k) == shifted(head, 0) for k, head in enumerate(heads))
    whole = affine(heads[0]) is not None
    if DOTS not in values and not (consecutive and whole and len(values) > 1):
        return NumberSet(values=values)
    if not consecutive or not whole or len(tails) > 1 or DOTS in tails:
        raise terms.no_pattern(start)
    last = tails if DOTS in values else heads[-1:]
    return NumberSet([(">=", heads[0]), *(("<=", end) for end in last)], integer=True)
