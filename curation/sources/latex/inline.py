"""Macros that are defined where there is no preamble: in Markdown, or in a problem's own text."""

from __future__ import annotations

import re

from curation.sources.latex.definitions import DEFINERS
from curation.sources.latex.macros import Expander
from curation.sources.latex.tidy import tidy
from curation.support.delimiters import DELIMITERS, replace_formulas

_DEFINITION = re.compile(rf"\\(?:{'|'.join(DEFINERS)})\*?\s*\{{?\s*\\[a-zA-Z]")
# Elsewhere, % may be a percentage.
_COMMENT = re.compile(r"(?:^|(?<=[{}])|(?<=\$\$))[ \t]*%.*", re.MULTILINE)
# Stands where a definition was, so that $ and $ around it do not become $$.
_DEFINED = "\x04"
_EMPTY_CODE = re.compile(r"^```[^\n`]*\n([\s\x04]*)^```", re.MULTILINE)


def defines_macros(text: str) -> bool:
    return bool(_DEFINITION.search(text))


class InlineMacros:
    """A definition holds for the rest of its text, and for the texts that are expanded later."""

    def __init__(self) -> None:
        self._expander = Expander(lambda _: None, in_place_of_definitions=_DEFINED)
        self.in_use = False
        self._source = self._expanded = ""

    def expand(self, text: str) -> str:
        """Until the first definition, a text stays exactly as it is."""
        self.in_use = self.in_use or defines_macros(text)
        if not self.in_use:
            return text
        self._source = _COMMENT.sub("", text)
        self._expanded = self._expander.expand(self._source)
        text = replace_formulas(self._expanded, lambda t, f: _unless_emptied(t, f.body), DELIMITERS)
        text = _EMPTY_CODE.sub(lambda code: _unless_emptied(code[0], code[1]), text)
        return text.replace(_DEFINED, "")

    def tidy(self, text: str) -> str:
        """A part of an expanded text. Raises a fault if a macro in it could not be expanded."""
        return tidy(text) if self.in_use else text.strip()

    def resolve(self, text: str) -> str:
        return self.tidy(self.expand(text))

    def source_lines(self) -> list[int]:
        """For each line of the last expansion, the line that it came from. Both count from 0."""
        lines, offset, line = [], 0, 0
        for found in re.finditer(r"^[\x04 \t]*", self._expanded, re.MULTILINE):
            origin = max(offset, self._expander.origin(found.end()))
            line += self._source.count("\n", offset, origin)
            lines.append(line)
            offset = origin
        return lines


def _unless_emptied(formula: str, inside: str) -> str:
    """A formula that held nothing but definitions goes, and its lines stay."""
    emptied = _DEFINED in inside and not inside.replace(_DEFINED, "").strip()
    return "\n" * formula.count("\n") if emptied else formula
