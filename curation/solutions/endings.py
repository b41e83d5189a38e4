"""What can be told from an author's solution without judging its mathematics."""

from __future__ import annotations

import re
from itertools import pairwise

from curation.support.delimiters import formulas_in, replace_formulas

# Stand-ins for a formula's characters, so that nothing inside one is taken for prose.
_INLINE, _DISPLAY = "\x01", "\x02"
_STEP_END = re.compile(
    # A sentence, or a display, before a capital.
    rf"(?:(?<!\bi\.e)(?<!\be\.g)(?<!\b[A-Za-z])(?<!\bcf)(?<!\bEq)[.!?]|{_DISPLAY})\s+(?=[A-Z])"
    rf"|[.!?]\s*\n\s*(?={_INLINE})|[.!?]\s*\n\s*\n\s*|。\s*"
)
_ELSEWHERE = re.compile(
    r"\b(?:problem|exercise|example|chapter|section|page|fig(?:ure|\.))s?[ ~]*(?:no\.? ?|#)?"
    r"\$?\d+(?:\.\d+)*\$?"
    r"|\b(?:previous|preceding|last|earlier|next|following|above) (?:exercise|chapter|section)s?\b"
    r"|\b(?:previous|preceding|last|earlier|next) (?:problem|example)s?\b"
    r"|\b(?:as in|from|see) the (?:previous|preceding|above|first|second) (?:solution|proof)\b"
    r"|\b(?:see|in|from) the (?:figure|diagram|picture)\b"
    r"|\b(?:figure|diagram|picture) (?:above|below|shows)\b"
    r"|\bleft (?:to|for) the reader\b|\bleft as an exercise\b|\bleave (?:\w+ ){1,3}to the reader\b"
    r"|如[图圖]|[见見][图圖]|[上前]一?[题題例]|例[题題]? ?\d+|留[给給][读讀]者",
    re.IGNORECASE,
)
# In brackets it only follows a name, as in "Schur's inequality (Theorem 12.1)".
_NUMBERED_RESULT = re.compile(r"(?<!\()\b(?:Theorem|Lemma|Corollary|Proposition)[ ~]+\d+(?:\.\d+)*")
_LABEL = r"(\d{1,2}(?:\.\d+)*|\*+)"
# After a word that cites. "(1) If ..." opens a case, and f(1) is a value.
_CITED = re.compile(
    r"(?i)\b(?:by|from|in|into|of|to|with|and|using|use|adding|combining|so|then|now|thus|hence"
    rf"|proved?|proves|inequality|inequalities|equation|identity|relation|eq\.),? \$?\({_LABEL}\)"
)
_NUMBERED = re.compile(rf"\\(?:tag\*?|eqno) ?\{{?\(?{_LABEL}|(?<![\w')])\({_LABEL}\)")
_UNFINISHED = re.compile(
    r"(?i)(?:[,:;(=+，：、]|\.\.\.|(?<!\[)…|\b(?:the|an|and|or|of|to|by|that|with|we|is|are|have|get"
    r"|gives|then|so|since|because|if|thus|hence|which|from|for|as|obtain|becomes|show|where))\Z"
)
_OPEN_FORMULA = re.compile(r"(?:[=<>+(^_]|\\(?:[gl]eq?|cdot|times|frac|implies|iff))\s*\Z")
_TO_DO = re.compile(r"\b(?:TODO|FIXME|TBD)\b|(?i:\bto be (?:continued|completed|written)\b)")
# A last sentence that sets a goal, and says nothing after it.
_GOAL_LEFT = re.compile(
    r"(?i)\b(?:suffices|sufficient|enough|remains|need|have|want) to (?:show|prove)(?: that)?:?\s*"
    rf"[{_INLINE}{_DISPLAY}]+\.?\Z"
)
_WEAK_SIGN = re.compile(r"\\[gl]eq?(?:slant)?(?![a-z])|[≤≥⩽⩾]|[<>]=")
_STRICTNESS = re.compile(
    r"(?i)(?<![-=])[<>](?!=)|\\(?:[gl]t|neq?)(?![a-z])|[≠＜＞]|strict|positive|negative|contradict"
    r"|(?:greater|larger|less|smaller|more) than|\bequal|[严嚴]格|等[号號]"
)
_POSITIVITY = re.compile(
    r"(?i:A\W{0,3}M\W{1,4}(?:geq?\W+)?[GH]\W{0,3}M\b|muirhead|schur|h\w{1,2}lder|maclaurin"
    r"|power mean|are (?:all )?(?:positive|non-?negative))|均值|算[几幾]"
)
_OPTION = re.compile(
    r"(?i:answer|option|choice|boxed)\W{0,12}(?:is\W{1,12})?(?:text\w*\W+)?[A-F]\b(?! ?=)"
)


def steps_of(solution: str) -> list[str]:
    """The text cut between sentences, never inside a formula or a list. Only spaces are lost."""
    prose = _masked(solution)
    cuts, depth = [0], 0
    for previous, cut in pairwise([0, *(found.end() for found in _STEP_END.finditer(prose))]):
        piece = prose[previous:cut]
        depth += piece.count("\\begin{") - piece.count("\\end{")
        depth += piece.count("{") - piece.count("}")
        cuts += [cut] * (depth <= 0)
    pieces = (solution[start:end].strip() for start, end in pairwise([*cuts, len(solution)]))
    return [piece for piece in pieces if piece]


def loose_end(solution: str) -> str | None:
    """The first words that point to something which the solution does not contain."""
    for pattern in (_ELSEWHERE, _NUMBERED_RESULT):
        for found in pattern.finditer(solution):
            heading = rf"(?m)^[\s*#]*{re.escape(found[0])}(?![.,]?\d)[.:*\s]+[A-Z($]"
            if not re.search(heading, solution):
                return found[0]
    cited = {found.start(1): found[1] for found in _CITED.finditer(solution)}
    masked = _masked(solution)
    numbered = {
        found[1] or found[2]
        for found in _NUMBERED.finditer(solution)
        if found.start(2) not in cited and (found[1] or _is_a_number(masked, found.start()))
    }
    return next((f"({label})" for label in cited.values() if label not in numbered), None)


def breaks_off(solution: str) -> str | None:
    """How the text shows that it is not finished."""
    formulas = list(formulas_in(solution, unclosed=True))
    prose = _masked(solution).rstrip("* \n")
    if not re.search(rf"[\w{_INLINE}{_DISPLAY}]", prose):
        return "nothing is left of its text"
    if not all(formula.closed for formula in formulas):
        return "a formula is never closed"
    if mark := _TO_DO.search(prose):
        return f"it is marked `{mark[0]}`"
    in_a_formula = formulas and formulas[-1].end >= len(prose)
    if _UNFINISHED.search(prose[-20:]) or (
        in_a_formula and _OPEN_FORMULA.search(formulas[-1].body)
    ):
        return "it ends in the middle of a sentence"
    if prose.endswith(("?", "？")):
        return "it ends with a question to the reader"
    # A square against 0 needs no further word.
    if _GOAL_LEFT.search(prose) and not re.search(r"\^\{?2\}?\s*\\geq? ?0", formulas[-1].body):
        return "it ends with what is still to be shown"
    return None


def _masked(solution: str) -> str:
    return replace_formulas(
        solution, lambda text, formula: (_DISPLAY if formula.displayed else _INLINE) * len(text)
    )


def _is_a_number(masked: str, start: int) -> bool:
    """Whether the bracket there numbers something: it is by a formula, or it opens a line."""
    before = masked[max(0, start - 12) : start + 1]
    return start == 0 or bool(re.search(rf"[{_INLINE}{_DISPLAY}\n][\s.,…-]*\(?\Z", before))


def names_an_option(solution: str) -> bool:
    """Such a text would contradict a variant whose letter is another."""
    return _OPTION.search(solution) is not None


def may_be_strict(solution: str) -> bool:
    """A text with only weak signs, and no word on equality, cannot prove a strict inequality."""
    return not _WEAK_SIGN.search(solution) or _STRICTNESS.search(solution) is not None


def needs_positive_numbers(solution: str) -> bool:
    """Whether it says that its numbers are positive, or cites a theorem about such numbers."""
    return _POSITIVITY.search(solution) is not None
