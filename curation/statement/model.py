"""What a problem says (a Statement) and what it asks (a Question)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from curation.statement.expr import Expr, RelationOp

Kind = Literal["proof", "bound", "extremum", "relation"]
Sense = Literal["largest", "smallest"]
Option = Literal["A", "B", "C", "D", "E", "F"]

OPTION_RELATIONS: dict[Option, RelationOp] = {"A": "<=", "B": ">=", "C": "=", "D": "<", "E": ">"}
OPTION_SPELLINGS: dict[Option, str] = {
    "A": r"(A) $\leq$",
    "B": r"(B) $\geq$",
    "C": "(C) $=$",
    "D": "(D) $<$",
    "E": "(E) $>$",
    "F": "(F) None of the above",
}


@dataclass(frozen=True, slots=True)
class Variable:
    """A real or integer unknown. Its sign and range are among the hypotheses."""

    name: str
    integer: bool = False
    # Fixed before the constant is asked for (the n of n variables), so C may depend on it.
    given: bool = False


@dataclass(frozen=True, slots=True)
class Sequence:
    """The unknowns name_first, ..., name_last. An index outside that range wraps around."""

    name: str
    first: int
    last: Expr
    integer: bool = False


@dataclass(frozen=True, slots=True)
class Definition:
    """A letter that abbreviates a formula. It may use earlier definitions."""

    name: str
    value: Expr


Role = Literal[
    "perimeter",
    "semiperimeter",
    "area",
    "circumradius",
    "inradius",
    "median",
    "altitude",
    "bisector",
    "exradius",
]


@dataclass(frozen=True, slots=True)
class Measure:
    """A named quantity of the triangle. `side` (0, 1 or 2) says which median, and the like."""

    name: str
    role: Role
    side: int = 0


@dataclass(frozen=True, slots=True)
class Triangle:
    """A non-degenerate triangle. Its letters are not listed among the variables.

    `sides` and `angles` hold three names or none, and angle k faces side k.
    Measures need the sides to be named.
    """

    sides: tuple[str, ...] = ()
    angles: tuple[str, ...] = ()
    measures: tuple[Measure, ...] = ()
    shape: Literal["any", "acute", "right", "obtuse", "non_obtuse"] = "any"


@dataclass(frozen=True, slots=True)
class Statement:
    """Two sides over a domain."""

    left: Expr
    right: Expr
    variables: tuple[Variable, ...] = ()
    hypotheses: tuple[Expr, ...] = ()
    sequences: tuple[Sequence, ...] = ()
    definitions: tuple[Definition, ...] = ()
    triangle: Triangle | None = None


@dataclass(frozen=True, slots=True)
class Question:
    """One thing to decide about a statement.

    proof      `left relation right` holds on the whole domain.
    bound      the `sense` value of `constant` for which it holds. The constant is a `var` node
               in the sides, and not among the variables. A hypothesis may restrict it (C > 0).
    extremum   a bound whose right side is the constant alone, and which must be attained.
               "Find the minimum of f" is f >= C with sense "largest".
    relation   which option relates the sides. `relation` is None.
    """

    kind: Kind
    statement: Statement
    relation: RelationOp | None = None
    constant: str | None = None
    sense: Sense | None = None
    # Readings by convention, one sentence each.
    assumptions: tuple[str, ...] = ()
    # Variables and sequences taken to be real only because the text gives them no domain.
    assumed_real: tuple[str, ...] = ()


# An answer that somebody gave: the constant of a bound or extremum, or a relation's option.
Answer = Expr | Option
