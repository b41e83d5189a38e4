"""The computation judge: false steps, found with no model and refuted exactly."""

from __future__ import annotations

from curation.scoring.records import Checked, Judgement, Response
from curation.solutions.steps import FalseStep, TooLong, check_response, false_steps

__all__ = ["FalseStep", "TooLong", "check", "false_steps", "judge_computation", "judgement"]

# Unlike a text that is too long, this may be the fault of one run.
FAILED = "The check failed with"


def judge_computation(response: Response) -> Judgement:
    """A pass means that no step was refuted, not that every step was read."""
    return judgement(check(response))


def check(response: Response) -> Checked:
    try:
        return Checked(*check_response(response.response, response.problem))
    except TooLong as error:
        return Checked(failure=str(error))
    except Exception as error:  # One odd response must not end the scoring of a file.
        return Checked(failure=f"{FAILED} {type(error).__name__}.")


def judgement(checked: Checked) -> Judgement:
    if checked.failure:
        return Judgement("computation", "not_judged", reason=checked.failure)
    if refuted := checked.refuted:
        return Judgement("computation", "fail", refuted[0].text, refuted[0].reason)
    return Judgement("computation", "pass", reason="No step was refuted.")
