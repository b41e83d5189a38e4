"""The last pass, which trusts no phrase: has all that the text says left its mark?

It counts the letters, digits, relation signs and condition words of each clause, and looks for as
many in what was read there. A rule that skips too much thus causes a refusal, not a wrong label.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from curation.reading.errors import RESTATE, Unreadable
from curation.reading.lexing.tokens import Cursor, Token
from curation.reading.prose.facts import Ask, Clause, Fact
from curation.statement.expr import RELATIONS, Expr, walk

# Each of these words says that something is compared.
_COMPARING = frozenset(
    """positive negative nonnegative nonpositive nonzero distinct different unequal greater larger
    bigger less smaller exceed exceeds exceeding between odd even increasing decreasing
    nondecreasing nonincreasing permutation divisible""".split()  # noqa: SIM905
)
_WHOLE = frozenset({"integer", "integers", "integral", "natural", "naturals", "whole"})
_SHAPES = frozenset({"acute", "obtuse", "right", "nonobtuse"})
_CONDITION_WORDS = _COMPARING | _WHOLE | _SHAPES | {"complex", "not", "except", "unless"}
_SIGN_CLASSES = {"<": "<", ">": "<", "<=": "<=", ">=": "<=", "=": "=", "!=": "!="}
# What words that are no part of the statement may hold. A hint or a list of options is marked as
# such by the author, and may hold anything.
_MAY_HOLD = {
    "link": set(),
    "instruction": set(),
    "answer": {"letter", "digit", "="},
    "label": {"letter", "digit"},
    "method": {"letter", "digit"},
    "remark": {"letter", "digit"},
    "notation": {
        "letter",
        "digit",
        "not",
        "integer",
        "integral",
        "whole",
        "natural",
        "<=",
        "=",
        *_COMPARING,
    },
    "equality": {"letter", "digit", "=", "permutation"},
}
_SETS = ("R", "N", "Z", "C")
_OPENING, _CLOSING = ("{", "("), ("}", ")", "\\}")


def audit(cursor: Cursor, clauses: list[Clause], found: list[Fact | Ask]) -> None:
    for clause in clauses:
        tokens = cursor.tokens[clause.tokens.start : clause.tokens.stop]
        if clause.kind == "statement":
            start, end = tokens[0].start, tokens[-1].end
            own = [item for item in found if item.span[0] < end and start < item.span[1]]
            lost = next(_lost(tokens, own), None)
        else:
            lost = next(_skipped(tokens, clause.kind), None)
        if lost:
            span = lost.start, lost.end
            whole = cursor.quote((tokens[0].start, tokens[-1].end))
            message = f"{cursor.quote(span)} in {whole} would be left out of the statement."
            raise Unreadable("unsupported", message, span, RESTATE)


def _skipped(tokens: list[Token], kind: str) -> Iterator[Token]:
    if (allowed := _MAY_HOLD.get(kind)) is None:
        return
    for token in tokens:
        says = token.key in RELATIONS or token.key in _CONDITION_WORDS or token.key == "∈"
        if (says or not token.key) and (token.key or token.kind) not in allowed:
            yield token


def _lost(tokens: list[Token], items: list[Fact | Ask]) -> Iterator[Token]:
    facts = [item if isinstance(item, Fact) else item.description for item in items]
    marks = _Marks(
        [fact for fact in facts if fact], [i.target for i in items if isinstance(i, Ask)]
    )
    # The terms around dots are compared by value with their pattern, and then stand for it.
    dotted = any(token.key == "dots" for token in tokens)
    scripts = _scripts(tokens)
    indices = {tokens[k].text for k in scripts}
    for k, token in enumerate(tokens):
        if k in scripts:
            continue
        if token.kind == "word":
            kept = marks.has_word(token.text, [t.key for t in tokens[k - 1 : k + 2]])
        elif token.kind == "letter":
            kept = token.text in marks.letters or token.text in indices or _counts(tokens, k)
        elif token.kind == "digit":
            kept = dotted or _counts(tokens, k) or marks.take(token.text)
        elif token.text in RELATIONS:
            repeated = k > 0 and tokens[k - 1].key == token.text
            kept = dotted or repeated or _lists(tokens, k) or marks.take_sign(token.text)
        else:
            continue
        if not kept:
            yield token


class _Marks:
    """What a clause's reading holds. Each digit and relation answers for one token only."""

    def __init__(self, facts: list[Fact], targets: list[Expr]) -> None:
        self.facts = facts
        formulas = [f for fact in facts for f in (*fact.conditions, *fact.subjects, *fact.restated)]
        formulas += targets
        nodes = [node for formula in formulas for node in walk(formula)]
        notes = [note for fact in facts for note in fact.triangle]
        names = [node.name for node in nodes if node.op != "num"]
        names += [name for note in notes for name in (*note.names, *note.facing)]
        self.letters = {name.partition("_")[0].rstrip("'") for name in names} | set(_SETS)
        self.letters |= {"Delta"} if notes else set()
        self.left = Counter("".join(node.name for node in nodes if node.op == "num"))
        self.left.update(_SIGN_CLASSES[node.op] for node in nodes if node.op in RELATIONS)
        self.comparisons = sum(node.op in RELATIONS for node in nodes)

    def take(self, mark: str) -> bool:
        self.left[mark] -= 1
        return self.left[mark] >= 0

    def take_sign(self, sign: str) -> bool:
        return self.take(_SIGN_CLASSES[sign]) and self._take_comparison()

    def _take_comparison(self) -> bool:
        self.comparisons -= 1
        return self.comparisons >= 0

    def has_word(self, word: str, around: list[str]) -> bool:
        limit = word in ("least", "most") and around[:1] == ["at"]
        if word in _COMPARING or (limit and around[2:] not in (["one"], ["two"])):
            return self._take_comparison()
        if word in _WHOLE:
            return any(fact.integer for fact in self.facts) or self._take_comparison()
        if word in _SHAPES:
            return any(fact.triangle for fact in self.facts) or self._take_comparison()
        return word != "complex" or any(fact.complex for fact in self.facts)


def _scripts(tokens: list[Token]) -> set[int]:
    """The places of subscripts and limits, where indices are renamed and shifted."""
    places: set[int] = set()
    depth, ranged = 0, False
    for k, token in enumerate(tokens):
        before = tokens[k - 1] if k else token
        if before.key == ":" and not depth and any(t.key in ("min", "max") for t in tokens[:k]):
            depth = 1  # The range in max{x_i : 1 <= i <= n}.
        if depth:
            places.add(k)
            depth += (token.key in _OPENING) - (token.key in _CLOSING)
        elif k and (before.key == "_" or (before.key == "^" and ranged)):
            places.add(k)
            depth = token.key in _OPENING
        elif token.kind == before.kind == "digit" and k - 1 in places and not token.spaced:
            places.add(k)
        elif token.key not in ("_", "^"):
            ranged = token.text in ("sum", "prod", "min", "max", "]", ")", *_SETS)
            ranged &= token.text not in ("]", ")") or any(t.key in ("∈", "in") for t in tokens[:k])
    return places


def _counts(tokens: list[Token], place: int) -> bool:
    """The "2n" of "2n real numbers", or the 2 of "1, 2, 3". Both are checked against the rest."""
    rest = (t for t in tokens[place:] if t.key not in ("", "+", "-"))
    following = next(rest, None)
    if following and following.kind == "word":
        return place == 0 or any(t.key in ("be", "are") for t in tokens[:place])
    if following and following.key == "," and tokens[place].kind == "digit":
        before = (t for t in reversed(tokens[:place]) if t.key not in ("", "-"))
        return getattr(next(before, None), "key", "") == ","
    return False


def _lists(tokens: list[Token], place: int) -> bool:
    """An equals sign that lists values, asks for one, or follows a word as in "with sum = 1"."""
    following = [token.key for token in tokens[place + 1 : place + 4]]
    lists = following[:1] in (["overline"], ["blank"], []) or "," in following
    return tokens[place].key == "=" and (lists or tokens[place - 1].kind == "word")
