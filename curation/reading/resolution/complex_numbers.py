"""Complex numbers, each as its real and imaginary parts. The statement is then about reals."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from curation.reading import limits
from curation.reading.errors import RESTATE, Span, Unreadable
from curation.reading.prose.facts import Fact, stem
from curation.reading.resolution.draft import Draft
from curation.statement.expr import (
    ONE,
    PERMUTED,
    RELATIONS,
    ZERO,
    Expr,
    call,
    product,
    rational_value,
    rewrite,
    sqrt,
    substitute,
    total,
    var,
    walk,
    written_out,
)

_Parts = tuple[Expr, Expr]
_PAIRS = ("xy", "uv", "pq", "st", "ab", "cd", "gh", "XY", "UV", "PQ")
_OPERATORS = ("conjugate", "re", "im")
_HIGHEST_POWER = 8


def split_complex_numbers(draft: Draft) -> bool:
    """Whether there were any."""
    names = list(dict.fromkeys(stem(s) for f in draft.facts if f.complex for s in f.subjects))
    declared = draft.declared() | draft.counters | {d.name for d in draft.definitions}
    has_unit = "i" in draft.letters() - declared
    if has_unit and not names and not draft.letters() <= {"i", draft.constant, *declared}:
        problem = "may be the imaginary unit, or a real number"
        raise draft.refuse("ambiguous", draft.span_of_letter("i"), problem, "Declare each letter.")
    if not (names or has_unit):
        for node in (node for node in draft.nodes() if node.op in _OPERATORS):
            problem = "has a bar, Re or Im, but no number is said to be complex"
            raise draft.refuse("unsupported", draft.span_of(node.__eq__), problem, RESTATE)
        return False
    values: dict[str, Expr] = {}
    for definition in draft.definitions:
        values[definition.name] = substitute(definition.value, values)
    draft.definitions = []
    draft.rewrite(lambda node: written_out(node) if node.op in PERMUTED else node)
    draft.edit(lambda formula: substitute(formula, values))
    splitter = _Splitter(draft, _letters_for(draft, names))
    for fact in draft.facts + draft.claims:
        splitter.split(fact, claimed=any(fact is claim for claim in draft.claims))
    if has_unit:
        draft.assume("i is the imaginary unit.")
    for name, pair in splitter.letters.items():
        if sequence := draft.sequences.pop(name, None):
            draft.sequences |= {part: replace(sequence, name=part) for part in pair}
        mark = "_k" if sequence else ""
        draft.assume(f"{name}{mark} is written as {pair[0]}{mark} + i {pair[1]}{mark}.")
    return True


def _letters_for(draft: Draft, names: list[str]) -> dict[str, tuple[str, str]]:
    """z_1 and z_2 share their two letters, and keep their subscripts."""
    used = {name.partition("_")[0] for name in (*draft.letters(), *draft.sequences)}
    stems = list(dict.fromkeys(name.partition("_")[0] for name in names))
    free = [pair for pair in _PAIRS if used.isdisjoint(pair)]
    if len(stems) > len(free):
        raise limits.too_large("number of complex variables", len(free), draft.facts[0].span)
    letters = {}
    for name in names:
        letter, mark, subscript = name.partition("_")
        real, imaginary = (part + mark + subscript for part in free[stems.index(letter)])
        letters[name] = real, imaginary
    return letters


class _Splitter:
    def __init__(self, draft: Draft, letters: dict[str, tuple[str, str]]) -> None:
        self.draft, self.letters = draft, letters
        self.has_unit = "i" not in draft.declared()
        self.span: Span = (0, 0)

    def split(self, fact: Fact, *, claimed: bool) -> None:
        self.span = fact.span
        fact.conditions = [part for c in fact.conditions for part in self._conditions(c, claimed)]
        fact.subjects = [part for subject in fact.subjects for part in self._subjects(subject)]
        fact.real |= fact.complex

    def _subjects(self, subject: Expr) -> list[Expr]:
        if (pair := self.letters.get(stem(subject))) is None:
            return [subject] if not self._is_complex(subject) else []
        return [_renamed(subject, stem(subject), letter) for letter in pair]

    def _is_complex(self, expr: Expr) -> bool:
        return any(n.op in ("var", "entry") and n.name in self.letters for n in walk(expr))

    def _conditions(self, condition: Expr, claimed: bool) -> list[Expr]:
        op, args = condition.op, condition.args
        if op == "all":
            return [condition.with_args((*args[:2], c)) for c in self._conditions(args[2], claimed)]
        if op in ("and", "or"):
            options = [self._conditions(arg, claimed) for arg in args]
            return [condition.with_args(o[0] if len(o) == 1 else call("and", *o) for o in options)]
        parts = [self._parts(arg) for arg in args]
        if all(imaginary == ZERO for _, imaginary in parts):
            return [condition.with_args(real for real, _ in parts)]
        if claimed or op not in ("=", "!="):
            raise self._refuse("compares complex numbers" if op in RELATIONS else "is not real")
        (a, b), (c, d) = parts
        if op == "=":
            return [call("=", a, c), call("=", b, d)]
        return [call(">", _norm((_plus(a, _minus(c)), _plus(b, _minus(d)))), ZERO)]

    def _parts(self, expr: Expr) -> _Parts:
        parts = self._unchecked_parts(expr)
        for part in parts:
            limits.check_size(part, self.span)
        return parts

    def _unchecked_parts(self, expr: Expr) -> _Parts:
        op, args = expr.op, expr.args
        if op in ("var", "entry") and expr.name in self.letters:
            real, imaginary = (Expr(op, args, letter) for letter in self.letters[expr.name])
            return real, imaginary
        if expr == var("i") and self.has_unit:
            return ZERO, ONE
        if op == "abs":
            return self._modulus(args[0]), ZERO
        if op == "pow" and args[0].op == "abs" and rational_value(args[1]) in (2, 4, 6, 8):
            half = int(rational_value(args[1]) or 0) // 2
            norm = _norm(self._parts(args[0].args[0]))
            return norm if half == 1 else norm**half, ZERO
        parts = [self._parts(arg) for arg in args]
        if op in _OPERATORS:
            real, imaginary = parts[0]
            return {"conjugate": (real, _minus(imaginary)), "re": (real, ZERO)}.get(
                op, (imaginary, ZERO)
            )
        if all(imaginary == ZERO for _, imaginary in parts):
            return expr.with_args(real for real, _ in parts), ZERO
        return self._combined(expr, parts)

    def _combined(self, expr: Expr, parts: list[_Parts]) -> _Parts:
        op = expr.op
        power = rational_value(expr.args[1]) if op == "pow" else None
        if op == "add":
            return _plus(*(real for real, _ in parts)), _plus(*(im for _, im in parts))
        if op == "neg":
            return _minus(parts[0][0]), _minus(parts[0][1])
        if op == "sum":
            real, imaginary = (expr.with_args((*expr.args[:2], part)) for part in parts[2])
            return real, imaginary
        if op == "div":
            top, (c, d) = parts
            real, imaginary = top if d == ZERO else _times(top, (c, _minus(d)))
            bottom = c if d == ZERO else _norm((c, d))
            return real / bottom, ZERO if imaginary == ZERO else imaginary / bottom
        if power is not None and power.denominator == 1 and 1 <= power <= _HIGHEST_POWER:
            parts = parts[:1] * int(power)
        elif op != "mul":
            raise self._refuse("does more with a complex number than arithmetic")
        value = parts[0]
        for factor in parts[1:]:
            value = _times(value, factor)
            limits.check_size(value[0], self.span)
        return value

    def _modulus(self, expr: Expr) -> Expr:
        """That of a product is the product of the moduli, which keeps the formula short."""
        if self._is_complex(expr) and expr.op in ("mul", "div"):
            sizes = list(map(self._modulus, expr.args))
            kept = (size for size in sizes if size != ONE)
            return product(kept) if expr.op == "mul" else expr.with_args(sizes)
        if self._is_complex(expr) and expr.op == "prod":
            return expr.with_args((*expr.args[:2], self._modulus(expr.args[2])))
        real, imaginary = self._parts(expr)
        if ZERO in (real, imaginary):
            size = real if imaginary == ZERO else imaginary
            return size if size.op == "num" else call("abs", size)
        return sqrt(_norm((real, imaginary)))

    def _refuse(self, problem: str) -> Unreadable:
        advice = "Compare moduli or real parts, or write z = x + iy out."
        return self.draft.refuse("unsupported", self.span, problem, advice)


def _renamed(expr: Expr, old: str, new: str) -> Expr:
    return rewrite(expr, lambda n: Expr(n.op, n.args, new) if n.name == old else n)


def _norm(parts: _Parts) -> Expr:
    sizes = (part.args[0] if part.op == "neg" else part for part in parts)
    return total(size**2 for size in sizes if size != ZERO)


def _plus(*terms: Expr) -> Expr:
    """Opposite terms cancel, so that z times its conjugate is seen to be real."""
    kept: list[Expr] = []
    for term in (part for each in terms for part in (each.args if each.op == "add" else (each,))):
        opposite = next((k for k in kept if _factors(k) == _factors(_minus(term))), None)
        if opposite:
            kept.remove(opposite)
        elif term != ZERO:
            kept.append(term)
    return total(kept)


def _factors(term: Expr) -> Counter[Expr]:
    if term.op == "neg":
        return Counter([-ONE]) + _factors(term.args[0])
    return Counter(term.args if term.op == "mul" else [term])


def _minus(term: Expr) -> Expr:
    return term if term == ZERO else term.args[0] if term.op == "neg" else -term


def _product(first: Expr, second: Expr) -> Expr:
    if ZERO in (first, second):
        return ZERO
    if first.op == "neg" or second.op == "neg":
        sizes = [factor.args[0] if factor.op == "neg" else factor for factor in (first, second)]
        return _product(*sizes) if first.op == second.op else _minus(_product(*sizes))
    if ONE in (first, second):
        return second if first == ONE else first
    return first**2 if first == second else first * second


def _times(first: _Parts, second: _Parts) -> _Parts:
    (a, b), (c, d) = first, second
    return _plus(_product(a, c), _minus(_product(b, d))), _plus(_product(a, d), _product(b, c))
