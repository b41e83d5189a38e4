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
from curation.solutions.writing.tidying import in_its_shape, negated, same, tidied, tidy
from curation.statement.expr import (
    ZERO,
    Expr,
    compare,
    free_variables,
    var,
)
from curation.statement.latex import RELATION_SIGNS, name_latex
from curation.verification.checker.errors import require
from curation.verification.checker.general.scope import put
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.proofs import check_proof
from curation.verification.checker.rules.classical import HOLE, uses
from curation.verification.checker.theorems.calculus import standard_bounds
from curation.verification.checker.theorems.use import Inequality, Use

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


def by_theorem(claim: Claim, step: Step, left: list[Claim]) -> Move:
    name, (*sides, rest) = step["name"], left
    require(claim.goal.scope or name not in ("squares", "muirhead", "schur"), "it is searched for")
    found = uses(claim.general, step)
    use, inequality, context = found[0]
    parts = _side_conditions(claim, use, sides)
    idea, start = _opening(claim, use, inequality)
    done = not rest.goal.strict and rest.algebra.ratio(rest.goal.target).top.is_zero()
    if name == "logarithms" and done and context == var(HOLE):
        (inner,) = map(tidied, sides)
        text = "Both sides are positive. Taking logarithms, it suffices to show that"
        return Move(idea, (text + stated(inner), inner))
    sign, own = ">" if use.strict else GEQ, (inequality.larger, inequality.smaller)
    ends = [tidy(claim, put(context, {HOLE: end})) for end in own]
    if all(end.op == "neg" for end in ends):
        ends = [end.args[0] for end in ends[::-1]]
    if name == "comparison" and not parts:
        start = "By what we have assumed,"
    links = _links(claim, inequality, sign, name in _NAMES)
    text = start + chain(*links)
    if use.strict and inequality.equality is not None and name in _NAMES:
        apart = compare(tidy(claim, inequality.equality), step["apart"], 0)
        text += f"It is strict because {inline(apart)}. "
    shown = [link for link in (links[0], links[-1]) if isinstance(link, Expr)]
    if not any(
        all(same(claim, *pair) for pair in zip(ends, o, strict=True)) for o in (shown, shown[::-1])
    ):
        text += f"Hence{chain(ends[0], sign, ends[1])}"
    if found[1:]:
        text += "We add up this inequality and its cyclic shifts. "
    if done:
        known = any(h.op == "=" for h in claim.goal.hypotheses)
        how = "With the conditions of the problem, this" if known else "This"
        return Move(idea, (*parts, f"{text}{how} gives the required inequality."))
    kept = ((ends[1], claim.smaller), (claim.larger, ends[0]))
    larger, smaller = next(
        (pair for pair in kept if same(claim, pair[0] - pair[1], rest.goal.target)),
        (tidy(claim, rest.larger), tidy(claim, rest.smaller)),
    )
    rest = replace(rest, larger=larger, smaller=smaller)
    return Move(idea, (*parts, f"{text}So it suffices to show that{stated(rest)}", rest))


def _links(claim: Claim, inequality: Inequality, sign: str, is_named: bool) -> list[Expr | str]:
    """A named theorem's terms are seen only in the form that it has, so that is shown too."""
    ends = [inequality.larger, inequality.smaller]
    if all(tidy(claim, end).op == "neg" for end in ends):
        ends, sign = [negated(cleaned(end)) for end in ends], "<" if sign == ">" else LEQ
    first, second = (tidy(claim, end) for end in ends)
    links: list[Expr | str] = [first, sign, second]
    raw = [in_its_shape(claim, end) for end in ends] if is_named else [first, second]
    if width(raw[1]) < 50 and raw[1].op != "neg":
        links[2:] = [raw[1], "=", second]
    if width(raw[0]) < 50 and raw[0].op != "neg":
        links[:1] = [first, "=", raw[0]]
    return links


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
        if name in ("chebyshev", "rearrangement") and side.proof and side.proof["rule"] == "cases":
            # One sentence says that the orders agree.
            evident = check_proof(side.goal, side.proof) == "certificate"
        if evident and not central:
            continue
        side = tidied(side)
        new = [h for h in side.goal.hypotheses if h not in claim.general.hypotheses]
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
        if use.strict and bound.equality is not None:
            where += f", with equality only if {inline(compare(bound.equality, '=', 0))}"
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
        columns = [[cleaned(row[k]) for row in table.rows] for k in (0, 1)]
        turned = [all(term.op == "neg" for term in column) for column in columns]
        first, second = (
            ", ".join(tex(-term if turn else term) for term in column)
            for column, turn in zip(columns, turned, strict=True)
        )
        way = "the same way as" if turned[0] == turned[1] else "the opposite way to"
        note = f"The numbers ${first}$ are ordered in {way} the numbers ${second}$. "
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
