"""The report's list, packed so that a browser opens 20,000 problems at once.

What a search looks in is plain. The typeset entries are compressed in blocks, and report.js
unpacks only those that it shows.
"""

from __future__ import annotations

import gzip
import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

_BLOCK = 100


class Entry(NamedTuple):
    # The names of the filters that show it.
    filters: list[str]
    # The file and first line of each of its problems.
    places: list[tuple[str, int]]
    words: str
    html: str


def packed(entries: Iterable[Entry]) -> Iterator[bytes]:
    waiting = iter(entries)
    while block := list(islice(waiting, _BLOCK)):
        index = json.dumps([entry[:-1] for entry in block], ensure_ascii=False)
        # No text may end the element that holds it, or open a comment there.
        index = index.replace("<", "\\u003c")
        bodies = gzip.compress(json.dumps([entry.html for entry in block]).encode(), 6, mtime=0)
        yield b'<script class="index" type="application/json">%b</script>\n' % _utf8(index)
        yield b'<script class="bodies" type="application/gzip">%b</script>\n' % b64encode(bodies)


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "replace")
