"""The inequalities that a text displays, parsed by the reader's grammar of terms.

A solution is free prose, so what cannot be parsed is passed over, where a problem would be refused.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from curation.reading import Unreadable
from curation.reading.formulas.atoms import RULES
from curation.reading.formulas.terms import Terms
from curation.reading.lexing.lexer import tokenize
from curation.reading.lexing.tokens import Cursor, Token
from curation.records.steps import Step as CheckedStep
from curation.statement.expr import (
    PERMUTED,
    RELATIONS,
    Expr,
    free_variables,
    moves,
    number,
    product,
    rational_value,
    substitute,
    total,
    var,
    walk,
)
from curation.tagging.terms import NoValue, Term, evaluated

# Steps are looked for this far into a solution. Names are looked for in all of it.
MOST_CHARACTERS = 20_000
_MOST_TOKENS = 1500
_MOST_NODES = 1200
# A sum of n terms is recognised by its case n = 4.
_SIZE = 4
_INEQUALITIES = frozenset({">=", "<=", ">", "<"})
_ANY_INEQUALITY = re.compile(r"[<>≤≥⩽⩾≦≧]|\\[gl][et]|&[gl][et];")
# A sign with its reason written over it.
_LABELLED = re.compile(
    r"\\(?:stackrel|overset|underset)\s?\{(?:[^{}]|\{[^{}]*\}){0,80}\}\s?\{\s?(\\[a-z]+|[<>=])\s?\}"
)
_ENDS = RELATIONS | {",", ".", ";", ":", "implies", "<end>"}
_RINGS = ("abcd", "xyzt", "xyzw", "uvw", "pqr", "ABC", ("alpha", "beta", "gamma"))


@dataclass(frozen=True, slots=True)
class Step:
    """greater >= lesser, whichever way round it was written."""

    greater: Term
    lesser: Term
    letters: tuple[str, ...]
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class _Side:
    expr: Expr
    start: int
    end: int


def steps(text: str) -> Iterator[Step]:
    """One for each link of each chain. Call this with NumPy's warnings off."""
    text = _LABELLED.sub(lambda sign: sign[1].ljust(len(sign[0])), text[:MOST_CHARACTERS])
    if not _ANY_INEQUALITY.search(text):
        return
    for is_formula, run in groupby(tokenize(text), _is_maths):
        tokens = list(run)[:_MOST_TOKENS]
        if not is_formula or not any(token.key in _INEQUALITIES for token in tokens):
            continue
        for left, relation, right in _links(text, tokens):
            # The lexer leaves \left out of a bracket's token.
            start = len(text[: left.start].removesuffix("\\left"))
            yield from _step(left.expr, relation, right.expr, start, right.end)


def checked_steps(checked: Iterable[CheckedStep]) -> Iterator[Step]:
    """The step checker knows the problem's letters and follows a chain through the prose."""
    for step in checked:
        if step.claim and step.claim.op in _INEQUALITIES:
            left, right = step.claim.args
            yield from _step(left, step.claim.op, right, step.start, step.start + len(step.text))


def _step(left: Expr, relation: str, right: Expr, start: int, end: int) -> Iterator[Step]:
    try:
        speller = _Speller(free_variables(left - right))
        sides = [speller.spell(side) for side in (left, right)]
        greater, lesser = map(evaluated, sides if ">" in relation else sides[::-1])
    except NoValue:
        return
    if letters := tuple(sorted(free_variables(total(sides)))):
        yield Step(greater, lesser, letters, start, end)


def _is_maths(token: Token) -> bool:
    return token.kind in ("letter", "digit", "symbol") or token.key in ("cyc", "sym")


def _links(text: str, tokens: list[Token]) -> Iterator[tuple[_Side, str, _Side]]:
    end = tokens[-1].end
    cursor = Cursor(text, [*tokens, Token("end", "<end>", end, end)])
    terms = Terms(cursor, RULES)
    left, relation = None, None
    while cursor.token.kind != "end":
        if sign := cursor.take(*RELATIONS):
            # A row that opens with a sign goes on from the last side of the row above.
            relation, terms.related = sign, True
        elif cursor.take(",", ".", ";", ":", "implies"):
            left = relation = None
        else:
            side = _side(terms)
            if left and side and relation in _INEQUALITIES:
                yield left, relation, side
            left, relation = side, None


def _side(terms: Terms) -> _Side | None:
    """A whole side or nothing, since a part of one could be an instance of something else."""
    cursor, start = terms.cursor, terms.cursor.position
    terms.depth = terms.brackets = terms.open_bars = 0
    try:
        expr = terms.sum()
        token = cursor.token
        if token.key in _ENDS or token.apart or token.key.endswith(("arrow", "iff")):
            return _Side(expr, *cursor.span(start))
    except Unreadable:
        pass
    cursor.position = max(cursor.position, start + 1)
    if not cursor.tokens[start].key.endswith(("arrow", "iff", "therefore", "because")):
        while cursor.token.key not in _ENDS and not cursor.token.apart:
            cursor.advance()
    return None


class _Speller:
    """Writes sums out. A step declares nothing, so their letters and lengths go by custom."""

    def __init__(self, letters: frozenset[str]) -> None:
        self.letters = letters
        self.nodes = 0
        self.sizes: dict[str, Expr] = {}

    def spell(self, expr: Expr) -> Expr:
        for node in walk(expr):
            if node.op in ("sum", "prod"):
                bound = {n.name for n in walk(expr) if n.op in ("sum", "prod")}
                self.sizes |= dict.fromkeys(free_variables(node.args[1]) - bound, number(_SIZE))
        if "n" in self.letters and any(n.op == "entry" for n in walk(expr)):
            self.sizes["n"] = number(_SIZE)
        return self._spell(substitute(expr, self.sizes))

    def _spell(self, expr: Expr) -> Expr:
        self.nodes += 1
        if self.nodes > _MOST_NODES:
            raise NoValue("too large")
        if expr.op == "square_bracket":
            return self._spell(expr.args[0])
        if expr.op == "entry":
            index = expr.args[0]
            return var(f"{expr.name}_{index.name if index.op == 'var' else _whole(index)}")
        if expr.op in ("sum", "prod"):
            first, last, body = expr.args
            indices = range(_whole(first), _whole(last) + 1)
            return self._joined(expr.op, body, ({expr.name: number(k)} for k in indices))
        if expr.op in PERMUTED and expr.args[1:]:
            return self._joined(expr.op[4:], expr.args[0], moves(expr))
        if expr.op in PERMUTED:
            body = expr.args[0]
            rings = self._rings(free_variables(body))
            letters = (var(name) for ring in rings for name in ring)
            cycle = Expr(expr.op, (body, *letters), str(len(rings[0])))
            return self._joined(expr.op[4:], body, moves(cycle))
        return expr.with_args(map(self._spell, expr.args)) if expr.args else expr

    def _joined(self, op: str, body: Expr, terms: Iterator[dict[str, Expr]]) -> Expr:
        spelt = [self._spell(substitute(body, values)) for values in terms]
        return total(spelt) if op == "sum" else product(spelt)

    def _rings(self, used: frozenset[str]) -> list[tuple[str, ...]]:
        rings: dict[str, tuple[str, ...]] = {}
        for ring in _RINGS:
            if used & set(ring[:3]) and len(rings.get(ring[0], ())) < 4:
                rings[ring[0]] = tuple(ring if ring[-1] in self.letters else ring[:3])
        if len({len(ring) for ring in rings.values()}) != 1:
            raise NoValue("the letters of a cyclic sum are not clear")
        return list(rings.values())


def _whole(index: Expr) -> int:
    value = rational_value(index)
    if value is None or value.denominator != 1 or abs(value) > _MOST_NODES:
        raise NoValue("an index is not a small whole number")
    return value.numerator
