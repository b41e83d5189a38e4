"""Markdown with front matter."""

from __future__ import annotations

import re
from collections.abc import Iterator

from curation.sources.decoding import whole_text
from curation.sources.formats import front_matter
from curation.sources.source import Fault, Row, Source


def rows(source: Source) -> Iterator[Row | Fault]:
    text = whole_text(source)
    cells: dict[str, object] = {}
    if found := re.match(r"---\n(.*?)\n---\n", text, re.DOTALL):
        cells = front_matter.parse(found[1], 2)
    body = text[found.end() :] if found else text
    problem, *solutions = re.split(r"(?im)^#+ *(?:solution|proof).*$", body)
    problem = re.sub(r"(?m)^#+ .*$", "", problem)
    yield Row(1, {"problem": problem, "solution": solutions, **cells}, alone=True)
