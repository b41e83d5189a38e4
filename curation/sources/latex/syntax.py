"""Comments and arguments, as TeX sees them."""

from __future__ import annotations

import re
from functools import lru_cache

from curation.sources.limits import ROW_CHARACTERS

# Stands where a comment was, so that a commented line is not taken for a paragraph break.
COMMENT = "\x01"

_IGNORED = re.compile(
    r"\\verb\*?(?P<mark>[^\sa-zA-Z]).*?(?P=mark)|\\url\{[^{}\n]*\}|\\[\\%]|(?P<comment>%.*)"
    r"|\\begin\{(?P<block>comment|verbatim\*?|lstlisting|minted|asy)\}"
    r"|(?<![a-zA-Z])(?P<iffalse>\\iffalse)(?![a-zA-Z])"
)
_CONDITIONAL = re.compile(r"\\[\\%]|%.*|\\(if(?!f\b|thenelse)[a-zA-Z]*|fi|else)(?![a-zA-Z])")
_BRACKETS = re.compile(r"\\.|[{}\]]", re.DOTALL)
_SPACE = re.compile(rf"[ \t]*(?:{COMMENT}?\n[ \t]*(?:{COMMENT}\n[ \t]*)*)?")
_TOKEN = re.compile(r"\\[a-zA-Z@]+|\\.|[^\s{}]", re.DOTALL)


def without_comments(text: str) -> str:
    """The text without what TeX skips or prints verbatim. Every line keeps its number."""
    kept = []
    position = 0
    while found := _IGNORED.search(text, position):
        end = found.end()
        if found["block"]:
            closing = f"\\end{{{found['block']}}}"
            end = at + len(closing) if (at := text.find(closing, end)) >= 0 else len(text)
        elif found["iffalse"]:
            end = _end_of_false_branch(text, end)
        elif not found["comment"] and not found["mark"]:
            kept.append(text[position:end])
            position = end
            continue
        lines = text.count("\n", found.start(), end)
        kept += [text[position : found.start()], f"{COMMENT}\n" * lines, COMMENT]
        position = end
    return "".join([*kept, text[position:]])


def _end_of_false_branch(text: str, start: int) -> int:
    depth = 1
    for found in _CONDITIONAL.finditer(text, start):
        word = found[1] or ""
        depth += word.startswith("if") - (word == "fi")
        if depth == 0 or (depth == 1 and word == "else"):
            return found.end()
    return len(text)


def skip_space(text: str, position: int) -> int:
    """Past spaces and one line break, which is how far TeX looks for an argument."""
    found = _SPACE.match(text, position)
    return found.end() if found else position


def group(text: str, position: int, opener: str = "{") -> tuple[str, int] | None:
    """The content of the `{...}` or `[...]` that comes next, and where it ends."""
    start = skip_space(text, position)
    if not text.startswith(opener, start):
        return None
    depth = 0
    reach = ROW_CHARACTERS // 10 if opener == "{" else 1000
    for count, found in enumerate(_BRACKETS.finditer(text, start + 1, start + reach)):
        if count == 100 and start in _never_closed(text):
            break
        if depth == 0 and found[0] == ("}" if opener == "{" else "]"):
            return text[start + 1 : found.start()], found.end()
        depth += (found[0] == "{") - (found[0] == "}")
    return None


@lru_cache(maxsize=2)
def _never_closed(text: str) -> frozenset[int]:
    """Found in one pass, so that each of many stray braces does not cost a search to the end."""
    opened = []
    for found in _BRACKETS.finditer(text):
        if found[0] == "{":
            opened.append(found.start())
        elif found[0] == "}" and opened:
            opened.pop()
    return frozenset(opened)


def optional(text: str, position: int) -> tuple[str | None, int]:
    return group(text, position, "[") or (None, position)


def argument(text: str, position: int) -> tuple[str, int] | None:
    """A group's content, or else one token."""
    token = _TOKEN.match(text, skip_space(text, position))
    return (token[0], token.end()) if token else group(text, position)
