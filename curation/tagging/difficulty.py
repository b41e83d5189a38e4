"""A heuristic level of difficulty. It has not been calibrated against people or models."""

from __future__ import annotations

from collections.abc import Sequence

from curation.records.tags import Difficulty, EqualityCase, Level

# The verifier tries its provers cheapest first, so those in a proof are the simplest that work.
_PROVER_POINTS = {"sturm": 0, "line": 0, "cones": 0, "z3": 2, "boxes": 2}
_OTHER_PROVER = 1
_UNPROVED = 2
_SOLUTION_LENGTHS = (400, 1200)
_LEVELS: tuple[tuple[int, Level], ...] = ((4, "hard"), (2, "medium"), (0, "easy"))


def difficulty_of(
    case: EqualityCase, provers: Sequence[str], proved: bool, solutions: Sequence[str]
) -> Difficulty:
    hardest = max((_PROVER_POINTS.get(prover, _OTHER_PROVER) for prover in provers), default=0)
    shortest = min((len("".join(solution.split())) for solution in solutions), default=None)
    points = {
        "equal_variables": int(case not in ("all_equal", "identity", "point")),
        "equality_case": int(case in ("unequal", "limit")),
        "prover": hardest if proved else _UNPROVED,
        "solution_length": 1 if shortest is None else sum(shortest > n for n in _SOLUTION_LENGTHS),
    }
    level = next(level for least, level in _LEVELS if sum(points.values()) >= least)
    return Difficulty(level, points)
