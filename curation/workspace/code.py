"""The files of the package that a stage runs or reads."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from curation.runtime.code_version import PACKAGE, files_run_by
from curation.support.validation import SCHEMAS
from curation.workspace.declaration import Stage


def files_of(stage: Stage) -> list[Path]:
    modules = files_run_by("curation.stages.__main__", f"curation.stages.{stage.name}")
    data = {path for module in modules for path in _data_named_by(module)}
    schemas = {SCHEMAS / f"{name}.schema.json" for name in ("params", *stage.schemas)}
    return [*sorted({*modules, *data}), *sorted(schemas)]


def listed(files: list[Path]) -> list[str]:
    """As paths in a checkout, with a folder in place of its files when all of them are there."""
    whole = {
        folder
        for folder in {parent for path in files for parent in path.parents}
        if PACKAGE in folder.parents and _files_under(folder) <= set(files)
    }
    tops = (next((p for p in reversed(path.parents) if p in whole), path) for path in files)
    return [path.relative_to(PACKAGE.parent).as_posix() for path in dict.fromkeys(tops)]


@cache
def _data_named_by(module: Path) -> tuple[Path, ...]:
    """A module's data stand beside it, and it gives their names in quotes."""
    if module.parent == PACKAGE:  # Beside these stand only the schemas, which are declared.
        return ()
    text = module.read_text("utf-8")
    named = (entry for entry in _data_in(module.parent) if f'"{entry.name}"' in text)
    return tuple(path for entry in named for path in _files_under(entry))


def _data_in(folder: Path) -> Iterator[Path]:
    return (e for e in folder.iterdir() if e.suffix != ".py" and not (e / "__init__.py").exists())


@cache
def _files_under(entry: Path) -> frozenset[Path]:
    if entry.name == "__pycache__" or entry.name.startswith("."):
        return frozenset()
    if entry.is_file():
        return frozenset({entry})
    return frozenset(path for child in entry.iterdir() for path in _files_under(child))
