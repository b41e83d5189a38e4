"""Markdown: one problem or many, with front matter for the file or for each problem."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from curation.sources.damage import check_text
from curation.sources.decoding import whole_text
from curation.sources.formats import front_matter
from curation.sources.formats.markdown_body import outline
from curation.sources.handout.labels import compares
from curation.sources.handout.outline import Block
from curation.sources.handout.pairing import paired
from curation.sources.latex.inline import InlineMacros
from curation.sources.source import Fault, LineCounter, Row, Source, brief
from curation.support.delimiters import DOLLARS, replace_formulas

_FENCE = re.compile(r"^(?:-{3,}|\.\.\.)[ \t]*$", re.MULTILINE)
_KEY = re.compile(r"^[\"']?([\w-]+)[\"']?[ \t]*:", re.MULTILINE)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_STRUCK_OUT = re.compile(r"~~(?![\s~])[^~]{1,1000}(?<!\s)~~|<(s|del)>.*?</\1>")
_OF_ONE_PROBLEM = ("answer", "formal", "solution", "problem", "choices")

_Scan = Callable[[str, int], list[Block]]


def rows(source: Source, scan: _Scan = outline) -> Iterator[Row | Fault]:
    text = whole_text(source)
    counter = LineCounter(text)
    parts = list(_parts(text))
    macros = InlineMacros()
    for start, matter, body_start, end in parts:
        line = counter.at(start)
        try:
            if matter is None:
                raise Fault("broken_file", "The front matter has no closing `---` line.", line)
            cells = front_matter.parse(matter, line)
            macros.expand(front_matter.macro_definitions(cells))
        except Fault as fault:
            fault.line = max(fault.line, line)
            if len(parts) == 1:
                raise
            yield fault
            continue
        body = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text[body_start:end])
        found = list(paired(_blocks(body, counter.at(body_start), macros, scan), macros.tidy))
        found = [_unless_struck_out(row) for row in found]
        for key in _OF_ONE_PROBLEM:
            if macros.in_use and key in cells:
                cells[key] = _resolved(cells[key], key, macros)
        yield from _with_front_matter(found, cells, line, alone=len(parts) == 1)


def _blocks(body: str, first_line: int, macros: InlineMacros, scan: _Scan) -> list[Block]:
    blocks = scan(macros.expand(body), first_line)
    if macros.in_use:
        lines = macros.source_lines()
        for block in blocks:
            block.line = first_line + lines[block.line - first_line]
    return blocks


def _unless_struck_out(row: Row | Fault) -> Row | Fault:
    """The reader takes ~ for a space, and would keep a hypothesis that its author withdrew."""
    if isinstance(row, Fault):
        return row
    cells = dict(row.cells)
    for field in cells.keys() & {"problem", "answer"}:
        text = str(cells[field])
        # Within a formula, ~~ is a space.
        prose = replace_formulas(text, lambda formula, _: "$" * len(formula), DOLLARS)
        if found := _STRUCK_OUT.search(prose):
            struck = brief(text[found.start() : found.end()])
            message = f"The {field} has struck-out text, `{struck}`. Delete it, or its marks."
            cells[field] = Fault("bad_field", message)
    return replace(row, cells=cells)


def _resolved(cell: object, field: str, macros: InlineMacros) -> object:
    if isinstance(cell, list):
        return [_resolved(entry, field, macros) for entry in cell]
    if not isinstance(cell, str):
        return cell
    try:
        check_text(cell, field)
        return macros.resolve(cell)
    except Fault as fault:
        return fault


def _parts(text: str) -> Iterator[tuple[int, str | None, int, int]]:
    """Each part's start, front matter (None if it never closes), and its body's start and end."""
    fences = list(_FENCE.finditer(text))
    top = len(text) - len(text.lstrip())
    heads: list[tuple[int, str | None, int]] = []
    for opening, closing in pairwise([*fences, None]):
        if opening is None or (heads and opening.start() < heads[-1][2]):
            continue
        inside = text[opening.end() : closing.start() if closing else len(text)]
        at_top = opening.start() == top
        starts_with_key = _KEY.match(inside.lstrip() if at_top else inside[1:])
        if at_top and (starts_with_key or (closing and _KEY.search(inside))):
            heads.append((top, inside if closing else None, closing.end() if closing else top))
        elif closing and starts_with_key and _is_front_matter(inside):
            heads.append((opening.start(), inside, closing.end()))
    if not heads or heads[0][0] > top:
        heads.insert(0, (0, "", 0))
    ends = [start for start, _, _ in heads[1:]] + [len(text)]
    for (start, matter, body), end in zip(heads, ends, strict=True):
        yield start, matter, body, end


def _is_front_matter(text: str) -> bool:
    """Further down a file, `---` is mostly a rule, and "Problem: ..." between two is no YAML."""
    keys = [key for key in _KEY.findall(text) if front_matter.is_field(key)]
    labels = ("Problem", "Question", "Exercise", "Solution", "Proof", "Answer", "Theorem")
    return bool(keys) and not any(key in labels for key in keys)


def _with_front_matter(
    found: list[Row | Fault], cells: dict[str, object], line: int, alone: bool
) -> Iterator[Row | Fault]:
    problems = [row for row in found if isinstance(row, Row)]
    stated = cells.get("problem")
    if isinstance(stated, str) and problems and not compares(stated) and "$" not in stated:
        del cells["problem"]  # A number or a name, as in `problem: 3`.
    if not problems and (cells.keys() & {"problem", "formal"} or (cells and not found)):
        yield Row(line, cells, alone)
    count = 0
    for row in found:
        if isinstance(row, Fault):
            yield row
        elif len(problems) == 1:
            twice = [key for key in _OF_ONE_PROBLEM if key in cells and key in row.cells]
            if twice:
                message = f"Both the front matter and the text give the {twice[0]}. Keep one."
                yield Fault("bad_field", message, row.line)
            else:
                yield Row(row.line, {**row.cells, **cells}, alone)
        elif misplaced := [key for key in _OF_ONE_PROBLEM if cells.get(key)]:
            yield Fault(
                "bad_field",
                f"The front matter gives one `{misplaced[0]}` for {len(problems)} problems. "
                "Give each problem its own front matter.",
                row.line,
            )
        else:
            count += 1
            shared = {key: cell for key, cell in cells.items() if key != "title"}
            if isinstance(shared.get("id"), str) and shared["id"]:
                shared["id"] = f"{shared['id']}-{count}"
            yield Row(row.line, {**shared, **row.cells})
