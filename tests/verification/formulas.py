"""Python's notation for formulas, so that the checker's tests do not lean on the reader."""

import ast
import operator

from curation.statement.codec import to_json
from curation.statement.expr import Expr, call, number, sqrt, var
from curation.statement.model import Sequence
from curation.verification.checker.general.scope import Scope
from curation.verification.checker.goal import Goal

_BINARY = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_RELATIONS = {ast.Lt: "<", ast.LtE: "<=", ast.Eq: "=", ast.NotEq: "!=", ast.GtE: ">=", ast.Gt: ">"}


def formula(text):
    return _convert(ast.parse(text.strip(), mode="eval").body)


def _convert(node):
    match node:
        case ast.Constant(value):
            return number(value)
        case ast.Name(name):
            return Expr(name) if name in ("pi", "e") else var(name)
        case ast.UnaryOp(ast.USub(), operand):
            return -_convert(operand)
        case ast.BinOp(left, op, right):
            return _BINARY[type(op)](_convert(left), _convert(right))
        case ast.Compare(left, [op], [right]):
            return call(_RELATIONS[type(op)], _convert(left), _convert(right))
        case ast.BoolOp(ast.Or(), values):
            return call("or", *map(_convert, values))
        case ast.Subscript(ast.Name(name), index):
            return Expr("entry", (_convert(index),), name)
        case ast.Call(ast.Name("sum" | "prod" | "all" as op), [ast.Name(index), *args]):
            return Expr(op, tuple(map(_convert, args)), index)
        case ast.Call(ast.Name(name), args):
            args = map(_convert, args)
            return sqrt(*args) if name == "sqrt" else call(name, *args)
    raise ValueError(ast.dump(node))


def data(text):
    return to_json(formula(text))


def goal(text):
    """From "x > 0; y > 0 => x + y > 0"."""
    hypotheses, _, claim = text.rpartition("=>")
    claim = formula(claim)
    left, right = claim.args
    conditions = tuple(formula(part) for part in hypotheses.split(";") if part.strip())
    target = left if right == number(0) else left - right
    return Goal(conditions, target, claim.op == ">")


def general(text, integers=False):
    """As `goal`, with n and k whole, and sequences x and y of length n: "sum(i, 1, n, x[i])"."""
    sequences = tuple(Sequence(name, 1, var("n"), integers) for name in "xy")
    return goal(text).general(Scope(frozenset("nk"), sequences))


def point(**values):
    return {name: formula(str(value)) for name, value in values.items()}
