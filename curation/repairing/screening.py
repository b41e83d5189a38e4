"""A look in floats at an edited claim: might it hold, and do its sides meet? It proves nothing."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from curation.records.verdicts import Point
from curation.statement.expr import Expr
from curation.statement.ground import GroundingError, ground
from curation.statement.model import Question, Statement
from curation.verification.checker.errors import Rejected
from curation.verification.checker.obligations import gap, with_values
from curation.verification.search.descent import Landscape
from curation.verification.search.domain import REACH, Domain, Mask
from curation.verification.search.instances import Instance, instances, nodes_and_walls
from curation.verification.search.program import Floats
from curation.verification.search.survey import relative

# Where the sides meet: where all letters are equal, elsewhere, or perhaps only in a limit.
Meeting = Literal["centre", "point", "limit"]
# An edit may leave an index that is not whole, or a division by 0.
UNUSABLE = (GroundingError, Rejected, ArithmeticError)
# These are gaps between the sides, as shares of the size of their terms.
NOISE, _NEAR, _SHARP = 1e-10, 0.06, 1e-3
_SAMPLES, _SIMPLE_POINTS, _FEWEST_POINTS, _MOST_NODES = 300, 250, 8, 500


@dataclass(frozen=True)
class Cloud:
    """Points of a domain, as columns, at one value of its sizes."""

    fixed: Point
    domain: Domain
    points: Floats

    @cached_property
    def moderate(self) -> Mask:
        """Not on the way out of the domain, where the sides may come close without meeting."""
        u = np.abs(self.domain.logarithms(self.points))
        return np.asarray(((u < 4) | (u == REACH)).all(axis=0))

    @cached_property
    def inner(self) -> Mask:
        """Moderate, and on no face of the domain."""
        return np.asarray((np.abs(self.domain.logarithms(self.points)) < 4).all(axis=0))

    @cached_property
    def central(self) -> Mask:
        own = self.points[: len(self.domain.plain.variables)]
        return np.asarray(np.isclose(own, own[:1], 1e-7, 0).all(axis=0) & self.moderate)


@dataclass(frozen=True, slots=True)
class Glance:
    meeting: Meeting
    # The mean gap between the sides, as a share of the size of their terms.
    slack: float


def cases_of(statement: Statement) -> list[Instance]:
    """The first few sizes and the last, as far as they are small."""
    cases = instances(statement)
    first = 3 if cases and cases[0].plain.variables else 5
    later = (*cases[1:first], *cases[first:][-1:])
    return [*cases[:1], *(c for c in later if nodes_and_walls(c.plain)[0] <= _MOST_NODES)]


def work_of(case: Instance) -> int:
    """To sample its domain. Newton's method evaluates each node once for each coordinate."""
    nodes, walls = nodes_and_walls(case.plain)
    return nodes * (1 + (len(case.plain.variables) + walls) * bool(walls))


def clouds_of(cases: Sequence[Instance], with_simple_points: bool = False) -> list[Cloud]:
    """Empty if the domain seems to have next to no points. Simple points take long to find."""
    clouds = [_cloud(case, with_simple_points) for case in cases]
    clouds = [cloud for cloud in clouds if cloud.points.shape[1]]
    seen = sum(np.unique(cloud.points.round(3), axis=1).shape[1] for cloud in clouds)
    return clouds if seen >= _FEWEST_POINTS or not any(c.domain.axes for c in clouds) else []


def _cloud(case: Instance, with_simple_points: bool) -> Cloud:
    domain = case.points.domain
    if not domain.axes:
        return Cloud(case.fixed, domain, np.empty((0, 1)))
    diagonal = np.tile([0, np.arcsinh(1), -np.log(2), np.log(2)], (len(domain.axes), 2))
    diagonal[len(case.plain.variables) :, :4] = -REACH  # on the walls of the domain
    centres, fine = domain.project(diagonal, 24)
    sample = domain.sample(np.random.default_rng(0), _SAMPLES)
    points = domain.points(np.concatenate([centres[:, fine], sample], axis=1))
    if with_simple_points:
        points = np.concatenate([case.points.grid[:, :_SIMPLE_POINTS], points], axis=1)
    return Cloud(case.fixed, domain, points)


def margin_at(question: Question, fixed: Point) -> Expr:
    """What the claim says is not negative, as a share of the size of its terms."""
    sides = ground(with_values(replace(question.statement, hypotheses=()), fixed))
    return relative(gap(sides, question.relation))


def glance(question: Question, clouds: list[Cloud]) -> Glance | None:
    """None if it fails at one of the points, is far from sharp, or says next to nothing."""
    found: list[Meeting | None] = []
    gaps = []
    for cloud in clouds:
        try:
            margin = margin_at(question, cloud.fixed)
            heights = Landscape(cloud.domain, margin).heights(cloud.points)
        except UNUSABLE:
            return None
        defined = np.isfinite(heights)
        # A side that is undefined at many points would shrink the domain by stealth.
        if heights.min() < -NOISE or (defined & cloud.inner).sum() < 0.6 * cloud.inner.sum():
            return None
        gaps.append(heights[defined & cloud.moderate])
        met = (heights < NOISE / 10) & cloud.moderate
        near: Meeting | None = "limit" if heights.min() < _NEAR else None
        found.append("centre" if (met & cloud.central).any() else "point" if met.any() else near)
    ordinary = np.concatenate(gaps)
    slack = float(ordinary.mean()) if len(ordinary) else 1.0
    is_identity = all((each < NOISE).sum() >= 0.9 * len(each) for each in gaps)
    # A slack of 1 means that it holds by the signs of its terms.
    if not any(found) or slack > 0.99 or is_identity != (question.relation == "="):
        return None
    meeting = next(kind for kind in get_args(Meeting) if kind in found)
    if question.relation in ("<", ">") and meeting != "limit":
        return None
    if len(found) > 2 and clouds[0].domain.axes and meeting != "limit":
        if meeting not in found[:-1]:  # It was fitted to the largest size, and fails at the next.
            return None
        meeting = meeting if found[-1] == meeting else "limit"
    return Glance(meeting, slack)


def seems_sharp(question: Question) -> bool:
    """A closer look, by descent: the least gap between the sides is 0, or tends to it."""
    with suppress(*UNUSABLE):
        gaps = (case.shortfall(str(question.relation)) for case in instances(question.statement))
        return -NOISE < min((survey.least for survey in gaps), default=1) < _SHARP
    return False
