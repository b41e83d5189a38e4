"""Find the one pattern that the terms around an ellipsis follow.

The term after the dots is generalised in every plausible way, by letting some of its indices
move. A pattern must reproduce the terms written around the dots. They are compared by value, so
that 1 fits 1/k^2 and x_1 fits k x_k. If no pattern fits, or two do, there is no reading.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, pairwise

from curation.reading.formulas.sampling import NoValue, Sampler
from curation.statement.expr import (
    ONE,
    Expr,
    Op,
    free_variables,
    number,
    product,
    rewrite,
    total,
    var,
    walk,
)
from curation.statement.indices import Affine, affine, combine, from_affine, shifted

DOTS = Expr("dots")
_Path = tuple[int, ...]
_MOST_PATTERNS = 300
_MOST_NEIGHBOURS = 12


@dataclass(frozen=True, slots=True)
class Progression:
    index: str
    first: Expr
    last: Expr
    body: Expr
    # How many of the written terms before and after the dots belong to it.
    before: int
    after: int
    wraps: bool

    def node(self, op: Op) -> Expr:
        style = "cyclic_dots" if self.wraps else "dots"
        return Expr(op, (self.first, self.last, self.body), self.index, style)


@dataclass(frozen=True, slots=True)
class _Slot:
    """A whole-number part of a term, which may or may not move with the index."""

    path: _Path
    form: Affine
    subscript: bool


def find_progression(
    before: Sequence[Expr], after: Sequence[Expr], index: str, sampler: Sampler
) -> Progression | None:
    if not before or not after:
        return None
    before, after = before[-_MOST_NEIGHBOURS:], after[:_MOST_NEIGHBOURS]
    last = after[0].args
    if after[0].op == "mul" and len(last) > 2 and last[0].op == "num" and _ends_at(last):
        after = [product([product(last[:2]), *last[2:]]), *after[1:]]
    fitter = _Fitter(before, after, index, sampler)
    fits = [
        fit
        for body, end, least in islice(_patterns(after[0], index), _MOST_PATTERNS)
        if (fit := fitter.fit(body, end)) and fit.before >= least
    ]
    counting = _counting_up(fitter)
    shown = max((fit.before for fit in fits), default=0)
    if not fits or (counting and counting.before > shown):
        found = counting or _stepping(fitter)
        return None if found is None or _has_misfit(found, before, after) else found
    if counting and counting.before == shown:
        return None  # 1 + 1/2 + ... + 1/2^n may have n + 1 terms or 2^n.
    most = max(fit.before + fit.after for fit in fits)
    fits = [fit for fit in fits if fit.before + fit.after == most]
    best = min(fits, key=lambda fit: (fit.wraps, fit.first != ONE, bool(fit.last.args)))
    if len({fitter.meaning(fit) for fit in fits if fit.wraps == best.wraps}) > 1:
        return None
    return None if _has_misfit(best, before, after) else best


def _ends_at(factors: tuple[Expr, ...]) -> bool:
    """Whether the first two are the subscript of a later one, as in 2n x_{2n}."""
    entries = (node for factor in factors[2:] for node in walk(factor) if node.op == "entry")
    return any(entry.args[0] == product(factors[:2]) for entry in entries)


def alternating(run: Progression, first: list[bool], last: list[bool]) -> Expr | None:
    """The run as a sum with (-1)^k, given which of its first and last terms are subtracted."""
    span, start = affine(run.last - run.first), affine(run.first)
    if span is None or start is None or any(times % 2 for name, times in span.items() if name):
        return None
    if any(a == b for signs in (first, last) for a, b in pairwise(signs)):
        return None
    if (first[0] + span.get("", 0)) % 2 != last[-1]:
        return None
    exponent = combine({run.index: 1, "": first[0]}, start, -1)
    exponent[""] = exponent.get("", 0) % 2
    sign = (-ONE) ** from_affine(combine(exponent, {}, 1))
    return Expr("sum", (run.first, run.last, sign * run.body), run.index)


def _counting_up(fitter: _Fitter) -> Progression | None:
    """The index itself runs up to a power, as in 1 + 1/2 + 1/3 + ... + 1/n^2."""
    term, index = fitter.after[0], var(fitter.index)
    ends = [node for node in walk(term) if _is_count(node)]
    for end in ends[:1] if len(fitter.before) > 1 else []:
        body = rewrite(term, lambda node: index if node == end else node)  # noqa: B023
        for start in fitter.starts:
            back = fitter.reach(body, start, -1, fitter.before[::-1], first=0)
            if back > 1:
                first = shifted(start, 1 - back)
                return Progression(fitter.index, first, end, body, back, 1, False)
    return None


def _is_count(node: Expr) -> bool:
    """A whole number that grows faster than its one letter: 2^n, n^2, 2^n - 1."""
    if node.op == "add":
        return _is_count(node.args[0]) and affine(total(node.args[1:])) in ({"": 1}, {"": -1})
    if node.op != "pow" or free_variables(node) not in ({"n"}, {"m"}, {"k"}):
        return False
    return any(arg.op == "num" for arg in node.args) and None not in map(affine, node.args)


def _stepping(fitter: _Fitter) -> Progression | None:
    """Parts that move in opposite directions, which the last term alone does not show.

    As in a^n + a^{n-1} b + ... + b^n and a_1 b_n + a_2 b_{n-1} + ... + a_n b_1.
    """
    if len(fitter.before) < 2:
        return None
    shown = (*fitter.before[-2:], fitter.after[0])
    one, two, end = parts = [_moving_parts(term) for term in shown]
    keys = list(dict.fromkeys(key for part in parts for key in part))
    steps = {key: combine(two.get(key, {}), one.get(key, {}), -1) for key in keys}
    if not all(parts) or any(step.keys() - {""} for step in steps.values()):
        return None
    rising = next((key for key in keys if steps[key] == {"": 1}), None)
    if rising is None or {"": -1} not in steps.values():
        return None
    offset = combine({fitter.index: 1}, two.get(rising, {}), -1)
    factors = []
    for key in keys:
        place = from_affine(combine(two.get(key, {}), offset, steps[key].get("", 0)))
        factors.append(Expr("entry", (place,), key[0].name) if key[1] else key[0] ** place)
    return fitter.between(product(factors), two.get(rising, {}), end.get(rising, {}))


def _moving_parts(term: Expr) -> dict[tuple[Expr, int], Affine]:
    """Of a product: each letter's exponent, and each entry's subscript under its position."""
    parts = {}
    for position, factor in enumerate(term.args if term.op == "mul" else (term,), 1):
        base, exponent = factor.args if factor.op == "pow" else (factor, ONE)
        form = affine(factor.args[0] if factor.op == "entry" else exponent)
        if form is None or not (factor.op == "entry" or base.op == "var"):
            return {}
        parts[var(base.name), position if factor.op == "entry" else 0] = form
    return parts


def _slots(expr: Expr, path: _Path = (), *, subscript: bool = False) -> Iterator[_Slot]:
    if (form := affine(expr)) is not None:
        yield _Slot(path, form, subscript)
        return
    for k, arg in enumerate(expr.args):
        yield from _slots(arg, (*path, k), subscript=expr.op == "entry")


def _patterns(term: Expr, index: str) -> Iterator[tuple[Expr, Affine, int]]:
    """Each body, the index at which it gives `term`, and how many terms must bear it out."""
    free = free_variables(term) | {""}
    slots = [slot for slot in _slots(term) if slot.form.keys() <= free]
    subscripts = [slot for slot in slots if slot.subscript]
    letters = sorted({name for slot in subscripts or slots for name in slot.form if name})
    for letter in letters:
        own = [slot for slot in slots if letter in slot.form]
        anchors = [s.form for s in own if s.subscript or s.form.keys() <= {letter, ""}]
        for anchor in _unique([*anchors, {letter: 1}]):
            steps = {s.path: s.form[letter] // anchor[letter] for s in own}
            movable = [s for s in own if s.form[letter] % anchor[letter] == 0]
            wrapping = [s for s in subscripts if s.form.keys() == {""}]
            for body in _bodies(term, index, anchor, movable, wrapping, steps):
                yield body, anchor, 1
    if letters and subscripts:
        return
    numbers = [slot for slot in slots if slot.form.keys() == {""}]
    sizes = sorted({s.form[""] for s in numbers if s.subscript or not subscripts}, reverse=True)
    for size in (size for size in sizes[:3] if size > 2):
        for step in (1,) if subscripts else (1, 2, 3):
            near = [s for s in numbers if abs(s.form[""] - size) <= 3 * step]
            small = [s for s in numbers if s.subscript and s.form[""] < size]
            end = {"": -(-size // step)}
            for body in _bodies(term, index, end, near, small, {s.path: step for s in near}):
                yield body, end, 1 if step == 1 else 2


def _unique(forms: list[Affine]) -> list[Affine]:
    return list({tuple(sorted(form.items())): form for form in forms}.values())


def _bodies(
    term: Expr,
    index: str,
    anchor: Affine,
    movable: list[_Slot],
    wrapping: list[_Slot],
    steps: dict[_Path, int],
) -> Iterator[Expr]:
    offset = combine({index: 1}, anchor, -1)
    # Equal subscripts move together.
    moves: dict[object, dict[_Path, Affine]] = {}
    for slot in movable:
        key = tuple(sorted(slot.form.items())) if slot.subscript else slot.path
        moves.setdefault(key, {})[slot.path] = combine(slot.form, offset, steps[slot.path])
    for slot in wrapping:
        moves.setdefault(slot.form[""], {})[slot.path] = {index: 1, "": slot.form[""]}
    for size in range(len(moves), 0, -1) if len(moves) < 8 else range(1, len(moves)):
        for chosen in combinations(moves.values(), size):
            yield _replaced(term, (), {path: f for move in chosen for path, f in move.items()})


def _replaced(expr: Expr, path: _Path, forms: dict[_Path, Affine]) -> Expr:
    if path in forms:
        return from_affine(forms[path])
    if not expr.args:
        return expr
    return expr.with_args(_replaced(arg, (*path, k), forms) for k, arg in enumerate(expr.args))


class _Fitter:
    def __init__(
        self, before: Sequence[Expr], after: Sequence[Expr], index: str, sampler: Sampler
    ) -> None:
        self.before, self.after, self.index, self.sampler = before, after, index, sampler
        self.written: dict[tuple[int, bool], object] = {}
        reached = [
            slot.form
            for term in after[:3]
            for slot in _slots(term)
            if slot.subscript and slot.form.keys() <= free_variables(term) | {""}
        ]
        self.period = max(map(from_affine, reached), key=sampler.size, default=None)
        forms = [slot.form for slot in _slots(before[-1])]
        forms = [form for form in forms if form.keys() <= free_variables(before[-1]) | {""}]
        near = [combine(form, {"": 1}, step) for form in forms[:8] for step in (0, -1, 1)]
        self.starts = [from_affine(f) for f in _unique([{"": k} for k in (1, 2, 3, 4)] + near)]
        self.starts.insert(4, number(0))

    def _value(self, expr: Expr, place: Expr | None, wraps: bool) -> object:
        try:
            bound = {} if place is None else {self.index: place}
            return self.sampler.value(expr, bound, self.period if wraps else None)
        except NoValue:
            return object()

    def _gives(self, body: Expr, place: Expr, term: Expr, wraps: bool) -> bool:
        if (key := (id(term), wraps)) not in self.written:
            self.written[key] = self._value(term, None, wraps)
        return self._value(body, place, wraps) == self.written[key]

    def fit(self, body: Expr, end: Affine) -> Progression | None:
        last = from_affine(end)
        fits = []
        # Only subscripts that are some places apart can run past an end.
        spread = len({node.args[0] for node in walk(body) if node.op == "entry"}) > 1
        for wraps in (False, True) if spread and self.period is not None else (False,):
            if not self._gives(body, last, self.after[0], wraps):
                continue
            for start in self.starts:
                inside = 0 <= self.sampler.size(start) < self.sampler.size(last)
                if inside and self._gives(body, start, self.before[-1], wraps):
                    fits.append(self._extended(body, start, last, wraps))
                    break
        return max(fits, key=lambda fit: fit.before + fit.after, default=None)

    def between(self, body: Expr, start: Affine, end: Affine) -> Progression | None:
        """The run whose terms next to the dots have these indices, if the written terms agree."""
        low, high = from_affine(start), from_affine(end)
        ends = ((low, self.before[-1]), (high, self.after[0]))
        if self.sampler.size(low) >= self.sampler.size(high):
            return None
        if not all(self._gives(body, place, term, False) for place, term in ends):
            return None
        found = self._extended(body, low, high, False)
        return found if found.before > 1 else None

    def reach(
        self,
        body: Expr,
        place: Expr,
        step: int,
        terms: Sequence[Expr],
        *,
        first: int = 1,
        wraps: bool = False,
    ) -> int:
        """How many of the terms the body gives in a row. Those before `first` are known to fit."""
        for k in range(first, len(terms)):
            at = shifted(place, k * step)
            # The 1 before x_1 + x_2^2 + ... is not x_0^0, since there may be no x_0.
            if _has_entry(body) and not _has_entry(terms[k]):
                return k
            if self.sampler.size(at) < 0 or not self._gives(body, at, terms[k], wraps):
                return k
        return len(terms)

    def _extended(self, body: Expr, start: Expr, end: Expr, wraps: bool) -> Progression:
        back = self.reach(body, start, -1, self.before[::-1], wraps=wraps)
        on = self.reach(body, end, 1, self.after, wraps=wraps)
        first, last = shifted(start, 1 - back), shifted(end, on - 1)
        return Progression(self.index, first, last, body, back, on, wraps)

    def meaning(self, fit: Progression) -> object:
        """Equal for two spellings of one list of terms."""
        second = self._value(fit.body, shifted(fit.first, fit.before), fit.wraps)
        return self.sampler.size(fit.last - fit.first), second


def _has_entry(term: Expr) -> bool:
    return any(node.op == "entry" for node in walk(term))


def _skeleton(term: Expr) -> Expr:
    def blur(node: Expr) -> Expr:
        if node.op == "entry":
            return Expr("entry", name=node.name)
        if node.op == "neg" or (node.op == "mul" and node.args[0] == ONE and len(node.args) == 2):
            return node.args[-1]
        return ONE if node.op == "num" else node

    return rewrite(term, blur)


def _has_misfit(fit: Progression, before: Sequence[Expr], after: Sequence[Expr]) -> bool:
    """A neighbour that looks like one of the terms but does not fit is a slip, or another rule."""
    inside = [*before[len(before) - fit.before :], *after[: fit.after]]
    outside = [*before[: len(before) - fit.before][-1:], *after[fit.after :][:1]]
    shapes = set(map(_skeleton, inside))
    if any(_skeleton(term) in shapes for term in outside):
        return True
    # One number alone does not show the step: 1 + 1/4 + ... + 1/n.
    numeric = not _has_entry(fit.body)
    leading = before[: len(before) - fit.before][-1:]
    return numeric and fit.before == 1 and any(not free_variables(term) for term in leading)


def fresh_index(serial: int) -> Expr:
    """An index that no author's letter can capture. It gets a real name at the end."""
    return var(f"#{serial}")
