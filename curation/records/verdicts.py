"""What the verifier concludes about a question, and what it may spend."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from curation.statement.expr import Expr
from curation.statement.model import Option

Outcome = Literal["confirmed", "wrong", "ill_posed", "undecided", "unreadable"]
Evidence = Literal["certificate", "solver", "numeric"]
STRONGEST_FIRST: tuple[Evidence, ...] = ("certificate", "solver", "numeric")

# An exact value for each unknown. Along a path, the values are formulas in PATH_PARAMETER,
# which falls to 0 from above.
Point = dict[str, Expr]
PATH_PARAMETER = "epsilon"


@dataclass(frozen=True, slots=True)
class Budget:
    """Work allowed for one question. `effort` scales every prover's count of steps."""

    effort: float = 1.0


@dataclass(frozen=True, slots=True)
class Verdict:
    verdict: Outcome
    # None where nothing was established.
    evidence: Evidence | None
    reason: str
    message: str
    # The strongest relation between the sides: for relation items, and for proof problems.
    relation: Option | None = None
    # The best constant of a bound or extremum, and its value unless it depends on a parameter.
    constant: Expr | None = None
    value: float | None = None
    # The exact point that refutes the claim or the given answer.
    witness: Point | None = None
    # Where the sides are equal (at the best constant, for a bound), or a path towards that.
    equality: Point | None = None
    limit: Point | None = None
    # Points where the left side is strictly above, and strictly below, the right.
    above: Point | None = None
    below: Point | None = None
    # The question's own assumptions, then any that the verifier had to add.
    assumptions: tuple[str, ...] = ()
    provers: tuple[str, ...] = ()
    # Plain JSON that `checker.replay.recheck` accepts together with the question.
    certificate: dict[str, Any] | None = None


def weakest(*levels: Evidence) -> Evidence:
    return max(levels, key=STRONGEST_FIRST.index)
