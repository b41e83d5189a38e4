"""What is said about an item, besides its answer. This module imports nothing of ours."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, get_args

# Who gave a tag, or else how it was found: in an author's solution by its name or from the
# mathematics of a step, or in the program's own proof.
Basis = Literal["reviewer", "author", "name", "step", "proof"]
Shape = Literal["polynomial", "rational", "radical", "trigonometric", "transcendental", "piecewise"]
Symmetry = Literal["symmetric", "cyclic", "none"]
Constraint = Literal[
    "sign", "interval", "order", "sum", "product", "squares", "pair_products", "triangle",
    "integer", "other_equation", "other_inequality",
]  # fmt: skip
EqualityCase = Literal["all_equal", "boundary", "unequal", "point", "limit", "identity", "none"]
Level = Literal["easy", "medium", "hard"]
LEVELS: tuple[Level, ...] = get_args(Level)
# The guesses that may give a bound item's answer without a proof.
Shortcut = Literal["equal_variables", "end_of_range", "small_whole_numbers", "common_constant"]
SHORTCUTS: tuple[Shortcut, ...] = get_args(Shortcut)


@dataclass(frozen=True, slots=True)
class Tag:
    # An id in the catalogue. None where a person named only a category.
    theorem: str | None
    # The words or the step that show it. None for a person's tag that the text does not show.
    quote: str | None = None
    category: str = ""
    basis: Basis = "name"
    # Where the quote stands: which of the problem's solutions (from 0), and its offsets there.
    # A quote with no solution is from the problem's own text, or from the program's proof.
    problem_id: str | None = None
    solution: int | None = None
    span: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class Structure:
    # None where the statement leaves the number open, as with n variables.
    variables: int | None
    shape: Shape
    symmetry: Symmetry
    homogeneous: bool
    constraints: tuple[Constraint, ...]
    equality_case: EqualityCase


@dataclass(frozen=True, slots=True)
class Difficulty:
    level: Level
    # Those that give the answer of the problem's bound item.
    shortcuts: tuple[Shortcut, ...] = ()
    short_proof: bool = False
