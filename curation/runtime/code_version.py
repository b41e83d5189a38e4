"""Which of our files a module runs, and a hash that changes when any of them does."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# Parsing every file would cost each stage a second. The project imports itself only in this way.
_IMPORT = re.compile(r"^ *from (curation[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def files_run_by(*modules: str) -> list[Path]:
    """The modules' files, and all that they import from this package, inside functions too."""
    found: dict[str, Path | None] = {}
    waiting = list(modules)
    while waiting:
        if (name := waiting.pop()) not in found:
            found[name], imported = _module(PACKAGE, name)
            waiting += imported
    if missing := [name for name in modules if found[name] is None]:
        raise ModuleNotFoundError(missing[0])
    return sorted(filter(None, found.values()))


@cache
def _module(package: Path, name: str) -> tuple[Path | None, tuple[str, ...]]:
    """Its file, if it is a module, and the names that may be modules which it runs."""
    base = package.joinpath(*name.split(".")[1:])
    path = base / "__init__.py" if base.is_dir() else base.with_suffix(".py")
    if not path.is_file():
        return None, ()
    imported = [name.rpartition(".")[0] or name]
    for module, names in _IMPORT.findall(path.read_text("utf-8")):
        imported.append(module)
        if _is_package(package, module):
            imported += [f"{module}.{word}" for word in re.findall(r"\w+", names)]
    return path, tuple(imported)


@cache
def _is_package(package: Path, name: str) -> bool:
    return package.joinpath(*name.split(".")[1:]).is_dir()


def code_version(modules: Iterable[str], libraries: Iterable[str] = ()) -> str:
    """The same wherever the package is installed. A library that is missing counts too."""
    hashed = hashlib.sha256()
    for path in files_run_by(*modules):
        hashed.update(hashlib.sha256(path.read_bytes()).digest())
    for library in libraries:
        try:
            hashed.update(f"{library} {version(library)}".encode())
        except PackageNotFoundError:
            hashed.update(library.encode())
    return hashed.hexdigest()[:32]
