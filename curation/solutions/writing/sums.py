"""A polynomial inequality as a sum of a few uses of AM-GM, Muirhead, Schur and squares."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate

from flint import fmpq, fmpq_mpoly_ctx

from curation.solutions.writing.choosing import Choice, short_sum
from curation.solutions.writing.claims import Claim, Move, spelled
from curation.solutions.writing.display import GEQ, MARK, chain, cleaned, inline, listed, width
from curation.solutions.writing.forms import (
    cyclic_sum,
    over_one_denominator,
    parted,
    polynomial,
    primitive,
)
from curation.solutions.writing.pieces import Catalogue, Monomial, Piece
from curation.solutions.writing.signs import because
from curation.statement.expr import (
    ONE,
    ZERO,
    Expr,
    compare,
    number,
    rational_value,
    substitute,
    total,
    var,
    walk,
)
from curation.statement.triangle import rotations
from curation.verification.checker import facts
from curation.verification.checker.balls import as_fmpq
from curation.verification.checker.errors import require
from curation.verification.checker.facts import Poly
from curation.verification.checker.theorems.formulas import raised, times

_MOST_TERMS, _MOST_LETTERS, _HIGHEST_DEGREE = 110, 6, 15
_MOST_PARTS = 6
_NAMES = {
    "am_gm": "the AM-GM inequality",
    "schur": "Schur's inequality",
    "muirhead": "Muirhead's inequality",
}


def sum_of_theorems(claim: Claim) -> Iterator[Move]:
    if found := chosen(claim.given(h for h in claim.goal.hypotheses if h.op != "=")):
        yield found[0]


def with_conditions(claim: Claim) -> Iterator[Move]:
    """Multiples of an equation are harder to follow than homogenising, so this comes later."""
    if any(h.op == "=" for h in claim.goal.hypotheses) and (found := chosen(claim)):
        yield found[0]


def chosen(claim: Claim) -> tuple[Move, list[Poly]] | None:
    """The move, and the polynomials that it multiplies."""
    algebra = claim.algebra
    ratio = algebra.ratio(claim.goal.target)
    poly = ratio.top
    if not ratio.bottom.is_one() or not is_expanded(claim) or len(poly) > _MOST_TERMS:
        return None
    stated = (h.args[0] - h.args[1] for h in claim.goal.hypotheses if h.op == "=")
    equations, known = (
        [p for p in polys if not set(facts.used(p)) & algebra.atoms.keys()]
        for polys in ([algebra.ratio(h).top for h in stated], claim.slacks)
    )
    used = sorted({k for p in (poly, *equations, *known) for k in facts.used(p)})
    small = 1 <= len(used) <= _MOST_LETTERS and 0 < poly.total_degree() <= _HIGHEST_DEGREE
    if small and not set(used) & algebra.atoms.keys():
        writer = _Writer(claim, used, poly, known, equations)
        if choice := short_sum(writer.catalogue):
            factors = [primitive(writer.lifted(t))[1] for piece, _ in choice for t in piece.terms]
            return writer.move(choice), factors
    return None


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


class _Writer:
    """Says each piece, once it has checked it, and checks that they add up."""

    def __init__(
        self, claim: Claim, used: list[int], poly: Poly, known: list[Poly], equations: list[Poly]
    ) -> None:
        self.claim, self.algebra, self.used = claim, claim.algebra, used
        self.letters = [var(self.algebra.names[k]) for k in used]
        ring = fmpq_mpoly_ctx.get(("x", len(used)), "lex")

        def own(p: Poly) -> Poly:
            return ring.from_dict({tuple(m[k] for k in used): c for m, c in p.terms()})

        signed = [-1 in self.algebra.sign(x) for x in self.letters]
        point = [rational_value(dict(claim.tight).get(x.name, ZERO)) for x in self.letters]
        centre = [as_fmpq(value) for value in point if value and value > 0]
        ones = [fmpq(1)] * len(used)
        at_ones = not any(own(p)(*ones) for p in (poly, *equations))
        if len(centre) < len(used) or at_ones:
            centre = ones
        self.catalogue = Catalogue(
            own(poly), signed, centre, [*map(own, known)], [*map(own, equations)]
        )

    def lifted(self, poly: Poly) -> Poly:
        return poly.compose(*(self.algebra.ring.gen(k) for k in self.used))

    def _expr(self, poly: Poly, brief: bool | None = None) -> Expr:
        return polynomial(self.algebra, self.lifted(poly), brief)

    def _orders(self, gap: Poly) -> tuple[list[Monomial], Poly]:
        """The fewest orders of the letters that give the same average as all, and the sum."""
        catalogue = self.catalogue
        whole, own = sum(catalogue.moved(gap, g) for g in catalogue.group), catalogue.group[0]
        for orders in ([own], rotations(own)):
            part = sum(catalogue.moved(gap, g) for g in orders)
            if part * len(catalogue.group) == whole * len(orders):
                return orders, part
        return catalogue.group, whole

    def move(self, choice: Choice) -> Move:
        claim, left = self.claim, self.catalogue.poly
        results: list[tuple[str, Expr]] = []
        products, multiples = list[Expr](), dict[str, tuple[Poly, Poly]]()
        for piece, amount in choice:
            orders, gap = self._orders(piece.gap)
            share = amount / len(orders)
            left -= as_fmpq(share) * gap
            if piece.kind == "product":
                products.append(self._product(piece, orders, share))
            elif piece.kind == "equation":
                for order in orders:
                    equation, factor = (
                        self.catalogue.moved(p, order) for p in (*piece.terms, piece.factor)
                    )
                    _, before = multiples.get(str(equation), (equation, 0))
                    multiples[str(equation)] = (equation, before + as_fmpq(share) * factor)
            else:
                sentence, shown = self._theorem(piece, orders, gap)
                weight = self._expr(as_fmpq(share) * gap / shown)
                because(claim, weight, False)
                results.append((sentence, weight))
        # A term after a sum sign could be taken for a part of that sum.
        ordered = sorted([*products, self._expr(left)], key=lambda term: spelled(term) != term)
        form = cleaned(total(ordered))
        why = because(claim, form, claim.goal.strict)
        zeros = [self._multiple(factor, equation) for equation, factor in multiples.values()]
        surcharge = sum(100 + 6 * width(zero) for zero in zeros) + 150 * max(len(choice) - 2, 0)
        # Many terms with fractions for weights read like a certificate, and teach nothing.
        shown_numbers = (n for e in (form, *(w for _, w in results)) for n in walk(e))
        odd = {
            v.denominator for n in shown_numbers if (v := rational_value(n)) and v.denominator > 2
        }
        parts = sum(0.5 if piece.kind == "muirhead" else 1 for piece, _ in choice)
        parts += sum(1 + (denominator > 10) for denominator in odd)
        require(parts <= _MOST_PARTS, "its weights come from nowhere")
        surcharge += 100 * len(odd)
        require(all(width(zero) <= 48 for zero in zeros), "its multiplier comes from nowhere")
        conditions = listed(
            [inline(compare(self._expr(e), "=", 0)) for e, _ in multiples.values()] or [""]
        )
        if not results:
            whole = total([form, *zeros])
            require(len(left) + len(choice) + len(odd) <= _MOST_PARTS + 1 or not odd, "it is long")
            require(
                self.algebra.ratio(spelled(whole) - claim.goal.target).top.is_zero(),
                "it is another",
            )
            reasons = (", " if " and " in why + conditions else " and ").join(
                filter(None, (conditions, why))
            )
            shown = chain(claim.larger - claim.smaller, "=", whole, claim.sign, ZERO, end=",")
            idea = "write the difference of the sides as a sum of non-negative terms"
            return Move(idea, (f"We have{shown}because {reasons}.",), surcharge)
        if form != ZERO:
            start = f"Since {why}, we also have" if why else "Also,"
            results.append((start + chain(form, claim.sign, ZERO), ONE))
        if zeros:
            results.append((f"By the condition,{chain(total(zeros), '=', ZERO)}", ONE))
        theorems = dict.fromkeys(_NAMES[p.kind] for p, _ in choice if p.kind in _NAMES)
        sentences, weights = zip(*results, strict=True)
        if weights == (ONE,):  # It would be the claim once more.
            start = sentences[0][: sentences[0].rindex("\n$$\n", 0, -4)]
            start = re.sub(f"({MARK}[^{MARK}]*{MARK})+$", "", start)
            if start.startswith("By Muirhead"):
                return Move(f"apply {listed(theorems)}", (f"This holds b{start[1:-1]}.",))
            if start.startswith("By the AM-GM") and "$$" not in start:
                if " for " not in start and len(terms := choice[0][0].terms) <= 6:
                    start = f"{start[:-1]} for {listed(inline(self._expr(t)) for t in terms)},"
                return Move(f"apply {listed(theorems)}", (f"This holds b{start[1:-1]}.",))
            if start.endswith(("we get", "expands to")):
                return Move(f"apply {listed(theorems)}", (f"{start} the required inequality.",))
        return Move(f"apply {listed(theorems)}", (*sentences, _added(weights)), surcharge)

    def _multiple(self, factor: Poly, equation: Poly) -> Expr:
        if max(factor.coeffs(), default=0) < 0:
            factor, equation = -factor, -equation
        return over_one_denominator(self._expr(factor)) * self._expr(equation)

    def _product(self, piece: Piece, orders: list[Monomial], share: Fraction) -> Expr:
        factor, powers = piece.factor, []
        for base, exponent in zip(piece.terms, piece.numbers, strict=True):
            if exponent % 2:
                powers.append(raised(self._expr(base, False), number(exponent)))
                continue
            content, factors = base.factor()
            factor = factor * content**exponent
            for part, e in factors:
                if len(part) == 1:
                    factor = factor * part ** (e * exponent)
                else:
                    powers.append(self._expr(part, False) ** int(e * exponent))
        size, factor = primitive(factor)
        term = times(self._expr(factor), *powers)
        require(
            self.algebra.ratio(term * number(size)).top == self.lifted(piece.gap), "it is another"
        )
        if len(orders) > len(self.letters):
            return number(share * size) * Expr("sym_sum", (term, *self.letters))
        names = [x.name for x in self.letters]
        turns = [
            substitute(term, {n: self.letters[k] for n, k in zip(names, g, strict=True)})
            for g in orders
        ]
        return number(share * size) * (cyclic_sum(turns, names) if orders[1:] else term)

    def _theorem(self, piece: Piece, orders: list[Monomial], gap: Poly) -> tuple[str, Poly]:
        """The sentence, and the difference of the sides of the inequality that it ends in."""
        signed = self.letters if piece.kind != "am_gm" else map(self._expr, piece.terms)
        require(all(self.claim.shows(x, ">=") for x in signed), "a term may be negative")
        _, whole = primitive(gap / piece.factor)
        brief = width(self._expr(whole, False)) > 50
        summed = chain(
            self._expr(parted(whole)[0], brief), GEQ, self._expr(parted(whole)[1], brief)
        )
        if piece.kind == "muirhead":
            high, low = (tuple(map(int, term.monoms()[0])) for term in piece.terms)
            ahead = list(accumulate(a - b for a, b in zip(high, low, strict=True)))
            require(min(ahead) == ahead[-1] == 0, "they do not majorise")
            return f"By Muirhead's inequality, as ${high}$ majorises ${low}$,{summed}", whole
        if piece.kind == "schur":
            terms = [self._expr(primitive(term)[1]) for term in piece.terms]
            which = "" if terms[0].op == "var" else f" for {listed(map(inline, terms))}"
            turns = [x ** piece.numbers[0] * (x - y) * (x - z) for x, y, z in rotations(terms)]
            own = chain(cyclic_sum(turns, [x.name for x in self.letters]), GEQ, ZERO, end=",")
            return f"By Schur's inequality{which},{own}which expands to{summed}", whole
        size, single = primitive(piece.gap)
        above, below = parted(single)
        count, power = sum(piece.numbers), self.catalogue.one
        for term, weight in zip(piece.terms, piece.numbers, strict=True):
            power = power * term**weight
        require(power == (below * as_fmpq(size) / count) ** count, "it is not their mean")
        kind = "By the AM-GM inequality"
        if count > len(piece.terms) or size != 1:
            each = [inline(self._expr(term / as_fmpq(size))) for term in piece.terms]
            weights = f" with weights {listed(map(str, piece.numbers))}" * (count > len(each))
            kind += (
                f" for {listed(each)}{weights}"
                if len(each) <= 4
                else f" for {count} terms, each repeated as its coefficient says"
            )
        sentence = f"{kind},{chain(self._expr(above), GEQ, self._expr(below))}"
        if len(orders) == 1:
            return sentence, single
        over = (
            "cyclically" if len(orders) == len(self.letters) else "over all orders of the letters"
        )
        common, _ = primitive(gap / as_fmpq(size))
        divided = f" and dividing by {inline(number(common))}" if common != 1 else ""
        return f"{sentence}Summing this {over}{divided}, we get{summed}", whole


def _added(weights: tuple[Expr, ...]) -> str:
    if len(weights) == 1:
        scaled = f"Multiplied by {inline(weights[0])}, this" if weights != (ONE,) else "This"
        return f"{scaled} is the required inequality."
    if set(weights) == {ONE}:
        return "Adding these results gives the required inequality."
    if len(set(weights)) == 1:
        return (
            f"Adding these results and multiplying by {inline(weights[0])} gives the required "
            "inequality."
        )
    factors = listed(map(inline, weights))
    return (
        f"Multiplying these results by {factors} respectively and adding them gives the "
        "required inequality."
    )
