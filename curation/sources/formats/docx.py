"""A Word handout. A place names the problem as the page does; its line counts paragraphs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from curation.sources.formats.text import plain_outline
from curation.sources.handout.outline import Block
from curation.sources.handout.pairing import paired
from curation.sources.limits import WHOLE_FILE_BYTES
from curation.sources.source import Fault, Row, Source, brief
from curation.sources.word.body import Body
from curation.sources.word.marks import Mark, Marks, unmarked
from curation.sources.word.package import Package


def rows(source: Source) -> Iterator[Row | Fault]:
    source.require_size(WHOLE_FILE_BYTES)
    package, marks = Package(source.path), Marks()
    try:
        lines = list(Body(package, marks).lines(package.body)) or [("", 1)]
    except RecursionError:
        raise Fault("too_large", "The document's parts are nested too deeply.") from None
    blocks = plain_outline("\n".join(text for text, _ in lines), 1)
    found = [_without_marks(row, marks) for row in paired(blocks)]
    names = {block.line: _name(block) for block in blocks}
    notes = _outside(marks.left_over())
    if notes and not found:
        raise Fault("no_problem", f"No problem was found. {notes[0]}")
    for row in found:
        paragraph, name = lines[row.line - 1][1], names.get(row.line)
        if isinstance(row, Fault):
            row.line, row.sheet = paragraph, name
            yield row
        else:
            yield replace(row, line=paragraph, sheet=name, notes=(*row.notes, *notes))
            notes = ()


def _name(block: Block) -> str:
    label = block.label
    if label.number:
        name = f"{(label.word or label.kind).capitalize()} {label.number}"
    else:
        name = brief(unmarked(label.title or block.text).replace("$", ""), 30)
    return name.translate(str.maketrans("[]/", "()÷"))


def _without_marks(row: Row | Fault, marks: Marks) -> Row | Fault:
    """What is missing from a statement costs the problem; from a solution, only that solution."""
    if isinstance(row, Fault):
        return row
    cells: dict[str, object] = {}
    notes: list[str] = []
    refusals: list[str] = []
    for field, cell in row.cells.items():
        kept = []
        for written in cell if isinstance(cell, list) else [cell]:
            text, found = marks.take(str(written))
            notes += [f"The {field} has {mark.what}." for mark in found if not mark.advice]
            if not (lost := next((mark for mark in found if mark.advice), None)):
                kept.append(text)
            elif field == "solution":
                notes.append(f"A solution is left out: it has {lost.what}. {lost.advice}")
            else:
                refusals.append(f"The {field} has {lost.what}. {lost.advice}")
        cells[field] = kept
    if refusals:
        return Fault("bad_field", refusals[0], row.line)
    return Row(row.line, cells, notes=tuple(dict.fromkeys(notes)))


def _outside(marks: list[Mark]) -> tuple[str, ...]:
    """It may be a logo, or a whole problem."""
    listed = "; ".join(f"{mark.what} in paragraph {mark.paragraph}" for mark in marks[:5])
    more = f"; and {len(marks) - 5:,} more" * (len(marks) > 5)
    return (f"Outside any problem, and not read: {listed}{more}.",) if marks else ()
