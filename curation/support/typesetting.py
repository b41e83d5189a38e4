"""LaTeX as MathML, and whether a text typesets."""

from __future__ import annotations

from functools import cache, lru_cache

from math_core import LatexError, LatexToMathML

from curation.support.delimiters import formulas_in


def mathml(formula: str, displayed: bool) -> str:
    """Raises `LatexError`."""
    return _converter().convert_with_local_state(formula, displaystyle=displayed)


def typesetting_fault(text: str) -> str | None:
    for formula in formulas_in(text):
        if fault := _fault(formula.latex, formula.displayed):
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
