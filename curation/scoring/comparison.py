"""Whether two constants are equal. Balls only ever tell values apart; equality is proved."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction

import sympy as sp
from flint import ctx

from curation.solutions.values import PRECISION
from curation.statement.expr import (
    MIRRORED,
    Expr,
    RelationOp,
    free_variables,
    number,
    rational_value,
    substitute,
    walk,
)
from curation.statement.fingerprint import same_formula
from curation.statement.ground import GroundingError, ground, size_parameters
from curation.statement.model import Statement, Variable
from curation.verification.checker.balls import ball, ball_sign
from curation.verification.checker.errors import Rejected, Undefined
from curation.verification.checker.exact import Valuation, constant_sign, sign
from curation.verification.checker.symbolic import to_sympy

# Work is counted in function calls and bits, not seconds, so a busy machine scores the same.
_MOST_CALLS = 1_500_000
_MOST_BITS = 100_000
_WHOLE_SAMPLES = (7, 4, 10, 3, 2, 13, 1, 24, 101)
_REAL_SAMPLES = tuple(map(Fraction, ("7/3", "2/7", "-5/3", "23/2", "9/7", "1/19", "-2/9", "101")))


class Undecided(Exception):
    """The bounded work proved neither that the values are equal nor that they differ."""


class _OutOfWork(BaseException):
    """Not an Exception, which SymPy catches in places."""


def equal(gold: Expr, stated: Expr, domain: Statement) -> bool:
    """Letters range over `domain`. Raises Undecided, or Undefined where there is no real value."""
    if gold == stated:
        return True
    values = rational_value(gold), rational_value(stated)
    if None not in values:
        return values[0] == values[1]
    try:
        with PRECISION, _bounded_work():
            return _compare(gold, stated, domain)
    except Undefined:
        raise
    except (_OutOfWork, Rejected, GroundingError, ArithmeticError, RecursionError, ValueError):
        raise Undecided from None


@contextmanager
def _bounded_work() -> Iterator[None]:
    """A profile hook belongs to one thread, so unlike a signal it works in any."""
    left = _MOST_CALLS

    def count(_frame: object, event: str, _argument: object) -> None:
        nonlocal left
        left -= event == "call"
        if left < 0:
            raise _OutOfWork

    before = sys.getprofile()
    sys.setprofile(count)
    try:
        yield
    finally:
        sys.setprofile(before)


def _compare(gold: Expr, stated: Expr, domain: Statement) -> bool:
    letters = free_variables(gold) | free_variables(stated)
    sequences = domain.sequences if any(n.op == "entry" for n in walk(gold - stated)) else ()
    letters = letters.union(*(free_variables(sequence.last) for sequence in sequences))
    whole = {variable.name for variable in domain.variables if variable.integer}
    pair = Statement(
        gold,
        stated,
        tuple(Variable(name, name in whole) for name in sorted(letters)),
        tuple(h for h in domain.hypotheses if _is_about(h, letters)),
        sequences,
    )
    if not letters and not sequences:
        plain = ground(pair)
        gap = plain.left - plain.right
        return not _evidently_nonzero(gap) and constant_sign(gap) == 0
    if any(map(_evidently_nonzero, _sampled_gaps(pair))):
        return False
    if same_formula(gold, stated) or _identical(pair):
        return True
    raise Rejected("the formulas agree where they were tried, which proves nothing")


def _is_about(hypothesis: Expr, letters: frozenset[str]) -> bool:
    has_entries = any(node.op == "entry" for node in walk(hypothesis))
    return not has_entries and bool(used := free_variables(hypothesis)) and used <= letters


def _sampled_gaps(pair: Statement) -> Iterator[Expr]:
    """Gold minus stated, at exact points that meet the conditions on the letters."""
    sizes = size_parameters(pair)
    for turn, size in enumerate(_WHOLE_SAMPLES):
        plain = ground(pair, dict.fromkeys(sizes, size))
        point = {}
        for place, name in enumerate(plain.variables, turn):
            samples = _WHOLE_SAMPLES if name in plain.integers else _REAL_SAMPLES
            point[name] = number(samples[place % len(samples)])
        if all(map(Valuation(point).holds, plain.hypotheses)):
            yield substitute(plain.left - plain.right, point)


def _evidently_nonzero(gap: Expr) -> bool:
    with ctx.workprec(128):
        _bits(gap)
    for precision in (128, 2048):
        with ctx.workprec(precision):
            if ball_sign(ball(gap)):
                return True
    return False


def _bits(expr: Expr) -> float:
    """Roughly the size of the exact value. One huge power is one call, so it is refused here."""
    sizes = [_bits(arg) for arg in expr.args]
    size = sum(sizes) + 4 * len(expr.name) + 2
    if expr.op in ("pow", "root", "exp", "factorial", "binom"):
        count = ball(expr.args[0 if expr.op == "binom" else -1])
        if count.is_finite():
            size += sizes[0] * float(count.abs_upper())
    if size > _MOST_BITS:
        raise OverflowError
    return size


def _identical(pair: Statement) -> bool:
    symbols = {v.name: _symbol(v, pair.hypotheses) for v in pair.variables}
    gap = to_sympy(pair.left - pair.right, symbols, _symbolic_sign)
    if sp.simplify(gap) == 0:
        return True
    # Radicals that SymPy will not merge, as in sqrt(n) sqrt(n + 1), go when both are squared.
    left, right = (to_sympy(side, symbols, _symbolic_sign) for side in (pair.left, pair.right))
    return _symbolic_sign(left) == _symbolic_sign(right) and sp.simplify(left**2 - right**2) == 0


def _symbol(variable: Variable, hypotheses: tuple[Expr, ...]) -> sp.Expr:
    """The letter as its lower bound plus something that is not negative, if it has one."""
    bounds = []
    for hypothesis in hypotheses:
        if hypothesis.op not in ("<", "<=", ">=", ">"):
            continue
        left, right = hypothesis.args
        relation: RelationOp = hypothesis.op
        if relation in ("<", "<="):
            left, right, relation = right, left, MIRRORED[relation]
        bound = rational_value(right)
        if left.op == "var" and left.name == variable.name and bound is not None:
            bounds.append((bound, relation == ">"))
    if not bounds:
        return sp.Symbol(variable.name, real=True)
    bound, strict = max(bounds)
    if variable.integer and bound.denominator == 1:
        return int(bound) + strict + sp.Symbol(variable.name, integer=True, nonnegative=True)
    rest = sp.Symbol(variable.name, **{"positive" if strict else "nonnegative": True})
    return sp.Rational(bound.numerator, bound.denominator) + rest


def _symbolic_sign(value: sp.Expr) -> int:
    """The sign wherever the value is not 0."""
    if value.is_number:
        return sign(value)
    for form in (sp.factor, sp.expand):
        with suppress(sp.PolynomialError):
            shaped = form(value)
            if shaped.is_number:
                return sign(shaped)
            if shaped.is_nonnegative or shaped.is_nonpositive:
                return 1 if shaped.is_nonnegative else -1
    raise Rejected("the sign depends on a letter")
