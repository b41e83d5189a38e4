"""Spellings that math-core accepts, for LaTeX that it lacks. None changes what a formula says."""

from __future__ import annotations

import re
from collections.abc import Iterator

_SYNONYMS = {
    **dict.fromkeys(("mbox", "hbox", "textnormal", "textup"), r"\text"),
    **dict.fromkeys(("nonumber", "notag", "qedhere", "hfill", "allowbreak", "noindent"), " "),
    **dict.fromkeys(("ds", "dis"), r"\displaystyle"),
    **dict.fromkeys(("dotsb", "dotsm", "dotsi"), r"\cdots"),
    **dict.fromkeys(("dotsc", "dotso"), r"\ldots"),
    **{letter * 2: rf"\mathbb{{{letter}}}" for letter in "NZQRC"},
    "widetilde": r"\tilde",
    "lparen": "(",
    "rparen": ")",
    "degree": r"^\circ",
}
_ENVIRONMENTS = {"eqnarray": "align*", "flalign": "align*", "split": "aligned"}
_COMMAND = re.compile(r"\\([A-Za-z]+|.)", re.DOTALL)
_ENVIRONMENT = re.compile(r"\\(begin|end)\{([a-z]+)\*?\}")
_NUMBERED = re.compile(r"\\(begin|end)\{(equation|align|gather|multline)\}")
_REFERENCE = re.compile(r"\\(?:eq)?ref\{([^{}]*)\}")
_TAG = re.compile(r"\\tag\*?\{([^{}]*)\}")
_SUBSTACK = re.compile(r"\\substack\s?\{((?:[^{}]|\{[^{}]*\})*)\}")
_TEXT = re.compile(r"\\text\s?\{([^{}]*)\}")


def respelled(formula: str) -> Iterator[str]:
    """The spellings to try, nearest first."""
    # A bare % would hide the rest of its line from the reader.
    formula = re.sub(r"\\.|%", lambda found: r"\%" if found[0] == "%" else found[0], formula)
    # Numbers would start again in each formula, and references to them would lead nowhere.
    formula = _NUMBERED.sub(r"\\\1{\2*}", formula)
    formula = _REFERENCE.sub(r"\\text{(\1)}", formula)
    if r"\\" in formula and r"\begin" not in formula and r"\substack" not in formula:
        yield rf"\begin{{aligned}}{formula}\end{{aligned}}"
    yield formula
    formula = _COMMAND.sub(lambda found: _SYNONYMS.get(found[1], found[0]), formula)
    formula = _ENVIRONMENT.sub(_environment, formula)
    formula = _SUBSTACK.sub(r"{\\begin{subarray}{c}\1\\end{subarray}}", formula)
    formula = _TAG.sub(r"\\qquad\\text{(\1)}", formula)
    formula = _TEXT.sub(_without_inner_formulas, formula)
    formula = re.sub(r"\\label\{[^{}]*\}", " ", formula)
    formula = re.sub(r"\\left\s?<", r"\\left\\langle ", formula)
    formula = re.sub(r"\\right\s?>", r"\\right\\rangle ", formula)
    yield formula
    yield rf"\begin{{aligned}}{formula}\end{{aligned}}"


def _environment(found: re.Match[str]) -> str:
    return rf"\{found[1]}{{{_ENVIRONMENTS[found[2]]}}}" if found[2] in _ENVIRONMENTS else found[0]


def _without_inner_formulas(found: re.Match[str]) -> str:
    pieces = re.split(r"(?<!\\)\$", found[1])
    if len(pieces) % 2 == 0:
        return found[0]
    parts = (f"{{{p}}}" if k % 2 else rf"\text{{{p}}}" for k, p in enumerate(pieces))
    return f"{{{''.join(parts)}}}"
