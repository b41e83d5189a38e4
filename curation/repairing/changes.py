"""An edit in words, and what the author's solution has to say for it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from curation.reading import canonical
from curation.solutions.endings import needs_positive_numbers
from curation.statement.bounds import simple_bound
from curation.statement.expr import BINDERS, ZERO, Expr, walk
from curation.statement.indices import formulas
from curation.statement.latex import RELATION_SIGNS, index_range, latex
from curation.statement.model import Question, Statement
from curation.statement.prose import domain_text

_LAYOUT = re.compile(
    r"\\(?:left|right|[bB]igg?[lr]?|displaystyle|limits|cdot(?!s)|times|q?quad|[,;!\\ ])|[\s{}&$]"
)
_SHORTEST_QUOTE = 4


def change(old: Question, new: Question) -> str:
    before, after = old.statement, new.statement
    sentences = [] if _same_domain(before, after) else [_domain_change(old, new)]
    for was, now in _replaced(before, after):
        sentences.append(f"Write ${latex(now)}$ in place of ${latex(was)}$.")
    if old.relation != new.relation:
        was_sign, sign = (RELATION_SIGNS[str(question.relation)] for question in (old, new))
        sentences.append(f"Write ${sign}$ in place of ${was_sign}$.")
    return " ".join(sentences)


def _same_domain(old: Statement, new: Statement) -> bool:
    return (old.hypotheses, old.triangle) == (new.hypotheses, new.triangle)


def _apart(old: Question, new: Question) -> tuple[list[Expr], list[Expr]]:
    """The hypotheses that went, and those that came."""
    before, after = (canonical(question).statement.hypotheses for question in (old, new))
    return [h for h in before if h not in after], [h for h in after if h not in before]


def _domain_change(old: Question, new: Question) -> str:
    gone, come = _apart(old, new)
    if old.statement.triangle != new.statement.triangle:
        return domain_text(Statement(ZERO, ZERO, triangle=new.statement.triangle))
    was, now = (_listed(conditions, new.statement) for conditions in (gone, come))
    if not come:
        return f"Leave out {was}."
    return f"Assume {now} in place of {was}." if gone else f"Assume also {now}."


def _listed(conditions: list[Expr], statement: Statement) -> str:
    """Letters that share a bound are listed before it."""
    subjects: dict[str, list[str]] = {}
    for whole in conditions:
        condition, ranges = whole, []
        while condition.op == "all":
            ranges.append(index_range(condition))
            condition = condition.args[2]
        if condition.op in ("and", "or"):
            alone = replace(statement, variables=(), sequences=(), definitions=(), triangle=None)
            return f'"{domain_text(replace(alone, hypotheses=tuple(conditions)))}"'
        limit = f"{RELATION_SIGNS[condition.op]} {latex(condition.args[1])}"
        if ranges and not simple_bound(whole, statement.sequences):
            limit += f"$ for ${', '.join(ranges)}"
        subjects.setdefault(limit, []).append(latex(condition.args[0]))
    return " and ".join(f"${', '.join(names)} {limit}$" for limit, names in subjects.items())


def _replaced(old: Statement, new: Statement) -> Iterator[tuple[Expr, Expr]]:
    """In each formula that changed, the least that shows the change and stands only there."""
    nodes = [node for formula in formulas(old) for node in walk(formula)]
    before, after = ([s.left, s.right, *(d.value for d in s.definitions)] for s in (old, new))
    for was, now in zip(before, after, strict=True):
        if was != now:
            way = list(_narrowing(was, now))
            telling = (p for p in way[::-1] if p[0].args and nodes.count(p[0]) == 1)
            yield next((pair for pair in telling if "neg" not in (pair[0].op, pair[1].op)), way[0])


def _narrowing(was: Expr, now: Expr) -> Iterator[tuple[Expr, Expr]]:
    """The two formulas, and then ever smaller parts of them that hold all the difference."""
    yield was, now
    if (was.op, len(was.args)) == (now.op, len(now.args)) and was.op not in BINDERS:
        differing = [pair for pair in zip(was.args, now.args, strict=True) if pair[0] != pair[1]]
        if len(differing) == 1:
            yield from _narrowing(*differing[0])


def support(old: Question, new: Question, solutions: Sequence[str]) -> str | None:
    """A solution may hold a formula that the repaired problem has and the printed one lacks."""
    texts = [_squeezed(solution) for solution in solutions]
    if not texts:
        return None
    before, after = old.statement, new.statement
    gone, come = ([], []) if _same_domain(before, after) else _apart(old, new)
    bounds = [simple_bound(h, after.sequences) for h in come]
    if bounds and all(bound and bound.value == ZERO for bound in bounds):
        argues = not gone and any(map(needs_positive_numbers, solutions))
        return "The solution argues as for positive numbers." if argues else None
    quotes = [h for h, bound in zip(come, bounds, strict=True) if not bound]
    for was, now in ((before.left, after.left), (before.right, after.right)):
        quotes += [part for _, part in _narrowing(was, now)] if was != now else []
    if old.relation != new.relation and new.relation:
        quotes.append(Expr(new.relation, (after.left, after.right)))
    printed = " ".join(_squeezed(latex(node)) for node in _printable(before))
    for quote in map(latex, quotes):
        squeezed = _squeezed(quote)
        is_news = len(squeezed) >= _SHORTEST_QUOTE and squeezed not in printed
        if is_news and any(re.search(rf"{re.escape(squeezed)}(?![\d^_])", t) for t in texts):
            return f"The solution has ${quote}$."
    return None


def _printable(statement: Statement) -> Iterator[Expr]:
    return (formula for formula in formulas(statement) if formula.op not in ("all", "and", "or"))


@lru_cache(maxsize=64)
def _squeezed(text: str) -> str:
    """Without what differs between two ways to type one formula."""
    text = re.sub(
        r"\\([lg])e(?:q|qslant)?(?![a-z])", r"\\\1e", re.sub(r"\\[dt]frac", r"\\frac", text)
    )
    return _LAYOUT.sub("", text)
