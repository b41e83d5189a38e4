"""Two versions of a text, typeset, with what differs marked."""

from __future__ import annotations

import re
from difflib import SequenceMatcher

from curation.html.maths import typeset_inline

# A symbol with its tags, any other tag, a word, or a mark.
_TOKEN = re.compile(r"<(m[ino]|mtext)\b[^<>]*>[^<>]*</\1>|<[^<>]*>|&#?\w+;|\w+|\s+|.", re.DOTALL)
_ATTRIBUTES = re.compile(r"(?<=<)(\w+)[^<>]*")
# To add or remove one of these changes the meaning, whereas an `mrow` only groups.
_STRUCTURE = re.compile(r"<(?:mfrac|msqrt|mroot|msup|msub|msubsup)\b")
_SYMBOL = re.compile(r"<(?:m[ino]|mtext)\b")
# Comparing takes quadratic time.
_MOST_TOKENS = 3000


def compared(before: str, after: str) -> tuple[str, str]:
    """Each as inline HTML. What only one has is of the class `removed` or `added`."""
    old, new = ([m[0] for m in _TOKEN.finditer(typeset_inline(text))] for text in (before, after))
    (old_at, old_keys), (new_at, new_keys) = _compared_part(old), _compared_part(new)
    if max(len(old_keys), len(new_keys)) <= _MOST_TOKENS:
        matcher = SequenceMatcher(None, old_keys, new_keys, autojunk=False)
        for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
            if kind != "equal":
                _mark(old, old_at[old_start:old_end], "removed")
                _mark(new, new_at[new_start:new_end], "added")
    return "".join(old), "".join(new)


def _compared_part(tokens: list[str]) -> tuple[list[int], list[str]]:
    """The places of the tokens that carry meaning, and those without their layout."""
    places = [
        place
        for place, token in enumerate(tokens)
        if _SYMBOL.match(token) or _STRUCTURE.match(token) or token.strip()[:1] not in ("", "<")
        # A full stop moves into a formula that is displayed.
        if token != "." and ">.<" not in token
    ]
    return places, [_ATTRIBUTES.sub(r"\1", tokens[place]) for place in places]


def _mark(tokens: list[str], places: list[int], name: str) -> None:
    for place in places:
        token = tokens[place]
        if token.startswith("<"):
            tokens[place] = re.sub(r"<\w+", rf'\g<0> class="{name}"', token, count=1)
        else:
            tokens[place] = f'<span class="{name}">{token}</span>'
