"""The standard prompt. Scores are comparable only between models that were asked alike."""

from __future__ import annotations

import re
from typing import Literal

_TASK = (
    "Solve the problem below. Justify every step, keep all values exact, "
    "and prove general claims in general."
)
_ENDINGS = {
    "bound": "End your response with one line in exactly this form: The answer is $C=X$\n"
    "Here X is the exact value of the constant, in LaTeX.{note}",
    "relation": "End your response with one line in exactly this form: "
    "The answer is (Letter) Symbol\nHere Letter and Symbol are those of one option.",
}
OTHER_LETTER = "Write C in that line, although the problem calls the constant ${letter}$."
_CONSTANT = re.compile(r"\bconstant\s+(?:\$|\\\()\s*(\\[A-Za-z]+|[A-Za-z])\s*(?:\$|\\\))")


def constant_letter(problem: str) -> str:
    """A problem that has another use for C calls its constant something else."""
    named = _CONSTANT.findall(problem)
    return "C" if not named or "C" in named else str(named[-1])


def standard_prompt(problem: str, type: Literal["bound", "relation"]) -> str:
    letter = constant_letter(problem)
    note = " " + OTHER_LETTER.format(letter=letter)
    ending = _ENDINGS[type].format(note=note * (letter != "C"))
    return f"{_TASK}\n\nProblem: {problem}\n\n{ending}"
