"""Expand an author's macros, within limits, and remember where each piece came from."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass

from curation.sources.handout.labels import WORDS, Label, heading_label
from curation.sources.latex.definitions import (
    DEFINERS,
    Alias,
    Definition,
    Environment,
    Macro,
    Numbered,
)
from curation.sources.latex.syntax import argument, group, optional, skip_space
from curation.sources.limits import MACRO_DEPTH, MACRO_EXPANSIONS, ROW_CHARACTERS, WHOLE_FILE_BYTES

# Each stands, with the macro's name, where it could not be expanded. Only that problem is lost.
RUNAWAY = "\x02"
OPAQUE = "\x03"

_TOKEN = re.compile(r"\\([a-zA-Z]+|.)|[{}]", re.DOTALL)
_PARAMETER = re.compile(r"\\#|##|#([1-9])")
_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+$")
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_WANTS_ARGUMENT = re.compile(
    rf"\\(?:[dtc]?frac\s*(?:{_BRACED}|\w|\\[a-zA-Z]+)?|sqrt\s*(?:\[[^\]]*\])?)\s*$"
)
_IMPORTS = ("input", "include", "usepackage", "RequirePackage", "documentclass")
# Restyling these does not change what they mean to us.
_STRUCTURAL = frozenset(
    {"begin", "end", "item", "label", "ref", "par", "emph", "textbf", "maketitle", "qed"}
    | {"chapter", "section", "subsection", "subsubsection", "paragraph"}
)


class _RunawayError(Exception):
    pass


@dataclass(slots=True)
class _Frame:
    text: str
    position: int = 0


class Expander:
    """`read_import` gives the text of a file that the handout loads, if it is at hand."""

    def __init__(
        self, read_import: Callable[[str], str | None], in_place_of_definitions: str = ""
    ) -> None:
        self.numbered: dict[str, Numbered] = {}
        # The author's environments that print "Problem", "Solution" and the like.
        self.labelled: dict[str, tuple[Label, int]] = {}
        self._read_import = read_import
        self._in_place_of_definitions = in_place_of_definitions
        self._macros: dict[str, Macro] = {}
        self._scopes: list[dict[str, Macro | None]] = []
        self._imports: list[str] = []
        self._frames: list[_Frame] = []
        self._output: list[str] = []
        self._length = 0
        self._origins: list[tuple[int, int, bool]] = []
        self._runaway: set[str] = set()
        self._steps_left = self._characters_left = 0

    def expand(self, text: str) -> str:
        """Definitions last from one text to the next."""
        self._output, self._length, self._origins = [], 0, []
        # Many uses that each stay under the limit must not add up to a bomb either.
        self._steps_left += 3 * MACRO_EXPANSIONS + len(text)
        self._characters_left += min(4 * ROW_CHARACTERS + 20 * len(text), 2 * WHOLE_FILE_BYTES)
        base = _Frame(text)
        self._frames = [base]
        while base.position < len(text):
            self._origins.append((self._length, base.position, True))
            if use := self._copy_until_macro(base):
                self._origins.append((self._length, use[1], False))
                self._expand_use(use[0])
        return "".join(self._output)

    def origin(self, offset: int) -> int:
        """The offset in the source of an offset in the expanded text."""
        index = bisect_right(self._origins, offset, key=lambda origin: origin[0]) - 1
        if index < 0:
            return 0
        start, source, copied = self._origins[index]
        return source + (offset - start if copied else 0)

    def _emit(self, text: str) -> None:
        if not text:
            return
        if text[0].isalpha() and self._output and _ENDS_IN_COMMAND.search(self._output[-1][-40:]):
            text = " " + text  # \ge followed by b is not \geb.
        self._output.append(text)
        self._length += len(text)

    def _copy_until_macro(self, frame: _Frame) -> tuple[str, int] | None:
        """Copy up to the next macro or definition, and return the macro's name and offset."""
        text, start = frame.text, frame.position
        for token in _TOKEN.finditer(text, start):
            name, end = token[1], token.end()
            if name in ("begin", "end") and (environment := group(text, end)):
                if f"{name} {environment[0]}" in self._macros:
                    name, end = f"{name} {environment[0]}", environment[1]
                elif environment[0] != "document":
                    self._scope(name == "begin")
            elif name in (None, "begingroup", "endgroup"):
                self._scope(token[0] in ("{", "\\begingroup"))
            elif name in _IMPORTS:
                self._import(text, end)
            parsed = name in DEFINERS and DEFINERS[name](text, end + text.startswith("*", end))
            if parsed or name in self._macros:
                self._emit(text[start : token.start()])
                frame.position = parsed[2] if parsed else end
                if not parsed:
                    return name, token.start()
                self._emit(self._in_place_of_definitions)
                if name != "providecommand" or parsed[0] not in self._macros:
                    self._define(parsed[0], parsed[1], everywhere=name == "gdef")
                return None
        self._emit(text[start:])
        frame.position = len(text)
        return None

    def _scope(self, opens: bool) -> None:
        """A definition lasts only to the end of its group or environment."""
        if opens:
            self._scopes.append({})
        elif self._scopes:
            for name, before in self._scopes.pop().items():
                self._macros.pop(name, None)
                if before:
                    self._macros[name] = before

    def _define(self, name: str, definition: Definition, everywhere: bool = False) -> None:
        if isinstance(definition, Numbered):
            self.numbered[name] = definition
            if label := _printed_label(definition.printed):
                self.labelled[name] = label, 2 * definition.braced_title
        elif isinstance(definition, Environment):
            opening = definition.opening
            label = _printed_label(opening.body)
            if label or name.lower().rstrip("*") in WORDS:
                label = label or Label(*WORDS[name.lower().rstrip("*")])
                self.labelled[name] = label, opening.parameters.count(None)
            else:
                self._define(f"begin {name}", opening)
                self._define(f"end {name}", Macro(definition.closing))
        elif name not in _STRUCTURAL:
            if isinstance(definition, Alias):
                built_in = Macro(f"\\{definition.target}", built_in=True)
                definition = self._macros.get(definition.target, built_in)
            if self._scopes and not everywhere:
                self._scopes[-1].setdefault(name, self._macros.get(name))
            self._macros[name] = definition

    def _import(self, text: str, position: int) -> None:
        """Learn a loaded file's definitions. Its problems are found when it is read itself."""
        options, position = optional(text, position)
        names = (group(text, position) or ("", 0))[0]
        for name in f"{names},{options if names.startswith('subfile') else ''}".split(","):
            name = name.strip()
            if not name or name in self._imports or len(self._imports) > MACRO_DEPTH:
                continue
            if (imported := self._read_import(name)) is None:
                continue
            self._imports.append(name)
            inner = Expander(self._read_import)
            inner._macros, inner._imports = self._macros, self._imports
            inner.numbered, inner.labelled = self.numbered, self.labelled
            inner.expand(imported.partition("\\begin{document}")[0])

    def _expand_use(self, name: str) -> None:
        kept, length, scopes = len(self._output), self._length, len(self._scopes)
        steps_floor = max(self._steps_left - MACRO_EXPANSIONS, 0)
        characters_floor = max(self._characters_left - ROW_CHARACTERS, 0)
        try:
            if name in self._runaway:
                raise _RunawayError
            self._push(name, characters_floor)
            while len(self._frames) > 1:
                frame = self._frames[-1]
                if frame.position >= len(frame.text):
                    self._frames.pop()
                elif use := self._copy_until_macro(frame):
                    self._push(use[0], characters_floor)
                if self._steps_left < steps_floor or len(self._frames) > MACRO_DEPTH:
                    raise _RunawayError
        except _RunawayError:
            self._runaway.add(name)
            del self._frames[1:], self._output[kept:], self._scopes[scopes:]
            self._length = length
            self._emit(f"{RUNAWAY}{name} ")

    def _push(self, name: str, characters_floor: int) -> None:
        macro = self._macros[name]
        self._steps_left -= 1
        values = None if macro.opaque else self._arguments(macro)
        if values is None or macro.built_in:
            self._emit(f"{OPAQUE}{name} " if values is None else macro.body)
            return
        uses = [int(n) for n in _PARAMETER.findall(macro.body) if n and int(n) <= len(values)]
        self._characters_left -= len(macro.body) + sum(len(values[n - 1]) for n in uses)
        if self._characters_left < characters_floor:
            raise _RunawayError
        body = _substituted(macro.body, values)
        if not values and _WANTS_ARGUMENT.search("".join(p[-200:] for p in self._output[-4:])):
            body = f"{{{body}}}"  # In \frac\s2, all of \s is the numerator.
        self._frames.append(_Frame(body))

    def _arguments(self, macro: Macro) -> list[str] | None:
        values = []
        for default in macro.parameters:
            # A macro that ends another's body takes its arguments from what follows that one.
            frame = next(
                (f for f in reversed(self._frames) if skip_space(f.text, f.position) < len(f.text)),
                self._frames[0],
            )
            if default is not None:
                frame.position += frame.text.startswith("*", frame.position)
                given, frame.position = optional(frame.text, frame.position)
                values.append(default if given is None else given)
            elif found := argument(frame.text, frame.position):
                values.append(found[0])
                frame.position = found[1]
            else:
                return None
        return values


def _substituted(body: str, values: list[str]) -> str:
    def value(found: re.Match[str]) -> str:
        if not found[1] or int(found[1]) > len(values):
            return "#" if found[0] == "##" else found[0]
        text = values[int(found[1]) - 1]
        # Keep the tokens apart: \cdot#1 with b, and #1x with \alpha.
        before = _ENDS_IN_COMMAND.search(body[max(found.start() - 40, 0) : found.start()])
        return (" " if before else "") + text + (" " if _ENDS_IN_COMMAND.search(text[-40:]) else "")

    return _PARAMETER.sub(value, body)


def _printed_label(code: str) -> Label | None:
    """The label among an environment's opening code, such as `\\textbf{Problem \\thenum.}`."""
    code = re.sub(
        r"\\(?:color|(?:ref)?stepcounter|arabic|[vh]space\*?)\{[^{}]*\}", " ", code[:2000]
    )
    words = re.findall(r"[^\W\d_]+", re.sub(r"\\[a-zA-Z]+", " ", code))
    labels = [label for word in words if (label := heading_label(word))]
    # \begin{proof}[Solution] prints the last of the two.
    return labels[-1] if labels else None
