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

_MARKED = ("utf-8-sig", "utf-16", "utf-32")
# A page of formulas has too few letters to tell other encodings apart, so those must be named.
_CANDIDATES = ("ascii", "utf-8", *_MARKED, "utf-16-le", "utf-16-be", "cp1252")
_UNDECODED = "undecoded"
codecs.register_error(_UNDECODED, lambda error: ("\udcff", getattr(error, "end", 0)))
# Nearly any bytes pass for Windows-1252, and a Mac's `0 < a ≤ b` then reads `0 < a ² b`: another
# claim. So what becomes of Mac Roman's, Chinese and UTF-8's signs counts as not decoded.
_MISREAD_SIGN = re.compile(r"(?a)(?<=\s)[²³]|[²³](?=\d)|[¡¢¤-¦¨]|[^\0-~]{3}|[Â-ß][^\0-~À-ÿ]")


def encoding_note(source: Source) -> str | None:
    name = _encoding(source)
    if codecs.lookup(name).name.startswith("utf-8"):
        return None
    return (
        f"The file is not UTF-8, and was read as {name}. If its signs look wrong, save it as "
        "UTF-8, or name its `encoding` in params.yaml."
    )


def whole_text(source: Source, limit: int = WHOLE_FILE_BYTES) -> str:
    source.require_size(limit)
    with _open(source) as stream:
        return _checked(stream.read(), stream, source).lstrip("\ufeff").rstrip("\x1a")


def lines(source: Source) -> Iterator[str | Fault]:
    """Each line with its newline, or a fault in place of one that is too long."""
    source.require_size(STREAMED_FILE_BYTES)
    with _open(source) as stream:
        number = 0
        while line := stream.readline(ROW_CHARACTERS + 1):
            number += 1
            if len(line) <= ROW_CHARACTERS or line.endswith("\n"):
                # Files that were joined with `cat` have a byte-order mark at each seam.
                yield _checked(line, stream, source).lstrip("\ufeff\x1a")
                continue
            yield row_too_large(number)
            while line and not line.endswith("\n"):
                line = stream.readline(ROW_CHARACTERS)


def _open(source: Source) -> TextIO:
    encoding = _encoding(source)
    stream = source.path.open(encoding=encoding, errors=_UNDECODED)
    start = stream.read(64)
    if "\0" in start or start.startswith("%PDF"):
        stream.close()
        raise Fault("broken_file", "The file is binary, not the text that its name promises.")
    stream.seek(0)
    return stream


def _encoding(source: Source) -> str:
    """A byte-order mark wins over the setting."""
    import chardet

    with source.path.open("rb") as stream:
        found = chardet.detect(
            stream.read(MB), max_bytes=MB, include_encodings=_CANDIDATES, compat_names=False
        )["encoding"]
    if source.settings.encoding and found not in _MARKED:
        return source.settings.encoding
    return found if found and found != "ascii" else "utf-8"


def _checked(text: str, stream: TextIO, source: Source) -> str:
    guessed = stream.encoding == "cp1252" and not source.settings.encoding
    return _MISREAD_SIGN.sub("\udcff", text) if guessed else text
