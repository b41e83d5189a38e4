"""The classical theorems. Each turns the terms that a step names into one true inequality."""

from __future__ import annotations

from collections.abc import Callable

from curation.verification.checker.theorems import calculus, means, order, series
from curation.verification.checker.theorems.use import Inequality, Use

THEOREMS: dict[str, Callable[[Use], Inequality]] = {
    theorem.__name__: theorem
    for theorem in (
        *(means.squares, means.am_gm, means.power_mean, means.cauchy_schwarz, means.engel),
        *(means.holder, means.minkowski, means.triangle_inequality),
        *(order.comparison, order.chebyshev, order.rearrangement, order.schur, order.muirhead),
        *(calculus.jensen, calculus.tangent_line, calculus.increasing, calculus.logarithms),
        *(calculus.bernoulli, calculus.standard_bound),
        *(series.termwise, series.factorwise, series.telescoping, series.induction),
    )
}
