"""Whether a text asserts a link between numbers, or only tests it. In doubt, it does not."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import pairwise

from curation.solutions.links import Link
from curation.solutions.prose import Prose, any_of

_TESTED = any_of(
    r"check\w*|verif\w+|whether|needs?|needed|requir\w+|must|should|would|want\w*|suppos\w+"
    r"|(?:to|will|shall|us) (?:show|prove)|suffic\w+|enough|claim\w*|equivalent\w*|iff|reduces?"
    r"|(?<!side )(?<!sum )(?<!expression )(?<!term )becomes?"
)
_OTHER_ARITHMETIC = any_of(r"mod|modul\w+|pmod|bmod|equiv|congruen\w+|base|binary|remainders?")
_DENIED = any_of(
    r"false|not|no|never|cannot|\w+n't|contradict\w*|fail\w*|impossible|absurd\w*|invalid|untrue"
    r"|incorrect|wrong|violat\w+|mistake\w*|error|inconsistent|nonsense|counterexample|wait|oops"
    r"|reject\w*|discard\w*|too (?:large|small|big)|rules? out|ruled out|unless"
)
_TRIAL = any_of(r"try|trying|test\w*|(?-i:C)(?=\s*=)")
_CONTRAST = any_of("however|but|instead|actually")
_SUPPOSED = re.compile(r"\b(?:if|when|unless|assum\w+(?: that)?)[\s:$\\(\[]*$", re.IGNORECASE)
_APPROXIMATE = any_of(r"(?<!\\)approx\w*|roughly|about|round\w*|nearly|estimat\w+|numerically")

_REACH, _LEAD_IN_WORDS = 600, 5


def asserts(prose: Prose, link: Link) -> bool:
    before, rest, after = _around(prose, link)
    sentence = f"{before} {rest}"
    if "?" in sentence or any(mark in rest + after for mark in "✗✘❌"):
        return False
    if _OTHER_ARITHMETIC.search(sentence) or _APPROXIMATE.search(sentence):
        return False
    # "To check the case a = 1, compute 1 + 2 = 3" tests the case, and asserts the sum.
    near = f"{_lead_in(prose, link)} {rest}" if link.relation == "=" else sentence
    on_trial = link.relation != "=" and (link.new_row or _TRIAL.search(before))
    if on_trial or _TESTED.search(near) or _SUPPOSED.search(before):
        return False
    return not (_DENIED.search(f"{sentence} {after}") or _CONTRAST.search(rest + after[:20]))


def _sentence(prose: Prose, link: Link) -> int:
    return bisect_right(prose.starts, link.end - len(link.right)) - 1


def _around(prose: Prose, link: Link) -> tuple[str, str, str]:
    """Its sentence up to it, the rest of that, and what follows up to the next full stop."""
    k, starts, text = _sentence(prose, link), prose.starts, prose.text
    end = max(starts[k + 1], link.end)
    following = [text[a:b][:_REACH] for a, b in pairwise(starts[k + 1 : k + 5])]
    after = next((words for words in following if re.search("[A-Za-z]{2}", words)), "")
    before = text[max(min(starts[k], link.start), link.start - _REACH) : link.start]
    return before, text[link.end : min(end, link.end + _REACH)], after


def _lead_in(prose: Prose, link: Link) -> str:
    """The last few words of its sentence before it, with formulas skipped."""
    opening = max(prose.starts[_sentence(prose, link)], link.start - _REACH)
    inside = prose.text[max(opening, link.formula.start) : link.start]
    words = re.findall("[A-Za-z]+", prose.words[opening : link.start])
    return " ".join([*words[-_LEAD_IN_WORDS:], inside])
