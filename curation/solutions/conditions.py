"""A formula that is supposed -> its comparisons, with lists and sets written out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from curation.solutions.links import parts_of
from curation.statement.expr import RELATIONS, Op, operator
from curation.verification.checker.errors import Rejected, require

# The two sides as written, and the relation between them.
Comparison = tuple[str, Op, str]

_MEMBER = re.compile(
    r"(?P<subjects>[^=<>]*?)(?:\\in(?![a-z])|∈)\s*(?:"
    r"(?P<open>[\[(])(?P<low>[^,]+),(?P<high>[^,]+?)(?P<close>[\])])"
    r"|\\mathbb\s?\{?R\}?(?P<plus>[\^_]\{?(?:\+|>\s*0)\}?)?)\s*(?:,|\Z)"
)
_TUPLES = re.compile(r"\s*\(([^()=]*,[^()=]*)\)\s*=\s*\((.*)\)\s*", re.DOTALL)
_COUNTED = re.compile(
    r"(?P<index>[ijk])\s*=\s*(?P<low>\d),(?:\s*\d,)*\s*(?:\\[lc]?dots|\.\.\.)\s*,?(?P<high>[^,]+)"
)
_SIZING = re.compile(r"\\(?:left|right)(?![a-z])|\\[ ,;!]")
_LETTER = re.compile(r"\s*(?:[A-Za-z]|\\[a-z]+)'*(?:_\{?\w+\}?)?\s*")
_UNREAD = "A condition could not be read."


def comparisons(formula: str) -> Iterator[Comparison]:
    """Raises `Rejected` unless all of it is accounted for. A mere list gives `x = x`."""
    formula = _SIZING.sub(" ", formula).strip(" \t\r\n.,;&")
    if counted := _COUNTED.fullmatch(formula):
        yield from (
            (counted["index"], ">=", counted["low"]),
            (counted["index"], "<=", counted["high"]),
        )
        return
    if paired := _TUPLES.fullmatch(formula):
        names, values = (_items(side) for side in paired.groups())
        require(len(names) == len(values), _UNREAD)
        yield from ((name, "=", value) for name, value in zip(names, values, strict=True))
        return
    while member := _MEMBER.match(formula):
        for subject in _items(member["subjects"]):
            yield subject, "=", subject
            if member["plus"]:
                yield subject, ">", "0"
            if member["low"] and "infty" not in member["low"]:
                yield subject, ">=" if member["open"] == "[" else ">", member["low"]
            if member["high"] and "infty" not in member["high"]:
                yield subject, "<=" if member["close"] == "]" else "<", member["high"]
        formula = formula[member.end() :]
    yield from _chains(formula)


def _items(text: str) -> list[str]:
    found = (text[part.start : part.end] for part in parts_of(text, 0, len(text)))
    return [item for item in found if item.strip(" \t\r\n&")]


def _chains(formula: str) -> Iterator[Comparison]:
    """The terms between two signs are one list, as in 0 < a, b < 1, or two chains meet there."""
    groups: list[list[str]] = [[]]
    relations: list[Op] = []
    for start, end, _, after in parts_of(formula, 0, len(formula)):
        if after == "loose":
            raise Rejected(_UNREAD)
        groups[-1] += [formula[start:end]] if formula[start:end].strip(" \t\r\n&") else []
        if after in RELATIONS:
            groups.append([])
            relations.append(operator(after))
    if not relations:
        yield from ((item, "=", item) for item in groups[0])
        return
    require(all(groups), _UNREAD)
    # What each group offers to the sign before it, and to the sign after it.
    sides = [(group, group) for group in groups]
    for k in range(1, len(groups) - 1):
        between_ends = not any(_LETTER.fullmatch(g[-1]) for g in (groups[k - 1], groups[k + 1]))
        listed = between_ends and "=" not in relations[k - 1 : k + 1]
        if groups[k][1:] and not (listed and all(map(_LETTER.fullmatch, groups[k]))):
            sides[k] = (groups[k][:1], groups[k][1:])
    for relation, ((_, lefts), (rights, _)) in zip(relations, pairwise(sides), strict=True):
        require(relation != "=" or len(lefts) == len(rights) == 1, _UNREAD)
        yield from ((left, relation, right) for left in lefts for right in rights)
