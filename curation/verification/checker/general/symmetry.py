"""Hypotheses and goals that do not care for the order of a sequence's entries."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from curation.statement.expr import (
    BINDERS,
    ONE,
    Expr,
    compare,
    free_variables,
    number,
    rewrite,
    var,
    walk,
)
from curation.verification.checker.general.scope import Scope


def renamed(expr: Expr, old: str, new: str) -> Expr:
    return rewrite(
        expr, lambda n: Expr("entry", n.args, new) if (n.op, n.name) == ("entry", old) else n
    )


def sequences_in(expr: Expr) -> set[str]:
    return {node.name for node in walk(expr) if node.op == "entry"}


def ignores_order(expr: Expr, scope: Scope) -> bool:
    """Whether its value stays the same if all its sequences are permuted in the same way.

    So it is if each entry is an x_i whose i runs once through the sequence, and does no more.
    """

    def ignores(node: Expr, indices: frozenset[str]) -> bool:
        if node.op == "entry":
            return node.args[0].op == "var" and node.args[0].name in indices
        if node.op == "var":
            return node.name not in indices
        if node.op not in BINDERS:
            return all(ignores(arg, indices) for arg in node.args)
        full = all(
            node.args[:2] == (number(s.first), s.last)
            for s in map(scope.sequence, sequences_in(expr))
        )
        runs = full and bool(scope.cyclic_offsets(node))
        inner = indices | {node.name} if runs else indices - {node.name}
        return all(ignores(end, indices) for end in node.args[:2]) and ignores(node.args[2], inner)

    return ignores(expr, frozenset())


def permutations_in(hypotheses: Iterable[Expr], scope: Scope) -> Iterator[tuple[str, str]]:
    """Each (b, a) with Σ b_j^i = Σ a_j^i for i = 1, ..., n. By Newton, b permutes a."""
    for h in hypotheses:
        if h.op != "all" or h.args[2].op != "=" or h.args[0] != ONE:
            continue
        sides = h.args[2].args
        names = [name for side in sides for name in sequences_in(side)]
        if len(names) != 2 or h.name in free_variables(h.args[1]):
            continue
        power_sums = [
            Expr(
                "sum",
                (ONE, h.args[1], Expr("entry", (var(side.name),), name) ** var(h.name)),
                side.name,
            )
            for side, name in zip(sides, names, strict=True)
        ]
        alike = all((s.first, s.last) == (1, h.args[1]) for s in map(scope.sequence, names))
        if alike and list(sides) == power_sums and all(side.name != h.name for side in sides):
            yield names[0], names[1]


def carried_over(hypotheses: Iterable[Expr], scope: Scope) -> list[Expr]:
    """What is said of all entries of a sequence, said of a permutation of it."""
    hypotheses = list(hypotheses)
    return [
        renamed(h, a, b)
        for b, a in permutations_in(hypotheses, scope)
        for h in hypotheses
        if h.op == "all" and sequences_in(h) == {a} and ignores_order(h, scope)
    ]


def says_distinct(hypothesis: Expr, name: str, scope: Scope) -> bool:
    """Whether it is x_i != x_j for all i < j."""
    if (
        hypothesis.op != "all"
        or (inner := hypothesis.args[2]).op != "all"
        or inner.name == hypothesis.name
    ):
        return False
    sequence, i, j = scope.sequence(name), var(hypothesis.name), var(inner.name)
    apart = compare(Expr("entry", (i,), name), "!=", Expr("entry", (j,), name))
    ends = hypothesis.args[0] == number(sequence.first) and hypothesis.args[1] in (
        sequence.last,
        sequence.last - 1,
    )
    hidden = {i.name, j.name} & free_variables(sequence.last)
    return ends and not hidden and inner.args == (i + 1, sequence.last, apart)
