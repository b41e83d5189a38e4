"""Formulas as trees that keep the author's order and grouping.

One node type serves terms and conditions. By `op`, a node holds:

    num                          name = digits, perhaps with a decimal point; never signed
    var                          name = "a", "alpha", "x_1", "h_a"
    pi, e                        nothing
    entry                        name = a sequence, args = (index,)
    add, mul, min, max           two or more args; a - b is add(a, neg(b))
    div, pow, binom              (top, bottom), (base, exponent), (n, k)
    root, log                    (radicand, index), (argument, base); odd roots keep the sign
    the UNARY functions          (argument,)
    the PERMUTED operators       (body, *the variables that move, in order); where several lists
                                 move in step (a, b, c with A, B, C), name = the length of one
    the RANGED operators, all    name = the index, args = (first, last, body)
    algebraic                    (k, *integer coefficients from the constant term up):
                                 the polynomial's k-th distinct real root from below, k from 0
    the RELATIONS                (left, right)
    and, or                      two or more conditions

`Op` is closed. Each interpreter that must know every operator matches on it exhaustively, so
after a new one is added, mypy names the places that lack a case.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import permutations
from typing import Literal, get_args

TrigonometricOp = Literal["sin", "cos", "tan", "cot", "sec", "csc"]
UnaryOp = Literal[
    TrigonometricOp,
    "neg",
    "abs",
    "floor",
    "ceil",
    "factorial",
    "exp",
    "ln",
    "arcsin",
    "arccos",
    "arctan",
]
BinaryOp = Literal["div", "pow", "root", "log", "binom"]
VariadicOp = Literal["add", "mul", "min", "max"]
# What a term is made of once it is ground. Each evaluator gives all of these a value.
PlainOp = Literal["num", "var", "pi", "e", "algebraic", UnaryOp, BinaryOp, VariadicOp]
PermutedOp = Literal["cyc_sum", "cyc_prod", "sym_sum", "sym_prod"]
RangedOp = Literal["sum", "prod", "min_over", "max_over"]
RelationOp = Literal["<", "<=", "=", "!=", ">=", ">"]
ConditionOp = Literal[RelationOp, "and", "or", "all"]
# These live only while a text is being read. No statement holds one.
ReaderOp = Literal[
    "each",
    "dots",
    "apply",
    "square_bracket",
    "first",
    "last",
    "extremum",
    "?",
    "conjugate",
    "re",
    "im",
]
NonPlainOp = Literal["entry", PermutedOp, RangedOp, ConditionOp, ReaderOp]
Op = Literal[PlainOp, NonPlainOp]

TRIGONOMETRIC: frozenset[TrigonometricOp] = frozenset(get_args(TrigonometricOp))
UNARY: frozenset[UnaryOp] = frozenset(get_args(UnaryOp))
PERMUTED: frozenset[PermutedOp] = frozenset(get_args(PermutedOp))
RANGED: frozenset[RangedOp] = frozenset(get_args(RangedOp))
BINDERS: frozenset[Op] = frozenset({*RANGED, "all"})
RELATIONS: frozenset[RelationOp] = frozenset(get_args(RelationOp))
MIRRORED: dict[str, RelationOp] = {"<": ">", "<=": ">=", "=": "=", "!=": "!=", ">=": "<=", ">": "<"}
WEAK: dict[str, RelationOp] = {"<": "<=", "<=": "<=", ">=": ">=", ">": ">="}
_BY_NAME: dict[str, Op] = {op: op for op in get_args(Op)}


def operator(name: str) -> Op:
    """The operator that a text names."""
    if name not in _BY_NAME:
        raise ValueError(f"{name!r:.60} is not an operator")
    return _BY_NAME[name]


def relation_of(comparison: Expr) -> RelationOp:
    if comparison.op not in RELATIONS:
        raise ValueError(f"{comparison.op!r} is not a relation")
    return comparison.op


def not_plain(op: NonPlainOp, error: type[Exception] = ValueError) -> Exception:
    """What an evaluator's last arm raises. Like `assert_never`, it shows mypy a missing case."""
    return error(f"{op} is not a function")


@dataclass(frozen=True, slots=True, init=False)
class Expr:
    op: Op
    args: tuple[Expr, ...] = ()
    name: str = ""
    # How the author spelled it (dots, a slash, degrees). It never changes the meaning.
    style: str = field(default="", compare=False)

    def __init__(
        self, op: Op, args: tuple[Expr, ...] = (), name: str = "", style: str = ""
    ) -> None:
        # Nodes are made by the million, and a frozen dataclass's own way takes twice as long.
        _set_op(self, op)
        _set_args(self, args)
        _set_name(self, name)
        _set_style(self, style)

    def with_args(self, args: Iterable[Expr]) -> Expr:
        return Expr(self.op, tuple(args), self.name, self.style)

    def __add__(self, other: Expr | int) -> Expr:
        return Expr("add", (self, _lift(other)))

    def __sub__(self, other: Expr | int) -> Expr:
        return Expr("add", (self, -_lift(other)))

    def __neg__(self) -> Expr:
        return Expr("neg", (self,))

    def __mul__(self, other: Expr | int) -> Expr:
        return Expr("mul", (self, _lift(other)))

    def __truediv__(self, other: Expr | int) -> Expr:
        return Expr("div", (self, _lift(other)))

    def __pow__(self, other: Expr | int) -> Expr:
        return Expr("pow", (self, _lift(other)))


_set_op, _set_args, _set_name, _set_style = (
    vars(Expr)[slot].__set__ for slot in ("op", "args", "name", "style")
)


def _lift(value: Expr | int) -> Expr:
    return value if isinstance(value, Expr) else number(value)


def number(value: int | Fraction) -> Expr:
    if value < 0:
        return -number(-value)
    if value.denominator == 1:
        return Expr("num", name=str(value.numerator))
    return number(value.numerator) / number(value.denominator)


def var(name: str) -> Expr:
    return Expr("var", name=name)


def call(op: Op, *args: Expr | int) -> Expr:
    return Expr(op, tuple(_lift(arg) for arg in args))


def sqrt(radicand: Expr | int) -> Expr:
    return call("root", radicand, 2)


def compare(left: Expr | int, relation: Op, right: Expr | int) -> Expr:
    return call(relation, left, right)


ZERO, ONE, PI = number(0), number(1), Expr("pi")


def total(terms: Iterable[Expr]) -> Expr:
    return _joined("add", tuple(terms), ZERO)


def product(factors: Iterable[Expr]) -> Expr:
    return _joined("mul", tuple(factors), ONE)


def _joined(op: Op, args: tuple[Expr, ...], empty: Expr) -> Expr:
    return Expr(op, args) if len(args) > 1 else args[0] if args else empty


def walk(expr: Expr) -> Iterator[Expr]:
    """Every node, parents first, left to right."""
    stack = [expr]
    while stack:
        node = stack.pop()
        yield node
        if node.args:
            stack += node.args[::-1]


def rewrite(expr: Expr, rule: Callable[[Expr], Expr]) -> Expr:
    """Apply `rule` to every node, children first."""
    return rule(expr.with_args([rewrite(arg, rule) for arg in expr.args]) if expr.args else expr)


def operands(expr: Expr, *joins: Op) -> list[Expr]:
    """What is joined by any nesting of these operators, left to right."""
    if expr.op not in joins:
        return [expr]
    return [part for arg in expr.args for part in operands(arg, *joins)]


def is_met(condition: Expr, test: Callable[[Expr], bool]) -> bool:
    """Whether a ground condition holds, given a `test` of one comparison."""
    if condition.op not in ("and", "or"):
        return test(condition)
    return (all if condition.op == "and" else any)(is_met(arg, test) for arg in condition.args)


def free_variables(expr: Expr) -> frozenset[str]:
    names, nodes = set(), [expr]
    for node in nodes:
        if node.op == "var":
            names.add(node.name)
        elif node.op in BINDERS:
            names |= free_variables(node.args[2]) - {node.name}
            nodes += node.args[:2] + node.args[3:]
        else:
            nodes += node.args
    return frozenset(names)


def substitute(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    """Replace free variables, all at once. No value may mention an index bound in `expr`.

    A cyclic or symmetric sum is written out first, unless the change only renames its letters.
    """
    if not values:
        return expr
    if expr.op == "var":
        return values.get(expr.name, expr)
    if expr.op in BINDERS and expr.name in values:
        first, last, body = expr.args
        inner = {name: value for name, value in values.items() if name != expr.name}
        return expr.with_args(
            (substitute(first, values), substitute(last, values), substitute(body, inner))
        )
    if expr.op in PERMUTED and not _keeps_cycle(expr, values):
        return substitute(written_out(expr), values)
    return expr.with_args([substitute(arg, values) for arg in expr.args]) if expr.args else expr


def _keeps_cycle(cycle: Expr, values: Mapping[str, Expr]) -> bool:
    """Whether the letters that move stay distinct letters, and nothing else starts to move."""
    body, *moving = cycle.args
    images = [values.get(letter.name, letter) for letter in moving]
    names = {image.name for image in images if image.op == "var"}
    still = free_variables(body) - {letter.name for letter in moving}
    return len(names) == len(moving) and not any(
        names & free_variables(values.get(name, var(name))) for name in still
    )


def moves(cycle: Expr) -> Iterator[dict[str, Expr]]:
    """What each term of a cyclic or symmetric sum puts for the letters that move."""
    moving = cycle.args[1:]
    size = int(cycle.name or len(moving))
    turns = ([(k + shift) % size for k in range(size)] for shift in range(size))
    for order in turns if cycle.op.startswith("cyc") else permutations(range(size)):
        yield {old.name: moving[k - k % size + order[k % size]] for k, old in enumerate(moving)}


def written_out(cycle: Expr) -> Expr:
    """An abbreviation stands for one fixed value, unless it is listed as moving."""
    terms = [substitute(cycle.args[0], move) for move in moves(cycle)]
    return total(terms) if cycle.op.endswith("sum") else product(terms)


def without_cycles(expr: Expr) -> Expr:
    """With each cyclic or symmetric sum and product written out."""
    return rewrite(expr, lambda node: written_out(node) if node.op in PERMUTED else node)


_LARGEST_POWER_BITS = 1 << 16
_numeral: Callable[[str], Fraction] = lru_cache(maxsize=1024)(Fraction)


def rational_value(expr: Expr) -> Fraction | None:
    """The value of plain arithmetic on numbers; None for anything else, or anything huge."""
    if expr.op == "num":
        return _numeral(expr.name)
    if expr.op not in ("neg", "add", "mul", "div", "pow"):
        return None
    values = []
    for arg in expr.args:
        if (value := rational_value(arg)) is None:
            return None
        values.append(value)
    first, *rest = values
    match expr.op:
        case "neg":
            return -first
        case "add":
            return sum(rest, first)
        case "mul":
            for value in rest:
                first *= value
            return first
        case "div":
            return first / rest[0] if rest[0] else None
    exponent = rest[0]
    bits = max(first.numerator.bit_length(), first.denominator.bit_length()) * abs(exponent)
    if exponent.denominator != 1 or bits > _LARGEST_POWER_BITS or (not first and exponent <= 0):
        return None
    return first**exponent.numerator
