"""One paragraph as it is shown: its runs of text, their formatting, and its equations."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from xml.etree.ElementTree import Element

from curation.sources.handout.labels import compares
from curation.sources.handout.outline import STATES_DOMAIN
from curation.sources.scripts import MARKS, StrayScriptError, with_scripts
from curation.sources.source import brief
from curation.sources.word.marks import Marks
from curation.sources.word.package import M, Package, W, inherited, is_on, value

DELETED = (f"{W}del", f"{W}moveFrom")
_INSERTED = (f"{W}ins", f"{W}moveTo")
_RETYPE = "Type it as text, or with Insert > Equation."
_TRACKED = "tracked changes, which are read as accepted"
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = ("rPr", "lastRenderedPageBreak", "softHyphen", "fldChar", "commentReference")
# The Symbol font shows other characters than those that it stores.
_SYMBOL = dict(zip("³£¹´×±ÎÖ¥-¼abglmpqj", "≥≤≠×⋅±∈√∞−…αβγλμπθφ", strict=True))
_SYMBOL |= {same: same for same in " 0123456789+=<>()[]{}|/.,:;!"}


@dataclass(slots=True)
class Line:
    # Each piece of text, with `^` or `_` if it is raised or lowered.
    pieces: list[tuple[str, str | None]] = field(default_factory=list)
    # How many of the first characters are bold, italic or underlined.
    stressed: int = 0
    marks: str = ""
    text: str = ""


class Runs:
    def __init__(self, package: Package, latex: Mapping[Element, str | None], marks: Marks) -> None:
        self._package = package
        self._latex = latex
        self._marks = marks
        self._lines: list[Line] = []
        self._styles: list[Element] = []

    def lines(self, paragraph: Element, styles: list[Element]) -> list[Line]:
        self._lines, self._styles = [Line()], styles
        self._walk(paragraph)
        for line in self._lines:
            try:
                line.text = with_scripts(line.pieces)
            except StrayScriptError as stray:
                line.text = "".join(text for text, _ in line.pieces)
                what = f"`{brief(stray)}` raised or lowered where it may be no power or index"
                line.marks += self._marks.add(what, "Type the formula with Insert > Equation.")
        return self._lines

    def _mark(self, what: str, advice: str = "") -> None:
        self._lines[-1].marks += self._marks.add(what, advice)

    def _write(self, text: str, script: str | None = None, stressed: bool = False) -> None:
        line = self._lines[-1]
        if (stressed or text.isspace()) and line.stressed == sum(
            len(t) for t, _ in line.pieces[:50]
        ):
            line.stressed += len(text)
        line.pieces.append((text, script))

    def _walk(self, parent: Element) -> None:
        # Word cuts a word into runs at will, so neighbours that are formatted alike are one.
        for look, children in groupby(parent, self._look):
            if look is not None:
                self._run([part for run in children for part in run], look)
                continue
            for child in children:
                if child.tag in (*DELETED, *_INSERTED):
                    self._mark(_TRACKED)
                if child.tag == f"{M}oMath":
                    self._equation(child, "$$" if parent.tag == f"{M}oMathPara" else "$")
                elif child.tag.endswith("}AlternateContent"):
                    self._walk(next(iter(child), child))
                elif child.tag not in (*DELETED, f"{W}pPr"):
                    self._field(child.get(f"{W}instr", ""))
                    self._walk(child)

    def _look(self, run: Element) -> frozenset[str] | None:
        if run.tag not in (f"{W}r", f"{M}r"):
            return None
        layers = [run, *self._package.styles(value(run, "rPr/rStyle")), *self._styles]
        switches = ("b", "i", "u", "strike", "dstrike", "vanish", "position")
        look = {name for name in switches if is_on(inherited(layers, f"rPr/{name}"))}
        font = inherited(layers, "rPr/rFonts", "ascii")
        return frozenset({*look, inherited(layers, "rPr/vertAlign") or "", f"font {font}"})

    def _run(self, parts: list[Element], look: frozenset[str]) -> None:
        for is_text, group in groupby(
            (part for part in parts if _name(part) not in _UNSEEN), lambda p: _name(p) == "t"
        ):
            if is_text:
                self._text("".join(part.text or "" for part in group), look)
            else:
                for part in group:
                    self._part(part, look)

    def _text(self, text: str, look: frozenset[str]) -> None:
        text = re.sub(r"\s", " ", text)
        if "font Symbol" in look or re.search("[\uf020-\uf0ff]", text):
            known = _SYMBOL if "font Symbol" in look else {}
            stored = [chr(ord(c) - 0xF000) if "\uf020" <= c <= "\uf0ff" else c for c in text]
            text = "".join(known.get(c, c) for c in stored)
            if any(c not in known and c <= "\xff" for c in stored):
                self._mark("a character of a symbol font that is not read", _RETYPE)
        if text.strip():
            self._check_seen(look, text)
            if "u" in look and text.strip() in ("<", ">", "+"):
                self._mark(f"an underlined {text.strip()}", "Type ≤, ≥ or ± itself.")
            if "position" in look:
                what = f"`{brief(text)}` moved off the line"
                self._mark(what, "Use superscript or subscript, or Insert > Equation.")
        script = next((MARKS[name] for name in look if name in MARKS), None)
        self._write(text, script, bool(look & {"b", "i", "u"}))

    def _check_seen(self, look: frozenset[str], text: str) -> None:
        if look & {"strike", "dstrike"}:
            self._mark(f"struck-out text, `{brief(text)}`", "Delete it, or take the line off.")
        if "vanish" in look:
            self._mark(f"hidden text, `{brief(text)}`", "Delete it, or unhide it.")

    def _part(self, part: Element, look: frozenset[str]) -> None:
        name = _name(part)
        if _CHARACTERS.get(name) == "\n":
            self._lines.append(Line())
        elif name in _CHARACTERS:
            self._text(_CHARACTERS[name], look)
        elif name == "sym" and re.fullmatch("(?i)(?:[F0]0)?[2-9A-F][0-9A-F]", _char(part)):
            font = f"font {part.get(f'{W}font')}"
            look = frozenset({font, *(one for one in look if not one.startswith("font "))})
            self._text(chr(0xF000 + int(_char(part)[-2:], 16)), look)
        elif name == "instrText":
            self._field(part.text or "")
        elif name in ("footnoteReference", "endnoteReference"):
            self._footnote(part)
        elif any(_name(inner) == "txbxContent" for inner in part.iter()):
            self._mark("a text box", "Move its text into the page.")
        elif name == "object":
            advice = "Convert it to a Word equation, or type it with Insert > Equation."
            self._mark("an Equation Editor or MathType object, or another embedded one", advice)
        else:
            self._mark("a picture or shape", f"If it is no formula, delete it. {_RETYPE}")

    def _field(self, code: str) -> None:
        if re.match(r"(?i)\s*(?:eq|symbol)\b", code):
            self._mark("a formula written as a field", _RETYPE)

    def _footnote(self, reference: Element) -> None:
        key = reference.tag.removesuffix("Reference"), reference.get(f"{W}id")
        note = self._package.notes.get(key, reference)
        text = "".join(note.itertext())
        formula = any(_name(part) in ("oMath", "object", "drawing", "sym") for part in note.iter())
        if formula or compares(text) or "=" in text or STATES_DOMAIN.search(text):
            what = f"a footnote that may be a hypothesis, `{brief(text)}`"
            self._mark(what, "Move it into the text, or delete it.")
        else:
            self._mark(f"a footnote, `{brief(text)}`, which is not read")

    def _equation(self, equation: Element, edge: str) -> None:
        if equation.get("tracked"):
            self._mark(_TRACKED)
        typed = "".join(text.text or "" for text in equation.iter(f"{M}t"))
        looks = [self._look(run) or frozenset() for run in equation.iter(f"{M}r")]
        self._check_seen(frozenset().union(*looks), typed)
        odd = ("sym", "object", "drawing", "phant", "vertAlign", "del", "strikeH", "strikeBLTR")
        latex = self._latex[equation]
        if any(_name(part) in odd for part in equation.iter()) or (typed.strip() and not latex):
            what = f"an equation that cannot be converted whole, `{brief(typed)}`"
            self._mark(what, "Accept its tracked changes, or type it again.")
        elif latex:
            # Two equations side by side must not make `$$`.
            pieces = self._lines[-1].pieces
            apart = edge == "$$" or (pieces and pieces[-1][0].endswith("$"))
            self._write(f"{' ' * bool(apart)}{edge}{latex}{edge}")


def accepted_equations(body: Element) -> Iterator[Element]:
    """Each equation, changed in place to what it is once its tracked changes are accepted."""
    for equation in list(body.iter(f"{M}oMath")):
        for parent in reversed(list(equation.iter())):
            if any(child.tag in (*DELETED, *_INSERTED) for child in parent):
                equation.set("tracked", "yes")
            kept: list[Element] = []
            for child in parent:
                if child.tag in _INSERTED:
                    kept += child
                elif not _is_deleted(child, parent):
                    kept.append(child)
            parent[:] = kept
        yield equation


def _is_deleted(part: Element, parent: Element) -> bool:
    """A deleted fraction or root is marked among its properties, and goes once it is empty."""
    if part.tag in DELETED:
        return parent.tag != f"{M}ctrlPr"
    marked = part.find(f"{part.tag}Pr/{M}ctrlPr/{W}del") is not None
    return marked and next(part.iter(f"{M}t"), None) is None


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _char(symbol: Element) -> str:
    return symbol.get(f"{W}char", "")
