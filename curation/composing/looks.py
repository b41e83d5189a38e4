"""How much a proposal looks like a contest problem: short, with few and small numbers."""

from __future__ import annotations

import math
import re

from curation.composing.proposals import Proposal

# A problem with hardly a number in it is most likely known already.
_LEAST, _MOST = 3.5, 12.0
_LARGEST_COEFFICIENT, _LARGEST_IN_ANSWER, _LONGEST = 36, 200, 150
_NUMBER = re.compile(r"(?<![\^_\[])(?<![\^_]\{)(?<!\d)\d+")


def is_presentable(proposal: Proposal) -> bool:
    return (_LEAST if proposal.varies is None else 0) <= clutter(proposal) <= _MOST


def clutter(proposal: Proposal) -> float:
    """0 for a problem with no number but 1. Infinite for one that no contest would print."""
    rest = proposal.right.replace(proposal.answer, "", 1)
    formulas = " ".join([*proposal.setting.split("$")[1::2], proposal.left, rest])
    numbers, answer = (
        list(map(int, _NUMBER.findall(text))) for text in (formulas, proposal.answer)
    )
    length = len(re.sub(r"\\[a-z]+|[{} ]", "", formulas))
    roots = proposal.answer.count(r"\sqrt")
    if max(numbers, default=0) > _LARGEST_COEFFICIENT or length > _LONGEST or roots > 1:
        return math.inf
    if max(answer, default=0) > _LARGEST_IN_ANSWER:
        return math.inf
    in_problem = sum(0.5 + 0.5 * math.log2(k) + 1.5 * _is_odd_looking(k) for k in numbers if k > 1)
    # A fraction in a condition is a number that was made to fit.
    fitted = 2.5 * len(re.findall(r"[=q+] \\frac\{\d+\}\{\d+\}", proposal.setting))
    return in_problem + fitted + sum(0.4 * math.log2(k) for k in answer if k) + length / 30


def _is_odd_looking(k: int) -> bool:
    """Past 10, a setter writes 12, 16 or 27, and seldom 19 or 28."""
    return k > 10 and 30**6 % k != 0
