"""A polynomial inequality as a sum of a few uses of AM-GM, Muirhead, Schur and squares."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import product

import numpy as np

from curation.solutions.writing.claims import Claim, Move, spelled
from curation.solutions.writing.display import GEQ, chain, cleaned, inline, listed, tex
from curation.solutions.writing.forms import cyclic_sum, parted, polynomial, primitive, simplest
from curation.solutions.writing.signs import because
from curation.statement.codec import expr_from_json, to_json
from curation.statement.expr import ONE, ZERO, Expr, number, rational_value, substitute, total, var
from curation.statement.triangle import rotations
from curation.verification.checker import facts
from curation.verification.checker.balls import as_fraction
from curation.verification.checker.errors import require
from curation.verification.checker.facts import Poly
from curation.verification.checker.goal import Step
from curation.verification.checker.rules.classical import HOLE, uses
from curation.verification.provers.classical.polynomials import Combination, centre_of

_MOST_TERMS, _MOST_THEOREMS, _MOST_SQUARES = 110, 6, 6
_NAMES = {
    "am_gm": "the AM-GM inequality",
    "schur": "Schur's inequality",
    "muirhead": "Muirhead's inequality",
}
Terms = tuple[tuple[tuple[int, ...], Fraction], ...]


@dataclass(frozen=True)
class _Piece:
    """A sentence that ends in an inequality, whose difference of sides is `gap`."""

    sentence: str
    gap: Poly
    weight: Expr


def sum_of_theorems(claim: Claim) -> Iterator[Move]:
    algebra = claim.algebra
    ratio = algebra.ratio(claim.goal.target)
    poly, used = ratio.top, facts.used(ratio.top)
    if not ratio.bottom.is_one() or any(k in algebra.atoms for k in used):
        return
    if not is_expanded(claim) or not 1 <= len(used) <= 5 or len(poly) > _MOST_TERMS:
        return
    names = [algebra.names[k] for k in used]
    terms = {tuple(int(m[k]) for k in used): as_fraction(c) for m, c in poly.terms()}
    signed = tuple(-1 in algebra.sign(var(name)) for name in names)
    centre = tuple(centre_of(names, terms, [dict(claim.tight)]))
    if steps := _steps(tuple(names), tuple(terms.items()), signed, centre):
        yield _written(claim, poly, list(steps))


def is_expanded(claim: Claim) -> bool:
    """Whether the reader has the terms before them: no brackets are left, and none cancel."""
    algebra = claim.algebra
    sides = [spelled(side) for side in (claim.larger, claim.smaller)]
    if not all(map(_is_flat, sides)):
        return False
    above, below = (algebra.ratio(side).top for side in sides)
    return len(above) + len(below) == len(above - below)


def _is_flat(expr: Expr) -> bool:
    if expr.op == "mul":
        moving = [arg for arg in expr.args if rational_value(arg) is None]
        return _is_flat(moving[0]) if len(moving) == 1 else all(map(_is_monomial, moving))
    return all(map(_is_flat, expr.args)) if expr.op in ("add", "neg") else _is_monomial(expr)


def _is_monomial(expr: Expr) -> bool:
    if expr.op == "div":
        return rational_value(expr.args[1]) is not None and _is_monomial(expr.args[0])
    return expr.op != "add" and (expr.op in ("root", "abs") or all(map(_is_monomial, expr.args)))


@lru_cache(maxsize=512)
def _steps(
    names: tuple[str, ...], terms: Terms, signed: tuple[bool, ...], centre: tuple[Fraction, ...]
) -> tuple[Step, ...]:
    if _fails_somewhere(terms, signed):
        return ()
    problem = Combination(list(names), dict(terms), list(signed), list(centre))
    for with_squares in (False, True):
        steps = problem.solve(with_squares)
        squares = sum(step["name"] == "squares" for step in steps)
        if steps and squares <= _MOST_SQUARES and len(steps) - squares / 2 <= _MOST_THEOREMS:
            return tuple(to_json(steps))
    return ()


def _fails_somewhere(terms: Terms, signed: tuple[bool, ...]) -> bool:
    """A look at a grid spares most of the linear programs that have no solution."""
    values = (
        (0.0, 0.125, 0.5, 0.875, 1.0, 1.25, 3.0, 16.0) if len(signed) < 4 else (0.0, 0.5, 1.0, 3.0)
    )
    grid = np.array(list(product(*((*values, -1.0, -0.5) if s else values for s in signed))))
    powers = (grid[:, None, :] ** np.array([m for m, _ in terms])).prod(axis=2)
    each = powers * np.array([float(c) for _, c in terms])
    return bool((each.sum(axis=1) < -1e-9 * abs(each).sum(axis=1)).any())


def _written(claim: Claim, poly: Poly, steps: list[Step]) -> Move:
    algebra, pieces, squares, left = claim.algebra, [], [], poly
    for step in steps:
        found = uses(claim.goal, step)
        require(
            all(algebra.shows(n) for _, i, _ in found for n in i.needs if isinstance(n, Expr)),
            "a term may be negative",
        )
        weights = [substitute(context, {HOLE: ONE}) for _, _, context in found]
        gaps = [algebra.ratio(i.larger - i.smaller).top for _, i, _ in found]
        left -= sum(algebra.ratio(w).top * gap for w, gap in zip(weights, gaps, strict=True))
        if step["name"] == "squares":
            squares.append(_square(claim, step))
        else:
            because(claim, weights[0], False)
            pieces.append(_theorem(claim, step, gaps, weights[0]))
    rest = polynomial(algebra, left)
    form = cleaned(total([*squares, rest]))
    why = because(claim, form, claim.goal.strict)
    theorems = list(dict.fromkeys(_NAMES[s["name"]] for s in steps if s["name"] in _NAMES))
    explained = algebra.ratio(
        spelled(total([form, *(p.weight * algebra.expr(p.gap) for p in pieces)]))
    )
    require(explained.top == poly and explained.bottom.is_one(), "the pieces do not add up")
    if not pieces:
        shown = chain(claim.larger - claim.smaller, "=", form, claim.sign, ZERO, end=",")
        return Move(
            "write the difference of the sides with squares", (f"We have{shown}because {why}.",)
        )
    if form != ZERO:
        sentence = (
            f"Since {why or 'it is a positive number'}, we also have{chain(form, claim.sign, ZERO)}"
        )
        pieces.append(_Piece(sentence, poly, ONE))
    return Move(f"apply {listed(theorems)}", (*(p.sentence for p in pieces), _added(pieces)))


def _square(claim: Claim, step: Step) -> Expr:
    algebra = claim.algebra
    size, base = primitive(algebra.ratio(expr_from_json(step["terms"][0])).top)
    weight = substitute(expr_from_json(step.get("in", HOLE)), {HOLE: number(size**2)})
    lead, monomial = primitive(algebra.ratio(weight).top)
    common = base.term_content()
    term = (
        polynomial(algebra, monomial * common**2) * polynomial(algebra, base / common, False) ** 2
    )
    cycle = step.get("cycle", [])
    turns = [
        substitute(term, dict(zip(cycle, map(var, turn), strict=True))) for turn in rotations(cycle)
    ]
    return number(lead) * cyclic_sum(turns or [term], cycle)


def _theorem(claim: Claim, step: Step, gaps: list[Poly], weight: Expr) -> _Piece:
    algebra, name = claim.algebra, step["name"]
    _, first, _ = uses(claim.goal, step)[0]
    size, gap = primitive(sum(gaps))
    above, below = (polynomial(algebra, side) for side in parted(gap))
    summed, scaled = chain(above, GEQ, below), cleaned(weight * number(size))
    if name == "muirhead":
        high, low = (f"$({', '.join(row)})$" for row in step["exponents"])
        return _Piece(f"By Muirhead's inequality, as {high} majorises {low},{summed}", gap, scaled)
    if name == "schur":
        terms = [expr_from_json(term) for term in step["terms"]]
        which = "" if terms[0].op == "var" else f" for {listed(map(inline, terms))}"
        own = cyclic_sum(first.larger.args, claim.letters)
        start = chain(own, GEQ, ZERO, end=",")
        return _Piece(f"By Schur's inequality{which},{start}which expands to{summed}", gap, scaled)
    terms = [expr_from_json(term) for term in step["terms"]]
    counts = [expr_from_json(w) for w in step.get("weights", ["1"] * len(terms))]
    larger, mean = cleaned(first.larger), simplest(algebra, first.smaller)
    kind = "By the AM-GM inequality"
    if set(counts) != {ONE}:
        kind += f" for {listed(map(inline, terms))} with weights {listed(map(tex, counts))}"
    if len(gaps) == 1:
        return _Piece(f"{kind},{chain(larger, GEQ, mean)}", gaps[0], cleaned(weight))
    one = chain(larger, GEQ, mean)
    divided = f" and dividing by {inline(number(size))}" if size != 1 else ""
    return _Piece(
        f"{kind},{one}Adding this to its cyclic shifts{divided}, we get{summed}", gap, scaled
    )


def _added(pieces: list[_Piece]) -> str:
    weights = [piece.weight for piece in pieces]
    if len(pieces) == 1:
        scaled = f"Multiplied by {inline(weights[0])}, this" if weights != [ONE] else "This"
        return f"{scaled} is what we had to show."
    count = ("two", "three", "four", "five", "six", "seven")[len(pieces) - 2]
    if set(weights) == {ONE}:
        return f"Adding these {count} results gives what we had to show."
    factors = listed(map(inline, weights))
    return f"Multiplying these {count} results by {factors} and adding them completes the proof."
