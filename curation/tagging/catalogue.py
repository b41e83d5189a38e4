"""The theorems that a solution can be tagged with: ours in theorems/, and the curators' own."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from curation.statement.codec import from_json
from curation.validation import validate

CURATED = Path("raw/theorems")


@dataclass(frozen=True, slots=True)
class Theorem:
    id: str
    name: str
    # Spelled as IneqMath spells it, where IneqMath has the category.
    category: str
    aliases: tuple[str, ...]
    statement: str


@dataclass(frozen=True)
class Catalogue:
    theorems: dict[str, Theorem]


def load_catalogue(folder: Path | None = CURATED) -> Catalogue:
    return Catalogue(catalogue())


@cache
def catalogue() -> dict[str, Theorem]:
    path = Path(__file__).with_name("theorems.yaml")
    data = yaml.safe_load(path.read_bytes())
    validate("catalogue", data, path.name)
    return {entry["id"]: from_json(Theorem, entry) for entry in data["theorems"]}
