"""Where the mathematics stands in a text, and whether it typesets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from math_core import LatexError, LatexToMathML

_DISPLAYED = "equation|align|alignat|aligned|gather|multline|eqnarray|flalign|array|cases"
_MATHEMATICS = re.compile(
    r"\$\$(?P<display>.+?)\$\$"
    r"|\\\[(?P<square>.+?)\\\]"
    rf"|(?P<environment>\\begin\{{(?P<name>(?:{_DISPLAYED})\*?)\}}.+?\\end\{{(?P=name)\}})"
    r"|\$(?P<inline>(?:[^$\\]++|\\.)+)\$"
    r"|\\\((?P<round>.+?)\\\)"
    r"|\\.",  # An escaped dollar or backslash opens nothing.
    re.DOTALL,
)


def formulas_in(text: str) -> Iterator[tuple[tuple[int, int], str, bool]]:
    """Each formula's span with its delimiters, its LaTeX, and whether it is displayed."""
    for found in _MATHEMATICS.finditer(text):
        if kind := found.lastgroup:
            yield found.span(), found[kind], kind not in ("inline", "round")


def mathml(formula: str, displayed: bool) -> str:
    """Raises `LatexError`."""
    return _converter().convert_with_local_state(formula, displaystyle=displayed)


def typesetting_fault(text: str) -> str | None:
    for _, formula, displayed in formulas_in(text):
        if fault := _fault(formula, displayed):
            return fault
    return None


# A problem's items have many formulas in common.
@lru_cache(maxsize=256)
def _fault(formula: str, displayed: bool) -> str | None:
    try:
        mathml(formula, displayed)
    except LatexError as error:
        return f"`{formula.strip()[:80]}` does not typeset: {error}"
    return None


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(fancy_error=False)
