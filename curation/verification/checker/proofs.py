"""Replay a proof of a goal."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache

from curation.records.verdicts import Evidence, weakest
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.goal import Goal, Step
from curation.verification.checker.rules import GENERAL_RULES, RULES

# A step that z3 decided. It leaves nothing to replay, so it can only ever be `solver` evidence.
SOLVER_RULE = "z3"
_MALFORMED = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)


@contextmanager
def malformed_is_rejected() -> Iterator[None]:
    try:
        yield
    except _MALFORMED as error:
        raise Rejected(f"the certificate is malformed ({error!r:.80})") from error


def apply_rule(goal: Goal, step: Step) -> list[Goal]:
    with malformed_is_rejected():
        if goal.scope:
            require(step["rule"] in GENERAL_RULES, f"{step['rule']} needs a plain goal")
            # A general algebra learns as it is used. With a new one, a step stands on its own.
            goal = replace(goal)
        return [] if step["rule"] == SOLVER_RULE else RULES[step["rule"]](goal, step)


def check_proof(goal: Goal, proof: Step | None) -> Evidence:
    """With no proof, the goal rests on search alone."""
    if proof is None:
        return "numeric"
    return _check_text(goal, json.dumps(proof))


@lru_cache(maxsize=32)  # an item and its twin share a proof
def _check_text(goal: Goal, proof: str) -> Evidence:
    # A new Goal, so that nothing a prover made of the old one is trusted.
    return _replay(replace(goal), json.loads(proof))


def _replay(goal: Goal, proof: Step) -> Evidence:
    goals = apply_rule(goal, proof)
    with malformed_is_rejected():
        proofs = list(proof.get("then", ()))
    require(len(goals) == len(proofs), f"{proof['rule']} leaves {len(goals)} goals to prove")
    own: Evidence = "solver" if proof["rule"] == SOLVER_RULE else "certificate"
    return weakest(own, *map(_replay, goals, proofs))
