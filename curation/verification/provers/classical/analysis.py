"""Moves for logarithms, variable exponents and other functions of one variable."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import combinations, pairwise

from curation.statement.expr import (
    ONE,
    RELATIONS,
    TRIGONOMETRIC,
    ZERO,
    Expr,
    call,
    compare,
    free_variables,
    number,
    total,
    var,
    walk,
)
from curation.verification.checker import facts
from curation.verification.checker.algebra import Ratio, is_number
from curation.verification.checker.balls import as_fraction
from curation.verification.checker.errors import Rejected
from curation.verification.checker.general.scope import has_index, put
from curation.verification.checker.theorems.formulas import derivative, over, raised, times
from curation.verification.provers.classical.forms import (
    is_transcendental,
    monomial,
    negated,
    outside_ranges,
    powers_of,
    replaced,
)
from curation.verification.provers.classical.moves import BLANK, Move, theorem
from curation.verification.provers.classical.position import Position
from curation.verification.search.domain import terms_of

# The standard bounds on a function, from below and from above.
_FORMS = {
    "exp": (["exp"], []),
    "ln": (["ln_below", "ln_below_past_1"], ["ln_above", "ln_above_past_1"]),
    "sin": (["sin_below", "jordan"], ["sin_above"]),
    "cos": (["cos_below"], []),
    "tan": (["tan_below"], []),
}


def logarithms(position: Position) -> Iterator[Move]:
    """Compare the logarithms of the two sides, if that undoes a product or a variable power."""
    if "logarithms" in position.path[-2:]:
        return
    for target in dict.fromkeys((position.goal.target, position.normal)):
        terms = terms_of(target)
        smaller = [negated(term) for term in terms if term.op == "neg"]
        larger = [term for term in terms if term.op != "neg"]
        alone = [side[0] for side in (larger, smaller) if len(side) == 1]
        if larger and smaller and any(map(_is_undone, alone)):
            step = theorem("logarithms", larger=total(larger), smaller=total(smaller), rest=ZERO)
            yield Move(
                step | ({"strict": True} if position.goal.strict else {}),
                int(bool(position.path) or len(alone) < 2),
            )


def _is_undone(term: Expr) -> bool:
    if term.op in ("mul", "div") or (term.op in ("pow", "root") and not is_transcendental(term)):
        return any(map(_is_undone, term.args))
    return term.op == "prod" or (is_transcendental(term) and term.op not in ("ln", "log"))


def logarithm_bounds(position: Position) -> Iterator[Move]:
    """Gather the logarithms by their coefficients, and bound the first such group.

    Near a point of equality, each group tends to be the logarithm of something near 1.
    """
    if not any(node.op in ("ln", "log") for node in outside_ranges(position.goal.target)):
        return
    writer = position.scratch()
    algebra, ratio = writer.algebra, writer.algebra.ratio(position.goal.target)
    logs = [k for k in facts.used(ratio.top) if k in algebra.logarithms]
    if all(is_number(algebra.generator(k)) for k in logs) or set(logs) & set(
        facts.used(ratio.bottom)
    ):
        return
    groups: dict[tuple[int, ...], dict[int, Fraction]] = defaultdict(dict)
    parts = [part for part in algebra.collected(ratio.top, logs) if not part[0].is_one()]
    common = reduce(facts.Poly.gcd, (coefficient for _, coefficient in parts))
    for log, coefficient in parts:
        if log.total_degree() > 1:
            return
        for exponents, c in (coefficient / common).terms():
            groups[exponents][facts.used(log)[0]] = as_fraction(c)
    moving = (g for g in groups.items() if not all(is_number(algebra.generator(k)) for k in g[1]))
    exponents, group = max(moving, key=lambda item: (sum(item[0]), item[0]))
    weight = writer.factored(
        algebra.quotient(common * algebra.ring.from_dict({exponents: 1}), ratio.bottom)
    )
    if not position.samples.allow(weight):
        weight, group = negated(weight), {k: -c for k, c in group.items()}
    sizes = [abs(c) for c in group.values()]
    for scale in dict.fromkeys((Fraction(1), min(sizes), max(sizes))):
        bases = [(writer.factored(algebra.logarithms[k]), c / scale) for k, c in group.items()]
        above, below = ([raised(b, number(e * s)) for b, e in bases if e * s > 0] for s in (1, -1))
        context = times(number(scale), weight, BLANK)
        for form, term in (
            ("ln_below", over(times(*above), times(*below))),
            ("ln_below_past_1", over(times(*above), times(*below))),
            ("ln_above_past_1", over(times(*below), times(*above))),
        ):
            yield Move(theorem("standard_bound", form=form, term=term) | {"in": context}, 0)


def logarithm_products(position: Position) -> Iterator[Move]:
    """Logarithms that are multiplied: AM-GM makes a sum of them, which is one logarithm."""
    target = position.goal.target
    if any(n.op == "div" and n.args[1].op == "ln" for n in outside_ranges(target)):
        writer = position.scratch()
        ratio = writer.algebra.ratio(target)
        below = writer.factored(Ratio(ratio.bottom, writer.algebra.one))
        step = theorem("comparison", larger=position.tidy(target * below), smaller=ZERO, rest=ZERO)
        yield Move(step | {"in": BLANK / below, "strict": position.goal.strict}, 0)
    products = (n for n in outside_ranges(target) if n.op == "mul" and len(n.args) == 2)
    for place in position.places(
        target, [n for n in products if all(map(is_transcendental, n.args))]
    ):
        if not place.lower:
            yield place.bound(theorem("am_gm", terms=place.part.args), (BLANK / 2) ** 2)
        for factor in place.part.args:
            if factor.op == "ln" and _takes_both_signs(position, factor):
                yield _cases(factor.args[0] - 1)


def _takes_both_signs(position: Position, formula: Expr) -> bool:
    return not position.samples.allow(formula) and not position.samples.allow(-formula)


def _cases(formula: Expr) -> Move:
    return Move({"rule": "cases", "on": formula, "relations": [">=", "<="]}, 0)


def standard_bounds(position: Position) -> Iterator[Move]:
    target = position.goal.target
    parts = [n for n in outside_ranges(target) if not is_number(n)]
    bare = any(n.op == "var" for n in walk(_without_angles(target)))
    parts = [n for n in parts if is_transcendental(n) or (n.op in TRIGONOMETRIC and bare)]
    for place in position.places(target, parts):
        part = place.part
        if part.op == "pow" and part.args[0].op == "e":
            part = call("exp", part.args[1])
        for form in _FORMS.get(part.op, ([], []))[not place.lower]:
            yield place.bound(theorem("standard_bound", form=form, term=part.args[0]))
        if part.op in ("pow", "root"):
            base, exponent = part.args[0], part.args[1] if part.op == "pow" else ONE / part.args[1]
            backwards = {} if place.lower else {"reversed": True}
            yield place.bound(theorem("bernoulli", term=base, exponent=exponent, **backwards))
            step = theorem("bernoulli", term=ONE / base, exponent=exponent, reversed=True)
            if place.lower:
                yield place.bound(step, ONE / BLANK, False)


def _without_angles(expr: Expr) -> Expr:
    return ZERO if expr.op in TRIGONOMETRIC else expr.with_args(map(_without_angles, expr.args))


def monotony(position: Position) -> Iterator[Move]:
    """The sign of the derivative in one variable, from a point where the goal is seen to hold."""
    goal, name = position.goal, position.fresh("tuvw")
    special = [
        n for n in outside_ranges(goal.target) if is_transcendental(n) or n.op in TRIGONOMETRIC
    ]
    if not any(map(is_transcendental, special)) and is_number(_without_angles(goal.target)):
        return
    inner = (n for part in special for n in outside_ranges(part) if n.op in ("var", "entry"))
    movers = [m for m in dict.fromkeys(inner) if m.op == "entry" or not _is_index(m, goal.target)]
    for mover in movers[:3]:
        for scale, function in _scaled(position, mover, var(name)):
            for start in _starts(position, mover):
                if not position.samples.allow(put(function, {name: start})):
                    continue
                sides = [s for s in (1, -1) if not position.samples.allow((start - mover) * s)]
                if len(sides) == 2 and position.path[-1:] != ("cases",):
                    slope = put(derivative(function, name), {name: mover})
                    if position.samples.allow(slope * (mover - start)):
                        yield _cases(mover - start)
                elif len(sides) == 1:
                    rising = sides == [1]
                    ends = [start, mover] if rising else [mover, start]
                    formula = function if rising else negated(function)
                    step = theorem("increasing", function=[name, formula], ends=ends)
                    yield Move(step | {"in": times(scale, BLANK)})


def _is_index(letter: Expr, expr: Expr) -> bool:
    indexed = (n for n in outside_ranges(expr) if n.op in ("entry", "sum", "prod", "factorial"))
    return any(letter.name in free_variables(node) for node in indexed)


def _scaled(position: Position, mover: Expr, x: Expr) -> Iterator[tuple[Expr, Expr]]:
    """The target as a function, over a positive factor that makes its derivative simpler."""
    target, scales = position.goal.target, []
    with suppress(Rejected):
        writer = position.scratch()
        algebra, ratio = writer.algebra, writer.algebra.ratio(target)
        logs = [k for k in algebra.logarithms if mover in walk(algebra.generator(k))]
        leads = [c for log, c in algebra.collected(ratio.top, logs) if not log.is_one()]
        for top in (*leads[:1], algebra.one):
            scales.append(writer.factored(algebra.quotient(top, ratio.bottom)))
        for term in terms_of(position.normal):
            _, powers = powers_of(term, lambda node: mover in walk(node))
            if not all(exponent.is_number for exponent in powers.values()):
                scales.append(monomial(powers))
    for scale in dict.fromkeys((*scales, ONE)):
        scale = scale if position.samples.allow(scale) else negated(scale)
        if scale == ONE or (mover in walk(scale) and position.shows(compare(scale, ">", 0))):
            with suppress(Rejected):
                function = replaced(
                    target if scale == ONE else position.tidy(target / scale), mover, x
                )
                derivative(function, x.name)
                yield scale, function


def _starts(position: Position, mover: Expr) -> list[Expr]:
    comparisons = (
        h.args[::k] for h in position.goal.hypotheses if h.op in RELATIONS for k in (1, -1)
    )
    stated = [end for side, end in comparisons if side == mover and not has_index(end)]
    others = [n for n in outside_ranges(position.goal.target) if n.op == mover.op and n != mover]
    found = dict.fromkeys([*stated, *position.points, ONE, ZERO, Expr("e"), *others[:2]])
    return [start for start in found if mover not in walk(start)]


def signs(position: Position) -> Iterator[Move]:
    """Cases: on which of two terms is the larger, if a product turns on that; on a sum's sign."""
    target = position.goal.target
    entries = list(dict.fromkeys(n for n in outside_ranges(target) if n.op == "entry"))
    indices = sorted(free_variables(target))
    pairs = [*pairwise(entries), *combinations(map(var, indices), 2)]
    if target.op == "mul" and "cases" not in position.path[-1:] and not position.is_plain:
        for one, other in pairs:
            if position.samples.vanishes(replaced(target, one, other)):
                yield _cases(one - other)
    for node in outside_ranges(target):
        if node.op == "abs" and has_index(node) and _takes_both_signs(position, node.args[0]):
            yield _cases(node.args[0])
