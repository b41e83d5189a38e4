"""Bytes -> text, in whatever encoding and line endings the file was saved with.

Bytes that do not decode become lone surrogates, so that only the rows that hold them are refused.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from typing import TextIO

from curation.sources.limits import MB, ROW_CHARACTERS, STREAMED_FILE_BYTES, WHOLE_FILE_BYTES
from curation.sources.source import Fault, Source, row_too_large

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# Western text has its high bytes one or two at a time, and a superscript follows something.
# Chinese and Cyrillic come in runs, and Mac Roman has its ≤ and ≥ where Windows has ² and ³.
_NOT_WESTERN = re.compile(
    rb"[\x81\x8d\x8f\x90\x9d\xa1\xa2\xa4-\xa6\xa8]|[\x80-\xff]{3}|\s[\xb2\xb3]|[\xb2\xb3]\d"
)
# Around data that was pasted from a chat or a web page.
CODE_FENCE = re.compile(r"^```[a-z]*$", re.MULTILINE)
_UNDECODED = "undecoded"
codecs.register_error(_UNDECODED, lambda error: ("\udcff", getattr(error, "end", 0)))


def whole_text(source: Source) -> str:
    source.require_size(WHOLE_FILE_BYTES)
    with _open(source) as stream:
        return stream.read().lstrip("\ufeff").rstrip("\x1a")


def lines(source: Source) -> Iterator[str | Fault]:
    """Each line with its newline, or a fault in place of one that is too long."""
    source.require_size(STREAMED_FILE_BYTES)
    with _open(source) as stream:
        number = 0
        while line := stream.readline(ROW_CHARACTERS + 1):
            number += 1
            if len(line) <= ROW_CHARACTERS or line.endswith("\n"):
                # Files that were joined with `cat` have a byte-order mark at each seam.
                yield line.lstrip("\ufeff\x1a")
                continue
            yield row_too_large(number)
            while line and not line.endswith("\n"):
                line = stream.readline(ROW_CHARACTERS)


def _open(source: Source) -> TextIO:
    return source.path.open(encoding=_encoding(source), errors=_UNDECODED)


def _encoding(source: Source) -> str:
    with source.path.open("rb") as stream:
        head = stream.read(MB)
    for mark, name in _MARKS:
        if head.startswith(mark):
            return name
    if source.settings.encoding:
        return source.settings.encoding
    start = head[:4096]
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) // 8 and min(even, odd) * 8 < max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    if b"\0" in start[:64] or start.startswith(b"%PDF"):
        raise Fault("broken_file", "The file is binary, not the text that its name promises.")
    has_utf8 = not head.decode("utf-8", "ignore").isascii()
    if head.isascii() or has_utf8 or _NOT_WESTERN.search(head):
        return "utf-8"
    return "cp1252"


class LineCounter:
    """Line numbers of offsets in a text, in linear time when the offsets mostly ascend."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._offset = 0
        self._line = 1

    def at(self, offset: int) -> int:
        if offset >= self._offset:
            self._line += self._text.count("\n", self._offset, offset)
        else:
            self._line -= self._text.count("\n", offset, self._offset)
        self._offset = offset
        return self._line
