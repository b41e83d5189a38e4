"""Finding, removing and writing in the constants of a formula, keeping the author's order."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from curation.statement.expr import (
    ONE,
    PERMUTED,
    ZERO,
    Expr,
    free_variables,
    number,
    product,
    rational_value,
    rewrite,
    total,
    var,
    walk,
)
from curation.statement.ground import GroundingError, ground, size_parameters
from curation.statement.latex import latex
from curation.statement.model import Statement

_SUMS = ("sum", "cyc_sum", "sym_sum")


@dataclass(frozen=True, slots=True)
class Constants:
    """Tells the constants of one statement: formulas in numbers and its given parameters."""

    given: frozenset[str]

    def is_constant(self, expr: Expr) -> bool:
        return free_variables(expr) <= self.given and not any(
            node.op == "entry" or node.op in PERMUTED for node in walk(expr)
        )

    def split_factor(self, expr: Expr) -> tuple[Expr, Expr] | None:
        """A constant factor other than 1 and what it multiplies: 9/(2x) gives 9/2 and 1/x."""
        factor, rest = self._split(expr)
        return None if rational_value(factor) == 1 or rest == ONE else (factor, rest)

    def _split(self, expr: Expr) -> tuple[Expr, Expr]:
        if self.is_constant(expr):
            return expr, ONE
        if expr.op == "mul":
            factors, rests = zip(*map(self._split, expr.args), strict=True)
            return product(f for f in factors if f != ONE), _product(expr, list(rests))
        if expr.op == "div":
            (above, top), (below, bottom) = map(self._split, expr.args)
            return (
                above if below == ONE else above / below,
                top if bottom == ONE else expr.with_args((top, bottom)),
            )
        if expr.op in _SUMS:
            position = 2 if expr.op == "sum" else 0
            factor, body = self._split(expr.args[position])
            return factor, expr.with_args(replaced(expr.args, position, body))
        return ONE, expr


def replaced(args: tuple[Expr, ...], position: int, new: Expr) -> tuple[Expr, ...]:
    return (*args[:position], new, *args[position + 1 :])


def signed_terms(expr: Expr) -> list[tuple[int, Expr]]:
    terms = expr.args if expr.op == "add" else (expr,)
    return [(-1, term.args[0]) if term.op == "neg" else (1, term) for term in terms]


def signed_total(terms: list[tuple[int, Expr]]) -> Expr:
    return total(term if sign > 0 else -term for sign, term in terms)


def times(letter: Expr, expr: Expr) -> Expr:
    """The product as a person writes it: C/x and not C(1/x)."""
    if expr.op == "neg":
        return -times(letter, expr.args[0])
    if expr.op == "div" and expr.args[0] == ONE:
        return expr.with_args((letter, expr.args[1]))
    return product((letter, *(expr.args if expr.op == "mul" else (expr,))))


def _product(original: Expr, factors: list[Expr]) -> Expr:
    factors = [factor for factor in factors if factor != ONE]
    return original.with_args(factors) if len(factors) > 1 else product(factors)


def write_in(expr: Expr, name: str, value: Expr) -> Expr:
    """Put `value` in place of a letter, leaving no factor 1, term 0 or doubled sign."""
    if expr == var(name):
        return value
    if name not in free_variables(expr):
        return expr
    args = [write_in(arg, name, value) for arg in expr.args]
    touched = [name in free_variables(arg) for arg in expr.args]
    match expr.op:
        case "neg":
            return _negated(args[0])
        case "add":
            terms = [
                term
                for arg, changed in zip(args, touched, strict=True)
                for term in (arg.args if changed and arg.op == "add" else (arg,))
            ]
            return total(term for term in terms if term != ZERO)
        case "mul" | "div" if args[0].op == "neg" and touched[0]:
            return -_tidied(expr, [args[0].args[0], *args[1:]])
        case "mul" | "div":
            return _tidied(expr, args)
    return expr.with_args(args)


def _tidied(original: Expr, args: list[Expr]) -> Expr:
    first, *rest = args
    if first == ZERO:
        return ZERO
    if original.op == "mul":
        return _product(original, [*(first.args if first.op == "mul" else (first,)), *rest])
    if rest[0] == ONE:
        return first
    if first.op == "div" and not free_variables(first):
        # 9/2 over x is 9/(2x).
        return original.with_args((first.args[0], times(first.args[1], rest[0])))
    return original.with_args(args)


def _negated(expr: Expr) -> Expr:
    return expr if expr == ZERO else expr.args[0] if expr.op == "neg" else -expr


def into_fraction(expr: Expr, factor: Expr) -> Expr:
    """Where `factor` multiplies a fraction, write one fraction: 3a/(4b) and not 3/4 times a/b."""
    above, below = factor.args if factor.op == "div" else (factor, ONE)

    def rule(node: Expr) -> Expr:
        if node.op != "mul" or node.args[:-1] != (factor,) or node.args[1].op != "div":
            return node
        parts = list(zip((above, below), node.args[1].args, strict=True))
        # Two numbers side by side would be worse.
        bare = (part for k, part in parts if ONE not in (k, part) and part.op != "add")
        if any(latex(part)[0].isdigit() for part in bare):
            return node
        return node.args[1].with_args(
            part if k == ONE else k if part == ONE else times(k, part) for k, part in parts
        )

    return rewrite(expr, rule)


def under_one_root(expr: Expr) -> Expr:
    """SymPy's square of the cube root of 2 is what a person writes as the cube root of 4."""

    def rule(node: Expr) -> Expr:
        if node.op == "pow" and (root := node.args[0]).op == "root":
            power = rational_value(root.args[0] ** node.args[1])
            if power is not None and 0 < power < 10**4:
                return root.with_args((number(power), root.args[1]))
        return node

    return rewrite(expr, rule)


def renamed(statement: Statement, old: str, new: str) -> Statement:
    def rename(expr: Expr) -> Expr:
        return rewrite(expr, lambda node: var(new) if node == var(old) else node)

    return replace(
        statement,
        left=rename(statement.left),
        right=rename(statement.right),
        hypotheses=tuple(map(rename, statement.hypotheses)),
        definitions=tuple(replace(d, value=rename(d.value)) for d in statement.definitions),
    )


def free_letter(statement: Statement, unless: str | None = None) -> str:
    """The letter for the constant: C, or another if the statement uses C for something else."""
    taken = {item.name for item in statement.variables} | {s.name for s in statement.sequences}
    taken |= {definition.name for definition in statement.definitions}
    formulas = (statement.left, statement.right, *statement.hypotheses)
    taken |= {node.name for formula in formulas for node in walk(formula)}
    if triangle := statement.triangle:
        taken |= {*triangle.sides, *triangle.angles, *(m.name for m in triangle.measures)}
    taken.discard(unless or "")
    letters = ("C", "K", "M", "L", "k", "lambda", *(f"C_{k}" for k in range(len(taken) + 1)))
    return next(letter for letter in letters if letter not in taken)


def scales(statement: Statement, side: Expr) -> bool:
    """Whether `side` is homogeneous of a degree other than 0."""
    try:
        sizes = dict.fromkeys(size_parameters(statement), 4)
        return bool(_degree(ground(replace(statement, left=side), sizes).left))
    except GroundingError:
        return False


def _degree(expr: Expr) -> Fraction | None:
    if expr.op == "var":
        return Fraction(1)
    degrees = [degree for arg in expr.args if (degree := _degree(arg)) is not None]
    if len(degrees) < len(expr.args):
        return None
    if not any(degrees):
        return Fraction(0)
    match expr.op:
        case "add" | "neg" | "abs" | "min" | "max":
            return degrees[0] if len(set(degrees)) == 1 else None
        case "mul":
            return sum(degrees, Fraction(0))
        case "div":
            return degrees[0] - degrees[1]
        case "pow" | "root" if power := rational_value(expr.args[1]):
            return degrees[0] * power if expr.op == "pow" else degrees[0] / power
    return None
