"""pipelines/version.yaml: parameters that stand for the installed code, so that DVC sees upgrades.

They are hashes, since an install from git may change the code and keep the version's number.
Run as a module, it writes the checkout's.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import Any

import yaml

from curation.runtime.code_version import code_version, libraries_version, short_hash
from curation.support.errors import CannotRun
from curation.support.jsonl import replace_file
from curation.support.validation import SCHEMAS, refuse_newer
from curation.workspace.declaration import BUILD, DECLARED
from curation.workspace.merging import prepare_merges
from curation.workspace.pipeline import VERSION_FILE, workspace_files

FORMAT = 1
_DISTRIBUTION = "inequality-curation"


def installed() -> dict[str, Any]:
    return {
        "format": FORMAT,
        **_distribution(),
        "code": {stage.name: _code(stage.name) for stage in DECLARED if stage.file == BUILD},
        "files": {name: short_hash(text.encode()) for name, text in workspace_files().items()},
    }


def noted(folder: Path) -> dict[str, Any]:
    """Empty if the file is missing or damaged, as after a merge. `curate upgrade` mends that."""
    try:
        stored = yaml.safe_load((folder / VERSION_FILE).read_bytes())
    except (FileNotFoundError, yaml.YAMLError):
        return {}
    refuse_newer(stored, FORMAT, VERSION_FILE)
    return stored if isinstance(stored, dict) else {}


def note(folder: Path, version: dict[str, Any]) -> None:
    header = "# The code of the last build. `dvc repro` keeps this up to date: commit it.\n"
    replace_file(
        folder / VERSION_FILE, (header + yaml.safe_dump(version, sort_keys=False)).encode()
    )


def refresh(folder: Path) -> None:
    old, new = noted(folder), installed()
    if old.get("files") != new["files"]:
        raise CannotRun(
            f"The pipeline files here are not those of {_DISTRIBUTION} {new['package']} as "
            "installed. Run `curate upgrade`, and then this again."
        )
    if old != new:
        note(folder, new)
        print(f"The installed code has changed, and is now version {new['package']}.")


def require_current(folder: Path, stage: str) -> None:
    """DVC skips `version` when it is given a target, and would file new output under old code."""
    old = noted(folder)
    if any(declared.name == stage and declared.file == BUILD for declared in DECLARED):
        code = old.get("code")
        same = isinstance(code, dict) and code.get(stage) == _code(stage)
        current = same and _distribution().items() <= old.items()
    else:
        current = old == installed()
    if not current:
        raise CannotRun("The installed code has changed since the last build. Run `dvc repro`.")


def _code(stage: str) -> str:
    modules = ("curation.stages.__main__", f"curation.stages.{stage}")
    return code_version(modules, SCHEMAS.glob("*.schema.json"))


def _distribution() -> dict[str, str]:
    try:
        ours = metadata.distribution(_DISTRIBUTION)
    except metadata.PackageNotFoundError:
        raise CannotRun(f"{_DISTRIBUTION} is not installed. Install it with pip.") from None
    return {
        "package": ours.version,
        "libraries": libraries_version(_libraries(ours.requires or ())),
    }


def _libraries(requirements: Iterable[str]) -> list[str]:
    """Of the extras, only the prover changes what a build holds."""
    used = (line for line in requirements if "extra ==" not in line or '"sos"' in line)
    return sorted(re.split(r"[^\w.-]", line)[0] for line in used)


if __name__ == "__main__":
    note(Path(), installed())
    prepare_merges(Path())
