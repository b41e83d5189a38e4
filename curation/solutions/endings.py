"""What can be told from an author's solution without judging its mathematics."""

from __future__ import annotations

import re
from itertools import pairwise

from curation.support.delimiters import replace_formulas

# Stand-ins for a formula's characters, so that nothing inside one is taken for prose.
_INLINE, _DISPLAY = "\x01", "\x02"
_STEP_END = re.compile(
    # A sentence, or a display, before a capital.
    rf"(?:(?<!\bi\.e)(?<!\be\.g)(?<!\b[A-Za-z])(?<!\bcf)(?<!\bEq)[.!?]|{_DISPLAY})\s+(?=[A-Z])"
    rf"|[.!?]\s*\n\s*(?={_INLINE})|[.!?]\s*\n\s*\n\s*|。\s*"
)
_OTHER_PROBLEM = re.compile(
    r"\b(?:problem|exercise|example)s?[ ~]*(?:no\.? ?|#)?\$?\d+(?:\.\d+)*\$?"
    r"|\b(?:previous|preceding|last|earlier|next) (?:problem|exercise|example)\b"
    r"|\bleft (?:to|for) the reader\b|\bleft as an exercise\b",
    re.IGNORECASE,
)
# In brackets it only follows a name, as in "Schur's inequality (Theorem 12.1)".
_NUMBERED_RESULT = re.compile(r"(?<!\()\b(?:Theorem|Lemma|Corollary|Proposition)[ ~]+\d+(?:\.\d+)*")
_REFERENCE = re.compile(r"\\(?:eq|auto|c|C|name|page)?ref\{([^{}]*)\}")
_OPTION = re.compile(
    r"(?i:answer|option|choice|boxed)\W{0,12}(?:is\W{1,12})?(?:text\w*\W+)?[A-F]\b(?! ?=)"
)


def steps_of(solution: str) -> list[str]:
    """The text cut between sentences, never inside a formula or a list. Only spaces are lost."""
    prose = replace_formulas(
        solution, lambda text, formula: (_DISPLAY if formula.displayed else _INLINE) * len(text)
    )
    cuts, depth = [0], 0
    for previous, cut in pairwise([0, *(found.end() for found in _STEP_END.finditer(prose))]):
        piece = prose[previous:cut]
        depth += piece.count("\\begin{") - piece.count("\\end{")
        depth += piece.count("{") - piece.count("}")
        cuts += [cut] * (depth <= 0)
    pieces = (solution[start:end].strip() for start, end in pairwise([*cuts, len(solution)]))
    return [piece for piece in pieces if piece]


def loose_end(solution: str) -> str | None:
    """The first reference to something that the solution does not contain."""
    for found in _REFERENCE.finditer(solution):
        if rf"\label{{{found[1]}}}" not in solution:
            return found[0]
    for pattern in (_OTHER_PROBLEM, _NUMBERED_RESULT):
        for found in pattern.finditer(solution):
            heading = rf"(?m)^[\s*#]*{re.escape(found[0])}(?![.,]?\d)[.:*\s]+[A-Z($]"
            if not re.search(heading, solution):
                return found[0]
    return None


def names_an_option(solution: str) -> bool:
    """Such a text would contradict a variant whose letter is another."""
    return _OPTION.search(solution) is not None
