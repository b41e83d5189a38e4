"""The theorems that a solution can be tagged with: ours in theorems/, and the curators' own."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from curation.statement.codec import from_json
from curation.support.errors import CannotRun
from curation.support.validation import validate
from curation.tagging.words import keys

CURATED = Path("raw/theorems")
_BUILT_IN = Path(__file__).with_name("theorems")
_MOST_WORDS = 12


@dataclass(frozen=True, slots=True)
class Theorem:
    id: str
    name: str
    # Spelled as IneqMath spells it, where IneqMath has the category.
    category: str
    statement: str
    aliases: tuple[str, ...] = ()
    # A special case, as a proof problem that the verifier can check.
    instance: str | None = None


@dataclass(frozen=True, slots=True)
class Catalogue:
    theorems: dict[str, Theorem] = field(default_factory=dict)
    ineqmath_categories: dict[str, str] = field(default_factory=dict)
    # The words of each name, and its theorem's id. A lookalike has None.
    names: dict[tuple[str, ...], str | None] = field(default_factory=dict)
    # The most words in a name that starts with this one.
    reach: dict[str, int] = field(default_factory=dict)


def load_catalogue(folder: Path | None = CURATED) -> Catalogue:
    """Our theorems, and those in the YAML files under `folder`, which need not exist."""
    files = [*_built_in(), *(_files(folder) if folder else ())]
    book = Catalogue()
    for path, data in files:
        for entry in data.get("theorems", ()):
            theorem = from_json(Theorem, entry)
            if theorem.id in book.theorems:
                advice = "To give it more names, list them under `aliases`."
                raise CannotRun(f"{path}: The id `{theorem.id}` is taken. {advice}")
            book.theorems[theorem.id] = theorem
            _add_names(book, path, theorem.id, [theorem.name, *theorem.aliases])
    for path, data in files:
        for target, aliases in data.get("aliases", {}).items():
            if target not in book.theorems:
                raise CannotRun(f"{path}: aliases: No theorem has the id `{target}`.")
            _add_names(book, path, target, aliases)
        _add_names(book, path, None, data.get("lookalikes", []))
        book.ineqmath_categories.update(data.get("ineqmath_categories", {}))
    return book


def _add_names(book: Catalogue, path: Path, target: str | None, names: list[str]) -> None:
    for name in names:
        key = keys(name)
        if not 0 < len(key) <= _MOST_WORDS:
            raise CannotRun(f"{path}: `{name}` must have 1 to {_MOST_WORDS} words or characters.")
        if (owner := book.names.setdefault(key, target)) != target:
            raise CannotRun(f"{path}: `{name}` is already a name of `{owner or 'a lookalike'}`.")
        book.reach[key[0]] = max(len(key), book.reach.get(key[0], 0))


@cache
def _built_in() -> list[tuple[Path, dict[str, Any]]]:
    # It is ten times as quick, but names a curator's mistakes less well.
    return _files(_BUILT_IN, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def _files(
    folder: Path, loader: type[yaml.SafeLoader] = yaml.SafeLoader
) -> list[tuple[Path, dict[str, Any]]]:
    files = []
    for path in sorted(p for p in folder.rglob("*") if p.suffix.lower() in (".yaml", ".yml")):
        try:
            data = yaml.load(path.read_bytes(), loader)
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            raise CannotRun(f"{path} is not valid YAML: {error}") from None
        validate("catalogue", data, str(path))
        files.append((path, data))
    return files
