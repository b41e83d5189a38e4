"""The places where a text names a theorem."""

from __future__ import annotations

import re
from typing import NamedTuple

from curation.tagging.catalogue import Catalogue
from curation.tagging.words import MEANS, Word, words

# What may stand between two words of a name. The dot is that of "A.M. > G.M.".
_JOINT = re.compile(r"(?:\\[A-Za-z]+|['’]s|\\[ ,;!()]|[-‐‑–—−\s$~{}*_/&'’<>=≥≤⩾⩽]|(?<=M)\.){0,40}")
# As lower-case letters, these are products of variables.
_CAPITALS_ONLY = frozenset({"abc", "agm", "bcs", "cbs", "cs", "mvt", "smv"})


class Mention(NamedTuple):
    theorem: str
    start: int
    end: int


def mentions(text: str, book: Catalogue) -> list[Mention]:
    """In order. The longest name at a place wins."""
    found, every, at = [], words(text), 0
    while at < len(every):
        run = _longest_name(text, every[at : at + book.reach.get(every[at].key, 0)], book)
        if run and (theorem := book.names[tuple(word.key for word in run)]):
            found.append(Mention(theorem, run[0].start, run[-1].end))
        # In QM-AM-GM, the second name starts where the first ends.
        at += max(1, len(run) - bool(run and run[-1].key in MEANS))
    return found


def _longest_name(text: str, run: list[Word], book: Catalogue) -> list[Word]:
    for k, word in enumerate(run):
        parted = k > 0 and not _JOINT.fullmatch(text, run[k - 1].end, word.start)
        if parted or (word.key in _CAPITALS_ONLY and not text[word.start].isupper()):
            run = run[:k]
            break
    while run and tuple(word.key for word in run) not in book.names:
        run = run[:-1]
    return run
