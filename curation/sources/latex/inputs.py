r"""A main file with the files that it loads put in their places, and where each line came from."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import replace
from pathlib import Path

from curation.sources.decoding import whole_text
from curation.sources.latex.syntax import COMMENT, without_comments
from curation.sources.limits import BOOK_DEPTH, BOOK_INPUTS, MB, WHOLE_FILE_BYTES
from curation.sources.source import Fault, LineCounter, Source, brief

_NAME = r"\{[^{}#]{0,500}\}"
_LOADS = re.compile(
    rf"\\\\|\\(?:(?:input|include|subfile|subfileinclude)\s*(?P<name>{_NAME})"
    rf"|(?P<sub>sub)?(?:import|inputfrom|includefrom)\*?\s*(?P<folder>{_NAME})\s*(?P<file>{_NAME})"
    r"|input[ \t]+(?P<bare>[\w./-]+))"
)
_BEGIN = re.compile(r"\\begin\s*\{document\}")
_END = re.compile(r"\\end\s*\{document\}|^[ \t]*\\endinput\b", re.MULTILINE)
_CLASS = re.compile(r"\\documentclass\s*(?:\[[^\]]*\])?\s*\{(?!subfiles|standalone)")
_POSES = re.compile(r"(?i)\b(?:prove|show that|find|begin\{(?:pro|sol|ex))|[证證求]")
# Ends a line without ending a paragraph.
_SEAM = f"{COMMENT}\n"


class Assembly:
    """Nothing outside the sources' folder is opened. A command that is not followed stays."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.main = source.path.resolve()
        # In the order of their first use, with the main file first.
        self.files: dict[Path, str] = {self.main: without_comments(whole_text(source))}
        self.faults: list[tuple[Path, Fault]] = []
        self.notes: list[str] = []
        self.has_class = bool(_CLASS.search(self.files[self.main]))
        # Whether a file is loaded for more than its definitions.
        self.has_chapters = False
        self._pieces: list[str] = []
        self._starts: list[tuple[int, Path, int]] = []
        self._in_preamble = False
        self._line = 1
        self._characters = 0
        self._splice((self.main,), source.path.parent)
        self.text = "".join(self._pieces)

    def origin(self, line: int) -> tuple[Path, int]:
        start, path, first = self._starts[bisect_right(self._starts, line, key=lambda s: s[0]) - 1]
        return path, first + line - start

    def _splice(self, chain: tuple[Path, ...], folder: Path) -> None:
        path = chain[-1]
        text = self.files[path]
        begin, counter = _BEGIN.search(text), LineCounter(text)
        position = begin.end() if begin and chain[1:] else 0
        stop = found.start() if (found := _END.search(text, position)) else len(text)
        for load in _LOADS.finditer(text, position, stop):
            if load[0] == "\\\\":
                continue
            start = counter.at(position)
            if not chain[1:]:
                self._in_preamble = begin is not None and load.start() < begin.start()
            try:
                target = self._target(load, chain, folder)
            except Fault as fault:
                message = f"`{brief(load[0], 100)}` is not followed. {fault.message}"
                line = counter.at(load.start())
                if self._in_preamble:
                    # It is as likely one of TeX's own files, and holds no problems.
                    self.notes.append(f"In the preamble, at {path.name}:{line}, {message}")
                else:
                    self.faults.append((path, Fault("not_loaded", message, line)))
                target = None
            counter.at(position)
            if target:
                self.has_chapters |= not self._in_preamble and bool(
                    _POSES.search(self.files[target])
                )
                self._add(text[position : load.start()] + _SEAM, path, start)
                self._splice((*chain, target), target.parent if load["folder"] else folder)
                position = load.end()
        rest = text[position:stop].removesuffix("\n") + _SEAM if chain[1:] else text[position:]
        self._add(rest, path, counter.at(position))

    def _add(self, text: str, path: Path, line: int) -> None:
        self._starts.append((self._line, path, line))
        self._pieces.append(text)
        self._line += text.count("\n")

    def _target(self, load: re.Match[str], chain: tuple[Path, ...], folder: Path) -> Path | None:
        """None for a file that is there, but is no .tex: a drawing or a package."""
        parts = (load[group] or "" for group in ("folder", "file", "name", "bare"))
        name = Path(*(part.strip('{}" \n') for part in parts))
        if "\\" in str(name):
            raise Fault("not_loaded", "Its name holds a macro. Write the name out.")
        # TeX looks beside the main file, and `import` and `subfiles` beside the one that loads.
        folders = [folder, self._source.path.parent, chain[-1].parent]
        try:
            paths = [
                (base / f"{name}{suffix}").resolve()
                for base in (folders[::-1] if load["sub"] else folders)
                for suffix in (".tex", "")
            ]
            inside = [path for path in paths if path.is_relative_to(self._source.root)]
            path = next((path for path in inside if path.is_file()), None)
            if path is None:
                outside = "It lies outside the sources' folder. Copy the file in."
                missing = "There is no such file. Capitals count."
                raise Fault("not_loaded", missing if paths[0] in inside else outside)
            return self._admitted(path, chain) if path.suffix.lower() == ".tex" else None
        except (OSError, ValueError, RuntimeError):
            raise Fault("not_loaded", "The file cannot be read.") from None

    def _admitted(self, path: Path, chain: tuple[Path, ...]) -> Path:
        if path in chain:
            names = " loads ".join(file.name for file in (*chain[chain.index(path) :], path))
            raise Fault("not_loaded", f"It goes in a circle: {brief(names, 200)}.")
        size = path.stat().st_size
        too_many = len(chain) > BOOK_DEPTH or len(self._pieces) >= 2 * BOOK_INPUTS
        if too_many or self._characters + size > WHOLE_FILE_BYTES:
            raise Fault(
                "not_loaded",
                f"A book may load {BOOK_INPUTS:,} files, {BOOK_DEPTH} deep, and "
                f"{WHOLE_FILE_BYTES // MB} MB in all.",
            )
        self._characters += size
        if path not in self.files:
            self.files[path] = without_comments(whole_text(replace(self._source, path=path)))
        return path
