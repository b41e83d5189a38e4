"""Which letters move under a cyclic or symmetric sum."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import pairwise

from curation.reading import limits
from curation.reading.errors import Unreadable
from curation.reading.formulas.sampling import NoValue, Sampler
from curation.reading.prose.geometry import TRIPLES, name_of
from curation.reading.resolution.draft import Draft
from curation.statement.expr import (
    PERMUTED,
    Expr,
    free_variables,
    moves,
    operator,
    substitute,
    var,
    walk,
    without_cycles,
)
from curation.statement.model import Triangle

_ALPHABETS = (
    [*"abcdefghijklmnopqrstuvwxyz"],
    [*"ABCDEFGHIJKLMNOPQRSTUVWXYZ"],
    ["alpha", "beta", "gamma", "delta"],
)
_USUAL = (("a", "b", "c"), ("x", "y", "z"))
_Letters = tuple[str, ...]


def resolve_cycles(draft: Draft, variables: list[str]) -> list[str]:
    """Fill in the moving letters. Returns those that only the sums bring in, as c in Σ ab."""
    sums = [node for node in draft.nodes() if node.op in PERMUTED]
    if not sums:
        return []
    used = frozenset().union(*map(free_variables, sums))
    stated = [tuple(map(name_of, letters)) for letters in draft.remarks.moving]
    lists = list(dict.fromkeys(stated)) or _by_convention(draft, variables, used)
    moving = [name for letters in lists for name in letters]
    if len({len(letters) for letters in lists}) != 1 or len(set(moving)) != len(moving):
        raise _unclear(draft)
    if len(lists[0]) < 2 or not all(free_variables(node) & set(moving) for node in sums):
        raise _unclear(draft)
    _check_scope(draft, lists)
    order = draft.remarks.bare_sums or "cyc"
    symmetric = order == "sym" or any(node.op.startswith("sym") for node in sums)
    if symmetric and len(lists[0]) > limits.MOST_SYMMETRIC_LETTERS:
        span = draft.span_of(lambda node: node.op in PERMUTED)
        raise limits.too_large("length of a symmetric sum", limits.MOST_SYMMETRIC_LETTERS, span)
    if not stated:
        over = " and in step over ".join(", ".join(letters) for letters in lists)
        if any(node.style == "bare" for node in sums) and not draft.remarks.bare_sums:
            draft.assume("A sum or product with no range is cyclic.")
        kind = (
            "Symmetric sums run over all permutations of" if symmetric else "Cyclic sums run over"
        )
        draft.assume(f"{kind} {over}.")

    def filled(node: Expr) -> Expr:
        if node.op not in PERMUTED:
            return node
        op = operator(order + node.op[3:]) if node.style == "bare" else node.op
        size = str(len(lists[0])) if len(lists) > 1 else ""
        return Expr(op, (node.args[0], *map(var, moving)), size)

    draft.rewrite(filled)
    _check_abbreviations(draft, moving)
    arguments, draft.arguments = draft.arguments, {}
    draft.edit(lambda formula: substitute(formula, arguments))
    known = {*variables, *(definition.name for definition in draft.definitions)}
    return [] if draft.triangle else [name for name in moving if name not in known]


def _check_abbreviations(draft: Draft, moving: list[str]) -> None:
    """Under Σ, t = a/b may keep its value or turn with a and b. For a + b + c both are one."""
    values: dict[str, Expr] = {}
    for definition in draft.definitions:
        values[definition.name] = substitute(definition.value, values)
    for cycle in (node for node in draft.nodes() if node.op in PERMUTED):
        inside = sorted(free_variables(cycle) & values.keys() - set(moving))
        for name, value in [*((name, values[name]) for name in inside), *draft.under_cycles]:
            if not _keeps_its_value(substitute(value, values), cycle):
                problem = "may keep its value under the sum, or change as the letters move"
                advice = "Write its formula under the sum, or write the sum out."
                raise draft.refuse("ambiguous", draft.span_of_letter(name), problem, advice)


def _keeps_its_value(value: Expr, cycle: Expr) -> bool:
    sampler, plain = Sampler(), without_cycles(value)
    try:
        return len({sampler.value(substitute(plain, m), {}, None) for m in moves(cycle)}) == 1
    except NoValue:
        return False


def trails_a_sum(lists: Iterable[_Letters]) -> Callable[[Expr], bool]:
    """In Σ a^2 - ab, the last term lacks a letter, so it may be meant to stand under the sign."""
    sets = [set(letters) for letters in lists]

    def trails(node: Expr) -> bool:
        if node.op != "add":
            return False
        summed = [any(part.op in PERMUTED for part in walk(term)) for term in node.args]
        plain = [term for term, inside in zip(node.args, summed, strict=True) if not inside]
        letters = frozenset().union(*map(free_variables, plain))
        lopsided = any(letters & moving and moving - letters for moving in sets)
        return lopsided and any(
            inside and not next_inside and free_variables(term)
            for (inside, next_inside), term in zip(pairwise(summed), node.args[1:], strict=True)
        )

    return trails


def _check_scope(draft: Draft, lists: list[_Letters]) -> None:
    trails = trails_a_sum(lists)
    if any(map(trails, draft.nodes())):
        if draft.remarks.moving:  # Our own wording, which brackets every summand that is a sum.
            draft.assume("A sum sign covers only the term that follows it.")
            return
        problem = "does not show where the sum ends"
        advice = "Bracket all that is summed, or put the other terms first."
        raise draft.refuse("ambiguous", draft.span_of(trails), problem, advice)


def _unclear(draft: Draft) -> Unreadable:
    span = draft.span_of(lambda node: node.op in PERMUTED)
    advice = 'Add "where the sum is cyclic over a, b, c", or write the sum out.'
    return draft.refuse("ambiguous", span, "does not show which letters the sum runs over", advice)


def _by_convention(draft: Draft, variables: list[str], used: frozenset[str]) -> list[_Letters]:
    lists = _triangle_lists(draft.triangle) if draft.triangle else []
    defined = [definition.name for definition in draft.definitions]
    lists += [run for run in runs_of(variables) if len(run) > 1]
    # With x = b + c, y = c + a and z = a + b, the sum of a/x moves both lists.
    lists += [run for run in runs_of(defined) if len(run) > 2 and _turn_together(draft, run, lists)]
    declared = draft.declared() | set(defined)
    for usual in _USUAL:
        # Σ ab names only two of its three letters.
        undeclared = used & set(usual) and not declared & set(usual) and not draft.triangle
        if undeclared and not any(set(usual) < set(run) for run in lists):
            lists = [run for run in lists if not set(run) & set(usual)] + [usual]
    touched = [_without_parameters(draft, letters) for letters in lists if used & set(letters)]
    if not touched:
        # Letters that are not neighbours in the alphabet, declared together.
        together = [[s.name for s in f.subjects] for f in draft.facts if f.simple]
        touched = [tuple(names) for names in together if used & set(variables) <= set(names)][:1]
    for fact in draft.facts:
        names = {subject.name for subject in fact.subjects} if fact.simple else set()
        moving = {name for letters in touched for name in letters}
        # With "a, b, d > 0", d may well be the third letter.
        if len(names) == 3 and len(names & moving) == 2:
            raise _unclear(draft)
    return touched


def _without_parameters(draft: Draft, letters: _Letters) -> _Letters:
    """In "x, y, z > 0 and t > 0", t is no fourth letter. A d after a, b, c may be one."""
    groups = [{subject.name for subject in f.subjects} for f in draft.facts if f.simple]
    apart = not any(set(letters) <= group for group in groups)
    apart &= any(len(group & set(letters)) > 2 for group in groups)
    exponents = (node.args[1] for node in draft.nodes() if node.op == "pow")
    constant = any(f.fixed and f.subjects == [var(letters[-1])] for f in draft.facts)
    if (letters == tuple("xyzt") and (apart or var("t") in exponents)) or (
        constant and letters[3:]
    ):
        return letters[:-1]
    equations = (c for fact in draft.facts for c in fact.conditions if c.op == "=")
    summed = {n for s in draft.nodes() if s.op in PERMUTED for n in free_variables(s)}
    apart |= letters[-1] not in summed and any(var(letters[-1]) in c.args for c in equations)
    # A condition on a, b, c alone sets d apart as well.
    apart |= any(free_variables(c) == set(letters[:-1]) for f in draft.facts for c in f.conditions)
    if apart and not draft.triangle and len(letters) == 4:
        raise _unclear(draft)
    return letters


def _turn_together(draft: Draft, names: _Letters, lists: list[_Letters]) -> bool:
    """Whether each abbreviation becomes the next when the variables move on by one."""
    values = {definition.name: definition.value for definition in draft.definitions}
    if any(node.op in PERMUTED for name in names for node in walk(values[name])):
        return False
    turn = {old: var(new) for run in lists for old, new in pairwise([*run, run[0]])}
    sampler = Sampler()
    try:
        return all(
            sampler.value(substitute(values[old], turn), {}, None)
            == sampler.value(values[new], {}, None)
            for old, new in pairwise([*names, names[0]])
        )
    except NoValue:
        return False


def _triangle_lists(triangle: Triangle) -> list[_Letters]:
    measures = [tuple(m.name for m in triangle.measures if m.role == role) for role in TRIPLES]
    return [letters for letters in (triangle.sides, triangle.angles, *measures) if letters]


def runs_of(names: list[str]) -> list[_Letters]:
    """Neighbours in an alphabet, or x_1, x_2, x_3."""
    runs: list[list[str]] = []
    for alphabet in _ALPHABETS:
        runs.append([])
        for letter in alphabet:
            if letter in names:
                runs[-1].append(letter)
            else:
                runs.append([])
    for run in runs:
        if run == [*"wxyz"] and names.index("w") > names.index("z"):
            run[:] = "xyzw"
        elif run == [*"xyz"] and names[names.index("z") + 1 :][:1] == ["t"]:
            run.append("t")
    for letter in sorted({name.partition("_")[0] for name in names if "_" in name}):
        indexed = [name for name in names if name.startswith(f"{letter}_")]
        runs.append(sorted(indexed, key=lambda name: (len(name), name)))
    return [tuple(run) for run in runs if run]
