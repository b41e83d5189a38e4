"""Plain text. It is read as Markdown is, but may have no marks at all between its problems."""

from __future__ import annotations

import re
from collections.abc import Iterator

from curation.sources.formats import markdown
from curation.sources.formats.markdown_body import outline
from curation.sources.handout.labels import Label, asks, compares, names_a_part
from curation.sources.handout.outline import Block
from curation.sources.source import Fault, LineCounter, Row, Source

# A problem that opens otherwise may lean on the one before: "Prove also that ...".
_OPENS = re.compile(r"\s*(?:Let|For|If|Given|Suppose|Assume|In|设|設|已知)(?![a-z])")
_LEANS = re.compile(r"(?i)\b(?:also|further|moreover|addition|same|above|previous|these|this)\b")
# In text saved from a terminal. It would hide a label, and its problem would join the one before.
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_SAYS_SOMETHING = re.compile(r"(?i)[$=<>≤≥]|positive|negative|real|integer|prove|show|find")


def rows(source: Source) -> Iterator[Row | Fault]:
    return markdown.rows(source, plain_outline)


def plain_outline(text: str, first_line: int) -> list[Block]:
    text = _COLOUR.sub("", text)
    text = "\n".join(f"# {line}" if names_a_part(line) else line for line in text.split("\n"))
    blocks = outline(text, first_line)
    if any(block.kind != "prose" for block in blocks):
        return blocks
    return [part for block in blocks for part in _apart(block)]


def _apart(block: Block) -> list[Block]:
    """One problem a paragraph, or a line, if each of them is a whole problem."""
    text = "".join(block.parts)
    for pattern in (r"\S.*(?:\n.*\S.*)*", r"\S.*"):
        pieces = list(re.finditer(pattern, text))
        if pieces and not _SAYS_SOMETHING.search(pieces[0][0]):
            del pieces[0]  # A title.
        if len(pieces) > 1 and all(_is_whole(piece[0]) for piece in pieces):
            counter = LineCounter(text)
            lines = (block.line - 1 + counter.at(piece.start()) for piece in pieces)
            return [
                Block(Label("problem"), line, parts=[piece[0]])
                for line, piece in zip(lines, pieces, strict=True)
            ]
    return [block]


def _is_whole(text: str) -> bool:
    return asks(text) and compares(text) and bool(_OPENS.match(text)) and not _LEANS.search(text)
