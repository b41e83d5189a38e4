"""Every rule that a proof may use. A rule checks its step and returns the goals that remain."""

from __future__ import annotations

from collections.abc import Callable

from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.rules import (
    boxes,
    cells,
    classical,
    cones,
    continuity,
    logic,
    radicals,
    substitution,
    symmetric,
    trigonometry,
    zeros,
)

RULES: dict[str, Callable[[Goal, Step], list[Goal]]] = {
    rule.__name__: rule
    for rule in (
        *(logic.evident, logic.cases, logic.either, logic.lemma, logic.parts, logic.margin),
        logic.keep,
        *(substitution.define, substitution.unroot, substitution.solve),
        *(substitution.homogenise, substitution.normalise, substitution.orderings),
        *(radicals.clear, radicals.multiply, radicals.power, radicals.holder),
        *(trigonometry.triangle, trigonometry.arccosines, trigonometry.circle),
        continuity.interior,
        symmetric.uvw,
        cones.cones,
        *(cells.sturm, cells.line, cells.cells, zeros.zeros),
        boxes.boxes,
        *(classical.theorem, classical.letters, classical.sort),
    )
}
# The others take every variable for any real number, and know no index.
GENERAL_RULES = frozenset({"evident", "cases", "either", "lemma", "theorem", "letters", "sort"})
