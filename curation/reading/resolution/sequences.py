"""Letters with subscripts: which are sequences, how long they are, and over what an index runs."""

from __future__ import annotations

from dataclasses import replace
from itertools import count

from curation.reading import limits
from curation.reading.errors import RESTATE, Span, Unreadable
from curation.reading.formulas.operators import FIRST, LAST, Range
from curation.reading.prose.account import Use
from curation.reading.prose.facts import Fact, stem
from curation.reading.resolution.draft import Draft
from curation.statement.expr import (
    BINDERS,
    MIRRORED,
    PERMUTED,
    RANGED,
    Expr,
    Op,
    free_variables,
    number,
    operator,
    rewrite,
    substitute,
    var,
    walk,
)
from curation.statement.indices import affine, combine, from_affine, shifted
from curation.statement.latex import runs_over_pairs
from curation.statement.model import Sequence

_RANGES = BINDERS | {"each"}
_SIDE_LABELS = frozenset({"a", "b", "c", "A", "B", "C", "alpha", "beta", "gamma"})
_GIVE_RANGE = "Declare the sequence, as in a_1, ..., a_n, and give each index its range."
_Extent = tuple[Expr, Expr]


def entries(expr: Expr) -> list[Expr]:
    return [node for node in walk(expr) if node.op == "entry"]


def _letters(expr: Expr) -> set[str]:
    """Bound indices, whose names start with #, are left out."""
    return {node.name for node in walk(expr) if node.op == "var" and node.name[0] != "#"}


def _subscript_letters(formulas: list[Expr]) -> set[str]:
    return {name for formula in formulas for entry in entries(formula) for name in _letters(entry)}


def resolve_sequences(draft: Draft) -> None:
    ends = {
        n
        for node in draft.nodes()
        if node.op in _RANGES
        for e in node.args[:2]
        for n in _letters(e)
    }
    draft.counters |= ends
    if not any(node.op in ("entry", "first") for node in draft.nodes()):
        return
    _plain_names(draft)
    _range_bare_sums(draft, ends)
    claimed = draft.claimed_letters()
    indices = {i for f in draft.facts for i in _subscript_letters(f.conditions + f.subjects)}
    _quantify(draft, indices - ends - claimed)
    _find_extents(draft)
    draft.rewrite(lambda node: _with_ends(draft, node))
    _take_wrap_equations(draft)
    sizes = {name for sequence in draft.sequences.values() for name in _letters(sequence.last)}
    draft.counters |= sizes
    for name in sorted(_subscript_letters(list(draft.formulas())) - sizes):
        problem = "is a subscript that runs over no range"
        raise draft.refuse("unsupported", draft.span_of_letter(name), problem, _GIVE_RANGE)


def _plain_names(draft: Draft) -> None:
    """x_1, x_2, x_3 and h_a are only names, unless some subscript of that letter moves."""
    labels = _SIDE_LABELS if any(fact.triangle for fact in draft.facts) else frozenset()

    def is_label(index: Expr) -> bool:
        return (
            index.name.isdigit()
            if index.op == "num"
            else index.op == "var" and index.name in labels
        )

    moving = {
        node.name for node in draft.nodes() if node.op == "entry" and not is_label(node.args[0])
    }

    def named(node: Expr) -> Expr:
        if node.op == "entry" and node.name not in moving:
            return var(f"{node.name}_{node.args[0].name}")
        return node

    draft.rewrite(named)
    for node in draft.nodes():
        if node.op == "entry" and affine(node.args[0]) is None:
            problem = "has a subscript that is not a whole-number index"
            raise draft.refuse("unsupported", draft.span_of(node.__eq__), problem, RESTATE)
    draft.rewrite(lambda n: n.with_args([shifted(n.args[0], 0)]) if n.op == "entry" else n)


def _range_bare_sums(draft: Draft, sizes: set[str]) -> None:
    """A sum with no range runs over its one free subscript, or else around the sequence."""
    serial = count()

    def ranged(node: Expr) -> Expr:
        if node.op not in PERMUTED or not (found := entries(node)):
            return node
        index, body, op = var(f"#b{next(serial)}"), node.args[0], operator(node.op[4:])
        free = _subscript_letters([body]) - sizes
        if node.op.startswith("cyc") and len(free) == 1:
            draft.assume("A sum or product with no range runs over the whole sequence.")
            return Expr(op, (FIRST, LAST, substitute(body, {free.pop(): index})), index.name)
        if node.op.startswith("cyc") and all(entry.args[0].op == "num" for entry in found):
            draft.assume("A cyclic sum or product runs once around the sequence.")
            draft.remarks.wraps = True
            moved = rewrite(
                body,
                lambda n: (
                    n.with_args([shifted(index, int(n.args[0].name) - 1)]) if n.op == "entry" else n
                ),
            )
            return Expr(op, (FIRST, LAST, moved), index.name)
        problem = "has a sum over a sequence that does not show which subscripts move"
        raise draft.refuse("unsupported", draft.span_of(node.__eq__), problem, _GIVE_RANGE)

    draft.rewrite(ranged)


def _quantify(draft: Draft, indices: set[str]) -> None:
    """Turn "a_i > 0 for 1 <= i <= n" into a condition on every entry."""
    facts = draft.facts
    clusters: dict[int, list[Expr]] = {}
    uses: list[int] = []
    ranges = set()
    for k, fact in enumerate(facts):
        parts = fact.conditions + fact.subjects
        if _subscript_letters(parts) & indices:
            uses.append(k)
        elif any(_letters(part) & indices for part in parts):
            if any(map(entries, parts)):
                raise _odd_range(draft, fact.span)
            start = max(clusters) if k - 1 in ranges else k
            clusters.setdefault(start, []).extend(fact.conditions)
            ranges.add(k)
    ranges_come_first = bool(clusters and uses) and min(clusters) < uses[0]
    applied = {k for k in ranges if not facts[k].conditions}
    for k in uses:
        fact = facts[k]
        own = sorted(_subscript_letters(fact.conditions + fact.subjects) & indices)
        fitting = [c for c, found in clusters.items() if any(_letters(f) & set(own) for f in found)]
        earlier, later = [c for c in fitting if c < k], [c for c in fitting if c > k]
        bare_follows = not clusters.get(k + 1, True)
        chosen = earlier[-1:] if (ranges_come_first and earlier) or not later else later[:1]
        conditions = clusters[chosen[0]] if chosen and not bare_follows else []
        _quantify_fact(draft, fact, own, conditions, indices)
        applied |= {r for r in ranges if set(facts[r].conditions) <= set(conditions)}
    draft.spent += [Use(facts[k].span, "hypothesis") for k in sorted(ranges & applied)]
    draft.given = [placed for k, placed in enumerate(draft.given) if k not in ranges]


def _odd_range(draft: Draft, span: Span) -> Unreadable:
    return draft.refuse(
        "unsupported", span, "has an index whose range is not understood", _GIVE_RANGE
    )


def _quantify_fact(
    draft: Draft, fact: Fact, own: list[str], conditions: list[Expr], indices: set[str]
) -> None:
    if not conditions:
        draft.assume(f"{draft.cursor.quote(fact.span)} holds for every index.")
    found = _index_ranges(own, conditions, indices)
    if found is None:
        raise _odd_range(draft, fact.span)
    ranges, both_orders = found
    if both_orders:
        swap = {own[0]: var(own[1]), own[1]: var(own[0])}
        fact.conditions = fact.conditions + [
            substitute(c, swap)
            for c in fact.conditions
            if c.op != "!=" or c.args != substitute(c, swap).args[::-1]
        ]

    def bound(op: Op, body: Expr) -> Expr:
        for name, first, last in reversed(ranges):
            if name in free_variables(body) or (len(ranges) > 1 and _letters(body) & set(own)):
                inner = substitute(body, {name: var(f"#{name}")})
                body = Expr(op, (first, last, inner), f"#{name}")
        return body

    fact.conditions = [bound("all", condition) for condition in fact.conditions]
    fact.subjects = [bound("each", s) for s in fact.subjects if len(ranges) == 1 or not fact.simple]


def _index_ranges(
    own: list[str], conditions: list[Expr], indices: set[str]
) -> tuple[list[Range], bool] | None:
    """The ranges, outermost first, and whether a pair of indices comes in both orders."""
    lows: dict[str, Expr] = {}
    highs: dict[str, Expr] = {}
    order = ""
    for condition in conditions:
        if condition.op not in MIRRORED or condition.op == "=":
            return None
        low, high = condition.args
        op: Op = condition.op
        if op in (">", ">="):
            low, high, op = high, low, MIRRORED[op]
        moving = [bool(_letters(side) & indices) for side in (low, high)]
        if all(moving):
            if order or sorted((low.name, high.name)) != own:
                return None
            order, own = op, [low.name, high.name]
        elif any(moving):
            index, end, table, step = (low, high, highs, -1) if moving[0] else (high, low, lows, 1)
            end = shifted(end, step * (op == "<"))
            if index.op != "var" or op == "!=" or table.setdefault(index.name, end) != end:
                return None
    if not order:
        return [(name, lows.get(name, FIRST), highs.get(name, LAST)) for name in own], False
    (outer, inner), gap = own, int(order != "<=")
    first, last = lows.get(outer, FIRST), highs.get(inner, LAST)
    if lows.get(inner, first) != first or highs.get(outer, last) != last:
        return None
    outer_range = (outer, first, shifted(last, -1) if gap else last)
    return [outer_range, (inner, shifted(var(f"#{outer}"), gap), last)], order == "!="


def _is_stated(*ends: Expr) -> bool:
    """Whether the ends are in the author's own letters."""
    parts = (part for end in ends for part in walk(end))
    return not any(part in (FIRST, LAST) or part.name[:1] == "#" for part in parts)


def _reach(node: Expr) -> list[tuple[str, _Extent]]:
    """The subscripts that a range's own index takes each sequence through."""
    first, last, body = node.args
    if not _is_stated(first, last):
        return []
    found = []
    for entry in entries(body):
        form = affine(entry.args[0]) or {}
        if form.get(node.name, 0) > 0 and not any(n[:1] == "#" for n in form.keys() - {node.name}):
            low, high = (
                shifted(substitute(entry.args[0], {node.name: e}), 0) for e in (first, last)
            )
            found.append((entry.name, (low, high)))
    return found


def _find_extents(draft: Draft) -> None:
    declared: dict[str, list[_Extent]] = {}
    typed: dict[str, list[_Extent]] = {}
    used: dict[str, list[_Extent]] = {}
    for fact in draft.facts:
        for subject in fact.subjects if fact.simple else []:
            for name, extent in _reach(subject) if subject.op == "each" else []:
                declared.setdefault(name, []).append(extent)
                typed.setdefault(name, []).extend([extent] if fact.typed else [])
    for node in draft.nodes():
        for name, extent in _reach(node) if node.op in _RANGES else []:
            plain = Expr("entry", (var(node.name),), name) in entries(node)
            used.setdefault(name, []).append((node.args[0], node.args[1]) if plain else extent)
        if node.op in BINDERS and runs_over_pairs(node) and _is_stated(*node.args[:2]):
            for entry in entries(node):
                used.setdefault(entry.name, []).append((node.args[0], node.args[2].args[1]))
    for name in sorted({node.name for node in draft.nodes() if node.op == "entry"}):
        span = draft.span_of_letter(name)
        integer = any(f.integer and name in map(stem, f.subjects) for f in draft.facts)
        if name == draft.endless:
            draft.sequences[name] = replace(draft.sequences[name], integer=integer)
            continue
        extents = typed.get(name) or declared.get(name) or used.get(name)
        hull = extents and _hull(extents)
        if not hull:
            raise draft.refuse(
                "garbled", span, "is a sequence whose length is not clear", _GIVE_RANGE
            )
        first, last = hull
        first -= _has_own_condition(draft, Expr("entry", (number(first - 1),), name))
        if (affine(last) or {}).get("", 0) > limits.LONGEST_SEQUENCE:
            raise limits.too_large("length of a sequence", limits.LONGEST_SEQUENCE, span)
        if name not in declared:
            draft.assume(f"The sequence {name} has just the entries that the formulas run over.")
        draft.sequences[name] = Sequence(name, first, last, integer)
    _check_lists(draft)


def _has_own_condition(draft: Draft, entry: Expr) -> bool:
    """As the x_0 of "x_0 = 0 and x_1, ..., x_n > 0" has."""
    conditions = (c for fact in draft.facts for c in fact.conditions if c.op in MIRRORED)
    return any(c.args[0] == entry and not entries(c.args[1]) for c in conditions)


def _hull(extents: list[_Extent]) -> tuple[int, Expr] | None:
    lows, highs = ([affine(extent[k]) for extent in extents] for k in (0, 1))
    firsts = [low.get("", 0) for low in lows if low is not None and low.keys() <= {""}]
    lasts = [high for high in highs if high is not None]
    symbolic = [last for last in lasts if last.keys() - {""}] or lasts
    if not firsts or not lasts or any(combine(h, symbolic[0], -1).keys() - {""} for h in symbolic):
        return None
    return min(firsts), from_affine(max(symbolic, key=lambda last: last.get("", 0)))


def _check_lists(draft: Draft) -> None:
    """The list "x_1, x_2, x_n > 0" has lost its dots, and would leave the other entries free."""
    for fact in draft.facts:
        singles = [s for s in fact.subjects if s.op == "entry"] if fact.simple else []
        runs = {stem(subject) for subject in fact.subjects if subject.op == "each"}
        for name in sorted({single.name for single in singles} - runs):
            sequence = draft.sequences[name]
            listed = {single.args[0] for single in singles if single.name == name}
            places = range(sequence.first, sequence.first + len(listed))
            whole = sequence.last == number(places[-1]) and listed == set(map(number, places))
            ordering = any(all(arg.op == "entry" for arg in c.args) for c in fact.conditions)
            if (
                not whole
                and name != draft.endless
                and (fact.integer or (len(listed) > 1 and not ordering))
            ):
                problem = "lists only some entries of a sequence"
                raise draft.refuse("garbled", fact.span, problem, "Add the dots: x_1, ..., x_n.")


def _with_ends(draft: Draft, node: Expr) -> Expr:
    """Fill in the ends that the text left to the sequence."""
    if node.op not in _RANGES:
        return node
    first, last, body = node.args
    if not {FIRST, LAST} & {*walk(first), *walk(last)}:
        return node
    found = [draft.sequences[entry.name] for entry in entries(body)]
    extents = {(sequence.first, sequence.last) for sequence in found}
    if len(extents) != 1:
        raise _odd_range(draft, draft.span_of(lambda other: other.name == node.name))
    ends = {FIRST: number(found[0].first), LAST: found[0].last}
    first, last = (shifted(rewrite(end, lambda n: ends.get(n, n)), 0) for end in (first, last))
    steps = {(affine(entry.args[0]) or {}).get("", 0) for entry in entries(body)}
    if node.op == "all" and steps - {0} and not draft.remarks.wraps:
        if found[0].name != draft.endless and _may_go_around(draft):
            raise _odd_range(draft, draft.span_of(lambda other: other.name == node.name))
        # It holds wherever all its entries are in the sequence.
        first = shifted(first, -min(steps)) if node.args[0] == FIRST else first
        last = shifted(last, -max(steps)) if node.args[1] == LAST else last
    return node.with_args((first, last, body))


def _may_go_around(draft: Draft) -> bool:
    """Whether anything else in the text pairs an entry with another, as a cycle would."""
    formulas = [c for fact in draft.facts + draft.claims for c in fact.conditions]
    ranged = (node for formula in formulas for node in walk(formula) if node.op in RANGED)
    wrapping = (c for c in formulas if c.op == "=" and {a.op for a in c.args} == {"entry"})
    return any(wrapping) or any(len({e.args[0] for e in entries(n)}) > 1 for n in ranged)


def _take_wrap_equations(draft: Draft) -> None:
    """The equation "a_{n+1} = a_1" says that indices wrap around."""

    def says_wrap(condition: Expr) -> bool:
        if condition.op != "=" or {arg.op for arg in condition.args} != {"entry"}:
            return False
        left, right = condition.args
        sequence = draft.sequences[left.name]
        length = affine(sequence.last - (sequence.first - 1))
        gaps = [affine(a.args[0] - b.args[0]) for a, b in ((left, right), (right, left))]
        return left.name == right.name and length in gaps

    for fact in draft.facts:
        if wrapping := list(filter(says_wrap, fact.conditions)):
            draft.remarks.wraps = True
            draft.spent.append(Use(fact.span, "definition"))
            fact.conditions = [c for c in fact.conditions if c not in wrapping]
            fact.subjects = []
