"""Walk a folder, hand each file to its format, and keep the ids apart."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from itertools import chain, count
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from curation.records.problems import Problem, SetAside
from curation.sources.archives import listed, unpack
from curation.sources.books import Shelf, unfollowed
from curation.sources.decoding import encoding_note
from curation.sources.formats import BINARY_SUFFIXES, CONVERSIONS, FORMATS, SUFFIXES
from curation.sources.hub import load_hub
from curation.sources.leftovers import is_leftover, is_litter, is_notes
from curation.sources.rows import records
from curation.sources.settings import Settings, SettingsError, SourceSettings, matches
from curation.sources.source import Fault, Row, Source
from curation.support.terminal import counted, printable
from curation.support.zips import is_archive


def load_folder(root: Path, settings: Settings | None = None) -> Iterator[Problem | SetAside]:
    """Every file under `root` in the order of its path, then the Hub datasets of `settings`.

    Ids are unique. The first holder of an id keeps it, and later ones become `id@file`.
    """
    settings = settings or Settings()
    files = _Folder(root.resolve(), settings, _named(root)).everything()
    datasets = (load_hub(entry, settings.defaults) for entry in settings.hub)
    taken: set[str] = set()
    for record in chain(files, *datasets):
        if record.id in taken:
            record = replace(record, id=next(i for i in _other_ids(record) if i not in taken))
        taken.add(record.id)
        yield record


def check_patterns(root: Path, settings: Settings) -> None:
    """A pattern that matches nothing is most likely mistyped, and would lose a licence or a pin."""
    names = []
    for name, path in _named(root).items():
        names += [name, *(f"{name}/{member}" for member in listed(path)[0])]
    for pattern in settings.files:
        if not any(matches(pattern, name) for name in names):
            folders = {str(folder) for name in names for folder in PurePosixPath(name).parents}
            nearest = get_close_matches(pattern, [*names, *sorted(folders - {"."})], n=1)
            advice = f"Did you mean `{nearest[0]}`?" if nearest else "Correct it, or remove it."
            raise SettingsError(f"sources.files.{pattern} matches no file under {root}. {advice}")


def load_file(
    path: Path, settings: Settings | None = None, name: str | None = None, *, among: bool = False
) -> Iterator[Problem | SetAside]:
    """The records of a file and of those that it loads or holds, with the ids as they give them.

    `name` is how places spell the file and what the settings' patterns see: by default, its own.
    `among` the other files of the sources' folder, a chapter is read as a part of its book.
    """
    name = name or path.name
    root = path.absolute().parents[min(name.count("/"), len(path.absolute().parents) - 1)]
    files = _named(root) if among and path.suffix.lower() == ".tex" else {}
    return _Folder(root.resolve(), settings or Settings(), files | {name: path}).load(name)


class _Folder:
    """Some files under `root` by their names there. In an archive, places start with `prefix`."""

    def __init__(
        self, root: Path, settings: Settings, files: Mapping[str, Path], prefix: str = ""
    ) -> None:
        self._root, self._settings, self._files, self._prefix = root, settings, files, prefix
        self._names = {self._source(name).path: name for name in files}
        self._shelf = Shelf(map(self._source, files if settings.books else ()))
        self._given: set[Path] = set()

    def everything(self) -> Iterator[Problem | SetAside]:
        for name, path in self._files.items():
            real = _real(path)
            if real in self._shelf.books or real not in self._shelf.parts:
                yield from self.load(name)

    def load(self, name: str) -> Iterator[Problem | SetAside]:
        source = self._source(name)
        real = _real(source.path)
        if is_archive(source.path):
            yield from self._archive(source, name)
        elif real not in self._shelf.parts:
            ask = unfollowed(source) if self._settings.books is None else ()
            yield from self._records(chain(ask, _rows(source)), name, source.settings)
        else:
            for path in self._shelf.books.get(real, [real]):
                if path not in self._given:
                    self._given.add(path)
                    own = name if path == real else path.relative_to(self._root).as_posix()
                    yield from self._part(path, own)

    def _source(self, name: str) -> Source:
        settings = self._settings.for_file(self._prefix + _name(name))
        return Source(self._files[name], settings, self._root)

    def _records(
        self, rows: Iterable[Row | Fault], name: str, settings: SourceSettings
    ) -> Iterator[Problem | SetAside]:
        name = self._prefix + _name(name)
        return records(rows, name, name.removesuffix(PurePosixPath(name).suffix), settings)

    def _part(self, path: Path, name: str) -> Iterator[Problem | SetAside]:
        part = self._shelf.parts[path]
        names = (self._prefix + _name(one) for one in (self._names[part.main.path], name))
        rows = _noted(part.rows, replace(part.main, path=path))
        for record in self._records(rows, name, self._settings.for_file(*names)):
            if isinstance(record, Problem):
                places = (replace(p, file=self._prefix + _name(p.file)) for p in record.elsewhere)
                record = replace(record, elsewhere=tuple(places))
            yield record

    def _archive(self, source: Source, name: str) -> Iterator[Problem | SetAside]:
        with TemporaryDirectory() as scratch:
            root = Path(scratch).resolve()
            members = _members(source, root)
            if isinstance(members, Fault):
                yield from self._records(_raising(members), name, source.settings)
                return
            files = {member: root / member for member, fault in members.items() if not fault}
            inner = _Folder(root, replace(self._settings, books=True), files, f"{_name(name)}/")
            yield from inner.everything()
            for member, fault in members.items():
                if fault:
                    yield from inner._records(_raising(fault), member, source.settings)


def _members(source: Source, root: Path) -> dict[str, Fault | None] | Fault:
    try:
        return unpack(source, root) or Fault("empty_file", "The archive holds no problems.")
    except Fault as fault:
        return fault
    except OSError as error:
        return Fault("broken_file", f"The archive cannot be unpacked: {error.strerror}.")


def _raising(fault: Fault) -> Iterator[Row]:
    """A fault that is raised is one of the whole file."""
    yield from ()
    raise fault


def _rows(source: Source) -> Iterator[Row | Fault]:
    path = source.path
    try:
        if not path.is_file():
            raise Fault("broken_file", "It is missing, a link that leads nowhere, or no file.")
        if path.suffix.lower() not in FORMATS:
            raise Fault(
                "unsupported_file",
                CONVERSIONS.get(path.suffix.lower())
                or f"Files of this kind are not read. Save it as one of: {', '.join(SUFFIXES)}.",
            )
        if is_notes(path):
            raise Fault(
                "unsupported_file", "A README or licence is taken for notes, not for problems."
            )
        rows = FORMATS[path.suffix.lower()](source)
        first = next(rows, None) if path.stat().st_size else None
        if first is None:
            raise Fault("empty_file", "The file holds no problems.")
        yield from _noted(chain([first], rows), source)
    except OSError as error:
        raise Fault("broken_file", f"The file cannot be read: {error.strerror}.") from error


def _noted(rows: Iterable[Row | Fault], source: Source) -> Iterator[Row | Fault]:
    note = None if source.path.suffix.lower() in BINARY_SUFFIXES else encoding_note(source)
    for row in rows:
        yield replace(row, notes=(*row.notes, note)) if note and isinstance(row, Row) else row


def skipped_line(root: Path) -> str:
    """One sentence on the leftovers under `root`, and one on what its archives hold beside text."""
    paths = {_name(p.relative_to(root).as_posix()): p for p in _all(root)} if root.is_dir() else {}
    left = [name for name, path in paths.items() if is_leftover(path)]
    packed = [f"{n}/{m}" for n, p in (paths or {root.name: root}).items() for m in listed(p)[1]]
    kinds = (
        (left, "editor backup or build leftover", "backups and build leftovers"),
        (packed, "picture or support file", "pictures and support files"),
    )
    return ". ".join(
        f"Skipped {counted(len(names), one, many)}: {printable(', '.join(names[:5]))}"
        + ", ..." * bool(names[5:])
        for names, one, many in kinds
        if names
    )


def _name(name: str) -> str:
    return os.fsencode(name).decode("utf-8", "replace")


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Unlike `resolve`, it bears a link that leads to itself.


def _named(root: Path) -> dict[str, Path]:
    return {p.relative_to(root).as_posix(): p for p in _all(root) if not is_leftover(p)}


def _all(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    above |= {folder.resolve()}
    for path in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if is_litter(path):
            continue
        enters = path.is_dir() and path.resolve() not in above and not is_leftover(path)
        if enters and os.access(path, os.R_OK | os.X_OK):
            yield from _all(path, above)
        else:
            yield path


def _other_ids(record: Problem | SetAside) -> Iterator[str]:
    yield f"{record.id}@{record.place.file}"
    yield f"{record.id}@{record.place}"
    yield from (f"{record.id}@{record.place}.{n}" for n in count(2))
