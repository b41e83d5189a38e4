"""What publishing adds to a built release, and the check of a key against a release."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from curation.records.releases import Record, read_record
from curation.release.card import CARD, with_override
from curation.release.manifest import commitment, read_manifest, write_manifest
from curation.release.rows import rows_hash
from curation.support.errors import CannotRun
from curation.support.jsonl import read_lines

KEY = "key.jsonl"
# Beside the key. It holds the salt.
RECORD = "record.json"
# Beside the key of a build. The commitment need not cover it, since it is replayed.
KEY_CERTIFICATES = "certificates.jsonl"


def seal(
    folder: Path, record: Record, key_file: Path, git_commit: str | None, despite_draft: bool
) -> None:
    """Rewrite the manifest and the card in `folder`, a copy of the release.

    The commitment is made under `record.salt`, so store `record` beside every copy of the key.
    """
    manifest = read_manifest(folder)
    if (manifest["version"], manifest["rows"]) != (record.version, record.rows):
        raise CannotRun("The release and its record come from different builds. Run `dvc repro`.")
    if key_hash(key_file) != record.key:
        raise CannotRun(f"{key_file} is not the key that was built. Run `dvc repro`.")
    overridden = despite_draft and manifest["draft"]
    card = with_override((folder / CARD).read_text("utf-8"), overridden)
    (folder / CARD).write_text(card, "utf-8", newline="\n")
    sealed = {
        "key_commitment": commitment(record.salt, record.key),
        "git_commit": git_commit,
        "despite_draft": overridden,
    }
    write_manifest(folder, manifest | sealed)


def commits_to(manifest: dict[str, Any], record: Record) -> bool:
    described = (record.version, record.rows, commitment(record.salt, record.key))
    return described == (manifest["version"], manifest["rows"], manifest["key_commitment"])


def key_hash(key_file: Path) -> str:
    return rows_hash(read_lines(key_file, "key"))


def key_fault(key_file: Path, folder: Path, salt: str | None = None) -> str | None:
    """None if the release in `folder` commits to this key. The salt defaults to the key's own."""
    manifest = read_manifest(folder)
    if salt is None:
        if not (path := key_file.with_name(RECORD)).is_file():
            raise CannotRun(f"{path} is missing. It holds the salt that belongs to the key.")
        salt = read_record(path).salt
    if commitment(salt, key_hash(key_file)) == manifest["key_commitment"]:
        return None
    return f"{key_file} and its salt are not those that version {manifest['version']} commits to."
