"""`curate upgrade`: a workspace's generated files, as the installed package would write them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from curation.records.edits import EDITS
from curation.records.params import PARAMS, load_params
from curation.records.params_file import read_settings
from curation.runtime.code_version import short_hash
from curation.support.errors import CannotRun
from curation.support.jsonl import replace_file
from curation.workspace import version
from curation.workspace.create import RULES, remember_environment
from curation.workspace.declaration import BUILD, DECLARED
from curation.workspace.merging import set_drivers
from curation.workspace.pipeline import TEMPLATE, VERSION_FILE, workspace_files


def is_workspace(folder: Path) -> bool:
    """A checkout is none: `make lock` writes its files."""
    noted = any((folder / name).is_file() for name in (VERSION_FILE, "pipelines/curate"))
    return noted and not (folder / "curation/workspace/declaration.py").exists()


def upgrade(folder: Path) -> list[str]:
    """What was done, and what is left for the curator. It changes none of the curator's files."""
    if not is_workspace(folder):
        raise CannotRun("This is not a folder that `curate init` made. Change to one first.")
    old, new = version.noted(folder), version.installed()
    exposed = _pushes_answers(folder)
    done = [*_rewrite(folder, old.get("files") or {}), *_add_rules(folder)]
    if not (folder / EDITS).exists():
        replace_file(folder / EDITS, (TEMPLATE / EDITS.name).read_bytes())
        done.append(f"Wrote {EDITS}, for your edits to single problems.")
    if old != new:
        version.note(folder, new)
        done.append(f"Noted version {new['package']} in {VERSION_FILE}.")
    remember_environment(folder)
    set_drivers(folder)
    missing = list(_missing_params(folder))
    if done and "cache" not in read_settings(folder / PARAMS):
        limit = load_params(TEMPLATE / PARAMS).cache.max_mb
        missing.append(f"To limit .cache/, add `cache: {{max_mb: {limit:g}}}` to {PARAMS}.")
    if done and "stable" not in read_settings(folder / PARAMS).get("split", {}):
        missing.append(
            f"To keep built items as they are when problems are added, build once, and then add "
            f"`stable: true` under `split` in {PARAMS}."
        )
    if exposed:
        missing.append(
            "Until now, `dvc push` uploaded the test answers and the reviewers' names. To clear "
            "the remote, see docs/guides/team.md."
        )
    return [*done, *missing]


def _pushes_answers(folder: Path) -> bool:
    """Whether there is a remote, and the stages' folders are outputs without `cache: false`."""
    settings = b"".join(path.read_bytes() for path in folder.glob(".dvc/config*"))
    pipeline = (folder / BUILD).read_bytes() if (folder / BUILD).exists() else b""
    return b'remote "' in settings and b"processed/stages/ingest:" not in pipeline


def _rewrite(folder: Path, written: dict[str, str]) -> Iterator[str]:
    for name, text in workspace_files().items():
        path, wanted = folder / name, text.encode()
        found = path.read_bytes() if path.exists() else None
        # A curator's edits stand for as long as the package has nothing new for the file.
        if found == wanted or (found and written.get(name) == short_hash(wanted)):
            continue
        kept = ""
        if found and short_hash(found) != written.get(name):
            copies = (path.with_name(f"{path.name}.old{n or ''}") for n in count())
            copy = next(copy for copy in copies if not copy.exists())
            replace_file(copy, found)
            kept = f" It had been edited, and is kept as {copy.name}."
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, wanted)
        yield f"Wrote {name}.{kept}"


def _add_rules(folder: Path) -> Iterator[str]:
    for name, source in RULES.items():
        path = folder / name
        lines = path.read_text("utf-8").splitlines() if path.exists() else []
        rules = (TEMPLATE / source).read_text("utf-8").splitlines()
        new = [rule for rule in rules if rule and rule[0] != "#" and rule not in lines]
        if new:
            replace_file(path, "\n".join([*lines, *new, ""]).encode())
            yield f"Added to {name}: {' '.join(new)}"


def _missing_params(folder: Path) -> Iterator[str]:
    """DVC has no defaults: it stops at a key that a stage lists and the file lacks."""
    load_params(folder / PARAMS)
    theirs, ours = (read_settings(place / PARAMS) for place in (folder, TEMPLATE))
    for key in dict.fromkeys(key for stage in DECLARED for key in stage.params):
        if _at(theirs, key) is ...:
            value = yaml.safe_dump([_at(ours, key)], default_flow_style=True).strip()[1:-1]
            yield f"Add `{key}` to {PARAMS}. A new workspace has: {value}"


def _at(data: Any, key: str) -> Any:
    for part in key.split("."):
        data = data.get(part, ...) if isinstance(data, dict) else ...
    return data
