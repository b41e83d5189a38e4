"""The version of a piece of code: a hash of everything that decides what it computes.

That is the modules that it imports, the data files that they name, and the libraries of
mathematics that they use. Caches, DVC and a cluster's machines all go by it.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# Parsing every file would cost each stage a second. The project imports itself only by `from`.
_IMPORT = re.compile(r"\n *(?:import (\w+)|from ([\w.]+) import (\([^)]*\)|.*))")
# The distributions behind each import. An upgrade of any other library changes no cached result.
_LIBRARIES = {
    "flint": ("python-flint",),
    "math_core": ("math-core",),
    "mpmath": ("mpmath",),
    "numpy": ("numpy",),
    "scipy": ("scipy",),
    "sympy": ("mpmath", "sympy"),
    "triples": ("triples",),
    "z3": ("z3-solver",),
}


@dataclass(frozen=True, slots=True)
class _Module:
    # Of its file and its data.
    hash: str
    # Some are not modules, but what is imported from a package.
    imports: tuple[str, ...]
    libraries: tuple[str, ...]


def code_version(
    modules: Iterable[str], data: Iterable[Path] = (), ignoring: Collection[str] = ()
) -> str:
    """The same wherever the package is installed. Imports inside functions count too.

    `data` are further files that the code reads. `ignoring` names modules whose text has no effect.
    """
    found = [module for name, module in _run_by(modules).items() if name not in ignoring]
    hashes = [*(module.hash for module in found), *(short_hash(p.read_bytes()) for p in data)]
    libraries = libraries_version(name for module in found for name in module.libraries)
    return short_hash(" ".join([*sorted(hashes), libraries]).encode())


def libraries_version(distributions: Iterable[str]) -> str:
    """One that is missing counts too."""
    return short_hash(" ".join(map(_installed, sorted(set(distributions)))).encode())


def short_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def reread_code() -> None:
    """Each file is read once. A process that may have outlived an upgrade calls this."""
    for remembered in (_module, _file_of, _data_in, _installed):
        remembered.cache_clear()


def _run_by(modules: Iterable[str]) -> dict[str, _Module]:
    waiting = list(modules)
    if missing := [name for name in waiting if not _module(name)]:
        raise ModuleNotFoundError(missing[0])
    found: dict[str, _Module] = {}
    while waiting:
        if (name := waiting.pop()) not in found and (module := _module(name)):
            found[name] = module
            waiting += module.imports
    return found


@cache
def _module(name: str) -> _Module | None:
    path = _file_of(name)
    if not path.is_file():
        return None
    content = path.read_bytes()
    text = content.decode()
    imports, libraries = [name.rpartition(".")[0] or name], list[str]()
    for whole, source, names in _IMPORT.findall(f"\n{text}"):
        libraries += _LIBRARIES.get(whole or source.partition(".")[0], ())
        if source.partition(".")[0] == "curation":
            imports.append(source)
            if _file_of(source).name == "__init__.py":
                imports += [f"{source}.{word}" for word in re.findall(r"\w+", names)]
    # A module's data stand beside it, and it gives their names in quotes.
    for entry in _data_in(path.parent):
        if f'"{entry.name}"' in text:
            content += b"".join(file.read_bytes() for file in _files_under(entry))
    return _Module(short_hash(content), tuple(imports), tuple(libraries))


@cache
def _file_of(name: str) -> Path:
    base = PACKAGE.joinpath(*name.split(".")[1:])
    return base / "__init__.py" if base.is_dir() else base.with_suffix(".py")


@cache
def _data_in(folder: Path) -> list[Path]:
    if folder == PACKAGE:  # Here stand only the schemas, and in a wheel alone.
        return []
    entries = sorted(folder.iterdir())
    return [e for e in entries if e.suffix != ".py" and not (e / "__init__.py").exists()]


def _files_under(entry: Path) -> list[Path]:
    if entry.name == "__pycache__" or entry.name.startswith("."):
        return []
    if entry.is_file():
        return [entry]
    return [path for child in sorted(entry.iterdir()) for path in _files_under(child)]


@cache
def _installed(distribution: str) -> str:
    try:
        found = metadata.distribution(distribution)
    except metadata.PackageNotFoundError:
        return distribution
    # `found.version` parses the library's whole description, and every stage asks for twenty.
    line = re.search(r"^Version: (.*)", found.read_text("METADATA") or "", re.MULTILINE)
    return f"{distribution}=={line[1] if line else found.version}"
