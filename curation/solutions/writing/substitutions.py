"""Moves that change the letters. Each new letter is a function of the old, so nothing is lost."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

from curation.solutions.writing.claims import Claim, Move
from curation.solutions.writing.display import (
    cleaned,
    equations,
    inline,
    listed,
    names,
    stated,
    width,
)
from curation.solutions.writing.forms import collected, factored, polynomial, primitive, simplest
from curation.statement.expr import (
    ONE,
    RELATIONS,
    Expr,
    call,
    compare,
    free_variables,
    number,
    product,
    substitute,
    total,
    var,
)
from curation.statement.triangle import rotations
from curation.verification.checker import facts
from curation.verification.checker.algebra import Algebra
from curation.verification.checker.balls import as_fraction
from curation.verification.checker.errors import require
from curation.verification.provers.inspection import moving_atoms

Values = dict[str, Expr]


def _signs(claim: Claim, new: Values) -> list[Expr]:
    require(all(claim.shows(value, ">=") for value in new.values()), "one may be negative")
    return [compare(var(n), ">" if claim.shows(v, ">") else ">=", 0) for n, v in new.items()]


def _said(signs: list[Expr]) -> str:
    if len({sign.op for sign in signs}) > 1:
        return listed(map(inline, signs))
    return f"${''.join(names([s.args[0]]) + ', ' for s in signs[:-1])}{inline(signs[-1])[1:]}"


def changed(claim: Claim, old: Values, new: Values, known: list[Expr]) -> Claim:
    """With these facts on the new letters, and the old hypotheses that do not follow from them."""
    moved = [substitute(h, old) for h in claim.goal.hypotheses]
    bare = claim.changed(old, new, known)
    algebra = bare.given(
        (*known, *(compare(var(n), "=", var(n)) for h in moved for n in sorted(free_variables(h))))
    ).algebra
    left = [h for h in moved if h.op not in RELATIONS or not algebra.shows(h)]

    tidy = partial(collected, algebra)
    after = bare.given([*known, *(h.with_args(map(tidy, h.args)) for h in left)])
    return after.showing(tidy(bare.larger), tidy(bare.smaller))


def _move(idea: str, start: str, after: Claim, known: list[Expr]) -> Move:
    conditions = [h for h in after.goal.hypotheses if h.op == "=" and h not in known]
    condition = f" Then {listed(map(inline, conditions))}." if conditions else ""
    return Move(idea, (f"{start}{condition} It suffices to show that{stated(after)}", after))


def ravi(claim: Claim) -> Iterator[Move]:
    if len(claim.goal.variables) != 3:
        return
    old = [var(name) for name in sorted(claim.goal.variables)]
    if all(claim.shows(b + c - a, ">=") for a, b, c in rotations(old)):
        letters = claim.fresh(3)
        new = {
            x.name: (b + c - a) / 2 for x, (a, b, c) in zip(letters, rotations(old), strict=True)
        }
        values = {a.name: y + z for a, (_, y, z) in zip(old, rotations(letters), strict=True)}
        signs = _signs(claim, new)
        start = (
            f"As ${names(old)}$ satisfy the triangle inequality, we can put "
            f"{equations(values)} with {_said(signs)}."
        )
        yield _move("use Ravi's substitution", start, changed(claim, values, new, signs), signs)


def roots(claim: Claim) -> Iterator[Move]:
    """Letters that stand under roots of their own become powers."""
    algebra = claim.algebra
    ratio = algebra.ratio(claim.goal.target)
    atoms = [algebra.atoms[k] for k in moving_atoms(claim.goal, ratio.top * ratio.bottom)]
    if not all(atom.index and atom.expr.args[0].op == "var" for atom in atoms):
        return
    old = sorted({atom.expr.args[0].name for atom in atoms})
    if not old or (index := math.lcm(*(atom.index for atom in atoms))) > 6:
        return
    pairs = list(zip(old, claim.fresh(len(old)), strict=True))
    values, new = (
        {a: x**index for a, x in pairs},
        {x.name: call("root", var(a), index) for a, x in pairs},
    )
    signs = _signs(claim, new)
    start = f"Put {equations(values)} with {_said(signs)}."
    yield _move("substitute to remove the roots", start, changed(claim, values, new, signs), signs)


def ratios(claim: Claim) -> Iterator[Move]:
    """The substitutions that make a condition on three or four positive letters an identity."""
    old = [var(name) for name in sorted(claim.goal.variables)]
    conditions = [h for h in claim.goal.hypotheses if h.op == "="]
    if len(old) not in (3, 4) or len(conditions) != 1 or not all(claim.shows(a, ">") for a in old):
        return
    letters, ways = claim.fresh(len(old)), list[tuple[list[Expr], list[Expr]]]()
    turns = rotations(letters)
    if claim.shows(product(old), "=", ONE):
        leading = [product(old[:k]) for k in range(len(old))]
        ways.append(([x / y for x, y, *_ in turns], [ONE / p for p in leading]))
        ways.append(([y / x for x, y, *_ in turns], leading))
    for k in map(number, (1, 2)):
        if claim.shows(total(shares := [a / (a + k) for a in old]), "=", ONE):
            ways.append(([cleaned(k * x / total(rest)) for x, *rest in turns], shares))
        if claim.shows(total(shares := [k / (a + k) for a in old]), "=", ONE):
            ways.append(([cleaned(k * total(rest) / x) for x, *rest in turns], shares))
    for forwards, backwards in ways:
        values = {a.name: value for a, value in zip(old, forwards, strict=True)}
        new = {x.name: value for x, value in zip(letters, backwards, strict=True)}
        signs, reason = _signs(claim, new), inline(conditions[0])
        if backwards[-1].op == "div" and backwards[-1].args[1].op == "add":
            reason = f"the condition says that {inline(compare(total(backwards), '=', 1))}"
        start = f"Since {reason}, we can put {equations(values)} with {_said(signs)}."
        yield _move(
            "remove the condition by a substitution",
            start,
            changed(claim, values, new, signs),
            signs,
        )


def eliminate(claim: Claim) -> Iterator[Move]:
    """Solve a condition for a letter in which it is linear."""
    algebra = claim.algebra
    for h in claim.goal.hypotheses:
        poly = algebra.ratio(h.args[0] - h.args[1]).top if h.op == "=" else algebra.one
        for name in reversed(claim.letters) if not moving_atoms(claim.goal, poly) else ():
            layers = facts.coefficients(primitive(poly)[1], algebra.index(name))
            if len(layers) != 2:
                continue
            rest, lead = layers
            own = [g for g in claim.goal.hypotheses if name not in free_variables(g)]
            note = ""
            if 0 in algebra.poly_sign(lead):  # The other two parts of the equation may fix it.
                if algebra.poly_sign(rest) == facts.POSITIVE:
                    rest, lead = -rest, -lead
                if algebra.poly_sign(rest) != facts.NEGATIVE or not claim.shows(var(name), ">"):
                    continue
                below, above = polynomial(algebra, lead), polynomial(algebra, -rest)
                own.append(compare(below, ">", 0))
                note = (
                    f"{inline(compare(below * var(name), '=', above))}, so {inline(own[-1])} and "
                )
            values = {name: factored(algebra, algebra.quotient(-rest, lead))}
            if lead.is_constant() and abs(lead.leading_coefficient()) == 1:
                values = {name: simplest(algebra, values[name])}
            after = changed(claim, values, {}, own)
            require(width(after.larger - after.smaller) <= 60, "it has grown too much")
            text = f"The condition gives {note}{equations(values)}. "
            new = [g for g in after.goal.hypotheses if g not in own and g.op != "!="]
            if len(after.letters) == 1 and (bounded := _bounded(after)):
                text, after = f"{text}{bounded[0]} ", bounded[1]
            elif 0 < len(new) <= 4:
                text += f"Then {listed(map(inline, new))}. "
            text += f"It suffices to show that{stated(after)}"
            yield Move(f"eliminate {inline(var(name))}", (text, after))
            return


def narrow(claim: Claim) -> Iterator[Move]:
    if len(claim.letters) == 1 and (bounded := _bounded(claim)):
        yield Move("", bounded)


def _bounded(claim: Claim) -> tuple[str, Claim] | None:
    """Turn a hypothesis in the only letter into a bound on it."""
    algebra = claim.algebra
    for h in claim.goal.hypotheses:
        if h.op not in ("<", "<=", ">=", ">") or [*free_variables(h)] != claim.letters[:1]:
            continue
        x, gap = var(claim.letters[0]), h.args[0] - h.args[1]
        ratio, others = algebra.ratio(gap), [g for g in claim.goal.hypotheses if g != h]
        if ratio.bottom.is_one() and ratio.top.total_degree() <= 1:
            continue
        roots = [
            as_fraction(-f(*[0] * algebra.ring.nvars()) / f.leading_coefficient())
            for f, _ in ratio.top.factor()[1]
            if f.total_degree() == 1
        ]
        bounds = [compare(x, sign, number(root)) for root in roots for sign in (">=", "<=")]
        plain = Algebra(others, [x])
        for bound in (bound for bound in bounds if not plain.shows(bound)):
            beyond = compare(x, "<" if bound.op == ">=" else ">", bound.args[1])
            fails = compare(gap, "<" if ">" in h.op else ">", 0)
            if Algebra([*others, beyond], [gap]).shows(fails):
                said = compare(factored(algebra, ratio), h.op, 0)
                text = f"From the hypotheses, {inline(said)}, so {inline(bound)}."
                return text, claim.given([*others, h, bound])
    return None


def shift(claim: Claim) -> Iterator[Move]:
    """Measure each letter from its lower bound."""
    algebra = claim.algebra
    ranges = {name: algebra.facts.ranges[algebra.index(name)] for name in claim.letters}
    ends = {n: number(as_fraction(r.low)) for n, r in ranges.items() if r.low and r.high is None}
    if ends:
        pairs = list(zip(ends, claim.fresh(len(ends)), strict=True))
        values, new = (
            {a: x + ends[a] for a, x in pairs},
            {x.name: var(a) - ends[a] for a, x in pairs},
        )
        signs = _signs(claim, new)
        own = [h for h in claim.goal.hypotheses if not free_variables(h) & values.keys()]
        start = f"Put {equations(values)} with {_said(signs)}."
        yield _move("shift the variables", start, changed(claim, values, new, own + signs), signs)


def gaps(claim: Claim) -> Iterator[Move]:
    """Where one letter is known to exceed another, it is that one plus a new one."""
    below: Values = {}
    for h in claim.goal.hypotheses:
        if h.op in ("<", "<=", ">=", ">") and all(side.op == "var" for side in h.args):
            larger, smaller = h.args if ">" in h.op else h.args[::-1]
            below.setdefault(larger.name, smaller)
    pairs = list(zip(below, claim.fresh(len(below)), strict=True)) if below else []
    values, new = {a: below[a] + x for a, x in pairs}, {x.name: var(a) - below[a] for a, x in pairs}
    for _ in pairs[1:]:
        values = {a: cleaned(substitute(value, values)) for a, value in values.items()}
    if pairs and not any(free_variables(value) & values.keys() for value in values.values()):
        signs = _signs(claim, new)
        own = [h for h in claim.goal.hypotheses if not free_variables(h) & values.keys()]
        start = f"Put {equations(values)} with {_said(signs)}."
        after = changed(claim, values, new, own + signs)
        yield _move("work with the differences of the variables", start, after, signs)
