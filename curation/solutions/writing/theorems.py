"""A certificate's use of a theorem, in words."""

from __future__ import annotations

from dataclasses import replace

from curation.solutions.writing.claims import Claim, Move, sides_of
from curation.solutions.writing.display import (
    GEQ,
    LEQ,
    chain,
    cleaned,
    inline,
    listed,
    stated,
    tex,
    width,
)
from curation.statement.expr import (
    BINDERS,
    ZERO,
    Expr,
    compare,
    free_variables,
    var,
)
from curation.statement.latex import RELATION_SIGNS, name_latex
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.general.scope import put
from curation.verification.checker.general.sums import SumAlgebra
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.rules.classical import HOLE, uses
from curation.verification.checker.theorems.calculus import standard_bounds
from curation.verification.checker.theorems.use import Inequality, Use
from curation.verification.provers.classical.forms import Writer

_NAMES = {
    "am_gm": "the AM-GM inequality",
    "power_mean": "the power mean inequality",
    "cauchy_schwarz": "the Cauchy-Schwarz inequality",
    "engel": "the Cauchy-Schwarz inequality in Engel form",
    "holder": "Hölder's inequality",
    "minkowski": "Minkowski's inequality",
    "triangle_inequality": "the triangle inequality",
    "chebyshev": "Chebyshev's sum inequality",
    "rearrangement": "the rearrangement inequality",
    "schur": "Schur's inequality",
    "muirhead": "Muirhead's inequality",
    "jensen": "Jensen's inequality",
    "tangent_line": "the tangent line inequality",
    "bernoulli": "Bernoulli's inequality",
}
# For the steps that rest on a claim of their own: the idea, and how the claim is then used.
_METHODS = {
    "termwise": ("compare term by term", "Summing over all the terms, we get"),
    "factorwise": (
        "compare factor by factor",
        "Multiplying these inequalities between non-negative numbers, we get",
    ),
    "telescoping": (
        "compare with a telescoping sum",
        "When we add these up, the bounds telescope, and we get",
    ),
    "induction": ("use induction", "By induction,"),
    "logarithms": ("take logarithms", "As the logarithm is increasing, this gives"),
    "comparison": ("", "So"),
    "squares": ("use that squares are non-negative", "Since squares are non-negative,"),
}


def tidy(claim: Claim, expr: Expr) -> Expr:
    """The narrowest of the forms that the claim's algebra knows to be equal to it."""
    algebra, forms = claim.goal.general().algebra, [cleaned(expr)]
    assert isinstance(algebra, SumAlgebra)
    writer = Writer(algebra)

    def narrower(node: Expr) -> Expr:
        try:
            other = cleaned(writer.tidy(node))
            same = algebra.ratio(other - node).top.is_zero()
        except Rejected:
            return node
        return (
            other
            if same and (width(other), len(tex(other))) < (width(node), len(tex(node)))
            else node
        )

    def inwards(node: Expr) -> Expr:
        if not node.args or node.op == "entry":
            return node
        if node.op in BINDERS:
            inner = (
                claim.goal.general().at_index(node.name, *node.args[:2])
                if node.name not in claim.goal.variables
                else None
            )
            body = tidy(replace(claim, goal=inner), node.args[2]) if inner else node.args[2]
            return narrower(node.with_args((*node.args[:2], body)))
        return narrower(cleaned(node.with_args(map(inwards, node.args))))

    return inwards(forms[0])


def _plainer(claim: Claim, expr: Expr) -> Expr:
    """With tidy terms in its sums, but the same shape."""
    expr = cleaned(expr)
    if expr.op in (*BINDERS, "add"):
        whole = tidy(claim, expr)
        return whole if whole.op == expr.op or not free_variables(whole) else expr
    return expr.with_args(_plainer(claim, arg) for arg in expr.args)


def tidied(claim: Claim) -> Claim:
    return replace(claim, larger=tidy(claim, claim.larger), smaller=tidy(claim, claim.smaller))


def by_theorem(claim: Claim, step: Step, left: list[Claim]) -> Move:
    name, (*sides, rest) = step["name"], left
    require(
        not claim.is_plain or name not in ("squares", "muirhead", "schur") or claim.goal.scope,
        "the search adds these up",
    )
    found = uses(claim.goal.general(), step)
    use, inequality, context = found[0]
    parts = _side_conditions(claim, use, sides)
    idea, start = _opening(claim, use, inequality)
    larger, smaller = tidy(claim, inequality.larger), tidy(claim, inequality.smaller)
    sign = ">" if use.strict else GEQ
    done = rest.algebra.ratio(rest.goal.target).top.is_zero()
    if name == "logarithms" and done and context == var(HOLE):
        (inner,) = map(tidied, sides)
        text = (
            f"Both sides are positive. Taking logarithms, it suffices to show that{stated(inner)}"
        )
        return Move(idea, (text, inner))
    links: list[Expr | str] = [larger, sign, smaller]
    if name in _NAMES:  # Its terms are seen only in the form that the theorem has.
        raw = [_plainer(claim, end) for end in (inequality.larger, inequality.smaller)]
        if tex(raw[1]) != tex(smaller) and width(raw[1]) < 50:
            links[2:] = [raw[1], "=", smaller]
        if tex(raw[0]) != tex(larger) and width(raw[0]) < 50:
            links[:1] = [larger, "=", raw[0]]
    text = start + chain(*links)
    if use.strict and inequality.equality is not None and name in _NAMES:
        text += (
            "It is strict because "
            f"{inline(compare(tidy(claim, inequality.equality), step['apart'], 0))}. "
        )
    if context != var(HOLE):
        ends = [tidy(claim, put(context, {HOLE: end})) for end in (larger, smaller)]
        if all(end.op == "neg" for end in ends):
            ends = [end.args[0] for end in ends[::-1]]
        if ends != [larger, smaller]:
            text += f"Hence{chain(ends[0], sign, ends[1])}"
    if found[1:]:
        text += "We sum this cyclically. "
    if done:
        return Move(idea, (*parts, f"{text}This gives the required inequality."))
    rest = tidied(rest)
    return Move(idea, (*parts, f"{text}So it suffices to show that{stated(rest)}", rest))


def _side_conditions(claim: Claim, use: Use, sides: list[Claim]) -> list[str | Claim]:
    """Those that a glance does not settle are proved first."""
    parts: list[str | Claim] = []
    name = use.step["name"]
    for k, side in enumerate(sides):
        evident = side.proof is not None and side.proof["rule"] == "evident"
        central = (
            name in _METHODS
            and name != "squares"
            and side.smaller != ZERO
            and bool(
                free_variables(side.larger)
                - (claim.goal.scope.whole if claim.goal.scope else set())
                or side.goal.variables != claim.goal.variables
            )
        )
        if name == "induction" and k == len(sides) - 2:
            central = True
        if evident and not central:
            continue
        side = tidied(side)
        new = [h for h in side.goal.hypotheses if h not in claim.goal.general().hypotheses]
        where = f"for {_range(new)}, " if new else ""
        if name == "induction" and k == len(sides) - 1:
            *ends, known = new
            supposed = replace(
                side, larger=sides_of(known.args[0])[0], smaller=sides_of(known.args[0])[1]
            )
            parts += [
                (
                    f"For the induction step, let {_range(ends)} and suppose "
                    f"that{stated(tidied(supposed))}We have to show that{stated(side)}"
                ),
                side,
            ]
        elif name == "induction" and evident:
            parts.append(f"The base case is{stated(side, ',')}which is true.")
        else:
            parts += [
                f"We first show that{', ' if where else ''}{where}".rstrip() + stated(side),
                side,
            ]
    return parts


def _range(conditions: list[Expr]) -> str:
    if (
        len(conditions) == 2
        and conditions[0].args[0] == conditions[1].args[0]
        and ">" in conditions[0].op
        and "<" in conditions[1].op
    ):
        low, high = conditions
        return f"${tex(low.args[1])} {RELATION_SIGNS[low.op.replace('>', '<')]} {tex(high)}$"
    return listed(map(inline, conditions))


def _opening(claim: Claim, use: Use, inequality: Inequality) -> tuple[str, str]:
    """The idea, and the words before the inequality."""
    step, name = use.step, use.step["name"]
    if name in _METHODS:
        return _METHODS[name]
    if name == "standard_bound":
        letter = claim.fresh(1)[0]
        bound = standard_bounds(letter)[step["form"]]
        where = (
            f" for {_range([n for n in bound.needs if isinstance(n, Expr)])}" if bound.needs else ""
        )
        known = inline(compare(bound.larger, ">=", bound.smaller))
        at = inline(compare(letter, "=", tidy(claim, use.formula("term"))))
        return "use a standard bound", f"It is well known that {known}{where}. Taking {at}, we get"
    theorem, note = _NAMES.get(name, ""), ""
    if "function" in step:
        return _by_derivative(claim, use, inequality, theorem)
    if (
        name == "holder"
        and len(step["exponents"]) == 2
        and len(set(map(str, step["exponents"]))) == 1
    ):
        theorem = _NAMES["cauchy_schwarz"]
    if name in ("chebyshev", "rearrangement"):
        table = use.table("terms", "others")
        first, second = (", ".join(tex(row[k]) for row in table.rows) for k in (0, 1))
        note = f"The numbers ${first}$ are ordered in the same way as ${second}$. "
    if name == "am_gm":
        table = use.table("weights", "terms")
        weights, terms = (
            [inline(tidy(claim, row[k]) if not table.span else row[k]) for row in table.rows]
            for k in (0, 1)
        )
        if set(weights) != {"$1$"}:
            return (
                f"apply {theorem}",
                f"By {theorem} for {listed(terms)} with weights {listed(weights)},",
            )
    return f"apply {theorem}", f"{note}By {theorem},"


def _by_derivative(claim: Claim, use: Use, inequality: Inequality, theorem: str) -> tuple[str, str]:
    (inside,) = (need for need in inequality.needs if isinstance(need, Goal))
    letter, data = use.step["function"]
    within = replace(claim, goal=inside)
    formula, slope = (tidy(within, f) for f in (use.read(data, letter), inside.target))
    concave = formula.op == "neg"
    if concave:
        formula, slope = formula.args[0], tidy(within, -slope)
    ends = [h for h in inequality.defined[0].hypotheses if letter in free_variables(h)]
    where = f" for {_range(ends)}" if ends else ""
    x, primes = name_latex(letter), "''" if theorem else "'"
    shape = (
        ("concave" if concave else "convex")
        if theorem
        else ("decreasing" if concave else "increasing")
    )
    text = (
        f"The function $f({x}) = {tex(formula)}$ is {shape}{where}, because $f{primes}({x}) = "
        f"{tex(slope)} {LEQ if concave else GEQ} 0$ there. "
    )
    if not theorem:
        return "use that a function is monotone", text + "So"
    return f"apply {theorem}", f"{text}By {theorem},"
