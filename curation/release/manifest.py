"""manifest.json: what a release is, and a commitment to the key that it withholds."""

from __future__ import annotations

import hmac
import uuid
from importlib import metadata
from pathlib import Path
from typing import Any

from curation.records.params import Params
from curation.records.releases import Record
from curation.statement.codec import to_json
from curation.support.errors import CannotRun
from curation.support.jsonl import read_json, write_json

FORMAT = 1
MANIFEST = "manifest.json"
_TOOL = "inequality-curation"
_CANARIES = uuid.UUID("5b0c7a0e-3f1d-4c56-9a7e-2d8f41b6c903")


def manifest_of(params: Params, record: Record, splits: dict[str, Any]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "name": params.release.name,
        "version": params.release.version,
        "license": params.release.license,
        "draft": record.draft,
        "canary": str(uuid.uuid5(_CANARIES, params.release.name)),
        "rows": record.rows,
        "splits": splits,
        "key_commitment": commitment(record.salt, record.key),
        "tool": {"name": _TOOL, "version": _tool_version()},
        "params": _public(params),
        "git_commit": None,
        "despite_draft": False,
    }


def commitment(salt: str, key_hash: str) -> str:
    """Without the salt, nobody can try guessed answers against it."""
    return hmac.new(salt.encode(), key_hash.encode(), "sha256").hexdigest()


def approvals_for_numeric(manifest: dict[str, Any]) -> int:
    """How many an item with only `numeric` evidence needed to enter the release."""
    return int(manifest["params"]["review"]["approvals"].get("numeric", 0))


def read_manifest(folder: Path) -> dict[str, Any]:
    if not (folder / MANIFEST).is_file():
        raise CannotRun(f"{folder} is no release: it has no {MANIFEST}.")
    return read_json(folder / MANIFEST, "manifest")


def write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    write_json(folder / MANIFEST, "manifest", manifest)


def _public(params: Params) -> dict[str, Any]:
    """An allow-list. The seed and the mix would let an outsider replay the choice of variants."""
    verify, approvals = params.verify, to_json(params.review.approvals)
    if not approvals["numeric"]:
        del approvals["numeric"]  # Without the setting, a rebuild gives the published manifest.
    return {
        "verify": {
            "effort": verify.effort,
            "seconds": verify.seconds,
            "memory_mb": verify.memory_mb,
        },
        "split": {"dev": params.split.dev, "test": params.split.test},
        "review": {"approvals": approvals},
    }


def _tool_version() -> str:
    try:
        return metadata.version(_TOOL)
    except metadata.PackageNotFoundError:
        return "not installed"
