"""The places in a statement where a typo can stand, and the statement with one of them changed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from curation.repairing.cycles import orbits, shape
from curation.statement.bounds import simple_bound
from curation.statement.expr import BINDERS, ONE, PERMUTED, Expr, product, substitute, total
from curation.statement.indices import formulas
from curation.statement.model import Question, Statement

# The same slip in each term of a cycle is rarer than a slip in one, and so is one in a hypothesis.
_IN_STEP, _IN_HYPOTHESIS = 1.0, 0.5


@dataclass(frozen=True, slots=True)
class Edit:
    question: Question
    # How unlikely the typo is that it undoes. A turned inequality sign costs 1.
    cost: float


@dataclass(frozen=True, slots=True)
class _Link:
    parent: Expr
    position: int
    # The other terms of a cycle that change in step, each with its renaming of this one.
    followers: tuple[tuple[int, Mapping[str, Expr]], ...] = ()


@dataclass(frozen=True, slots=True)
class Site:
    question: Question
    # Which of the statement's `formulas`, and the way down from there.
    formula: int
    node: Expr
    links: tuple[_Link, ...] = ()

    @property
    def parent(self) -> Expr | None:
        return self.links[-1].parent if self.links else None

    @property
    def in_hypothesis(self) -> bool:
        return 0 <= self.formula - 2 < len(self.question.statement.hypotheses)

    @property
    def in_step(self) -> bool:
        return any(link.followers for link in self.links)

    @property
    def in_exponent(self) -> bool:
        return any(k.parent.op in ("pow", "root") and k.position for k in self.links)

    @property
    def in_index(self) -> bool:
        return any(
            k.parent.op == "entry" or (k.parent.op in BINDERS and k.position < 2)
            for k in self.links
        )

    def stands_in(self, *ops: str) -> bool:
        return self.parent is not None and self.parent.op in ops

    def edit(self, new: Expr, cost: float) -> Edit:
        for link in reversed(self.links):
            args = list(link.parent.args)
            args[link.position] = new
            for position, renaming in link.followers:
                args[position] = substitute(new, renaming)
            new = _plain(link.parent.with_args(args))
        statement = _with_formula(self.question.statement, self.formula, new)
        cost += _IN_STEP * self.in_step + _IN_HYPOTHESIS * self.in_hypothesis
        return Edit(replace(self.question, statement=statement), cost)


def sites(question: Question) -> Iterator[Site]:
    """Plain bounds, and conditions in words such as "n is odd", are left to `conditions`."""
    statement = question.statement
    for k, formula in enumerate(formulas(statement)):
        site = Site(question, k, formula)
        apart = site.in_hypothesis and (formula.style or simple_bound(formula, statement.sequences))
        yield from () if apart else _from(site)


def _from(site: Site) -> Iterator[Site]:
    yield site
    node = site.node
    args = node.args[:1] if node.op in PERMUTED else () if node.op == "algebraic" else node.args
    links = [_Link(node, position) for position in range(len(args))]
    shapes = list(map(shape, args)) if node.op in ("add", "mul") and not site.in_step else []
    for position, images in orbits(node, site.question.statement) if shapes else ():
        places = [shapes.index(image) for image, _ in images if image in shapes]
        if len(set(places) - {position}) == len(images) and position < min(places):
            followers = zip(places, (renaming for _, renaming in images), strict=True)
            links.append(_Link(node, position, tuple(followers)))
    for link in links:
        yield from _from(replace(site, node=args[link.position], links=(*site.links, link)))


def _plain(node: Expr) -> Expr:
    """Without what an edit leaves over and nobody writes, such as a power 1."""
    if node.op in ("pow", "div", "root") and node.args[1] == ONE:
        return node.args[0]
    if node.op == "neg" and node.args[0].op == "neg":
        return node.args[0].args[0]
    if node.op == "mul" and ONE in node.args:
        return product(arg for arg in node.args if arg != ONE)
    return total(node.args) if node.op == "add" and len(node.args) < 2 else node


def _with_formula(statement: Statement, index: int, new: Expr) -> Statement:
    parts = formulas(statement)
    parts[index] = new
    end = 2 + len(statement.hypotheses)
    named = zip(statement.definitions, parts[end:], strict=True)
    return replace(
        statement,
        left=parts[0],
        right=parts[1],
        hypotheses=tuple(parts[2:end]),
        definitions=tuple(replace(old, value=value) for old, value in named),
    )
