"""Sums, products, minima and maxima, over a range, a list or the letters in turn."""

from __future__ import annotations

from curation.reading.errors import RESTATE, Unreadable
from curation.reading.formulas.terms import BIG_OPERATORS, Terms
from curation.reading.lexing.phrases import Phrase
from curation.statement.expr import Expr, Op, free_variables, operator, substitute, var
from curation.statement.indices import shifted

# The ends of a range that the text leaves to the sequence, as in a sum over i < j.
FIRST, LAST = Expr("first"), Expr("last")
Range = tuple[str, Expr, Expr]

_ORDER = Phrase("[_] (cyc | sym | { (cyc | sym) [.] } | '(' (cyc | sym) ')' )")


def big_operator(terms: Terms) -> Expr:
    """A sum with no range is a `cyc_` node of style "bare" until its letters are known."""
    cursor, start = terms.cursor, terms.cursor.position
    sign = cursor.advance().text
    op, order = (sign[3:], sign[:3]) if sign[:3] in ("cyc", "sym") else (sign, "")
    ranges: list[Range] = []
    if cursor.accept(_ORDER):
        order = "sym" if "sym" in cursor.keys[start : cursor.position] else "cyc"
    elif cursor.at("_", "^"):
        ranges = _limits(terms, start)
    body = _summand(terms, {name for name, _, _ in ranges})
    if ranges:
        return _nested(terms, operator(op), ranges, body)
    return Expr(operator(f"{order or 'cyc'}_{op}"), (body,), style="" if order else "bare")


def _summand(terms: Terms, indices: set[str]) -> Expr:
    cursor = terms.cursor
    cursor.take("*")
    if cursor.token.bare and cursor.at("(") and not cursor.token.spaced:
        # In plain notation the operator is called like a function.
        return terms.atom()
    body = terms.product(summand=True)
    if indices and cursor.at(*BIG_OPERATORS):
        mark = cursor.position
        if mark not in terms.lookahead:
            terms.lookahead[mark] = terms.factor(), cursor.position
        inner, cursor.position = terms.lookahead[mark]
        if free_variables(inner) & indices:
            return body * inner
        cursor.position = mark
    return body


def _nested(terms: Terms, op: Op, ranges: list[Range], body: Expr) -> Expr:
    for name, first, last in reversed(ranges):
        index = terms.new_index()
        body = Expr(op, (first, last, substitute(body, {name: index})), index.name)
    return body


def _limits(terms: Terms, start: int) -> list[Range]:
    cursor = terms.cursor
    top = terms.script() if cursor.take("^") else None
    cursor.expect("_")
    if opening := cursor.take("{", "("):
        groups, relations = _index_chain(terms)
        cursor.expect("}" if opening == "{" else ")")
    else:
        groups, relations = [[terms.argument()]], []
    if top is None and cursor.take("^"):
        top = terms.script()
    if top is not None:
        if relations != ["="] or len(groups[1]) != 1:
            raise _odd_range(terms, start)
        groups, relations = [groups[1], groups[0], [top]], ["<=", "<="]
    return _ranges(terms, groups, relations, start)


def _index_chain(terms: Terms) -> tuple[list[list[Expr]], list[str]]:
    cursor = terms.cursor
    groups, relations = [[terms.enclosed()]], []
    while sign := cursor.take(",", "<", "<=", "="):
        if sign != ",":
            groups.append([])
            relations.append(sign)
        groups[-1].append(terms.enclosed())
    return groups, relations


def _ranges(
    terms: Terms, groups: list[list[Expr]], relations: list[str], start: int
) -> list[Range]:
    """From a chain such as 1 <= i < j <= n."""
    if all(item.op == "var" for group in groups for item in group) and len(groups) <= 2:
        groups, relations = [[FIRST], *groups, [LAST]], ["<=", *relations, "<="]
    low, *middle, high = groups if len(groups) > 1 else [[], []]
    plain = all(item.op == "var" for group in middle for item in group)
    if "=" in relations or not middle or not plain or len(low) != 1 or len(high) != 1:
        raise _odd_range(terms, start)
    names = [item.name for group in middle for item in group]
    if (len(middle) > 1 and len(names) > len(middle)) or len(set(names)) != len(names):
        raise _odd_range(terms, start)
    ranges, below = [], low[0]
    for k, group in enumerate(middle):
        first = _moved(below, relations[k] == "<")
        last = _moved(high[0], -relations[k + 1 :].count("<"))
        ranges += [(item.name, first, last) for item in group]
        below = var(group[0].name)
    return ranges


def _moved(end: Expr, step: int) -> Expr:
    return shifted(end, int(step)) if step else end


def _odd_range(terms: Terms, start: int) -> Unreadable:
    advice = r"Write the range as _{i=1}^{n}, _{1 \le i < j \le n} or _{cyc}."
    return terms.cursor.refuse("unsupported", start, "has a range that is not understood", advice)


def extreme(terms: Terms) -> Expr:
    cursor, start = terms.cursor, terms.cursor.position
    op = cursor.advance().text
    ranged = operator(f"{op}_over")
    ranges = _limits(terms, start) if cursor.at("_") else []
    opening = cursor.token.key if cursor.at("(", "\\{", "{", "[") else None
    if ranges and opening != "\\{":
        return _nested(terms, ranged, ranges, terms.product(summand=True))
    if opening is None:
        raise cursor.refuse("unsupported", start, "is not followed by a list", RESTATE)
    cursor.advance()
    wrapped = opening == "{" and _holds_list(terms) and cursor.take("\\{", "(")
    closing = {"(": ")", "\\{": "\\}", "{": "}", "[": "]"}[wrapped or opening]
    if not ranges and (separator := _set_builder_bar(terms, closing)):
        # The bar would otherwise open an absolute value.
        cursor.tokens[separator].text = cursor.keys[separator] = ":"
    items = terms.listed(closing, ":")
    if cursor.peek(-1).key == ":":
        ranges = _ranges(terms, *_index_chain(terms), start)
        cursor.expect(closing)
    if wrapped:
        cursor.expect("}")
    if ranges and len(items) == 1 and items[0].op != "each":
        return _nested(terms, ranged, ranges, items[0])
    items = [Expr(ranged, i.args, i.name, i.style) if i.op == "each" else i for i in items]
    if ranges or (len(items) == 1 and items[0].op != ranged):
        raise _odd_range(terms, start)
    return items[0] if len(items) == 1 else Expr(operator(op), tuple(items))


def _holds_list(terms: Terms) -> bool:
    """Whether the bracket here closes just before a brace, unlike the first of {(a+b)^2, c}."""
    keys, depth = terms.cursor.keys, 0
    for place in range(terms.cursor.position, len(keys) - 1):
        depth += (keys[place] in ("(", "\\{")) - (keys[place] in (")", "\\}"))
        if not depth:
            return keys[place + 1] == "}" and place > terms.cursor.position
    return False


def _set_builder_bar(terms: Terms, closing: str) -> int | None:
    """The place of the bar in {x_i | 1 <= i <= n}: the last one before a relation."""
    keys, bar = terms.cursor.keys, None
    for place in range(terms.cursor.position, min(terms.cursor.position + 200, len(keys))):
        if keys[place] in ("<", "<="):
            return bar
        if keys[place] in (closing, ":"):
            break
        bar = place if keys[place] == "|" else bar
    return None
