"""Puts the site into a folder that may hold its owner's files too.

Each file of ours says so in its first line. No other is ever replaced or removed.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import yaml

from curation.support.errors import CannotRun
from curation.support.jsonl import replace_file
from curation.support.terminal import printable

MARK = "Written by `curate leaderboard`, which replaces it."
ASSETS = "assets"
_PAGES = ("index.html", "responses.html", "items.html")
_ASSET = re.compile(r"[0-9a-f]{16}\.(?:js|css)")


def check_folder(folder: Path, secret: Iterable[Path]) -> None:
    """Before the work. `secret` is what tells of test items."""
    for path in (folder, folder / ASSETS):
        if path.exists() and not path.is_dir():
            raise CannotRun(f"--out needs a folder at {path}, which is a file.")
    for path in secret:
        if path.resolve().is_relative_to(folder.resolve()):
            raise CannotRun(
                f"{path} tells of the test items, and would be published with {folder}. "
                "Give --out a folder of its own."
            )
    for path in (folder / name for name in _PAGES):
        if (path.exists() or path.is_symlink()) and not _is_ours(path):
            raise CannotRun(f"{path} is not a leaderboard's. Move it away, or give another --out.")


def write_site(folder: Path, files: Mapping[str, bytes], title: str) -> None:
    for name, content in files.items():
        replace_file(folder / name, content)
    assets = (path for path in (folder / ASSETS).iterdir() if _ASSET.fullmatch(path.name))
    for path in (*assets, *(folder / name for name in _PAGES)):
        if path.relative_to(folder).as_posix() not in files and _is_ours(path):
            path.unlink()
    header = yaml.safe_dump(
        {"title": printable(title), "sdk": "static", "app_file": "index.html"},
        allow_unicode=True,
        sort_keys=False,
    )
    readme = f"---\n{header}---\n\nA static leaderboard. Open `index.html`.\n"
    # These are the owner's from now on.
    for name, text in {"README.md": readme, ".nojekyll": ""}.items():
        if not (folder / name).exists() and not (folder / name).is_symlink():
            replace_file(folder / name, text.encode())


def _is_ours(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return MARK.encode() in file.readline(200)
