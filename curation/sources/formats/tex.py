"""A whole LaTeX handout."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from curation.sources.decoding import whole_text
from curation.sources.handout.pairing import paired
from curation.sources.latex.macros import Expander
from curation.sources.latex.structure import Scanner
from curation.sources.latex.syntax import without_comments
from curation.sources.latex.tidy import tidy
from curation.sources.source import Fault, LineCounter, Row, Source

_FRONT = re.compile(
    r"\\(?:documentclass|usepackage|title|author|date|input|include)(?:\[[^\]\n]*\])?\{[^{}]*\}"
)


def rows(source: Source) -> Iterator[Row | Fault]:
    return rows_of(without_comments(whole_text(source)), source)


def rows_of(text: str, source: Source) -> Iterator[Row | Fault]:
    expander = Expander(partial(_imported, source))
    expanded = expander.expand(text)
    counter = LineCounter(text)
    scanner = Scanner(
        expanded,
        expander,
        lambda offset: counter.at(expander.origin(offset)),
        source.settings.environments,
    )
    blocks = scanner.run()
    for block in blocks:
        if block.kind == "prose":
            # A title page or a file of macros must not pass for one unlabelled problem.
            block.parts = [_FRONT.sub("", block.text)]
            if not re.search(r"[$=<>≤≥]|\\[\[(]|\\begin", block.text):
                block.parts = []
    found = False
    for row in paired(blocks, tidy):
        found = True
        yield row
    if not found and text.strip():
        raise Fault(
            "no_problem",
            "No problem was found. Put each in a problem, example or exercise environment, or "
            "name yours under `environments` in params.yaml.",
        )


def _imported(source: Source, name: str) -> str | None:
    """A file that the handout loads. Nothing outside the sources' folder is ever opened."""
    for suffix in ("", ".tex", ".sty", ".cls"):
        try:
            path = (source.path.parent / (name + suffix)).resolve()
            wanted = path.suffix in (".tex", ".sty", ".cls") and path.is_relative_to(source.root)
            if wanted and path.is_file():
                return without_comments(whole_text(replace(source, path=path)))
        except (Fault, OSError, ValueError, RuntimeError):
            return None
    return None
