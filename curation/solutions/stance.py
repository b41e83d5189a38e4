"""Whether a text asserts a link, or only tests, assumes or refutes it. In doubt, it does not."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from curation.solutions.links import Formula, Link


def _words(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{alternatives})\b", re.IGNORECASE)


_SENTENCE_END = re.compile(r"(?<!i\.e)(?<!e\.g)[.?!](?=\s|$)|\n#+ [^\n]*|\n\s{0,9}\n(?=[A-Z#*\d])")
_HEADING = re.compile(r"^(?:#+ |\*\*(?:Step|Case|Conclusion)|Step \d)[^\n]*", re.MULTILINE)
_TESTED = _words(
    r"check\w*|verif\w+|whether|needs?|needed|requir\w+|must|should|would|want\w*|suppos\w+"
    r"|(?:to|will|shall|us) (?:show|prove)|suffic\w+|enough|claim\w*|equivalent\w*|iff|reduces?"
    r"|(?<!side )(?<!sum )(?<!expression )(?<!term )becomes?"
)
_OTHER_ARITHMETIC = _words(r"mod|modul\w+|pmod|bmod|equiv|congruen\w+|base|binary|remainders?")
_DENIED = _words(
    r"false|not|no|never|cannot|\w+n't|contradict\w*|fail\w*|impossible|absurd\w*|invalid|untrue"
    r"|incorrect|wrong|violat\w+|mistake\w*|error|inconsistent|nonsense|counterexample|wait|oops"
    r"|reject\w*|discard\w*|too (?:large|small|big)|rules? out|ruled out|unless"
)
_TRIAL = _words(r"try|trying|test\w*|(?-i:C)(?=\s*=)")
_CONTRAST = _words("however|but|instead|actually")
_SUPPOSED = re.compile(r"\b(?:if|when|unless|assum\w+(?: that)?)[\s:$\\(\[]*$", re.IGNORECASE)
_APPROXIMATE = _words(r"(?<!\\)approx\w*|roughly|about|round\w*|nearly|estimat\w+|numerically")

_THEOREM = re.compile(
    r"(?i:\b(?:by|using|use|apply|applying|from)\b)[^.:]{0,40}?"
    r"(?:[AQ] ?M\W{1,3}[GHA] ?M|Cauchy|H[oö]lder|Jensen|Schur|Cheb|Titu|Nesbitt|Muirhead|Minkowski"
    r"|Bernoulli|[Pp]ower [Mm]ean|[Rr]earrangement)"
    r"|(?i:\bwe (?:also )?know\b|\bknown\b|\bnote that\b|\bclearly\b)"
)
_CONSEQUENCE = _words(
    r"thus|hence|therefore|so|consequently|implies|gives|yields|simplifies|follows|summing|adding"
)
_CONDITION = _words(
    r"if|when\w*|where|case|provided|assum\w+|states?|stating|form|any|for|let|set|setting|choos\w+"
    r"|try|trying|might|may|could|suggests?|seems?|expect\w*|conjectur\w+|equality|large|small"
)
# These hold to the end of the text.
_LASTING = _words(
    r"wlog|w\.l\.o\.g|generality|normali[sz]\w+|homogene\w+|assum\w+|suppos\w+|substitution"
    r"|contrary|contradiction|otherwise|order(?:ed|ing)|replac\w+|renam\w+|rescal\w+"
)
# These hold to the next heading.
_LOCAL = _words(r"cases?|if|when|approach\w*|tends?|fix\w*|limit")
_INTRODUCES = re.compile(
    r"\b(?:let|set|setting|put|putting|take|taking|choos\w+|substitut\w+|defin\w+|denot\w+|write)\b",
    re.IGNORECASE,
)
_ASSIGNED = re.compile(r"(?:^|[,;]|\\quad)\s*([A-Za-z](?:_\{?\d\}?)?)\s*(?:=|\\to)")
_RELATION = re.compile(r"[=<>≤≥]|\\[lg]e")
_ENDS_IN_NUMBER = re.compile(r"=\s*(?:[\d.]+|\\frac\{\d+\}\{\d+\})\W*$")
_REACH, _LEAD_IN_WORDS = 600, 5


class _Setting(NamedTuple):
    """A formula that may fix letters or put a condition on them."""

    formula: Formula
    assigned: set[str]
    # By "let", "put" or the like.
    introduced: bool
    # It ends in a number, as a = b = 1 does.
    trial: bool


class Stance:
    def __init__(self, text: str, formulas: list[Formula]) -> None:
        self._text, self._formulas = text, formulas

    @cached_property
    def _prose(self) -> str:
        """The text with its formulas blanked out. A full stop that ends one stays."""
        letters = list(self._text)
        for formula in self._formulas:
            body = self._text[formula.start : formula.end]
            blank = ". " if body.rstrip().endswith(".") and len(body) > 1 else ""
            letters[formula.start : formula.end] = blank.rjust(len(body), "~")
        return "".join(letters)

    @cached_property
    def _starts(self) -> list[int]:
        ends = (end.end() for end in _SENTENCE_END.finditer(self._prose))
        return [0, *ends, len(self._text) + 1]

    def _sentence(self, link: Link) -> int:
        return bisect_right(self._starts, link.end - len(link.right)) - 1

    def _around(self, link: Link) -> tuple[str, str, str]:
        """Its sentence up to it, the rest of that, and what follows up to the next full stop."""
        k, starts, text = self._sentence(link), self._starts, self._text
        end = max(starts[k + 1], link.end)
        following = [text[a:b][:_REACH] for a, b in pairwise(starts[k + 1 : k + 5])]
        after = next((words for words in following if re.search("[A-Za-z]{2}", words)), "")
        before = text[max(min(starts[k], link.start), link.start - _REACH) : link.start]
        return before, text[link.end : min(end, link.end + _REACH)], after

    def _lead_in(self, link: Link) -> str:
        """The last few words of its sentence before it, with formulas skipped."""
        opening = max(self._starts[self._sentence(link)], link.start - _REACH)
        inside = self._text[max(opening, link.formula.start) : link.start]
        words = re.findall("[A-Za-z]+", self._prose[opening : link.start])
        return " ".join([*words[-_LEAD_IN_WORDS:], inside])

    def asserts(self, link: Link) -> bool:
        """For a link between numbers."""
        before, rest, after = self._around(link)
        sentence = f"{before} {rest}"
        if "?" in sentence or any(mark in rest + after for mark in "✗✘❌"):
            return False
        if _OTHER_ARITHMETIC.search(sentence) or _APPROXIMATE.search(sentence):
            return False
        # "To check the case a = 1, compute 1 + 2 = 3" tests the case, and asserts the sum.
        near = f"{self._lead_in(link)} {rest}" if link.relation == "=" else sentence
        on_trial = link.relation != "=" and _TRIAL.search(before)
        if on_trial or _TESTED.search(near) or _SUPPOSED.search(before):
            return False
        return not (_DENIED.search(f"{sentence} {after}") or _CONTRAST.search(rest + after[:20]))

    def asserts_in_general(self, link: Link, letters: frozenset[str]) -> bool:
        """For a link that cites a reason: whether it is meant for all values of the `letters`."""
        return self.asserts(link) and not self._narrowed(link, letters)

    def cites_a_reason(self, link: Link) -> bool:
        """It cites a theorem, or follows from a sentence that does, with no condition between."""
        last = self._sentence(link)
        for k in range(last, max(last - 6, -1), -1):
            start, end = self._starts[k : k + 2]
            words = self._text[start : min(end, start + 4 * _REACH)]
            if _CONDITION.search(words) or _TESTED.search(words) or _HEADING.search(words):
                return False
            if _THEOREM.search(words[: link.start - start] if k == last else words):
                return True
            if re.search("[A-Za-z]{2}", self._prose[start:end]) and not _CONSEQUENCE.search(words):
                return False
        return False

    def _narrowed(self, link: Link, letters: frozenset[str]) -> bool:
        """Whether a case, an ordering, a normalisation or new meanings of letters are in force."""
        headings, lasting, local = self._cues
        section = max((start for start in headings if start < link.start), default=0)
        if lasting < link.start or any(section <= start < link.start for start in local):
            return True
        for formula, assigned, introduced, trial in self._settings:
            if formula.end > link.start:
                break
            in_section, own = formula.start >= section, bool(assigned & letters)
            # "Let S = a + b" only names a term, and trial numbers end with their section.
            if (own and in_section) or (
                introduced and (own or not assigned) and (in_section or not trial)
            ):
                return True
        return False

    @cached_property
    def _cues(self) -> tuple[list[int], int, list[int]]:
        """Where the headings are, the first lasting condition, and the local ones."""
        headings, lasting, local = (
            [cue.start() for cue in words.finditer(self._prose)]
            for words in (_HEADING, _LASTING, _LOCAL)
        )
        return headings, min(lasting, default=len(self._text)), local

    @cached_property
    def _settings(self) -> list[_Setting]:
        found = []
        for formula in self._formulas:
            body = self._text[formula.start : formula.end]
            assigned = {re.sub("[{}]", "", name) for name in _ASSIGNED.findall(body)}
            introduced = bool(_RELATION.search(body)) and self._is_introduced(formula)
            if assigned or introduced:
                trial = bool(_ENDS_IN_NUMBER.search(body[-40:]))
                found.append(_Setting(formula, assigned, introduced, trial))
        return found

    def _is_introduced(self, formula: Formula) -> bool:
        opening = self._starts[bisect_right(self._starts, formula.start) - 1]
        return bool(
            _INTRODUCES.search(self._prose, max(opening, formula.start - 80), formula.start)
        )
