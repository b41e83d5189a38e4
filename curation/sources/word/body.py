"""A document's paragraphs and tables, as the lines that a Markdown handout would have."""

from __future__ import annotations

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from curation.sources.columns import field_of
from curation.sources.handout.labels import asks, compares, leading_label, names_a_part
from curation.sources.word.equations import as_latex
from curation.sources.word.marks import Marks
from curation.sources.word.numbering import Numbering
from curation.sources.word.package import Package, W, inherited, value
from curation.sources.word.runs import DELETED, Line, Runs, accepted_equations

_BARE_NUMBER = re.compile(r"[(\[]?(\d{1,6})[.)\]、]?")
_COLUMNS = {"problem": "**Problem{}.**", "solution": "**Solution.**", "answer": "**Answer.**"}

# A line's text, and the number of its paragraph among those that are not empty.
Numbered = tuple[str, int]


class Body:
    def __init__(self, package: Package, marks: Marks) -> None:
        self._package = package
        self._marks = marks
        self._numbering = Numbering(package.numbering)
        equations = list(accepted_equations(package.body))
        self._runs = Runs(package, dict(zip(equations, as_latex(equations), strict=True)), marks)
        self._count = 0

    def lines(self, parent: Element) -> Iterator[Numbered]:
        for child in parent:
            if child.tag == f"{W}p":
                yield from self._paragraph(child)
            elif child.tag == f"{W}tbl":
                yield from self._table(child)
            elif child.tag == f"{W}altChunk" or child.tag.endswith(("}oMath", "}oMathPara")):
                self._marks.paragraph = self._count = self._count + 1
                mark = self._marks.add("an imported part", "Save the file again in Word.")
                yield mark, self._count
            elif child.tag not in DELETED:
                yield from self.lines(child)

    def _paragraph(self, paragraph: Element) -> Iterator[Numbered]:
        styles = list(self._package.styles(value(paragraph, "pPr/pStyle")))
        names = [(value(style, "name") or "").lower() for style in styles]
        if any(re.fullmatch(r"toc \d", name) for name in names):
            return
        self._marks.paragraph = self._count + 1
        lines = self._runs.lines(paragraph, styles)
        gone = any(paragraph.find(f"{W}pPr/{W}rPr/{tag}") is not None for tag in DELETED)
        if gone and not any(line.text.strip() or "$" in line.marks for line in lines):
            return
        number, depth = self._numbering.step([paragraph, *styles])
        lines = [line for line in lines if line.text.strip() or line.marks]
        if not lines and not number:
            return
        self._count += 1
        level = _heading_level([paragraph, *styles], names)
        for index, line in enumerate(lines or [Line()]):
            if index:
                text = _written(line)
            elif level and not (asks(line.text) and compares(line.text)):
                text = f"{'#' * level} {number} {line.text.strip()}"
            else:
                text = _numbered(line, number, depth)
            if line.marks and text.startswith("#"):
                yield text, self._count
                text = ""
            yield f"{text} {line.marks}" if "$" in line.marks else text + line.marks, self._count
        yield "", self._count

    def _table(self, table: Element) -> Iterator[Numbered]:
        """Cell after cell, since most tables only lay text out. A header makes a row a problem."""
        fields: list[str | None] = []
        for row in _within(table, f"{W}tr"):
            if value(row, "trPr/del") is not None:
                continue
            cells = [list(self.lines(cell)) for cell in _within(row, f"{W}tc")]
            texts = [" ".join(text for text, _ in cell).strip(" #*") for cell in cells]
            named = [field_of(text[:100], {}) for text in texts]
            if "problem" in named and not any(map(compares, texts)) and not any(map(asks, texts)):
                fields = named
                continue
            number = _BARE_NUMBER.fullmatch(texts[0]) if any(texts[1:]) else None
            if len(fields) == len(cells):
                yield from self._row(cells, fields, f" {number[1]}" if number else "")
                continue
            lines = [line for cell in cells[bool(number) :] for line in cell]
            if number and lines:
                lines[0] = f"{number[1]}. {lines[0][0]}", lines[0][1]
            yield from lines

    def _row(
        self, cells: list[list[Numbered]], fields: list[str | None], number: str
    ) -> Iterator[Numbered]:
        if not any(cells):
            return
        self._marks.paragraph = start = next(cell[0][1] for cell in cells if cell)
        for field, label in _COLUMNS.items():
            for cell, held in zip(cells, fields, strict=True):
                if held == field:
                    yield label.format(number), cell[0][1] if cell else start
                    yield from cell
            for cell, held in zip(cells, fields, strict=True):
                text = " ".join(text for text, _ in cell)
                stated = compares(text) or "$" in text or "=" in text
                if field == "problem" and held not in _COLUMNS and stated:
                    advice = "Move it into the problem's cell, or delete it."
                    yield self._marks.add("mathematics in another column", advice), start


def _within(parent: Element, tag: str) -> Iterator[Element]:
    """Children, also those that a content control wraps."""
    for child in parent:
        yield from [child] if child.tag == tag else _within(child, tag)


def _heading_level(layers: list[Element], names: list[str]) -> int:
    named = (re.fullmatch(r"heading ([1-9])|(?:sub)?title", name) for name in names)
    if found := next(filter(None, named), None):
        return min(int(found[1] or 1), 6)
    outline = inherited(layers, "pPr/outlineLvl") or ""
    return int(outline) + 1 if re.fullmatch("[0-5]", outline) else 0


def _numbered(line: Line, number: str, depth: int) -> str:
    text = _written(line)
    if not number or text.startswith("#"):
        return text
    if leading_label(number):
        return f"**{number}** {text}"
    if bare := _BARE_NUMBER.fullmatch(number):
        return f"({bare[1]}) {text}" if depth else f"{bare[1]}. {text}"
    if re.fullmatch(r"[A-Z]?[\d.]+", number) and asks(text):
        return f"**Problem {number}** {text}"
    return f"{number} {text}"


def _written(line: Line) -> str:
    """Stress is kept only on a label, which then needs no stop after it."""
    text, stressed = line.text.strip(), line.text[: line.stressed].strip()
    if names_a_part(text):
        return f"# {text}"
    if stressed and leading_label(stressed) and len(stressed) < 200 and "^" not in stressed:
        return f"**{stressed}**{text[len(stressed) :]}"
    # Indented, these are not taken for Markdown.
    return f"    {text}" if text.startswith(("#", ">", "```", "~~~")) else text
