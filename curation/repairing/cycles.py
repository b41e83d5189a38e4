"""Terms that turn into each other as the letters go round."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from curation.statement.expr import Expr, free_variables, substitute, var
from curation.statement.model import Statement

Renaming = dict[str, Expr]


@lru_cache(maxsize=4096)
def shape(expr: Expr) -> str:
    """Equal for formulas that differ only in the order of terms and factors."""
    parts = list(map(shape, expr.args))
    if expr.op in ("add", "mul", "min", "max"):
        parts.sort()
    return f"{expr.op} {expr.name}({','.join(parts)})"


def letter_lists(statement: Statement) -> list[tuple[str, ...]]:
    """Letters of one kind, which may stand for each other."""
    triangle = statement.triangle
    lists = [triangle.sides, triangle.angles] if triangle else []
    for integer in (False, True):
        lists.append(tuple(v.name for v in statement.variables if v.integer == integer))
    return [letters for letters in lists if letters]


def turns(statement: Statement) -> list[Renaming]:
    """Each rotation but the identity. With a, b, c and x, y, z, both lists go round in step."""
    lists = [letters for letters in letter_lists(statement) if len(letters) > 1]
    if lists and len(lists[0]) == 6:
        lists[:1] = lists[0][:3], lists[0][3:]
    size = len(lists[0]) if lists else 0
    moving = [letters for letters in lists if len(letters) == size]
    return [
        {old: var(row[(k + step) % size]) for row in moving for k, old in enumerate(row)}
        for step in range(1, size)
    ]


def orbits(node: Expr, statement: Statement) -> Iterator[tuple[int, list[tuple[str, Renaming]]]]:
    """The position of each term or factor with letters, and the shapes that it turns into."""
    renamings = turns(statement)
    for position, arg in enumerate(node.args):
        if renamings and free_variables(arg):
            yield position, [(shape(substitute(arg, turn)), turn) for turn in renamings]


def completed(node: Expr, statement: Statement) -> Iterator[Expr]:
    """A sum or product whose cycle lacks one term, with that term in place of a stranger."""
    shapes = list(map(shape, node.args))
    for position, images in orbits(node, statement):
        missing = [turn for image, turn in images if image not in shapes]
        if len(missing) != 1:
            continue
        cycle = {shapes[position], *(image for image, _ in images)}
        term = substitute(node.args[position], missing[0])
        for k, own in reversed(list(enumerate(shapes))):
            if own not in cycle or shapes.count(own) > 1:
                yield node.with_args((*node.args[:k], term, *node.args[k + 1 :]))
        if len(cycle) > 2:
            yield node.with_args((*node.args, term))
