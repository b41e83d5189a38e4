"""Between our formulas and SymPy's. Trees are built node by node; no text is ever parsed."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction

import sympy as sp

from curation.statement.expr import (
    Expr,
    Op,
    call,
    not_plain,
    number,
    product,
    rational_value,
    total,
    var,
)
from curation.verification.checker.balls import root_data
from curation.verification.checker.errors import Rejected, Undefined, require

Sign = Callable[[sp.Expr], int]

_FUNCTIONS: dict[Op, sp.Function] = {"sin": sp.sin, "cos": sp.cos, "exp": sp.exp, "ln": sp.log}
_FUNCTIONS |= {"arcsin": sp.asin, "arccos": sp.acos, "arctan": sp.atan}
_FUNCTIONS |= {"floor": sp.floor, "ceil": sp.ceiling}
_OPS = {function: op for op, function in _FUNCTIONS.items()}
_OPS |= {sp.tan: "tan", sp.cot: "cot", sp.Abs: "abs"}
_LARGEST_BITS = 1 << 20


def to_sympy(expr: Expr, values: Mapping[str, sp.Expr], sign: Sign) -> sp.Expr:
    """The real value of a formula. `sign` settles every question of definedness on the way."""
    op = expr.op
    if op == "var":
        require(expr.name in values, f"{expr.name} has no value")
        return values[expr.name]
    if op == "num":
        return sp.Rational(*Fraction(expr.name).as_integer_ratio())
    if op in ("pi", "e"):
        return sp.pi if op == "pi" else sp.E
    if op == "algebraic":
        index, coefficients = root_data(expr)
        poly = sp.Poly(coefficients[::-1], sp.Symbol("x")).sqf_part()
        require(poly.degree() > 0 and 0 <= index < poly.count_roots(), "there is no such root")
        return sp.rootof(poly, index, radicals=False)

    def check(defined: object) -> None:
        if not defined:
            raise Undefined(f"a value of {op} is undefined")

    def inverse(value: sp.Expr) -> sp.Expr:
        check(sign(value))
        return 1 / value

    first, *rest = parts = [to_sympy(arg, values, sign) for arg in expr.args]
    match op:
        case "add":
            return sp.Add(*parts)
        case "mul":
            return sp.Mul(*parts)
        case "neg":
            return -first
        case "div":
            return first * inverse(rest[0])
        case "pow" if rational_value(expr.args[1]) == 0:  # as in a polynomial, even at 0
            return sp.S.One
        case "pow" | "root":
            return _power(first, rest[0] if op == "pow" else inverse(rest[0]), sign)
        case "abs":
            return sign(first) * first
        case "min" | "max":
            for other in rest:
                first = other if (sign(other - first) > 0) == (op == "max") else first
            return first
        case "tan" | "sec":
            return (sp.sin(first) if op == "tan" else 1) * inverse(sp.cos(first))
        case "cot" | "csc":
            return (sp.cos(first) if op == "cot" else 1) * inverse(sp.sin(first))
        case "log":
            check(sign(first) > 0 and sign(rest[0]) > 0)
            return sp.log(first) * inverse(sp.log(rest[0]))
        case "factorial" | "binom":
            check(all(part.is_Integer and part >= 0 for part in parts))
            require(first < 20_000, "a factorial is too large")
            return sp.factorial(first) if op == "factorial" else sp.binomial(*parts)
        case "floor" | "ceil":
            whole = _FUNCTIONS[op](first)
            above = first - whole if op == "floor" else whole - first
            require(whole.is_Integer and sign(above) >= 0 > sign(above - 1), f"cannot settle {op}")
        case "ln":
            check(sign(first) > 0)
        case "arcsin" | "arccos":
            check(sign(1 - first**2) >= 0)
        case "sin" | "cos" | "exp" | "arctan":
            pass
        case _:
            raise not_plain(op, Rejected)
    return _FUNCTIONS[op](first)


def _power(base: sp.Expr, exponent: sp.Expr, sign: Sign) -> sp.Expr:
    if exponent.is_Rational and base.is_number:
        bits = max((max(abs(r.p), r.q).bit_length() for r in base.atoms(sp.Rational)), default=1)
        require(base == 1 or bits * abs(exponent.p) < _LARGEST_BITS, "a power is too large")
    if exponent.is_Integer and exponent > 0:
        return base**exponent
    side = sign(base)
    if side > 0:
        return base**exponent
    if side == 0 and sign(exponent) > 0:
        return sp.S.Zero
    if side < 0 and exponent.is_Rational and exponent.q % 2:
        return (-1) ** (exponent.p % 2) * (-base) ** exponent
    raise Undefined("a power or root is undefined")


def from_sympy(value: sp.Expr) -> Expr:
    """The formula for a real SymPy value, laid out as one would write it."""
    if value.is_Rational:
        # Python refuses to write out the digits of a longer one.
        require(max(abs(value.p), value.q).bit_length() < 14_000, "a number is too long")
        return number(Fraction(value.p, value.q))
    if value.is_Symbol:
        return var(value.name)
    if value in (sp.pi, sp.E):
        return Expr("pi" if value == sp.pi else "e")
    if isinstance(value, sp.CRootOf):
        return call("algebraic", value.index, *map(int, value.poly.all_coeffs()[::-1]))
    if value.is_Add:
        terms = sorted(value.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign())
        return total(map(from_sympy, terms))
    if value.is_Mul and value.as_coeff_Mul()[0] < 0:
        return -from_sympy(-value)
    if value.is_Mul or value.is_Pow:
        top, bottom = sp.fraction(value)
        if bottom != 1:
            return from_sympy(top) / from_sympy(bottom)
    if value.is_Mul:
        return product(map(from_sympy, value.as_ordered_factors()))
    if value.is_Pow and value.exp.is_Rational and value.exp.q > 1:
        require(not value.base.is_negative, "a value is not real")
        root = call("root", from_sympy(value.base), value.exp.q)
        return root if value.exp.p == 1 else root ** int(value.exp.p)
    if value.is_Pow:
        return from_sympy(value.base) ** from_sympy(value.exp)
    if value.func in _OPS:
        return call(_OPS[value.func], from_sympy(value.args[0]))
    raise Rejected(f"{value.func.__name__} is not a real formula")
