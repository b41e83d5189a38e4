"""The computation judge: false steps, found with no model and refuted exactly."""

from __future__ import annotations

from curation.scoring.records import Judgement, Response
from curation.solutions.steps import FalseStep, TooLong, false_steps

__all__ = ["FalseStep", "TooLong", "false_steps", "judge_computation"]


def judge_computation(response: Response) -> Judgement:
    """A pass means that no step was refuted, not that every step was read."""
    try:
        step = next(false_steps(response.response, response.problem), None)
    except TooLong as error:
        return Judgement("computation", "not_judged", reason=str(error))
    except Exception as error:  # One odd response must not end the scoring of a file.
        reason = f"The check failed with {type(error).__name__}."
        return Judgement("computation", "not_judged", reason=reason)
    if step is None:
        return Judgement("computation", "pass", reason="No step was refuted.")
    return Judgement("computation", "fail", step.quote, step.reason)
