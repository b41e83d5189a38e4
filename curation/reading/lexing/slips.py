"""Slips of typing that can be mended in only one way. Each mending is listed as an assumption."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from string import ascii_lowercase

from curation.reading.lexing.phrases import VOCABULARY
from curation.reading.lexing.tokens import Cursor, Token

# Only these words are restored. Most short words are one letter away from another that makes sense.
_RESTORED = frozenset(
    """positive negative nonnegative nonzero distinct real number numbers integer integers natural
    triangle sequence sequences inequality inequalities following condition conditions expression
    constant prove show where suppose assume satisfy satisfies satisfying determine consider such
    that the holds minimum maximum largest smallest greatest possible value arbitrary equality
    lengths respectively perimeter""".split()  # noqa: SIM905
)
# English words that are one slip away from those, and so are not slips.
_WORDS = frozenset(
    """areal chat chow colds consonant constraint contain deal dial drove equalize
    expressions folds golds grove hat he heal holes holms hoods inequity instinct linear
    lumber lumbers meal molds much natal negation numbed ouch peal position probe prole
    prone prose prote quality read realm ream reap rear reel regal rel renal rial rove
    seal sequel sequent she shew sho shoe shop shot shown slow snow sow stow suck
    suppress tat teal teat tee than thaw thee them there they tie toe trove umber vague
    vale valve veal were what whee wheel zeal""".split()  # noqa: SIM905
)
# A word this long is still recognised after two slips.
_LONG = 9
_DOUBLED = frozenset({"the", "that", "be", "of", "is", "are", "and", "for", "such", "real", ","})


def respelled(cursor: Cursor) -> Cursor | None:
    """With "positve", "the the" and "a,, b" mended. None if there is nothing to mend."""
    tokens, notes = [], []
    for before, token in pairwise([cursor.tokens[-1], *cursor.tokens]):
        typed = cursor.quote((token.start, token.end))
        if token.key in _DOUBLED and token.key == before.key and typed == f'"{token.key}"':
            notes.append(f"{typed} stands twice in a row, and is read once.")
            continue
        if token.kind == "word" and (meant := _meant(token.text)):
            notes.append(f'{typed} is read as "{meant}".')
            token = replace(token, text=meant)
        tokens.append(token)
    return Cursor(cursor.text, tokens, assumptions=list(dict.fromkeys(notes))) if notes else None


def _meant(word: str) -> str | None:
    if word in VOCABULARY or word in _WORDS or not (word.isascii() and 3 <= len(word) <= 14):
        return None
    near = set(_slips(word)) | set(_slips(re.sub(r"(.)\1", r"\1", word)))
    found = near & _RESTORED
    if not found and len(word) >= _LONG:
        # Two slips turn "nonnegative" into "nonpositive" or "negative", so signs are left out.
        long = (w for w in _RESTORED if len(w) >= _LONG and not w.endswith("tive"))
        found = {known for known in long if not near.isdisjoint(_slips(known))}
    # A singular and its plural are one word, and the last letter says which is meant.
    if len({known.removesuffix("s") for known in found}) != 1:
        return None
    return (max if word.endswith("s") else min)(found, key=len)


def _slips(word: str) -> Iterator[str]:
    """The word with one letter dropped, added or changed, or with two letters swapped."""
    for k in range(len(word) + 1):
        head, tail = word[:k], word[k:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]


_FLAT = re.compile(r"[a-z]1")
_INDICES = "nmijk"


def with_subscripts(cursor: Cursor) -> Cursor:
    """Nobody writes a first power, so where x1 and x2 both occur, they are x_1 and x_2."""
    if not _FLAT.search(cursor.text):
        return cursor
    tokens = cursor.tokens
    flat = [k for k in range(len(tokens) - 1) if _has_digit_attached(tokens, k)]
    spelled = {tokens[k].text + tokens[k + 1].text for k in flat}
    dotted = "dots" in cursor.keys
    names = {
        s[0] for s in spelled if s[1:] == "1" and (dotted or {f"{s[0]}2", f"{s[0]}0"} & spelled)
    }
    if not names:
        return cursor
    mended: list[Token] = []
    for k, token in enumerate(tokens):
        pieces = [token]
        if dotted and _is_entry_as_word(tokens, k, names):
            letter = replace(token, kind="letter", text=token.text[0], end=token.start + 1)
            index = Token("letter", token.text[1], token.start + 1, token.end, token.bare)
            pieces = [letter, _underscore(index), index]
        elif token.kind == "letter" and token.text in names:
            following = tokens[k + 1]
            indexed = dotted and following.kind == "letter" and following.text in _INDICES
            if k in flat or (indexed and following.start == token.end):
                pieces.append(_underscore(following))
        mended += pieces
    notes = [f"{name}1 and the like have a subscript: {name}_1." for name in sorted(names)]
    return Cursor(cursor.text, mended, assumptions=[*cursor.assumptions, *notes])


def _has_digit_attached(tokens: list[Token], k: int) -> bool:
    """Not where the letter is an argument, as in \\frac x2 or 2^x1."""
    letter, digit = tokens[k : k + 2]
    attached = letter.kind == "letter" and digit.kind == "digit" and digit.start == letter.end
    return attached and tokens[k - 1].key not in ("frac", "binom", "^", "_")


def _is_entry_as_word(tokens: list[Token], k: int, names: set[str]) -> bool:
    """The "an" of "a1, ..., an" is no article."""
    token, before = tokens[k], tokens[k - 1]
    fits = token.kind == "word" and len(token.text) == 2 and token.text[0] in names
    in_list = before.key != "," or tokens[k - 2].key == "dots"
    return fits and token.text[1] in _INDICES and before.kind != "word" and in_list


def _underscore(index: Token) -> Token:
    return Token("symbol", "_", index.start, index.start, index.bare)
