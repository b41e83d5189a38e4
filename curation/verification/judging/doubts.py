"""When "search found no exception" shows too little for a claim to be confirmed.

Samples confirm nothing that they cannot be expected to refute. Each check below names one way in
which a false claim passes them all.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from flint import arb, ctx

from curation.records.verdicts import Point
from curation.statement.expr import (
    RANGED,
    TRIGONOMETRIC,
    Expr,
    call,
    compare,
    free_variables,
    number,
    rational_value,
    rewrite,
    var,
    walk,
)
from curation.statement.ground import GroundingError, Plain, size_parameters
from curation.statement.model import Statement, Variable
from curation.verification.checker.balls import ball
from curation.verification.checker.exact import ALLOWED_SIGNS
from curation.verification.checker.obligations import gap, with_whole_steps
from curation.verification.messages import at
from curation.verification.search.domain import REACH
from curation.verification.search.far import longer, patterns
from curation.verification.search.instances import (
    Instance,
    admits_larger,
    allows,
    instances,
    stated_numbers,
)
from curation.verification.search.program import Floats, Program, to_float
from curation.verification.search.scales import Scales
from curation.verification.search.survey import Survey, relative

_FEWEST_POINTS = 8
# Pairs of neighbours, so that a gap that alternates is compared with its like.
_SIZES = ((2999, 3000), (300, 301), (100, 101), (30, 31), (12, 13), (6, 7))
# A claim that mentions a number this large may turn at a size that is not reached.
_SEARCHED_LENGTH, _SUMMED_LENGTH = 100, 1000
# An angle beyond this has gone round too often for search to follow.
_MANY_TURNS = 100


@dataclass(frozen=True, slots=True)
class Doubt:
    reason: str
    why: str


@lru_cache(maxsize=16)
def doubt_about(statement: Statement, relation: str) -> Doubt | None:
    """For a claim that is neither proved nor refuted."""
    return next((doubt for check in _CHECKS for doubt in check(statement, relation)), None)


def doubt_about_identity(statement: Statement) -> Doubt | None:
    """Simple points are special, and the sides may be equal at those alone."""
    cases = instances(statement)
    seen = sum(
        Scales(case.points, gap(case.plain, ">=")).ordinary_points() if case.plain.variables else 1
        for case in cases
    )
    if seen >= _FEWEST_POINTS or not any(case.fixed or case.plain.variables for case in cases):
        return None
    return Doubt("few_points", "the sides were seen to be equal only at a few special points")


def _over_reals(statement: Statement) -> Iterator[Instance]:
    """The first few sizes, with every other integer let loose among the reals."""
    sizes = size_parameters(statement)
    seen: list[Point] = []
    for case in instances(statement):
        fixed = {name: case.fixed[name] for name in sizes}
        if fixed not in seen and len(seen) < 3:
            seen.append(fixed)
            plain = with_whole_steps(Instance(statement, fixed).plain)
            kept = (_apart(h, plain) for h in plain.hypotheses if not _is_arithmetic(h, plain))
            yield _as_instance(_with_free_signs(replace(plain, hypotheses=tuple(kept))))


def _as_instance(plain: Plain) -> Instance:
    variables = tuple(map(Variable, plain.variables))
    return Instance(Statement(plain.left, plain.right, variables, plain.hypotheses), {})


def _is_arithmetic(condition: Expr, plain: Plain) -> bool:
    """Such as "n is even". Among the reals it would only bring the integers back."""
    steps = (n for n in walk(condition) if n.op in ("floor", "ceil") or _alternates(n))
    return any(free_variables(node) & plain.integers for node in steps)


def _alternates(node: Expr) -> bool:
    return node.op == "pow" and (rational_value(node.args[0]) or 0) < 0


def _with_free_signs(plain: Plain) -> Plain:
    """(-1)^n has no value between the integers, so it may take any from -1 to 1."""
    signs: dict[Expr, Expr] = {}

    def freed(node: Expr) -> Expr:
        if not (_alternates(node) and free_variables(node)):
            return node
        base, exponent = node.args
        sign = signs.setdefault(exponent, var(f"sign {len(signs)}"))
        return sign if rational_value(base) == -1 else sign * (-base) ** exponent

    left, right = rewrite(plain.left, freed), rewrite(plain.right, freed)
    ranges = (compare(sign, *end) for sign in signs.values() for end in ((">=", -1), ("<=", 1)))
    names = (*plain.variables, *(sign.name for sign in signs.values()))
    return Plain(names, plain.integers, (*plain.hypotheses, *ranges), left, right)


def _apart(condition: Expr, plain: Plain) -> Expr:
    """Different integers differ by 1 or more, which is a matter of size and not of arithmetic."""
    whole = all(x.name in plain.integers or x == number(0) for x in condition.args)
    if condition.op != "!=" or not whole:
        return condition
    a, b = condition.args
    return call("or", compare(a, ">=", b + 1), compare(b, ">=", a + 1))


def _dips(survey: Survey, points: Floats, depth: float) -> bool:
    under = points.T[survey.landscape.heights(points) < -depth]
    return any(survey.landscape.in_balls(point) < -depth for point in under[:16])


def _fails_without_witness(statement: Statement, relation: str) -> Iterator[Doubt]:
    """Floats refute nothing, but where they disagree they confirm nothing either."""
    surveys = [case.shortfall(relation) for case in instances(statement) if case.plain.variables]
    for survey in (*surveys, *(each.survey for each in longer(statement, relation))):
        domain, points = survey.domain, survey.lows.points
        if domain.equations:
            # Far out, a point that solves an equation in floats may be far from any solution.
            sample = domain.sample(np.random.default_rng(0), 200)
            u = np.concatenate([domain.logarithms(points), sample], axis=1)
            points = domain.points(u[:, (np.abs(u) < 10).all(axis=0)])
        if _dips(survey, points, 1e-7):
            yield Doubt("beyond_reach", "it seems to fail at a point that could not be made exact")


def _seems_false(case: Instance, relation: str) -> bool:
    survey = case.shortfall(relation, thorough=True)
    if _dips(survey, survey.lows.points, 1e-12):
        return True
    if "=" not in relation and survey.touches_zero_inside():
        return True
    if next(case.checked(survey.points_below(0), 4), ({}, 0))[1] not in ALLOWED_SIGNS[relation] | {
        0
    }:
        return True
    return next(Scales(case.points, gap(case.plain, relation)).negative_points(), None) is not None


def _needs_whole_numbers(statement: Statement, relation: str) -> Iterator[Doubt]:
    """Whether an integer falls where the claim fails for reals is a question of arithmetic."""
    sizes = size_parameters(statement)
    names = [v.name for v in statement.variables if v.integer and v.name not in sizes]
    names += [sequence.name for sequence in statement.sequences if sequence.integer]
    if names and any(_seems_false(case, relation) for case in _over_reals(statement)):
        why = f"it seems to need whole values of {', '.join(names)}, of which few can be tried"
        yield Doubt("needs_whole_numbers", why)
    for name in sizes:
        for case in _largest(statement, name)[-1:]:
            if any(map(_is_erratic, walk(case.plain.left - case.plain.right))):
                why = f"its terms vary with {name} in no pattern that a few values show"
                yield Doubt("needs_whole_numbers", why)


def _is_erratic(node: Expr) -> bool:
    """Such as sin 300, or the floor of 300 times the square root of 2."""
    if node.op not in (*TRIGONOMETRIC, "floor", "ceil") or free_variables(node):
        return False
    inner = node.args[0]
    if node.op in TRIGONOMETRIC:
        return abs(to_float(inner)) > 20 and all(part.op != "pi" for part in walk(inner))
    return abs(to_float(inner)) > 20 and rational_value(inner) is None


@lru_cache(maxsize=4)
def _largest(statement: Statement, name: str) -> list[Instance]:
    """With no sequence, sizes can be large: two neighbours at each of the two largest, in order."""
    found: list[list[Instance]] = []
    for last in instances(statement)[-1:] if not statement.sequences else ():
        for pair in _SIZES:
            values = (last.fixed | {name: number(n)} for n in pair)
            cases = [Instance(statement, fixed) for fixed in values if allows(statement, fixed)]
            with suppress(GroundingError):
                if len(found) < 2 and cases and all(case.plain for case in cases):
                    found.append(cases)
    return [case for cases in found[::-1] for case in cases]


def _shrinks_with_size(statement: Statement, relation: str) -> Iterator[Doubt]:
    """The gap is taken as a share of the size of its terms: 100 n - n ln ln n grows for ages."""
    for name in size_parameters(statement):
        searched = instances(statement)[-1].plain.variables
        top = (_searched_trend if searched else _exact_trend)(statement, relation, name)
        if top and admits_larger(statement, top.fixed) and not _ends_early(statement, name):
            yield Doubt("gap_still_shrinking", f"the gap is still shrinking {at(top.fixed)}")


def _exact_trend(statement: Statement, relation: str, name: str) -> Instance | None:
    """For a claim about numbers alone: the largest case, if the gap is still shrinking there."""
    tried = _largest(statement, name)
    if len(tried) < 2:
        tried = list(instances(statement)[-4:])
    shares, half = [_share(case, relation) for case in tried], len(tried) // 2
    shrinks = any(all(new < old for old in shares[:half]) for new in shares[half:])
    return tried[-1] if shrinks else None


def _searched_trend(statement: Statement, relation: str, name: str) -> Instance | None:
    """The same with unknowns. Search is weaker at great lengths, so short ones count as well."""
    cases = instances(statement)
    rest = {key: value for key, value in cases[-1].fixed.items() if key != name}.items()
    small = [(c, c.shortfall(relation).least) for c in cases if rest <= c.fixed.items()]
    large = [(x.case, x.survey.least) for x in longer(statement, relation) if x.name == name]
    large += [
        (case, float(lows.values.min(initial=np.inf)))
        for case, lows in patterns(statement, relation)
        if rest <= case.fixed.items()
    ]
    for before, after in ((small[-2:], large), (small[-3:-1], small[-1:])):
        old, new = (min((share for _, share in side), default=np.inf) for side in (before, after))
        # Search's figures are rough near 0, and shares crowd together near 1.
        if 1e-6 < old < np.inf and old - new > 1e-3 * min(old, 1 - old) + 1e-14:
            return after[-1][0]
    return None


def _ends_early(statement: Statement, name: str) -> bool:
    """Whether a size has a last value, at which a claim about numbers alone was then checked."""
    last = instances(statement)[-1]
    beyond = last.fixed | {name: number(max(_SIZES[0]))}
    ends = not allows(statement, beyond) and not admits_larger(statement, beyond)
    return ends and not last.plain.variables


def _share(case: Instance, relation: str) -> arb:
    with ctx.workprec(2048):
        return ball(relative(gap(case.plain, relation)))


def _outgrows_search(statement: Statement, relation: str) -> Iterator[Doubt]:
    """Where the sides meet at every size, no gap shrinks, and yet a large size may differ."""
    last = instances(statement)[-1]
    heights = (
        max(x.numerator, x.denominator) for x in stated_numbers(replace(statement, hypotheses=()))
    )
    reach = _SEARCHED_LENGTH if statement.sequences else _SUMMED_LENGTH
    for name in size_parameters(statement) if max(heights, default=0) >= reach else ():
        if admits_larger(statement, last.fixed) and not _ends_early(statement, name):
            yield Doubt("too_large", f"its own numbers are beyond the values of {name} tried")
    # As in Shapiro's inequality, which first fails at n = 14, by one part in a million.
    long = len(last.plain.variables) > 9 or any(
        allows(statement, last.fixed | {name: number(n)})
        for name in size_parameters(statement)
        for n in (10, 11, 10**6)
    )
    if long and any(map(_ties_neighbours, walk(statement.left - statement.right))):
        yield Doubt("too_large", "its terms tie three neighbours, which long sequences can exploit")


def _ties_neighbours(node: Expr) -> bool:
    if node.op not in RANGED:
        return False
    indices = {part.args[0] for part in walk(node.args[2]) if part.op == "entry"}
    return sum(node.name in free_variables(index) for index in indices) >= 3


def _too_few_points(statement: Statement, relation: str) -> Iterator[Doubt]:
    counts = []
    for case in _over_reals(statement):
        landscape = case.shortfall(relation).landscape
        sample = landscape.domain.points(landscape.domain.sample(np.random.default_rng(0), 1500))
        points = np.concatenate([sample, case.points.grid], axis=1)
        if case.plain.variables:
            seen = points[:, np.isfinite(landscape.heights(points))]
            counts.append(np.unique(seen.astype(np.float32), axis=1).shape[1])
    if counts and max(counts) < _FEWEST_POINTS:
        yield Doubt("few_points", "it reached only a few points of the domain")


def _drifts(statement: Statement, relation: str) -> Iterator[Doubt]:
    for case in _over_reals(statement):
        if names := Scales(case.points, gap(case.plain, relation)).drifting():
            why = f"the gap is still shrinking at the most extreme {names} that was tried"
            yield Doubt("gap_still_shrinking", why)
        sides = walk(case.plain.left - case.plain.right)
        if not case.points.charts and any(node.op in ("ln", "log") for node in sides):
            # Only floats can follow this domain, and a logarithm is still moving where they end.
            survey = case.shortfall(relation, thorough=True)
            lowest = case.points.domain.logarithms(survey.lows.points[:, :1])
            if survey.least > 1e-6 and np.abs(lowest).max(initial=0) > REACH * 0.7:
                yield Doubt("gap_still_shrinking", "the gap is still shrinking where search ends")


def _never_repeats(statement: Statement, relation: str) -> Iterator[Doubt]:
    """sin x + sin(√2 x) comes as near to 2 as one likes, but only far out.

    So each angle that shares no period with the variables is set free, where it is large.
    """
    for case in _over_reals(statement):
        plain, domain = case.plain, case.points.domain
        turning = (n.args[0] for n in walk(plain.left - plain.right) if n.op in TRIGONOMETRIC)
        angles = [angle for angle in dict.fromkeys(turning) if free_variables(angle)]
        if len(angles) < 2:
            continue
        sample = domain.points(domain.sample(np.random.default_rng(0), 600))
        large = [
            (np.abs(x) > _MANY_TURNS).any() for x in Program(angles, domain.names).values(sample)
        ]
        wild = [a for a, far in zip(angles, large, strict=True) if far and not _is_periodic(a)]
        if wild and _seems_false(_as_instance(_with_free_angles(plain, wild)), relation):
            yield Doubt("never_repeats", "its angles share no period, and it may fail far out")


def _is_periodic(angle: Expr) -> bool:
    """A sum of rational multiples of the variables, and of constants."""
    moving = [arg for arg in angle.args if free_variables(arg)]
    if angle.op in ("mul", "div"):
        rational = all(arg in moving or rational_value(arg) is not None for arg in angle.args)
        if len(moving) > 1 or not rational or (angle.op == "div" and moving[0] != angle.args[0]):
            return False
    return angle.op in ("var", "add", "neg", "mul", "div") and all(map(_is_periodic, moving))


def _with_free_angles(plain: Plain, angles: list[Expr]) -> Plain:
    names = {angle: f"angle {k}" for k, angle in enumerate(angles)}

    def freed(node: Expr) -> Expr:
        found = node.op in TRIGONOMETRIC and node.args[0] in names
        return call(node.op, var(names[node.args[0]])) if found else node

    large = call("or", *(compare(call("abs", angle), ">", _MANY_TURNS) for angle in angles))
    ranges = (compare(var(n), *end) for n in names.values() for end in ((">", -4), ("<", 4)))
    return Plain(
        (*plain.variables, *names.values()),
        plain.integers,
        (*plain.hypotheses, large, *ranges),
        rewrite(plain.left, freed),
        rewrite(plain.right, freed),
    )


_CHECKS = (
    _needs_whole_numbers,
    _shrinks_with_size,
    _outgrows_search,
    _too_few_points,
    _never_repeats,
    _drifts,
    _fails_without_witness,
)
