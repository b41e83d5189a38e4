"""Whether an item is one that was published, when only the published text is at hand."""

from __future__ import annotations

import math
import re
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import permutations

from curation.reading import Unreadable, read, read_answer
from curation.records.items import Item
from curation.records.releases import Published
from curation.statement.expr import ZERO, Expr, free_variables, substitute, var
from curation.statement.fingerprint import same_formula, statement_key
from curation.statement.ground import GroundingError, ground, size_parameters
from curation.statement.model import Answer, Question, Statement, Variable
from curation.support.delimiters import formulas_in

_SIZE = 4
# Past this many unknowns, a renaming must keep their order.
_MOST_PERMUTED = 5
_TOKEN = re.compile(r"\\[A-Za-z]+|\d+|[^\s{}]")


@lru_cache(maxsize=256)
def reading_of(problem: str, answer: str) -> tuple[Question, Answer] | None:
    try:
        question = read(problem)[0]
        return question, read_answer(answer, question)
    except Unreadable:
        return None


def same_answer(entry: Published, item: Item) -> bool:
    """For two wordings with the same letters, apart from the constant's."""
    if item.type == "relation":
        return entry.answer[:3] == item.answer[:3]
    if entry.answer.partition("=")[2] == item.answer.partition("=")[2]:
        return True
    old, new = reading_of(entry.problem, entry.answer), reading_of(item.problem, item.answer)
    if not (old and new and isinstance(old[1], Expr) and isinstance(new[1], Expr)):
        return False
    return same_formula(old[1], new[1]) or _same_number(old[1], item.value)


def same_but_for_letters(entry: Published, item: Item) -> bool:
    """The same sides in the same order, over the same domain, with the same answer."""
    if entry.type != item.type or (item.type == "relation" and not same_answer(entry, item)):
        return False
    old, new = reading_of(entry.problem, entry.answer), reading_of(item.problem, item.answer)
    if not (old and new) or old[0].sense != new[0].sense:
        return False
    # The answer may be spelled in the renamed letters, so it is part of the key where it has any.
    with_answer = item.type == "bound" and not same_answer(entry, item)
    answers = [a if with_answer and isinstance(a, Expr) else ZERO for _, a in (old, new)]
    return bool(_keys(old[0], answers[0], True) & _keys(new[0], answers[1], False))


def likeness(first: str, second: str) -> float:
    """From 0 to 1, by the formulas alone: the prose of all items is much the same."""
    maths = (" ".join(f.body for f in formulas_in(text)) or text for text in (first, second))
    tokens = [_TOKEN.findall(text) for text in maths]
    return SequenceMatcher(None, tokens[0], tokens[1], autojunk=False).ratio()


def _same_number(constant: Expr, value: float | None) -> bool:
    """Exact arithmetic misses √8 = 2√2. Both are verified answers to one question."""
    if value is None or free_variables(constant):
        return False
    from curation.verification.search.program import to_float

    return math.isclose(to_float(constant), value, rel_tol=1e-12)


@lru_cache(maxsize=256)
def _keys(question: Question, answer: Expr, every_order: bool) -> frozenset[tuple[str, ...]]:
    sizes = {name: _SIZE + k for k, name in enumerate(size_parameters(question.statement))}
    try:
        plain = ground(question.statement, sizes)
    except GroundingError:
        return frozenset()
    names = plain.variables
    permuted = every_order and len(names) <= _MOST_PERMUTED
    keys = set()
    for order in permutations(names) if permuted else [names]:
        letters = {name: var(f"unknown {k}") for k, name in enumerate(order)}
        letters |= {name: var(f"size {size}") for name, size in sizes.items()}
        letters[question.constant or ""] = var("the constant")
        variables = tuple(Variable(letters[n].name, n in plain.integers) for n in order)
        domain = tuple(substitute(hypothesis, letters) for hypothesis in plain.hypotheses)
        keys.add(
            tuple(
                statement_key(Statement(substitute(part, letters), ZERO, variables, domain))
                for part in (plain.left, plain.right, answer)
            )
        )
    return frozenset(keys)
