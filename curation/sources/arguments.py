"""The command's arguments -> problems. An argument is a file, a folder or a problem's text."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from curation.records.params import PARAMS, PROBLEMS, Params, load_params
from curation.records.problems import Place, Problem, SetAside
from curation.sources import (
    SUFFIXES,
    Settings,
    SettingsError,
    load_file,
    load_folder,
    parse_settings,
    skipped_line,
    typed_problem,
)
from curation.sources.formats import CONVERSIONS
from curation.support.errors import CannotRun

TYPED = "argument"


def source_settings(params: Params) -> Settings:
    try:
        return parse_settings(params.sources)
    except SettingsError as error:
        raise CannotRun(f"{PARAMS}: {error}") from None


def problems_in(arguments: list[str]) -> Iterator[Problem | SetAside]:
    """A missing file is an error at once, before any problem is checked."""
    return chain.from_iterable([_problems(text, k) for k, text in enumerate(arguments, 1)])


def _problems(argument: str, position: int) -> Iterable[Problem | SetAside]:
    # Unlike Path.exists, this does not raise on a text that is too long for a file name.
    if os.path.exists(argument):  # noqa: PTH110
        return _loaded(Path(argument))
    if argument.lower().endswith((*SUFFIXES, *CONVERSIONS)) or re.fullmatch(
        r"[\w./~-]*", argument, re.A
    ):
        raise CannotRun(f"There is no file or folder `{argument}`.")
    text = os.fsencode(argument).decode("utf-8", "replace")
    return [typed_problem(str(position), Place(TYPED, position), text)]


def _loaded(path: Path) -> Iterator[Problem | SetAside]:
    """A workspace's own problems get its settings, so that they are read as the pipeline would."""
    if PARAMS.is_file() and path.resolve().is_relative_to(PROBLEMS.resolve()):
        settings = replace(source_settings(load_params()), hub=())
        base, name = PROBLEMS, path.resolve().relative_to(PROBLEMS.resolve()).as_posix()
    else:
        settings = Settings()
        base, name = (path, ".") if path.is_dir() else (path.parent, path.name)
    if skipped := skipped_line(path):
        print(skipped, file=sys.stderr)
    if path.is_dir():
        found = load_folder(base, settings)
        records = (r for r in found if Path(r.place.file).is_relative_to(name))
    else:
        records = (r for r in load_file(path, settings, name, among=base is PROBLEMS))
    return (_under(base, record) for record in records)


def _under(base: Path, record: Problem | SetAside) -> Problem | SetAside:
    def moved(place: Place) -> Place:
        return replace(place, file=str(base / place.file))

    if isinstance(record, Problem) and record.elsewhere:
        record = replace(record, elsewhere=tuple(map(moved, record.elsewhere)))
    return replace(record, place=moved(record.place))
