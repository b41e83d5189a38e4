"""What the workers of verification.py do with one row."""

import ast
import operator
import resource
import time
from dataclasses import dataclass, field

import sympy as sp

from curation.reading import Unreadable, read, read_answer
from curation.records.verdicts import STRONGEST_FIRST
from curation.verification.provers.child import in_child
from curation.verification.verify import verify

_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_FUNCTIONS = {"sqrt", "cos", "sin", "tan", "floor", "Abs", "Max", "Min", "Eq", "Ne", "Rational"}


def peak_megabytes():
    who = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    return max(resource.getrusage(whose).ru_maxrss for whose in who) // 1024


@dataclass
class Outcome:
    verdict: str
    evidence: str | None
    seconds: float
    message: str
    megabytes: int = field(default_factory=peak_megabytes)


def by_us(row, checkpoint):
    start = time.monotonic()
    try:
        verdicts = [
            verify(q, None if q.kind == "proof" else read_answer(row["answer"], q))
            for q in read(row["problem"])
        ]
    except Unreadable as error:
        return Outcome("unreadable", None, time.monotonic() - start, error.message)
    worst = min(
        verdicts,
        key=lambda v: (v.verdict == "confirmed", -STRONGEST_FIRST.index(v.evidence or "numeric")),
    )
    return Outcome(worst.verdict, worst.evidence, time.monotonic() - start, worst.message)


def _from_key(text):
    """The key's formulas are in Python's notation. They are walked, never evaluated."""

    def build(node):
        match node:
            case ast.Constant(value):
                return sp.Rational(value)
            case ast.Name(name):
                return sp.pi if name == "pi" else sp.Symbol(name)
            case ast.UnaryOp(ast.USub(), operand):
                return -build(operand)
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
                return _OPERATORS[type(op)](build(left), build(right))
            case ast.Call(ast.Name(name), args) if name in _FUNCTIONS:
                return getattr(sp, name)(*map(build, args))
        raise ValueError(f"{text} is not a plain formula")

    return build(ast.parse(text, mode="eval").body)


def _z3_proves(gap, conditions):
    import z3

    solver = z3.SolverFor("QF_NRA")

    def term(value):
        if value.is_Rational:
            return z3.Q(value.p, value.q)
        if value.is_Symbol:
            return z3.Real(value.name)
        if value.is_Add or value.is_Mul:
            return (z3.Sum if value.is_Add else z3.Product)(*map(term, value.args))
        if isinstance(value, sp.Abs):
            return z3.Abs(term(value.args[0]))
        if not (value.is_Pow and value.exp.is_Rational):
            raise ValueError(f"z3 has no {value.func}")
        base = term(value.base)
        if value.exp.q > 1:
            root = z3.Real(f"root {value.exp.q} of {value.base}")
            solver.add(z3.Product(*[root] * value.exp.q) == base, root >= 0)
            base = root
        power = z3.Product(*[base] * abs(value.exp.p))
        if value.exp < 0:
            solver.add(base != 0)
        return power if value.exp > 0 else 1 / power

    names = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
    for condition in conditions:
        solver.add(
            getattr(operator, names[condition.rel_op])(term(condition.lhs - condition.rhs), 0)
        )
    solver.add(term(gap) < 0)
    return solver.check() == z3.unsat


def _triples_proves(gap, conditions):
    import triples

    at_least_zero = [c.gts - c.lts for c in conditions if c.rel_op not in ("==", "!=")]
    zero = [c.lhs - c.rhs for c in conditions if c.rel_op == "=="]
    return triples.sum_of_squares(gap, at_least_zero, zero, time_limit=10) is not None


def by_peers(row, checkpoint):
    import triples  # noqa: F401  Loading is not counted against them.
    import z3  # noqa: F401

    start = time.monotonic()
    gap = _from_key(row["lhs"]) - _from_key(row["rhs"])
    if row["type"] == "bound":
        gap = gap.subs(sp.Symbol("C"), _from_key(row["answer"]))
    gap = -gap if "<" in row["relation"] else gap
    conditions = list(map(_from_key, row["constraints"]))
    for name, prover, seconds in (("z3", _z3_proves, 5), ("triples", _triples_proves, 10)):
        if in_child(lambda prover=prover: prover(gap, conditions), seconds):
            return Outcome("confirmed", "solver", time.monotonic() - start, name)
    return Outcome("undecided", None, time.monotonic() - start, "")
