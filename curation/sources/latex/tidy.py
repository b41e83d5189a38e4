"""A block's text without the commands that only lay it out."""

from __future__ import annotations

import re

from curation.sources.latex.macros import OPAQUE, RUNAWAY
from curation.sources.latex.syntax import COMMENT, group
from curation.sources.source import Fault, brief
from curation.support.delimiters import replace_formulas

_FAILED = re.compile(f"([{RUNAWAY}{OPAQUE}])(\\S*)")
_COMMENT_LINE = re.compile(rf"^[ \t]*(?:{COMMENT}[ \t]*)+\n|{COMMENT}", re.MULTILINE)
_LAYOUT = re.compile(
    r"\\\\|\\(?:label|index|[vh]space\*?|(?:ref)?stepcounter)\s*\{[^{}]*\}"
    r"|\\(?:begin|end)\{(?:center|flushleft|quote|samepage|multicols|document)\}(?:\{\d\})?"
    r"|\\(?:noindent|indent|(?:small|med|big)skip|newpage|clearpage|pagebreak|[vh]fill|qedhere|qed"
    r"|maketitle|tableofcontents|centering|xspace|relax|ignorespaces|fi|(?P<par>par))(?![a-zA-Z])"
)


def tidy(text: str) -> str:
    if failed := _FAILED.search(text):
        name = brief(failed[2])
        if failed[1] == RUNAWAY:
            raise Fault("too_large", f"The macro `\\{name}` expands without end, or too far.")
        raise Fault(
            "broken_row",
            f"The macro `\\{name}` lacks an argument, or has parameters of a kind that is not "
            "read. Define it with \\newcommand.",
        )
    text = _LAYOUT.sub(_layout, _COMMENT_LINE.sub("", text))
    if "\\ensuremath" in text:
        text = _without_ensuremath(text)
    text = "\n".join(line.strip() for line in text.split("\n"))
    text = re.sub(r"\n{3,}", "\n\n", text).strip()
    return text.removesuffix("\\\\").strip()


def _layout(found: re.Match[str]) -> str:
    return found[0] if found[0] == "\\\\" else "\n\n" if found["par"] else ""


def _without_ensuremath(text: str) -> str:
    masked = replace_formulas(text, lambda formula, _: "$" * len(formula))
    pieces, position = [], 0
    for found in re.finditer(r"\\ensuremath", text):
        if found.start() >= position and (inside := group(text, found.end())):
            formula = inside[0].replace(found[0], "")
            edge = " " if masked[found.start()] == "$" else "$"
            pieces += [text[position : found.start()], edge, formula, edge]
            position = inside[1]
    return "".join([*pieces, text[position:]])
