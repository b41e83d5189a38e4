"""Books: LaTeX files that load others. Each problem is credited to the file that it stands in."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from curation.records.problems import Place
from curation.sources.formats import tex
from curation.sources.latex.inputs import Assembly
from curation.sources.source import Fault, Row, Source


@dataclass(slots=True)
class Part:
    """One file of a book, with what was found in it."""

    main: Source
    rows: list[Row | Fault] = field(default_factory=list)
    # Where in `rows` each problem or fault is, by its line and text.
    known: dict[tuple[int, object], int] = field(default_factory=dict)

    def add(self, row: Row | Fault) -> None:
        """A pupil's and a teacher's edition may both load a chapter. Its problems count once."""
        key = row.line, row.message if isinstance(row, Fault) else row.cells.get("problem")
        index = self.known.setdefault(key, len(self.rows))
        if index == len(self.rows):
            self.rows.append(row)
        elif isinstance(row, Row) and isinstance(first := self.rows[index], Row):
            lists = (one.cells.get("solution") for one in (first, row))
            solutions = [text for one in lists if isinstance(one, list) for text in one]
            cells = {**row.cells, **first.cells, "solution": solutions}
            elsewhere = tuple(dict.fromkeys(first.elsewhere + row.elsewhere))
            self.rows[index] = replace(first, cells=cells, elsewhere=elsewhere)


class Shelf:
    """The books among some files. Paths are resolved. A file that loads nothing is not here."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self.parts: dict[Path, Part] = {}
        self.books: dict[Path, list[Path]] = {}
        # Any file may be the main one, so those that look most like it are tried first.
        ranked = sorted(_assembled(sources), key=lambda s: (not s[1].has_class, -len(s[1].files)))
        for source, book in ranked:
            if book.main not in self.parts:
                self._read(source, book)

    def _read(self, source: Source, book: Assembly) -> None:
        self.books[book.main] = list(book.files)
        for path in book.files:
            self.parts.setdefault(path, Part(source))
        for path, fault in book.faults:
            self.parts[path].add(fault)
        notes = tuple(book.notes[:5])
        try:
            for row in tex.rows_of(book.text, source):
                path, line = book.origin(row.line)
                if isinstance(row, Fault):
                    row.line = line
                    self.parts[path].add(row)
                    continue
                elsewhere = tuple(
                    Place(file.relative_to(source.root).as_posix(), at)
                    for file, at in map(book.origin, row.solved_at)
                    if file != path and file.is_relative_to(source.root)
                )
                self.parts[path].add(replace(row, line=line, elsewhere=elsewhere, notes=notes))
                notes = ()
        except Fault as fault:
            self.parts[book.main].add(fault)


def unfollowed(source: Source) -> Iterator[Fault]:
    """Reading a book whole may change its chapters' problems, so an older workspace is asked."""
    if any(book.has_chapters for _, book in _assembled([source])):
        yield Fault(
            "not_loaded",
            "The files that this one loads are read alone, without its macros or each other's "
            "solutions. To read them as one book, set `books: true` under `sources` in "
            "params.yaml. A problem whose text or solutions change by that needs a new review, "
            "and newly found problems shift the ids after them. `books: false` ends this message.",
        )


def _assembled(sources: Iterable[Source]) -> Iterator[tuple[Source, Assembly]]:
    for source in sources:
        # A file that cannot be read says why when it is loaded alone.
        with suppress(Fault, OSError):
            if source.path.suffix.lower() == ".tex" and source.path.is_file():
                book = Assembly(source)
                if len(book.files) > 1 or book.faults or book.notes:
                    yield source, book
