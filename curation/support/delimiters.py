"""Where the formulas stand in a text: the delimiters of mathematics, and their one scanner."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

# Environments that hold equations, those that LaTeX wants inside a formula (authors leave them
# bare too), and all whose content is mathematics.
EQUATIONS = ("equation", "align", "gather", "multline", "eqnarray")
_TYPESET = (*EQUATIONS, "alignat", "flalign", "aligned", "array", "cases")
MATH_ENVIRONMENTS = frozenset(
    {*_TYPESET, "gathered", "split", "displaymath", "math", "dcases", "matrix"}
)


def environments(*names: str) -> dict[str, str]:
    starred = (name + star for name in names for star in ("", "*"))
    return {rf"\begin{{{name}}}": rf"\end{{{name}}}" for name in starred}


# Each opener with its closer.
DOLLARS = {"$$": "$$", "$": "$"}
DELIMITERS = DOLLARS | {r"\[": r"\]", r"\(": r"\)"}
TYPESET = DELIMITERS | environments(*_TYPESET)
# A pattern for any one of `DELIMITERS`, opening or closing.
DELIMITER = "|".join(map(re.escape, dict.fromkeys([*DELIMITERS, *DELIMITERS.values()])))

# Any command is passed over whole, so an escaped dollar or backslash delimits nothing.
_MARK = re.compile(r"\$\$?|\\(?:begin|end)\{[a-z]+\*?\}|\\(?:start|stop)formula|\\.", re.DOTALL)


class Formula(NamedTuple):
    """`start` and `end` take in the delimiters. One that is never closed is its opener alone."""

    start: int
    end: int
    opener: str
    body: str
    closed: bool = True

    @property
    def displayed(self) -> bool:
        return self.opener not in ("$", r"\(")

    @property
    def latex(self) -> str:
        """What a typesetter needs: an environment is part of its formula."""
        closer = self.opener.replace("begin", "end")
        return self.body if closer == self.opener else self.opener + self.body + closer


def formulas_in(
    text: str, pairs: Mapping[str, str] = TYPESET, *, unclosed: bool = False
) -> Iterator[Formula]:
    """The outermost formulas in order, in linear time. With `unclosed`, stray openers too."""
    position = 0
    absent: set[str] = set()
    while mark := _MARK.search(text, position):
        opener, position = mark[0], mark.end()
        if not (closer := pairs.get(opener)):
            continue
        # In `$a$$b$`, the first of two dollars closes.
        marks = () if closer in absent else _MARK.finditer(text, position)
        stop = next((found.start() for found in marks if found[0].startswith(closer)), None)
        if stop is not None:
            position = stop + len(closer)
            yield Formula(mark.start(), position, opener, text[mark.end() : stop])
            continue
        absent.add(closer)
        if unclosed:
            yield Formula(*mark.span(), opener, "", closed=False)
        position -= opener == "$$"  # Its second dollar may still open a formula.


def replace_formulas(
    text: str, replacement: Callable[[str, Formula], str], pairs: Mapping[str, str] = TYPESET
) -> str:
    """`replacement` is given each formula's text with its delimiters, and the formula."""
    pieces, position = [], 0
    for formula in formulas_in(text, pairs):
        written = text[formula.start : formula.end]
        pieces += [text[position : formula.start], replacement(written, formula)]
        position = formula.end
    return "".join([*pieces, text[position:]])
