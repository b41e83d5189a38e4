"""Long formulas as several that can wrap. Browsers never break a line inside MathML."""

from __future__ import annotations

import re
from collections.abc import Iterator

_TAG = re.compile(r"<(/?)[a-z]+[^<>]*?(/?)>")
_MATH = re.compile(r"<math([^<>]*)>(.*)</math>", re.DOTALL)
_OPERATOR = re.compile(r"<mo([^<>]*)>([^<>]*)</mo>")
_BREAKS = frozenset({*"+−=≤≥⩽⩾≠⇔⟺⇒⟹·⋅×", "&lt;", "&gt;"})
_OPENING, _CLOSING = frozenset("([{"), frozenset(")]}")
# In characters that are shown. A shorter formula fits a narrow column, and stays whole.
_LONG = 40


def breakable(math: str) -> str:
    """A line may break before each relation, sign or product that stands outside brackets."""
    found = _MATH.fullmatch(math)
    if not found or _length(math) <= _LONG or len(pieces := _pieces(found[2])) == 1:
        return math
    if "block" not in found[1]:
        return "<wbr>".join(f"<math>{piece}</math>" for piece in pieces)
    line = "<wbr>".join(f'<math displaystyle="true">{piece}</math>' for piece in pieces)
    return f'<span class="broken">{line}</span>'


def _pieces(row: str) -> list[str]:
    pieces, depth, after_operand = [""], 0, False
    for child in _children(row):
        operator = _OPERATOR.fullmatch(child)
        sign = operator[2] if operator else ""
        if sign in _BREAKS and after_operand and (not depth or _length(pieces[-1]) > _LONG):
            # First in its formula, it would be spaced as a sign.
            pieces.append(
                child if "form=" in child else child.replace("<mo", '<mo form="infix"', 1)
            )
        else:
            pieces[-1] += child
        # So does the blank of a relation item end a piece.
        if child.startswith("<mspace") and not depth and _length(pieces[-1]) > 2:
            pieces.append("")
        depth = max(0, depth + (sign in _OPENING) - (sign in _CLOSING))
        after_operand = sign not in _BREAKS | _OPENING and not child.startswith("<mspace")
    return [piece for piece in pieces if piece] or [row]


def _children(row: str) -> Iterator[str]:
    depth = start = 0
    for tag in _TAG.finditer(row):
        depth += -1 if tag[1] else not tag[2]
        if not depth:
            yield row[start : tag.end()]
            start = tag.end()


def _length(html: str) -> int:
    return len(_TAG.sub("", html))
