"""Moves that bound a sum or a product by a mean, or by other sums."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations

import sympy as sp
from flint import fmpq, fmpq_mat

from curation.statement.expr import ONE, Expr, number, operands, sqrt, var, walk
from curation.verification.checker.errors import Rejected
from curation.verification.checker.general.scope import Scope, term_at
from curation.verification.checker.general.symmetry import permutations_in
from curation.verification.checker.symbolic import from_sympy
from curation.verification.checker.theorems.formulas import raised, root, times
from curation.verification.provers.classical.forms import (
    Powers,
    combined,
    monomial,
    negated,
    outside_ranges,
    powers_of,
    replaced,
)
from curation.verification.provers.classical.moves import BLANK, Family, Move, Place, theorem
from curation.verification.provers.classical.position import Position
from curation.verification.search.domain import terms_of

_MOST_PARTNERS = 11


def am_gm(position: Position) -> Iterator[Move]:
    for place, family in position.families:
        if place.lower:
            terms = family.term if family.span else family.terms
            yield place.bound(theorem("am_gm", terms=terms, **family.fields))
            yield from _weighted_am_gm(position, place, family)
            if family.span and family.term.op == "div":  # Adding 1 may make the terms a cycle.
                step = theorem("am_gm", terms=family.term + 1, **family.fields)
                yield place.bound(step, BLANK - family.count)
    target, index = position.goal.target, position.fresh()
    products = [n for n in outside_ranges(target) if n.op in ("prod", "factorial", "mul", "root")]
    for place in position.places(target, [n for n in products if n.op != "mul"]):
        part = place.part
        if place.lower:
            continue
        if part.op == "root":
            _, powers = powers_of(part, lambda node: node.op != "num")
            if 1 < len(powers) <= 4 and sum(powers.values()) == 1:
                weights = [from_sympy(e) for e in powers.values()]
                scale = part / monomial(powers)
                with suppress(Rejected):
                    step = theorem("am_gm", terms=list(powers), weights=weights)
                    yield place.bound(step, times(position.tidy(scale), BLANK))
            continue
        ranged = part if part.op == "prod" else Expr("prod", (ONE, part.args[0], var(index)), index)
        family = position.family_of(ranged)
        step = theorem("am_gm", terms=family.term, **family.fields)
        yield place.bound(step, (BLANK / family.count) ** family.count)


def _weighted_am_gm(position: Position, place: Place, family: Family) -> Iterator[Move]:
    """The weights are the terms of another sum, or what the terms are divided by."""
    if family.span:
        for weight in position.partners(family):
            if weight in operands(family.term, "mul"):
                columns = {"terms": family.term / weight, "weights": weight}
                yield place.bound(theorem("am_gm", **columns, **family.fields))
    elif not family.cycle and all(term.op == "div" for term in family.terms):
        terms, weights = [t.args[0] for t in family.terms], [ONE / t.args[1] for t in family.terms]
        yield place.bound(theorem("am_gm", terms=terms, weights=weights))


def product_of_sums(position: Position) -> Iterator[Move]:
    """Π (a + b) >= (ⁿ√Π a + ⁿ√Π b)ⁿ, by Hölder's inequality."""
    target = position.goal.target
    for place in position.places(target, [n for n in outside_ranges(target) if n.op == "mul"]):
        sums = [arg for arg in place.part.args if arg.op == "add"]
        columns = [terms_of(each) for each in sums]
        if place.lower and len(sums) > 1 and len(set(map(len, columns))) == 1:
            others = times(*(arg for arg in place.part.args if arg not in sums))
            for first in (columns[0], columns[0][::-1]):
                step = theorem("holder", columns=[first, *columns[1:]], exponents=[ONE] * len(sums))
                yield place.bound(step, times(others, BLANK))


def norms(position: Position) -> Iterator[Move]:
    """The triangle inequality, and Minkowski's."""
    for place, family in position.families:
        if not place.lower:
            continue
        if all(term.op == "abs" for term in family.terms):
            inner = [term.args[0] for term in family.terms]
            for flipped in range(1 if family.span else len(inner) + 1):
                terms = [negated(t) if k + 1 == flipped else t for k, t in enumerate(inner)]
                column = terms[0] if family.span else terms
                yield place.bound(theorem("triangle_inequality", terms=column, **family.fields))
        rows = [_coordinates(term) for term in family.terms]
        if len({len(row) for row in rows}) == 1 and len(rows[0]) > 1:
            columns = rows[0] if family.span else [list(c) for c in zip(*rows, strict=True)]
            step = theorem("minkowski", columns=columns, exponent=number(2), **family.fields)
            yield place.bound(step)


def _coordinates(length: Expr) -> list[Expr]:
    if length.op != "root" or length.args[1] != number(2):
        return []
    squares = terms_of(length.args[0])
    return [s.args[0] if s.op == "pow" and s.args[1] == number(2) else sqrt(s) for s in squares]


def holder(position: Position) -> Iterator[Move]:
    """Wherever one term is a geometric mean of others: Cauchy-Schwarz, its Engel form, Hölder."""
    for place, family in position.families:
        if not family.is_regular:
            yield from _engel_by_terms(place, family)
            continue
        scale, own = powers_of(family.term, family.moves)
        pool = _pool(position, family, own)
        for count in (2, 3):
            for chosen in combinations(pool, count):
                if weights := _dependence([own, *chosen]):
                    yield from _holder(place, family, scale, [own, *chosen], weights)
        for other in pool if not place.lower else ():
            yield from _by_largest_term(place, family, scale, own, other)


def _engel_by_terms(place: Place, family: Family) -> Iterator[Move]:
    if place.lower and all(term.op == "div" for term in family.terms):
        for tops in ([t.args[0] for t in family.terms], [sqrt(t.args[0]) for t in family.terms]):
            others = [top**2 / term for top, term in zip(tops, family.terms, strict=True)]
            yield place.bound(theorem("engel", terms=tops, others=others))


def _pool(position: Position, family: Family, own: Powers) -> list[Powers]:
    """Terms whose sums are known, or simple."""
    found = [powers_of(term, family.moves)[1] for term in position.partners(family)]
    found += [{}, combined((own, 2))]
    movers = family.movers(family.term)[:3]
    found += [{mover: sp.S.One} for mover in movers]
    found += [{mover: -sp.S.One} for mover in movers[:1] if family.span]
    above = {base: sp.S.One for base, e in own.items() if not e.could_extract_minus_sign()}
    for base in own:
        if base.op == "add":
            found.append({base: sp.S.One})
            if base not in above:
                found += [combined((above, 1), ({base: sp.S.One}, 1)), above]
                found += [combined((above, 2)), combined((above, 2), ({base: sp.S.One}, 1))]
    for base, e in own.items():  # What is left of a·(a/b²) and the like once the root is gone.
        if base.op == "add" and e.is_negative and (len(own) > 2 or not above.keys() <= set(movers)):
            found += (
                [combined((own, -1), (top, 2)) for top in ({}, {movers[0]: sp.S.One})]
                if movers
                else []
            )
    if not family.span and movers:
        found.append({movers[0]: sp.Integer(2)})
    unique = [powers for k, powers in enumerate(found) if powers != own and powers not in found[:k]]
    return unique[:_MOST_PARTNERS]


def _dependence(terms: Sequence[Powers]) -> list[sp.Expr] | None:
    """Weights of sum 0 with which the terms multiply to 1, if just one of them is negative."""
    bases = list(dict.fromkeys(base for powers in terms for base in powers))
    if any(sum(base in powers for powers in terms) == 1 for base in bases):
        return None
    rows = [[sp.S.One] * len(terms), *([p.get(base, sp.S.Zero) for p in terms] for base in bases)]
    symbols = sorted(frozenset().union(*(e.free_symbols for row in rows for e in row)), key=str)
    trial = {symbol: sp.Rational(47 - 10 * k, 13) for k, symbol in enumerate(symbols)}
    numbers = [[e.xreplace(trial) for e in row] for row in rows]
    if not all(e.is_Rational for row in numbers for e in row):
        return None
    reduced, rank = fmpq_mat([[fmpq(e.p, e.q) for e in row] for row in numbers]).rref()
    if rank != len(terms) - 1:
        return None
    last = [reduced[k, rank] for k in range(rank)]
    weights = [*(-sp.Rational(int(x.p), int(x.q)) for x in last), sp.S.One]
    sides = [sp.sign(weight) for weight in weights]
    if 0 in sides or 1 not in (sides.count(1), sides.count(-1)):
        return None
    if symbols:
        (vector,) = sp.Matrix(rows).nullspace(simplify=True)[:1] or [None]
        if vector is None:
            return None
        weights = list(vector)
    odd = sides.index(1 if sides.count(1) == 1 else -1)
    unit = weights[0] if odd else weights[1]
    weights = [sp.factor(weight / unit) for weight in weights]
    whole = 1 if symbols else sp.ilcm(1, *(weight.q for weight in weights))
    return [sp.Symbol("mean") if k == odd else weight * whole for k, weight in enumerate(weights)]


def _holder(
    place: Place, family: Family, scale: Expr, terms: Sequence[Powers], weights: Sequence[sp.Expr]
) -> Iterator[Move]:
    mean = weights.index(sp.Symbol("mean"))
    if place.lower == (mean == 0):
        return
    factors = [powers for k, powers in enumerate(terms) if k != mean]
    exponents = [weight for k, weight in enumerate(weights) if k != mean]
    columns, written = [monomial(f) for f in factors], [from_sympy(e) for e in exponents]
    step = theorem("holder", columns=[family.column(c) for c in columns], exponents=written)
    part = BLANK if place.lower else root(BLANK, from_sympy(sp.factor(sum(exponents))))
    step |= {"solved": True} if place.lower else {}
    if exponents == [1, 1]:
        u, v = (family.column(monomial(combined((f, sp.S.Half)))) for f in factors)
        if all(e.is_even for powers in factors for e in powers.values()):
            step = theorem("cauchy_schwarz", terms=u, others=v)
            part = BLANK / family.total(columns[1]) if place.lower else part
        elif place.lower and all(e.is_positive for e in factors[1].values()):
            tops = family.column(monomial(terms[mean]))
            step = theorem("engel", terms=tops, others=family.column(columns[1]))
    yield place.bound(step | family.fields, times(scale, part))


def _by_largest_term(
    place: Place, family: Family, scale: Expr, own: Powers, other: Powers
) -> Iterator[Move]:
    """Σ t^(1 + p) <= (Σ t)^(1 + p), since each t is at most their sum."""
    if len(own) == len(other) == 1 and _unsigned(*own) == _unsigned(*other):
        (exponent,), (smaller,), term = own.values(), other.values(), monomial(other)
        most = times(scale, term, raised(family.total(term), from_sympy(exponent / smaller - 1)))
        columns = {"terms": family.column(most), "others": family.column(family.term)}
        yield place.bound(theorem("termwise", **columns, **family.fields))


def _unsigned(base: Expr) -> Expr:
    return base.args[0] if base.op == "abs" else base


def order(position: Position) -> Iterator[Move]:
    """Chebyshev's inequality, and rearrangement."""
    for place, family in position.families:
        if not family.is_regular:
            continue
        scale, own = powers_of(family.term, family.moves)
        partners = [powers_of(term, family.moves)[1] for term in position.partners(family)]
        above = {base: e for base, e in own.items() if not e.could_extract_minus_sign()}
        singles = [{base: e} for base, e in own.items()][:2]
        singles += [{b: e - 1} for b, e in own.items() if not e.is_number and b.op != "add"]
        sign = ONE if place.lower else -ONE
        splits = [above, *partners, *singles]
        for u in (u for k, u in enumerate(splits) if u and u != own and u not in splits[:k]):
            v = times(sign, monomial(combined((own, 1), (u, -1))))
            step = theorem("chebyshev", terms=family.column(monomial(u)), others=family.column(v))
            yield place.bound(step | family.fields, times(sign, scale, BLANK / family.count), True)
        for v in map(monomial, filter(None, partners)):
            columns = {
                "terms": family.column(family.term),
                "others": family.column(times(-sign, v)),
            }
            part = BLANK / family.total(times(-sign, v))
            yield place.bound(theorem("chebyshev", **columns, **family.fields), part, False)
        yield from _rearranged(position, place, family, scale, own)


def _rearranged(
    position: Position, place: Place, family: Family, scale: Expr, own: Powers
) -> Iterator[Move]:
    movers = family.movers(family.term)
    if len(movers) != 2 or any(len(family.movers(base)) != 1 for base in own):
        return
    here, there = movers
    u, v = (monomial({b: e for b, e in own.items() if m in walk(b)}) for m in movers)
    copies = dict(permutations_in(position.goal.hypotheses, position.goal.scope or Scope()))
    if here.name in copies:
        here, there, u, v = there, here, v, u
    if there.name in copies:
        moved: dict[str, object] = {"permutation": there.name}
        here = Expr("entry", there.args, copies[there.name])
    elif family.span:
        apart = [Fraction(n.name) for n in walk(there.args[0]) if n.op == "num"]
        if here.name != there.name or here.args[0] != var(family.span[0]) or len(apart) != 1:
            return
        moved = {"shift": int(apart[0])}
    elif len(family.cycle) != len(family.terms):
        return
    else:
        by, count = (
            family.cycle.index(there.name) - family.cycle.index(here.name),
            len(family.cycle),
        )
        moved = {"order": [(k + by) % count for k in range(count)]}
    sign = -ONE if place.lower else ONE
    columns = {
        "terms": family.column(u),
        "others": family.column(times(sign, replaced(v, there, here))),
    }
    step = theorem("rearrangement", **columns, **moved, **family.fields)
    yield place.bound(step, times(sign, scale, BLANK), False)


def squares(position: Position) -> Iterator[Move]:
    """Bessel's inequality: the sum of (1 - A a - B b)², where A = Σ a and B = Σ b."""
    linear = [n for n in position.ranged if n.op == "sum" and n.args[2].op == "entry"]
    if len(linear) > 1 and len({n.args[:2] for n in linear}) == 1:
        family = position.family_of(linear[0])
        rest = ONE
        for ranged in linear:
            rest -= ranged * term_at(ranged, var((family.span or "i")[0]))
        yield Move(theorem("squares", terms=rest, **family.fields))
