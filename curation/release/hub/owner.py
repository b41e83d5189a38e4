"""What the repository's owner set by hand on the Hub, and a new version keeps.

A card's field is the owner's unless it is what the manifest beside it gives. So nothing has to be
remembered, and a field that was kept once is kept again.
"""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from huggingface_hub.repocard import REGEX_YAML_BLOCK

from curation.release.card import CARD, card_header
from curation.release.hub.attempt import last_release
from curation.release.hub.build import SPLIT_FILES, Build, files_in
from curation.release.hub.client import Repository, State
from curation.release.manifest import MANIFEST, read_manifest
from curation.support.errors import CannotRun

# They name one licence, so they are kept or replaced together.
_LICENCE = ("license", "license_name", "license_link")
# They list configurations. What they say of the default one must fit the new rows.
_BY_CONFIG = ("configs", "dataset_info")
_MOST_NAMED = 10


@dataclass(frozen=True, slots=True)
class _Card:
    # As nodes, which keep their spelling: PyYAML would turn a form's option `No` into `false`.
    fields: dict[str, yaml.Node]
    body: str

    def value(self, name: str) -> Any:
        return _plain(self.fields[name]) if name in self.fields else None

    def text(self) -> str:
        pairs = [(yaml.ScalarNode("tag:yaml.org,2002:str", k), v) for k, v in self.fields.items()]
        header = yaml.serialize(
            yaml.MappingNode("tag:yaml.org,2002:map", pairs), allow_unicode=True
        )
        return f"---\n{header}---\n{self.body}"


def keep_owners(repository: Repository, state: State, build: Build) -> list[str]:
    """Adds the owner's fields to the build's card. Says what is kept, and what to beware of."""
    there, before = _at(repository, state.head, state.files)
    ours, licence = _card(build.folder), read_manifest(build.folder)["license"]
    fields = _owners_fields(there, before)
    configs, dropped = _configs(there, ours)
    card = _Card(ours.fields | fields | configs, ours.body)
    if fields.keys() & _LICENCE:
        for name in set(_LICENCE) - fields.keys():
            card.fields.pop(name, None)
    if fields or configs:
        (build.folder / CARD).write_text(card.text(), "utf-8", newline="\n")

    files = sorted(state.files - SPLIT_FILES - files_in(build.folder).keys() - {".gitattributes"})
    said = []
    if fields or configs:
        said.append(f"Kept from the card on the Hub: {', '.join([*fields, *configs])}.")
    if files:
        said.append(f"Kept on the Hub, as no part of the release: {_listed(files)}.")
    warnings = [*_on_licence(card, ours, licence), *_on_files(files, before, licence)]
    if dropped:
        warnings.append("the card's `dataset_info` is left out, as it describes the old rows.")
    if there.body.strip() and there.body.split() != _last_body(repository, state, there).split():
        warnings.append(
            f"the text of {CARD} on the Hub was written by hand, and is replaced. It stays in "
            f"commit {state.head[:12]}. A file of its own would be kept."
        )
    return [*said, *(f"Warning: {warning}" for warning in warnings)]


def _at(
    repository: Repository, commit: str, files: frozenset[str]
) -> tuple[_Card, dict[str, Any] | None]:
    """A commit's card, and its manifest if that is a release's."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        repository.download(commit, folder, sorted(files & {CARD, MANIFEST}))
        try:
            card = _card(folder)
        except yaml.YAMLError:
            raise CannotRun(
                f"The header of {CARD} in {repository.name} cannot be read, so its fields could "
                "not be kept. Mend it on the Hub."
            ) from None
        try:
            return card, read_manifest(folder)
        except CannotRun:
            return card, None


def _last_body(repository: Repository, state: State, there: _Card) -> str:
    made = last_release(state)
    if made == state.head:
        return there.body
    return _at(repository, made, frozenset({CARD}))[0].body if made else ""


def _card(folder: Path) -> _Card:
    path = folder / CARD
    text = path.read_text("utf-8-sig", errors="replace") if path.exists() else ""
    block = REGEX_YAML_BLOCK.search(text)
    header = yaml.compose(f"{block[2]}\n", yaml.SafeLoader) if block else None
    if header and not isinstance(header, yaml.MappingNode):
        raise yaml.YAMLError
    fields = {str(key.value): value for key, value in header.value} if header else {}
    return _Card(fields, text[block.end() :] if block else text)


def _plain(node: yaml.Node) -> Any:
    """With every scalar as its text."""
    return yaml.load(yaml.serialize(node), yaml.BaseLoader)


def _owners_fields(there: _Card, manifest: dict[str, Any] | None) -> dict[str, yaml.Node]:
    written = card_header(manifest) if manifest else {}
    names = {name for name in there.fields if there.value(name) != written.get(name)}
    # Earlier versions wrote the setting itself.
    if manifest and there.value("license") == manifest["license"].lower():
        names.discard("license")
    if names.intersection(_LICENCE):
        names.update(_LICENCE)
    return {name: node for name, node in there.fields.items() if name in names - {*_BY_CONFIG}}


def _configs(there: _Card, ours: _Card) -> tuple[dict[str, yaml.Node], bool]:
    """The lists that have an entry of the owner's, and whether old statistics were left out."""
    kept: dict[str, yaml.Node] = {}
    dropped = False
    for name in (name for name in _BY_CONFIG if name in there.fields):
        node = there.fields[name]
        entries = node.value if isinstance(node, yaml.SequenceNode) else [node]
        others = [entry for entry in entries if _config_name(entry) != "default"]
        if name not in ours.fields:
            dropped = len(others) < len(entries)
        if others:
            first = ours.fields[name].value if name in ours.fields else []
            kept[name] = yaml.SequenceNode("tag:yaml.org,2002:seq", [*first, *others])
    return kept, dropped


def _config_name(entry: yaml.Node) -> Any:
    value = _plain(entry)
    return value.get("config_name", "default") if isinstance(value, dict) else "default"


def _on_licence(card: _Card, ours: _Card, licence: str) -> Iterator[str]:
    """Where the release says only `other`, the owner's name for it contradicts nothing."""
    theirs = [card.value(name) for name in _LICENCE[:2]]
    built = [ours.value(name) for name in _LICENCE[:2]]
    if theirs[0] not in (built[0], [built[0]]) or (built[1] and theirs[1] != built[1]):
        shown = " ".join(str(part) for part in theirs if part)
        yield (
            f"the card on the Hub keeps its licence, `{shown}`, but the release is under "
            f"`{licence}`, as its text and manifest say, and the sources were checked against "
            "that. Change release.license in params.yaml, or the card on the Hub."
        )


def _on_files(files: list[str], before: dict[str, Any] | None, licence: str) -> Iterator[str]:
    terms = [name for name in files if re.match(r"(?i)licen[sc]e|copying", name)]
    if terms and before and before["license"] != licence:
        yield (
            f"the release's licence changes from `{before['license']}` to `{licence}`. "
            f"See that {_listed(terms)} on the Hub agrees."
        )
    folders = tuple({f"{name.partition('/')[0]}/" for name in SPLIT_FILES})
    if among := [name for name in files if name.startswith(folders)]:
        yield (
            f"`curate recheck` fails on a download with other files among the release's own. "
            f"Move {_listed(among)} to another folder."
        )


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {more:,} more" * (more > 0)
