"""JSON Lines: one object a line, streamed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from curation.sources.decoding import CODE_FENCE, lines
from curation.sources.formats import json_document
from curation.sources.source import Fault, Row, Source

# An array or an indented object, saved under this format's name.
_DOCUMENT_START = re.compile(r"\s*(\[\s*(\{|$)|\{\s*$)")


def rows(source: Source) -> Iterator[Row | Fault]:
    first = True
    for number, line in enumerate(lines(source), 1):
        if isinstance(line, Fault):
            yield line
        elif not line.strip() or line.startswith("//") or CODE_FENCE.match(line):
            continue
        elif first and _DOCUMENT_START.match(line):
            yield from json_document.rows(source)
            return
        else:
            yield from json_document.rows_of_line(line, number)
        first = False
