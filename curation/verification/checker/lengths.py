"""How long a proof is to a reader, and whether a solver could have written it."""

from __future__ import annotations

from collections.abc import Iterator

from curation.verification.checker.goal import Step

# These decide by computation, or carry the coefficients that a computation found.
_COMPUTED = frozenset(
    {"sturm", "line", "cells", "zeros", "cones", "boxes", "uvw", "orderings", "interior"}
    | {"multiply", "parts", "z3"}
)
# These restate a goal, or see that nothing is left of it.
_SILENT = frozenset({"evident", "general", "whole", "letters", "keep", "define"})


def steps_of(proof: Step | None) -> Iterator[Step]:
    if proof:
        yield proof
        for following in proof.get("then", ()):
            yield from steps_of(following)


def told_steps(proof: Step | None) -> list[Step]:
    """Those that a reader is told of. A named change of letters, such as Ravi's, is one."""
    return [step for step in steps_of(proof) if step["rule"] not in _SILENT or "name" in step]


def classical_length(proof: Step | None) -> int | None:
    """The number of its steps, in all branches and side conditions. None if it is not classical."""
    steps = list(steps_of(proof))
    if not steps or any(step["rule"] in _COMPUTED for step in steps):
        return None
    return max(1, len(told_steps(proof)))
