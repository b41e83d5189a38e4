"""An equation that "has real roots", as the sign of its discriminant."""

from __future__ import annotations

from curation.reading.formulas.terms import Terms
from curation.reading.lexing.phrases import Phrase
from curation.reading.prose.conditions import SEPARATOR, formula
from curation.reading.prose.facts import Fact, related
from curation.statement.expr import (
    ONE,
    ZERO,
    Expr,
    free_variables,
    number,
    product,
    rational_value,
    total,
    var,
)

_EQUATIONS = Phrase("[(each | both) of] the [quadratic | cubic] equation(s)")
_ALL_ROOTS = Phrase("(all | both) [of] [the] roots of [the equation]")
_ARE_REAL = Phrase("are real")
_HAS_ROOTS = Phrase("(has | have) (a real root | [two] [distinct] real roots | no real root(s))")
_UNKNOWN = "x"


def real_roots(terms: Terms) -> list[Fact]:
    """As in "the equation x^2 + ax + b = 0 has real roots": a sign of its discriminant."""
    cursor, start = terms.cursor, terms.cursor.position
    if not {"root", "roots"} & terms.words:
        return []
    all_real = cursor.accept(_ALL_ROOTS)
    cursor.accept(_EQUATIONS)
    equations: list[Expr] = []
    while (not equations or cursor.accept(SEPARATOR)) and terms.starts_term():
        equations += formula(terms).conditions or [ZERO]
    mark = cursor.position
    if not cursor.accept(_ARE_REAL if all_real else _HAS_ROOTS):
        return []
    words = cursor.keys[mark : cursor.position]
    relation = "<" if "no" in words else ">" if "distinct" in words else ">="
    conditions = []
    for equation in equations:
        powers = _coefficients(equation.args[0]) if equation.args[1:] == (ZERO,) else None
        degree = max(powers or [0])
        numeric = powers is not None and rational_value(powers[degree]) not in (None, 0)
        if not (powers and equation.op == "=" and numeric and degree in (2, 2 + all_real)):
            problem = "is read only for a quadratic or cubic in x that starts with a number"
            raise cursor.refuse("unsupported", start, problem, "Write its discriminant out.")
        value = _discriminant([powers.get(k, ZERO) for k in range(degree, -1, -1)])
        conditions.append(related(value, relation, ZERO))
    cursor.assume(f"{cursor.quote(cursor.span(start))} is stated by the discriminant.")
    return [Fact(cursor.span(start), conditions, declares=True, restated=equations)]


def _coefficients(polynomial: Expr) -> dict[int, Expr] | None:
    powers: dict[int, list[Expr]] = {}
    for term in polynomial.args if polynomial.op == "add" else (polynomial,):
        size = term.args[0] if term.op == "neg" else term
        factors = size.args if size.op == "mul" else (size,)
        own = [factor for factor in factors if _UNKNOWN in free_variables(factor)]
        degrees = {var(_UNKNOWN): 1, var(_UNKNOWN) ** 2: 2, var(_UNKNOWN) ** 3: 3}
        if len(own) > 1 or (own and own[0] not in degrees):
            return None
        rest = product(factor for factor in factors if factor not in own)
        powers.setdefault(degrees[own[0]] if own else 0, []).append(rest if size is term else -rest)
    return {degree: total(parts) for degree, parts in powers.items()}


def _discriminant(coefficients: list[Expr]) -> Expr:
    # Each term is a whole number, and the powers of the coefficients from the leading one down.
    quadratic = [(1, 0, 2, 0), (-4, 1, 0, 1)]
    cubic = [
        (18, 1, 1, 1, 1),
        (-4, 0, 3, 0, 1),
        (1, 0, 2, 2, 0),
        (-4, 1, 0, 3, 0),
        (-27, 2, 0, 0, 2),
    ]
    terms = []
    for times, *powers in quadratic if len(coefficients) == 3 else cubic:
        used = [(c, power) for c, power in zip(coefficients, powers, strict=True) if power]
        factors = [c if power == 1 else c**power for c, power in used if c != ONE]
        if all(c != ZERO for c, _ in used):
            size = product([number(abs(times)), *factors])
            terms.append(size if times > 0 else -size)
    return total(terms)
