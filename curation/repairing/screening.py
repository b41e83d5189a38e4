"""A look in floats at an edited claim: might it hold, and do its sides meet? It proves nothing."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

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
    def central(self) -> Mask:
        own = self.points[: len(self.domain.plain.variables)]
        return np.asarray(np.isclose(own, own[:1], 1e-7, 0).all(axis=0) & self.moderate)


def clouds_of(statement: Statement, with_simple_points: bool = False) -> list[Cloud]:
    """None if the domain seems to have next to no points. Simple points take long to find."""
    with suppress(*UNUSABLE):
        cases = instances(statement)
        chosen = cases[:3] + cases[3:][-1:] if cases and cases[0].plain.variables else cases
        chosen = chosen[:5] + chosen[5:][-1:]
        small = chosen[:1] + tuple(
            case for case in chosen[1:] if nodes_and_walls(case.plain)[0] <= _MOST_NODES
        )
        clouds = [_cloud(case, with_simple_points) for case in small]
        clouds = [cloud for cloud in clouds if cloud.points.shape[1]]
        seen = sum(np.unique(cloud.points.round(3), axis=1).shape[1] for cloud in clouds)
        if seen >= _FEWEST_POINTS or not any(cloud.domain.axes for cloud in clouds):
            return clouds
    return []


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


def glance(question: Question, clouds: list[Cloud]) -> Meeting | None:
    """None if it fails at one of the points, is far from sharp, or says next to nothing."""
    found: set[Meeting] = set()
    is_identity = True
    for cloud in clouds:
        try:
            heights = Landscape(cloud.domain, margin_at(question, cloud.fixed)).heights(
                cloud.points
            )
        except UNUSABLE:
            return None
        ordinary = heights[cloud.moderate]
        # A side that is undefined at many points would shrink the domain by stealth.
        if heights.min() < -NOISE or np.isfinite(ordinary).sum() < 0.6 * len(ordinary):
            return None
        is_identity &= (ordinary < NOISE).sum() >= 0.9 * np.isfinite(ordinary).sum()
        met = (heights < NOISE / 10) & cloud.moderate
        if met.any():
            found.add("centre" if (met & cloud.central).any() else "point")
        elif heights.min() < _NEAR:
            found.add("limit")
    if is_identity != (question.relation == "="):
        return None
    if question.relation in ("<", ">"):
        return "limit" if found == {"limit"} else None
    return next((kind for kind in ("centre", "point", "limit") if kind in found), None)


def seems_sharp(question: Question) -> bool:
    """A closer look, by descent: the least gap between the sides is 0, or tends to it."""
    with suppress(*UNUSABLE):
        gaps = (case.shortfall(str(question.relation)) for case in instances(question.statement))
        return -NOISE < min((survey.least for survey in gaps), default=1) < _SHARP
    return False
