"""The numerical computation judge: false steps, found with no model and refuted exactly.

links      text -> the links of its chains, such as "2 + 3 = 5"
terms      a link's side -> a formula, unless it has two readings
values     exact comparisons, with room for rounded decimals
stance     whether the text asserts a link, or only tests it
domain     the problem -> exact points that meet its hypotheses
steps      all of these together -> the false steps
"""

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
