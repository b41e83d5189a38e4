r"""Text that was damaged before it reached us: undecodable bytes, and `\frac` read as an escape."""

from __future__ import annotations

import re

from curation.sources.source import Fault, brief
from curation.support.delimiters import DOLLARS, formulas_in

_ESCAPES = {"\a": "a", "\b": "b", "\f": "f", "\v": "v", "\r": "r", "\t": "t", "\n": "n"}
_UNDECODED = re.compile("[\ud800-\udfff\0]")
# What is left of a command whose first letter became a control character.
_CERTAIN = re.compile(
    r"[\a\b\f\v][a-zA-Z]+"
    r"|\r(?:ight[a-z]*|ho|floor|ceil|angle|vert|Vert|brace|m|enewcommand)(?![a-zA-Z])"
    r"|\t(?:frac|binom|heta|riangle|herefore|ilde|extstyle|(?:ext[a-z]{0,2}|ag)(?=\s*\{)"
    r"|imes)(?![a-zA-Z])"
    r"|\n(?:eq|leq|geq|otin|abla|onumber|otag|oindent|ewline|ewcommand)(?![a-zA-Z.])"
)
# These are also a wrapped line that goes on with a word or a variable, so they count only inside
# a formula and before an operand.
_IN_FORMULA = re.compile(
    r"(?<![\n\t$\\])(?:\t(?:an|o|au)|\n(?:e|ot))(?: *[\d(]| +[a-zA-Z]| *\\(?![gl]e|cdot|times))"
)


def check_text(text: str, field: str) -> None:
    if found := _UNDECODED.search(text):
        raise Fault(
            "bad_encoding",
            f"The {field} has a NUL or bytes that are not UTF-8, after "
            f"`{brief(text[max(found.start() - 30, 0) : found.start()])}`. Save the file as UTF-8, "
            "or name its `encoding` (such as gb18030 or big5) in params.yaml.",
        )
    if command := _swallowed_command(text):
        raise Fault(
            "unescaped_backslash",
            f"The {field} has a control character where `\\{command}` was meant. In JSON and in "
            f"double-quoted YAML, write every backslash twice: `\\\\{command}`.",
        )


def _swallowed_command(text: str) -> str | None:
    found = _CERTAIN.search(text)
    if not found and _IN_FORMULA.search(text):
        inside = (_IN_FORMULA.search(text, f.start, f.end) for f in formulas_in(text, DOLLARS))
        found = next((match for match in inside if match), None)
    if not found:
        return None
    return _ESCAPES[found[0][0]] + re.split(r"[^a-zA-Z]", found[0][1:])[0][:20]
