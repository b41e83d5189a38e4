"""Polynomials in the shapes that a reader expects: in factors, and with like terms together."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import permutations

from curation.solutions.writing.claims import signed_terms, signed_total, spelled
from curation.solutions.writing.display import cleaned, unsigned, width
from curation.statement.expr import (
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
from curation.statement.triangle import rotations
from curation.verification.checker import facts
from curation.verification.checker.algebra import Algebra, Ratio
from curation.verification.checker.balls import as_fraction
from curation.verification.checker.facts import Poly
from curation.verification.checker.theorems.formulas import over, raised, times

Monomial = tuple[int, ...]
# Wider than this, a polynomial is written with sum signs.
_WRITTEN_OUT = 44


def polynomial(algebra: Algebra, poly: Poly, brief: bool | None = None) -> Expr:
    """Terms that a cyclic change of the letters turns into each other stand together."""
    used = sorted(
        facts.used(poly), key=lambda k: (_place(algebra, k), -k if k in algebra.atoms else k)
    )
    letters = [generator(algebra, k) for k in used]
    terms = {tuple(int(m[k]) for k in used): as_fraction(c) for m, c in poly.terms()}
    terms = dict(sorted(terms.items(), key=lambda t: (sum(t[0]), t[0]), reverse=True))
    if len(terms) == 3 and all(sum(m) == 1 and abs(c) == 1 for m, c in terms.items()):
        terms = dict(sorted(terms.items(), key=lambda term: term[1] < 0))  # b + c - a
    plain = len(used) >= 3 and all(letter.op == "var" for letter in letters)
    if not plain or any(terms.get(m[1:] + m[:1]) != c for m, c in terms.items()):
        return _total((c, _monomial(letters, m)) for m, c in terms.items())
    whole = _total(_orbits(letters, terms, bool(brief)))
    if brief is None and width(whole) > _WRITTEN_OUT:
        return _total(_orbits(letters, terms, True))
    return whole


def _total(terms: Iterable[tuple[Fraction, Expr]]) -> Expr:
    signed = [(1 if c > 0 else -1, times(number(abs(c)), body)) for c, body in terms]
    lead = next((k for k, (sign, _) in enumerate(signed) if sign > 0), 0)
    return signed_total([*signed[lead : lead + 1], *signed[:lead], *signed[lead + 1 :]])


def _place(algebra: Algebra, k: int) -> int:
    """Numbers such as √3 stand before the letters, and other roots after them."""
    return 1 if k not in algebra.atoms else 2 if free_variables(algebra.atoms[k].expr) else 0


def generator(algebra: Algebra, k: int) -> Expr:
    atom = algebra.atoms.get(k)
    if atom is None or atom.radicand is None:
        return algebra.generator(k)
    lead, factors = atom.radicand.factor()
    if atom.index == 2 and lead == 1 and [e for _, e in factors] == [2]:
        return Expr("abs", (polynomial(algebra, factors[0][0]),))
    return Expr("root", (polynomial(algebra, atom.radicand), number(atom.index)))


def _monomial(letters: Sequence[Expr], exponents: Monomial) -> Expr:
    powers = [raised(x, number(e)) for x, e in zip(letters, exponents, strict=True) if e]
    surds = [
        x for x in powers if x.op == "root" and x.args[1] == number(2) and x.args[0].op == "num"
    ]
    if len(surds) > 1:  # √6, not √2 √3
        whole = Expr("root", (cleaned(product(x.args[0] for x in surds)), number(2)))
        powers = [whole, *(x for x in powers if x not in surds)]
    return product(powers)


def _orbits(
    letters: list[Expr], terms: dict[Monomial, Fraction], brief: bool
) -> Iterator[tuple[Fraction, Expr]]:
    left = dict(terms)
    while left:
        some, coefficient = next(iter(left.items()))
        turns, orders = set(rotations(some)), set(permutations(some)) if len(some) < 5 else set()
        first = max(turns, key=lambda m: (-max((k for k, e in enumerate(m) if e), default=0), m))
        symmetric = len(set(some)) == len(some) and bool(orders)
        symmetric &= all(left.get(m) == coefficient for m in orders)
        if brief and symmetric:
            turns, body = orders, Expr("sym_sum", (_monomial(letters, max(orders)), *letters))
        elif brief and len(turns) == len(letters):
            body = Expr("cyc_sum", (_monomial(letters, first), *letters))
        else:
            each = [_monomial(turn, first) for turn in rotations(letters)[: len(turns)]]
            if symmetric and len(letters) == 3:
                turns, mirrored = orders, first[1::-1] + first[2:]
                each += [_monomial(turn, mirrored) for turn in rotations(letters)]
            body = total(each)
        for monomial in turns:
            del left[monomial]
        yield coefficient, body


def parted(poly: Poly) -> tuple[Poly, Poly]:
    """Its positive terms, and the negatives of the others."""
    above = poly.context().from_dict({m: c for m, c in poly.terms() if c > 0})
    return above, above - poly


def primitive(poly: Poly) -> tuple[Fraction, Poly]:
    """A positive number, and what it multiplies: a polynomial with coprime whole coefficients."""
    content = (
        abs(poly.factor_squarefree()[0])
        if not poly.is_zero()
        else poly.context().constant(1).leading_coefficient()
    )
    return as_fraction(content), poly / content


def factors_of(algebra: Algebra, poly: Poly) -> tuple[Fraction, list[tuple[Poly, int]]]:
    """Factors of known sign are turned to be >= 0. Short ones come first."""
    content, factors = poly.factor()
    lead, turned = as_fraction(content), []
    for factor, exponent in factors:
        if algebra.poly_sign(factor) <= facts.NONPOSITIVE:
            factor, lead = -factor, lead * (-1) ** int(exponent)
        turned.append((factor, int(exponent)))
    return lead, sorted(turned, key=lambda f: (len(f[0]), f[0].total_degree(), str(f[0])))


def factored(algebra: Algebra, ratio: Ratio) -> Expr:
    if ratio.top.is_zero():
        return ZERO
    rows = []
    for poly in (ratio.top, ratio.bottom):
        lead, factors = factors_of(algebra, poly)
        powers = (raised(polynomial(algebra, f), number(e)) for f, e in factors)
        rows.append(times(number(lead), *powers))
    return unsigned(cleaned(over(*rows)))


def simplest(algebra: Algebra, expr: Expr) -> Expr:
    """The formula as it is, in factors or multiplied out, whichever is the narrowest."""
    ratio = algebra.ratio(spelled(expr))
    forms = [cleaned(expr), factored(algebra, ratio)]
    if ratio.bottom.is_one():
        forms.append(polynomial(algebra, ratio.top))
    return min(forms, key=lambda form: width(form) + sum(1 for _ in walk(form)) / 8)


def cyclic_sum(terms: Sequence[Expr], letters: Sequence[str]) -> Expr:
    """The turns of a term, with a sum sign if they would fill half a line."""
    if len(letters) < 3 or width(total(terms)) <= _WRITTEN_OUT - 8:
        return total(terms)
    return Expr("cyc_sum", (cleaned(terms[0]), *map(var, letters)))


def over_one_denominator(expr: Expr) -> Expr:
    """A sum whose terms have fractions for coefficients, as one fraction times a sum."""
    terms = signed_terms(expr := cleaned(expr))
    below = [rational_value(t.args[1]) if t.op == "div" else None for _, t in terms]
    below += [rational_value(t.args[0]) if t.op == "mul" else None for _, t in terms]
    count = len(terms)
    common = math.lcm(
        *(v.numerator if k < count else v.denominator for k, v in enumerate(below) if v)
    )
    if count < 2 or common == 1:
        return expr
    return cleaned(
        number(Fraction(1, common)) * signed_total((s, cleaned(t * common)) for s, t in terms)
    )


def collected(algebra: Algebra, expr: Expr) -> Expr:
    """After a substitution: with its linear sums, roots and double fractions simplified."""

    def simpler(node: Expr) -> Expr:
        if any(part.op in PERMUTED for part in walk(node)):
            return node
        linear = node.op == "add" and algebra.ratio(node).top.total_degree() <= 1
        double = node.op == "div" and any(n.op == "div" for a in node.args for n in walk(a))
        double |= node.op == "mul" and all(a.op == "div" for a in node.args)
        single = node.op in ("root", "pow") and all(n.op != "add" for n in walk(node))
        if double and width(flat := factored(algebra, algebra.ratio(node))) <= width(node) + 2:
            return flat
        return simplest(algebra, node) if linear or double or single else node

    return cleaned(rewrite(expr, simpler))
