"""Walk a folder, hand each file to its format, and keep the ids apart."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from itertools import chain, count
from pathlib import Path, PurePosixPath

from curation.records.problems import Problem, SetAside
from curation.sources.decoding import encoding_note
from curation.sources.formats import BINARY_SUFFIXES, FORMATS, SUFFIXES
from curation.sources.hub import load_hub
from curation.sources.leftovers import is_leftover, is_litter
from curation.sources.rows import records
from curation.sources.settings import Settings, SettingsError, matches
from curation.sources.source import Fault, Row, Source
from curation.support.terminal import counted, printable


def load_folder(root: Path, settings: Settings | None = None) -> Iterator[Problem | SetAside]:
    """Every file under `root` in the order of its path, then the Hub datasets of `settings`.

    Ids are unique. The first holder of an id keeps it, and later ones become `id@file`.
    """
    settings = settings or Settings()
    files = (load_file(path, settings, path.relative_to(root).as_posix()) for path in _walk(root))
    datasets = (load_hub(entry, settings.defaults) for entry in settings.hub)
    taken: set[str] = set()
    for record in chain.from_iterable(chain(files, datasets)):
        if record.id in taken:
            record = replace(record, id=next(i for i in _other_ids(record) if i not in taken))
        taken.add(record.id)
        yield record


def check_patterns(root: Path, settings: Settings) -> None:
    """A pattern that matches nothing is most likely mistyped, and would lose a licence or a pin."""
    names = [path.relative_to(root).as_posix() for path in _walk(root)]
    for pattern in settings.files:
        if not any(matches(pattern, name) for name in names):
            folders = {str(folder) for name in names for folder in PurePosixPath(name).parents}
            nearest = get_close_matches(pattern, [*names, *sorted(folders - {"."})], n=1)
            advice = f"Did you mean `{nearest[0]}`?" if nearest else "Correct it, or remove it."
            raise SettingsError(f"sources.files.{pattern} matches no file under {root}. {advice}")


def load_file(
    path: Path, settings: Settings | None = None, name: str | None = None
) -> Iterator[Problem | SetAside]:
    """At least one record, in the file's order and with the ids as the file gives them.

    `name` is how places spell the file and what the settings' patterns see: by default, its own.
    """
    name = _name(name or path.name)
    root = path.absolute().parents[min(name.count("/"), len(path.absolute().parents) - 1)]
    source = Source(path, (settings or Settings()).for_file(name), root.resolve())
    stem = name.removesuffix(PurePosixPath(name).suffix)
    return records(_rows(source), name, stem, source.settings)


def _rows(source: Source) -> Iterator[Row | Fault]:
    path = source.path
    try:
        if not path.is_file():
            raise Fault("broken_file", "It is missing, a link that leads nowhere, or no file.")
        if path.suffix.lower() not in FORMATS:
            raise Fault(
                "unsupported_file",
                f"Files of this kind are not read. Save it as one of: {', '.join(SUFFIXES)}.",
            )
        if path.name.casefold() == "readme.md":
            raise Fault("unsupported_file", "A README is taken for notes, not for problems.")
        rows = FORMATS[path.suffix.lower()](source)
        first = next(rows, None) if path.stat().st_size else None
        if first is None:
            raise Fault("empty_file", "The file holds no problems.")
        note = None if path.suffix.lower() in BINARY_SUFFIXES else encoding_note(source)
        for row in chain([first], rows):
            yield replace(row, notes=(*row.notes, note)) if note and isinstance(row, Row) else row
    except OSError as error:
        raise Fault("broken_file", f"The file cannot be read: {error.strerror}.") from error


def skipped_line(root: Path) -> str:
    """One sentence on the leftovers under `root`, or nothing."""
    names = [_name(path.relative_to(root).as_posix()) for path in _all(root) if is_leftover(path)]
    listed = printable(", ".join(names[:5])) + ", ..." * bool(names[5:])
    files = counted(len(names), "editor backup or build leftover", "backups and build leftovers")
    return f"Skipped {files}: {listed}" if names else ""


def _name(name: str) -> str:
    return os.fsencode(name).decode("utf-8", "replace")


def _walk(folder: Path) -> Iterator[Path]:
    return (path for path in _all(folder) if not is_leftover(path))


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
