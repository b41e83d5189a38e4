"""The `sources:` section of params.yaml, typed and checked."""

from __future__ import annotations

import codecs
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from fnmatch import fnmatchcase
from itertools import product
from typing import Any, get_args

from curation.records.problems import Domain, Split
from curation.sources.columns import NAMES


class SettingsError(ValueError):
    """The message names the key and, where there is one, the nearest valid spelling."""


@dataclass(frozen=True, slots=True)
class SourceSettings:
    # These four fill in what a row leaves out.
    author: str | None = None
    source: str | None = None
    license: str | None = None
    default_domain: Domain | None = None
    # The collection that the rows were taken from. It is credited after their own source.
    via: str | None = None
    # The curator's pin overrides a row's own.
    split: Split | None = None
    encoding: str | None = None
    # Our field -> the source's column.
    columns: Mapping[str, str] = field(default_factory=dict)
    # Keep a row if each of these columns equals one of its values ...
    where: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # ... and each of these contains one.
    contains: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # Further LaTeX environments that hold problems.
    environments: tuple[str, ...] = ()

    def overlaid(self, other: SourceSettings) -> SourceSettings:
        given = {f.name: value for f in fields(other) if (value := getattr(other, f.name))}
        return replace(self, **given)


@dataclass(frozen=True, slots=True)
class HubDataset:
    dataset: str
    revision: str
    config: str | None = None
    hub_split: str = "train"
    # The file or pattern to read, in a repository that holds several kinds.
    data_files: str | None = None
    settings: SourceSettings = field(default_factory=SourceSettings)


@dataclass(frozen=True, slots=True)
class Settings:
    defaults: SourceSettings = field(default_factory=SourceSettings)
    # By file, folder or pattern. Where several match, the later one wins.
    files: Mapping[str, SourceSettings] = field(default_factory=dict)
    hub: tuple[HubDataset, ...] = ()
    # Whether a LaTeX file is read together with those that it loads. None: params.yaml is silent.
    books: bool | None = True

    def for_file(self, *names: str) -> SourceSettings:
        """For a chapter, name its main file first."""
        merged = self.defaults
        for name, (pattern, settings) in product(names, self.files.items()):
            if matches(pattern, name):
                merged = merged.overlaid(settings)
        return merged


def matches(pattern: str, name: str) -> bool:
    pattern = pattern.removeprefix("./").rstrip("/")
    return name == pattern or fnmatchcase(name, pattern) or fnmatchcase(name, f"{pattern}/*")


_SOURCE_KEYS = (*(f.name for f in fields(SourceSettings)), "licence")
_HUB_KEYS = ("dataset", "revision", "config", "hub_split", "data_files")


def parse_settings(section: object) -> Settings:
    """Check the value of `sources:`. None and {} both mean no settings."""
    top = _mapping(section, "sources", ("defaults", "files", "hub", "books"))
    books = top.get("books")
    if books is not None and not isinstance(books, bool):
        raise SettingsError("sources.books must be true or false.")
    hub = top.get("hub") or []
    if not isinstance(hub, list):
        raise SettingsError("sources.hub must be a list, each entry starting with `- dataset:`.")
    return Settings(
        defaults=_source(top.get("defaults"), "sources.defaults"),
        files={
            pattern: _source(entry, f"sources.files.{pattern}")
            for pattern, entry in _mapping(top.get("files"), "sources.files").items()
        },
        hub=tuple(_hub(entry, f"sources.hub[{index}]") for index, entry in enumerate(hub)),
        books=books,
    )


def _source(section: object, at: str) -> SourceSettings:
    given: dict[str, Any] = {}
    for key, value in _mapping(section, at, _SOURCE_KEYS).items():
        here = f"{at}.{key}"
        if value is None:
            continue
        if key == "columns":
            mapping = _mapping(value, here, (*NAMES, "format"))
            given[key] = {k: _text(v, f"{here}.{k}") for k, v in mapping.items()}
        elif key in ("where", "contains"):
            given[key] = {k: _texts(v, f"{here}.{k}") for k, v in _mapping(value, here).items()}
        elif key == "environments":
            given[key] = _texts(value, here)
        elif key in ("default_domain", "split"):
            allowed = get_args(Split if key == "split" else Domain)
            if value not in allowed:
                raise SettingsError(f"{here} cannot be `{value}`. {_advice(str(value), allowed)}")
            given[key] = value
        elif key == "encoding":
            given[key] = _encoding(_text(value, here), here)
        else:
            given["license" if key == "licence" else key] = _text(value, here)
    return SourceSettings(**given)


def _hub(section: object, at: str) -> HubDataset:
    entry = _mapping(section, at, _HUB_KEYS + _SOURCE_KEYS)
    own = {k: _text(v, f"{at}.{k}") for k in _HUB_KEYS if (v := entry.pop(k, None)) is not None}
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", own.get("dataset", "")):
        raise SettingsError(f"{at}.dataset must be a dataset's name on the Hub, as in owner/name.")
    if own.get("revision", "main") in ("main", "master", "HEAD"):
        raise SettingsError(
            f"{at}.revision must be a commit id or a tag, so that every run reads the same rows."
        )
    if re.search(r"^/|:|\.\.", own.get("data_files", "")):
        raise SettingsError(f"{at}.data_files must be a path inside the dataset's repository.")
    return HubDataset(**own, settings=_source(entry, at))


def _mapping(value: object, at: str, allowed: Collection[str] | None = None) -> dict[str, object]:
    if value is None:
        return {}
    if not isinstance(value, Mapping):
        raise SettingsError(f"{at} must hold `key: value` lines.")
    entries = {str(key): entry for key, entry in value.items()}
    for key in entries:
        if allowed is not None and key not in allowed:
            raise SettingsError(f"{at} has no key `{key}`. {_advice(key, allowed)}")
    return entries


def _advice(word: str, allowed: Collection[str]) -> str:
    nearest = get_close_matches(word.casefold(), list(allowed), n=1)
    return f"Did you mean `{nearest[0]}`?" if nearest else f"Choose from: {', '.join(allowed)}."


def _text(value: object, at: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise SettingsError(f"{at} must be text. Put it in quotes if it looks like a number.")
    return value.strip()


def _texts(value: object, at: str) -> tuple[str, ...]:
    values = value if isinstance(value, list) else [value]
    if not values or not all(isinstance(v, str | int | float) for v in values):
        raise SettingsError(f"{at} must be a value or a list of values.")
    return tuple(str(v) for v in values)


def _encoding(name: str, at: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise SettingsError(f"{at}: `{name}` is no text encoding. Try gb18030 or big5.") from None
    return codecs.lookup(name).name
